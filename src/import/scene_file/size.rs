//! What `size` means for shapes, models and sprites.

use glam::{Vec3, vec3};

use super::document::Document;
use super::files::Model;
use super::schema::Key;
use super::values::{Number, OneOrMore, Within};
use crate::geometry::Bounds;
use crate::import::Diagnostic;

type Size = Key<OneOrMore<Number>>;

const NOT_POSITIVE: &str = "a size must be greater than 0";

/// A sprite's height.
pub fn height(document: Document, size: &Size) -> Result<f32, Diagnostic> {
    let Some(size) = size else { return Ok(1.0) };
    match *size.get_ref() {
        OneOrMore::One(Within(height)) if height > 0.0 => Ok(height),
        OneOrMore::One(_) => Err(NOT_POSITIVE),
        OneOrMore::More(_) => Err("a sprite's size is one number, its height"),
    }
    .map_err(|cause| document.problem(size.span(), cause))
}

/// The factors that bring `bounds` to that size: one number is the longest side, three are all.
pub fn scale(document: Document, size: &Size, bounds: Bounds) -> Result<Vec3, Diagnostic> {
    let Some(size) = size else { return Ok(Vec3::ONE) };
    let problem = |cause| document.problem(size.span(), cause);
    let natural = bounds.size();
    let (wanted, natural) = match size.get_ref() {
        OneOrMore::One(side) => (Vec3::splat(side.0), Vec3::splat(natural.max_element())),
        OneOrMore::More(sides) => match &sides[..] {
            [x, y, z] => (vec3(x.get_ref().0, y.get_ref().0, z.get_ref().0), natural),
            _ => return Err(problem("expected one number, or three: [x, y, z]")),
        },
    };
    // A flat thing stays flat, whatever thickness it is given.
    let is_flat = natural.cmpeq(Vec3::ZERO);
    let scale = Vec3::select(is_flat, Vec3::ONE, wanted / natural);
    if wanted.min_element() < 0.0 || scale.min_element() <= 0.0 {
        Err(problem(NOT_POSITIVE))
    } else if !scale.is_finite() {
        Err(problem("the model is too small to scale to this size"))
    } else {
        Ok(scale)
    }
}

/// Like [`scale`], but a model whose parts turn is not stretched, which would shear them.
pub fn model_scale(document: Document, size: &Size, model: &Model) -> Result<Vec3, Diagnostic> {
    match size {
        Some(size) if matches!(size.get_ref(), OneOrMore::More(_)) && model.scene.is_animated() => {
            Err(document.problem(size.span(), "a model that moves takes one number as its size"))
        }
        _ => scale(document, size, model.bounds),
    }
}
