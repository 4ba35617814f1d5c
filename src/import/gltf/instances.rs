//! The copies of a node's mesh that `EXT_mesh_gpu_instancing` asks for.

use glam::DAffine3;

use super::accessor::Accessor;
use super::parts::check_objects;
use super::reader::Reader;
use super::schema::{Instancing, Whole};
use super::{Fault, tree};

/// From each copy to the node's space.
pub fn read(
    reader: &Reader,
    Instancing { attributes }: &Instancing,
) -> Result<Vec<DAffine3>, Fault> {
    let Some(&any) = attributes.values().next() else { return Ok(vec![DAffine3::IDENTITY]) };
    let count = Accessor::open(reader, any)?.count;
    check_objects(count)?;
    let scales = column(reader, attributes.get("SCALE"), count, [1.0; 3])?;
    let rotations = column(reader, attributes.get("ROTATION"), count, [0.0, 0.0, 0.0, 1.0])?;
    let translations = column(reader, attributes.get("TRANSLATION"), count, [0.0; 3])?;
    let join = |((scale, rotation), translation): (([f64; 3], _), [f64; 3])| {
        let rotation = tree::rotation(rotation);
        DAffine3::from_scale_rotation_translation(scale.into(), rotation, translation.into())
    };
    Ok(scales.zip(rotations).zip(translations).map(join).collect())
}

fn column<const N: usize>(
    reader: &Reader,
    index: Option<&Whole>,
    count: usize,
    usual: [f32; N],
) -> Result<impl Iterator<Item = [f64; N]> + use<N>, Fault> {
    let values = match index {
        Some(&index) => Accessor::open(reader, index)?.pick(0..count)?,
        None => vec![usual; count],
    };
    Ok(values.into_iter().map(|value| value.map(f64::from)))
}
