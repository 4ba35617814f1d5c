//! Meshes and point clouds, and what is derived from one alone: normals and levels of detail.

mod axes;
mod bounds;
mod instance;
mod lod;
mod mesh;
mod normals;
mod point_cloud;
mod primitives;
mod union_find;
mod welder;

pub use axes::{Axes, Axis};
pub use bounds::Bounds;
pub use instance::Instance;
pub use lod::{Cluster, LodTree};
pub use mesh::Mesh;
pub use primitives::Shape;
pub use union_find::UnionFind;
pub use welder::Welder;
