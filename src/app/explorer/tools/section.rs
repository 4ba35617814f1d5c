//! Choosing and moving the plane that cuts a model.

use std::ops::RangeInclusive;

use glam::Vec3;

use super::{Readout, Tool, ToolContext};
use crate::analysis::Plane;
use crate::asset::{Asset, Mode};
use crate::geometry::{Axis, Bounds};
use crate::number::{Rounded, round_step};
use crate::output::Preferences;
use crate::place::Place;

/// About how many steps take the plane through the model.
const STEPS: f64 = 30.0;
/// A cut face that is turned further from the eye than this cosine is hard to read.
const FACING: f32 = 0.3;

/// The plane itself belongs to the scene, since `--section` sets it too.
#[derive(Default)]
pub struct Section;

impl Section {
    /// Along x, y and z, and then none.
    pub fn next_axis(&mut self, ToolContext { place, .. }: &mut ToolContext) {
        let next = Axis::ALL.get(place.scene.plane().map_or(0, |old| old.axis as usize + 1));
        cut(next.map(|&axis| through_the_middle(place, axis)), place);
        if let Some(section) = &place.scene.section {
            face(section.normal, place);
        }
    }

    /// By tenths of a step.
    pub fn step(&mut self, ToolContext { place, .. }: &mut ToolContext, tenths: i8) {
        cut(place.scene.plane().map(|old| moved(place, old, tenths)), place);
    }
}

impl Tool for Section {
    fn is_open(&self, place: &Place, _: &Preferences) -> bool {
        place.scene.section.is_some()
    }

    fn close(&mut self, context: &mut ToolContext) {
        cut(None, context.place);
    }

    fn tend(&mut self, ToolContext { place, .. }: &mut ToolContext) -> bool {
        let time = place.time();
        place.scene.renew_cut(time);
        false
    }

    fn renew(&mut self, old: &Place, new: &mut Place) {
        cut(old.scene.plane(), new);
    }

    fn report(&self, scene: &Asset, readout: &mut Readout) {
        if let Some(Plane { axis, value }) = scene.plane() {
            readout.label("cut").value(format_args!("{} = {value}", axis.name())).end();
        }
    }
}

fn cut(plane: Option<Plane>, place: &mut Place) {
    let time = place.time();
    place.scene.cut(plane, time);
}

/// Where the model begins and ends along an axis of its file.
fn range(place: &Place, axis: Axis) -> RangeInclusive<f64> {
    let bounds = place.scene.rough_bounds(place.time());
    let bounds = if bounds.is_empty() { Bounds::of([Vec3::ZERO]) } else { bounds };
    let [least, greatest] = place.scene.axes.box_to_file(bounds);
    least[axis as usize]..=greatest[axis as usize]
}

fn step(range: &RangeInclusive<f64>) -> f64 {
    round_step(((range.end() - range.start()) / STEPS).max(1e-30))
}

fn through_the_middle(place: &Place, axis: Axis) -> Plane {
    let range = range(place, axis);
    let (middle, step) = (range.start().midpoint(*range.end()), step(&range));
    Plane { axis, value: Rounded::new((middle / step).round() * step, step, 3).value() }
}

/// It stops within a step of the model's ends, at round values.
fn moved(place: &Place, Plane { axis, value }: Plane, tenths: i8) -> Plane {
    let range = range(place, axis);
    let step = step(&range);
    let (least, most) = ((range.start() / step + 1e-3).floor(), (range.end() / step - 1e-3).ceil());
    let steps = (value / step + f64::from(tenths) / 10.0).min(most).max(least);
    Plane { axis, value: Rounded::new(steps * step, step, 3).value() }
}

/// Swings an orbit round to where the cut face shows.
fn face(normal: Vec3, place: &mut Place) {
    let (camera, time) = (place.camera, place.time());
    let facing = -camera.forward().dot(normal);
    if place.steering.mode == Mode::Orbit && facing < FACING {
        let along = (camera.forward() + normal * facing).normalize_or_zero();
        place.camera.look_along(along * 0.6 - normal);
        if place.scene.rough_bounds(time).size().length() < camera.distance {
            place.camera.frame(place.scene.points(), place.viewport);
        }
    }
}
