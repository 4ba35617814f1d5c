//! Brings the camera close to one place on a model.

use glam::Vec3;

use crate::asset::Mode;
use crate::camera::Ray;
use crate::geometry::Bounds;
use crate::view::SceneView;

/// A line of sight ends this share of the model's size short of the place, which lies on a surface.
const CLEARANCE: f32 = 0.002;

/// A place is framed with this many times its own size, so that its surroundings show too.
const MARGIN: f32 = 3.0;

/// The frame is never less than this share of the model, or a tiny flaw would give no bearing.
const MIN_SHARE: f32 = 0.02;

/// Turns the camera to a region. An orbit also comes close to it, from outside the model.
pub fn look_at(region: Bounds, view: &mut SceneView) {
    view.pause();
    let model = view.evaluator.loose_bounds(&view.state);
    let camera = &mut view.state.camera;
    if view.navigation.mode() != Mode::Orbit {
        return camera.look_along(region.centre() - camera.eye());
    }
    let inwards = (model.centre() - region.centre()).normalize_or_zero();
    if camera.forward().dot(inwards) < 0.5 && inwards != Vec3::ZERO {
        camera.look_along(inwards + camera.forward() * 0.4);
    }
    let list = view.evaluator.evaluate(&view.state);
    let is_clear = |ahead: &Vec3| {
        let direction = *ahead * model.size().length();
        !list.is_blocked(Ray { origin: region.centre() - direction, direction }, 1.0 - CLEARANCE)
    };
    let camera = &mut view.state.camera;
    let forward = camera.forward();
    let mut directions: Vec<Vec3> = (0..27)
        .filter_map(|it| {
            // The offset keeps a wall from being seen edge on.
            let step = glam::ivec3(it % 3, it / 3 % 3, it / 9) - 1;
            Some((step.as_vec3().try_normalize()? + forward * 0.2).normalize())
        })
        .chain([forward])
        .collect();
    directions.sort_by(|one, other| other.dot(forward).total_cmp(&one.dot(forward)));
    if let Some(ahead) = directions.into_iter().find(is_clear).filter(|&ahead| ahead != forward) {
        camera.look_along(ahead);
    }
    let size = model.size().max_element();
    let half = (region.size().max_element() * MARGIN).clamp(size * MIN_SHARE, size / 2.0) / 2.0;
    let around = Bounds { min: region.centre() - half, max: region.centre() + half };
    camera.frame(around.corners().into_iter(), view.state.viewport);
    camera.pivot = region.centre();
}
