//! Small files, written here, whose every value can be worked out by hand.

mod animation;
mod compression;
mod guards;
mod looks;
mod shapes;

use glam::Vec3;
use serde_json::{Value, json};

use crate::asset::Asset;
use crate::geometry::Instance;
use crate::import::source::Source;
use crate::import::testing::{self, memory};

const TRIANGLE: [f32; 9] = [0., 0., 0., 1., 0., 0., 0., 1., 0.];
const PRIMITIVE: &str = "/meshes/0/primitives/0";

#[derive(Clone)]
struct File {
    json: Value,
    binary: Vec<u8>,
}

impl File {
    /// Makes a file of one node with one primitive, whose positions are accessor 0.
    fn of(positions: &[f32]) -> Self {
        let json = json!({
            "asset": {"version": "2.0"},
            "nodes": [{"mesh": 0}],
            "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
            "accessors": [], "bufferViews": [], "buffers": [{}],
        });
        let mut file = Self { json, binary: Vec::new() };
        file.floats(3, positions);
        file
    }

    fn push(&mut self, list: &str, item: Value) -> usize {
        let list = self.json[list].as_array_mut().unwrap();
        list.push(item);
        list.len() - 1
    }

    fn view(&mut self, bytes: &[u8]) -> usize {
        let view = json!({"buffer": 0, "byteOffset": self.binary.len(), "byteLength": bytes.len()});
        self.binary.extend(bytes);
        self.push("bufferViews", view)
    }

    fn accessor(&mut self, kind: u32, width: usize, count: usize, bytes: &[u8]) -> usize {
        let shape = ["SCALAR", "VEC2", "VEC3", "VEC4"].get(width - 1).unwrap_or(&"MAT4");
        let view = self.view(bytes);
        let accessor =
            json!({"bufferView": view, "componentType": kind, "count": count, "type": shape});
        self.push("accessors", accessor)
    }

    fn floats(&mut self, width: usize, values: &[f32]) -> usize {
        let bytes: Vec<u8> = values.iter().flat_map(|value| value.to_le_bytes()).collect();
        self.accessor(5126, width, values.len() / width, &bytes)
    }

    fn bytes(&mut self, width: usize, values: &[u8]) -> usize {
        self.accessor(5121, width, values.len() / width, values)
    }

    /// Sets a key of the object that a JSON pointer leads to.
    fn with(mut self, object: &str, key: &str, value: impl Into<Value>) -> Self {
        self.json.pointer_mut(object).unwrap()[key] = value.into();
        self
    }

    fn with_attribute(mut self, name: &str, width: usize, values: &[f32]) -> Self {
        let accessor = self.floats(width, values);
        self.with(&format!("{PRIMITIVE}/attributes"), name, accessor)
    }

    fn glb(&self) -> Vec<u8> {
        let json = self.json.to_string().into_bytes();
        let sizes = [2, 28 + json.len() + self.binary.len(), json.len(), self.binary.len()];
        let [version, all, text, data] = sizes.map(|size| (size as u32).to_le_bytes());
        [&b"glTF"[..], &version, &all, &text, b"JSON", &json, &data, b"BIN\0", &self.binary]
            .concat()
    }

    fn source(&self) -> Source {
        memory("a.glb", self.glb())
    }

    fn load(&self) -> Asset {
        testing::load(&self.source())
    }
}

/// Returns the corners of every triangle at `time`, in world space.
fn corners_at(asset: &Asset, time: f64) -> Vec<Vec3> {
    testing::posed(asset, time).instances().flat_map(Instance::triangles).flatten().collect()
}

#[track_caller]
fn assert_near(found: &[Vec3], expected: &[[f32; 3]]) {
    let is_near = found.iter().zip(expected).all(|(found, &it)| found.abs_diff_eq(it.into(), 1e-4));
    assert!(is_near && found.len() == expected.len(), "{found:?}");
}
