//! Meshes, point clouds and lines, and what is derived from one alone: normals, levels of detail
//! and a BVH.

mod axes;
mod bounds;
mod bvh;
mod detail;
mod estimated_normals;
mod instance;
mod kind;
mod line_set;
mod lod;
mod mesh;
mod normals;
mod point_cloud;
mod point_groups;
mod shapes;
mod shared;
mod surfels;
mod union_find;
mod welder;

pub use axes::{Axes, Axis};
pub use bounds::Bounds;
pub use bvh::Bvh;
pub use detail::{Detail, Primitives};
pub use instance::{Element, Instance};
pub use kind::Geometry;
pub use line_set::LineSet;
pub use lod::{
    Borders, Cluster, LodOptions, LodTree, MIN_PRIMITIVES, Representation, median_groups,
    simplify_indexed,
};
pub use mesh::{Mesh, renumber};
pub use point_cloud::PointCloud;
pub use point_groups::{PointGroup, SAMPLE_SIZE};
pub use shapes::Shape;
pub use shared::SharedGeometry;
pub use surfels::{Paint, PaintedMesh, STEPS_PER_UNIT, SurfelLevel, Surfels};
pub use union_find::UnionFind;
pub use welder::Welder;
