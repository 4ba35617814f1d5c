//! Which glyphs and colours the picture has.

use super::Style;
use crate::asset::{Asset, AssetKind, GlyphSet};
use crate::color::{ColorDepth, Rgb};
use crate::render::ShadingMode;

/// What the place that the picture goes to can show.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct DisplayProfile {
    pub colors: ColorDepth,
    pub has_unicode: bool,
    pub background: Rgb,
}

/// The user's choices. Whatever is `None` follows the scene and the medium.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Preferences {
    pub glyphs: Option<GlyphSet>,
    pub colors: Option<ColorDepth>,
    /// Only the content, on black.
    pub is_plain: bool,
    pub finish: ShadingMode,
    pub display: DisplayProfile,
}

impl Preferences {
    pub fn style(&self, scene: &Asset) -> Style {
        let colors = self.colors.unwrap_or(self.display.colors);
        let is_rich = self.display.has_unicode && colors >= ColorDepth::Ansi256;
        let wanted =
            scene.start.glyphs.filter(|glyphs| glyphs.is_ascii() || self.display.has_unicode);
        let glyphs = self.glyphs.or(wanted).unwrap_or(if is_rich {
            GlyphSet::Blocks
        } else {
            GlyphSet::Ascii
        });
        // Authors choose their colours for a dark background.
        let terminal = self.display.background;
        let wants_black = self.is_plain || terminal.is_light() && scene.kind != AssetKind::Model;
        let background =
            if wants_black && colors > ColorDepth::None { Rgb::BLACK } else { terminal };
        Style {
            glyphs,
            colors,
            background,
            terminal,
            is_plain: self.is_plain,
            finish: self.finish,
            lacks_unicode: !self.display.has_unicode && glyphs.is_ascii(),
        }
    }

    /// Whether borders and the like have to be plain ASCII.
    pub fn is_ascii(&self, scene: &Asset) -> bool {
        let style = self.style(scene);
        !self.display.has_unicode || style.glyphs.is_ascii() && style.colors == ColorDepth::None
    }

    pub fn shows_flaws(&self) -> bool {
        self.finish == ShadingMode::Flaws
    }

    pub fn next_glyphs(&mut self, scene: &Asset) {
        let shown = GlyphSet::ALL
            .into_iter()
            .filter(|glyphs| glyphs.is_ascii() || self.display.has_unicode);
        self.glyphs = after(self.style(scene).glyphs, shown);
    }

    pub fn next_finish(&mut self) {
        let ordinary = ShadingMode::ALL.into_iter().filter(|&finish| finish != ShadingMode::Flaws);
        self.finish = after(self.finish, ordinary).unwrap_or_default();
    }

    pub fn next_colors(&mut self, scene: &Asset) {
        let Style { glyphs, colors, .. } = self.style(scene);
        (self.glyphs, self.colors) =
            (Some(glyphs), after(colors, ColorDepth::ALL.into_iter().rev()));
    }
}

/// The choice that follows `current`, going round.
fn after<T: PartialEq>(current: T, mut choices: impl Iterator<Item = T> + Clone) -> Option<T> {
    choices.clone().skip_while(|choice| *choice != current).nth(1).or_else(|| choices.next())
}
