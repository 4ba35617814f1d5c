//! Imports a NumPy archive. One array holds the points, and each other of their length adds columns.

use std::sync::Arc;

use super::npy::{Array, column_names};
use crate::asset::Asset;
use crate::import::archive::{self, Archive};
use crate::import::diagnostic::Diagnostic;
use crate::import::importer::Importer;
use crate::import::source::Source;

/// An archive starts with its first entry, whose name follows a header of 30 bytes.
pub fn recognises(start: &[u8], _length: u64) -> bool {
    let name = start.get(26..28).and_then(|length| start.get(30..30 + usize::from(length[0])));
    start.starts_with(b"PK\x03\x04") && name.is_some_and(|name| name.ends_with(b".npy"))
}

pub fn load(source: &Source, importer: &mut Importer) -> Result<Asset, Diagnostic> {
    let (mut arrays, bytes) = read_arrays(source)?;
    let is_position = |name: &str| column_names(name, 3)[0] == "x";
    let rank = |(name, array): &(String, Array)| {
        let is_named =
            name == "x" || is_position(name) || array.slots.iter().any(|it| it.name == "x");
        let is_other = column_names(name, 3)[0] != format!("{name}_0") || name.starts_with("face");
        (is_named, !is_other, array.rows)
    };
    let candidates =
        (0..arrays.len()).rev().filter(|&it| arrays[it].1.slots.len() >= 3 || arrays[it].0 == "x");
    let Some(main) = candidates.max_by_key(|&index| rank(&arrays[index])) else {
        let names: Vec<&str> = arrays.iter().map(|(name, _)| &**name).collect();
        return Err(source.diagnostic(format_args!(
            "no array has 3 columns or more; it has {}",
            names.join(", ")
        )));
    };
    let (name, mut points) = arrays.remove(main);
    if points.slots.len() == 1 {
        points.rename(vec![name]);
    }
    points.name_as_points(&bytes).map_err(|cause| source.diagnostic(cause))?;
    for (name, mut array) in arrays.into_iter().filter(|(_, array)| array.rows == points.rows) {
        if !array.has_names() {
            array.rename(column_names(&name, array.slots.len()));
        }
        points.slots.extend(array.slots);
    }
    points.read(bytes, source, importer)
}

type NamedArray = (String, Array);

/// Returns the arrays of numbers by name, and all their bytes end to end.
fn read_arrays(source: &Source) -> Result<(Vec<NamedArray>, Vec<u8>), Diagnostic> {
    let archive =
        Archive::new(source.path(), source.read(archive::MAX_BYTES)?).map(Arc::new).map_err(
            |error| source.diagnostic(format_args!("cut off, or not a NumPy archive: {error}")),
        )?;
    let mut names: Vec<&str> =
        archive.names().filter_map(|name| name.strip_suffix(".npy")).collect();
    names.sort_unstable();
    let (mut arrays, mut all) = (Vec::new(), Vec::new());
    for name in names {
        let entry = Source::new(archive.clone(), archive.path_of(&format!("{name}.npy")));
        let bytes = entry.read(archive::MAX_BYTES)?;
        // An archive often holds settings and names beside its numbers.
        if let Ok(mut array) = Array::parse(&bytes) {
            array.slots.iter_mut().for_each(|slot| slot.offset += all.len());
            arrays.push((name.to_owned(), array));
            all.extend(bytes);
        }
    }
    Ok((arrays, all))
}
