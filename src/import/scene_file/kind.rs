//! Which of an object's keys go together.

use std::ops::Range;

use toml::Spanned;

use super::document::Document;
use super::repeat::Repeat;
use super::schema::{Key, ObjectTable};
use super::values::{OneOrMore, Vector};
use crate::geometry::Shape;
use crate::import::Diagnostic;

/// The one key that says what an object is.
#[derive(Clone, Copy)]
pub enum Kind<'a> {
    Shape(Shape),
    Model(&'a Spanned<String>),
    Sprite(&'a Spanned<OneOrMore<String>>),
    Drawing(&'a Spanned<OneOrMore<String>>),
    Label(&'a Spanned<String>),
    Line(&'a Spanned<Vec<Vector>>),
    Group(&'a Spanned<Vec<Spanned<ObjectTable>>>),
}

impl Kind<'_> {
    pub fn name(self) -> &'static str {
        match self {
            Self::Shape(shape) => shape.name(),
            Self::Model(_) => "model",
            Self::Sprite(_) => "sprite",
            Self::Drawing(_) => "drawing",
            Self::Label(_) => "label",
            Self::Line(_) => "line",
            Self::Group(_) => "group",
        }
    }
}

impl ObjectTable {
    /// What the object is, provided that all its keys mean something for such a thing.
    pub fn kind(&self, document: Document, span: Range<usize>) -> Result<Kind<'_>, Diagnostic> {
        let kinds = [
            given(&self.shape, |shape| Kind::Shape(shape.get_ref().0)),
            given(&self.model, Kind::Model),
            given(&self.sprite, Kind::Sprite),
            given(&self.drawing, Kind::Drawing),
            given(&self.label, Kind::Label),
            given(&self.line, Kind::Line),
            given(&self.group, Kind::Group),
        ];
        let keys = "`shape`, `model`, `sprite`, `drawing`, `label`, `line` or `group`";
        let kind = at_most_one(document, kinds, keys)?
            .ok_or_else(|| document.problem(span, format!("an object needs one of {keys}")))?
            .into_inner();

        let is_mesh = matches!(kind, Kind::Shape(_) | Kind::Model(_));
        let has_surfaces = is_mesh || matches!(kind, Kind::Group(_));
        let is_figure = matches!(kind, Kind::Sprite(_) | Kind::Drawing(_));
        for (key, applies) in [
            (given(&self.size, |_| "size"), is_mesh || is_figure),
            (given(&self.shading, |_| "shading"), has_surfaces),
            (given(&self.opacity, |_| "opacity"), has_surfaces),
            (given(&self.solid, |_| "solid"), has_surfaces),
            (given(&self.opaque, |_| "opaque"), is_figure),
        ] {
            if let (Some(key), false) = (key, applies) {
                let cause = format!("a {} takes no `{}`", kind.name(), key.get_ref());
                return Err(document.problem(key.span(), cause));
            }
        }
        Ok(kind)
    }

    pub fn repeat(&self, document: Document) -> Result<Key<Repeat>, Diagnostic> {
        let repeats = [
            given(&self.row, |row| Repeat::Row(*row.get_ref())),
            given(&self.ring, |ring| Repeat::Ring(*ring.get_ref())),
            given(&self.arc, |arch| Repeat::Arch(*arch.get_ref())),
        ];
        at_most_one(document, repeats, "`row`, `ring` or `arc`; a group can have another")
    }
}

fn given<'a, T, U>(key: &'a Key<T>, meaning: impl FnOnce(&'a Spanned<T>) -> U) -> Key<U> {
    key.as_ref().map(|value| Spanned::new(value.span(), meaning(value)))
}

fn at_most_one<T>(
    document: Document,
    rivals: impl IntoIterator<Item = Key<T>>,
    keys: &str,
) -> Result<Key<T>, Diagnostic> {
    let mut rivals: Vec<_> = rivals.into_iter().flatten().collect();
    rivals.sort_by_key(|rival| rival.span().start);
    match rivals.get(1) {
        Some(second) => {
            Err(document.problem(second.span(), format!("an object has only one of {keys}")))
        }
        None => Ok(rivals.pop()),
    }
}
