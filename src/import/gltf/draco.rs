//! Decodes `KHR_draco_mesh_compression` with `draco_core`. A few bytes of Draco can claim a huge
//! mesh, so the decoder is limited by the counts that the JSON states.

use draco_core::{DataType, DecodeLimits, DecoderBuffer, MeshDecoder, PointIndex};

use super::accessor::{Component, Decompressed, check_index};
use super::reader::Reader;
use super::schema::Uint;
use crate::import::diagnostic::Cause;
use crate::import::limits;

/// The most bytes that one Draco primitive's attributes may decode to: a quarter of a file's limit.
const DRACO_BYTES: u64 = 1 << 30;

pub struct DracoMesh(draco_core::Mesh);

impl DracoMesh {
    /// Decodes a mesh for which the JSON states about `corners` indices. Exporters count them
    /// before compression, which changes the number a little, so the limit has some slack.
    pub fn decode(bytes: &[u8], corners: usize) -> Result<Self, Cause> {
        let faces = corners.saturating_add(1024).min(limits::TRIANGLES) as u64;
        let limits = DecodeLimits::default()
            .with_max_faces(faces)
            .with_max_points(3 * faces)
            .with_max_decoded_bytes(DRACO_BYTES.min(1024 * faces));
        let mut mesh = draco_core::Mesh::new();
        MeshDecoder::new()
            .decode(&mut DecoderBuffer::new(bytes).with_limits(limits), &mut mesh)
            .map_err(|error| format!("the Draco data is damaged: {error}"))?;
        Ok(Self(mesh))
    }

    /// Returns the triangles' vertex indices, or `None` for a point cloud.
    pub fn indices(&self, vertices: usize) -> Option<Result<Vec<u32>, Cause>> {
        let corners = self.0.faces().as_flattened();
        if corners.is_empty() {
            return None;
        }
        Some(corners.iter().map(|corner| check_index(corner.0.into(), vertices)).collect())
    }

    pub fn attribute(&self, id: Uint, reader: &Reader) -> Result<Decompressed, Cause> {
        let damaged = || format!("Draco attribute {id} is missing or damaged");
        let attribute = self.0.attribute_by_unique_id(id.0 as u32).ok_or_else(damaged)?;
        let width = usize::from(attribute.num_components());
        let component = match attribute.data_type() {
            _ if width == 0 => return Err(damaged()),
            DataType::Int8 => Component::I8,
            DataType::Uint8 => Component::U8,
            DataType::Int16 => Component::I16,
            DataType::Uint16 => Component::U16,
            DataType::Int32 => Component::I32,
            DataType::Uint32 => Component::U32,
            DataType::Float32 => Component::F32,
            _ => return Err(damaged()),
        };
        let size = width * component.size();
        let values = attribute.buffer().data();
        reader.charge_bytes(self.0.num_points() as u64 * size as u64)?;
        let mut bytes = Vec::new();
        for point in 0..self.0.num_points() as u32 {
            let place = attribute.mapped_index(PointIndex(point)).0 as usize;
            let value = values.get(place.saturating_mul(attribute.byte_stride() as usize)..);
            bytes.extend(value.and_then(|rest| rest.get(..size)).ok_or_else(damaged)?);
        }
        Ok(Decompressed { bytes, component, width })
    }
}
