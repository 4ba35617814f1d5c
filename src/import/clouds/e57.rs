//! Imports E57, the format of terrestrial scanners. Its scans are moved by their poses into one cloud,
//! in which the field `scan` tells them apart.

use std::io;

use e57::{CartesianCoordinate, E57Reader};

use crate::asset::Asset;
use crate::geometry::Up;
use crate::import::binary::{CUT_OFF, Cursor, Scalar};
use crate::import::diagnostic::Diagnostic;
use crate::import::importer::Importer;
use crate::import::limits;
use crate::import::progress::Progress;
use crate::import::source::Source;
use crate::import::table::{CloudReader, Column, UpRule};

const POINTS_PER_REPORT: usize = 1 << 16;

pub fn recognises(start: &[u8], _length: u64) -> bool {
    start.starts_with(b"ASTM-E57")
}

pub fn load(source: &Source, importer: &mut Importer) -> Result<Asset, Diagnostic> {
    let bytes = source.read(limits::WHOLE_FILE_BYTES)?;
    if !recognises(&bytes, 0) {
        return Err(source.diagnostic("not an E57 file: it does not start with \"ASTM-E57\""));
    }
    if !Cursor::at(&bytes, 16).size(Scalar::U64).is_ok_and(|length| length <= bytes.len()) {
        return Err(source.diagnostic(CUT_OFF));
    }
    let damaged = |error: e57::Error| source.diagnostic(error);
    let mut file = E57Reader::new(io::Cursor::new(bytes)).map_err(damaged)?;
    let scans = file.pointclouds();
    let total = scans.iter().fold(0_usize, |sum, scan| sum.saturating_add(scan.records as usize));
    limits::check_model(0, total).map_err(|cause| source.diagnostic(cause))?;

    let has_color = scans.iter().any(|scan| scan.has_color());
    let has_intensity = scans.iter().any(|scan| scan.has_intensity());
    let columns = [
        ("x", true),
        ("y", true),
        ("z", true),
        ("red", has_color),
        ("green", has_color),
        ("blue", has_color),
        ("intensity", has_intensity),
        ("scan", scans.len() > 1),
    ];
    let columns =
        columns.map(|(name, is_there)| Column::new(if is_there { name } else { "" }, true));
    let mut cloud = CloudReader::new(&columns, UpRule::Is(Up::Z), source, importer)?;
    let mut done = 0;
    for (number, scan) in (1_u32..).zip(&scans) {
        let mut points = file.pointcloud_simple(scan).map_err(damaged)?;
        points.normalize_intensity(false);
        points.intensity_to_color(false);
        for point in points {
            let point = point.map_err(damaged)?;
            if let CartesianCoordinate::Valid { x, y, z } = point.cartesian {
                let [red, green, blue] =
                    point.color.map_or([0.7; 3], |it| [it.red, it.green, it.blue]).map(f64::from);
                let intensity = point.intensity.map_or(f64::NAN, f64::from);
                cloud
                    .push(&[x, y, z, red, green, blue, intensity, number.into()])
                    .map_err(|it| source.diagnostic(it))?;
            }
            done += 1;
            if done % POINTS_PER_REPORT == 0 {
                Progress::report(done, total).map_err(|cause| source.diagnostic(cause))?;
            }
        }
    }
    drop(file);
    Ok(Asset { unit: Some("m"), ..cloud.finish(importer)? })
}
