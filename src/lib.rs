//! A 3D explorer for the terminal.
//!
//! The library has no public interface yet.

// Without the application nothing calls the rest.
#![cfg_attr(not(feature = "app"), allow(dead_code, unused_imports))]

mod camera;
#[cfg(feature = "app")]
mod cli;
mod color;
#[cfg(feature = "app")]
mod explorer;
mod export;
mod font;
mod glyph;
mod inspect;
mod load;
mod motion;
mod number;
mod render;
mod scene;
mod simd;
#[cfg(feature = "app")]
mod terminal;
mod text;
#[cfg(feature = "app")]
mod ui;

/// For this package's own binary, tests and benchmarks. Nothing here is kept from release to release.
#[cfg(feature = "app")]
#[doc(hidden)]
pub mod internal {
    pub use crate::cli::{Trial, main};
}
