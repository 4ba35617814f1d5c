//! Imports a COLMAP model, as text or binary: its cameras, its images' poses and its sparse points.

use glam::{DQuat, DVec3, Vec2, vec2};
use rustc_hash::FxHashMap;

use super::{TO_OPENCV, add_cameras, viewpoint};
use crate::asset::{Asset, Viewpoint};
use crate::geometry::{Axes, Up};
use crate::import::binary::{CUT_OFF, Cursor, Scalar};
use crate::import::diagnostic::{Cause, Diagnostic};
use crate::import::importer::Importer;
use crate::import::resolver::FileKind;
use crate::import::source::{Source, decode};
use crate::import::table::{CloudReader, Column, UpRule};
use crate::import::tokenizer::Tokenizer;
use crate::import::{limits, natural_key};

const FILES: [&str; 3] = ["cameras", "images", "points3D"];
/// The camera models by their numbers: each one's name, its count of parameters, and whether the
/// first two of those are focal lengths.
#[rustfmt::skip]
const MODELS: [(&str, usize, bool); 12] = [
    ("SIMPLE_PINHOLE", 3, false), ("PINHOLE", 4, true), ("SIMPLE_RADIAL", 4, false),
    ("RADIAL", 5, false), ("OPENCV", 8, true), ("OPENCV_FISHEYE", 8, true), ("FULL_OPENCV", 12, true),
    ("FOV", 5, true), ("SIMPLE_RADIAL_FISHEYE", 4, false), ("RADIAL_FISHEYE", 5, false),
    ("THIN_PRISM_FISHEYE", 12, true), ("RAD_TAN_THIN_PRISM_FISHEYE", 16, true),
];

/// Finds the three files of the model that a folder holds, or that a file belongs to.
pub fn find(source: &Source) -> Option<[Source; 3]> {
    let path = source.path();
    let is_member = FILES.iter().any(|name| path.file_stem().is_some_and(|stem| stem == *name))
        && path.extension().is_some_and(|extension| extension == "bin" || extension == "txt");
    let folders = if source.is_folder() {
        ["", "sparse/0", "sparse"].map(|inner| path.join(inner)).into()
    } else {
        vec![path.parent().filter(|_| is_member)?.to_owned()]
    };
    let mut models = folders.iter().flat_map(|folder| {
        ["bin", "txt"].map(|extension| {
            FILES.map(|name| source.at_path(folder.join(name).with_extension(extension)))
        })
    });
    source.location()?;
    models.find(|files| files.iter().all(|file| file.kind() == Ok(FileKind::Regular)))
}

pub fn load(
    [cameras, images, points]: &[Source; 3],
    importer: &mut Importer,
) -> Result<Asset, Diagnostic> {
    let mut lenses = FxHashMap::default();
    for_each_record(cameras, |record| {
        let (id, lens) = read_camera(record)?;
        lenses.insert(id, lens);
        Ok(())
    })?;
    let mut viewpoints = Vec::new();
    for_each_record(images, |record| {
        viewpoints.push(read_image(record, &lenses)?);
        Ok(())
    })?;
    viewpoints.sort_by_cached_key(|it| natural_key(&it.name));

    let columns = ["x", "y", "z", "red", "green", "blue", "error", "views"]
        .map(|name| Column::new(name, false));
    let mut cloud = CloudReader::new(&columns, UpRule::Is(Up::NegativeY), points, importer)?;
    let mut has_points = false;
    for_each_record(points, |record| {
        has_points = true;
        cloud.push(&read_point(record)?)
    })?;
    let empty = Asset::model(Axes { origin: DVec3::ZERO, up: Up::NegativeY });
    add_cameras(if has_points { cloud.finish(importer)? } else { empty }, viewpoints, images)
}

/// The rest of a file, from within one of its records.
enum Record<'a> {
    Text(Tokenizer<'a>),
    Binary(Cursor<'a>),
}

fn for_each_record(
    source: &Source,
    mut visit: impl FnMut(&mut Record) -> Result<(), Cause>,
) -> Result<(), Diagnostic> {
    let bytes = source.read(limits::WHOLE_FILE_BYTES)?;
    if source.path().extension().is_some_and(|extension| extension == "bin") {
        let mut record = Record::Binary(Cursor(&bytes));
        let [count] = record.numbers(Scalar::U64).map_err(|cause| source.diagnostic(cause))?;
        return (0..count as u64)
            .try_for_each(|_| visit(&mut record))
            .map_err(|it| source.diagnostic(it));
    }
    let text = decode(&bytes);
    let mut tokens = Tokenizer::new(text.as_bytes());
    loop {
        if tokens.has_more() {
            let mut record = Record::Text(tokens);
            visit(&mut record)
                .map_err(|cause| source.diagnostic(cause).on_line(tokens.line + 1))?;
            if let Record::Text(rest) = record {
                tokens = rest;
            }
        }
        if !tokens.next_line() {
            return Ok(());
        }
    }
}

impl Record<'_> {
    fn numbers<const N: usize>(&mut self, scalar: Scalar) -> Result<[f64; N], Cause> {
        let mut numbers = [0.0; N];
        for number in &mut numbers {
            *number = match self {
                Self::Text(tokens) => tokens.number()?,
                Self::Binary(cursor) => cursor.number(scalar)?,
            };
        }
        Ok(numbers)
    }

    /// Passes a list whose entries have so many bytes or words, and returns its length.
    fn skip_list(&mut self, bytes: usize, words: usize) -> Result<usize, Cause> {
        match self {
            Self::Text(tokens) => Ok(std::iter::repeat_with(|| tokens.token())
                .take_while(|it| !it.is_empty())
                .count()
                / words),
            Self::Binary(cursor) => {
                let count = cursor.size(Scalar::U64)?;
                cursor.take(count.saturating_mul(bytes)).map(|_| count)
            }
        }
    }
}

/// Returns a camera's id, and the slopes of its picture's edges.
fn read_camera(record: &mut Record) -> Result<(u32, Vec2), Cause> {
    let [id] = record.numbers(Scalar::U32)?;
    let model = match record {
        Record::Text(tokens) => {
            let name = tokens.token();
            MODELS.iter().find(|model| name.eq_ignore_ascii_case(model.0.as_bytes()))
        }
        Record::Binary(cursor) => MODELS.get(cursor.size(Scalar::U32)?),
    };
    let &(_, parameters, has_two) = model.ok_or("a camera's model is not known")?;
    let [width, height] = record.numbers(Scalar::U64)?;
    let [across, second] = record.numbers(Scalar::F64)?;
    (2..parameters).try_for_each(|_| record.numbers::<1>(Scalar::F64).map(drop))?;
    let down = if has_two { second } else { across };
    Ok((id as u32, vec2((width / across) as f32, (height / down) as f32) / 2.0))
}

fn read_image(record: &mut Record, lenses: &FxHashMap<u32, Vec2>) -> Result<Viewpoint, Cause> {
    record.numbers::<1>(Scalar::U32)?;
    let [w, x, y, z] = record.numbers(Scalar::F64)?;
    let translation = DVec3::from(record.numbers(Scalar::F64)?);
    let [camera] = record.numbers(Scalar::U32)?;
    let name = match record {
        Record::Text(tokens) => {
            let name = tokens.rest_of_line();
            // The next line lists the image's features, three numbers to each, and may be blank.
            let mut ahead = *tokens;
            while ahead.next_line() {
                let mut line = ahead;
                match std::iter::repeat_with(|| line.token())
                    .take_while(|it| !it.is_empty())
                    .count()
                {
                    0 => continue,
                    words
                        if words % 3 == 0
                            && ahead.rest_of_line().last().is_some_and(u8::is_ascii_digit) =>
                    {
                        *tokens = ahead
                    }
                    _ => {}
                }
                break;
            }
            name
        }
        Record::Binary(cursor) => {
            let length = memchr::memchr(0, cursor.0).ok_or(CUT_OFF)?;
            &cursor.take(length + 1)?[..length]
        }
    };
    record.skip_list(24, 3)?;
    let lens =
        lenses.get(&(camera as u32)).ok_or_else(|| format!("there is no camera {camera}"))?;
    // The pose takes the world to the camera.
    let to_world = DQuat::from_xyzw(x, y, z, w).normalize().conjugate();
    viewpoint(
        &String::from_utf8_lossy(name),
        (to_world * -translation).as_vec3(),
        to_world.as_quat() * TO_OPENCV,
        *lens,
    )
}

fn read_point(record: &mut Record) -> Result<[f64; 8], Cause> {
    record.numbers::<1>(Scalar::U64)?;
    let [x, y, z] = record.numbers(Scalar::F64)?;
    let [red, green, blue] = record.numbers(Scalar::U8)?;
    let [error] = record.numbers(Scalar::F64)?;
    Ok([x, y, z, red, green, blue, error, record.skip_list(8, 2)? as f64])
}
