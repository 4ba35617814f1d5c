//! The rasterizer's input: primitives, their transform, and which of their sides to draw.

use glam::{Mat4, Vec2, Vec3};

use crate::geometry::Geometry;

/// Triangles or points to draw, with consecutive ids.
#[derive(Clone, Copy)]
pub struct Batch<'a> {
    pub positions: &'a [Vec3],
    pub primitives: Primitives<'a>,
    pub first_id: u32,
    /// Takes a position to `(x, y, reverse_z, 1) * w`, with pixel centres at whole `x` and `y`.
    pub to_pixels: Mat4,
    /// The near plane, as the least `w` that is drawn.
    pub near: f32,
}

#[derive(Clone, Copy)]
pub enum Primitives<'a> {
    Triangles(&'a [[u32; 3]], Sides),
    /// Each position is drawn as a disc.
    Points(PointSize),
}

#[derive(Clone, Copy)]
pub struct PointSize {
    /// The radius in pixels where `w` is 1.
    pub radius: Vec2,
    /// The size of a logical pixel, which sets the least and the greatest radius.
    pub pixel_ratio: Vec2,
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
    /// Draws both sides of each triangle, or one pixel for each point, with no near plane.
    pub fn plain(geometry: &'a Geometry, to_pixels: Mat4) -> Self {
        let primitives = match geometry {
            Geometry::Mesh(mesh) => Primitives::Triangles(&mesh.triangles, Sides::BOTH),
            Geometry::Points(_) => {
                Primitives::Points(PointSize { radius: Vec2::ZERO, pixel_ratio: Vec2::ONE })
            }
        };
        Self { positions: geometry.positions(), primitives, first_id: 1, to_pixels, near: 0.0 }
    }
}
