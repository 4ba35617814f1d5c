//! Marked spots that show a note or lead somewhere else.

use std::path::PathBuf;
use std::sync::Arc;

use glam::{Vec2, Vec3};

#[derive(Clone, Debug, PartialEq)]
pub struct Hotspot {
    pub anchor: Anchor,
    /// Printable, and on one line.
    pub label: String,
    /// Printable lines.
    pub note: Vec<String>,
    pub opens: Option<Location>,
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
#[derive(Clone, Debug, PartialEq)]
pub enum Location {
    Disk(PathBuf),
    /// A path below `scenes/`, embedded in the program.
    BuiltIn(PathBuf),
    Stop(Arc<Stop>),
}

/// One scene of a tour, and the way to face on arriving.
#[derive(Clone, Debug, PartialEq)]
pub struct Stop {
    pub file: PathBuf,
    /// The whole tour, which cannot be read again if it came from standard input.
    pub text: Arc<str>,
    /// `None` is the first.
    pub scene: Option<String>,
    /// Yaw, pitch and field of view. Whatever is `None` is left to the scene.
    pub aims: [Option<Aim>; 3],
}

/// An angle, in degrees.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Aim {
    At(f32),
    /// So much more than it was in the scene before.
    Turned(f32),
}
