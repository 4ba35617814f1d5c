//! Imports Niantic's SPZ splats. Versions 1 to 3 are one gzip stream, and version 4 has a plain header
//! and a Zstandard stream for each attribute.

use std::f32::consts::FRAC_1_SQRT_2;

use glam::{DVec3, Quat, Vec3};

use super::binary::{ByteOrder, CUT_OFF, Cursor, Scalar};
use super::compressed;
use super::diagnostic::{Cause, Diagnostic};
use super::importer::Importer;
use super::limits;
use super::source::Source;
use super::splats::{SplatReader, completed_quaternion};
use crate::asset::Asset;
use crate::geometry::{CONSTANT_HARMONIC, Splat, Up};

const MAGIC: &[u8] = b"NGSP";
/// The weight of the constant harmonic is multiplied by this before it is stored.
const COLOR_SCALE: f32 = 0.15;

pub fn recognises(start: &[u8], _length: u64) -> bool {
    start.starts_with(MAGIC)
}

pub fn load(source: &Source, importer: &mut Importer) -> Result<Asset, Diagnostic> {
    let (start, _) = source.peek(MAGIC.len())?;
    let bytes = if recognises(&start, 0) {
        source.read(limits::WHOLE_FILE_BYTES)?
    } else {
        compressed::unpack(source)?
    };
    let reader = read(bytes).map_err(|cause| source.diagnostic(cause))?;
    reader.finish(Up::Y, source, importer)
}

fn read(bytes: Vec<u8>) -> Result<SplatReader, Cause> {
    let mut cursor = Cursor(bytes.strip_prefix(MAGIC).ok_or("not an SPZ file")?);
    let [version, count] = cursor.numbers(Scalar::U32)?.map(|it| it as usize);
    let [degree, fraction_bits, _flags, streams] =
        cursor.numbers(Scalar::U8)?.map(|it| it as usize);
    if !(1..=4).contains(&version) || degree > 4 {
        return Err(format!(
            "SPZ {version} with harmonics of degree {degree} is not known; 1 to 4 are"
        ));
    }
    limits::check_splats(count)?;
    let harmonics = (degree + 1) * (degree + 1) - 1;
    // These are the bytes of a position, an alpha, a colour, a scale, a rotation and the harmonics.
    let sizes =
        [if version == 1 { 6 } else { 9 }, 1, 3, 3, if version < 3 { 3 } else { 4 }, 3 * harmonics];
    let unpacked;
    if version == 4 {
        let contents = Cursor::at(&bytes, cursor.size(Scalar::U32)?);
        unpacked = unpack_streams(contents, streams, sizes.iter().sum::<usize>() * count)?;
        cursor = Cursor(&unpacked);
    }
    let mut attributes = [&bytes[..0]; 6];
    for (attribute, size) in attributes.iter_mut().zip(sizes) {
        *attribute = cursor.take(size * count)?;
    }

    let mut reader = SplatReader::new(harmonics, &[]);
    for index in 0..count {
        let [position, alpha, color, scale, rotation, weights] =
            std::array::from_fn(|at| &attributes[at][index * sizes[at]..][..sizes[at]]);
        let splat = Splat::new(
            centre(position, fraction_bits),
            (vector(scale) / 16.0 - 10.0).exp(),
            quaternion(rotation),
            (vector(color) / 255.0 - 0.5) * (CONSTANT_HARMONIC / COLOR_SCALE) + 0.5,
            f32::from(alpha[0]) / 255.0,
        );
        reader.push(splat, |harmonic| vector(&weights[3 * harmonic..]) / 128.0 - 1.0, []);
    }
    Ok(reader)
}

/// Joins the streams that follow a table of their packed and unpacked sizes.
fn unpack_streams(mut cursor: Cursor, streams: usize, expected: usize) -> Result<Vec<u8>, Cause> {
    let mut sizes = Cursor(cursor.take(16 * streams)?);
    let mut all = Vec::new();
    for _ in 0..streams {
        let [packed, _] = sizes.numbers(Scalar::U64)?;
        compressed::zstandard(cursor.take(packed as usize)?, expected as u64, &mut all)?;
    }
    if all.len() < expected { Err(CUT_OFF.into()) } else { Ok(all) }
}

fn vector(bytes: &[u8]) -> Vec3 {
    Vec3::from_array([0, 1, 2].map(|at| bytes[at].into()))
}

/// Reads three half floats, or three fixed-point numbers of 24 bits.
fn centre(bytes: &[u8], fraction_bits: usize) -> Vec3 {
    let coordinate =
        |axis: usize| match *bytes.chunks(bytes.len() / 3).nth(axis).unwrap_or_default() {
            [low, middle, high] => {
                f64::from(i32::from_le_bytes([0, low, middle, high]) >> 8)
                    / (fraction_bits as f64).exp2()
            }
            ref half => Scalar::F16.read(half, ByteOrder::Little),
        };
    DVec3::from([0, 1, 2].map(coordinate)).as_vec3()
}

/// Reads x, y and z in a byte each, or the three smallest components in ten bits each.
fn quaternion(bytes: &[u8]) -> Quat {
    let Some(&word) = bytes.first_chunk() else {
        return Quat::from_array(completed_quaternion((vector(bytes) / 127.5 - 1.0).into(), 3));
    };
    let word = u32::from_le_bytes(word);
    let smallest = [20, 10, 0].map(|shift| {
        let size = (word >> shift & 511) as f32 / 511.0 * FRAC_1_SQRT_2;
        if word >> shift & 512 == 0 { size } else { -size }
    });
    Quat::from_array(completed_quaternion(smallest, (word >> 30) as usize))
}
