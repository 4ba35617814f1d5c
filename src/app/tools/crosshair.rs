//! Picks spots on the surface, and measures between two of them.

use std::sync::Arc;

use glam::{Vec2, vec2};

use super::Readout;
use super::tool::{Activity, Tool, ToolContext};
use crate::analysis::{Feature, Hit, Plane, Snap};
use crate::asset::Mode;
use crate::camera::{Camera, Viewport};
use crate::view::{PartFilter, SceneView, ViewState};

/// The crosshair snaps to a vertex within this many columns, which is a little over one row.
const SNAP_RADIUS: f32 = 2.5;

#[derive(Default)]
pub struct Crosshair {
    pub is_open: bool,
    /// The crosshair stands in the middle of a cell.
    pub at: Vec2,
    pub hit: Option<Hit>,
    pub marks: [Option<Hit>; 2],
    /// The name of the part that the hit lies on. A cut face has none.
    part: Option<Arc<str>>,
    picked_for: Option<PickInputs>,
}

/// Everything that a pick depends on. It is repeated only when one of these changes.
#[derive(PartialEq)]
struct PickInputs {
    at: Vec2,
    snap: Snap,
    camera: Camera,
    viewport: Viewport,
    time: f64,
    clip_plane: Option<Plane>,
    parts: Arc<PartFilter>,
}

impl Crosshair {
    pub fn toggle(&mut self, ToolContext { view, .. }: &mut ToolContext) {
        view.pause();
        *self = Self { is_open: !self.is_open, at: middle(view), ..Self::default() };
    }

    pub fn step(&mut self, _: &mut ToolContext, cols: f32, rows: f32) {
        self.at += vec2(cols, rows);
    }

    pub fn mark(&mut self, ToolContext { view, .. }: &mut ToolContext) {
        self.pick(view);
        self.marks = match self.marks {
            [first @ Some(_), None] => [first, self.hit],
            _ => [self.hit, None],
        };
    }

    /// Goes to a place in the picture, and marks it.
    pub fn click(&mut self, context: &mut ToolContext, at: Vec2) {
        context.view.pause();
        self.is_open = true;
        self.at = at;
        self.mark(context);
    }

    /// Makes the spot under the crosshair the orbit's centre.
    pub fn centre(&mut self, ToolContext { view, .. }: &mut ToolContext) {
        self.pick(view);
        if let Some(hit) = self.hit
            && view.navigation.mode() == Mode::Orbit
        {
            let seen = view.state.view();
            // The spot stays at its own depth, so that it keeps its size.
            view.state.camera.distance = seen.divisor((hit.point - seen.eye).dot(seen.forward));
            view.state.camera.pivot = hit.point;
            self.at = middle(view);
        }
    }

    /// Returns the first mark and the second, for which the crosshair stands in until it is set.
    pub fn ends(&self) -> Option<[Hit; 2]> {
        Some([self.marks[0]?, self.marks[1].or(self.hit)?])
    }

    fn pick(&mut self, view: &SceneView) {
        if !self.is_open {
            return;
        }
        let ViewState { camera, viewport, time, clip_plane, .. } = view.state;
        self.at = self.at.min(viewport.size() - 0.5).max(Vec2::splat(0.5));
        let from = match self.marks {
            [Some(first), None] => Some(first.point),
            _ => None,
        };
        let snap = Snap { radius: SNAP_RADIUS, from };
        let parts = Arc::clone(&view.state.parts);
        let inputs =
            Some(PickInputs { at: self.at, snap, camera, viewport, time, clip_plane, parts });
        if inputs != self.picked_for {
            let list = view.draw_list();
            self.hit = list.pick(self.at, snap);
            self.part = self.hit.and_then(|hit| list.part_of(hit));
            self.picked_for = inputs;
        }
    }
}

impl Tool for Crosshair {
    fn is_open(&self, _: &SceneView) -> bool {
        self.is_open
    }

    fn close(&mut self, _: &mut ToolContext) {
        *self = Self::default();
    }

    fn activity(&self) -> Option<Activity> {
        self.is_open.then_some(Activity::Aiming)
    }

    fn update(&mut self, context: &mut ToolContext) -> bool {
        self.pick(context.view);
        false
    }

    fn after_reload(&mut self, _: &mut ToolContext) {
        *self = Self { is_open: self.is_open, at: self.at, ..Self::default() };
    }

    fn report(&self, view: &SceneView, readout: &mut Readout) {
        let axes = view.axes();
        match self.hit {
            Some(hit) => {
                let relation = match hit.feature {
                    Feature::Surface => "on",
                    Feature::Outline => "edge of",
                    Feature::Vertex => "vertex of",
                };
                readout.components("", axes.to_file(hit.point));
                readout.label(relation).value(self.part.as_deref().unwrap_or("cut face")).end();
            }
            None => readout.label("nothing under the crosshair").end(),
        }
        if let Some([from, to]) = self.ends() {
            let span = axes.to_file(to.point) - axes.to_file(from.point);
            readout.label("distance").length(span.length()).components("d", span).end();
        }
    }
}

fn middle(view: &SceneView) -> Vec2 {
    (view.state.viewport.size() / 2.0).floor() + 0.5
}
