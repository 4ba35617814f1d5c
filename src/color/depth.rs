//! How many colours a terminal shows, and the quantization of a colour to that depth.

use ratatui::style::Color;

use super::palette::{ANSI_16, ANSI_256, Blend};
use super::rgb::Rgb;
use crate::choice::choices;

choices! {
    /// How many colours a terminal shows.
    #[derive(Default, PartialOrd, Ord)]
    #[non_exhaustive]
    pub enum ColorDepth {
        /// Only the terminal's own text colour.
        None = "none",
        /// The sixteen colours of the terminal's theme.
        Ansi16 = "16",
        /// xterm's palette of 256 colours.
        Ansi256 = "256",
        /// Any 24-bit colour.
        #[default]
        True = "true",
    }
}

impl ColorDepth {
    /// The colour of this depth that looks most like `color`.
    #[inline]
    pub(crate) fn nearest(self, color: Rgb) -> Color {
        match self {
            Self::None => Color::Reset,
            Self::Ansi16 => Color::Indexed(ANSI_16.nearest(color)),
            Self::Ansi256 => Color::Indexed(ANSI_256.nearest(color)),
            Self::True => Color::Rgb(color.0[0], color.0[1], color.0[2]),
        }
    }

    /// The two-colour dither that best matches `color`; `None` unless this depth is a palette.
    pub(crate) fn blend(self, color: Rgb) -> Option<Blend> {
        match self {
            Self::None | Self::True => None,
            Self::Ansi16 => Some(ANSI_16.blend(color)),
            Self::Ansi256 => Some(ANSI_256.blend(color)),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::color::indexed;

    fn shown(depth: ColorDepth, color: Rgb) -> Rgb {
        let Color::Indexed(index) = depth.nearest(color) else { panic!("not a palette") };
        indexed(index)
    }

    #[test]
    fn greys_stay_grey() {
        for depth in [ColorDepth::Ansi16, ColorDepth::Ansi256] {
            for level in 0..=251 {
                let Rgb([red, green, blue]) = shown(depth, Rgb([level, level + 2, level + 4]));
                assert!(red == green && green == blue, "{depth:?} at {level}");
            }
        }
    }

    #[test]
    fn blended_greys_are_in_order_and_finer_than_the_palette() {
        let mut levels: Vec<u8> = (0..=255)
            .map(|level| ColorDepth::Ansi16.blend(Rgb([level; 3])).unwrap().color().0[0])
            .collect();
        assert!(levels.is_sorted(), "{levels:?}");
        levels.dedup();
        assert!(levels.len() >= 9, "{levels:?}");
    }

    #[test]
    fn a_night_sky_keeps_its_hue_without_turning_garish() {
        let Rgb([red, _, blue]) = ColorDepth::Ansi256.blend(Rgb([20, 24, 56])).unwrap().color();
        assert!((20..50).contains(&(blue - red)), "{red} and {blue}");
        assert_ne!(shown(ColorDepth::Ansi256, Rgb([74, 48, 84])), Rgb([95, 0, 95]));
    }

    #[test]
    fn the_basic_colours_are_their_own_nearest() {
        for index in 0..16 {
            assert_eq!(ColorDepth::Ansi16.nearest(indexed(index)), Color::Indexed(index));
        }
        assert_eq!(shown(ColorDepth::Ansi256, Rgb([250, 130, 5])), Rgb([255, 135, 0]));
    }
}
