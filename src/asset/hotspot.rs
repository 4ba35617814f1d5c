//! Marked spots that show a note or lead somewhere else.

use std::path::PathBuf;
use std::sync::Arc;

use glam::{Vec2, Vec3};

use crate::geometry::Bounds;

#[derive(Clone, Debug, PartialEq)]
pub struct Hotspot {
    pub anchor: Anchor,
    /// The label is printable, and on one line.
    pub label: String,
    /// The note's lines, which are printable.
    pub note: Vec<String>,
    pub opens: Option<Location>,
    pub door: Option<Door>,
}

/// What makes a hotspot a door: a box that uses it when a walker steps in.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Door {
    pub bounds: Bounds,
    pub arrival: Arrival,
}

/// Where a door leads, in the scene that it opens or else in its own. Whatever is `None` is left to
/// that scene.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Arrival {
    pub eye: Option<Vec3>,
    pub yaw: Option<f32>,
}

impl Door {
    /// Whether a step of the eye takes a walker of that height into the box from outside it.
    pub fn is_entered(&self, [from, to]: [Vec3; 2], height: f32) -> bool {
        let reach = Bounds { max: self.bounds.max + Vec3::Y * height, ..self.bounds };
        // The slab test catches a step that passes right through a thin door.
        let (enters, leaves) = reach.crossings(from, to - from);
        !reach.contains(from) && enters <= leaves && (0.0..=1.0).contains(&enters)
    }
}

impl Hotspot {
    /// Returns the sign that marks the hotspot in the picture.
    pub fn sign(&self) -> &'static str {
        if self.opens.is_some() || self.door.is_some() { "(>)" } else { "(?)" }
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
    /// A file in a ZIP archive on the disk. Its `path` starts with the archive's.
    Archived {
        archive: PathBuf,
        path: PathBuf,
    },
    TourScene(Arc<TourScene>),
}

/// One scene of a tour, and the way to face on arriving.
#[derive(Clone, Debug, PartialEq)]
pub struct TourScene {
    pub file: Location,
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
