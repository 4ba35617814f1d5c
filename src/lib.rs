//! A 3D explorer for the terminal.

mod camera;
mod color;
mod load;
mod scene;
mod text;
