//! Reads Gaussian splats, as the original 3DGS program writes them and as PlayCanvas compresses them.

use std::f32::consts::SQRT_2;

use glam::{DVec3, Quat, Vec3};

use super::body::{Body, Record};
use super::header::{Element, Header};
use crate::asset::Asset;
use crate::geometry::{CONSTANT_HARMONIC, Splat, Up};
use crate::import::diagnostic::Diagnostic;
use crate::import::importer::Importer;
use crate::import::source::Source;
use crate::import::splats::{SplatReader, completed_quaternion};

const SHAPE: [&str; 7] = ["opacity", "scale_0", "scale_1", "rot_0", "rot_1", "rot_2", "rot_3"];
const PACKED: [&str; 4] = ["packed_position", "packed_rotation", "packed_scale", "packed_color"];
/// Properties that start so describe the Gaussian itself. Any other is a field.
const OWN_PREFIXES: [&str; 4] = ["f_dc_", "f_rest_", "scale_", "rot_"];
const OWN_NAMES: [&str; 10] = ["x", "y", "z", "nx", "ny", "nz", "red", "green", "blue", "opacity"];
/// In a compressed file, each run of this many splats has its own ranges.
const CHUNK_SIZE: usize = 256;

pub fn are_in(vertices: &Element) -> bool {
    vertices.columns(SHAPE).is_some() || vertices.columns(PACKED).is_some()
}

pub fn read(
    header: &Header,
    body: &mut Body,
    source: &Source,
    importer: &mut Importer,
) -> Result<Asset, Diagnostic> {
    let (mut reader, mut chunks, mut packed) = (SplatReader::new(0, &[]), Vec::new(), Vec::new());
    for element in header.elements.iter().filter(|element| element.count > 0) {
        match (element.name.as_str(), element.columns(PACKED)) {
            ("chunk", _) => chunks = read_chunks(element, body)?,
            ("vertex", None) => reader = read_standard(element, body)?,
            ("vertex", Some(columns)) => body.read(element, |record| {
                let chunk = chunks.get(packed.len() / CHUNK_SIZE).ok_or("it has no chunk")?;
                packed.push(chunk.unpack(record.at(columns).map(|word| word as u32)));
                Ok(())
            })?,
            ("sh", _) if element.count == packed.len() => {
                let harmonics = Harmonics::of(element);
                reader = SplatReader::new(harmonics.0.len(), &[]);
                let mut splats = std::mem::take(&mut packed).into_iter();
                body.read(element, |record| {
                    let weights =
                        |harmonic| harmonics.weights(record, harmonic) * (8.0 / 255.0) - 4.0;
                    reader.push(splats.next().unwrap_or_default(), weights, []);
                    Ok(())
                })?;
            }
            _ => body.read(element, |_| Ok(()))?,
        }
    }
    packed.into_iter().for_each(|splat| reader.push(splat, |_| Vec3::ZERO, []));
    reader.finish(Up::NegativeY, source, importer)
}

fn read_standard(element: &Element, body: &mut Body) -> Result<SplatReader, Diagnostic> {
    let (Some(centre), Some(shape)) = (element.columns(["x", "y", "z"]), element.columns(SHAPE))
    else {
        return Err(body.diagnostic("the vertices have no x, y and z"));
    };
    let constant = element.columns(["f_dc_0", "f_dc_1", "f_dc_2"]);
    let plain = element.columns(["red", "green", "blue"]);
    // 2D Gaussians have no third scale.
    let thickness = element.columns(["scale_2"]);
    let harmonics = Harmonics::of(element);
    let is_own = |name: &str| {
        OWN_NAMES.contains(&name) || OWN_PREFIXES.iter().any(|it| name.starts_with(it))
    };
    let fields = element
        .table()
        .into_iter()
        .enumerate()
        .filter(|(_, it)| !is_own(&it.name) && !it.name.is_empty());
    let (columns, names): (Vec<usize>, Vec<String>) = fields.map(|(at, it)| (at, it.name)).unzip();
    let mut reader = SplatReader::new(harmonics.0.len(), &names);
    body.read(element, |record| {
        let [logit, long, wide, w, x, y, z] = record.at(shape).map(|value| value as f32);
        let thin = thickness.map_or(f32::NEG_INFINITY, |[column]| record.values[column] as f32);
        let color = match (constant, plain) {
            (Some(columns), _) => vector(record, columns) * CONSTANT_HARMONIC + 0.5,
            (None, Some(columns)) => vector(record, columns) / 255.0,
            (None, None) => Vec3::splat(0.8),
        };
        let (radii, opacity) = (Vec3::new(long, wide, thin).exp(), 1.0 / (1.0 + (-logit).exp()));
        let splat =
            Splat::new(vector(record, centre), radii, Quat::from_xyzw(x, y, z, w), color, opacity);
        let values = columns.iter().map(|&column| record.values[column]);
        reader.push(splat, |harmonic| harmonics.weights(record, harmonic), values);
        Ok(())
    })?;
    Ok(reader)
}

fn vector(record: &Record, columns: [usize; 3]) -> Vec3 {
    DVec3::from(record.at(columns)).as_vec3()
}

/// The columns of each harmonic's red, green and blue. A file has all the reds first.
struct Harmonics(Vec<[usize; 3]>);

impl Harmonics {
    fn of(element: &Element) -> Self {
        /// Degree 4 has this many weights.
        const MOST: usize = 72;
        let column = |index: usize| Some(element.columns([&format!("f_rest_{index}")])?[0]);
        let columns: Vec<usize> = (0..MOST).map_while(column).collect();
        let count = columns.len() / 3;
        Self((0..count).map(|at| [0, 1, 2].map(|channel| columns[channel * count + at])).collect())
    }

    fn weights(&self, record: &Record, harmonic: usize) -> Vec3 {
        vector(record, self.0[harmonic])
    }
}

/// The least and the greatest position, logarithm of the scale, and colour.
struct Chunk([[Vec3; 2]; 3]);

fn read_chunks(element: &Element, body: &mut Body) -> Result<Vec<Chunk>, Diagnostic> {
    let ranges =
        [["x", "y", "z"], ["scale_x", "scale_y", "scale_z"], ["r", "g", "b"]].map(|names| {
            ["min", "max"].map(|end| {
                element
                    .columns(names.map(|it| format!("{end}_{it}")).each_ref().map(String::as_str))
            })
        });
    let mut chunks = Vec::new();
    body.read(element, |record| {
        // Older files have no range of colours.
        chunks.push(Chunk(ranges.map(|[low, high]| {
            [
                low.map_or(Vec3::ZERO, |it| vector(record, it)),
                high.map_or(Vec3::ONE, |it| vector(record, it)),
            ]
        })));
        Ok(())
    })?;
    Ok(chunks)
}

impl Chunk {
    fn unpack(&self, [position, rotation, scale, color]: [u32; 4]) -> Splat {
        let share =
            |word: u32, bits: u32| (word & ((1 << bits) - 1)) as f32 / ((1 << bits) - 1) as f32;
        let triple =
            |word: u32| Vec3::new(share(word >> 21, 11), share(word >> 11, 10), share(word, 11));
        let within = |[low, high]: [Vec3; 2], shares: Vec3| low + (high - low) * shares;
        let [positions, scales, colors] = self.0;
        let smallest = [20, 10, 0].map(|shift| (share(rotation >> shift, 10) - 0.5) * SQRT_2);
        let [w, x, y, z] = completed_quaternion(smallest, (rotation >> 30) as usize);
        Splat::new(
            within(positions, triple(position)),
            within(scales, triple(scale)).exp(),
            Quat::from_xyzw(x, y, z, w),
            within(colors, [24, 16, 8].map(|shift| share(color >> shift, 8)).into()),
            share(color, 8),
        )
    }
}
