//! Tests containers, accessors, primitive modes and the node hierarchy.

use glam::DVec3;
use meshoptimizer_rs::{Workspace, codec};

use super::*;
use crate::geometry::Bounds;
use crate::import::testing::{as_saved, load, quirk, segments};

const SQUARE: [f32; 12] = [0., 0., 0., 1., 0., 0., 1., 1., 0., 0., 1., 0.];

fn corners(file: &File) -> Vec<Vec3> {
    corners_at(&file.load(), 0.0)
}

#[test]
fn quirky_files_measure_as_stated_and_equal_their_twins() {
    for (name, count, min, max) in [
        ("percent_uri", 2, [0., 0., 0.], [2., 1., 0.]),
        ("mirrored_node", 8, [-3., 0., 0.], [0., 2., 1.]),
    ] {
        let [found, twin] = ["gltf", "clean.gltf"].map(|end| {
            let asset = load(&quirk(&format!("{name}.{end}")));
            let mut corners = corners_at(&asset, 0.0);
            let bounds = Bounds::of(corners.clone());
            assert_near(&[bounds.min, bounds.max], &[min, max]);
            assert_eq!(asset.triangle_count(), count);
            corners.sort_by_key(|corner| (*corner + 0.0).to_array().map(f32::to_bits));
            let (mesh, material) = testing::meshes(&asset).next().unwrap();
            let texel = material.texture.as_ref().map(|it| it.sample([0.25; 2].into(), 1.0));
            assert_eq!(texel.is_some(), name == "percent_uri");
            (corners, mesh.uvs.clone(), material.color, texel)
        });
        assert_eq!(found, twin, "{name}");
    }
}

#[test]
fn json_reads_the_same_however_it_was_saved_or_named() {
    let text = String::from_utf8(quirk("mirrored_node.gltf").read(1 << 20).unwrap()).unwrap();
    let text = text.replace("\"count\": 24", "\"count\": 24.0");
    // Keys and base64 depend on case.
    for bytes in as_saved(&text).into_iter().filter(|it| *it != text.to_uppercase().as_bytes()) {
        assert_eq!(load(&memory("stdin", bytes)).triangle_count(), 8);
    }
}

#[test]
fn strips_and_fans_become_triangles() {
    let [a, b, c, d] = *SQUARE.as_chunks::<3>().0 else { unreachable!() };
    assert_near(&corners(&File::of(&SQUARE).with(PRIMITIVE, "mode", 5)), &[a, b, c, b, d, c]);
    assert_near(&corners(&File::of(&SQUARE).with(PRIMITIVE, "mode", 6)), &[b, c, a, c, d, a]);
    let cloud = File::of(&SQUARE).with(PRIMITIVE, "mode", 0).load();
    assert_eq!((cloud.triangle_count(), cloud.vertices().count()), (0, 4));
}

#[test]
fn a_line_primitive_is_one_object() {
    let [a, b, c, d] = *SQUARE.as_chunks::<3>().0 else { unreachable!() };
    for (mode, indices, ends) in [
        (1, &[0, 1, 2, 3][..], &[a, b, c, d][..]),
        (1, &[0, 1, 2, 1, 1, 3], &[a, b, c, b, b, d]),
        (2, &[0, 1, 2], &[a, b, b, c, c, a]),
        (3, &[0, 1, 2], &[a, b, b, c]),
    ] {
        let mut file = File::of(&SQUARE).with(PRIMITIVE, "mode", mode);
        let indices = file.bytes(1, indices);
        let asset = file.with(PRIMITIVE, "indices", indices).load();
        assert_eq!(asset.objects.len(), 1);
        assert_near(segments(&asset).as_flattened(), ends);
    }
}

#[test]
fn quantized_interleaved_and_sparse_elements_are_read() {
    let mut file = File::of(&[]);
    let positions = file.accessor(5120, 3, 3, &[127, 0, 0, 9, 0, 0x80, 0, 9, 1, 1, 1]);
    let (indices, values) = (file.view(&[2]), file.view(&[0, 0, 127]));
    let sparse = json!({
        "count": 1,
        "indices": {"bufferView": indices, "componentType": 5121},
        "values": {"bufferView": values},
    });
    let file = (file.with(PRIMITIVE, "attributes", json!({"POSITION": positions})))
        .with("/bufferViews/1", "byteStride", 4)
        .with("/accessors/1", "normalized", true)
        .with("/accessors/1", "sparse", sparse);
    assert_near(&corners(&file), &[[1., 0., 0.], [0., -1., 0.], [0., 0., 1.]]);
}

#[test]
fn a_view_packed_by_meshopt_is_unpacked() {
    let mut file = File::of(&TRIANGLE);
    let (encoding, workspace) = (Default::default(), &mut Workspace::default());
    file.binary = codec::encode_vertex_buffer(&file.binary, 3, 12, encoding, workspace).unwrap();
    let length = file.binary.len();
    let compressed = json!({"buffer": 0, "byteLength": length, "byteStride": 12, "count": 3, "mode": "ATTRIBUTES"});
    for name in ["EXT_meshopt_compression", "KHR_meshopt_compression"] {
        let file = file.clone().with("/bufferViews/0", "extensions", json!({name: compressed}));
        assert_near(&corners(&file), TRIANGLE.as_chunks().0);
    }
}

#[test]
fn instances_lie_within_their_node_and_only_the_scene_is_shown() {
    let mut file = File::of(&TRIANGLE);
    let indices = file.floats(3, &[0., 0., 1., 0., 0., 2.]);
    let instancing = json!({"EXT_mesh_gpu_instancing": {"attributes": {"TRANSLATION": indices}}});
    let nodes = json!([
        {"mesh": 0, "scale": [2, 2, 2], "extensions": instancing},
        {"children": [0], "translation": [5, 0, 0]},
        {"mesh": 0},
    ]);
    let file = file.with("", "nodes", nodes).with("", "scenes", json!([{"nodes": [1]}]));
    let expected =
        [[5., 0., 2.], [7., 0., 2.], [5., 2., 2.], [5., 0., 4.], [7., 0., 4.], [5., 2., 4.]];
    assert_near(&corners(&file), &expected);
}

#[test]
fn far_off_nodes_keep_their_precision() {
    let nodes = json!([
        {"translation": [6_378_137.125, 0, 0], "children": [1]},
        {"translation": [0.001, 0, 0], "mesh": 0},
    ]);
    let asset = File::of(&TRIANGLE).with("", "nodes", nodes).load();
    let first = corners_at(&asset, 0.0)[0];
    assert!(asset.axes.to_file(first).abs_diff_eq(DVec3::X * 6_378_137.126, 1e-6));
}
