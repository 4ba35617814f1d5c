//! Marked spots that show a note or lead somewhere else.

use std::path::PathBuf;

use glam::{Vec2, Vec3};

#[derive(Clone, Debug, PartialEq)]
pub struct Hotspot {
    pub anchor: Anchor,
    /// Printable, and on one line.
    pub label: String,
    /// Printable lines.
    pub note: Vec<String>,
    pub opens: Option<Address>,
}

impl Hotspot {
    /// What marks it.
    pub fn sign(&self) -> &'static str {
        if self.opens.is_some() { "(>)" } else { "(?)" }
    }
}

/// What a hotspot is fixed to.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Anchor {
    Point(Vec3),
    /// A unit vector towards something infinitely far away.
    Direction(Vec3),
    /// A place in the panorama's art, in its cells.
    Art(Vec2),
}

/// A file that is opened only when it is wanted.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Address {
    Disk(PathBuf),
    /// A path below `scenes/`, embedded in the program.
    BuiltIn(PathBuf),
}
