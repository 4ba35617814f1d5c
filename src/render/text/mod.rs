//! The text pass: everything that is written in characters or drawn as a thin line.
//!
//! Only this pass works in cells. It writes to a layer of its own, depth-tested against the pixels.

mod art;
mod caption;
mod char_class;
mod ground;
mod guides;
mod hotspots;
mod inspection;
mod labels;
mod layer;
mod legend;
mod line_sets;
mod lines;
mod panels;
mod panorama;
mod sprites;
pub mod stroke;

use glam::Vec3;

pub use caption::Caption;
pub use hotspots::HotspotMarker;
pub use layer::{TextLayer, TextWriter};

use super::RenderTarget;
use crate::asset::Content;
use crate::view::{DrawList, Tint};
use panorama::PanoramaView;

/// Draws the text layer, and returns how many objects it drew.
pub fn draw(list: &DrawList, target: &RenderTarget, writer: &mut TextWriter) -> usize {
    if let Some(ground) = &list.environment.ground {
        ground::draw_ground(list, target.line_mode, writer, ground);
    }
    if let Some(panorama) = PanoramaView::of(list) {
        panorama.draw(writer, list.environment.ground.is_some());
    }
    let mut drawn = 0;
    // Only meshes are ever merged.
    for index in list.pose.grouped().1 {
        drawn += usize::from(draw_object(list, target, writer, index));
    }
    inspection::draw(list, target, writer);
    guides::draw(list, target, writer);
    if list.shows_markers {
        for marker in list.hotspots.iter().filter_map(|hotspot| HotspotMarker::of(hotspot, list)) {
            marker.draw(writer);
        }
        if let Some(legend) = &list.colors.legend {
            legend::draw(legend, target, writer);
        }
    }
    drawn
}

/// Draws a sprite, a panel, a label or a line, and returns whether any of it lies in the picture.
fn draw_object(
    list: &DrawList,
    target: &RenderTarget,
    writer: &mut TextWriter,
    index: usize,
) -> bool {
    let object = &list.pose.objects[index];
    let position = Vec3::from(object.transform.translation);
    match &object.content {
        Content::Geometry { .. } => false,
        Content::Sprite { .. } | Content::Panel { .. } | Content::Label { .. }
            if list.is_cut_away(position) =>
        {
            false
        }
        Content::Sprite { sprite, height, color } => {
            let height = height * object.transform.y_axis.length();
            sprites::draw(list, writer, sprite, position, height, *color)
        }
        Content::Panel { art, corners, color } => {
            let corners = corners.map(|corner| object.transform.transform_point3(corner));
            panels::draw(list, writer, art, corners, *color)
        }
        Content::Label { text, color } => labels::draw(list, writer, text, position, *color),
        Content::Line { lines, color, role } => {
            let color =
                if let Some(Tint::Flat(tint)) = list.colors.tint(index) { tint } else { color };
            line_sets::draw(list, target, writer, object, lines, *color, *role)
        }
    }
}
