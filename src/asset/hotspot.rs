//! Marked spots that show a note or lead somewhere else.

use std::path::PathBuf;
use std::sync::Arc;

use glam::{Vec2, Vec3};

#[derive(Clone, Debug, PartialEq)]
pub struct Hotspot {
    pub anchor: Anchor,
    /// The label is printable, and on one line.
    pub label: String,
    /// The note's lines, which are printable.
    pub note: Vec<String>,
    pub opens: Option<Location>,
}

impl Hotspot {
    /// Returns the sign that marks the hotspot in the picture.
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
    /// A position in the art strip, in its cells.
    Art(Vec2),
}

/// A file that is opened only when it is wanted.
#[derive(Clone, Debug, PartialEq)]
pub enum Location {
    Disk(PathBuf),
    /// A path below `scenes/`, embedded in the program.
    BuiltIn(PathBuf),
    TourScene(Arc<TourScene>),
}

/// One scene of a tour, and the way to face on arriving.
#[derive(Clone, Debug, PartialEq)]
pub struct TourScene {
    pub file: PathBuf,
    /// The whole tour, which cannot be read again if it came from standard input.
    pub text: Arc<str>,
    /// The scene's name, or `None` for the tour's first scene.
    pub scene: Option<String>,
    /// The yaw, pitch and field of view on arrival. Whatever is `None` is left to the scene.
    pub aims: [Option<ArrivalAngle>; 3],
}

/// An angle, in degrees.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ArrivalAngle {
    At(f32),
    /// The angle is so much more than it was in the scene before.
    Turned(f32),
}
