//! Reads colours. Formats fix neither their names nor their range, so the common names are tried and
//! the range is inferred from the values.

use super::{Column, find};
use crate::geometry::CONSTANT_HARMONIC;
use crate::import::non_finite::{NonFinite, Omitted};

const COLOR_NAMES: [[&str; 3]; 4] = [
    ["red", "green", "blue"],
    ["diffuse_red", "diffuse_green", "diffuse_blue"],
    ["r", "g", "b"],
    ["ambient_red", "ambient_green", "ambient_blue"],
];
/// The properties that hold a Gaussian splat's colour, as weights of the constant spherical
/// harmonic.
const HARMONIC_NAMES: [&str; 3] = ["f_dc_0", "f_dc_1", "f_dc_2"];

pub struct ColorReader {
    pub(super) columns: [usize; 3],
    is_harmonic: bool,
    /// The value that means full brightness, judging by the colours so far: 1, 255 or 65,535.
    full_scale: f64,
    pub(super) colors: Vec<[u8; 4]>,
}

impl ColorReader {
    pub fn of(table: &[Column]) -> Option<Self> {
        let plain = COLOR_NAMES.into_iter().find_map(|names| find(table, names));
        let columns = plain.or_else(|| find(table, HARMONIC_NAMES))?;
        let full_scale = if table[columns[0]].is_float { 1.0 } else { 255.0 };
        Some(Self { columns, is_harmonic: plain.is_none(), full_scale, colors: Vec::new() })
    }

    /// Reads a row's colour. One that is NaN or infinite is white, which stands for none.
    #[inline]
    pub fn read(&mut self, row: &[f64], non_finite: &mut NonFinite) -> [u8; 4] {
        let mut channels = [row[self.columns[0]], row[self.columns[1]], row[self.columns[2]]];
        if !(channels[0] + channels[1] + channels[2]).is_finite() {
            non_finite.add(Omitted::Color, 1);
            return [u8::MAX; 4];
        }
        let brightest = channels[0].max(channels[1]).max(channels[2]);
        if self.is_harmonic {
            channels = channels.map(|weight| 0.5 + f64::from(CONSTANT_HARMONIC) * weight);
        } else if brightest >= self.full_scale + 1.0 && self.full_scale < 65_535.0 {
            self.widen(if brightest < 256.0 { 255.0 } else { 65_535.0 });
        }
        let scale = 255.0 / self.full_scale;
        let byte = |index: usize| (channels[index] * scale + 0.5) as u8;
        [byte(0), byte(1), byte(2), u8::MAX]
    }

    /// Stores the colour that was read last, for one more vertex or primitive.
    #[inline]
    pub fn push(&mut self, color: [u8; 4]) {
        self.colors.push(color);
    }

    /// Returns the colours, or none if all are black or all white, as some programs write "no
    /// colour".
    pub fn finish(self) -> Vec<[u8; 4]> {
        let are_all = |level| self.colors.iter().all(|color| color[..3] == [level; 3]);
        if are_all(0) || are_all(u8::MAX) { Vec::new() } else { self.colors }
    }

    #[cold]
    fn widen(&mut self, full_scale: f64) {
        for channel in self.colors.iter_mut().flat_map(|color| &mut color[..3]) {
            *channel = (f64::from(*channel) * self.full_scale / full_scale).round() as u8;
        }
        self.full_scale = full_scale;
    }
}
