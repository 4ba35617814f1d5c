//! Sprites and labels: flat art that always faces the camera.

use glam::{Vec2, Vec3, ivec2, vec2};

use super::art::{Flat, Ink, Sheet};
use super::layer::TextWriter;
use crate::asset::{Art, Sprite};
use crate::color::Rgb;
use crate::view::DrawList;

/// A drawing within these ratios of its size on screen is placed exactly as written.
const AS_WRITTEN: std::ops::Range<f32> = 0.66..1.35;
/// Fewer rows than this, and a figure is too far to see.
const SMALLEST: f32 = 0.2;

/// Returns whether any of it lies in the picture.
pub fn draw_sprite(
    list: &DrawList,
    writer: &mut TextWriter,
    sprite: &Sprite,
    feet: Vec3,
    height: f32,
    color: Option<Rgb>,
) -> bool {
    let Some(seen) = list.view.project(feet) else { return false };
    // Nearer than this, a figure is being walked through.
    let rows = height * seen.scale.y;
    if rows < SMALLEST || rows > list.view.viewport.size().y * 6.0 {
        return false;
    }
    let art = sprite.nearest(rows);
    let scale = rows.max(1.0) / art.height() as f32;
    let scale = if AS_WRITTEN.contains(&scale) { 1.0 } else { scale };
    // It stands a little forward of its feet, so that a floor of triangles does not cut them off.
    let depth = seen.depth - (height * 0.05).min(seen.depth.abs() / 2.0);
    Figure { art, scale, foot: seen.at, depth, color }.draw(list, writer)
}

/// Returns whether any of it lies in the picture.
pub fn draw_label(
    list: &DrawList,
    writer: &mut TextWriter,
    text: &Art,
    centre: Vec3,
    color: Option<Rgb>,
) -> bool {
    list.view.project(centre).is_some_and(|seen| {
        let foot = seen.at + vec2(0.0, text.height() as f32 / 2.0);
        Figure { art: text, scale: 1.0, foot, depth: seen.depth, color }.draw(list, writer)
    })
}

struct Figure<'a> {
    art: &'a Art,
    scale: f32,
    /// The middle of its lower edge.
    foot: Vec2,
    depth: f32,
    color: Option<Rgb>,
}

impl Figure<'_> {
    fn draw(&self, list: &DrawList, writer: &mut TextWriter) -> bool {
        let cells = ivec2(self.art.width() as i32, self.art.height() as i32);
        let size = cells.as_vec2() * self.scale;
        let corner = (self.foot - size * vec2(0.5, 1.0)).round();
        let picture = list.view.viewport.size();
        let Some(ink) = Ink::at_depth(list, self.color, self.depth) else { return false };
        if corner.cmpge(picture).any() || (corner + size).cmple(Vec2::ZERO).any() {
            return false;
        }
        let first = (-corner / self.scale).as_ivec2().max(glam::IVec2::ZERO);
        let last = ((picture - corner) / self.scale).ceil().as_ivec2().min(cells);
        let sheet = Sheet {
            art: self.art,
            columns: first.x..last.x,
            rows: first.y..last.y,
            wraps: false,
            ink,
        };
        sheet.draw(writer, &Flat { corner, scale: self.scale });
        true
    }
}
