//! An object for each primitive of each instance of each node's mesh.

use std::sync::Arc;

use glam::{Affine3A, DAffine3, Mat4};

use super::accessor::Accessor;
use super::clip::Clip;
use super::parts::{self, Part, check_objects};
use super::reader::Reader;
use super::schema::{self, Whole};
use super::tree::Tree;
use super::{Fault, instances};
use crate::asset::{Asset, Content, Deformation, Joint, Object, SkinAndMorphs, Track};
use crate::geometry::{Axes, SharedGeometry};
use crate::import::limits;

struct Hanger<'a> {
    reader: &'a Reader<'a>,
    clip: &'a Clip,
    tree: &'a mut Tree,
    scene: Asset,
    triangles: usize,
    vertices: usize,
}

/// The objects and how they deform. Their nodes are still in the `tree`.
pub fn hang<'a>(reader: &'a Reader, clip: &'a Clip, tree: &'a mut Tree) -> Result<Asset, Fault> {
    let document = reader.document;
    let bearers: Vec<_> =
        tree.shown.iter().filter_map(|&it| Some((it, document.nodes[it.0].mesh?))).collect();
    let mut is_used = vec![false; document.meshes.len()];
    for (_, mesh) in &bearers {
        mesh.among(&is_used, "mesh")?;
        is_used[mesh.0] = true;
    }
    let parts = parts::read(reader, &is_used)?;
    let scene = Asset::model(Axes::default());
    let mut hanger = Hanger { reader, clip, tree, scene, triangles: 0, vertices: 0 };
    for (node, mesh) in bearers {
        let hung = hanger.hang(node, &document.meshes[mesh.0], &parts[mesh.0]);
        hung.map_err(|fault| format!("node {node}: {fault}"))?;
    }
    Ok(hanger.scene)
}

impl Hanger<'_> {
    fn hang(&mut self, index: Whole, mesh: &schema::Mesh, parts: &[Part]) -> Result<(), Fault> {
        if parts.is_empty() {
            return Ok(());
        }
        let (node, id) = (&self.reader.document.nodes[index.0], self.tree.id(index)?);
        let name = [&node.name, &mesh.name].into_iter().flatten().find(|name| !name.is_empty());
        let name: Arc<str> =
            self.reader.source.name_of_part(name.map_or(b"", |it| it.as_bytes())).into();
        let instances = match &node.extensions.instancing {
            Some(instancing) => instances::read(self.reader, instancing)?,
            None => vec![DAffine3::IDENTITY],
        };
        self.count(parts, instances.len())?;
        let joints = node.skin.map_or(Ok(Vec::new()), |skin| self.joints(skin))?;
        let weights = self.weights(index, mesh)?;
        for (instance, part) in
            instances.iter().flat_map(|it| parts.iter().map(move |part| (it, part)))
        {
            let inner = *instance * DAffine3::from_translation(part.offset);
            let node =
                if inner == DAffine3::IDENTITY { id } else { self.tree.add(Some(id), inner) };
            let is_skinned = part.pliancy.as_ref().is_some_and(|it| !it.influences.is_empty());
            let joints = if is_skinned { &joints[..] } else { &[] };
            let (anchor, inner) = (joints.first())
                .map_or((node, Affine3A::IDENTITY), |it| (it.node, it.inverse_bind));
            self.tree.cover(anchor, inner.as_daffine3(), part.bounds);
            if let (Some(mesh), Some(pliancy)) = (part.content.geometry(), &part.pliancy) {
                self.deform_next(mesh, pliancy, &weights, joints)?;
            }
            self.scene.objects.push(Object::new(Arc::clone(&name), node, part.content.clone()));
        }
        Ok(())
    }

    /// Checks the limits before so many `copies` are made.
    fn count(&mut self, parts: &[Part], copies: usize) -> Result<(), Fault> {
        check_objects(parts.len().saturating_mul(copies).saturating_add(self.scene.objects.len()))?;
        for part in parts {
            let (triangles, vertices) = match &part.content {
                Content::Geometry { geometry, .. } => {
                    (geometry.triangles().len(), geometry.positions().len())
                }
                Content::Line { points, .. } => (0, points.len()),
                _ => (0, 0),
            };
            self.triangles += triangles * copies;
            self.vertices += vertices * copies;
            limits::check_model(self.triangles, self.vertices)?;
        }
        Ok(())
    }

    fn deform_next(
        &mut self,
        rest: &SharedGeometry,
        pliancy: &Arc<SkinAndMorphs>,
        weights: &Arc<[Track<f32>]>,
        joints: &[Joint],
    ) -> Result<(), Fault> {
        if joints.is_empty() && weights.is_empty() {
            return Ok(());
        }
        let shifts: usize = pliancy.targets.iter().map(|target| target.len() + 1).sum();
        let vertices = rest.positions().len().max(pliancy.influences.len());
        self.reader.afford(vertices + rest.triangles().len() + shifts + 8 * joints.len())?;
        let last = pliancy.influences.iter().map(|it| usize::from(it.joint)).max();
        if let Some(last) = last.filter(|_| !joints.is_empty()) {
            Whole(last).among(joints, "joint")?;
        }
        self.scene.deformations.push(Deformation {
            object: self.scene.objects.len(),
            bind_pose: rest.clone(),
            data: Arc::clone(pliancy),
            weights: Arc::clone(weights),
            period: self.clip.period,
            joints: joints.to_vec(),
        });
        Ok(())
    }

    fn joints(&self, skin: Whole) -> Result<Vec<Joint>, Fault> {
        let skin = skin.among(&self.reader.document.skins, "skin")?;
        self.reader.afford(skin.joints.len())?;
        let matrices = match skin.inverse_bind_matrices {
            Some(index) => Accessor::open(self.reader, index)?.pick(0..skin.joints.len())?,
            None => vec![Mat4::IDENTITY.to_cols_array(); skin.joints.len()],
        };
        let joint = |(&node, matrix)| {
            let inverse_bind = Affine3A::from_mat4(Mat4::from_cols_array(matrix));
            Ok(Joint { node: self.tree.id(node)?, inverse_bind })
        };
        skin.joints.iter().zip(&matrices).map(joint).collect()
    }

    fn weights(&self, node: Whole, mesh: &schema::Mesh) -> Result<Arc<[Track<f32>]>, Fault> {
        if let Some(tracks) = self.clip.nodes.get(&node).and_then(|it| it.weights.clone()) {
            return Ok(tracks);
        }
        let own = self.reader.document.nodes[node.0].weights.as_ref();
        let fixed = own.or(mesh.weights.as_ref()).map_or(&[][..], Vec::as_slice);
        self.reader.afford(8 * fixed.len())?;
        Ok(fixed.iter().copied().map(Track::constant).collect())
    }
}
