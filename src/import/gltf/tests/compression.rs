//! Draco and meshopt data that decodes.
//!
//! The input of each meshopt filter is written out by hand. No filter's encoder is used, so a
//! mistake that it shares with its decoder cannot cancel out.

use draco_core::{
    DataType, EncoderBuffer, EncoderOptions, FaceIndex, GeometryAttributeType, MeshEncoder,
    PointAttribute,
};
use meshoptimizer_rs::Workspace;
use meshoptimizer_rs::codec::{self, IndexEncoding, VertexEncoding};

use super::*;

const BYTE: u32 = 5120;
const UNSIGNED_BYTE: u32 = 5121;
const SHORT: u32 = 5122;
const UNSIGNED_SHORT: u32 = 5123;
const UNSIGNED_INT: u32 = 5125;
const FLOAT: u32 = 5126;

const OCTAHEDRON: [[f32; 3]; 6] =
    [[1., 0., 0.], [-1., 0., 0.], [0., 2., 0.], [0., -2., 0.], [0., 0., 3.], [0., 0., -3.]];
const FACES: [[u32; 3]; 8] =
    [[0, 2, 4], [2, 1, 4], [1, 3, 4], [3, 0, 4], [2, 0, 5], [1, 2, 5], [3, 1, 5], [0, 3, 5]];

impl File {
    /// Adds an accessor whose view can be read only by decoding `compressed`.
    fn meshopt(&mut self, mut accessor: Value, mut extension: Value, compressed: &[u8]) -> usize {
        let stride = extension["byteStride"].as_u64().unwrap();
        let length = stride * accessor["count"].as_u64().unwrap();
        extension["buffer"] = 0.into();
        extension["byteOffset"] = self.binary.len().into();
        extension["byteLength"] = compressed.len().into();
        extension["count"] = accessor["count"].clone();
        self.binary.extend(compressed);
        let fallback = json!({"byteLength": length,
            "extensions": {"KHR_meshopt_compression": {"fallback": true}}});
        let mut view = json!({"buffer": self.push("buffers", fallback), "byteLength": length,
            "extensions": {"KHR_meshopt_compression": extension}});
        if extension["mode"] == "ATTRIBUTES" {
            view["byteStride"] = stride.into();
        }
        accessor["bufferView"] = self.push("bufferViews", view).into();
        self.json["extensionsRequired"] = json!(["KHR_meshopt_compression"]);
        self.push("accessors", accessor)
    }

    /// Adds an accessor of three elements, which `filter` makes from `bytes`.
    fn filtered(&mut self, filter: &str, kind: u32, shape: &str, bytes: &[u8]) -> usize {
        let stride = bytes.len() / 3;
        let workspace = &mut Workspace::default();
        let compressed =
            codec::encode_vertex_buffer(bytes, 3, stride, VertexEncoding::DEFAULT, workspace);
        let accessor =
            json!({"componentType": kind, "type": shape, "count": 3, "normalized": kind != FLOAT});
        let extension = json!({"mode": "ATTRIBUTES", "byteStride": stride, "filter": filter});
        self.meshopt(accessor, extension, &compressed.unwrap())
    }

    fn with_accessor(self, attribute: &str, accessor: usize) -> Self {
        self.with(&format!("{PRIMITIVE}/attributes"), attribute, accessor)
    }
}

fn bytes(elements: [[i32; 4]; 3]) -> Vec<u8> {
    elements.as_flattened().iter().map(|&value| value as u8).collect()
}

fn shorts(elements: [[i32; 4]; 3]) -> Vec<u8> {
    elements.as_flattened().iter().flat_map(|&value| (value as u16).to_le_bytes()).collect()
}

/// Checks the triangles and their winding. A codec may reorder them and rotate their corners.
#[track_caller]
fn assert_is_the_octahedron(file: &File) {
    let corners = corners_at(&file.load(), 0.0);
    let faces: Vec<[u32; 3]> =
        corners.as_chunks().0.iter().map(|triangle| triangle.map(octahedron_vertex)).collect();
    assert_eq!(faces.len(), FACES.len());
    for [a, b, c] in FACES {
        let rotations = [[a, b, c], [b, c, a], [c, a, b]];
        assert!(faces.iter().any(|face| rotations.contains(face)), "{a} {b} {c} in {faces:?}");
    }
}

fn octahedron_vertex(point: Vec3) -> u32 {
    let index = OCTAHEDRON.iter().position(|&vertex| point.abs_diff_eq(vertex.into(), 1e-3));
    index.unwrap_or_else(|| panic!("{point} is no vertex of the octahedron")) as u32
}

#[test]
fn both_versions_of_the_meshopt_vertex_codec_decode() {
    let positions = OCTAHEDRON.as_flattened();
    let plain: Vec<u8> = positions.iter().flat_map(|value| value.to_le_bytes()).collect();
    for version in [0, 1] {
        let encoding = VertexEncoding::new(version, 2).unwrap();
        let compressed =
            codec::encode_vertex_buffer(&plain, 6, 12, encoding, &mut Workspace::default());
        let mut file = File::of(&TRIANGLE);
        let positions = file.meshopt(
            json!({"componentType": FLOAT, "type": "VEC3", "count": 6}),
            json!({"mode": "ATTRIBUTES", "byteStride": 12, "filter": "NONE"}),
            &compressed.unwrap(),
        );
        let corners: Vec<u8> = FACES.as_flattened().iter().map(|&index| index as u8).collect();
        let indices = file.bytes(1, &corners);
        let file = file.with_accessor("POSITION", positions).with(PRIMITIVE, "indices", indices);
        assert_is_the_octahedron(&file);
    }
}

#[test]
fn both_meshopt_index_codecs_decode_to_short_and_long_indices() {
    let workspace = &mut Workspace::default();
    let corners = FACES.as_flattened();
    let triangles = codec::encode_index_buffer(corners, IndexEncoding::DEFAULT, workspace).unwrap();
    let list = codec::encode_index_sequence(corners, IndexEncoding::DEFAULT, workspace).unwrap();
    for (mode, compressed) in [("TRIANGLES", triangles), ("INDICES", list)] {
        for (kind, stride) in [(UNSIGNED_SHORT, 2), (UNSIGNED_INT, 4)] {
            let mut file = File::of(OCTAHEDRON.as_flattened());
            let indices = file.meshopt(
                json!({"componentType": kind, "type": "SCALAR", "count": corners.len()}),
                json!({"mode": mode, "byteStride": stride}),
                &compressed,
            );
            assert_is_the_octahedron(&file.with(PRIMITIVE, "indices", indices));
        }
    }
}

#[test]
fn the_octahedral_filter_gives_normals() {
    // The third number stands for 1, and z is 1 - |x| - |y|. A negative z folds x and y over.
    let encoded =
        |one: i32| [[0, 0, one, 0], [one, 0, one, 0], [-one * 5 / 7, one * 6 / 7, one, 0]];
    let expected = [Vec3::Z, Vec3::X, Vec3::new(-1.0, 2.0, -4.0).normalize()];
    for (kind, data, tolerance) in
        [(BYTE, bytes(encoded(127)), 0.02), (SHORT, shorts(encoded(32767)), 1e-4)]
    {
        let mut file = File::of(&TRIANGLE);
        let normals = file.filtered("OCTAHEDRAL", kind, "VEC3", &data);
        let asset = file.with_accessor("NORMAL", normals).load();
        let (mesh, _) = testing::meshes(&asset).next().unwrap();
        assert_eq!(mesh.normals.len(), 3);
        for (found, expected) in mesh.normals.iter().zip(expected) {
            assert!(found.abs_diff_eq(expected, tolerance), "{found} is not {expected}");
        }
    }
}

#[test]
fn the_quaternion_filter_gives_rotations() {
    // The last two bits name the component that is left out. The three that follow it are stored,
    // times the square root of 2.
    let identity = [0, 0, 0, 32767];
    let quarter_turn_about_z = [0, 0, 32767, 32767];
    let half_turn_about_x = [0, 0, 0, 32764];
    let data = shorts([identity, quarter_turn_about_z, half_turn_about_x]);
    let mut file = File::of(&TRIANGLE);
    let rotations = file.filtered("QUATERNION", SHORT, "VEC4", &data);
    let instancing = json!({"EXT_mesh_gpu_instancing": {"attributes": {"ROTATION": rotations}}});
    let asset = file.with("/nodes/0", "extensions", instancing).load();
    let expected = [
        [[0., 0., 0.], [1., 0., 0.], [0., 1., 0.]],
        [[0., 0., 0.], [0., 1., 0.], [-1., 0., 0.]],
        [[0., 0., 0.], [1., 0., 0.], [0., -1., 0.]],
    ];
    assert_near(&corners_at(&asset, 0.0), expected.as_flattened());
}

#[test]
fn the_exponential_filter_gives_positions() {
    // Each number is a 24-bit mantissa and an 8-bit power of two.
    let numbers: [(i32, i8); 9] =
        [(3, -1), (-5, -2), (0, 0), (1, 3), (7, 0), (-1, 1), (1 << 22, -22), (-3, 2), (1, -4)];
    let mut data = Vec::new();
    for (mantissa, exponent) in numbers {
        data.extend(&mantissa.to_le_bytes()[..3]);
        data.push(exponent.cast_unsigned());
    }
    let mut file = File::of(&TRIANGLE);
    let positions = file.filtered("EXPONENTIAL", FLOAT, "VEC3", &data);
    let asset = file.with_accessor("POSITION", positions).load();
    let expected = [[1.5, -1.25, 0.], [8., 7., -2.], [1., -12., 0.0625]];
    assert_near(&corners_at(&asset, 0.0), &expected);
}

#[test]
fn the_color_filter_gives_colours() {
    // Red is Y + Co - Cg, green is Y + Cg, and blue is Y - Co - Cg. The highest set bit of the last
    // number gives the depth, here 8 bits, and the bits under it are the alpha.
    let encoded = [[255, 0, 0, 255], [102, 102, 0, 128 + 32], [102, -51, 51, 128]];
    // These are the linear colours (1, 1, 1), (0.8, 0.4, 0) and (0, 0.6, 0.4) in sRGB.
    let expected = [[255, 255, 255, 255], [231, 170, 0, 64], [0, 203, 170, 0]];
    for (kind, data) in [(UNSIGNED_BYTE, bytes(encoded)), (UNSIGNED_SHORT, shorts(encoded))] {
        let mut file = File::of(&TRIANGLE);
        let colors = file.filtered("COLOR", kind, "VEC4", &data);
        let file = file.with("", "materials", json!([{"alphaMode": "BLEND"}]));
        let asset = file.with(PRIMITIVE, "material", 0).with_accessor("COLOR_0", colors).load();
        assert_eq!(testing::meshes(&asset).next().unwrap().0.colors, expected);
    }
}

fn draco_attribute(kind: GeometryAttributeType, values: [[f32; 3]; 6]) -> PointAttribute {
    let mut attribute = PointAttribute::new();
    attribute.init(kind, 3, DataType::Float32, false, values.len());
    for (index, value) in values.as_flattened().iter().enumerate() {
        attribute.buffer_mut().write(4 * index, &value.to_le_bytes());
    }
    attribute
}

/// The octahedron with quantized positions and outward normals, which only Draco data holds.
fn draco_octahedron(method: i32) -> File {
    let normals = OCTAHEDRON.map(|vertex| Vec3::from(vertex).normalize().to_array());
    let mut mesh = draco_core::Mesh::new();
    let position = mesh.add_attribute(draco_attribute(GeometryAttributeType::Position, OCTAHEDRON));
    let normal = mesh.add_attribute(draco_attribute(GeometryAttributeType::Normal, normals));
    mesh.set_num_faces(FACES.len());
    for (index, face) in FACES.into_iter().enumerate() {
        mesh.set_face(FaceIndex(index as u32), face.map(Into::into));
    }
    let mut options = EncoderOptions::new();
    options.set_encoding_method(method);
    options.set_attribute_quantization(position, 14);
    options.set_attribute_quantization(normal, 10);
    let mut encoder = MeshEncoder::new();
    encoder.set_mesh(mesh);
    let mut compressed = EncoderBuffer::new();
    encoder.encode(&options, &mut compressed).unwrap();

    let mut file = File::of(&TRIANGLE);
    let draco = json!({"bufferView": file.view(compressed.data()),
        "attributes": {"POSITION": position, "NORMAL": normal}});
    let vectors = json!({"componentType": FLOAT, "type": "VEC3", "count": 6});
    let indices = json!({"componentType": UNSIGNED_SHORT, "type": "SCALAR", "count": 24});
    file.with("", "accessors", json!([vectors, vectors, indices]))
        .with("", "extensionsRequired", json!(["KHR_draco_mesh_compression"]))
        .with_accessor("NORMAL", 1)
        .with(PRIMITIVE, "indices", 2)
        .with(PRIMITIVE, "extensions", json!({"KHR_draco_mesh_compression": draco}))
}

#[test]
fn a_draco_mesh_decodes_with_its_normals() {
    const SEQUENTIAL: i32 = 0;
    const EDGEBREAKER: i32 = 1;
    for method in [SEQUENTIAL, EDGEBREAKER] {
        let file = draco_octahedron(method);
        assert_is_the_octahedron(&file);
        let asset = file.load();
        let (mesh, _) = testing::meshes(&asset).next().unwrap();
        assert_eq!(mesh.normals.len(), 6);
        for (position, normal) in mesh.positions.iter().zip(&mesh.normals) {
            assert!(normal.abs_diff_eq(position.normalize(), 0.01), "{normal} at {position}");
        }
    }
}
