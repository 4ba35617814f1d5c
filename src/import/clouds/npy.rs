//! Imports a NumPy array of points: one row to a point, one column to a point, or records with names.

use super::npy_header::{Header, MAGIC, Member};
use crate::asset::Asset;
use crate::geometry::Up;
use crate::import::binary::CUT_OFF;
use crate::import::diagnostic::{Cause, Diagnostic};
use crate::import::importer::Importer;
use crate::import::limits;
use crate::import::source::Source;
use crate::import::table::{
    self, CloudReader, Slot, UpRule, guess_columns, read_slots, standard_name,
};

/// Columns without names are judged by this many rows.
const SAMPLE_ROWS: usize = 256;
/// An array whose last axis is longer than this and than its first has one column to a point.
const MAX_USUAL_WIDTH: usize = 16;
/// The names of arrays of three columns, with the names of those.
const TRIPLES: [(&[&str], [&str; 3]); 3] = [
    (
        &[
            "points",
            "xyz",
            "pts",
            "coords",
            "coord",
            "vertices",
            "verts",
            "positions",
            "position",
            "pos",
            "means",
        ],
        ["x", "y", "z"],
    ),
    (&["colors", "colours", "color", "colour", "rgb"], ["red", "green", "blue"]),
    (&["normals", "normal"], ["nx", "ny", "nz"]),
];

/// An array as a table. The offsets of its slots count from the start of its file.
pub(super) struct Array {
    pub slots: Vec<Slot>,
    pub rows: usize,
}

pub fn recognises(start: &[u8], _length: u64) -> bool {
    start.starts_with(MAGIC)
}

pub fn load(source: &Source, importer: &mut Importer) -> Result<Asset, Diagnostic> {
    let bytes = source.read(limits::WHOLE_FILE_BYTES)?;
    let mut array = Array::parse(&bytes).map_err(|cause| source.diagnostic(cause))?;
    array.name_as_points(&bytes).map_err(|cause| source.diagnostic(cause))?;
    array.read(bytes, source, importer)
}

impl Array {
    pub fn parse(bytes: &[u8]) -> Result<Self, Cause> {
        let header = Header::parse(bytes)?;
        let elements = header.shape.iter().copied().fold(1, usize::saturating_mul);
        if elements.saturating_mul(header.element_bytes) > bytes.len() - header.start {
            return Err(CUT_OFF.into());
        }
        let slot = |member: &Member, name: &str, offset, stride| Slot {
            order: member.order,
            ..Slot::new(name, member.scalar, header.start + offset, stride)
        };
        let (size, mut slots) = (header.element_bytes, Vec::new());
        let Some(plain) = header.members.first().filter(|member| member.name.is_empty()) else {
            for member in &header.members {
                let names = column_names(&member.name, member.count);
                let offsets = (member.offset..).step_by(member.scalar.bytes());
                slots.extend(
                    names.iter().zip(offsets).map(|(name, at)| slot(member, name, at, size)),
                );
            }
            return Ok(Self { slots, rows: elements });
        };
        // The other axes, such as those of a batch or of a depth picture, all count as rows.
        let long: Vec<usize> = header.shape.iter().copied().filter(|&length| length != 1).collect();
        let (width, is_last) = match long[..] {
            [first, .., last] if first >= 3 && first < last && last > MAX_USUAL_WIDTH => {
                (first, false)
            }
            [_, .., last] => (last, true),
            [only]
                if header.shape.len() > 1
                    && header.shape.ends_with(&[only])
                    && only <= MAX_USUAL_WIDTH =>
            {
                (only, true)
            }
            _ => (1, true),
        };
        table::check_width(width)?;
        let rows = elements.checked_div(width).unwrap_or(0);
        let (across, down) = if is_last != header.is_fortran_order {
            (size, size * width)
        } else {
            (size * rows, size)
        };
        Ok(Self { slots: (0..width).map(|at| slot(plain, "", at * across, down)).collect(), rows })
    }

    pub fn has_names(&self) -> bool {
        self.slots.iter().any(|slot| !slot.name.is_empty())
    }

    /// Names the columns of a plain array by their values, with the position first.
    pub fn name_as_points(&mut self, bytes: &[u8]) -> Result<(), Cause> {
        if self.has_names() {
            return Ok(());
        }
        if self.slots.len() < 3 {
            return Err(format!(
                "points need 3 columns or more, and this array has {}",
                self.slots.len()
            ));
        }
        let rows = (0..self.rows).step_by(self.rows / SAMPLE_ROWS + 1);
        let sample: Vec<Vec<f64>> =
            rows.map(|row| self.slots.iter().map(|it| it.read(bytes, row)).collect()).collect();
        self.rename(guess_columns(self.slots.len(), &sample));
        Ok(())
    }

    pub fn rename(&mut self, names: Vec<String>) {
        self.slots.iter_mut().zip(names).for_each(|(slot, name)| slot.name = name);
    }

    pub fn read(
        &self,
        bytes: Vec<u8>,
        source: &Source,
        importer: &mut Importer,
    ) -> Result<Asset, Diagnostic> {
        let mut cloud =
            CloudReader::new(&Slot::columns(&self.slots), UpRule::Is(Up::Z), source, importer)?;
        read_slots(&bytes, &self.slots, self.rows, &mut cloud)
            .map_err(|cause| source.diagnostic(cause))?;
        drop(bytes);
        cloud.finish(importer)
    }
}

/// Names the columns of something called `name`.
pub(super) fn column_names(name: &str, count: usize) -> Vec<String> {
    let name = standard_name(name);
    match TRIPLES.iter().find(|(names, _)| names.contains(&&*name)) {
        _ if count == 1 => vec![name],
        Some((_, columns)) if count == 3 => columns.map(String::from).into(),
        _ => (0..count).map(|nth| format!("{name}_{nth}")).collect(),
    }
}
