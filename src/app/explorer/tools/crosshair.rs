//! Picking spots on the surface, and measuring between two.

use glam::{DVec3, Vec2, vec2};

use super::{Readout, Tool, ToolContext};
use crate::analysis::{Feature, Hit, Snap};
use crate::app::explorer::keymap::Activity;
use crate::asset::{Asset, Mode};
use crate::camera::{Camera, Viewport};
use crate::output::Preferences;
use crate::place::Place;

/// In columns.
const SNAP: f32 = 2.5;

#[derive(Default)]
pub struct Crosshair {
    pub is_open: bool,
    /// The middle of a cell.
    pub at: Vec2,
    pub hit: Option<Hit>,
    pub marks: [Option<Hit>; 2],
    /// What `hit` was found for.
    seen: Option<(Camera, Viewport, f64)>,
}

impl Crosshair {
    pub fn toggle(&mut self, ToolContext { place, .. }: &mut ToolContext) {
        place.pause();
        *self = Self { is_open: !self.is_open, at: middle(place), ..Self::default() };
    }

    pub fn step(&mut self, _: &mut ToolContext, cols: f32, rows: f32) {
        self.at += vec2(cols, rows);
    }

    pub fn mark(&mut self, ToolContext { place, .. }: &mut ToolContext) {
        self.look(place);
        self.marks = match (self.marks, self.hit) {
            ([first @ Some(_), None], hit) => [first, hit],
            (_, hit) => [hit, None],
        };
    }

    /// Goes to a place in the picture, and marks it.
    pub fn click(&mut self, context: &mut ToolContext, at: Vec2) {
        context.place.pause();
        (self.is_open, self.at, self.seen) = (true, at, None);
        self.mark(context);
    }

    /// Makes the spot the orbit's centre.
    pub fn centre(&mut self, ToolContext { place, .. }: &mut ToolContext) {
        self.look(place);
        if let Some(hit) = self.hit.filter(|_| place.steering.mode == Mode::Orbit) {
            let view = place.list().view;
            // At its own depth, so that it keeps its size.
            place.camera.distance = view.divisor((hit.point - view.eye).dot(view.forward));
            (place.camera.pivot, self.at) = (hit.point, middle(place));
        }
    }

    pub fn look_again(&mut self) {
        self.seen = None;
    }

    /// From the first mark to the second, or until there is one, to the crosshair.
    pub fn ends(&self) -> Option<[Hit; 2]> {
        Some([self.marks[0]?, self.marks[1].or(self.hit)?])
    }

    /// Along the file's axes.
    fn span(&self, scene: &Asset) -> Option<DVec3> {
        let [from, to] = self.ends()?.map(|hit| scene.axes.to_file(hit.point));
        Some(to - from)
    }

    fn look(&mut self, place: &Place) {
        let list = place.list();
        let now = Some((place.camera, place.viewport, list.time));
        if self.is_open && std::mem::replace(&mut self.seen, now) != now {
            self.at = self.at.min(place.viewport.size() - 0.5).max(Vec2::splat(0.5));
            let from = self.marks[0].filter(|_| self.marks[1].is_none()).map(|mark| mark.point);
            let snap = Snap { reach: SNAP, from };
            self.hit = list.scene.pick(&list.view, list.time, self.at, snap);
        }
    }
}

impl Tool for Crosshair {
    fn is_open(&self, _: &Place, _: &Preferences) -> bool {
        self.is_open
    }

    fn close(&mut self, _: &mut ToolContext) {
        *self = Self::default();
    }

    fn activity(&self) -> Option<Activity> {
        self.is_open.then_some(Activity::Aiming)
    }

    fn tend(&mut self, context: &mut ToolContext) -> bool {
        self.look(context.place);
        false
    }

    fn renew(&mut self, _: &Place, _: &mut Place) {
        (self.hit, self.marks, self.seen) = Default::default();
    }

    fn report(&self, scene: &Asset, readout: &mut Readout) {
        match self.hit {
            Some(hit) => {
                let name = hit.object.map_or("cut face", |object| &scene.objects[object].name);
                readout.components("", scene.axes.to_file(hit.point));
                let relation = match hit.feature {
                    Feature::Surface => "on",
                    Feature::Outline => "edge of",
                    Feature::Vertex => "vertex of",
                };
                readout.label(relation).value(name).end();
            }
            None => readout.label("nothing under the crosshair").end(),
        }
        if let Some(span) = self.span(scene) {
            readout.label("distance").length(span.length()).components("d", span).end();
        }
    }
}

fn middle(place: &Place) -> Vec2 {
    (place.viewport.size() / 2.0).floor() + 0.5
}
