//! What the output asks of the renderer, in terms that say nothing of terminals or glyph sets.

use super::framebuffer::CellSize;
use crate::color::Rgb;
use crate::view::{DrawList, ShadingMode};

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct RenderTarget {
    /// How many pixels of the framebuffer lie under one cell of the text layer.
    pub cell_size: CellSize,
    pub line_mode: LineMode,
    /// What shows where the scene has nothing.
    pub background: Rgb,
    /// Whether the sky and the ground are painted.
    pub has_atmosphere: bool,
    pub emphasis: Emphasis,
    /// Whether levels of detail may stand in for the full geometry.
    pub uses_lod: bool,
    /// Whether the framebuffer's normals are wanted.
    pub keeps_normals: bool,
}

impl RenderTarget {
    /// Whether ink is dark on a light background, and so stands for shadow.
    #[inline]
    pub(super) fn is_on_light(&self) -> bool {
        self.background.is_light()
    }

    /// Whether surfaces are dimmed, so that a part, a cut face or the flaws stand out.
    pub(super) fn dims(&self, list: &DrawList) -> bool {
        let has_emphasis = list.section.is_some() || list.highlight.is_some();
        list.shading == ShadingMode::Flaws
            || list.shading == ShadingMode::Shaded
                && self.emphasis == Emphasis::Contrast
                && has_emphasis
    }

    /// Whether a model's ground grid is shaded in full. Among lines of characters that would compete
    /// with the model, so there only its crossings are marked.
    pub(super) fn shades_ground_grid(&self) -> bool {
        self.has_atmosphere && self.line_mode == LineMode::Pixels
    }
}

/// Which layer thin lines are drawn in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LineMode {
    Characters,
    Pixels,
}

/// How a highlighted part or a cut face is made to stand out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Emphasis {
    Hue,
    /// The part gets full contrast, and everything else is dimmed.
    Contrast,
}
