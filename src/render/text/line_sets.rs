//! Draws the lines of an object, and keeps those of a model visible.

use glam::Vec3;

use super::layer::TextWriter;
use super::lines::{DepthTest, Pen, Weight};
use crate::asset::LineRole;
use crate::color::Rgb;
use crate::geometry::LineSet;
use crate::render::shade::HIGHLIGHT;
use crate::render::{Emphasis, RenderTarget};
use crate::view::{DrawList, PosedObject};

/// The least difference in lightness between a model's line and the background. Pure red on black
/// has this much, and is easy to see.
const MIN_CONTRAST: f32 = 0.299;

/// Returns whether any of the lines lies in the picture.
pub fn draw(
    list: &DrawList,
    target: &RenderTarget,
    writer: &mut TextWriter,
    object: &PosedObject,
    lines: &LineSet,
    color: Rgb,
    role: LineRole,
) -> bool {
    let is_highlighted = object.is_part && list.highlight.as_ref() == Some(&object.name);
    let mut pen = Pen::new(list, target, DepthTest::On);
    if is_highlighted && target.emphasis == Emphasis::Contrast {
        pen.weight = Weight::Heavy;
    }
    let shown = |color: Rgb| match role {
        _ if is_highlighted => with_contrast(HIGHLIGHT, target.background),
        LineRole::Model => with_contrast(color, target.background),
        LineRole::Authored => color,
    };
    let plain = shown(color);
    let color_of = |vertex: u32| match lines.colors.get(vertex as usize) {
        Some(&[red, green, blue, _]) => {
            shown(Rgb::from_channels(Rgb([red, green, blue]).channels() * color.channels() / 255.0))
        }
        None => plain,
    };

    let mut is_drawn = false;
    let end = |segment: &[u32; 2], end: usize| -> Vec3 { lines.positions[segment[end] as usize] };
    for polyline in lines.segments.chunk_by(|one, next| end(one, 1) == end(next, 0)) {
        let mut last_in_view = None;
        let mut has_mark = false;
        for &segment in polyline {
            let ends = lines.ends(segment).map(|end| object.transform.transform_point3(end));
            let Some(ends) = list.clip(ends).and_then(|ends| pen.project(ends)) else { continue };
            let colors = segment.map(color_of);
            has_mark |= pen.stroke(writer, ends, colors);
            last_in_view = Some((ends, colors[0]));
        }
        let Some((ends, color)) = last_in_view else { continue };
        is_drawn = true;
        // A short polyline can pass between the centres of the cells or pixels.
        if !has_mark && role == LineRole::Model {
            pen.dot(writer, ends, color);
        }
    }
    is_drawn
}

/// Mixes a colour with white or black, just enough to stand out from the background.
fn with_contrast(color: Rgb, background: Rgb) -> Rgb {
    let (own, behind) = (color.lightness(), background.lightness());
    if (own - behind).abs() >= MIN_CONTRAST {
        return color;
    }
    let (towards, wanted) = match background.is_light() {
        true => (Rgb::BLACK, behind - MIN_CONTRAST),
        false => (Rgb::WHITE, behind + MIN_CONTRAST),
    };
    color.mix(towards, (wanted - own) / (towards.lightness() - own))
}
