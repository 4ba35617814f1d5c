//! Makes meshes of an object's triangles: one for each texture, and one for the rest.

use std::collections::BTreeMap;
use std::ops::Range;

use glam::{DVec3, Vec2};
use rustc_hash::FxHashMap;

use super::model::Object;
use super::properties::{Paint, Properties, Property};
use super::slicer::Project;
use crate::color::Rgb;
use crate::geometry::{Bounds, Mesh};

pub struct Submesh {
    pub mesh: Mesh,
    pub color: Rgb,
    pub texture: Option<u32>,
}

pub struct Painter<'a> {
    pub properties: &'a Properties,
    pub project: &'a Project,
    /// Of whatever has no paint.
    pub bare: Rgb,
    /// Whether a triangle has asked for a property that is not there.
    pub has_missed: bool,
}

impl Painter<'_> {
    /// Of a run of the object's triangles, with `origin` subtracted.
    pub fn pieces(&mut self, object: &Object, run: Range<usize>, origin: DVec3) -> Vec<Submesh> {
        let position = |point: &DVec3| (point - origin).as_vec3();
        if run.len() == object.triangles.len()
            && object.paints.is_empty()
            && let Property::Color(color) = self.property(object.paint, 0)
        {
            let mesh =
                Mesh::new(object.points.iter().map(position).collect(), object.triangles.clone());
            return vec![Submesh { mesh, color, texture: None }];
        }
        // A vertex is repeated for each look that its triangles give it.
        let (mut meshes, mut copies) = (BTreeMap::<_, Mesh>::new(), FxHashMap::default());
        for index in run {
            let paint = object.paints.get(index).copied().unwrap_or(object.paint);
            let properties = [0, 1, 2].map(|corner| self.property(paint, corner));
            let texture = match properties[0] {
                Property::Texel { texture, .. } => Some(texture),
                Property::Color(_) => None,
            };
            let mesh = meshes.entry(texture).or_default();
            let triangle = [0, 1, 2].map(|corner| {
                let vertex = object.triangles[index][corner];
                let (Rgb([red, green, blue]), uv) = match properties[corner] {
                    Property::Color(color) => (color, Vec2::ZERO),
                    Property::Texel { uv, .. } => (self.bare, uv),
                };
                let look = (texture, [red, green, blue], uv.to_array().map(f32::to_bits));
                *copies.entry((vertex, look)).or_insert_with(|| {
                    mesh.positions.push(position(&object.points[vertex as usize]));
                    match texture {
                        Some(_) => mesh.uvs.push(uv),
                        None => mesh.colors.push([red, green, blue, u8::MAX]),
                    }
                    mesh.positions.len() as u32 - 1
                })
            });
            mesh.triangles.push(triangle);
        }
        meshes.into_iter().map(|(texture, mesh)| Submesh::new(mesh, texture)).collect()
    }

    fn property(&mut self, paint: Paint, corner: usize) -> Property {
        let property = match paint {
            Paint::None => None,
            Paint::Filament(number) => self.project.color_of(number).map(Property::Color),
            Paint::Group(group, indices) => {
                let property = self.properties.get(group, indices[corner]);
                self.has_missed |= property.is_none();
                property
            }
        };
        property.unwrap_or(Property::Color(self.bare))
    }
}

impl Submesh {
    fn new(mut mesh: Mesh, texture: Option<u32>) -> Self {
        mesh.bounds = Bounds::of(mesh.positions.iter().copied());
        let mut color = Rgb::WHITE;
        if let Some(&first @ [red, green, blue, _]) = mesh.colors.first()
            && mesh.colors.iter().all(|&other| other == first)
        {
            (color, mesh.colors) = (Rgb([red, green, blue]), Vec::new());
        }
        Self { mesh, color, texture }
    }
}
