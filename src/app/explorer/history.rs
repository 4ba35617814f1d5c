//! The scenes that the user has left and can go back to.

use crate::app::watch::Watch;
use crate::presentation::Presentation;

/// Scenes may lead to each other in a circle, so only so many are remembered.
const MAX_ENTRIES: usize = 64;

/// A scene as it is shown, and the watch on its files.
pub struct OpenScene {
    pub presentation: Presentation,
    pub watch: Watch,
}

#[derive(Default)]
pub struct History {
    entries: Vec<OpenScene>,
}

impl History {
    pub fn push(&mut self, scene: OpenScene) {
        if self.entries.len() == MAX_ENTRIES {
            // The first scene stays, so that going back always ends where the user began.
            self.entries.remove(1);
        }
        self.entries.push(scene);
    }

    pub fn pop(&mut self) -> Option<OpenScene> {
        self.entries.pop()
    }

    pub fn is_empty(&self) -> bool {
        self.entries.is_empty()
    }
}
