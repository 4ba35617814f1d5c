//! Chooses pixels or a glyph set, and the colours, from the user's wishes, the asset's and the display.

use super::Style;
use crate::asset::{Asset, AssetKind, Content, GlyphSet};
use crate::color::{ColorDepth, Rgb};
use crate::render::{CellSize, Medium};
use crate::view::SceneView;

/// What a terminal or a file can show.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct DisplayProfile {
    pub colors: ColorDepth,
    pub has_unicode: bool,
    pub background: Rgb,
    /// The pixels in one cell, if the display can show images.
    pub pixels: Option<CellSize>,
}

impl DisplayProfile {
    /// A dark display that shows any character.
    pub const FULL: Self =
        Self { colors: ColorDepth::True, has_unicode: true, background: Rgb::BLACK, pixels: None };

    pub fn can_show(&self, glyphs: GlyphSet) -> bool {
        glyphs.is_ascii() || self.has_unicode
    }
}

/// The user's choices. Whatever is `None` follows the asset and the display.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Preferences {
    pub medium: Option<Medium>,
    pub glyphs: Option<GlyphSet>,
    pub colors: Option<ColorDepth>,
    pub background: Option<Rgb>,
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
        let background =
            if wants_black && colors > ColorDepth::None { Rgb::BLACK } else { display.background };
        let is_image = |_: &CellSize| match self.medium {
            // A gallery's cards are characters.
            _ if asset.carousel.is_some() => false,
            Some(medium) => medium == Medium::Pixels,
            // Whoever asks for few colours does not want an image in all of them.
            None if colors == ColorDepth::None => false,
            None => self.colors.is_none_or(|it| it == ColorDepth::True) && !has_characters(asset),
        };
        Style {
            glyphs,
            pixels: display.pixels.filter(is_image),
            colors,
            background: self.background.unwrap_or(background),
            terminal: display.background,
            has_ascii_borders: !display.has_unicode
                || glyphs.is_ascii() && colors == ColorDepth::None,
            lacks_unicode: !display.has_unicode && glyphs.is_ascii(),
        }
    }
}

/// Whether an author has drawn some of the asset in characters, or has asked for them.
fn has_characters(asset: &Asset) -> bool {
    let mut contents = asset.objects.iter().map(|object| &object.content);
    let is_art = |content| matches!(content, &Content::Sprite { .. } | &Content::Panel { .. });
    asset.start.glyphs.is_some()
        || asset.environment.panorama.is_some()
        || asset.kind != AssetKind::Model && contents.any(is_art)
}
