//! Meshes, point clouds and lines, and what is derived from one alone: normals and levels of detail.

mod axes;
mod bounds;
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
mod union_find;
mod welder;

pub use axes::{Axes, Axis};
pub use bounds::Bounds;
pub use instance::Instance;
pub use kind::Geometry;
pub use line_set::LineSet;
pub use lod::{Borders, Cluster, LodTree};
pub use mesh::Mesh;
pub use point_cloud::PointCloud;
pub use point_groups::{PointGroup, SAMPLE_SIZE};
pub use shapes::Shape;
pub use shared::SharedGeometry;
pub use union_find::UnionFind;
pub use welder::Welder;
