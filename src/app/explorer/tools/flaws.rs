//! The view that shows flaws, and going from one to the next.

use glam::Vec3;

use super::{Readout, Tool, ToolContext};
use crate::analysis::{FlawKind, FlawRegion};
use crate::asset::{Asset, Mode};
use crate::geometry::Bounds;
use crate::output::Preferences;
use crate::place::Place;
use crate::render::ShadingMode;

/// A spot is shown with so many times its own size around it, and never less than a share of the model.
const MARGIN: f32 = 3.0;
const LEAST_SHARE: f32 = 0.02;

#[derive(Default)]
pub struct FlawView {
    /// An index into the spots.
    visited: Option<usize>,
}

impl FlawView {
    pub fn toggle(&mut self, context: &mut ToolContext) {
        if context.look.shows_flaws() {
            return self.close(context);
        }
        context.look.finish = ShadingMode::Flaws;
        if context.place.scene.is_animated() {
            context.place.pause();
        }
    }

    /// With 1 or -1 for the way.
    pub fn visit_next(&mut self, ToolContext { place, .. }: &mut ToolContext, way: isize) {
        let Some(flaws) = place.scene.flaws.clone().filter(|it| !it.spots.is_empty()) else {
            return;
        };
        let from = self.visited.map_or(-way.max(0), usize::cast_signed);
        let next = (from + way).rem_euclid(flaws.spots.len().cast_signed()).cast_unsigned();
        self.visited = Some(next);
        visit(flaws.spots[next], place);
    }
}

impl Tool for FlawView {
    fn is_open(&self, _: &Place, look: &Preferences) -> bool {
        look.shows_flaws()
    }

    fn close(&mut self, context: &mut ToolContext) {
        (context.look.finish, self.visited) = Default::default();
    }

    fn renew(&mut self, _: &Place, _: &mut Place) {
        self.visited = None;
    }

    fn report(&self, scene: &Asset, readout: &mut Readout) {
        if scene.triangle_count() == 0 {
            return readout.label("there are no triangles to check").end();
        }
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
fn visit(FlawRegion { bounds, .. }: FlawRegion, place: &mut Place) {
    place.pause();
    let whole = place.scene.rough_bounds(place.time());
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
