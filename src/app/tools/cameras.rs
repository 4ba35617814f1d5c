//! Looks through each of the cameras that photographed a scene.

use glam::EulerRot;

use super::Readout;
use super::tool::{Tool, ToolContext, next_index};
use crate::asset::{Mode, Viewpoint};
use crate::camera::{Camera, Projection};
use crate::view::SceneView;

/// The view is this much wider than the photo, so that the photo's frame shows.
const MARGIN: f32 = 1.06;

#[derive(Default)]
pub struct CameraTool {
    /// The index and the name of the camera that was visited last.
    visited: Option<(usize, String)>,
    /// The view from before the first visit.
    earlier: Option<Camera>,
}

impl CameraTool {
    /// Goes to the next camera, or with `way` -1 to the one before.
    pub fn visit_next(&mut self, ToolContext { view, .. }: &mut ToolContext, way: isize) {
        let last = self.visited.as_ref().map(|(index, _)| *index);
        let Some(index) = next_index(last, way, view.stage().viewpoint_count()) else { return };
        let Some(viewpoint) = view.stage().viewpoints(&view.state).nth(index) else { return };
        view.pause();
        self.earlier.get_or_insert(view.state.camera);
        view.state.camera = through(&viewpoint, view);
        self.visited = Some((index, viewpoint.name));
    }
}

impl Tool for CameraTool {
    fn is_open(&self, _: &SceneView) -> bool {
        self.visited.is_some()
    }

    fn close(&mut self, ToolContext { view, .. }: &mut ToolContext) {
        view.state.camera = std::mem::take(self).earlier.unwrap_or(view.state.camera);
    }

    fn report(&self, view: &SceneView, readout: &mut Readout) {
        if let Some((index, name)) = &self.visited {
            let count = view.stage().viewpoint_count();
            readout.label("camera").value(format_args!("{} of {count}  {name}", index + 1)).end();
        }
    }
}

fn through(
    Viewpoint { eye, orientation, edge_slopes, .. }: &Viewpoint,
    view: &SceneView,
) -> Camera {
    let (yaw, pitch, roll) = orientation.to_euler(EulerRot::YXZ);
    let slope = edge_slopes.x.max(edge_slopes.y / view.state.viewport.height_over_width()) * MARGIN;
    let bounds = view.evaluator.loose_bounds(&view.state);
    let distance = bounds.centre().distance(*eye).max(bounds.size().length() / 20.0);
    let mut camera = Camera {
        distance: if view.navigation.mode() == Mode::Orbit { distance } else { 0.0 },
        yaw: -yaw.to_degrees(),
        pitch: pitch.to_degrees(),
        roll: -roll.to_degrees(),
        fov: (2.0 * slope.atan().to_degrees()).clamp(Camera::MIN_FOV, Camera::MAX_FOV),
        projection: Projection::Perspective,
        ..view.state.camera
    };
    camera.set_eye(*eye);
    camera
}
