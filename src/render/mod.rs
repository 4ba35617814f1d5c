//! A draw list in; a framebuffer and a layer of authored text out.
//!
//! This is a visibility-buffer renderer. Geometry is culled and rasterized to the id of the nearest
//! triangle at each pixel, and only then is each pixel shaded, once. A model has far more triangles
//! than the picture has pixels, so shading while rasterizing would mostly be overdrawn.
//!
//! Resampling ruins authored characters, so they are a second layer, tested against the depth buffer.

mod cap_mask;
mod clip_plane;
mod cull;
mod depth_peeling;
mod draw_call;
mod framebuffer;
mod pixel_camera;
mod plane;
mod raster;
mod renderer;
mod shade;
mod shadow_map;
mod splats;
mod stats;
mod strips;
mod supersampling;
mod target;
mod text;

pub use framebuffer::{CellSize, Framebuffer, Normal, Pixel, Resolution};
pub use renderer::{Overlay, Picture, Renderer};
pub use stats::{Counts, Pass};
pub use target::{Emphasis, LineMode, Medium, RenderTarget};
pub use text::{Caption, HotspotMarker, TextWriter, stroke};
