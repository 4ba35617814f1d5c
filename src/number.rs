//! Rounds numbers for display: to significant digits, and to steps of 1, 2 or 5.

use std::fmt::{self, Display};

/// A rounded number, which prints without trailing zeros and never as a negative zero.
#[derive(Clone, Copy, Debug)]
pub struct Rounded {
    value: f64,
    decimals: usize,
}

impl Rounded {
    /// Rounds `value` to as many decimals as give `scale` this many significant digits.
    pub fn new(value: f64, scale: f64, digits: u8) -> Self {
        let exponent = if scale > 0.0 { scale.log10().floor() } else { 0.0 };
        let mut decimals = (f64::from(digits) - 1.0 - exponent).clamp(0.0, 60.0) as i32;
        let mut steps = (value * 10_f64.powi(decimals)).round();
        while decimals > 0 && steps % 10.0 == 0.0 {
            steps /= 10.0;
            decimals -= 1;
        }
        // Adding zero drops the sign of -0.
        Self { value: steps / 10_f64.powi(decimals) + 0.0, decimals: decimals as usize }
    }

    /// Rounds `value` to this many significant digits, but keeps all of its whole part.
    pub fn to_digits(value: f64, digits: u8) -> Self {
        Self::new(value, value.abs(), digits)
    }

    pub fn value(self) -> f64 {
        self.value
    }
}

impl Display for Rounded {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let Self { value, decimals } = self;
        write!(formatter, "{value:>width$.decimals$}", width = formatter.width().unwrap_or(0))
    }
}

/// Returns a "nice number" near `rough`, as for the ticks of an axis: 1, 2 or 5 times a power of
/// ten.
pub fn round_step(rough: f64) -> f64 {
    let power = 10_f64.powf(rough.log10().floor());
    let steps = [1.0, 2.0, 5.0].map(|step| step * power);
    steps.into_iter().find(|&step| step * 1.5 > rough).unwrap_or(10.0 * power)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_keep_the_digits_of_their_scale() {
        let cases =
            [(20.000_002, 20.0), (-1e-7, 20.0), (0.123_456, 1.0), (1_234_567.8, 1e6), (3e-7, 3e-7)];
        let written = cases.map(|(value, scale)| Rounded::new(value, scale, 5).to_string());
        assert_eq!(written, ["20", "0", "0.1235", "1234568", "0.0000003"]);
    }
}
