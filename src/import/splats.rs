//! Gathers Gaussian splats for every format that has them, and imports the plainest: `.splat`.

use glam::{DVec3, Quat, Vec3};

use super::binary::{Cursor, Scalar};
use super::diagnostic::{Cause, Diagnostic};
use super::importer::Importer;
use super::limits;
use super::non_finite::{NonFinite, Omitted};
use super::outliers::find_subject;
use super::source::Source;
use crate::asset::{Asset, Content, Material, Node};
use crate::color::Rgb;
use crate::geometry::{Axes, Field, Fields, Geometry, Splat, SplatCloud, SplatList, Up, Values};

/// A `.splat` record: the centre and the radii as floats, and then the colour and the rotation as bytes.
const RECORD_BYTES: usize = 32;
/// A splat lies within this distance of zero, so that the fourth power of a length fits an `f32`.
const FARTHEST: f32 = 1e9;

pub struct SplatReader {
    list: SplatList,
    /// The last field is the opacity.
    fields: Vec<(String, Values)>,
    non_finite: NonFinite,
}

impl SplatReader {
    pub fn new(harmonics: usize, fields: &[String]) -> Self {
        let names = fields.iter().cloned().chain(["opacity".into()]);
        let fields = names.map(|name| (name, Values::default())).collect();
        Self { list: SplatList::new(harmonics), fields, non_finite: NonFinite::default() }
    }

    /// Adds a splat, with the weights of each of its harmonics and a value for each field.
    pub fn push(
        &mut self,
        splat: Splat,
        weights: impl Fn(usize) -> Vec3,
        values: impl IntoIterator<Item = f64>,
    ) {
        if !splat.is_finite() || splat.centre.abs().max_element().max(splat.size()) > FARTHEST {
            return self.non_finite.add(Omitted::Splat, 1);
        }
        self.list.push(splat, weights);
        let values = values.into_iter().chain([splat.opacity.into()]);
        self.fields.iter_mut().zip(values).for_each(|((_, field), value)| field.push(value));
    }

    pub fn finish(
        self,
        up: Up,
        source: &Source,
        importer: &mut Importer,
    ) -> Result<Asset, Diagnostic> {
        let Self { list, fields, non_finite } = self;
        if list.splats.is_empty() {
            let error = non_finite.nothing_left(source);
            return Err(error.unwrap_or_else(|| source.diagnostic("the file has no splats")));
        }
        limits::check_splats(list.splats.len()).map_err(|cause| source.diagnostic(cause))?;
        non_finite.warn(source, importer);
        let field = |(name, values): (String, Values)| match &*name {
            "opacity" => Field::quantity(&name, values),
            _ => Field::new(&name, values),
        };
        let mut asset = Asset::model(Axes { origin: DVec3::ZERO, up });
        asset.bulk = find_subject(&list.splats);
        let splats =
            SplatCloud::new(list, Fields::new(fields.into_iter().filter_map(field).collect()));
        let (geometry, material) = (Geometry::Splats(splats).into(), Material::glowing(Rgb::WHITE));
        asset.add(
            source.object_name(b""),
            Node::default(),
            Content::Geometry { geometry, material },
        );
        Ok(asset)
    }
}

/// Puts back the largest component of a unit quaternion, at that index among the other three.
pub fn completed_quaternion([a, b, c]: [f32; 3], largest: usize) -> [f32; 4] {
    let mut components = [(1.0 - a * a - b * b - c * c).max(0.0).sqrt(), a, b, c];
    components[..=largest].rotate_left(1);
    components
}

pub fn load(source: &Source, importer: &mut Importer) -> Result<Asset, Diagnostic> {
    let bytes = source.read((limits::SPLATS * RECORD_BYTES) as u64)?;
    let mut reader = SplatReader::new(0, &[]);
    for record in bytes.chunks(RECORD_BYTES) {
        let splat = read_record(Cursor(record)).map_err(|cause| {
            source.diagnostic(format_args!(
                "{cause}, or is not made of records of {RECORD_BYTES} bytes"
            ))
        })?;
        reader.push(splat, |_| Vec3::ZERO, []);
    }
    drop(bytes);
    reader.finish(Up::NegativeY, source, importer)
}

fn read_record(mut record: Cursor) -> Result<Splat, Cause> {
    let mut vector = |scalar| record.numbers(scalar).map(|it| DVec3::from(it).as_vec3());
    let (centre, radii, color) = (vector(Scalar::F32)?, vector(Scalar::F32)?, vector(Scalar::U8)?);
    let [alpha, w, x, y, z] = record.numbers(Scalar::U8)?.map(|byte| byte as f32);
    let rotation = Quat::from_array([x, y, z, w].map(|byte| byte - 128.0));
    Ok(Splat::new(centre, radii, rotation, color / 255.0, alpha / 255.0))
}
