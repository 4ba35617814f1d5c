//! Chooses the glyph set and the colours, from the user's wishes, the asset's and the display.

use super::Style;
use crate::asset::{AssetKind, GlyphSet};
use crate::color::{ColorDepth, Rgb};
use crate::view::SceneView;

/// What a terminal or a file can show.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct DisplayProfile {
    pub colors: ColorDepth,
    pub has_unicode: bool,
    pub background: Rgb,
}

impl DisplayProfile {
    /// A dark display that shows anything.
    pub const FULL: Self =
        Self { colors: ColorDepth::True, has_unicode: true, background: Rgb::BLACK };

    pub fn can_show(&self, glyphs: GlyphSet) -> bool {
        glyphs.is_ascii() || self.has_unicode
    }
}

/// The user's choices. Whatever is `None` follows the asset and the display.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Preferences {
    pub glyphs: Option<GlyphSet>,
    pub colors: Option<ColorDepth>,
    pub display: DisplayProfile,
}

impl Preferences {
    /// Chooses between the sets of plain ASCII. Meshes have outlines, and photos and clouds only tone.
    pub fn plain_glyphs(view: &SceneView) -> GlyphSet {
        if view.stage().triangle_count() > 0 { GlyphSet::Lines } else { GlyphSet::Ascii }
    }

    /// Settles every choice for one view.
    pub fn style(&self, view: &SceneView) -> Style {
        let Self { display, .. } = self;
        let asset = view.asset();
        let colors = self.colors.unwrap_or(display.colors);
        let is_rich = display.has_unicode && colors >= ColorDepth::Ansi256;
        let authored = asset.start.glyphs.filter(|&glyphs| display.can_show(glyphs));
        let automatic = if is_rich { GlyphSet::Blocks } else { Self::plain_glyphs(view) };
        let glyphs = self.glyphs.or(authored).unwrap_or(automatic);
        // Authors of worlds and art choose their colours for a dark background.
        let wants_black =
            view.state.is_plain || display.background.is_light() && asset.kind != AssetKind::Model;
        Style {
            glyphs,
            colors,
            background: if wants_black && colors > ColorDepth::None {
                Rgb::BLACK
            } else {
                display.background
            },
            terminal: display.background,
            has_ascii_borders: !display.has_unicode
                || glyphs.is_ascii() && colors == ColorDepth::None,
            lacks_unicode: !display.has_unicode && glyphs.is_ascii(),
        }
    }
}
