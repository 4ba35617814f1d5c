//! The first stage: which meshes can be seen at all, where they stand, and how much detail they need.

use std::ops::Range;

use glam::{Affine3A, Mat3A, Mat4, Vec2, Vec3, Vec4, Vec4Swizzles};

use super::framebuffer::Grid;
use super::raster::Sides;
use super::{DrawList, Settings};
use crate::analysis::FlawKind;
use crate::asset::{Asset, Content, Material, Transparency};
use crate::camera::Projection;
use crate::color::Rgb;
use crate::geometry::{Bounds, Cluster, Mesh};

/// How far, in columns, a coarser piece may stray from what it stands for.
const TOLERANCE: f32 = 0.33;

pub const CAP_COLOR: Rgb = Rgb::hex(0xff8a3d);
static CAP: Material = Material::glowing(CAP_COLOR);
static FLIPPED: Material = Material::glowing(FlawKind::Flipped.color());

/// Whose mesh is drawn.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Owner {
    /// An index into the scene's objects.
    Object(usize),
    /// The section, which has its cap.
    Section,
    /// The flaws, which have their flipped faces.
    Flaws,
}

/// One mesh, or one piece of its detail, to draw in this frame.
#[derive(Clone, Debug)]
pub struct Draw {
    pub owner: Owner,
    cluster: Option<usize>,
    /// Of its triangles or points.
    pub ids: Range<u32>,
    pub sides: Sides,
    /// From the mesh to `(x, y, reverse_z, 1) * w`, with sample centres at whole `x` and `y`.
    pub to_samples: Mat4,
    /// From the mesh to the camera's axes: right, up and back, from the eye.
    pub to_camera: Affine3A,
}

impl Draw {
    pub fn surface<'a>(&self, scene: &'a Asset) -> (&'a Mesh, &'a Material) {
        let (mesh, material) = self.owner.surface(scene).expect("only meshes are listed as draws");
        (
            self.cluster
                .zip(mesh.lod.get())
                .map_or(mesh, |(cluster, lod)| &lod.clusters[cluster].mesh),
            material,
        )
    }
}

impl Owner {
    fn surface(self, scene: &Asset) -> Option<(&Mesh, &Material)> {
        match self {
            Self::Object(index) => match &scene.objects[index].content {
                Content::Mesh { mesh, material } => Some((mesh, material)),
                _ => None,
            },
            Self::Section => Some((&scene.section.as_ref()?.cap, &CAP)),
            Self::Flaws => Some((&scene.flaws.as_ref()?.flipped_faces, &FLIPPED)),
        }
    }

    /// By how many columns' widths it is drawn nearer, so that it covers a surface which it lies in.
    fn lift(self) -> f32 {
        match self {
            Self::Object(_) => 0.0,
            Self::Section => 0.05,
            Self::Flaws => TOLERANCE,
        }
    }
}

/// Fills `draws` with what reaches into the view.
pub fn list_draws(
    list: &DrawList,
    settings: &Settings,
    poses: &[Affine3A],
    grid: Grid,
    draws: &mut Vec<Draw>,
) {
    let view = &list.view;
    let to_samples = Mat4::from_translation(Vec3::new(-0.5, -0.5, 0.0))
        * Mat4::from_scale(grid.density.as_vec2().extend(1.0))
        * view.homogeneous();
    let to_camera =
        Affine3A::from_mat3(Mat3A::from_quat(view.camera.orientation().inverse()).into());

    draws.clear();
    let scene = list.scene;
    let objects = scene
        .shown_meshes()
        .map(|(index, _)| (Owner::Object(index), poses[scene.objects[index].node.0]));
    let aids = settings.flaws(scene).map(|_| Owner::Flaws).into_iter().chain([Owner::Section]);
    for (owner, pose) in objects.chain(aids.map(|owner| (owner, Affine3A::IDENTITY))) {
        let Some((mesh, material)) = owner.surface(scene) else { continue };
        let from_eye = Affine3A::from_translation(-view.eye) * pose;
        let (share, mut lift) = (owner.lift() / view.focal.x, Mat4::IDENTITY);
        match view.camera.projection {
            Projection::Perspective => lift.z_axis.z += share,
            Projection::Orthographic => lift.w_axis.z += share * view.divisor(0.0),
        }
        let Mat3A { x_axis, y_axis, z_axis } = from_eye.matrix3;
        let mut lister = Lister {
            whole: Draw {
                owner,
                cluster: None,
                ids: 0..0,
                sides: Sides::Both,
                to_samples: lift * to_samples * from_eye,
                to_camera: to_camera * from_eye,
            },
            size: Vec2::new(grid.width as f32, grid.height as f32),
            near: view.near,
            columns_per_unit: view.focal.x
                * x_axis.length().max(y_axis.length()).max(z_axis.length()),
            draws,
        };
        match mesh.lod.get().filter(|_| settings.may_simplify) {
            Some(lod) => {
                let is_seen_from_outside =
                    lister.nearest(mesh.bounds).is_some_and(|nearest| nearest > view.near);
                if lod.faces_outwards
                    && is_seen_from_outside
                    && scene.section.is_none()
                    && material.transparency == Transparency::None
                {
                    lister.whole.sides = if from_eye.matrix3.determinant() > 0.0 {
                        Sides::Anticlockwise
                    } else {
                        Sides::Clockwise
                    };
                }
                lister.descend(&lod.clusters, lod.clusters.len() - 1);
            }
            None if lister.nearest(mesh.bounds).is_some() => lister.list(mesh, None),
            None => {}
        }
    }
}

struct Lister<'a> {
    whole: Draw,
    size: Vec2,
    near: f32,
    /// Where `w` is 1.
    columns_per_unit: f32,
    draws: &'a mut Vec<Draw>,
}

impl Lister<'_> {
    fn descend(&mut self, clusters: &[Cluster], index: usize) {
        let cluster = &clusters[index];
        let Some(nearest) = self.nearest(cluster.bounds) else { return };
        if cluster.children.is_empty()
            || cluster.error * self.columns_per_unit <= TOLERANCE * nearest
        {
            self.list(&cluster.mesh, Some(index));
        } else {
            cluster.children.iter().for_each(|distance| self.descend(clusters, index - distance));
        }
    }

    fn list(&mut self, mesh: &Mesh, cluster: Option<usize>) {
        let first = self.draws.last().map_or(1, |last| last.ids.end);
        if let Some(end) = first.checked_add(mesh.element_count() as u32) {
            self.draws.push(Draw { cluster, ids: first..end, ..self.whole.clone() });
        }
    }

    /// The least `w` in the box; `None` if all of it lies beyond one of the frustum's planes.
    fn nearest(&self, bounds: Bounds) -> Option<f32> {
        let corners: [Vec4; 8] =
            bounds.corners().map(|corner| self.whole.to_samples * corner.extend(1.0));
        let planes_passed = |point: &Vec4| {
            let before = point.xy().cmplt(Vec2::splat(-point.w)).bitmask();
            let after = point.xy().cmpgt(self.size * point.w).bitmask();
            before | after << 2 | u32::from(point.w < self.near) << 4
        };
        let is_outside = bounds.is_empty()
            || corners.iter().map(planes_passed).fold(!0, |all, one| all & one) != 0;
        (!is_outside)
            .then(|| corners.iter().map(|corner| corner.w).fold(f32::MAX, f32::min).max(self.near))
    }
}
