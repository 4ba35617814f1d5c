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

#[cfg(test)]
mod tests {
    use std::io::Write;

    use super::*;
    use crate::import::testing::{damaged, geometries, load, memory, try_load};

    /// Every file holds this splat: red, 0.8 opaque, at (1, -2, 0.5), and with radii of 1, 1/e and 1/e
    /// before a quarter turn about Z lays its long axis along Y.
    fn assert_holds_the_splat(name: &str, bytes: &[u8]) {
        let asset = load(&memory(name, bytes));
        let Geometry::Splats(cloud) = geometries(&asset).next().unwrap().0 else {
            panic!("{name}")
        };
        let (splat, thin) = (cloud.run(None).splats()[0], (-2_f32).exp());
        assert!(splat.centre.abs_diff_eq(Vec3::new(1.0, -2.0, 0.5), 1e-3), "{name}: {splat:?}");
        assert!(splat.variances.abs_diff_eq(Vec3::new(thin, 1.0, thin), 0.02), "{name}: {splat:?}");
        assert!(
            splat.color.abs_diff_eq(Vec3::X, 0.01) && (splat.opacity - 0.8).abs() < 0.01,
            "{name}: {splat:?}"
        );
        let refused = damaged(bytes).take(1500).filter(|it| try_load(&memory(name, it)).is_err());
        assert!(refused.count() > 100, "{name}");
    }

    fn properties(kind: &str, names: &str) -> String {
        names.split(' ').map(|name| format!("property {kind} {name}\n")).collect()
    }

    #[test]
    fn both_kinds_of_ply_and_splat_files_give_the_same_splat() {
        let names =
            "x y z f_dc_0 f_dc_1 f_dc_2 opacity scale_0 scale_1 scale_2 rot_0 rot_1 rot_2 rot_3";
        let standard = format!(
            "ply\nformat ascii 1.0\nelement vertex 1\n{}end_header\n1 -2 0.5 1.772 -1.772 -1.772 1.386 0 -1 -1 3 0 0 3\n",
            properties("float", names)
        );
        assert_holds_the_splat("a.ply", standard.as_bytes());

        let ranges = "min_x min_y min_z max_x max_y max_z min_scale_x min_scale_y min_scale_z max_scale_x max_scale_y max_scale_z";
        let compressed = format!(
            "ply\nformat ascii 1.0\nelement chunk 1\n{}element vertex 1\n{}end_header\n0 -2 0 1 9 0.5 -1 -1 -1 0 0 0\n{} {} {} {}\n",
            properties("float", ranges),
            properties("uint", "packed_position packed_rotation packed_scale packed_color"),
            0xffe0_07ff_u32,
            512 << 20 | 512 << 10 | 1023,
            0xffe0_0000_u32,
            0xff00_00cc_u32,
        );
        assert_holds_the_splat("a.compressed.ply", compressed.as_bytes());

        let floats = [1.0_f32, -2.0, 0.5, 1.0, 0.368, 0.368].map(f32::to_le_bytes);
        assert_holds_the_splat(
            "a.splat",
            &[floats.as_flattened(), &[255, 0, 0, 204, 218, 128, 128, 218]].concat(),
        );
    }

    #[test]
    #[cfg(feature = "compression")]
    fn spz_gives_it_in_all_four_versions() {
        for version in 1..=4 {
            let position: &[u8] = if version == 1 {
                &[0, 0x3c, 0, 0xc0, 0, 0x38]
            } else {
                &[0, 1, 0, 0, 0xfe, 0xff, 0x80, 0, 0]
            };
            let rotation: &[u8] = if version < 3 { &[128, 128, 218] } else { &[0xff, 1, 0, 0xc0] };
            let streams = [position, &[204], &[195, 60, 60], &[160, 144, 144], rotation];
            let mut file = [b"NGSP", &[version, 0, 0, 0, 1, 0, 0, 0, 0, 8, 0, 5][..]].concat();
            if version < 4 {
                let mut encoder =
                    flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
                encoder.write_all(&[file, streams.concat()].concat()).unwrap();
                file = encoder.finish().unwrap();
            } else {
                let level = ruzstd::encoding::CompressionLevel::Fastest;
                let packed = streams.map(|stream| ruzstd::encoding::compress_to_vec(stream, level));
                file.extend([32].into_iter().chain([0; 15]));
                for (packed, stream) in packed.iter().zip(streams) {
                    file.extend(
                        [packed.len(), stream.len()]
                            .map(|it| (it as u64).to_le_bytes())
                            .as_flattened(),
                    );
                }
                file.extend(packed.concat());
            }
            assert_holds_the_splat("a.spz", &file);
        }
    }
}
