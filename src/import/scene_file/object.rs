//! The `[[object]]` table: its keys, which of them go together, and its rows, rings and arcs.
//!
//! It is one flat struct rather than an enum, so that an error can point at the key that is wrong.

use std::ops::Range;

use glam::{Affine3A, Vec3};
use serde::Deserialize;
use toml::Spanned;

use super::document::Document;
use super::values::{
    Color, Count, Example, Key, Name, OneOrMore, Positive, Size, Table, Vector, Within,
};
use crate::asset::{Content, Shading};
use crate::geometry::Shape;
use crate::import::diagnostic::Diagnostic;

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields, expecting = "an object's table")]
pub struct ObjectTable {
    pub shape: Key<Name<Shape>>,
    pub model: Key<String>,
    pub sprite: Key<OneOrMore<String>>,
    pub drawing: Key<OneOrMore<String>>,
    pub frames: Key<Vec<Spanned<FrameTable>>>,
    pub panel: Key<String>,
    pub label: Key<String>,
    pub line: Key<Vec<Vector>>,
    pub group: Key<Vec<Spanned<ObjectTable>>>,

    pub name: Option<String>,
    pub position: Vector,
    pub rotation: Key<Vector>,
    pub spin: Key<Vector>,
    pub path: Key<Table<PathTable>>,
    pub size: Size,
    pub centered: Key<bool>,
    pub fps: Key<Positive>,
    pub color: Key<OneOrMore<Color>>,
    pub shading: Key<Name<Shading>>,
    pub opacity: Key<Within<0, 1>>,
    pub solid: Key<bool>,
    pub opaque: Key<bool>,

    pub row: Key<Row>,
    pub ring: Key<Ring>,
    pub arc: Key<ArcRepeat>,
}

#[derive(Deserialize)]
#[serde(
    deny_unknown_fields,
    expecting = "a table like { sprite = \"wave.txt\" } or { drawing = \"o/\" }"
)]
pub struct FrameTable {
    pub sprite: Key<OneOrMore<String>>,
    pub drawing: Key<OneOrMore<String>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct PathTable {
    pub points: Vec<Vector>,
    pub speed: Option<Positive>,
}

impl Example for PathTable {
    const EXPECTED: &str = "a table like { points = [[0, 0, 0], [4, 0, 0]], speed = 1 }";
}

/// The one key that says what an object is.
#[derive(Clone, Copy)]
pub enum Kind<'a> {
    Shape(Shape),
    Model(&'a Spanned<String>),
    Sprite(&'a Spanned<OneOrMore<String>>),
    Drawing(&'a Spanned<OneOrMore<String>>),
    Frames(&'a Spanned<Vec<Spanned<FrameTable>>>),
    Panel(&'a Spanned<String>),
    Label(&'a Spanned<String>),
    Line(&'a Spanned<Vec<Vector>>),
    Group(&'a Spanned<Vec<Spanned<ObjectTable>>>),
}

impl Kind<'_> {
    /// Whether it always faces the camera, so that turning it does nothing.
    pub fn is_billboard(self) -> bool {
        matches!(self, Self::Sprite(_) | Self::Drawing(_) | Self::Frames(_) | Self::Label(_))
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Shape(shape) => shape.name(),
            Self::Model(_) => "model",
            Self::Sprite(_) | Self::Frames(_) => "sprite",
            Self::Panel(_) => "panel",
            Self::Drawing(_) => "drawing",
            Self::Label(_) => "label",
            Self::Line(_) => "line",
            Self::Group(_) => "group",
        }
    }
}

impl ObjectTable {
    /// Determines what the object is.
    pub fn kind(&self, document: Document, span: Range<usize>) -> Result<Kind<'_>, Diagnostic> {
        let kinds = [
            given(&self.shape, |shape| Kind::Shape(shape.get_ref().0)),
            given(&self.model, Kind::Model),
            given(&self.sprite, Kind::Sprite),
            given(&self.drawing, Kind::Drawing),
            given(&self.frames, Kind::Frames),
            given(&self.panel, Kind::Panel),
            given(&self.label, Kind::Label),
            given(&self.line, Kind::Line),
            given(&self.group, Kind::Group),
        ];
        let keys =
            "`shape`, `model`, `sprite`, `drawing`, `frames`, `panel`, `label`, `line` or `group`";
        let kind = at_most_one(document, kinds, keys)?
            .ok_or_else(|| document.diagnostic(span, format!("an object needs one of {keys}")))?;
        Ok(kind.into_inner())
    }

    /// Gives the keys that are set but do nothing for this kind of object.
    pub fn idle_keys(
        &self,
        kind: Kind,
        content: Option<&Content>,
    ) -> impl Iterator<Item = Spanned<&'static str>> {
        let is_model = matches!(kind, Kind::Model(_));
        let has_surfaces = content.is_none_or(|content| content.geometry().is_some());
        let has_size = !matches!(kind, Kind::Label(_) | Kind::Line(_) | Kind::Group(_));
        [
            (given(&self.size, |_| "size"), has_size),
            (given(&self.rotation, |_| "rotation"), !kind.is_billboard()),
            (given(&self.spin, |_| "spin"), !kind.is_billboard()),
            (given(&self.shading, |_| "shading"), has_surfaces),
            (given(&self.opacity, |_| "opacity"), has_surfaces),
            (given(&self.solid, |_| "solid"), has_surfaces),
            (given(&self.opaque, |_| "opaque"), matches!(content, Some(Content::Sprite { .. }))),
            (given(&self.centered, |_| "centered"), is_model),
            (given(&self.fps, |_| "fps"), matches!(kind, Kind::Frames(_))),
        ]
        .into_iter()
        .filter_map(|(key, applies)| key.filter(|_| !applies))
    }

    pub fn repeat(&self, document: Document) -> Result<Key<Repeat>, Diagnostic> {
        let repeats = [
            given(&self.row, |row| Repeat::Row(*row.get_ref())),
            given(&self.ring, |ring| Repeat::Ring(*ring.get_ref())),
            given(&self.arc, |arc| Repeat::Arc(*arc.get_ref())),
        ];
        at_most_one(document, repeats, "`row`, `ring` or `arc`; a group can have another")
    }
}

fn given<'a, T, U>(key: &'a Key<T>, meaning: impl FnOnce(&'a Spanned<T>) -> U) -> Key<U> {
    key.as_ref().map(|value| Spanned::new(value.span(), meaning(value)))
}

fn at_most_one<T>(
    document: Document,
    exclusive_keys: impl IntoIterator<Item = Key<T>>,
    keys: &str,
) -> Result<Key<T>, Diagnostic> {
    let mut exclusive_keys: Vec<_> = exclusive_keys.into_iter().flatten().collect();
    exclusive_keys.sort_by_key(|key| key.span().start);
    match exclusive_keys.get(1) {
        Some(second) => {
            Err(document.diagnostic(second.span(), format!("an object has only one of {keys}")))
        }
        None => Ok(exclusive_keys.pop()),
    }
}

/// The most objects in a scene, after repeats. It is a round figure that `docs/scenes.md` promises.
pub const MAX_OBJECTS: u32 = 200_000;

#[derive(Clone, Copy, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a table like { count = 5, step = [2, 0, 0] }")]
pub struct Row {
    count: Count<MAX_OBJECTS>,
    step: Option<Vector>,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a table like { count = 8, radius = 3 }")]
pub struct Ring {
    count: Count<MAX_OBJECTS>,
    radius: Option<Positive>,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a table like { count = 9, radius = 3 }")]
pub struct ArcRepeat {
    count: Count<MAX_OBJECTS>,
    radius: Option<Positive>,
    angle: Option<Within<0, 360>>,
}

#[derive(Clone, Copy)]
pub enum Repeat {
    Row(Row),
    Ring(Ring),
    Arc(ArcRepeat),
}

impl Repeat {
    pub fn count(self) -> u32 {
        match self {
            Self::Row(Row { count, .. })
            | Self::Ring(Ring { count, .. })
            | Self::Arc(ArcRepeat { count, .. }) => count.0,
        }
    }

    /// Returns the transform of one copy, relative to the object's position.
    pub fn placement(self, copy: u32) -> Affine3A {
        let (copy, count) = (copy as f32, self.count() as f32);
        let out = |axis: Vec3, radius: Option<Positive>| {
            Affine3A::from_translation(axis * radius.map_or(1.0, |radius| radius.0))
        };
        match self {
            Self::Row(row) => {
                Affine3A::from_translation(row.step.map_or(Vec3::X, |it| it.0) * copy)
            }
            Self::Ring(ring) => {
                let turn = 360.0 * copy / count;
                Affine3A::from_rotation_y(turn.to_radians()) * out(Vec3::Z, ring.radius)
            }
            Self::Arc(arc) => {
                let angle = arc.angle.map_or(180.0, |angle| angle.0);
                // The ends of a full circle would fall on one another.
                let gaps = if angle < 360.0 { (count - 1.0).max(1.0) } else { count };
                let lean = angle * ((count - 1.0) / 2.0 - copy) / gaps;
                Affine3A::from_rotation_z(lean.to_radians()) * out(Vec3::Y, arc.radius)
            }
        }
    }
}
