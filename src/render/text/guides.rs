//! Guides to a model's scale and orientation: the dots and caption of its ground grid, and an axis
//! gizmo. Their sizes and thresholds were chosen by eye.

use std::fmt::Write;

use glam::{IVec2, Vec2, Vec3, ivec2, vec2, vec3};

use super::layer::{FAR_Z, TextWriter};
use super::stroke;
use crate::color::Rgb;
use crate::geometry::{Axis, Bounds};
use crate::render::RenderTarget;
use crate::view::{DrawList, GroundGrid};

const AXIS_COLORS: [Rgb; 3] = [Rgb::hex(0xd75f5f), Rgb::hex(0x5faf5f), Rgb::hex(0x5f87d7)];
const FAINT: Rgb = Rgb::hex(0x767676);
/// In a picture with fewer columns or rows than this, the gizmo would be in the model's way.
const MIN_SIZE: IVec2 = ivec2(40, 16);

pub fn draw(list: &DrawList, target: &RenderTarget, writer: &mut TextWriter) {
    let Some(ground_grid) = &list.ground_grid else { return };
    if !target.shades_ground_grid() {
        draw_crossings(list, writer, ground_grid);
    }
    if writer.size().cmpge(MIN_SIZE).all() {
        draw_axes(list, writer);
        let eye = list.view.eye;
        // From inside the model, its floor hides the grid.
        if ground_grid.model_bounds.overlaps(Bounds { min: eye, max: eye }) {
            return;
        }
        let mut caption = Caption { at: ivec2(1, writer.size().y - 1), writer };
        // Writing a caption cannot fail.
        let _ = write!(caption, "grid {}", ground_grid.spacing);
    }
}

/// Draws a dot at each crossing of the grid, except near geometry and where the rows crowd
/// together.
fn draw_crossings(list: &DrawList, writer: &mut TextWriter, ground_grid: &GroundGrid) {
    let steps = (ground_grid.radius / ground_grid.spacing) as i32 + 1;
    for offset in (-steps..=steps).flat_map(|z| (-steps..=steps).map(move |x| ivec2(x, z))) {
        let position = ground_grid.crossing + offset.as_vec2() * ground_grid.spacing;
        let Some(projected) = list.view.project(vec3(position.x, ground_grid.height, position.y))
        else {
            continue;
        };
        let rows_apart =
            projected.scale.y * ground_grid.spacing * -list.view.ray(projected.at).direction.y;
        let at = projected.at.floor().as_ivec2();
        let is_clear = (-2..=2).all(|x| writer.is_background(at.saturating_add(ivec2(x, 0))));
        if position.distance(ground_grid.centre) < ground_grid.radius * 0.8
            && rows_apart > 0.6
            && is_clear
        {
            writer.put_glyph(at, '.', FAINT, FAR_Z);
        }
    }
}

/// Draws the file's own axes in the bottom left corner.
fn draw_axes(list: &DrawList, writer: &mut TextWriter) {
    let view = &list.view;
    let origin = vec2(6.5, writer.size().y as f32 - 3.5);
    let length = vec2(1.0, view.viewport.cell_aspect) * 4.4;
    let ends = Axis::ALL.map(|axis| {
        let direction = list.up.upright() * Vec3::AXES[axis as usize];
        (axis, vec2(direction.dot(view.right), -direction.dot(view.up)))
    });
    let shown = ends.into_iter().filter(|(_, across): &(Axis, Vec2)| across.length() > 0.3);
    for (axis, across) in shown.clone() {
        stroke::trace(origin, origin + across * length, writer.size(), |at, glyph, _| {
            writer.put_glyph(at, glyph, AXIS_COLORS[axis as usize], f32::MAX)
        });
    }
    writer.put_glyph(origin.as_ivec2(), '+', FAINT, f32::MAX);
    for (axis, across) in shown {
        let letter = axis.name().chars().next().unwrap_or(' ');
        writer.put_glyph(
            (origin + across * length).as_ivec2(),
            letter,
            AXIS_COLORS[axis as usize],
            f32::MAX,
        );
    }
}

struct Caption<'a, 'b> {
    writer: &'a mut TextWriter<'b>,
    at: IVec2,
}

impl Write for Caption<'_, '_> {
    fn write_str(&mut self, text: &str) -> std::fmt::Result {
        for glyph in text.chars() {
            self.writer.put_glyph(self.at, glyph, FAINT, f32::MAX);
            self.at.x += 1;
        }
        Ok(())
    }
}
