//! Triangles over shared vertices.

use std::sync::OnceLock;

use glam::{Vec2, Vec3};

use super::{Bounds, LodTree};

/// Every position is finite, every index is in range, and each list of attributes is either empty
/// or as long as `positions`. Winding is not trusted: both sides of a triangle are drawn.
#[derive(Clone, Debug, Default)]
pub struct Mesh {
    pub positions: Vec<Vec3>,
    pub triangles: Vec<[u32; 3]>,
    /// A triangle is shaded flat where these are missing or zero.
    pub normals: Vec<Vec3>,
    /// (0, 0) is the texture's top left corner.
    pub uvs: Vec<Vec2>,
    /// sRGB and alpha; they multiply the material's colour.
    pub colors: Vec<[u8; 4]>,
    pub bounds: Bounds,
    /// Of a cloud: about how far apart its points lie.
    pub point_spacing: f32,
    /// Built in the background, and only for a mesh that never changes shape.
    pub lod: OnceLock<LodTree>,
}

impl Mesh {
    /// Whether the positions themselves are what there is to see.
    pub fn is_cloud(&self) -> bool {
        self.triangles.is_empty()
    }
    /// How many triangles it has or, of a cloud, points.
    pub fn element_count(&self) -> usize {
        if self.is_cloud() { self.positions.len() } else { self.triangles.len() }
    }

    /// A mesh of some of its vertices, which `triangles` number in the order given.
    pub fn with_vertices(&self, vertices: &[u32], triangles: Vec<[u32; 3]>) -> Self {
        fn chosen<T: Copy>(all: &[T], vertices: &[u32]) -> Vec<T> {
            if all.is_empty() {
                Vec::new()
            } else {
                vertices.iter().map(|&vertex| all[vertex as usize]).collect()
            }
        }
        Self {
            normals: chosen(&self.normals, vertices),
            uvs: chosen(&self.uvs, vertices),
            colors: chosen(&self.colors, vertices),
            point_spacing: self.point_spacing,
            ..Self::new(chosen(&self.positions, vertices), triangles)
        }
    }

    pub fn new(positions: Vec<Vec3>, triangles: Vec<[u32; 3]>) -> Self {
        let bounds = Bounds::of(positions.iter().copied());
        Self { positions, triangles, bounds, ..Self::default() }
    }
}
