//! The names of the glyph sets, which a scene may ask for. `output::glyph` implements them.

use crate::choice::choices;

choices! {
    /// A way of choosing characters for a picture.
    #[derive(Default)]
    #[non_exhaustive]
    pub enum GlyphSet {
        /// Printable ASCII, matched by shape.
        #[default]
        Ascii = "ascii",
        /// Outlines and creases in ASCII, over a light fill.
        Lines = "lines",
        /// A ramp of ASCII by distance.
        Depth = "depth",
        /// Half blocks: two square pixels to a cell.
        Half = "half",
        /// Halves, quadrants and eighths, two colours to a cell.
        Blocks = "blocks",
        /// Eight dots to a cell, in one colour.
        Braille = "braille",
        /// Two by three tiles to a cell, from Unicode 13.
        Sextant = "sextant",
        /// Two by four tiles to a cell, from Unicode 16.
        Octant = "octant",
    }
}
