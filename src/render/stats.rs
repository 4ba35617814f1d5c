//! What the renderer tells of its work.

/// The steps from a scene to cells, in order.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pass {
    /// Posing objects, and dropping those out of view.
    Cull,
    /// Finding the nearest triangle at each sample.
    Rasterize,
    /// Colouring each sample.
    Shade,
    /// Placing authored characters.
    Art,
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
    /// Those that reach into the view.
    pub objects: usize,
    pub triangles: usize,
    pub points: usize,
    /// The triangles that came near enough a sample to be filled.
    pub filled: usize,
    pub shaded: usize,
}
