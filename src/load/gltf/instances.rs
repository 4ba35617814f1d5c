//! The copies of a node's mesh that `EXT_mesh_gpu_instancing` asks for.

use glam::DAffine3;

use super::accessor::Accessor;
use super::asset::Asset;
use super::parts::check_objects;
use super::schema::{Instancing, Whole};
use super::{Fault, tree};

/// From each copy to the node's space.
pub fn read(asset: &Asset, Instancing { attributes }: &Instancing) -> Result<Vec<DAffine3>, Fault> {
    let Some(&any) = attributes.values().next() else { return Ok(vec![DAffine3::IDENTITY]) };
    let count = Accessor::open(asset, any)?.count;
    check_objects(count)?;
    let scales = column(asset, attributes.get("SCALE"), count, [1.0; 3])?;
    let rotations = column(asset, attributes.get("ROTATION"), count, [0.0, 0.0, 0.0, 1.0])?;
    let translations = column(asset, attributes.get("TRANSLATION"), count, [0.0; 3])?;
    let join = |((scale, rotation), translation): (([f64; 3], _), [f64; 3])| {
        let rotation = tree::rotation(rotation);
        DAffine3::from_scale_rotation_translation(scale.into(), rotation, translation.into())
    };
    Ok(scales.zip(rotations).zip(translations).map(join).collect())
}

fn column<const N: usize>(
    asset: &Asset,
    index: Option<&Whole>,
    count: usize,
    usual: [f32; N],
) -> Result<impl Iterator<Item = [f64; N]> + use<N>, Fault> {
    let values = match index {
        Some(&index) => Accessor::open(asset, index)?.pick(0..count)?,
        None => vec![usual; count],
    };
    Ok(values.into_iter().map(|value| value.map(f64::from)))
}
