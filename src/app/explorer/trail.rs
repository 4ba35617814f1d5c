//! Going from one scene to another, and coming back.

use std::time::Duration;

use super::opening::{Entrance, Loaded, Opening};
use super::watch::Watch;
use crate::asset::{Adjustments, Location};
use crate::camera::Camera;
use crate::import::Diagnostic;
use crate::job::JobRunner;
use crate::place::Place;

/// Scenes may lead to each other in a circle, so only so many are remembered.
const LONGEST: usize = 64;

#[derive(Default)]
pub struct Trail {
    /// Applied to each scene that is opened.
    pub adjustments: Adjustments,
    left_behind: Vec<(Place, Watch)>,
    pub opening: Option<Opening>,
}

impl Trail {
    pub fn open(&mut self, location: Location, from: Camera, jobs: &JobRunner) {
        let adjustments = self.adjustments;
        self.opening = Some(Opening::start(Entrance::default(), jobs, move || {
            Loaded::adjusted(adjustments, |importer| importer.follow(location, from))
        }));
    }

    pub fn is_opening(&self) -> bool {
        self.opening.is_some()
    }

    /// What was being opened, once it is there.
    pub fn arrival(&mut self) -> Option<(Opening, Result<Loaded, Diagnostic>)> {
        let result = self.opening.as_ref()?.take(Duration::ZERO)?;
        Some((self.opening.take()?, result))
    }

    pub fn leave(&mut self, visit: (Place, Watch)) {
        if self.left_behind.len() == LONGEST {
            // The first place stays, so that going back always ends where the user began.
            self.left_behind.remove(1);
        }
        self.left_behind.push(visit);
    }

    pub fn can_go_back(&self) -> bool {
        self.is_opening() || !self.left_behind.is_empty()
    }

    /// Gives up what is being opened, or else returns the last place.
    pub fn go_back(&mut self) -> Option<(Place, Watch)> {
        if self.opening.take().is_some() { None } else { self.left_behind.pop() }
    }
}
