//! Finds a side from which a single-sided sheet can be seen, since from behind it is not drawn.

use glam::DVec3;

use super::Pose;
use crate::asset::Content;
use crate::camera::Camera;

/// About this many triangles are tested, which takes some microseconds.
const SAMPLE_SIZE: usize = 1024;
/// A view is empty if less than this share of the projected area faces it. A solid has a half.
const MIN_FRONT_SHARE: f64 = 0.05;

/// Turns the camera to the back, to below, or to both, if it would see only culled faces.
pub(super) fn turned_to_front(camera: Camera, pose: &Pose) -> Camera {
    let Some(normals) = single_sided_normals(pose) else { return camera };
    let Camera { yaw, pitch, .. } = camera;
    let opposite = (yaw + 360.0) % 360.0 - 180.0;
    let sides = [(yaw, pitch), (opposite, pitch), (yaw, -pitch), (opposite, -pitch)];
    let mut cameras = sides.into_iter().map(|(yaw, pitch)| Camera { yaw, pitch, ..camera });
    cameras.find(|it| sees_fronts(it.forward().as_dvec3(), &normals)).unwrap_or(camera)
}

fn sees_fronts(forward: DVec3, normals: &[DVec3]) -> bool {
    let projected_areas = || normals.iter().map(|normal| -normal.dot(forward));
    let front: f64 = projected_areas().filter(|&area| area > 0.0).sum();
    front > MIN_FRONT_SHARE * projected_areas().map(f64::abs).sum::<f64>()
}

/// Samples the triangles' normals, weighted by area. Returns `None` if anything shows from both sides.
fn single_sided_normals(pose: &Pose) -> Option<Vec<DVec3>> {
    let mut meshes = Vec::new();
    for object in &pose.objects {
        let Content::Geometry { geometry, material } = &object.content else { return None };
        meshes.push((geometry.as_mesh().filter(|_| material.is_single_sided)?, object.transform));
    }
    let count: usize = meshes.iter().map(|(mesh, _)| mesh.triangles.len()).sum();
    let stride = count / SAMPLE_SIZE + 1;
    let mut normals = Vec::new();
    for (mesh, transform) in meshes {
        // A mirror reverses the winding, but not which side is the front.
        let sign = f64::from(transform.matrix3.determinant().signum());
        let place = |vertex: u32| transform.transform_point3(mesh.positions[vertex as usize]);
        for run in mesh.triangles.chunks(stride) {
            let [a, b, c] = run[0].map(|vertex| place(vertex).as_dvec3());
            normals.push((b - a).cross(c - a) * sign * run.len() as f64);
        }
    }
    Some(normals)
}
