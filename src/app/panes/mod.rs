//! Draws the picture, the sidebar, the hint line and the help. Drawing changes nothing else.

mod help;
mod hints;
mod map;
mod markers;
mod screen;
mod sidebar;
mod still;
mod theme;
mod tools;
mod writer;

pub use screen::{FrameTimer, Screen};
