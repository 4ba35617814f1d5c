//! What culling hands to the later passes: one piece of geometry, placed before the camera.

use std::ops::Range;

use glam::{Affine3A, Mat4};

use super::raster::Sides;
use crate::analysis::FlawKind;
use crate::asset::{Content, Material};
use crate::color::Rgb;
use crate::geometry::{Detail, Primitives, Representation};
use crate::view::{DrawList, ObjectGroup, Tint};

pub const CAP_COLOR: Rgb = Rgb::hex(0xff8a3d);
static CAP: Material = Material::glowing(CAP_COLOR);
static FLIPPED: Material = Material::glowing(FlawKind::Flipped.color());

/// Which entry of the draw list a draw call comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Owner {
    /// An index into the pose's objects.
    Object(usize),
    /// The pose's merged objects. Each of their groups counts as a cluster.
    Merged,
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
    pub detail: Detail,
    /// The ids that its primitives get in the visibility buffer.
    pub ids: Range<u32>,
    /// About how far away it is, if it is cheaper to draw after what lies in front of it.
    pub sort_depth: Option<f32>,
    pub sides: Sides,
    /// Takes the geometry to `(x, y, reverse_z, 1) * w`, with pixel centres at whole `x` and `y`.
    pub to_pixels: Mat4,
    /// Takes the geometry to camera space: right, up and back, from the eye.
    pub to_camera: Affine3A,
}

impl DrawCall {
    #[inline]
    pub fn resolve<'a>(&self, list: &'a DrawList) -> (Primitives<'a>, &'a Material) {
        self.find(list).expect("a draw call is made from its draw list")
    }

    /// Returns the colours that its object shows in place of its own.
    pub fn tint<'a>(&self, list: &'a DrawList) -> Option<&'a Tint> {
        let Owner::Object(object) = self.owner else { return None };
        list.colors.tint(object)
    }

    /// Returns the group of merged objects that it draws, and the level of its surfels.
    #[inline]
    pub fn group<'a>(&self, list: &'a DrawList) -> Option<(&'a ObjectGroup, usize)> {
        match (self.owner, self.detail) {
            (Owner::Merged, Detail::Cluster(index, Representation::Surfels(level))) => {
                Some((&list.pose.groups()[index], level))
            }
            _ => None,
        }
    }

    #[inline]
    fn find<'a>(&self, list: &'a DrawList) -> Option<(Primitives<'a>, &'a Material)> {
        Some(match self.owner {
            Owner::Object(index) => match &list.pose.objects[index].content {
                Content::Geometry { geometry, material } => {
                    (geometry.primitives(self.detail), material)
                }
                _ => return None,
            },
            Owner::Merged => {
                let (group, level) = self.group(list)?;
                (Primitives::Surfels(group.surfels.level(level)), &group.material)
            }
            Owner::Section => (list.section.as_ref()?.cap_rectangle.in_patch(None), &CAP),
            Owner::Flaws => (list.flaws.as_ref()?.flipped_faces.in_patch(None), &FLIPPED),
        })
    }
}
