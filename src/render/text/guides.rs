//! Guides to a model's scale and orientation: the dots and caption of its ground grid, and an axis
//! gizmo. Their sizes and thresholds were chosen by eye.

use glam::{IVec2, Vec2, Vec3, ivec2, vec2, vec3};

use super::caption::Caption;
use super::layer::{FAR_Z, TextWriter};
use super::lines::{DepthTest, Pen};
use super::stroke;
use crate::color::Rgb;
use crate::geometry::Axis;
use crate::number::Rounded;
use crate::render::{Medium, RenderTarget};
use crate::view::{DrawList, GroundGrid, Ruling};

const AXIS_COLORS: [Rgb; 3] = [Rgb::hex(0xd75f5f), Rgb::hex(0x5faf5f), Rgb::hex(0x5f87d7)];
const FAINT: Rgb = Rgb::hex(0x767676);
/// The strokes of x, y and z, in a square from -1 to 1 whose y runs downwards.
const AXIS_LETTERS: [&[[f32; 4]]; 3] = [
    &[[-1.0, -1.0, 1.0, 1.0], [-1.0, 1.0, 1.0, -1.0]],
    &[[-1.0, -1.0, 0.0, 0.8], [1.0, -1.0, -0.6, 1.9]],
    &[[-1.0, -1.0, 1.0, -1.0], [1.0, -1.0, -1.0, 1.0], [-1.0, 1.0, 1.0, 1.0]],
];
/// In a picture with fewer columns or rows than this, the gizmo would be in the model's way.
const MIN_SIZE: IVec2 = ivec2(40, 16);

pub fn draw(list: &DrawList, target: &RenderTarget, writer: &mut TextWriter) {
    let Some(ground_grid) = &list.ground_grid else { return };
    let ruling = ground_grid.ruling(&list.view);
    if !target.shades_ground_grid() {
        draw_crossings(list, writer, ground_grid, ruling);
    }
    if writer.size().cmpge(MIN_SIZE).all() {
        match target.medium {
            Medium::Characters => write_axes(list, writer),
            Medium::Pixels => draw_axes(list, target, writer),
        }
        // For one who walks inside the model, its floor hides the grid.
        if list.view.camera.distance > 0.0 || !ground_grid.model_bounds.contains(list.view.eye) {
            write_spacing(list, writer, ruling, ground_grid.unit);
        }
    }
}

/// Writes the spacing. Close up, where the grid may be out of sight, a bar shows it at the pivot's depth.
fn write_spacing(list: &DrawList, writer: &mut TextWriter, ruling: Ruling, unit: Option<&str>) {
    let mut caption = Caption::new(ivec2(1, writer.size().y - 1), FAINT, writer);
    caption.put(format_args!("grid {}", Rounded::to_digits(ruling.spacing.into(), 1)));
    if let Some(unit) = unit {
        caption.put(format_args!(" {unit}"));
    }
    if ruling.is_zoomed {
        let columns = (ruling.spacing * list.view.focal.x / list.view.camera.distance).round();
        caption.put(format_args!(" |{:-<1$}|", "", (columns as usize).saturating_sub(1)));
    }
}

/// Draws a dot at each crossing of the grid, except near geometry and where the rows crowd
/// together.
fn draw_crossings(
    list: &DrawList,
    writer: &mut TextWriter,
    ground_grid: &GroundGrid,
    ruling: Ruling,
) {
    let steps = (ground_grid.radius / ruling.spacing).min(16.0) as i32 + 1;
    for offset in (-steps..=steps).flat_map(|z| (-steps..=steps).map(move |x| ivec2(x, z))) {
        let position = ruling.crossing + offset.as_vec2() * ruling.spacing;
        let Some(projected) = list.view.project(vec3(position.x, ground_grid.height, position.y))
        else {
            continue;
        };
        let rows_apart =
            projected.scale.y * ruling.spacing * -list.view.ray(projected.at).direction.y;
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

/// Returns the cell in the bottom left corner where the file's axes meet, and the way that each runs
/// in the picture, unless it points at the eye.
fn axes(list: &DrawList) -> (Vec2, impl Iterator<Item = (Axis, Vec2)> + Clone) {
    let view = &list.view;
    let ends = Axis::ALL.map(|axis| {
        let direction = list.up.upright() * Vec3::AXES[axis as usize];
        (axis, vec2(direction.dot(view.right), -direction.dot(view.up)))
    });
    let shown = ends.into_iter().filter(|(_, across): &(Axis, Vec2)| across.length() > 0.3);
    (vec2(6.5, view.viewport.size().y - 3.5), shown)
}

/// Draws the axes and their letters in strokes, which are not bound to cells.
fn draw_axes(list: &DrawList, target: &RenderTarget, writer: &mut TextWriter) {
    let (origin, shown) = axes(list);
    let column = vec2(1.0, list.view.viewport.cell_aspect);
    let pen = Pen::new(list, target, DepthTest::Off);
    for (axis, across) in shown {
        let mut stroke = |ends: [Vec2; 2]| {
            let ends = ends.map(|end| (origin + end * column).extend(0.0));
            pen.stroke(writer, ends, [AXIS_COLORS[axis as usize]; 2]);
        };
        let tip = across * 3.4;
        stroke([Vec2::ZERO, tip]);
        for &[x0, y0, x1, y1] in AXIS_LETTERS[axis as usize] {
            stroke([vec2(x0, y0), vec2(x1, y1)].map(|end| tip + across.normalize() + end * 0.4));
        }
    }
}

fn write_axes(list: &DrawList, writer: &mut TextWriter) {
    let (origin, shown) = axes(list);
    let length = vec2(1.0, list.view.viewport.cell_aspect) * 4.4;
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
