//! Billboards: sprites and labels, which are flat art that always faces the camera. The limits of
//! their sizes were chosen by eye.

use glam::{Vec2, Vec3, ivec2, vec2};

use super::art::{ArtRegion, ArtStyle, ScaleAndOffset};
use super::layer::TextWriter;
use crate::asset::{Art, Sprite};
use crate::color::Rgb;
use crate::view::DrawList;

/// A drawing within these ratios of its size on screen is placed exactly as written.
const VERBATIM_SCALES: std::ops::Range<f32> = 0.66..1.35;
/// A sprite that spans fewer rows than this is too far away to draw.
const MIN_ROWS: f32 = 0.2;

/// Draws a sprite, and returns whether any of it lies in the picture.
pub fn draw_sprite(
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
    let art = sprite.nearest(rows);
    let scale = rows.max(1.0) / art.height() as f32;
    let scale = if VERBATIM_SCALES.contains(&scale) { 1.0 } else { scale };
    // The sprite is biased towards the eye, so that a floor of triangles does not cut off its feet.
    let depth = projected.depth - (height * 0.05).min(projected.depth.abs() / 2.0);
    Billboard { art, scale, foot: projected.at, depth, color }.draw(list, writer)
}

/// Draws a label, and returns whether any of it lies in the picture.
pub fn draw_label(
    list: &DrawList,
    writer: &mut TextWriter,
    text: &Art,
    centre: Vec3,
    color: Option<Rgb>,
) -> bool {
    let Some(projected) = list.view.project(centre) else { return false };
    let foot = projected.at + vec2(0.0, text.height() as f32 / 2.0);
    Billboard { art: text, scale: 1.0, foot, depth: projected.depth, color }.draw(list, writer)
}

struct Billboard<'a> {
    art: &'a Art,
    scale: f32,
    /// The middle of the billboard's lower edge, in the picture's cells.
    foot: Vec2,
    depth: f32,
    color: Option<Rgb>,
}

impl Billboard<'_> {
    fn draw(&self, list: &DrawList, writer: &mut TextWriter) -> bool {
        let cells = ivec2(self.art.width() as i32, self.art.height() as i32);
        let size = cells.as_vec2() * self.scale;
        let corner = (self.foot - size * vec2(0.5, 1.0)).round();
        let picture = list.view.viewport.size();
        let Some(style) = ArtStyle::at_depth(list, self.color, self.depth) else { return false };
        if corner.cmpge(picture).any() || (corner + size).cmple(Vec2::ZERO).any() {
            return false;
        }
        let first = (-corner / self.scale).as_ivec2().max(glam::IVec2::ZERO);
        let last = ((picture - corner) / self.scale).ceil().as_ivec2().min(cells);
        let region = ArtRegion {
            art: self.art,
            columns: first.x..last.x,
            rows: first.y..last.y,
            wraps: false,
            style,
        };
        region.draw(writer, &ScaleAndOffset { corner, scale: self.scale });
        true
    }
}
