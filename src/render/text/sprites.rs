//! Sprites: billboards of art, which always face the camera. The limits of their sizes were chosen
//! by eye.

use glam::{IVec2, Vec2, Vec3, ivec2, vec2};

use super::art::{ArtRegion, ArtStyle, Backing, ScaleAndOffset};
use super::layer::TextWriter;
use crate::asset::Sprite;
use crate::color::Rgb;
use crate::view::DrawList;

/// A drawing within these ratios of its size on screen is placed exactly as written.
const VERBATIM_SCALES: std::ops::Range<f32> = 0.66..1.35;
/// A sprite that spans fewer rows than this is too far away to draw.
const MIN_ROWS: f32 = 0.2;

/// Draws a sprite, and returns whether any of it lies in the picture.
pub fn draw(
    list: &DrawList,
    writer: &mut TextWriter,
    sprite: &Sprite,
    feet: Vec3,
    height: f32,
    color: Option<Rgb>,
) -> bool {
    let Some(projected) = list.view.project(feet) else { return false };
    // A sprite over six times as tall as the picture is being walked through.
    let rows = height * projected.scale.y;
    if rows < MIN_ROWS || rows > list.view.viewport.size().y * 6.0 {
        return false;
    }
    let art = sprite.nearest(rows, list.pose.time);
    let scale = rows.max(1.0) / art.height() as f32;
    let scale = if VERBATIM_SCALES.contains(&scale) { 1.0 } else { scale };
    // The sprite is biased towards the eye, so that a floor of triangles does not cut off its feet.
    let depth = projected.depth - (height * 0.05).min(projected.depth.abs() / 2.0);
    let Some(style) = ArtStyle::at_depth(list, color, depth) else { return false };

    let cells = ivec2(art.width() as i32, art.height() as i32);
    let size = cells.as_vec2() * scale;
    let corner = (projected.at - size * vec2(0.5, 1.0)).round();
    let picture = list.view.viewport.size();
    if corner.cmpge(picture).any() || (corner + size).cmple(Vec2::ZERO).any() {
        return false;
    }
    let first = (-corner / scale).as_ivec2().max(IVec2::ZERO);
    let last = ((picture - corner) / scale).ceil().as_ivec2().min(cells);
    let backing = if sprite.is_opaque && scale > 1.0 { Backing::Figure } else { Backing::None };
    let region = ArtRegion {
        art,
        columns: first.x..last.x,
        rows: first.y..last.y,
        wraps: false,
        backing,
        style,
    };
    region.draw(writer, &ScaleAndOffset { corner, scale });
    true
}
