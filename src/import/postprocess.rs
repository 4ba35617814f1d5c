//! Generates what a model's file leaves out: smooth normals for meshes, and colours for point
//! clouds and lines. Doing it once here serves every format.

use rustc_hash::FxHashMap;

use super::albedo::measure_darkness;
use super::outliers::find_bulk;
use crate::asset::{Asset, Content, Material};
use crate::color::Rgb;
use crate::geometry::{Geometry, SharedGeometry};

/// In characters the facets of a larger model are too small to see, at 25 to each cell of a 200x50
/// terminal. In pixels it gets estimated normals.
const MAX_SMOOTHED_TRIANGLES: usize = 250_000;
/// The colour of uncoloured lines in a model that has faces too. Chosen by eye, to show on both the
/// default material and the background, and to differ from the colours of the tools.
const LINE_COLOR: Rgb = Rgb::hex(0x3c8cff);

/// Completes a model from a file. Unlike an object that a program builds, it may be unfit to look at.
pub(super) fn complete_imported_model(asset: &mut Asset) {
    // The first frame of an animation says nothing of where its parts belong.
    if !asset.is_animated() && asset.bulk.is_none() {
        asset.bulk = find_bulk(asset);
    }
    complete_model(asset);
    measure_darkness(asset);
}

pub fn complete_model(asset: &mut Asset) {
    if asset.triangle_count() <= MAX_SMOOTHED_TRIANGLES {
        generate_normals(asset);
    }
    color_clouds_by_height(asset);
    if asset.triangle_count() > 0 {
        color_lines(asset);
    }
}

/// Lines in the default material's colour would vanish on the faces that they lie on.
fn color_lines(asset: &mut Asset) {
    for object in &mut asset.objects {
        if let Content::Line { color, .. } = &mut object.content
            && *color == Material::default().color
        {
            *color = LINE_COLOR;
        }
    }
}

/// Gives normals to every mesh that has none. Meshes that were shared stay shared.
fn generate_normals(asset: &mut Asset) {
    let mut smoothed = FxHashMap::default();
    for object in &mut asset.objects {
        if let Content::Geometry { geometry, .. } = &mut object.content
            && let Some(mesh) = geometry.as_mesh()
            && mesh.normals.is_empty()
        {
            let smooth = || match (SharedGeometry::from(mesh.smoothed()), geometry.original()) {
                (smooth, Some(original)) => smooth.drawn_for(original),
                (smooth, None) => smooth,
            };
            *geometry = smoothed.entry(geometry.clone()).or_insert_with(smooth).clone();
        }
    }
}

fn color_clouds_by_height(asset: &mut Asset) {
    // Instances of one cloud share the answer, so that its points are visited once.
    let mut known = FxHashMap::default();
    let is_black = |colors: &[[u8; 4]]| colors.iter().all(|color| color[..3] == [0; 3]);
    for object in &mut asset.objects {
        if let Content::Geometry { geometry, material } = &mut object.content
            && let Geometry::Points(cloud) = &**geometry
            // Scanners without a camera often write black for every point.
            && *known.entry(geometry.clone()).or_insert_with(|| is_black(&cloud.colors))
            && material.is_uncolored()
        {
            material.shows_height = true;
            material.color = Rgb::WHITE;
        }
    }
}
