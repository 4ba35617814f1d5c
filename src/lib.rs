//! A 3D explorer for the terminal.

mod camera;
mod color;
mod export;
mod font;
mod glyph;
mod load;
mod render;
mod scene;
mod text;
