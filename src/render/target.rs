//! What the output asks of the renderer, in terms that say nothing of terminals or glyph sets.

use super::framebuffer::Resolution;
use super::pixel_camera::PixelCamera;
use crate::color::Rgb;
use crate::view::{DrawList, ShadingMode};

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct RenderTarget {
    pub resolution: Resolution,
    pub medium: Medium,
    pub line_mode: LineMode,
    /// The colour that light and lines are chosen to stand out from.
    pub background: Rgb,
    /// What shows where the scene has nothing. Only for a matte does it differ from `background`.
    pub clear_color: Rgb,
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

    /// Returns the thickness of a thin line, in logical pixels.
    pub(super) fn line_thickness(&self) -> f32 {
        match self.medium {
            Medium::Characters => 1.0,
            Medium::Pixels => 0.33,
        }
    }

    /// Returns the least and the greatest radius of a point, in logical pixels. They were chosen by eye.
    pub(super) fn point_radii(&self) -> [f32; 2] {
        match self.medium {
            Medium::Characters => [0.5, 1.8],
            Medium::Pixels => [0.16, 0.75],
        }
    }

    /// Returns the width of a grid line in pixels: half that of a thin line, but at least one.
    pub(super) fn grid_line_width(&self, camera: &PixelCamera) -> f32 {
        (camera.pixel_ratio().y * self.line_thickness() / 2.0).max(1.0)
    }

    /// Whether the frame is the mean of several. A cell is a mean of its pixels already.
    pub(super) fn is_supersampled(&self) -> bool {
        self.medium == Medium::Pixels && !self.uses_lod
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

/// What the viewer gets to see.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Medium {
    /// Several pixels are reduced to each character.
    Characters,
    /// The pixels themselves, in which a jagged edge or a facet would show.
    Pixels,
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
