//! The text attributes that SGR (Select Graphic Rendition) escapes set. They are resolved to RGB on
//! import, so that the renderer needs no palette.

use anstyle_parse::Params;

use crate::asset::ArtCell;
use crate::color::{Rgb, indexed};
use crate::text::Symbol;

/// The sixteen colours of the VGA text mode.
const VGA: [u32; 16] = [
    0x000000, 0xaa0000, 0x00aa00, 0xaa5500, 0x0000aa, 0xaa00aa, 0x00aaaa, 0xaaaaaa, //
    0x555555, 0xff5555, 0x55ff55, 0xffff55, 0x5555ff, 0xff55ff, 0x55ffff, 0xffffff,
];

#[derive(Clone, Copy, Default)]
pub struct Attributes {
    is_vga: bool,
    has_ice_colors: bool,
    blink: bool,
    foreground: Option<SgrColor>,
    background: Option<SgrColor>,
    bold: bool,
    reverse: bool,
}

#[derive(Clone, Copy)]
enum SgrColor {
    /// One of the first eight palette colours, which bold brightens.
    Basic(u8),
    Exact(Rgb),
}

impl SgrColor {
    fn rgb(self, bold: bool, is_vga: bool) -> Rgb {
        match self {
            Self::Basic(index) if is_vga => {
                Rgb::hex(VGA[usize::from(index) + 8 * usize::from(bold)])
            }
            Self::Basic(index) => indexed(if bold { index + 8 } else { index }),
            Self::Exact(color) => color,
        }
    }

    /// Parses the parameters that follow SGR 38 or 48: `5;index` or `2;red;green;blue`.
    fn extended(mut numbers: impl Iterator<Item = u16>) -> Option<Self> {
        let mut next = || numbers.next().map(|number| number.min(255) as u8);
        match next()? {
            5 => Some(Self::Exact(indexed(next()?))),
            2 => Some(Self::Exact(Rgb([next()?, next()?, next()?]))),
            _ => None,
        }
    }
}

impl Attributes {
    pub fn new(is_vga: bool, has_ice_colors: bool) -> Self {
        Self { is_vga, has_ice_colors, ..Self::default() }
    }

    pub fn cell(&self, symbol: Symbol) -> ArtCell {
        let has_bright_background = self.blink && self.has_ice_colors;
        // Bold and iCE colours brighten the default colours too, which are light grey on black.
        let foreground = match self.foreground {
            None if self.is_vga && self.bold => Some(SgrColor::Basic(7)),
            color => color,
        };
        let background = match self.background {
            None if has_bright_background => Some(SgrColor::Basic(0)),
            color => color,
        };
        let mut foreground = foreground.map(|color| color.rgb(self.bold, self.is_vga));
        let mut background = background.map(|color| color.rgb(has_bright_background, self.is_vga));
        if self.reverse {
            (foreground, background) =
                (background.or(Some(Rgb::BLACK)), foreground.or(Some(indexed(7))));
        }
        ArtCell { symbol, foreground, background }
    }

    /// Applies PabloDraw's 24-bit colour, `CSI layer;red;green;blue t`. Sequences of other lengths
    /// are xterm's window operations.
    pub fn apply_pablodraw(&mut self, params: &Params) {
        let numbers: Vec<u8> = params.iter().map(|parts| parts[0].min(255) as u8).collect();
        let [layer, red, green, blue] = numbers[..] else { return };
        let color = Some(SgrColor::Exact(Rgb([red, green, blue])));
        match layer {
            0 => self.background = color,
            1 => self.foreground = color,
            _ => {}
        }
    }

    pub fn apply(&mut self, params: &Params) {
        let mut params = params.iter();
        while let Some(&[code, ref parts @ ..]) = params.next() {
            let basic = (code % 10) as u8;
            let mut extended = || match *parts {
                [] => SgrColor::extended(params.by_ref().flatten().copied()),
                // With colons, a colour space may stand before the channels.
                [2, _, red, green, blue, ..] => {
                    SgrColor::extended([2, red, green, blue].into_iter())
                }
                _ => SgrColor::extended(parts.iter().copied()),
            };
            match code {
                0 => *self = Self::new(self.is_vga, self.has_ice_colors),
                5 | 25 => self.blink = code == 5,
                1 | 22 => self.bold = code == 1,
                7 | 27 => self.reverse = code == 7,
                30..=37 => self.foreground = Some(SgrColor::Basic(basic)),
                40..=47 => self.background = Some(SgrColor::Basic(basic)),
                90..=97 => self.foreground = Some(SgrColor::Exact(indexed(basic + 8))),
                100..=107 => self.background = Some(SgrColor::Exact(indexed(basic + 8))),
                38 => self.foreground = extended().or(self.foreground),
                48 => self.background = extended().or(self.background),
                // The underline's colour is not kept, but its numbers must not be read as codes.
                58 => _ = extended(),
                39 => self.foreground = None,
                49 => self.background = None,
                _ => {}
            }
        }
    }
}
