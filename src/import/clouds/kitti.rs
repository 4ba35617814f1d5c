//! Imports the LiDAR sweeps of KITTI and nuScenes: bare floats, four or five to a point.

use crate::asset::Asset;
use crate::geometry::Up;
use crate::import::binary::Scalar;
use crate::import::diagnostic::Diagnostic;
use crate::import::importer::Importer;
use crate::import::source::{SNIFFED_BYTES, Source};
use crate::import::table::{CloudReader, Slot, UpRule, read_records};

/// KITTI has the first four.
const NAMES: [&str; 5] = ["x", "y", "z", "intensity", "ring"];

pub fn load(source: &Source, importer: &mut Importer) -> Result<Asset, Diagnostic> {
    let (start, length) = source.peek(16 * SNIFFED_BYTES)?;
    let numbers: Vec<f32> = start.as_chunks().0.iter().map(|&it| f32::from_le_bytes(it)).collect();
    // Other data read as floats is mostly huge or tiny.
    let is_plausible = |it: &&f32| **it == 0.0 || it.is_nan() || (1e-12..1e7).contains(&it.abs());
    let is_floats = numbers.iter().filter(is_plausible).count() * 50 >= numbers.len() * 49;
    // Where the length suits both, the true width is the one at which each column changes least.
    let roughness = |width: usize| {
        let changes =
            numbers.iter().zip(numbers.iter().skip(width)).map(|(one, next)| (one - next).abs());
        changes.filter(|it| it.is_finite()).sum::<f32>()
    };
    let widths = [4, 5].into_iter().filter(|&width| is_floats && length % (4 * width as u64) == 0);
    let Some(width) = widths.min_by(|&a, &b| roughness(a).total_cmp(&roughness(b))) else {
        return Err(source.diagnostic(
            "not a LiDAR sweep, which has 4 floats to a point (KITTI) or 5 (nuScenes)",
        ));
    };
    let slot = |at: usize| Slot::new(NAMES[at], Scalar::F32, 4 * at, 4 * width);
    let slots: Vec<Slot> = (0..width).map(slot).collect();
    let mut cloud = CloudReader::new(&Slot::columns(&slots), UpRule::Is(Up::Z), source, importer)?;
    read_records(source.open()?.reader, &slots, length as usize / (4 * width), &mut cloud)
        .map_err(|cause| source.diagnostic(cause))?;
    cloud.finish(importer)
}
