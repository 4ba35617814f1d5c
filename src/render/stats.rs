//! The passes of a frame, and counts of the work that they did.

/// The passes from a draw list to cells, in order.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pass {
    /// Frustum culling, and choosing levels of detail.
    Cull,
    /// Finding the nearest triangle at each pixel.
    Rasterize,
    /// Colouring each pixel.
    Shade,
    /// Filling the text layer.
    Text,
    /// Choosing a glyph for each cell.
    Glyphs,
}

impl Pass {
    pub fn name(self) -> &'static str {
        ["cull", "rasterize", "shade", "art", "glyphs"][self as usize]
    }
}

/// How much work a frame was.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Counts {
    /// How many objects reach into the view.
    pub objects: usize,
    pub triangles: usize,
    pub points: usize,
    pub surfels: usize,
    /// How many primitives passed the rasterizer's early rejection.
    pub rasterized: usize,
    /// How many pixels were shaded, counting each translucent layer.
    pub shaded: usize,
}
