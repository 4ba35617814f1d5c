//! The first pass: frustum culling, and the choice of a level of detail.
//!
//! Each LOD tree is descended until a cluster's error, projected on the screen, is too small to see.
//! Boxes outside the frustum are dropped on the way, so a close-up visits only what is in view.

use glam::{Affine3A, Mat3A, Mat4, Vec2, Vec4, Vec4Swizzles};

use super::draw_call::{DrawCall, Owner};
use super::pixel_camera::PixelCamera;
use super::raster::{Sides, Winding};
use super::{Medium, RenderTarget};
use crate::asset::{Content, Material, Transparency};
use crate::camera::Projection;
use crate::geometry::{Bounds, Detail, Instance, Primitives, Representation};
use crate::view::{DrawList, FRAME_BUDGET, LOD_TOLERANCE, ObjectGroup, ShadingMode};

/// A frame that is over its budget is culled again with a greater tolerance, at most this often.
const MAX_RETRIES: usize = 6;
/// Merged objects get this share of the tolerance, since the gaps between them show any error.
const GROUP_TOLERANCE: f32 = 0.9;
/// The error allowed to a level of detail in an image, in pixels.
const PIXEL_TOLERANCE: f32 = 0.9;

/// Fills `calls` with what reaches into the view.
pub fn cull(
    list: &DrawList,
    target: &RenderTarget,
    camera: &PixelCamera,
    calls: &mut Vec<DrawCall>,
) {
    let orientation = camera.view.camera.orientation();
    let resolution = target.resolution;
    let tolerance = match target.medium {
        Medium::Characters => LOD_TOLERANCE,
        Medium::Pixels => LOD_TOLERANCE.min(PIXEL_TOLERANCE / resolution.pixels_per_cell().x),
    };
    let mut culler = Culler {
        list,
        camera,
        projection: camera.projection(),
        to_camera: Affine3A::from_mat3(Mat3A::from_quat(orientation.inverse()).into()),
        size: Vec2::new(resolution.width as f32, resolution.height as f32),
        // A wireframe is there to show the triangles as they are.
        tolerance: (target.uses_lod && list.shading != ShadingMode::Wireframe).then_some(tolerance),
        calls,
    };
    culler.run();
    for _ in 0..MAX_RETRIES {
        if !target.uses_lod || culler.next_id() as usize <= FRAME_BUDGET {
            break;
        }
        culler.tolerance = Some(culler.tolerance.map_or(LOD_TOLERANCE / 4.0, |it| it * 2.0));
        culler.run();
    }
    if target.uses_lod {
        sort_front_to_back(calls);
    }
}

/// Lets the rasterizer skip most hidden surfels and alpha tests. Each owner's calls stay together.
fn sort_front_to_back(calls: &mut [DrawCall]) {
    let depth = |call: &DrawCall| call.sort_depth.unwrap_or(f32::MIN);
    for run in calls.chunk_by_mut(|one, next| one.owner == next.owner) {
        if run.iter().all(|call| call.sort_depth.is_none()) {
            continue;
        }
        let mut next_id = run[0].ids.start;
        run.sort_unstable_by(|one, other| depth(one).total_cmp(&depth(other)));
        for call in run {
            call.ids = next_id..next_id + call.ids.len() as u32;
            next_id = call.ids.end;
        }
    }
}

struct Culler<'a> {
    list: &'a DrawList,
    camera: &'a PixelCamera,
    projection: Mat4,
    /// Turns the world's axes into the camera's.
    to_camera: Affine3A,
    size: Vec2,
    /// The screen-space error that is allowed, in columns. With `None`, every triangle is drawn.
    tolerance: Option<f32>,
    calls: &'a mut Vec<DrawCall>,
}

impl Culler<'_> {
    fn run(&mut self) {
        self.calls.clear();
        let list = self.list;
        if let Some(tolerance) = self.tolerance {
            let (groups, others) = list.pose.grouped();
            for (index, group) in groups.iter().enumerate() {
                self.group(index, group, tolerance);
            }
            others.for_each(|index| self.object(index));
        } else {
            (0..list.pose.objects.len()).for_each(|index| self.object(index));
        }
        // The surface under a flipped face may be a level of detail that strays by the tolerance.
        if let Some(flaws) = &list.flaws {
            self.decal(Owner::Flaws, flaws.flipped_faces.bounds(), LOD_TOLERANCE);
        }
        if let Some(section) = &list.section {
            self.decal(Owner::Section, section.cap_rectangle.bounds(), 0.05);
        }
    }

    fn object(&mut self, index: usize) {
        let object = &self.list.pose.objects[index];
        let Content::Geometry { geometry, material } = &object.content else { return };
        let mut call = self.call(Owner::Object(index), object.transform, material);
        // Where nothing has changed, the two sides of a comparison would fight for each pixel.
        if object.is_reference {
            call.to_pixels = self.depth_bias(-0.05) * call.to_pixels;
        }
        let frustum = self.frustum(&call);
        let Some(nearest) = frustum.nearest_depth(geometry.bounds()) else { return };
        let Some(tolerance) = self.tolerance else { return self.emit(call) };
        // The back faces of a closed, opaque and uncut mesh cannot be seen from outside it.
        call.sides.culls_back |= geometry.lod().is_some_and(|lod| lod.faces_outwards)
            && nearest > frustum.near
            && self.list.section.is_none()
            && material.transparency == Transparency::None;
        let scale = Instance::new(geometry, object.transform).scale();
        let per_depth = tolerance / (self.camera.view.focal.x * scale);
        let allowed = |bounds| Some(frustum.nearest_depth(bounds)? * per_depth);
        geometry
            .choose_detail(&allowed, &mut |detail| self.emit(DrawCall { detail, ..call.clone() }));
    }

    /// Draws a group's surfels if they are fine enough, and otherwise its members.
    fn group(&mut self, index: usize, group: &ObjectGroup, tolerance: f32) {
        let pose = &self.list.pose;
        let call = self.call(Owner::Merged, pose.upright, &group.material);
        let Some(nearest) = self.frustum(&call).nearest_depth(group.bounds) else { return };
        let has_highlight = self.list.highlight.as_ref().is_some_and(|name| {
            pose.members(group).any(|member| pose.objects[member].name == *name)
        });
        let allowed = nearest * tolerance * GROUP_TOLERANCE / self.camera.view.focal.x;
        match group.surfels.level_within(allowed) {
            Some(level)
                if !has_highlight && self.list.colors.legend.is_none() && pose.shows_all(group) =>
            {
                let detail = Detail::Cluster(index, Representation::Surfels(level));
                self.emit(DrawCall { detail, ..call });
            }
            _ => pose.members(group).for_each(|member| self.object(member)),
        }
    }

    /// Draws geometry in the world `bias` columns nearer, so that it covers the surface it lies in.
    fn decal(&mut self, owner: Owner, bounds: Bounds, bias: f32) {
        let mut call = self.call(owner, Affine3A::IDENTITY, &Material::default());
        call.to_pixels = self.depth_bias(bias) * call.to_pixels;
        if self.frustum(&call).nearest_depth(bounds).is_some() {
            self.emit(call);
        }
    }

    /// Returns what brings projected geometry so many columns nearer.
    fn depth_bias(&self, columns: f32) -> Mat4 {
        let view = &self.camera.view;
        let mut nearer = Mat4::IDENTITY;
        match view.camera.projection {
            Projection::Perspective => nearer.z_axis.z += columns / view.focal.x,
            Projection::Orthographic => {
                nearer.w_axis.z += columns / view.focal.x * view.divisor(0.0)
            }
        }
        nearer
    }

    /// Makes a call for all of some geometry. It has no ids yet.
    fn call(&self, owner: Owner, transform: Affine3A, material: &Material) -> DrawCall {
        let from_eye = Affine3A::from_translation(-self.camera.view.eye) * transform;
        let is_mirrored = from_eye.matrix3.determinant() < 0.0;
        let front = if is_mirrored { Winding::Clockwise } else { Winding::Anticlockwise };
        DrawCall {
            owner,
            detail: Detail::Full,
            ids: 0..0,
            sort_depth: None,
            sides: Sides { front, culls_back: self.list.culls_back_faces(material) },
            to_pixels: self.projection * from_eye,
            to_camera: self.to_camera * from_eye,
        }
    }

    fn frustum(&self, call: &DrawCall) -> Frustum {
        Frustum { to_pixels: call.to_pixels, size: self.size, near: self.camera.view.near }
    }

    fn emit(&mut self, call: DrawCall) {
        let first = self.next_id();
        let (primitives, material) = call.resolve(self.list);
        let middle = match primitives {
            Primitives::Surfels(surfels) if surfels.count() > 0 => {
                Some(surfels.centre(0).midpoint(surfels.centre(surfels.count() - 1)))
            }
            Primitives::Mesh(mesh) if matches!(material.transparency, Transparency::Cutout(_)) => {
                Some(mesh.bounds.centre())
            }
            _ => None,
        };
        let sort_depth = middle.map(|middle| -call.to_camera.transform_point3(middle).z);
        if let Some(end) = first.checked_add(primitives.count() as u32) {
            self.calls.push(DrawCall { ids: first..end, sort_depth, ..call });
        }
    }

    fn next_id(&self) -> u32 {
        self.calls.last().map_or(1, |last| last.ids.end)
    }
}

/// The view's frustum, as seen from the coordinates of one object.
struct Frustum {
    to_pixels: Mat4,
    size: Vec2,
    near: f32,
}

impl Frustum {
    /// Returns the least `w` in the box, or `None` if it lies wholly outside one frustum plane.
    fn nearest_depth(&self, bounds: Bounds) -> Option<f32> {
        let corners: [Vec4; 8] = bounds.corners().map(|corner| self.to_pixels * corner.extend(1.0));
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
