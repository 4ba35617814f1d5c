//! The first stage: which meshes can be seen at all, and where they stand.

use glam::{Affine3A, Mat3A, Mat4, Vec2, Vec3, Vec4, Vec4Swizzles};

use super::samples::Grid;
use crate::camera::View;
use crate::scene::{Bounds, Content, Material, Mesh, Scene};

/// One mesh to draw in this frame.
#[derive(Clone, Copy, Debug)]
pub struct Draw {
    /// An index into the scene's objects.
    pub object: usize,
    /// The id of its first triangle or point.
    pub first_id: u32,
    id_count: u32,
    /// From the mesh to `(x, y, nearness, 1) * w`, with sample centres at whole `x` and `y`.
    pub to_samples: Mat4,
    /// From the mesh to the camera's axes: right, up and back, from the eye.
    pub to_camera: Affine3A,
}

impl Draw {
    pub fn ids(&self) -> std::ops::Range<u32> {
        self.first_id..self.first_id + self.id_count
    }
    pub fn surface<'a>(&self, scene: &'a Scene) -> (&'a Mesh, &'a Material) {
        match &scene.objects[self.object].content {
            Content::Mesh { mesh, material } => (mesh, material),
            _ => unreachable!("only meshes are listed as draws"),
        }
    }
}

/// Fills `draws` with the meshes whose bounds reach into the view.
pub fn list_draws(
    scene: &Scene,
    poses: &[Affine3A],
    view: &View,
    grid: Grid,
    draws: &mut Vec<Draw>,
) {
    let to_samples = Mat4::from_translation(Vec3::new(-0.5, -0.5, 0.0))
        * Mat4::from_scale(grid.density.as_vec2().extend(1.0))
        * view.homogeneous();
    let to_camera =
        Affine3A::from_mat3(Mat3A::from_quat(view.camera.orientation().inverse()).into());
    let size = Vec2::new(grid.width as f32, grid.height as f32);

    draws.clear();
    let mut first_id = 1_u32;
    for (index, object) in scene.objects.iter().enumerate() {
        let Content::Mesh { mesh, .. } = &object.content else { continue };
        let from_eye = Affine3A::from_translation(-view.eye) * poses[object.node.0];
        let to_samples = to_samples * from_eye;
        if !is_outside(mesh.bounds, to_samples, size, view.near) {
            let id_count =
                if mesh.is_cloud() { mesh.positions.len() } else { mesh.triangles.len() } as u32;
            let Some(next_id) = first_id.checked_add(id_count) else { return };
            draws.push(Draw {
                object: index,
                first_id,
                id_count,
                to_samples,
                to_camera: to_camera * from_eye,
            });
            first_id = next_id;
        }
    }
}

/// Whether the whole box lies beyond one of the frustum's planes.
fn is_outside(bounds: Bounds, to_samples: Mat4, size: Vec2, near: f32) -> bool {
    let planes_passed = |corner: Vec3| {
        let point: Vec4 = to_samples * corner.extend(1.0);
        let before = point.xy().cmplt(Vec2::splat(-point.w)).bitmask();
        let after = point.xy().cmpgt(size * point.w).bitmask();
        before | after << 2 | u32::from(point.w < near) << 4
    };
    bounds.is_empty()
        || bounds.corners().map(planes_passed).iter().fold(!0, |all, one| all & one) != 0
}
