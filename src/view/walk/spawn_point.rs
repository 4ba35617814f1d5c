//! Chooses how tall a walker is, and where a walk begins.
//!
//! A model's units are unknown, so the height comes from its median headroom, or else from its
//! size. The ratios are set by hand.

use glam::{Vec3, Vec3Swizzles, vec3};

use super::body_size::BodySize;
use super::controller::{Base, WalkController};
use super::heightfield::Heightfield;
use super::solids::Solids;
use super::spawn_search::SpawnSearch;
use crate::asset::{Asset, Mode};
use crate::camera::Camera;
use crate::geometry::Bounds;
use crate::view::Pose;

/// A walk starts with a wide field of view, so that a room's walls show.
const FOV: f32 = 80.0;

/// The beginning of a walk in a model.
#[derive(Clone)]
pub struct SpawnPoint {
    pub walker: WalkController,
    pub camera: Camera,
}

impl SpawnPoint {
    /// Starts indoors if the model is mostly rooms, on it if it is flat, and otherwise in front of
    /// it.
    pub fn in_model(solids: &Solids, bounds: Bounds) -> Self {
        if bounds.size() == Vec3::ZERO {
            return Self::in_front_of(bounds, BodySize::HUMAN);
        }
        solids.build_bvhs();
        let heightfield = Heightfield::of(solids, bounds);
        let size = bounds.size();
        let mut headrooms: Vec<f32> = heightfield
            .floors()
            .map(|floor| floor.headroom)
            .filter(|headroom| headroom.is_finite())
            .collect();
        headrooms.sort_by(f32::total_cmp);
        let is_indoors = headrooms.len() * 5 > heightfield.footprint * 2;
        let is_flat = size.y < size.xz().max_element() / 3.0;
        let eye = if headrooms.len() * 30 > heightfield.footprint {
            (headrooms[headrooms.len() / 2] / 2.0)
                .min(size.length() / if is_indoors { 5.0 } else { 12.0 })
        } else {
            size.length() / 30.0
        };
        let search = SpawnSearch {
            solids,
            heightfield: &heightfield,
            body_size: BodySize { eye },
            is_indoors,
        };
        let pose = if is_indoors || is_flat { search.best_pose() } else { None };
        let Some((feet, yaw)) = pose else {
            let is_building = headrooms.len() * 5 > heightfield.footprint;
            let eye = if is_building { eye } else { size.length() / 8.0 };
            return Self::in_front_of(bounds, BodySize { eye });
        };
        // There would be no climbing back from the ground to a floor that is high above it.
        let base = if feet.y - bounds.min.y > search.body_size.step() / 2.0 {
            Base::Void { kill_height: bounds.min.y, respawn: feet }
        } else {
            Base::Ground(bounds.min.y)
        };
        Self::new(WalkController::new(search.body_size, base), feet, yaw)
    }

    fn in_front_of(bounds: Bounds, body_size: BodySize) -> Self {
        let (centre, size) = (bounds.centre(), bounds.size());
        let back = (size.x * 0.75).max((size.y - body_size.eye) * 1.8).max(body_size.eye * 2.0);
        let feet = centre + vec3(0.0, -size.y / 2.0, size.z / 2.0 + back);
        Self::new(WalkController::new(body_size, Base::Ground(feet.y)), feet, 0.0)
    }

    fn new(walker: WalkController, feet: Vec3, yaw: f32) -> Self {
        // The pivot's distance sets the near plane, which has to suit the model's units.
        let mut camera =
            Camera { yaw, fov: FOV, distance: walker.body_size.eye, ..Camera::default() };
        camera.set_eye(feet + Vec3::Y * walker.body_size.eye);
        Self { walker, camera }
    }
}

/// Returns a walker whose eye is as high as the world's camera starts, or `None` if nothing is
/// solid.
pub fn walker_in_world(asset: &Asset, pose: &Pose) -> Option<WalkController> {
    let solids = Solids::of(pose);
    if solids.is_empty() {
        return None;
    }
    let eye = asset.start.camera.eye();
    let ground = asset.environment.ground.map(|ground| ground.height);
    let floors = solids.all_triangles().filter_map(|triangle| triangle.height_at(eye.xz()));
    let floor = floors.chain(ground).filter(|&height| height < eye.y).reduce(f32::max);
    let body_size = match floor {
        Some(floor) if asset.start.mode == Mode::Walk => BodySize { eye: eye.y - floor },
        _ => BodySize::HUMAN,
    };
    let base = match (ground, floor) {
        (Some(ground), _) if ground < eye.y => Base::Ground(ground),
        (_, Some(floor)) => {
            Base::Void { kill_height: pose.bounds().min.y, respawn: eye.with_y(floor) }
        }
        (_, None) => Base::Ground(eye.y - body_size.eye),
    };
    Some(WalkController::new(body_size, base))
}
