//! The formats of point clouds. Each reads its file as a [table](super::table).

#[cfg(feature = "scans")]
pub mod e57;
pub mod kitti;
pub mod las;
#[cfg(feature = "scans")]
mod laz;
pub mod npy;
mod npy_header;
#[cfg(feature = "zip")]
pub mod npz;
#[cfg(feature = "scans")]
pub mod pcd;
#[cfg(test)]
mod tests;
pub mod xyz;
mod xyz_layout;

// A module that is compiled shadows its stub.
#[allow(unused_imports)]
pub use super::stubs::clouds::*;
