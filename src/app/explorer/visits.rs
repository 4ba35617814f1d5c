//! Arriving in a scene.

use super::Explorer;
use super::opening::{Loaded, Opening};
use super::tools::Tools;
use super::watch::Watch;
use crate::asset::Location;
use crate::import::Diagnostic;
use crate::place::Place;

impl Explorer {
    pub(super) fn open(&mut self, location: Option<Location>) {
        if let Some(location) = location {
            self.trail.open(location, self.place.camera, &self.jobs);
            self.has_changed = true;
            self.refresh();
        }
    }

    pub fn arrive(&mut self, opening: &Opening, result: Result<Loaded, Diagnostic>) {
        let entrance = opening.entrance;
        let outcome = result.map(|Loaded { scene, warnings }| {
            let mut place = Place::new(scene, entrance.overrides, self.place.viewport);
            if entrance.spins {
                place.start_spinning();
            }
            let left = self.enter(place, Watch::new(opening.files(), warnings.len()));
            if !entrance.is_first {
                self.trail.leave(left);
            }
            warnings
        });
        match &outcome {
            Ok(warnings) => self.warn(warnings),
            Err(error) => (self.notice, self.has_changed) = (Some(error.brief()), true),
        }
        if entrance.is_first {
            self.outcome = Some(outcome);
        }
    }

    /// Whether the first scene failed to load or was given up, so that there is nothing to show.
    pub fn is_stranded(&self) -> bool {
        !self.trail.is_opening() && !matches!(self.outcome, Some(Ok(_)))
    }

    /// Returns what is left.
    pub(super) fn enter(&mut self, place: Place, watch: Watch) -> (Place, Watch) {
        (self.held, self.pointer, self.panes.note) = Default::default();
        self.tools = Tools { keep: std::mem::take(&mut self.tools.keep), ..Tools::default() };
        self.tools.keep.is_showing_command = false;
        self.watch.rest();
        (std::mem::replace(&mut self.place, place), std::mem::replace(&mut self.watch, watch))
    }

    pub(super) fn warn(&mut self, problems: &[Diagnostic]) {
        self.has_changed = true;
        self.notice =
            problems.first().filter(|_| !self.is_quiet).map(|first| match problems.len() - 1 {
                0 => first.brief(),
                more => format!("{} (and {more} more)", first.brief()),
            });
    }
}
