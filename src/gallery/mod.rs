//! Choosing from a scene's carousel.

pub mod layout;
mod thumbnail;
mod thumbnails;

use glam::Vec2;

use crate::asset::{Asset, Carousel, Location, Trim};
use crate::camera::Viewport;
use crate::color::{ColorDepth, Rgb};
use crate::gallery::layout::{Glide, Layout};
use crate::input::{Button, Gesture};
use crate::job::JobRunner;
use crate::output::Preferences;
use thumbnails::Previews;

/// The items in a page.
const PAGE: i32 = 10;
/// The columns that the pointer is dragged for each item.
const DRAG_STEP: f32 = 10.0;

/// A way to move the selection; the number is 1 or -1.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Browse {
    Item(i8),
    Page(i8),
}

#[derive(Default)]
pub struct Gallery {
    glide: Glide,
    previews: Previews,
    grip: Option<Grip>,
}

/// A button that is held down.
struct Grip {
    /// The column from which the next step is measured.
    column: f32,
    has_dragged: bool,
}

impl Gallery {
    /// `None` for a scene without a carousel.
    pub fn new(scene: &Asset) -> Option<Self> {
        scene.carousel.as_ref().map(|_| Self::default())
    }

    /// Items go round, and pages stop at the first and the last.
    pub fn browse(&mut self, scene: &mut Asset, browse: Browse) {
        let Some(carousel) = &mut scene.carousel else { return };
        let (selected, last) = (carousel.selected as i32, carousel.items().len() as i32 - 1);
        let places = match browse {
            Browse::Item(way) => way.into(),
            Browse::Page(way) => (i32::from(way) * PAGE).clamp(-selected, last - selected),
        };
        self.turn(carousel, places);
    }

    /// `at` is in the picture's cells. Returns what a click asks to open.
    pub fn point(
        &mut self,
        scene: &mut Asset,
        viewport: Viewport,
        gesture: Gesture,
        at: Vec2,
    ) -> Option<Location> {
        let carousel = scene.carousel.as_mut()?;
        match gesture {
            Gesture::WheelUp => self.turn(carousel, -1),
            Gesture::WheelDown => self.turn(carousel, 1),
            Gesture::Press(button) => {
                let grip = Grip { column: at.x, has_dragged: false };
                self.grip = (button == Button::Primary).then_some(grip);
            }
            Gesture::Move => {
                let grip = self.grip.as_mut()?;
                let places = ((grip.column - at.x) / DRAG_STEP).trunc();
                grip.column -= places * DRAG_STEP;
                grip.has_dragged |= places != 0.0;
                self.turn(carousel, places as i32);
            }
            Gesture::Release => {
                self.grip.take().filter(|grip| !grip.has_dragged)?;
                let cards = Layout::new(carousel, viewport)?.cards(carousel);
                let card = cards.into_iter().rfind(|card| card.contains(at))?;
                if card.index == carousel.selected {
                    return self.chosen(scene);
                }
                self.turn(carousel, (card.place - carousel.lag).round() as i32);
            }
        }
        None
    }

    /// What the selected item opens.
    pub fn chosen(&self, scene: &Asset) -> Option<Location> {
        let carousel = scene.carousel.as_ref()?;
        carousel.items()[carousel.selected].opens.clone()
    }

    /// Eases the selection, starts and collects previews, and returns whether the picture changed.
    /// It is also called with no seconds before each frame, and whenever an errand ends.
    pub fn advance(
        &mut self,
        scene: &mut Asset,
        viewport: Viewport,
        look: &Preferences,
        jobs: &JobRunner,
        seconds: f32,
    ) -> bool {
        let trim = trim(look, scene);
        let Some(carousel) = &mut scene.carousel else { return false };
        self.glide.advance(seconds);
        let has_moved = (carousel.lag, carousel.trim) != (self.glide.lag(), trim);
        (carousel.lag, carousel.trim) = (self.glide.lag(), trim);
        self.previews.update(carousel, viewport, look, jobs) || has_moved
    }

    /// Whether the passing of time changes anything.
    pub fn is_busy(&self, scene: &Asset) -> bool {
        scene.carousel.as_ref().is_some_and(|carousel| carousel.lag != 0.0)
    }

    fn turn(&mut self, carousel: &mut Carousel, places: i32) {
        if places != 0 && carousel.items().len() > 1 {
            self.glide = Glide::starting_at(carousel.lag + places as f32);
            (carousel.selected, carousel.lag) = (carousel.index_at(places), self.glide.lag());
        }
    }
}

fn trim(look: &Preferences, scene: &Asset) -> Trim {
    let style = look.style(scene);
    let has_paper = style.colors >= ColorDepth::Ansi256;
    Trim {
        is_ascii: look.is_ascii(scene),
        has_captions: true,
        background: style.background,
        paper: has_paper.then(|| style.background.mix(Rgb::hex(0x7884a0), 0.22)),
    }
}

#[cfg(test)]
mod tests;
