//! Going from one scene to another, and coming back.

use super::errand::{Errand, Errands};
use super::place::Place;
use crate::camera::Camera;
use crate::load::{Loader, Problem};
use crate::scene::{Address, Adjustments, Scene};

/// Scenes may lead to each other in a circle, so only so many are remembered.
const LONGEST: usize = 64;

pub struct Loaded {
    pub scene: Scene,
    pub warnings: Vec<Problem>,
}

#[derive(Default)]
pub struct Trail {
    /// Applied to each scene that is opened.
    pub adjustments: Adjustments,
    left_behind: Vec<Place>,
    opening: Option<Errand<Result<Loaded, Problem>>>,
}

impl Trail {
    pub fn open(&mut self, address: Address, from: Camera, errands: &Errands) {
        let adjustments = self.adjustments;
        self.opening = Some(errands.run(move || {
            let mut loader = Loader::default();
            loader.encoding = adjustments.encoding;
            let mut scene = loader.follow(address, from)?;
            scene.adjust(adjustments);
            Ok(Loaded { scene, warnings: loader.warnings })
        }));
    }

    pub fn is_opening(&self) -> bool {
        self.opening.is_some()
    }

    /// What was being opened, once it is there.
    pub fn arrival(&mut self) -> Option<Result<Loaded, Problem>> {
        self.opening.as_ref()?.take().inspect(|_| self.opening = None)
    }

    pub fn leave(&mut self, place: Place) {
        if self.left_behind.len() == LONGEST {
            // The first place stays, so that going back always ends where the user began.
            self.left_behind.remove(1);
        }
        self.left_behind.push(place);
    }

    pub fn can_go_back(&self) -> bool {
        self.is_opening() || !self.left_behind.is_empty()
    }

    /// Gives up what is being opened, or else returns the last place.
    pub fn go_back(&mut self) -> Option<Place> {
        if self.opening.take().is_some() { None } else { self.left_behind.pop() }
    }
}
