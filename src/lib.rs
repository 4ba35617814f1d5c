//! Models, panoramas and ASCII worlds in a [ratatui] pane.
//!
//! Open a [`Scene`] or build one from [`Object`]s, give it to a [`Viewer`], and draw that like any
//! other widget. Your application keeps the terminal, the input and the clock.
//!
//! ```no_run
//! use cyclorama::{Scene, Viewer};
//!
//! let mut viewer = Viewer::new(Scene::open("part.stl")?);
//! let mut terminal = ratatui::init();
//! for _ in 0..360 {
//!     terminal.draw(|frame| frame.render_widget(viewer.turn(1.0, 0.0), frame.area()))?;
//! }
//! ratatui::restore();
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! Space is right-handed, and angles are degrees. Positions and lengths are in the file's own axes
//! and units: Z is up in STL, 3MF and scans, and Y in most of the rest.
//!
//! # Features
//!
//! All are on by default. With none, it opens OBJ, STL, PLY, OFF, the plainer formats of point
//! clouds, scene files and ASCII art.
//!
//! | feature | adds |
//! |---|---|
//! | `images` | pictures: textures, 360 photos and tours |
//! | `gltf` | glTF and GLB |
//! | `3mf` | 3MF |
//! | `step` | STEP |
//! | `zip` | ZIP archives and NPZ |
//! | `scans` | LAZ, E57, PCD, and cameras in JSON |
//! | `compression` | `.gz`, `.zst` and SPZ |
//! | `app` | the `cyclorama` program; a library has no use for it |
//!
//! # Stability
//!
//! What is documented here keeps working. The only types from another crate are those of
//! ratatui 0.30. The cells of a picture may improve from one release to the next.

// Views and analysis have parts that only the application calls; its own build checks them.
#![cfg_attr(not(feature = "app"), allow(dead_code, unused_imports))]

mod analysis;
#[cfg(feature = "app")]
mod app;
mod asset;
mod camera;
mod choice;
mod color;
mod font;
mod gallery;
mod geometry;
mod import;
mod input;
mod job;
mod number;
mod output;
mod presentation;
mod render;
mod simd;
#[cfg(feature = "app")]
mod terminal;
mod text;
mod view;
mod widget;

pub use asset::GlyphSet;
pub use color::ColorDepth;
pub use geometry::Shape;
pub use output::Quality;
pub use widget::{Camera, Error, Hit, Object, Scene, Viewer};

/// For this package's own binary, tests and benchmarks. Nothing here is kept from release to release.
#[cfg(feature = "app")]
#[doc(hidden)]
pub mod internal {
    pub use crate::app::{Headless, main};
}

#[cfg(doctest)]
#[doc = include_str!("../docs/library.md")]
struct Manual;
