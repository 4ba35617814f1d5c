//! Helpers that the tests of every model format share.

pub use super::mutation::damaged;

use std::path::Path;
use std::sync::Arc;

use glam::{DVec3, Vec2, Vec3};

use super::diagnostic::Diagnostic;
use super::importer::Importer;
use super::source::Source;
use crate::asset::{Asset, Content, Material};
use crate::color::Rgb;
use crate::geometry::{Geometry, Mesh};
use crate::job::JobRunner;
use crate::view::{Evaluator, Pose, Stage, ViewState};

pub fn quirk(name: &str) -> Source {
    Source::disk(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/quirks").join(name))
}

pub fn memory(name: &str, bytes: impl AsRef<[u8]>) -> Source {
    Source::memory(name, bytes.as_ref())
}

/// Imports a file, checks the guarantees of its meshes, and returns it with its warnings.
pub fn try_load(source: &Source) -> Result<(Asset, Vec<String>), Diagnostic> {
    let mut importer = Importer::default();
    let asset = importer.load(source)?;
    for (geometry, _) in geometries(&asset) {
        let count = geometry.positions().len();
        assert!(
            count > 0
                && geometry.positions().iter().chain(geometry.normals()).all(|it| it.is_finite())
        );
        assert!(geometry.triangles().as_flattened().iter().all(|&index| (index as usize) < count));
        let uvs = geometry.as_mesh().map_or(0, |mesh| mesh.uvs.len());
        for length in [geometry.normals().len(), uvs, vertex_colors(geometry).len()] {
            assert!(length == 0 || length == count);
        }
    }
    for lines in asset.objects.iter().filter_map(|object| object.content.lines()) {
        let count = lines.positions.len();
        assert!(lines.positions.iter().all(|position| position.is_finite()));
        assert!(lines.segments.as_flattened().iter().all(|&index| (index as usize) < count));
        assert!([0, count].contains(&lines.colors.len()));
    }
    Ok((asset, importer.warnings.iter().map(Diagnostic::to_string).collect()))
}

/// Imports a file that must give no warning.
pub fn load(source: &Source) -> Asset {
    let (asset, warnings) = try_load(source).unwrap();
    assert_eq!(warnings, [""; 0]);
    asset
}

pub fn error(source: &Source) -> String {
    try_load(source).map(|(_, warnings)| warnings).unwrap_err().to_string()
}

pub fn geometries(asset: &Asset) -> impl Iterator<Item = (&Geometry, &Material)> {
    asset.objects.iter().filter_map(|object| match &object.content {
        Content::Geometry { geometry, material } => Some((&**geometry, material)),
        _ => None,
    })
}

pub fn meshes(asset: &Asset) -> impl Iterator<Item = (&Mesh, &Material)> {
    geometries(asset).filter_map(|(geometry, material)| Some((geometry.as_mesh()?, material)))
}

pub fn vertex_colors(geometry: &Geometry) -> &[[u8; 4]] {
    geometry.colors()
}

/// Poses and deforms an asset as a view does at `time`.
pub fn posed(asset: &Asset, time: f64) -> Arc<Pose> {
    let evaluator = Evaluator::new(Stage::new(asset.clone()), JobRunner::default());
    evaluator.pose(&ViewState { time, ..ViewState::default() })
}

/// Lists every triangle, in the file's coordinates.
pub fn triangles(asset: &Asset) -> Vec<[DVec3; 3]> {
    let point = |mesh: &Mesh, at: u32| mesh.positions[at as usize].as_dvec3() + asset.axes.origin;
    meshes(asset)
        .flat_map(|(mesh, _)| mesh.triangles.iter().map(move |it| it.map(|at| point(mesh, at))))
        .collect()
}

/// Lists the ends of every line segment, before any transform.
pub fn segments(asset: &Asset) -> Vec<[Vec3; 2]> {
    let sets = asset.objects.iter().filter_map(|object| object.content.lines());
    sets.flat_map(|lines| lines.segments.iter().map(|&segment| lines.ends(segment))).collect()
}

pub fn bounds(asset: &Asset) -> [DVec3; 2] {
    let points = geometries(asset).flat_map(|(geometry, _)| geometry.positions());
    let points = points.map(|point| point.as_dvec3() + asset.axes.origin);
    points.fold([DVec3::MAX, DVec3::MIN], |[min, max], point| [min.min(point), max.max(point)])
}

/// Asserts that damaged copies of a file are refused or keep the guarantees.
pub fn survives_damage(name: &str, original: &[u8]) {
    let copies = damaged(original).take(4000);
    let accepted = copies.filter(|bytes| try_load(&memory(name, bytes)).is_ok()).count();
    assert!((100..3900).contains(&accepted), "{accepted} accepted: one side is hardly tried");
}

/// Returns `text` in each of the ways that editors and systems save it.
pub fn as_saved(text: &str) -> Vec<Vec<u8>> {
    let utf16 = |bytes: fn(u16) -> [u8; 2]| {
        format!("\u{feff}{text}").encode_utf16().flat_map(bytes).collect()
    };
    let texts = [
        text.replace('\n', "\r\n"),
        text.replace('\n', "\r"),
        text.replace('\n', " \n\n  "),
        text.replace(' ', "\t"),
        text.trim_end().to_owned(),
        text.to_uppercase(),
        format!("\u{feff}{text}"),
        format!("{text}\x1a"),
    ];
    let wide = [utf16(u16::to_le_bytes), utf16(u16::to_be_bytes)];
    texts.into_iter().map(String::into_bytes).chain(wide).collect()
}

/// Checks each OBJ and STL row of the table of quirks.
#[test]
fn quirky_models_measure_as_stated_and_equal_their_twins() {
    let table = include_str!("../../tests/fixtures/quirks/EXPECTED.tsv");
    let opens = |name: &str| [".obj", ".stl", ".STL"].iter().any(|end| name.ends_with(end));
    let rows = table.lines().map(|line| line.split('\t').collect::<Vec<_>>());
    let rows: Vec<_> = rows.filter(|row| opens(row[0]) && !row[3].is_empty()).collect();
    assert_eq!(rows.len(), 20);
    for row in rows {
        let [name, twin, count, min, max, _] = row[..] else { panic!("{row:?}") };
        let (asset, warnings) = try_load(&quirk(name)).unwrap();
        assert_eq!(warnings.len(), usize::from(name == "missing_mtl.obj"), "{warnings:?}");
        assert_eq!(asset.triangle_count().to_string(), count, "{name}");
        let shown = bounds(&asset).map(|DVec3 { x, y, z }| format!("{x} {y} {z}"));
        assert_eq!(shown, [min, max], "{name}");
        // A polygon can be triangulated in more ways than one.
        if opens(twin) && name != "concave_ngon.obj" {
            assert_eq!(appearance(&asset), appearance(&load(&quirk(twin))), "{name}");
        }
    }
}

/// Lists each corner's position within the bounds, its texture coordinates and its colour.
fn appearance(asset: &Asset) -> Vec<(DVec3, Option<Vec2>, Rgb, Option<Rgb>)> {
    let shift = asset.axes.origin - bounds(asset)[0];
    let mut corners = Vec::new();
    for (mesh, Material { color, texture, .. }) in meshes(asset) {
        let texel = texture.as_ref().map(|it| it.sample(Vec2::splat(0.25), 1.0));
        let texel = texel.map(|texel| Rgb::from_channels(texel.truncate().into()));
        corners.extend(mesh.triangles.as_flattened().iter().map(|&index| {
            let position = mesh.positions[index as usize].as_dvec3() + shift;
            (position, mesh.uvs.get(index as usize).copied(), *color, texel)
        }));
    }
    corners
}
