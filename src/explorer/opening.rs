//! A scene that is being loaded while the interface stays alive.

use std::sync::Arc;

use crate::load::{Loader, Problem, Progress, Stamp};
use crate::motion::Viewpoint;
use crate::place::{Errand, Errands};
use crate::scene::{Adjustments, Scene};

pub struct Loaded {
    pub scene: Scene,
    pub warnings: Vec<Problem>,
}

impl Loaded {
    /// The scene that `read` gives, as the user has asked to have it.
    pub fn adjusted(
        adjustments: Adjustments,
        read: impl FnOnce(&mut Loader) -> Result<Scene, Problem>,
    ) -> Result<Self, Problem> {
        let mut loader = Loader::default();
        loader.encoding = adjustments.encoding;
        let mut scene = read(&mut loader)?;
        scene.adjust(adjustments);
        Ok(Self { scene, warnings: loader.warnings })
    }
}

/// How a scene is to be shown when it arrives.
#[derive(Clone, Copy, Debug, Default)]
pub struct Entrance {
    pub viewpoint: Viewpoint,
    pub spins: bool,
    /// Whether it is what the program was started for, with nothing before it to go back to.
    pub is_first: bool,
}

/// Dropping it stops the load.
pub struct Opening {
    pub entrance: Entrance,
    progress: Arc<Progress>,
    errand: Errand<Result<Loaded, Problem>>,
}

impl Opening {
    pub fn start(
        entrance: Entrance,
        errands: &Errands,
        load: impl FnOnce() -> Result<Loaded, Problem> + Send + 'static,
    ) -> Self {
        let progress = Arc::<Progress>::default();
        let followed = Arc::clone(&progress);
        Self { entrance, progress, errand: errands.run(move || followed.follow(load)) }
    }

    /// Those that it has read or looked for.
    pub fn files(&self) -> Vec<Stamp> {
        self.progress.files()
    }

    pub fn percent(&self) -> u64 {
        self.progress.percent()
    }

    /// The result, once, if it comes within `patience`.
    pub fn take(&self, patience: std::time::Duration) -> Option<Result<Loaded, Problem>> {
        self.errand.wait(patience)
    }
}

impl Drop for Opening {
    fn drop(&mut self) {
        self.progress.cancel();
    }
}
