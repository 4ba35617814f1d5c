//! The scenes that the user has left and can go back to.

use super::playlist::Playlist;
use crate::app::watch::Watch;
use crate::asset::Location;
use crate::presentation::Presentation;
use crate::view::Bookmark;

/// Scenes may lead to each other in a circle, so only so many are remembered.
const MAX_ENTRIES: usize = 64;
/// The latest scenes stay loaded while they take no more than this, about one large photo.
const MAX_BYTES: usize = 192 << 20;

/// A scene as it is shown, and the watch on its files.
pub struct OpenScene {
    pub presentation: Presentation,
    pub watch: Watch,
    pub playlist: Option<Playlist>,
}

pub enum Entry {
    Loaded(Box<OpenScene>),
    /// Going back reads the scene again.
    Unloaded(Location, Box<Bookmark>),
}

#[derive(Default)]
pub struct History {
    entries: Vec<Entry>,
}

impl History {
    pub fn push(&mut self, scene: OpenScene) {
        if self.entries.len() == MAX_ENTRIES {
            // The first scene stays, so that going back always ends where the user began.
            self.entries.remove(1);
        }
        self.entries.push(Entry::Loaded(scene.into()));
        let mut bytes = 0;
        for entry in self.entries.iter_mut().rev() {
            let Entry::Loaded(scene) = entry else { continue };
            let view = &scene.presentation.view;
            bytes += view.asset().rough_size();
            if bytes > MAX_BYTES
                && scene.presentation.gallery.is_none()
                && scene.watch.loader.together.is_empty()
                && let Some(location) = view.asset().location.clone()
            {
                *entry = Entry::Unloaded(location, view.bookmark().into());
            }
        }
    }

    pub fn last(&self) -> Option<&Entry> {
        self.entries.last()
    }

    pub fn pop(&mut self) -> Option<Entry> {
        self.entries.pop()
    }

    pub fn is_empty(&self) -> bool {
        self.entries.is_empty()
    }
}
