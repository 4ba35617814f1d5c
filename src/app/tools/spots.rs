//! Sums up a measured field, and visits its worst places. Thickness is measured when it is first shown.

use glam::Vec3;

use super::Readout;
use super::close_up::look_at;
use super::tool::{Tool, ToolContext, next_index};
use crate::analysis::Spot;
use crate::camera::Camera;
use crate::geometry::Bounds;
use crate::job::{Cancelled, Job};
use crate::view::{SceneView, Stage};

/// The close-up of a spot is at least this share of the model's size, so that its place is clear.
const CONTEXT: f32 = 0.15;

#[derive(Default)]
pub struct SpotTool {
    /// The field's name, and the spot's index in it.
    visited: Option<(&'static str, usize)>,
    /// The camera from before the first visit.
    left: Option<Camera>,
    measuring: Option<Job<Result<Stage, Cancelled>>>,
}

impl SpotTool {
    pub fn visit_next(&mut self, ToolContext { view, .. }: &mut ToolContext, way: isize) {
        let Some(field) = view.stage().measured_field(&view.state.coloring) else { return };
        let last = self.spot(view).map(|(index, _)| index);
        if last.is_none() {
            self.left = Some(view.state.camera);
        }
        self.visited = next_index(last, way, field.spots.len()).map(|index| (field.name, index));
        if let Some(place) = self.place(view) {
            let half = view.navigation.steering.scene_size * CONTEXT / 2.0;
            look_at(Bounds { min: place - half, max: place + half }, view);
        }
    }

    /// Returns where in the world the visited spot lies.
    pub fn place(&self, view: &SceneView) -> Option<Vec3> {
        Some(view.stage().place_of(self.spot(view)?.1, &view.state))
    }

    fn spot(&self, view: &SceneView) -> Option<(usize, Spot)> {
        let field = view.stage().measured_field(&view.state.coloring)?;
        let (_, index) = self.visited.filter(|(name, _)| *name == field.name)?;
        Some((index, *field.spots.get(index)?))
    }
}

impl Tool for SpotTool {
    fn is_open(&self, view: &SceneView) -> bool {
        self.spot(view).is_some()
    }

    fn close(&mut self, context: &mut ToolContext) {
        self.visited = None;
        if let Some(camera) = self.left.take() {
            context.view.state.camera = camera;
        }
    }

    fn update(&mut self, ToolContext { view, jobs, .. }: &mut ToolContext) -> bool {
        if !view.stage().lacks_thickness_for(&view.state.coloring) {
            self.measuring = None;
            return false;
        }
        let job = self.measuring.get_or_insert_with(|| {
            let stage = view.stage().clone();
            jobs.spawn(move |cancellation| stage.with_thickness(cancellation))
        });
        let Some(Ok(stage)) = job.poll() else { return false };
        self.measuring = None;
        view.reload(stage, jobs.clone());
        true
    }

    fn after_reload(&mut self, _: &mut ToolContext) {
        *self = Self::default();
    }

    fn has_report(&self, view: &SceneView) -> bool {
        self.measuring.is_some() || view.stage().measured_field(&view.state.coloring).is_some()
    }

    fn report(&self, view: &SceneView, readout: &mut Readout) {
        let Some(field) = view.stage().measured_field(&view.state.coloring) else {
            return readout.label("measuring the walls").end();
        };
        if let Some((index, spot)) = self.spot(view) {
            readout.label("spot").value(format_args!("{} of {}", index + 1, field.spots.len()));
            readout.label(field.name).length(spot.value.into());
            return readout.components("", view.stage().origin + spot.point.as_dvec3()).end();
        }
        if field.summary.is_empty() {
            readout.label("no wall has a far side");
        }
        for &(name, length) in &field.summary {
            readout.label(name).length(length);
        }
        readout.end();
    }
}
