//! The 8-bit sRGB colour: its conversions, and the names that it is parsed from.

use std::str::FromStr;
use std::sync::LazyLock;

use glam::Vec3A;

/// A colour in sRGB.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Rgb(pub [u8; 3]);

impl Rgb {
    pub const BLACK: Self = Self::hex(0x000000);
    pub const WHITE: Self = Self::hex(0xffffff);
    /// Stands for the terminal's own text colour where that has to be mixed or painted.
    pub const TEXT: Self = Self::hex(0xe5e5e5);

    /// Unpacks `0xrrggbb`.
    pub const fn hex(value: u32) -> Self {
        Self([(value >> 16) as u8, (value >> 8) as u8, value as u8])
    }

    /// Rounds and clamps sRGB channels of 0 to 255.
    pub fn from_channels(channels: Vec3A) -> Self {
        // One vector clamp is much quicker than a saturating conversion of each channel.
        let levels = (channels + 0.5).max(Vec3A::ZERO).min(Vec3A::splat(255.0));
        // Adding 2^23 to a float leaves its nearest integer in the low bits of the mantissa.
        const SHIFT: f32 = (1 << 23) as f32;
        Self((levels - 0.499_99 + SHIFT).to_array().map(|level| level.to_bits() as u8))
    }

    /// Encodes linear light, from 0 to 1, with the sRGB transfer function.
    pub fn from_linear(linear: Vec3A) -> Self {
        let level = |light: f32| match light {
            ..=0.003_130_8 => light * 12.92,
            _ => 1.055 * light.powf(1.0 / 2.4) - 0.055,
        };
        Self::from_channels(linear.map(level) * 255.0)
    }

    /// The sRGB channels, 0 to 255.
    pub fn channels(self) -> Vec3A {
        Vec3A::from_array(self.0.map(f32::from))
    }

    /// The colour in linear light, 0 to 1.
    pub fn linear(self) -> Vec3A {
        let table = &*SRGB_TO_LINEAR;
        Vec3A::from_array(self.0.map(|channel| table[usize::from(channel)]))
    }

    /// Interpolates towards `other` by `fraction`, on the sRGB values and not in linear light.
    pub fn mix(self, other: Self, fraction: f32) -> Self {
        Self::from_channels(self.channels().lerp(other.channels(), fraction))
    }

    /// Darkens or lightens a colour as far as it takes to be read on `behind`.
    pub fn readable_on(self, behind: Self) -> Self {
        const MIN_CONTRAST: f32 = 0.4;
        let away = if behind.is_light() { Self::BLACK } else { Self::WHITE };
        let mut steps = [0.0, 0.3, 0.6, 0.8].into_iter().map(|fraction| self.mix(away, fraction));
        steps.find(|it| (it.lightness() - behind.lightness()).abs() >= MIN_CONTRAST).unwrap_or(away)
    }

    pub fn is_light(self) -> bool {
        self.lightness() > 0.5
    }

    /// The luma, with the weights of Rec. 601, from 0 to 1.
    pub fn lightness(self) -> f32 {
        self.channels().dot(Vec3A::new(0.299, 0.587, 0.114)) / 255.0
    }
}

/// The sRGB transfer function (IEC 61966-2-1), decoded for each 8-bit level.
static SRGB_TO_LINEAR: LazyLock<[f32; 256]> = LazyLock::new(|| {
    std::array::from_fn(|channel| match channel as f32 / 255.0 {
        value @ ..=0.040_45 => value / 12.92,
        value => ((value + 0.055) / 1.055).powf(2.4),
    })
});

/// The colours that a scene file may give by name.
pub const NAMED: [(&str, Rgb); 14] = [
    ("black", Rgb::hex(0x000000)),
    ("white", Rgb::hex(0xffffff)),
    ("gray", Rgb::hex(0x909090)),
    ("grey", Rgb::hex(0x909090)),
    ("red", Rgb::hex(0xff0000)),
    ("orange", Rgb::hex(0xff9020)),
    ("yellow", Rgb::hex(0xffff00)),
    ("green", Rgb::hex(0x00c000)),
    ("cyan", Rgb::hex(0x00ffff)),
    ("blue", Rgb::hex(0x2050ff)),
    ("purple", Rgb::hex(0x9050d0)),
    ("magenta", Rgb::hex(0xff00ff)),
    ("pink", Rgb::hex(0xff9cc0)),
    ("brown", Rgb::hex(0x96603a)),
];

/// The error for text that is neither `#rgb`, `#rrggbb` nor one of [`NAMED`].
#[derive(Debug, PartialEq, Eq)]
pub struct NotAColor;

impl FromStr for Rgb {
    type Err = NotAColor;

    fn from_str(text: &str) -> Result<Self, NotAColor> {
        let Some(digits) = text.strip_prefix('#') else {
            let named = NAMED.iter().find(|(name, _)| name.eq_ignore_ascii_case(text));
            return named.map(|&(_, color)| color).ok_or(NotAColor);
        };
        let value = digits.chars().try_fold(0, |value: u32, c| Some(value << 4 | c.to_digit(16)?));
        match (digits.len(), value) {
            (6, Some(value)) => Ok(Self::hex(value)),
            (3, Some(value)) => Ok(Self([8, 4, 0].map(|shift| (value >> shift & 15) as u8 * 17))),
            _ => Err(NotAColor),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn colours_parse_from_hex_and_names() {
        assert_eq!("#e03030".parse(), Ok(Rgb([224, 48, 48])));
        assert_eq!("#F80".parse(), Ok(Rgb([255, 136, 0])));
        assert_eq!("Red".parse(), Ok(Rgb([255, 0, 0])));
        for wrong in ["", "#", "#12345", "#+12345", "#ééé", "reddish"] {
            assert_eq!(wrong.parse::<Rgb>(), Err(NotAColor));
        }
    }

    #[test]
    fn levels_become_light_by_the_srgb_curve() {
        assert!(
            Rgb([10, 128, 255]).linear().abs_diff_eq(Vec3A::new(0.003_035, 0.215_86, 1.0), 1e-5)
        );
    }
}
