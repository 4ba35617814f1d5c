//! Reads facet colours from the two attribute bytes of binary STL, five bits to a channel.
//!
//! The format gives those bytes no meaning. Programs use them in three conventions, or leave
//! whatever was in memory, so a colour is believed only if the whole file fits a convention.

use std::iter;

use glam::{Vec3, Vec3A};
use memchr::memmem;

use super::weld::{Coloring, Solid};
use crate::asset::Material;
use crate::color::Rgb;
use crate::import::reindex;

/// The bit of an attribute that says whether the others are a colour.
const FLAG: u16 = 1 << 15;
/// How MeshLab's title starts, whether or not its facets have colours.
const MESHLAB_TITLE: &[u8] = b"COLOR=\x7f\x7f\x7f MATERIAL=";
/// Two spaces, with which some programs pad a record as they pad the title.
const PADDING: u16 = 0x2020;

/// Each triangle's attribute, run-length encoded so that a plain file needs next to no memory.
#[derive(Debug, Default)]
pub struct Attributes(Vec<Run>);

#[derive(Clone, Copy, Debug)]
struct Run {
    value: u16,
    /// A run stays within a chunk, whose triangles a `u16` can count.
    length: u16,
}

impl Attributes {
    /// Encodes the attributes of one chunk.
    pub fn of(mut values: impl Iterator<Item = u16>) -> Self {
        let Some(value) = values.next() else { return Self::default() };
        let mut runs = Vec::new();
        let mut run = Run { value, length: 1 };
        for value in values {
            if value != run.value {
                runs.push(run);
                run = Run { value, length: 0 };
            }
            run.length += 1;
        }
        runs.push(run);
        Self(runs)
    }

    pub fn append(&mut self, mut chunk: Self) {
        self.0.append(&mut chunk.0);
    }

    fn values(&self) -> impl Iterator<Item = u16> + Clone {
        self.0.iter().map(|run| run.value)
    }

    /// Tests whether every facet holds the same filler: zeros, spaces, a debugger's byte pattern
    /// such as 0xcdcd, or the flag alone.
    fn are_filler(&self) -> bool {
        sole_value(self.values()).is_some_and(|value| value >> 8 == value & 0xff || value == FLAG)
    }
}

#[derive(Clone, Copy, Debug)]
enum Convention {
    /// Materialise Magics has red in the low bits. The flag selects the part's colour instead.
    Magics { part: Option<Rgb> },
    /// MeshLab writes the title and the order of Magics, but its flag marks a colour as valid.
    MeshLab,
    /// VisCAM and SolidView have blue in the low bits. The flag marks a colour as valid.
    VisCam,
}

impl Convention {
    fn of(title: &[u8]) -> Self {
        const KEY: &[u8] = b"COLOR=";
        let Some(start) = memmem::find(title, KEY) else { return Self::VisCam };
        if title.starts_with(MESHLAB_TITLE) {
            return Self::MeshLab;
        }
        // Four printable bytes are text, since a real alpha is 0 or 255.
        let is_text = |bytes: &[u8; 4]| bytes.iter().all(|byte| (b' '..=b'~').contains(byte));
        let rgba = title[start + KEY.len()..].first_chunk().filter(|bytes| !is_text(bytes));
        Self::Magics { part: rgba.map(|&[red, green, blue, _]| Rgb([red, green, blue])) }
    }

    fn fits(self, attributes: &Attributes) -> bool {
        match self {
            Self::Magics { .. } => !matches!(sole_value(attributes.values()), Some(0 | PADDING)),
            // A writer of colours has one value for a facet without, whereas stray memory and
            // facet numbers vary in every bit.
            Self::MeshLab | Self::VisCam => {
                let mut unflagged = attributes.values().filter(|&it| it != 0 && it & FLAG == 0);
                let first = unflagged.next();
                !attributes.are_filler() && unflagged.all(|value| Some(value) == first)
            }
        }
    }

    /// Returns the colour of facets that have none of their own.
    fn part_color(self) -> Option<Rgb> {
        match self {
            Self::Magics { part } => part,
            Self::MeshLab | Self::VisCam => None,
        }
    }

    fn color(self, attribute: u16) -> Option<Rgb> {
        let rgb = |shifts: [u8; 3]| {
            let levels = Vec3A::from(shifts.map(|shift| f32::from(attribute >> shift & 31)));
            Some(Rgb::from_channels(levels * (255.0 / 31.0)))
        };
        match (self, attribute & FLAG != 0) {
            (Self::Magics { .. }, false) | (Self::MeshLab, true) => rgb([0, 5, 10]),
            (Self::VisCam, true) => rgb([10, 5, 0]),
            _ => self.part_color(),
        }
    }
}

/// Colours the solid as its file's `title` and its triangles' `attributes` say.
pub fn paint(solid: &mut Solid<Vec3>, title: &[u8], attributes: &Attributes) {
    let convention = Convention::of(title);
    let colors = attributes.values().map(|value| convention.color(value));
    let uniform = match convention.fits(attributes) {
        true => sole_value(colors.clone()),
        false => Some(convention.part_color()),
    };
    if let Some(color) = uniform {
        solid.coloring = color.map_or(Coloring::None, Coloring::Uniform);
        return;
    }
    let plain = Material::default().color;
    let per_triangle = colors.zip(&attributes.0).flat_map(|(color, run)| {
        let Rgb([red, green, blue]) = color.unwrap_or(plain);
        iter::repeat_n([red, green, blue, u8::MAX], run.length.into())
    });
    let (originals, colors) =
        reindex::split_vertices(&mut solid.triangles, per_triangle, solid.points.len());
    solid.points = originals.into_iter().map(|index| solid.points[index as usize]).collect();
    solid.coloring = Coloring::PerPoint(colors);
}

/// Returns the value that all of `values` have, if there is one.
fn sole_value<T: PartialEq>(mut values: impl Iterator<Item = T>) -> Option<T> {
    let first = values.next()?;
    values.all(|value| value == first).then_some(first)
}
