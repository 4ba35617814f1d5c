//! A scene, loaded or built.

use std::fmt;
use std::path::Path;

use super::{Error, Object};
use crate::asset::Asset;
use crate::geometry::Axes;
use crate::import::{Importer, Source};
use crate::view::{Pose, Stage, ViewState};

/// A model, a panorama or a world, ready for a [`Viewer`](crate::Viewer).
///
/// A clone shares the meshes and pictures, and so is cheap.
#[derive(Clone)]
pub struct Scene {
    pub(super) stage: Stage,
    warnings: Vec<Error>,
}

impl Scene {
    /// An empty model with Y up. A viewer frames whatever is added to it.
    pub fn new() -> Self {
        Self { stage: Stage::new(Asset::model(Axes::default())), warnings: Vec::new() }
    }

    /// Reads a file, and those that it refers to. Where there is no such file, `path` may be the
    /// name of a built-in scene, such as `avenue`.
    ///
    /// # Errors
    ///
    /// If the file cannot be read, is damaged, is past a limit, or is of a kind that needs a
    /// cargo feature which is off.
    pub fn open(path: impl AsRef<Path>) -> Result<Self, Error> {
        let source = Source::find(path.as_ref());
        if source.is_gallery() {
            return Err(Error(source.diagnostic("it is a folder")));
        }
        Self::load(&source)
    }

    /// Reads `bytes` as if they were a file called `name`. Its extension, or else how the bytes
    /// start, decides the format, and other files are looked for beside it.
    ///
    /// ```
    /// let world = "version = 1\n[ground]\n[[object]]\nshape = 'torus'\nposition = [0, 1, -4]";
    /// let scene = cyclorama::Scene::from_bytes("world.toml", world.as_bytes())?;
    /// # Ok::<(), cyclorama::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// As for [`open`](Self::open).
    pub fn from_bytes(name: &str, bytes: &[u8]) -> Result<Self, Error> {
        Self::load(&Source::memory(name, bytes))
    }

    /// Adds an object, in the scene's own axes and units.
    ///
    /// # Errors
    ///
    /// If one of its numbers is not finite or is out of range. The scene then stays as it was.
    pub fn add(&mut self, object: Object) -> Result<(), Error> {
        object.add_to(&mut self.stage).map_err(Error)
    }

    /// The least and the greatest corner of the box around its objects as they start, in its own
    /// axes and units. `None` where it has none, as in a panorama.
    pub fn bounds(&self) -> Option<[[f64; 3]; 2]> {
        let state = ViewState::default();
        let bounds = Pose::at_rest(&self.stage, &state).bounds();
        (!bounds.is_empty()).then(|| self.stage.axes(&state).box_to_file(bounds).map(Into::into))
    }

    /// The faults that did not stop the load, such as a missing texture.
    pub fn warnings(&self) -> &[Error] {
        &self.warnings
    }

    fn load(source: &Source) -> Result<Self, Error> {
        let mut importer = Importer::default();
        let stage = Stage::new(importer.load(source).map_err(Error)?);
        Ok(Self { stage, warnings: importer.warnings.into_iter().map(Error).collect() })
    }
}

impl Default for Scene {
    fn default() -> Self {
        Self::new()
    }
}

impl fmt::Debug for Scene {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter
            .debug_struct("Scene")
            .field("title", &self.stage.main().title)
            .finish_non_exhaustive()
    }
}
