//! A mesh's primitives with their materials, ready to be placed any number of times.

use std::collections::hash_map::Entry;
use std::sync::Arc;

use glam::DVec3;
use rustc_hash::FxHashMap;

use super::Fault;
use super::geometry::{self, Decoded};
use super::materials::{self, Appearance, to_srgb};
use super::reader::Reader;
use super::schema::Primitive;
use crate::asset::{Content, Material, SkinAndMorphs};
use crate::color::Rgb;
use crate::geometry::Bounds;

const MAX_OBJECTS: usize = 1_000_000;

/// What one primitive adds wherever its mesh is used.
pub struct Part {
    pub content: Content,
    pub bounds: Bounds,
    pub offset: DVec3,
    pub pliancy: Option<Arc<SkinAndMorphs>>,
}

/// Of each mesh. Primitives that differ only in colour share their geometry.
pub fn read(reader: &Reader, is_used: &[bool]) -> Result<Vec<Vec<Part>>, Fault> {
    let meshes = reader.document.meshes.iter().enumerate();
    let primitives = (meshes.filter(|&(index, _)| is_used[index]))
        .flat_map(|(index, mesh)| mesh.primitives.iter().map(move |it| (index, it)));
    let finishes =
        materials::read(reader, primitives.clone().filter_map(|(_, it)| it.material).collect());
    let mut parts: Vec<Vec<Part>> = is_used.iter().map(|_| Vec::new()).collect();
    let (mut shapes, mut total) = (FxHashMap::default(), 0);
    for (index, primitive) in primitives {
        let Primitive { attributes, indices, mode, material, targets, extensions } = primitive;
        let appearance = match material.and_then(|material| finishes.get(&material)) {
            Some(appearance) => appearance.clone(),
            None if attributes.contains_key("COLOR_0") => {
                Appearance::plain(Material::colored(Rgb::WHITE))
            }
            None => Appearance::plain(Material::default()),
        };
        let mapping =
            appearance.mapping.map(|(set, it)| (set, it.to_cols_array().map(f32::to_bits)));
        let draco = extensions.draco.as_ref().map(|draco| draco.buffer_view);
        let key = (attributes, indices, mode, targets, draco, mapping, appearance.is_opaque);
        let shape = match shapes.entry(key) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(new) => new.insert(
                geometry::read(reader, primitive, &appearance)
                    .map_err(|fault| format!("mesh {index}: {fault}"))?,
            ),
        };
        let dressed = shape.as_ref().map(|it| dress(it, appearance.material)).unwrap_or_default();
        total += dressed.len();
        check_objects(total)?;
        parts[index].extend(dressed);
    }
    Ok(parts)
}

fn dress(geometry: &Decoded, material: Material) -> Vec<Part> {
    let part =
        |content, offset, pliancy| Part { bounds: bounds(&content), content, offset, pliancy };
    match geometry {
        Decoded::Surface { mesh, offset, pliancy } => {
            vec![part(
                Content::Geometry { geometry: mesh.clone(), material },
                *offset,
                pliancy.clone(),
            )]
        }
        Decoded::Lines(lines) => (lines.iter())
            .map(|(points, tint)| {
                let color = to_srgb((material.color.linear() * tint.linear()).into());
                part(Content::Line { points: Arc::clone(points), color }, DVec3::ZERO, None)
            })
            .collect(),
    }
}

pub fn check_objects(count: usize) -> Result<(), Fault> {
    if count > MAX_OBJECTS {
        return Err(format!("past the limit of {MAX_OBJECTS} parts and instances"));
    }
    Ok(())
}

/// In its node's space.
pub fn bounds(content: &Content) -> Bounds {
    match content {
        Content::Geometry { geometry, .. } => geometry.bounds(),
        Content::Line { points, .. } => Bounds::of(points.iter().copied()),
        _ => Bounds::EMPTY,
    }
}
