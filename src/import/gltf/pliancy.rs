//! A primitive's morph targets and the joints that pull on its vertices.

use glam::Vec3;

use super::Fault;
use super::accessor::Accessor;
use super::geometry::Vertices;
use super::schema::Attributes;
use crate::asset::{Influence, MorphDelta, SkinAndMorphs};

/// `None` for a rigid primitive.
pub fn read(vertices: &Vertices) -> Result<Option<SkinAndMorphs>, Fault> {
    let targets = vertices.primitive.targets.iter().map(|target| shifts(vertices, target));
    let targets: Vec<_> = targets.collect::<Result<_, _>>()?;
    let influences = influences(vertices)?;
    Ok((!targets.is_empty() || !influences.is_empty())
        .then_some(SkinAndMorphs { targets, influences }))
}

/// Only of the vertices that move: most targets of a face leave most of it alone.
fn shifts(vertices: &Vertices, target: &Attributes) -> Result<Vec<MorphDelta>, Fault> {
    let open = |name: &str| target.get(name).map(|&index| Accessor::open(vertices.reader, index));
    let positions = open("POSITION").map_or(Ok(Vec::new()), |it| it?.pick(vertices.used()))?;
    let normals = open("NORMAL").map_or(Ok(Vec::new()), |it| it?.pick_any(vertices.used()))?;
    let shift = |vertex: usize| {
        let [position, normal] =
            [&positions, &normals].map(|all| all.get(vertex).map_or(Vec3::ZERO, |&it| it.into()));
        let moves = position != Vec3::ZERO || normal != Vec3::ZERO;
        moves.then_some(MorphDelta { vertex: vertex as u32, position, normal })
    };
    Ok((0..positions.len().max(normals.len())).filter_map(shift).collect())
}

fn influences(vertices: &Vertices) -> Result<Vec<Influence>, Fault> {
    let mut sets = Vec::new();
    while let Some(joints) = vertices.attribute(&format!("JOINTS_{}", sets.len()))?
        && let Some(weights) = vertices.attribute(&format!("WEIGHTS_{}", sets.len()))?
    {
        sets.push((joints.pick::<4>(vertices.used())?, weights.pick::<4>(vertices.used())?));
    }
    let mut influences = Vec::with_capacity(vertices.used().len() * sets.len() * 4);
    for vertex in (0..vertices.used().len()).filter(|_| !sets.is_empty()) {
        let pairs = sets
            .iter()
            .flat_map(|(joints, weights)| joints[vertex].into_iter().zip(weights[vertex]));
        let total: f32 = pairs.clone().map(|(_, weight)| weight.max(0.0)).sum();
        let first = influences.len();
        // Beside a weight of zero, exporters leave any number for the joint.
        influences.extend(pairs.map(|(joint, weight)| match weight > 0.0 {
            true => Influence { joint: joint as u16, weight: weight / total },
            false => Influence::default(),
        }));
        if total == 0.0 {
            influences[first].weight = 1.0;
        }
    }
    Ok(influences)
}
