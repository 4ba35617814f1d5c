//! A model's measurements and flaws, found off the drawing path.

use std::sync::Arc;

use glam::Vec3;

use super::Bench;
use crate::explorer::Place;
use crate::explorer::errand::Errand;
use crate::glyph::Look;
use crate::inspect::{Extent, Inspection};
use crate::render::Finish;
use crate::scene::{Bounds, Mode, Spot, Subject};

/// A model of more triangles is inspected only on request, since that doubles its memory for a while.
const UNASKED: usize = 500_000;
/// A spot is shown with so many times its own size around it, and never less than a share of the model.
const MARGIN: f32 = 3.0;
const LEAST_SHARE: f32 = 0.02;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Action {
    ToggleFlaws,
    /// With 1 or -1 for the way.
    Visit(i8),
}

/// What an inspection is of.
#[derive(Clone, Debug, Default, PartialEq)]
struct Question {
    /// For each object.
    hidden: Vec<bool>,
    time: f64,
    /// Whether more than the extent is wanted.
    is_thorough: bool,
}

#[derive(Default)]
pub struct Survey {
    pub extent: Option<Extent>,
    pub inspection: Option<Inspection>,
    /// An index into the spots.
    pub visited: Option<usize>,
    asked: Option<Question>,
    errand: Option<Errand<(Option<Extent>, Option<Inspection>)>>,
    /// Whether the user has asked for it.
    is_wanted: bool,
}

impl Survey {
    pub fn shows_flaws(look: &Look) -> bool {
        look.finish == Finish::Flaws
    }

    pub fn is_working(&self) -> bool {
        self.errand.is_some()
    }

    pub fn renewed(self) -> Self {
        Self { is_wanted: self.is_wanted, ..Self::default() }
    }

    pub fn act(&mut self, action: Action, Bench { place, look, .. }: &mut Bench) {
        match action {
            Action::ToggleFlaws if Self::shows_flaws(look) => {
                (look.finish, self.visited) = Default::default()
            }
            Action::ToggleFlaws => {
                look.finish = Finish::Flaws;
                if place.scene.is_animated() {
                    place.pause();
                }
            }
            Action::Visit(way) => {
                let Some(flaws) = place.scene.flaws.clone().filter(|it| !it.spots.is_empty())
                else {
                    return;
                };
                let from = self.visited.map_or(isize::from(-way.max(0)), usize::cast_signed);
                let next = (from + isize::from(way)).rem_euclid(flaws.spots.len().cast_signed());
                self.visited = Some(next.cast_unsigned());
                visit(flaws.spots[next.cast_unsigned()], place);
            }
        }
    }

    /// Returns whether anything is new.
    pub fn tend(&mut self, bench: &mut Bench) -> bool {
        let has_asked = self.ask(bench);
        let Some(answer) = self.errand.as_ref().and_then(Errand::take) else { return has_asked };
        self.errand = None;
        (self.extent, self.inspection) = answer;
        bench.place.scene.flaws = self.inspection.as_ref().map(|it| Arc::clone(&it.flaws));
        // The scene may have changed meanwhile.
        self.ask(bench);
        true
    }

    /// Starts an inspection unless the last was of the scene as it is; returns whether it did.
    fn ask(&mut self, Bench { place, look, errands, .. }: &mut Bench) -> bool {
        self.is_wanted |= Self::shows_flaws(look);
        let (scene, now) = (&place.scene, place.shot().time);
        if self.errand.is_some() || !self.is_wanted && scene.subject != Subject::Model {
            return false;
        }
        let is_thorough = self.is_wanted || scene.triangle_count() <= UNASKED;
        let hidden = scene.objects.iter().map(|object| object.is_hidden);
        // Flaws are drawn where they were found, so they have to follow a model that moves.
        let is_current = |asked: &Question| {
            asked.is_thorough == is_thorough
                && asked.hidden.iter().copied().eq(hidden.clone())
                && (asked.time == now || !Self::shows_flaws(look))
        };
        if self.asked.as_ref().is_some_and(is_current) {
            return false;
        }
        self.asked = Some(Question { hidden: hidden.collect(), time: now, is_thorough });
        let scene = scene.clone();
        self.errand = Some(errands.run(move || {
            (Extent::of_scene(&scene, now), is_thorough.then(|| Inspection::of(&scene, now)))
        }));
        self.visited = None;
        true
    }
}

/// Looks at a spot from outside the model.
fn visit(Spot { bounds, .. }: Spot, place: &mut Place) {
    place.pause();
    let whole = place.scene.rough_bounds(place.shot().time);
    let camera = &mut place.camera;
    if place.steering.mode != Mode::Orbit {
        return camera.look_along(bounds.centre() - camera.eye());
    }
    let inwards = (whole.centre() - bounds.centre()).normalize_or_zero();
    if camera.forward().dot(inwards) < 0.5 && inwards != Vec3::ZERO {
        camera.look_along(inwards + camera.forward() * 0.4);
    }
    let size = whole.size().max_element();
    let half = (bounds.size().max_element() * MARGIN).clamp(size * LEAST_SHARE, size) / 2.0;
    let around = Bounds { min: bounds.centre() - half, max: bounds.centre() + half };
    camera.frame(around.corners().into_iter(), place.viewport);
    camera.pivot = bounds.centre();
}
