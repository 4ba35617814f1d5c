//! A model's measurements and flaws, found off the drawing path.

use std::sync::Arc;

use glam::Vec3;

use super::{Bench, Readout, Tool};
use crate::glyph::Look;
use crate::inspect::{Extent, Inspection};
use crate::place::{Errand, Place};
use crate::render::Finish;
use crate::scene::{Bounds, FlawKind, Mode, Scene, Spot, Subject};

/// A model of more triangles is inspected only on request, since that takes half as much memory again.
const UNASKED: usize = 500_000;
/// A spot is shown with so many times its own size around it, and never less than a share of the model.
const MARGIN: f32 = 3.0;
const LEAST_SHARE: f32 = 0.02;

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
    visited: Option<usize>,
    asked: Option<Question>,
    errand: Option<Errand<(Option<Extent>, Option<Inspection>)>>,
    /// Whether the user has asked for it.
    is_wanted: bool,
}

impl Survey {
    pub fn is_working(&self) -> bool {
        self.errand.is_some()
    }

    pub fn toggle_flaws(&mut self, bench: &mut Bench) {
        if bench.look.shows_flaws() {
            return self.close(bench);
        }
        bench.look.finish = Finish::Flaws;
        if bench.place.scene.is_animated() {
            bench.place.pause();
        }
    }

    /// With 1 or -1 for the way.
    pub fn visit_next(&mut self, Bench { place, .. }: &mut Bench, way: isize) {
        let Some(flaws) = place.scene.flaws.clone().filter(|it| !it.spots.is_empty()) else {
            return;
        };
        let from = self.visited.map_or(-way.max(0), usize::cast_signed);
        let next = (from + way).rem_euclid(flaws.spots.len().cast_signed()).cast_unsigned();
        self.visited = Some(next);
        visit(flaws.spots[next], place);
    }

    /// Starts an inspection unless the last was of the scene as it is; returns whether it did.
    fn ask(&mut self, Bench { place, look, errands, .. }: &mut Bench) -> bool {
        self.is_wanted |= look.shows_flaws();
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
                && (asked.time == now || !look.shows_flaws())
        };
        if self.asked.as_ref().is_some_and(is_current) {
            return false;
        }
        self.asked = Some(Question { hidden: hidden.collect(), time: now, is_thorough });
        let scene = scene.clone();
        self.errand = Some(errands.run(move || {
            let inspection = is_thorough.then(|| Inspection::of(&scene, now));
            let known = inspection.as_ref().and_then(|inspection| inspection.extent);
            (known.or_else(|| Extent::of_scene(&scene, now)), inspection)
        }));
        self.visited = None;
        true
    }
}

impl Tool for Survey {
    fn is_open(&self, _: &Place, look: &Look) -> bool {
        look.shows_flaws()
    }

    fn close(&mut self, bench: &mut Bench) {
        (bench.look.finish, self.visited) = Default::default();
    }

    fn tend(&mut self, bench: &mut Bench) -> bool {
        let has_asked = self.ask(bench);
        let Some(answer) = self.errand.as_ref().and_then(Errand::take) else { return has_asked };
        self.errand = None;
        (self.extent, self.inspection) = answer;
        bench.place.scene.flaws = self.inspection.as_ref().map(|it| Arc::clone(&it.flaws));
        // The scene may have changed meanwhile.
        self.ask(bench);
        true
    }

    fn renew(&mut self, _: &Place, _: &mut Place) {
        *self = Self { is_wanted: self.is_wanted, ..Self::default() };
    }

    fn report(&self, scene: &Scene, readout: &mut Readout) {
        let Some(flaws) = &scene.flaws else { return readout.label("checking").end() };
        if flaws.spots.is_empty() {
            return readout.label("flaws").value("none").end();
        }
        for kind in FlawKind::ALL.into_iter().filter(|&kind| flaws.count(kind) > 0) {
            let count = flaws.count(kind);
            let noun = if kind == FlawKind::Flipped { "face" } else { "edge" };
            let plural = if count == 1 { "" } else { "s" };
            readout.value(format_args!(" {count} {} {noun}{plural}", kind.name()));
            readout.label(format_args!("marked {}", kind.sign())).end();
        }
        if let Some((index, spot)) = self.visited.and_then(|it| Some((it, flaws.spots.get(it)?))) {
            readout.label("spot").value(format_args!("{} of {}", index + 1, flaws.spots.len()));
            readout.components("", scene.axes.to_file(spot.bounds.centre())).end();
        }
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
    let side = (bounds.size().max_element() * MARGIN).clamp(size * LEAST_SHARE, size / 2.0);
    let half = side / 2.0;
    let around = Bounds { min: bounds.centre() - half, max: bounds.centre() + half };
    camera.frame(around.corners().into_iter(), place.viewport);
    camera.pivot = bounds.centre();
}
