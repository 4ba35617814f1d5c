//! Colours, under the names and in the ranges that programs give them.

use super::body::Record;
use super::header::{Element, Scalar};

const NAMES: [[&str; 3]; 4] = [
    ["red", "green", "blue"],
    ["diffuse_red", "diffuse_green", "diffuse_blue"],
    ["r", "g", "b"],
    ["ambient_red", "ambient_green", "ambient_blue"],
];
/// A Gaussian splat's colour is the weight of the constant spherical harmonic, 1 / (2 sqrt(pi)).
const HARMONIC_NAMES: [&str; 3] = ["f_dc_0", "f_dc_1", "f_dc_2"];
const CONSTANT_HARMONIC: f64 = 0.282_094_791_773_878_14;

pub struct Colors {
    columns: [usize; 3],
    is_harmonic: bool,
    /// What stands for full brightness, judging by the values so far: 1, 255 or 65,535.
    full: f64,
    colors: Vec<[u8; 4]>,
}

impl Colors {
    pub fn of(element: &Element) -> Option<Self> {
        let plain = NAMES.into_iter().find_map(|names| element.columns(names));
        let columns = plain.or_else(|| element.columns(HARMONIC_NAMES))?;
        let is_fraction =
            matches!(element.properties[columns[0]].scalar, Scalar::F32 | Scalar::F64);
        let full = if is_fraction { 1.0 } else { 255.0 };
        Some(Self { columns, is_harmonic: plain.is_none(), full, colors: Vec::new() })
    }

    #[inline]
    pub fn push(&mut self, record: &Record) {
        let mut channels = record.at(self.columns);
        let brightest = channels[0].max(channels[1]).max(channels[2]);
        if self.is_harmonic {
            channels = channels.map(|weight| 0.5 + CONSTANT_HARMONIC * weight);
        } else if brightest >= self.full + 1.0 && self.full < 65_535.0 {
            self.widen(if brightest < 256.0 { 255.0 } else { 65_535.0 });
        }
        let scale = 255.0 / self.full;
        let byte = |index: usize| (channels[index] * scale + 0.5) as u8;
        self.colors.push([byte(0), byte(1), byte(2), u8::MAX]);
    }

    /// None where all are black or all white, which is how some programs write "no colour".
    pub fn finish(self) -> Vec<[u8; 4]> {
        let are_all = |level| self.colors.iter().all(|color| color[..3] == [level; 3]);
        if are_all(0) || are_all(u8::MAX) { Vec::new() } else { self.colors }
    }

    #[cold]
    fn widen(&mut self, full: f64) {
        for channel in self.colors.iter_mut().flat_map(|color| &mut color[..3]) {
            *channel = (f64::from(*channel) * self.full / full).round() as u8;
        }
        self.full = full;
    }
}
