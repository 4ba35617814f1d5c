//! How dark a model's surfaces are, and how much black has to be lifted for them to show.
//!
//! Only a model that is mostly dark is lifted. A floor under every albedo would turn the black tyres
//! and outlines of coloured models grey.

use std::iter::Sum;
use std::ops::Add;

/// An albedo below this is dark. It is about that of coal.
const DARK: f64 = 0.04;
/// A wholly black model is lit as if it had this albedo. It was chosen by eye: the three faces
/// of a cube get different characters in ASCII, and in colour it looks like graphite.
const BLACK_LEVEL: f64 = 0.2;
/// Lifting begins and is complete at these shares of dark surface. The first lies above the share
/// of a black hull that outlines a model, which is a little over half.
const DARK_SHARES: [f64; 2] = [0.6, 0.8];

/// Sums over a surface, which add up over several.
#[derive(Clone, Copy, Debug, Default)]
pub struct Darkness {
    area: f64,
    dark_area: f64,
    /// The dark area, weighted from 0 at [`DARK`] to 1 at black.
    black_area: f64,
}

impl Darkness {
    pub fn of(albedo: f32, area: f64) -> Self {
        let blackness = (1.0 - f64::from(albedo) / DARK).max(0.0);
        let dark_area = if blackness > 0.0 { area } else { 0.0 };
        Self { area, dark_area, black_area: blackness * area }
    }

    /// Returns the albedo that black should be lit as.
    pub fn black_level(self) -> f32 {
        if self.dark_area == 0.0 {
            return 0.0;
        }
        let [start, end] = DARK_SHARES;
        let strength = ((self.dark_area / self.area - start) / (end - start)).clamp(0.0, 1.0);
        (BLACK_LEVEL * strength * self.black_area / self.dark_area) as f32
    }

    /// Whether all but a twentieth of the surface is black.
    pub fn is_black(self) -> bool {
        self.black_area > 0.95 * self.area
    }
}

impl Add for Darkness {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self {
            area: self.area + other.area,
            dark_area: self.dark_area + other.dark_area,
            black_area: self.black_area + other.black_area,
        }
    }
}

impl Sum for Darkness {
    fn sum<I: Iterator<Item = Self>>(parts: I) -> Self {
        parts.fold(Self::default(), Self::add)
    }
}
