//! Buffer views packed by meshopt, and primitives packed by Draco.

use draco_core::{DataType, DecodeLimits, DecoderBuffer, MeshDecoder, PointIndex};
use meshoptimizer_rs::{Workspace, codec};

use super::Fault;
use super::accessor::{Component, Unpacked, check_index};
use super::reader::Reader;
use super::schema::{Meshopt, Whole};
use crate::import::limits;

/// Meshopt cannot pack more tightly, even when all bytes are the same.
const MESHOPT_RATIO: usize = 1024;
/// Of one Draco primitive's attributes.
const DRACO_BYTES: u64 = 1 << 30;

pub fn meshopt(packed: &Meshopt, bytes: &[u8], reader: &Reader) -> Result<Vec<u8>, Fault> {
    let (count, stride) = (packed.count.0, packed.byte_stride.0);
    let length = count.saturating_mul(stride);
    if length / MESHOPT_RATIO > bytes.len() {
        return Err(format!("a count of {count} does not fit in {} meshopt bytes", bytes.len()));
    }
    reader.hold(length as u64)?;
    let damaged = |error| format!("the meshopt data is damaged: {error}");
    let workspace = &mut Workspace::default();
    let mut data = match packed.mode.as_str() {
        "ATTRIBUTES" => codec::decode_vertex_buffer(count, stride, bytes, workspace),
        "TRIANGLES" => codec::decode_index_buffer(count, stride, bytes, workspace),
        "INDICES" => codec::decode_index_sequence(count, stride, bytes, workspace),
        mode => return Err(format!("unknown meshopt mode {mode:.20}")),
    }
    .map_err(damaged)?;
    match packed.filter.as_deref() {
        None | Some("NONE") => Ok(()),
        Some("OCTAHEDRAL") => codec::decode_filter_oct(&mut data, count, stride, workspace),
        Some("QUATERNION") => codec::decode_filter_quat(&mut data, count, stride, workspace),
        Some("EXPONENTIAL") => codec::decode_filter_exp(&mut data, count, stride, workspace),
        Some("COLOR") => codec::decode_filter_color(&mut data, count, stride, workspace),
        Some(filter) => return Err(format!("unknown meshopt filter {filter:.20}")),
    }
    .map_err(damaged)?;
    Ok(data)
}

pub struct DracoMesh(draco_core::Mesh);

impl DracoMesh {
    /// The JSON says that it has about so many `corners`. Exporters count them before packing,
    /// which changes the number a little.
    pub fn decode(bytes: &[u8], corners: usize) -> Result<Self, Fault> {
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

    /// `None` for a cloud.
    pub fn indices(&self, vertices: usize) -> Option<Result<Vec<u32>, Fault>> {
        let corners = self.0.faces().as_flattened();
        let checked = corners.iter().map(|corner| check_index(corner.0.into(), vertices));
        (!corners.is_empty()).then(|| checked.collect())
    }

    pub fn attribute(&self, id: Whole, reader: &Reader) -> Result<Unpacked, Fault> {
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
        let (size, values) = (width * component.size(), attribute.buffer().data());
        reader.hold(self.0.num_points() as u64 * size as u64)?;
        let mut bytes = Vec::new();
        for point in 0..self.0.num_points() as u32 {
            let place = attribute.mapped_index(PointIndex(point)).0 as usize;
            let value = values.get(place.saturating_mul(attribute.byte_stride() as usize)..);
            bytes.extend(value.and_then(|rest| rest.get(..size)).ok_or_else(damaged)?);
        }
        Ok(Unpacked { bytes, component, width })
    }
}
