//! The first pass: frustum culling, and the choice of a level of detail.
//!
//! Each LOD tree is descended until a cluster's error, projected on the screen, is too small to see.
//! Boxes outside the frustum are dropped on the way, so a close-up visits only what is in view.

use std::ops::Range;

use glam::{Affine3A, Mat3A, Mat4, Vec2, Vec4, Vec4Swizzles};

use super::RenderTarget;
use super::framebuffer::Resolution;
use super::pixel_camera::PixelCamera;
use super::raster::{Sides, Winding};
use crate::analysis::FlawKind;
use crate::asset::{Content, Material, Transparency};
use crate::camera::Projection;
use crate::color::Rgb;
use crate::geometry::{Bounds, Cluster, Geometry, LodTree};
use crate::view::DrawList;

/// The screen-space error allowed to a level of detail, in logical pixels. At this value a moving
/// frame stays within 1 dB of one drawn from the full geometry, which a test checks.
const LOD_TOLERANCE: f32 = 0.66;

pub const CAP_COLOR: Rgb = Rgb::hex(0xff8a3d);
static CAP: Material = Material::glowing(CAP_COLOR);
static FLIPPED: Material = Material::glowing(FlawKind::Flipped.color());

/// Which entry of the draw list a draw call comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Owner {
    /// An index into the pose's objects.
    Object(usize),
    /// The section's cap.
    Section,
    /// The flipped faces among the flaws.
    Flaws,
}

/// One mesh or cloud, or one cluster of it, to draw in this frame.
///
/// It holds indices and not references, so that the renderer can reuse its list of draw calls.
#[derive(Clone, Debug)]
pub struct DrawCall {
    pub owner: Owner,
    cluster: Option<usize>,
    /// The ids that its triangles or points get in the visibility buffer.
    pub ids: Range<u32>,
    pub sides: Sides,
    /// Takes the geometry to `(x, y, reverse_z, 1) * w`, with pixel centres at whole `x` and `y`.
    pub to_pixels: Mat4,
    /// Takes the geometry to camera space: right, up and back, from the eye.
    pub to_camera: Affine3A,
}

/// What an owner has to draw.
struct Drawable<'a> {
    geometry: &'a Geometry,
    lod: Option<&'a LodTree>,
    material: &'a Material,
    transform: Affine3A,
}

impl DrawCall {
    pub fn resolve<'a>(&self, list: &'a DrawList) -> (&'a Geometry, &'a Material) {
        let drawable = self.owner.drawable(list).expect("only geometry gets a draw call");
        match self.cluster.zip(drawable.lod) {
            Some((cluster, lod)) => (&lod.clusters[cluster].geometry, drawable.material),
            None => (drawable.geometry, drawable.material),
        }
    }
}

impl Owner {
    #[inline]
    fn drawable(self, list: &DrawList) -> Option<Drawable<'_>> {
        let in_world = |geometry, material| Drawable {
            geometry,
            lod: None,
            material,
            transform: Affine3A::IDENTITY,
        };
        match self {
            Self::Object(index) => {
                let object = &list.pose.objects[index];
                let Content::Geometry { geometry, material } = &object.content else { return None };
                Some(Drawable {
                    geometry,
                    lod: geometry.lod(),
                    material,
                    transform: object.transform,
                })
            }
            Self::Section => Some(in_world(&list.section.as_ref()?.cap, &CAP)),
            Self::Flaws => Some(in_world(&list.flaws.as_ref()?.flipped_faces, &FLIPPED)),
        }
    }

    /// Returns the depth bias, in logical pixels, that lets it cover a surface in which it lies.
    fn depth_bias(self) -> f32 {
        match self {
            Self::Object(_) => 0.0,
            Self::Section => 0.1,
            // The surface under a flipped face may be a level of detail that strays this far.
            Self::Flaws => LOD_TOLERANCE,
        }
    }
}

/// Fills `calls` with what reaches into the view.
pub fn cull(
    list: &DrawList,
    target: &RenderTarget,
    camera: &PixelCamera,
    resolution: Resolution,
    calls: &mut Vec<DrawCall>,
) {
    let view = &camera.view;
    let projection = camera.projection();
    let focal = camera.logical_focal().x;
    let to_camera =
        Affine3A::from_mat3(Mat3A::from_quat(view.camera.orientation().inverse()).into());

    calls.clear();
    for owner in
        (0..list.pose.objects.len()).map(Owner::Object).chain([Owner::Flaws, Owner::Section])
    {
        let Some(Drawable { geometry, lod, material, transform }) = owner.drawable(list) else {
            continue;
        };
        let from_eye = Affine3A::from_translation(-view.eye) * transform;
        let share = owner.depth_bias() / focal;
        let mut bias = Mat4::IDENTITY;
        match view.camera.projection {
            Projection::Perspective => bias.z_axis.z += share,
            Projection::Orthographic => bias.w_axis.z += share * view.divisor(0.0),
        }
        let Mat3A { x_axis, y_axis, z_axis } = from_eye.matrix3;
        let is_mirrored = from_eye.matrix3.determinant() < 0.0;
        let front = if is_mirrored { Winding::Clockwise } else { Winding::Anticlockwise };
        let mut traversal = Traversal {
            template: DrawCall {
                owner,
                cluster: None,
                ids: 0..0,
                sides: Sides { front, culls_back: list.culls_back_faces(material) },
                to_pixels: bias * projection * from_eye,
                to_camera: to_camera * from_eye,
            },
            size: Vec2::new(resolution.width as f32, resolution.height as f32),
            near: view.near,
            error_scale: focal * x_axis.length().max(y_axis.length()).max(z_axis.length()),
            calls,
        };
        let nearest = traversal.nearest_depth(geometry.bounds());
        match lod {
            Some(lod) if target.uses_lod => {
                // The back faces of a closed, opaque and uncut mesh cannot be seen from outside it.
                if lod.faces_outwards
                    && nearest.is_some_and(|nearest| nearest > view.near)
                    && list.section.is_none()
                    && material.transparency == Transparency::None
                {
                    traversal.template.sides.culls_back = true;
                }
                traversal.choose_lod(&lod.clusters, lod.clusters.len() - 1);
            }
            _ if nearest.is_some() => traversal.emit(geometry, None),
            _ => {}
        }
    }
}

/// The descent through one object's LOD tree.
struct Traversal<'a> {
    template: DrawCall,
    size: Vec2,
    near: f32,
    /// The logical pixels that one unit of the geometry spans where `w` is 1.
    error_scale: f32,
    calls: &'a mut Vec<DrawCall>,
}

impl Traversal<'_> {
    /// Emits the coarsest clusters under `index` whose screen-space error is within the tolerance.
    fn choose_lod(&mut self, clusters: &[Cluster], index: usize) {
        let cluster = &clusters[index];
        let Some(depth) = self.nearest_depth(cluster.bounds) else { return };
        if cluster.children.is_empty() || cluster.error * self.error_scale <= LOD_TOLERANCE * depth
        {
            return self.emit(&cluster.geometry, Some(index));
        }
        for distance in &cluster.children {
            self.choose_lod(clusters, index - distance);
        }
    }

    fn emit(&mut self, geometry: &Geometry, cluster: Option<usize>) {
        let first = self.calls.last().map_or(1, |last| last.ids.end);
        if let Some(end) = first.checked_add(geometry.primitive_count() as u32) {
            self.calls.push(DrawCall { cluster, ids: first..end, ..self.template.clone() });
        }
    }

    /// Returns the least `w` in the box, or `None` if it lies wholly outside one frustum plane.
    fn nearest_depth(&self, bounds: Bounds) -> Option<f32> {
        let corners: [Vec4; 8] =
            bounds.corners().map(|corner| self.template.to_pixels * corner.extend(1.0));
        let outcode = |point: &Vec4| {
            let before = point.xy().cmplt(Vec2::splat(-point.w)).bitmask();
            let after = point.xy().cmpgt(self.size * point.w).bitmask();
            before | after << 2 | u32::from(point.w < self.near) << 4
        };
        if bounds.is_empty() || corners.iter().map(outcode).fold(!0, |all, one| all & one) != 0 {
            return None;
        }
        Some(corners.iter().map(|corner| corner.w).fold(f32::MAX, f32::min).max(self.near))
    }
}
