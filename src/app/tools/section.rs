//! Chooses and moves the clip plane that cuts a model.

use std::ops::RangeInclusive;

use glam::Vec3;

use super::Readout;
use super::tool::{Tool, ToolContext};
use crate::analysis::Plane;
use crate::asset::Mode;
use crate::geometry::{Axis, Bounds};
use crate::number::{Rounded, round_step};
use crate::view::SceneView;

/// About this many steps take the plane through the model, which is a second of a held key.
const STEPS: f64 = 30.0;
/// A cut face that is turned further from the eye than this cosine is hard to read.
const MIN_FACING: f32 = 0.3;

/// The plane itself is in the view state, since `--section` sets it too.
#[derive(Default)]
pub struct SectionTool {
    /// The number of the last cut face that arrived from its job.
    revision: u64,
    /// The yaw and pitch to which the last cut turned the camera.
    turned_to: Option<(f32, f32)>,
}

impl SectionTool {
    /// Cuts along x, then y, then z, and then not at all.
    pub fn next_axis(&mut self, ToolContext { view, .. }: &mut ToolContext) {
        // A print is cut by its layers first.
        let axes =
            if layers(view, Axis::Z).is_empty() { Axis::ALL } else { [Axis::Z, Axis::X, Axis::Y] };
        let next = match view.state.clip_plane {
            Some(old) => axes.iter().skip_while(|&&axis| axis != old.axis).nth(1),
            None => axes.first(),
        };
        view.state.clip_plane = next.map(|&axis| through_the_middle(view, axis));
        let camera = view.state.camera;
        let is_chosen = view.navigation.has_chosen_direction(camera)
            && self.turned_to != Some((camera.yaw, camera.pitch));
        if let Some(plane) = view.state.clip_plane.filter(|_| !is_chosen) {
            face(plane.normal(view.axes()), view);
            self.turned_to = Some((view.state.camera.yaw, view.state.camera.pitch));
        }
    }

    /// Moves the plane by tenths of a step.
    pub fn step(&mut self, ToolContext { view, .. }: &mut ToolContext, tenths: i8) {
        view.state.clip_plane = view.state.clip_plane.map(|old| moved(view, old, tenths));
    }
}

impl Tool for SectionTool {
    fn is_open(&self, view: &SceneView) -> bool {
        view.state.clip_plane.is_some()
    }

    fn close(&mut self, context: &mut ToolContext) {
        context.view.state.clip_plane = None;
    }

    fn update(&mut self, ToolContext { view, .. }: &mut ToolContext) -> bool {
        let revision = view.evaluator.section_revision();
        std::mem::replace(&mut self.revision, revision) != revision
    }

    fn report(&self, view: &SceneView, readout: &mut Readout) {
        if let Some(Plane { axis, value }) = view.state.clip_plane {
            readout.label("cut").value(format_args!("{} = {value}", axis.name()));
            if let layers @ [_, ..] = layers(view, axis) {
                readout.label("layer").value(format_args!(
                    "{} of {}",
                    layers.partition_point(|&top| top <= value),
                    layers.len()
                ));
            }
            readout.end();
        }
    }
}

/// Returns where the model begins and ends along an axis of its file.
fn range(view: &SceneView, axis: Axis) -> RangeInclusive<f64> {
    let bounds = view.evaluator.loose_bounds(&view.state);
    let bounds = if bounds.is_empty() { Bounds::of([Vec3::ZERO]) } else { bounds };
    let [least, greatest] = view.axes().box_to_file(bounds);
    least[axis as usize]..=greatest[axis as usize]
}

fn step(range: &RangeInclusive<f64>) -> f64 {
    round_step(((range.end() - range.start()) / STEPS).max(1e-30))
}

fn through_the_middle(view: &SceneView, axis: Axis) -> Plane {
    if let layers @ [_, ..] = layers(view, axis) {
        return Plane { axis, value: layers[(layers.len() - 1) / 2] };
    }
    let range = range(view, axis);
    let middle = range.start().midpoint(*range.end());
    let step = step(&range);
    Plane { axis, value: Rounded::new((middle / step).round() * step, step, 3).value() }
}

/// The plane keeps to round values, and stops within a step of the model's ends.
fn moved(view: &SceneView, Plane { axis, value }: Plane, tenths: i8) -> Plane {
    if let layers @ [_, ..] = layers(view, axis) {
        // The main keys step by one layer, and the others by ten.
        let shown = layers
            .partition_point(|&top| top <= value)
            .saturating_add_signed(isize::from(10 / tenths));
        return Plane { axis, value: layers[shown.clamp(1, layers.len()) - 1] };
    }
    let range = range(view, axis);
    let step = step(&range);
    let least = (range.start() / step + 1e-3).floor();
    let most = (range.end() / step - 1e-3).ceil();
    let steps = (value / step + f64::from(tenths) / 10.0).min(most).max(least);
    Plane { axis, value: Rounded::new(steps * step, step, 3).value() }
}

/// Swings an orbit round to where the cut face shows.
fn face(normal: Vec3, view: &mut SceneView) {
    let camera = view.state.camera;
    let facing = -camera.forward().dot(normal);
    if view.navigation.mode() == Mode::Orbit && facing < MIN_FACING {
        view.state.camera.look_at_face(normal);
        if view.evaluator.loose_bounds(&view.state).size().length() < camera.distance {
            view.navigate().frame_all();
        }
    }
}

/// Lists the tops of a print's layers, if they lie across `axis`.
fn layers(view: &SceneView, axis: Axis) -> &[f64] {
    let toolpath = view.stage().toolpath().filter(|_| axis == Axis::Z);
    toolpath.map_or(&[], |toolpath| &toolpath.layers)
}
