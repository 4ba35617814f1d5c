//! The rasterizer's input: primitives, their transform, and which of their sides to draw.

use glam::{Mat4, Vec2, Vec3};

use super::AlphaTest;
use crate::geometry::{self, SplatRun, SurfelLevel};

/// Triangles, points or surfels to draw, with consecutive ids.
#[derive(Clone, Copy)]
pub struct Batch<'a> {
    /// Surfels have their own positions, and leave this empty.
    pub positions: &'a [Vec3],
    pub primitives: Primitives<'a>,
    pub first_id: u32,
    /// Takes a position to `(x, y, reverse_z, 1) * w`, with pixel centres at whole `x` and `y`.
    pub to_pixels: Mat4,
    /// The near plane, as the least `w` that is drawn.
    pub near: f32,
    pub alpha_test: Option<AlphaTest<'a>>,
}

#[derive(Clone, Copy)]
pub enum Primitives<'a> {
    Triangles(&'a [[u32; 3]], Sides),
    /// Each position is drawn as a disc.
    Points(PointSize),
    Surfels(SurfelLevel<'a>, Sides),
}

#[derive(Clone, Copy)]
pub struct PointSize {
    /// The radius in pixels where `w` is 1.
    pub radius: Vec2,
    /// The least radius is at least half a pixel, so that no point flickers out.
    pub min_radius: Vec2,
    pub max_radius: Vec2,
}

/// Which side of a triangle is its front, and whether the other side is drawn.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Sides {
    pub front: Winding,
    pub culls_back: bool,
}

impl Sides {
    pub const BOTH: Self = Self { front: Winding::Anticlockwise, culls_back: false };

    /// Whether a triangle with this signed area on the screen shows its front.
    #[inline(always)]
    pub fn is_front(self, signed_area: i64) -> bool {
        signed_area * self.front as i64 > 0
    }
}

/// The order of a triangle's corners on the screen. The value is the sign of its area, with rows
/// counted downwards.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Winding {
    Clockwise = 1,
    Anticlockwise = -1,
}

impl<'a> Batch<'a> {
    /// Draws both sides of each triangle and surfel, and one pixel for each point. It has no near
    /// plane.
    pub fn plain(source: geometry::Primitives<'a>, to_pixels: Mat4) -> Self {
        let point =
            PointSize { radius: Vec2::ZERO, min_radius: Vec2::splat(0.5), max_radius: Vec2::ONE };
        Self::of(source, to_pixels, Sides::BOTH, |_| point)
    }

    /// `point_size` is given the spacing of a cloud's points.
    pub fn of(
        source: geometry::Primitives<'a>,
        to_pixels: Mat4,
        sides: Sides,
        point_size: impl FnOnce(f32) -> PointSize,
    ) -> Self {
        let (positions, primitives) = match source {
            geometry::Primitives::Mesh(mesh) => {
                (&mesh.positions[..], Primitives::Triangles(&mesh.triangles, sides))
            }
            geometry::Primitives::Points(run)
            | geometry::Primitives::Splats(SplatRun { centres: run, .. }) => {
                (run.positions, Primitives::Points(point_size(run.spacing)))
            }
            geometry::Primitives::Surfels(level) => (&[][..], Primitives::Surfels(level, sides)),
        };
        Self { positions, primitives, first_id: 1, to_pixels, near: 0.0, alpha_test: None }
    }
}
