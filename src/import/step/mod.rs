//! STEP (AP203, AP214 and AP242): the solids and shells of a part or an assembly, in millimetres.
//!
//! It is read here because no released crate closes the solids of most real files: the best does so
//! for 34 of 57, and brings 200 crates with it. Only the clipping of ears is left to a crate.

mod assembly;
mod curve;
mod entity;
mod exchange;
mod face;
mod outline;
mod solid;
mod spline;
mod style;
mod surface;
#[cfg(test)]
mod tests;
mod triangulation;
mod units;

use std::collections::hash_map::Entry;
use std::sync::Arc;

use glam::{DAffine3, DVec3};
use rustc_hash::FxHashMap;

use self::assembly::Occurrence;
use self::entity::Entity;
use self::exchange::Exchange;
use self::solid::Solid;
use super::diagnostic::Cause;
use super::source::decode;
use super::{Diagnostic, Importer, Source, limits, origin};
use crate::asset::{Asset, Content, Material, Node, Object};
use crate::color::Rgb;
use crate::geometry::{Axes, LineSet, Mesh, Up};

const EDGE_COLOR: Rgb = Rgb::hex(0x1c2330);

pub fn recognises(start: &[u8], _length: u64) -> bool {
    decode(start).trim_start().starts_with("ISO-10303-21")
}

pub fn load(source: &Source, importer: &mut Importer) -> Result<Asset, Diagnostic> {
    let text = decode(&source.read(limits::WHOLE_FILE_BYTES)?).replace(['\r', '\n'], "");
    let read = Exchange::parse(&text).and_then(|file| read(&file, &source.object_name(b"")));
    let (asset, failures) = read.map_err(|cause| source.diagnostic(cause))?;
    if asset.objects.is_empty() {
        let none =
            "it has no solid or shell; it may hold only curves or a mesh, or refer to other files";
        return Err(source.diagnostic(failures.first().map_or(none, String::as_str)));
    }
    if let Some(first) = failures.first() {
        let count = failures.len();
        importer.warn(source.diagnostic(format_args!(
            "left out {count} face{} ({first})",
            if count == 1 { "" } else { "s" }
        )));
    }
    Ok(asset)
}

/// A solid as it is drawn, in millimetres from `origin`.
struct Body {
    origin: DVec3,
    surface: Content,
    edges: Content,
}

/// Returns the model, and why each missing face is missing.
fn read(file: &Exchange, file_name: &str) -> Result<(Asset, Vec<Cause>), Cause> {
    let occurrences = assembly::occurrences(Entity::all(file))?;
    let colors = style::colors(Entity::all(file));
    let (mut bodies, mut failures, mut triangles) = (FxHashMap::default(), Vec::new(), 0);
    for Occurrence { solid: item, units, .. } in &occurrences {
        let body = match bodies.entry(item.id()) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(unknown) => {
                let mut solid = Solid::new(*item, units.radians)?;
                failures.append(&mut solid.failures);
                let mut points = solid.faces.iter().flat_map(|(face, _)| &face.points);
                if points.any(|it| it.abs().max_element() * units.millimetres > limits::COORDINATE)
                {
                    return Err(item.fault("lies out of range"));
                }
                unknown.insert(Body::new(&solid, units.millimetres, |[face, shell]| {
                    [face, shell, item.id()].iter().find_map(|id| colors.get(id)).copied()
                }))
            }
        };
        triangles += body.as_ref().map_or(0, |body| body.surface.triangle_count());
        limits::check_model(triangles, 0)?;
    }

    let placed =
        || occurrences.iter().filter_map(|it| Some((it, bodies[&it.solid.id()].as_ref()?)));
    let corners = placed().flat_map(|(it, body)| {
        let bounds = body.surface.bounds(glam::Affine3A::IDENTITY);
        [bounds.min, bounds.max]
            .map(|corner| it.transform.transform_point3(body.origin + corner.as_dvec3()))
    });
    let origin = origin::choose(corners);
    let mut asset = Asset { unit: Some("mm"), ..Asset::model(Axes { origin, up: Up::Z }) };
    let mut edges = Vec::new();
    let names = part_names(
        &placed()
            .map(|(it, _)| it.products.last().map_or(file_name, |name| name))
            .collect::<Vec<_>>(),
    );
    for ((occurrence, body), name) in placed().zip(names) {
        let transform = DAffine3::from_translation(-origin)
            * occurrence.transform
            * DAffine3::from_translation(body.origin);
        if !transform.translation.abs().cmple(DVec3::splat(limits::COORDINATE)).all() {
            return Err(occurrence.solid.fault("lies out of range"));
        }
        let node = asset.add_node(Node { transform: transform.as_affine3a(), ..Node::default() });
        let groups: Arc<[_]> =
            occurrence.products.iter().filter(|&it| *it != name).cloned().collect();
        let with_part = groups.iter().chain([&name]).cloned().collect();
        edges.push(Object {
            groups: with_part,
            starts_hidden: true,
            ..Object::new("edges", node, body.edges.clone())
        });
        asset.objects.push(Object { groups, ..Object::new(name, node, body.surface.clone()) });
    }
    asset.objects.append(&mut edges);
    Ok((asset, failures))
}

/// Numbers the names that occur more than once.
fn part_names(names: &[&str]) -> Vec<Arc<str>> {
    let (mut totals, mut counts) =
        (FxHashMap::<&str, usize>::default(), FxHashMap::<&str, usize>::default());
    names.iter().for_each(|name| *totals.entry(name).or_default() += 1);
    let numbered = names.iter().map(|&name| {
        let count = counts.entry(name).or_default();
        *count += 1;
        if totals[name] > 1 { format!("{name} {count}").into() } else { name.into() }
    });
    numbered.collect()
}

impl Body {
    /// `color_of` takes the numbers of a face and its shell. A solid without triangles has no body.
    fn new(
        solid: &Solid,
        millimetres: f64,
        color_of: impl Fn([u64; 2]) -> Option<Rgb>,
    ) -> Option<Self> {
        let points = solid.faces.iter().flat_map(|(face, _)| &face.points);
        let origin = origin::choose(points.map(|point| point * millimetres));
        let local = |point: &DVec3| (point * millimetres - origin).as_vec3();
        let colors: Vec<Option<Rgb>> = solid.faces.iter().map(|&(_, ids)| color_of(ids)).collect();
        let is_plain = colors.iter().all(|color| *color == colors[0]);
        let (mut mesh, usual) = (Mesh::default(), Material::default().color);
        for ((face, _), color) in solid.faces.iter().zip(&colors) {
            let first = mesh.positions.len() as u32;
            mesh.positions.extend(face.points.iter().map(local));
            mesh.normals.extend(face.normals.iter().map(|normal| normal.as_vec3()));
            mesh.triangles.extend(
                face.triangles.iter().map(|triangle| triangle.map(|corner| first + corner)),
            );
            if !is_plain {
                let Rgb([red, green, blue]) = color.unwrap_or(usual);
                mesh.colors.resize(mesh.positions.len(), [red, green, blue, 255]);
            }
        }
        if mesh.triangles.is_empty() {
            return None;
        }
        let material =
            Material::colored(if is_plain { colors[0].unwrap_or(usual) } else { Rgb::WHITE });
        let mesh = Mesh {
            normals: mesh.normals,
            colors: mesh.colors,
            ..Mesh::new(mesh.positions, mesh.triangles)
        };

        let edges = Content::model_lines(
            LineSet::of_polylines(solid.edges.iter().map(|edge| edge.iter().map(local))),
            EDGE_COLOR,
        );
        Some(Self { origin, surface: Content::Geometry { geometry: mesh.into(), material }, edges })
    }
}
