//! Indexed triangle meshes.

use std::ops::{Add, Mul};
use std::sync::OnceLock;

use glam::{Vec2, Vec3, Vec4};
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::estimated_normals::NormalPair;
use super::{Bounds, Fields, normals};

/// Every position is finite, every index is in range, and each list of attributes is either empty
/// or as long as `positions`. Winding is not trusted: both sides of a triangle are drawn.
#[derive(Clone, Debug, Default)]
pub struct Mesh {
    pub positions: Vec<Vec3>,
    pub triangles: Vec<[u32; 3]>,
    /// A triangle is shaded flat where its normals are zero, and in characters where it has none.
    pub normals: Vec<Vec3>,
    /// (0, 0) is the texture's top left corner.
    pub uvs: Vec<Vec2>,
    /// Vertex colours are sRGB and alpha, and multiply the material's colour.
    pub colors: Vec<[u8; 4]>,
    pub fields: Fields,
    pub bounds: Bounds,
    /// What [`Self::estimated_normals`] has worked out.
    pub normal_pairs: OnceLock<Box<[NormalPair]>>,
}

impl Mesh {
    /// Returns, for each vertex, the first one that lies exactly where it does.
    pub fn first_at_each_position(&self) -> Vec<u32> {
        let mut firsts = FxHashMap::with_capacity_and_hasher(self.positions.len(), FxBuildHasher);
        let bits = self.positions.iter().copied().map(normals::bits);
        bits.zip(0..).map(|(bits, vertex)| *firsts.entry(bits).or_insert(vertex)).collect()
    }

    pub fn new(positions: Vec<Vec3>, triangles: Vec<[u32; 3]>) -> Self {
        let bounds = Bounds::of(positions.iter().copied());
        Self { positions, triangles, bounds, ..Self::default() }
    }

    /// Copies some triangles to a new mesh, with the vertices that they use.
    pub fn extract(&self, triangles: &[u32]) -> Self {
        let (vertices, triangles) =
            renumber(triangles.iter().map(|&it| self.triangles[it as usize]));
        self.subset(&vertices, triangles)
    }

    /// Adds a vertex that lies within a triangle of `source`, at these barycentric coordinates. It
    /// has the fields of the nearest corner.
    pub fn push_between(&mut self, source: &Self, triangle: usize, weights: Vec3) {
        let vertices = source.triangles[triangle].map(|vertex| vertex as usize);
        let color =
            |vertex: usize| source.colors.get(vertex).map(|it| Vec4::from(it.map(f32::from)));
        self.positions.extend(blend(vertices.map(|it| source.positions.get(it).copied()), weights));
        self.normals.extend(blend(vertices.map(|it| source.normals.get(it).copied()), weights));
        self.uvs.extend(blend(vertices.map(|it| source.uvs.get(it).copied()), weights));
        self.colors.extend(
            blend(vertices.map(color), weights).map(|it| (it + 0.5).as_u8vec4().to_array()),
        );
        self.fields.push_from(&source.fields, vertices[weights.max_position()]);
    }

    #[inline]
    /// Returns -1 if the triangles enclose a negative volume, and so are wound inwards, or else 1.
    pub fn winding_sign(&self) -> f32 {
        let centre = self.bounds.centre();
        let volume = |triangle: usize| {
            let [a, b, c] = self.corners(triangle).map(|corner| (corner - centre).as_dvec3());
            a.dot(b.cross(c))
        };
        if (0..self.triangles.len()).map(volume).sum::<f64>() < 0.0 { -1.0 } else { 1.0 }
    }

    pub fn corners(&self, triangle: usize) -> [Vec3; 3] {
        self.triangles[triangle].map(|vertex| self.positions[vertex as usize])
    }

    /// Copies some vertices to a new mesh. `triangles` are indices into `vertices`.
    pub fn subset(&self, vertices: &[u32], triangles: Vec<[u32; 3]>) -> Self {
        Self {
            normals: gather(&self.normals, vertices),
            uvs: gather(&self.uvs, vertices),
            colors: gather(&self.colors, vertices),
            fields: self.fields.subset(vertices),
            ..Self::new(gather(&self.positions, vertices), triangles)
        }
    }
}

fn blend<T: Mul<f32, Output = T> + Add<Output = T>>(
    [a, b, c]: [Option<T>; 3],
    weights: Vec3,
) -> Option<T> {
    Some(a? * weights.x + b? * weights.y + c? * weights.z)
}

/// Numbers the vertices of some triangles from zero. Returns their old numbers, and the triangles.
pub fn renumber(triangles: impl ExactSizeIterator<Item = [u32; 3]>) -> (Vec<u32>, Vec<[u32; 3]>) {
    let mut numbers = FxHashMap::with_capacity_and_hasher(triangles.len(), Default::default());
    let mut vertices = Vec::new();
    let mut number = |vertex: u32| {
        *numbers.entry(vertex).or_insert_with(|| {
            vertices.push(vertex);
            vertices.len() as u32 - 1
        })
    };
    let triangles = triangles.map(|triangle| triangle.map(&mut number)).collect();
    (vertices, triangles)
}

/// Copies an attribute's values at `indices`. An attribute that is absent stays empty.
pub(super) fn gather<T: Copy>(attribute: &[T], indices: &[u32]) -> Vec<T> {
    if attribute.is_empty() {
        return Vec::new();
    }
    indices.iter().map(|&index| attribute[index as usize]).collect()
}
