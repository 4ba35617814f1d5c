//! Makes an object for each primitive of each instance of each node's mesh. A primitive is decoded
//! once and shared by its instances, so instancing costs no vertices.

use std::collections::hash_map::Entry;
use std::sync::Arc;

use glam::{Affine3A, DAffine3, DVec3, Mat4};
use rustc_hash::FxHashMap;

use super::accessor::Accessor;
use super::animation::Clip;
use super::hierarchy::{self, Hierarchy};
use super::materials::{self, Appearance};
use super::primitive::{self, Decoded};
use super::reader::Reader;
use super::schema::{self, Instancing, Primitive, Uint};
use crate::asset::{Asset, Content, Deformation, Joint, Material, Object, SkinAndMorphs, Track};
use crate::color::Rgb;
use crate::geometry::{Axes, Bounds, SharedGeometry};
use crate::import::diagnostic::Cause;
use crate::import::limits;

struct ObjectBuilder<'a> {
    reader: &'a Reader<'a>,
    clip: &'a Clip,
    hierarchy: &'a mut Hierarchy,
    asset: Asset,
    triangles: usize,
    vertices: usize,
}

/// Builds an asset with the objects and their deformations. Their nodes stay in `hierarchy`.
pub fn attach<'a>(
    reader: &'a Reader,
    clip: &'a Clip,
    hierarchy: &'a mut Hierarchy,
) -> Result<Asset, Cause> {
    let document = reader.document;
    let mesh_nodes: Vec<_> =
        hierarchy.shown.iter().filter_map(|&it| Some((it, document.nodes[it.0].mesh?))).collect();
    let mut is_used = vec![false; document.meshes.len()];
    for (_, mesh) in &mesh_nodes {
        mesh.lookup(&is_used, "mesh")?;
        is_used[mesh.0] = true;
    }
    let drawables = read_drawables(reader, &is_used)?;
    let asset = Asset::model(Axes::default());
    let mut builder = ObjectBuilder { reader, clip, hierarchy, asset, triangles: 0, vertices: 0 };
    for (node, mesh) in mesh_nodes {
        let attached = builder.attach(node, &document.meshes[mesh.0], &drawables[mesh.0]);
        attached.map_err(|cause| format!("node {node}: {cause}"))?;
    }
    Ok(builder.asset)
}

impl ObjectBuilder<'_> {
    fn attach(
        &mut self,
        index: Uint,
        mesh: &schema::Mesh,
        drawables: &[Drawable],
    ) -> Result<(), Cause> {
        if drawables.is_empty() {
            return Ok(());
        }
        let node = &self.reader.document.nodes[index.0];
        let id = self.hierarchy.id(index)?;
        let name = [&node.name, &mesh.name].into_iter().flatten().find(|name| !name.is_empty());
        let name: Arc<str> =
            self.reader.source.object_name(name.map_or(b"", |it| it.as_bytes())).into();
        let instances = match &node.extensions.instancing {
            Some(instancing) => read_instances(self.reader, instancing)?,
            None => vec![DAffine3::IDENTITY],
        };
        self.count(drawables, instances.len())?;
        let joints = node.skin.map_or(Ok(Vec::new()), |skin| self.joints(skin))?;
        let weights = self.weights(index, mesh)?;
        for instance in &instances {
            for drawable in drawables {
                let inner = *instance * DAffine3::from_translation(drawable.offset);
                let node = if inner == DAffine3::IDENTITY {
                    id
                } else {
                    self.hierarchy.add(Some(id), inner)
                };
                let is_skinned =
                    drawable.skin_and_morphs.as_ref().is_some_and(|it| !it.influences.is_empty());
                let joints = if is_skinned { &joints[..] } else { &[] };
                let (anchor, inner) = (joints.first())
                    .map_or((node, Affine3A::IDENTITY), |it| (it.node, it.inverse_bind));
                self.hierarchy.extend_bounds(anchor, inner.as_daffine3(), drawable.bounds);
                if let (Some(mesh), Some(skin_and_morphs)) =
                    (drawable.content.geometry(), &drawable.skin_and_morphs)
                {
                    self.add_deformation(mesh, skin_and_morphs, &weights, joints)?;
                }
                self.asset.objects.push(Object::new(
                    Arc::clone(&name),
                    node,
                    drawable.content.clone(),
                ));
            }
        }
        Ok(())
    }

    /// Counts `copies` instances of the drawables against the limits, before any is made.
    fn count(&mut self, drawables: &[Drawable], copies: usize) -> Result<(), Cause> {
        check_objects(
            drawables.len().saturating_mul(copies).saturating_add(self.asset.objects.len()),
        )?;
        for drawable in drawables {
            let (triangles, vertices) = match &drawable.content {
                Content::Geometry { geometry, .. } => {
                    (geometry.triangles().len(), geometry.positions().len())
                }
                Content::Line { lines, .. } => (0, lines.positions.len().max(lines.segments.len())),
                _ => (0, 0),
            };
            self.triangles += triangles * copies;
            self.vertices += vertices * copies;
            limits::check_model(self.triangles, self.vertices)?;
        }
        Ok(())
    }

    fn add_deformation(
        &mut self,
        rest: &SharedGeometry,
        skin_and_morphs: &Arc<SkinAndMorphs>,
        weights: &Arc<[Track<f32>]>,
        joints: &[Joint],
    ) -> Result<(), Cause> {
        if joints.is_empty() && weights.is_empty() {
            return Ok(());
        }
        let morph_deltas: usize =
            skin_and_morphs.targets.iter().map(|target| target.len() + 1).sum();
        let vertices = rest.positions().len().max(skin_and_morphs.influences.len());
        self.reader
            .charge_elements(vertices + rest.triangles().len() + morph_deltas + 8 * joints.len())?;
        let last = skin_and_morphs.influences.iter().map(|it| usize::from(it.joint)).max();
        if let Some(last) = last
            && !joints.is_empty()
        {
            Uint(last).lookup(joints, "joint")?;
        }
        self.asset.deformations.push(Deformation {
            object: self.asset.objects.len(),
            bind_pose: rest.clone(),
            data: Arc::clone(skin_and_morphs),
            weights: Arc::clone(weights),
            period: self.clip.period,
            joints: joints.to_vec(),
        });
        Ok(())
    }

    fn joints(&self, skin: Uint) -> Result<Vec<Joint>, Cause> {
        let skin = skin.lookup(&self.reader.document.skins, "skin")?;
        self.reader.charge_elements(skin.joints.len())?;
        let matrices = match skin.inverse_bind_matrices {
            Some(index) => Accessor::open(self.reader, index)?.gather(0..skin.joints.len())?,
            None => vec![Mat4::IDENTITY.to_cols_array(); skin.joints.len()],
        };
        let joint = |(&node, matrix)| {
            let inverse_bind = Affine3A::from_mat4(Mat4::from_cols_array(matrix));
            Ok(Joint { node: self.hierarchy.id(node)?, inverse_bind })
        };
        skin.joints.iter().zip(&matrices).map(joint).collect()
    }

    fn weights(&self, node: Uint, mesh: &schema::Mesh) -> Result<Arc<[Track<f32>]>, Cause> {
        if let Some(tracks) = self.clip.nodes.get(&node).and_then(|it| it.weights.clone()) {
            return Ok(tracks);
        }
        let own = self.reader.document.nodes[node.0].weights.as_ref();
        let fixed = own.or(mesh.weights.as_ref()).map_or(&[][..], Vec::as_slice);
        self.reader.charge_elements(8 * fixed.len())?;
        Ok(fixed.iter().copied().map(Track::constant).collect())
    }
}

/// Reads the transform from each `EXT_mesh_gpu_instancing` instance to its node's space.
fn read_instances(
    reader: &Reader,
    Instancing { attributes }: &Instancing,
) -> Result<Vec<DAffine3>, Cause> {
    let Some(&any) = attributes.values().next() else { return Ok(vec![DAffine3::IDENTITY]) };
    let count = Accessor::open(reader, any)?.count;
    check_objects(count)?;
    let scales = column(reader, attributes.get("SCALE"), count, [1.0; 3])?;
    let rotations = column(reader, attributes.get("ROTATION"), count, [0.0, 0.0, 0.0, 1.0])?;
    let translations = column(reader, attributes.get("TRANSLATION"), count, [0.0; 3])?;
    let join = |((scale, rotation), translation): (([f64; 3], _), [f64; 3])| {
        let rotation = hierarchy::rotation(rotation);
        DAffine3::from_scale_rotation_translation(scale.into(), rotation, translation.into())
    };
    Ok(scales.zip(rotations).zip(translations).map(join).collect())
}

fn column<const N: usize>(
    reader: &Reader,
    index: Option<&Uint>,
    count: usize,
    default: [f32; N],
) -> Result<impl Iterator<Item = [f64; N]> + use<N>, Cause> {
    let values = match index {
        Some(&index) => Accessor::open(reader, index)?.gather(0..count)?,
        None => vec![default; count],
    };
    Ok(values.into_iter().map(|value| value.map(f64::from)))
}

/// The most objects in a model, counting each instance. Instancing multiplies them, so the file's
/// size does not bound them; this is a round figure that `docs/formats/gltf.md` promises.
const MAX_OBJECTS: usize = 1_000_000;

/// A primitive with its material, ready to be instanced wherever its mesh is used.
struct Drawable {
    pub content: Content,
    pub bounds: Bounds,
    pub offset: DVec3,
    pub skin_and_morphs: Option<Arc<SkinAndMorphs>>,
}

/// Reads the drawables of each used mesh. Primitives that differ only in colour share their
/// geometry.
fn read_drawables(reader: &Reader, is_used: &[bool]) -> Result<Vec<Vec<Drawable>>, Cause> {
    let meshes = reader.document.meshes.iter().enumerate();
    let primitives = (meshes.filter(|&(index, _)| is_used[index]))
        .flat_map(|(index, mesh)| mesh.primitives.iter().map(move |it| (index, it)));
    let appearances =
        materials::read(reader, primitives.clone().filter_map(|(_, it)| it.material).collect());
    let mut drawables: Vec<Vec<Drawable>> = is_used.iter().map(|_| Vec::new()).collect();
    let mut shapes = FxHashMap::default();
    let mut total = 0;
    for (index, primitive) in primitives {
        let Primitive { attributes, indices, mode, material, targets, extensions } = primitive;
        let appearance = match material.and_then(|material| appearances.get(&material)) {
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
                primitive::decode(reader, primitive, &appearance)
                    .map_err(|cause| format!("mesh {index}: {cause}"))?,
            ),
        };
        if let Some(shape) = shape {
            total += 1;
            check_objects(total)?;
            drawables[index].push(with_material(shape, appearance.material));
        }
    }
    Ok(drawables)
}

fn with_material(geometry: &Decoded, material: Material) -> Drawable {
    let drawable = |content, offset, skin_and_morphs| Drawable {
        bounds: bounds(&content),
        content,
        offset,
        skin_and_morphs,
    };
    match geometry {
        Decoded::Surface { mesh, offset, skin_and_morphs } => {
            let content = Content::Geometry { geometry: mesh.clone(), material };
            drawable(content, *offset, skin_and_morphs.clone())
        }
        Decoded::Lines(lines) => {
            drawable(Content::model_lines(Arc::clone(lines), material.color), DVec3::ZERO, None)
        }
    }
}

fn check_objects(count: usize) -> Result<(), Cause> {
    if count > MAX_OBJECTS {
        return Err(format!("past the limit of {MAX_OBJECTS} parts and instances"));
    }
    Ok(())
}

/// Returns the bounds of `content` in its node's space.
pub fn bounds(content: &Content) -> Bounds {
    match content {
        Content::Geometry { geometry, .. } => geometry.bounds(),
        Content::Line { lines, .. } => lines.bounds,
        _ => Bounds::EMPTY,
    }
}
