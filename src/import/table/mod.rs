//! Tables of numbers with a row for each vertex, which is what PLY and every format of clouds come to.
//!
//! A format names its columns and hands over rows. The usual names give positions, normals and
//! colours, and every other column becomes a field.

mod cloud;
mod colors;
mod names;
mod records;
mod vertices;

pub use cloud::{CloudReader, UpRule, add_vertices};
pub use colors::ColorReader;
pub use names::{guess_columns, standard_name};
pub use records::{Conversion, Slot, read_records, read_slots};
pub use vertices::{Gaps, VertexReader, Vertices, to_index, to_uv};

use super::diagnostic::Cause;

/// The most columns in a table. A splat has 62, and a learned feature some hundreds.
const MAX_COLUMNS: usize = 4096;

#[derive(Clone, Debug)]
pub struct Column {
    /// The name is in lower case. A column without one is left out.
    pub name: String,
    /// Whether a colour in it may run from 0 to 1.
    pub is_float: bool,
}

impl Column {
    pub fn new(name: &str, is_float: bool) -> Self {
        Self { name: crate::text::printable(&name.to_lowercase()), is_float }
    }
}

/// Finds the columns called `names`, if the table has them all.
pub fn find<const N: usize>(columns: &[Column], names: [&str; N]) -> Option<[usize; N]> {
    let mut found = [0; N];
    for (index, name) in found.iter_mut().zip(names) {
        *index = columns.iter().position(|column| column.name == name)?;
    }
    Some(found)
}

pub fn check_width(columns: usize) -> Result<(), Cause> {
    if columns > MAX_COLUMNS {
        return Err(format!("past the limit of {MAX_COLUMNS} values to a point"));
    }
    Ok(())
}
