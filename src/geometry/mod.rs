//! Meshes, point clouds, splats and lines, and what is derived from one alone: normals, levels of detail
//! and a BVH.

mod axes;
mod bounds;
mod bvh;
mod closest_point;
mod detail;
mod estimated_normals;
mod field;
mod instance;
mod jitter;
mod kind;
mod line_set;
mod lod;
mod mesh;
mod normals;
mod point_groups;
mod points;
mod shapes;
mod shared;
mod splats;
mod subdivision;
mod surfels;
mod union_find;
mod welder;

pub use axes::{Axes, Axis, Up};
pub use bounds::Bounds;
pub use bvh::Bvh;
pub use closest_point::Nearest;
#[cfg(test)]
pub use closest_point::closest_on_triangle;
pub use detail::{Detail, Primitives};
pub use field::{Field, Fields, Label, Values};
pub use instance::{Element, Instance};
pub use jitter::jitter_of;
pub use kind::Geometry;
pub use line_set::LineSet;
pub use lod::{
    Borders, Cluster, LodOptions, LodTree, MIN_PRIMITIVES, Representation, median_groups,
    simplify_indexed,
};
pub use mesh::{Mesh, renumber};
pub use point_groups::{PointGroup, SAMPLE_SIZE};
pub use points::{Patch, PointCloud, PointRun, scattered};
pub use shapes::Shape;
pub use shared::SharedGeometry;
pub use splats::{CONSTANT_HARMONIC, Splat, SplatCloud, SplatList, SplatRun};
pub use surfels::{Paint, PaintedMesh, STEPS_PER_UNIT, SurfelLevel, Surfels};
pub use union_find::UnionFind;
pub use welder::Welder;
