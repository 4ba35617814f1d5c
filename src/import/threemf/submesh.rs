//! Turns a run of an object's triangles into meshes: one for each texture, and one with colours at
//! its vertices for the rest.

use std::ops::Range;
use std::sync::Arc;

use glam::{DVec3, Vec2, Vec3};
use rustc_hash::FxHashMap;

use super::layers::{Baker, Layer, LayerSource, Stack};
use super::model::Object;
use super::properties::{LayerGroup, Paint, Properties, Property};
use super::segmentation::{PaintedTriangle, Subdivision};
use super::slicer::Project;
use crate::asset::{Material, Texture};
use crate::color::Rgb;
use crate::geometry::{Bounds, Mesh, SharedGeometry};

pub struct SubmeshBuilder<'a> {
    pub properties: &'a Properties,
    pub project: &'a Project,
    /// Decodes the texture with an id, or finds that it cannot be had.
    pub textures: &'a mut dyn FnMut(u32) -> Option<Arc<Texture>>,
    pub baker: &'a mut Baker,
    /// How many more triangles partial painting may add to the file.
    pub subdivision_budget: &'a mut usize,
    /// The colour of the triangles that have no paint.
    pub default_color: Rgb,
    /// What could not be shown, in words.
    pub warning: Option<&'static str>,
}

/// What a triangle has at its three corners.
enum Appearance {
    Colors([Rgb; 3]),
    Texture(Arc<Texture>, [Vec2; 3]),
}

struct Submesh {
    mesh: Mesh,
    texture: Option<Arc<Texture>>,
}

const MISSING_PROPERTY: &str = "a colour or material is missing or not supported";

impl SubmeshBuilder<'_> {
    /// Builds the meshes of a `run` of the object's triangles, with `origin` subtracted.
    pub fn build(
        &mut self,
        object: &Object,
        run: Range<usize>,
        origin: DVec3,
    ) -> Vec<(SharedGeometry, Material)> {
        let local = |point: DVec3| (point - origin).as_vec3();
        if run.len() == object.triangles.len()
            && object.paints.is_empty()
            && !object.has_non_finite_points
            && let Appearance::Colors([color, ..]) = self.appearance(object.paint)
        {
            let positions = object.points.iter().copied().map(local).collect();
            let mesh = Mesh::new(positions, object.triangles.clone());
            return vec![(mesh.into(), Material::colored(color))];
        }
        let triangles = || object.painted_triangles(run.clone());
        let whole = self.group(triangles(), |index| local(object.points[index as usize]));
        let mut meshes: Vec<_> = whole.into_iter().map(Submesh::finish).collect();
        if triangles().any(|(_, paint)| matches!(paint, Paint::Partial(_))) {
            // Only the triangles without a texture are split, and their mesh comes first.
            let untextured: Vec<_> = triangles()
                .filter(|&(_, paint)| matches!(self.appearance(paint), Appearance::Colors(_)))
                .collect();
            let Object { points, trees, .. } = object;
            match Subdivision::new(points, untextured.into_iter(), trees, self.subdivision_budget) {
                Some(split) => {
                    let position = |index| local(split.point(points, index));
                    let (geometry, material) =
                        self.group(split.triangles.iter().copied(), position).remove(0).finish();
                    meshes[0] = (geometry.drawn_for(&meshes[0].0), material);
                }
                None => self.warning = Some("partly painted triangles are past their limit"),
            }
        }
        meshes
    }

    /// Sorts triangles into a mesh for each texture. The one without a texture comes first.
    fn group(
        &mut self,
        triangles: impl Iterator<Item = PaintedTriangle>,
        position: impl Fn(u32) -> Vec3,
    ) -> Vec<Submesh> {
        let mut submeshes = vec![Submesh { mesh: Mesh::default(), texture: None }];
        let mut by_texture = FxHashMap::default();
        // A vertex is duplicated for each set of attributes that its triangles give it.
        let mut copies = FxHashMap::default();
        for (corners, paint) in triangles {
            let (submesh, colors, uvs) = match self.appearance(paint) {
                Appearance::Colors(colors) => (0, colors, [Vec2::ZERO; 3]),
                Appearance::Texture(texture, uvs) => {
                    let submesh = *by_texture.entry(Arc::as_ptr(&texture)).or_insert_with(|| {
                        submeshes.push(Submesh { mesh: Mesh::default(), texture: Some(texture) });
                        submeshes.len() as u32 - 1
                    });
                    (submesh, [Rgb::WHITE; 3], uvs)
                }
            };
            let Submesh { mesh, texture } = &mut submeshes[submesh as usize];
            let triangle = [0, 1, 2].map(|corner| {
                let (vertex, uv) = (corners[corner], uvs[corner]);
                let Rgb([red, green, blue]) = colors[corner];
                let attributes = (submesh, [red, green, blue], uv.to_array().map(f32::to_bits));
                *copies.entry((vertex, attributes)).or_insert_with(|| {
                    mesh.positions.push(position(vertex));
                    match texture {
                        Some(_) => mesh.uvs.push(uv),
                        None => mesh.colors.push([red, green, blue, u8::MAX]),
                    }
                    mesh.positions.len() as u32 - 1
                })
            });
            mesh.triangles.push(triangle);
        }
        submeshes.retain(|submesh| !submesh.mesh.triangles.is_empty());
        submeshes
    }

    fn appearance(&mut self, paint: Paint) -> Appearance {
        let uniform = |color| Appearance::Colors([color; 3]);
        let stated = match paint {
            Paint::None | Paint::Partial(_) => None,
            Paint::Filament(number) => self.project.color_of(number).map(uniform),
            Paint::Group(group, indices) => match self.properties.layer_group(group) {
                Some(layers) => self.layered(layers, indices),
                None => self.plain(group, indices),
            },
        };
        stated.unwrap_or(uniform(self.default_color))
    }

    fn plain(&mut self, group: u32, indices: [u32; 3]) -> Option<Appearance> {
        Some(match self.source(group, indices.map(Some))? {
            LayerSource::Colors(colors) => {
                Appearance::Colors(colors.map(|color| Rgb::from_channels(color.truncate().into())))
            }
            LayerSource::Texture { texture, uvs, .. } => Appearance::Texture(texture, uvs),
        })
    }

    /// Blends a triangle's layers. One that is missing is left out.
    fn layered(&mut self, group: &LayerGroup, entries: [u32; 3]) -> Option<Appearance> {
        let mut stack = Stack { layers: Vec::new(), starts_with_material: false };
        for (at, &(id, method)) in group.layers.iter().enumerate() {
            if let Some(source) = self.source(id, entries.map(|entry| group.index(entry, at))) {
                stack.starts_with_material |= at == 0 && group.starts_with_material;
                stack.layers.push(Layer { source, method });
            }
        }
        if group.layers.is_empty() {
            self.warning = Some(MISSING_PROPERTY);
        }
        if stack.layers.is_empty() {
            return None;
        }
        let colors = stack.corner_colors();
        Some(match self.baker.bake(stack) {
            Some((texture, uvs)) => Appearance::Texture(texture, uvs),
            None => Appearance::Colors(colors),
        })
    }

    /// Looks up a triangle's corners in a group that has no layers. A corner whose entry is missing
    /// takes another's.
    fn source(&mut self, group: u32, indices: [Option<u32>; 3]) -> Option<LayerSource> {
        let found = indices.map(|index| self.properties.get(group, index?));
        if found.iter().any(Option::is_none) {
            self.warning = Some(MISSING_PROPERTY);
        }
        Some(match found.into_iter().flatten().next()? {
            Property::Color(color, alpha) => LayerSource::Colors(found.map(|it| match it {
                Some(Property::Color(own, alpha)) => own.channels().extend(alpha.into()),
                _ => color.channels().extend(alpha.into()),
            })),
            Property::Texel { texture: id, uv } => LayerSource::Texture {
                texture: (self.textures)(id)?,
                tiles: self.properties.textures.get(&id)?.tiles,
                uvs: found
                    .map(|it| if let Some(Property::Texel { uv, .. }) = it { uv } else { uv }),
            },
        })
    }
}

impl Submesh {
    /// Moves a colour that all vertices share into the material.
    fn finish(self) -> (SharedGeometry, Material) {
        let Self { mut mesh, texture } = self;
        mesh.bounds = Bounds::of(mesh.positions.iter().copied());
        let mut color = Rgb::WHITE;
        if let Some(&first @ [red, green, blue, _]) = mesh.colors.first()
            && mesh.colors.iter().all(|&other| other == first)
        {
            color = Rgb([red, green, blue]);
            mesh.colors = Vec::new();
        }
        (mesh.into(), Material { texture, ..Material::colored(color) })
    }
}
