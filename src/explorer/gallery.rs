//! Choosing from a scene's carousel.

use glam::Vec2;

use super::errand::Errands;
use super::input::Gesture;
use crate::camera::Viewport;
use crate::glyph::Look;
use crate::scene::{Address, Scene};

/// A way to move the selection; the number is 1 or -1.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Browse {
    Item(i8),
    Page(i8),
}

pub struct Gallery {}

impl Gallery {
    /// `None` for a scene without a carousel.
    pub fn new(scene: &Scene) -> Option<Self> {
        scene.carousel.as_ref().map(|_| Self {})
    }

    pub fn browse(&mut self, _scene: &mut Scene, _browse: Browse) {}

    /// `at` is in the picture's cells. Returns what a click asks to open.
    pub fn point(
        &mut self,
        _scene: &mut Scene,
        _viewport: Viewport,
        _gesture: Gesture,
        _at: Vec2,
    ) -> Option<Address> {
        None
    }

    /// What the selected item opens.
    pub fn chosen(&self, _scene: &Scene) -> Option<Address> {
        None
    }

    /// Eases the selection, starts and collects previews, and returns whether the picture changed.
    /// It is also called with no seconds before each frame, and whenever an errand ends.
    pub fn advance(
        &mut self,
        _scene: &mut Scene,
        _viewport: Viewport,
        _look: &Look,
        _errands: &Errands,
        _seconds: f32,
    ) -> bool {
        false
    }

    /// Whether the passing of time changes anything.
    pub fn is_busy(&self, _scene: &Scene) -> bool {
        false
    }
}
