//! What gives a model scale and bearing: its plinth's shadow and grid, and a marker of the axes.

use std::fmt::Write;

use glam::{Affine3A, IVec2, Mat4, Vec2, Vec3, ivec2, vec2, vec3, vec4};

use super::framebuffer::{Density, Grid, VisibilityBuffer};
use super::marks::{FARTHEST, TextWriter};
use super::raster::{Batch, Rasterizer};
use super::{DrawList, Settings, Strokes, stroke};
use crate::asset::{Asset, AssetKind};
use crate::color::Rgb;
use crate::geometry::{Axis, Bounds};
use crate::view::GroundGrid;

const AXIS_COLORS: [Rgb; 3] = [Rgb::hex(0xd75f5f), Rgb::hex(0x5faf5f), Rgb::hex(0x5f87d7)];
const FAINT: Rgb = Rgb::hex(0x767676);
/// In a picture smaller than this, the marker would be in the model's way.
const LEAST_ROOM: IVec2 = ivec2(40, 16);

/// The scene's plinth, where it is a model and guides are wanted.
pub fn ground_grid<'a>(list: &DrawList<'a>, settings: &Settings) -> Option<&'a GroundGrid> {
    let scene = list.scene;
    (scene.kind == AssetKind::Model && !settings.is_plain)
        .then(|| scene.ground_grid.get_or_init(|| shadowed_plinth(scene)))
}

/// The shadow is the model seen from below, darker the lower it hangs, and blurred.
fn shadowed_plinth(scene: &Asset) -> GroundGrid {
    const SIDE: usize = GroundGrid::SHADOW_SIDE;
    let mut ground_grid = GroundGrid::under(scene.bounds(), scene.axes);
    let scale = (SIDE / 2) as f32 / ground_grid.radius;
    let middle = (SIDE - 1) as f32 / 2.0;
    let from_below = Mat4::from_cols(
        vec4(scale, 0.0, 0.0, 0.0),
        vec4(0.0, 0.0, -scale, 0.0),
        vec4(0.0, scale, 0.0, 0.0),
        vec4(middle, middle, 0.0, 1.0),
    ) * Affine3A::from_translation(-vec3(
        ground_grid.centre.x,
        ground_grid.height,
        ground_grid.centre.y,
    ));
    let mut poses = Vec::new();
    scene.pose(0.0, &mut poses);
    let batches = scene.shown_meshes().map(|(object, mesh)| {
        Batch::of(mesh, 1, from_below * poses[scene.objects[object].node.0], 0.0)
    });
    let mut visibility = VisibilityBuffer::default();
    let grid = Grid::new(SIDE as u16, SIDE as u16, Density::new(1, 1));
    visibility.clear(grid);
    Rasterizer::default().draw(batches, grid, None, &mut visibility);

    ground_grid.shadow =
        visibility.reverse_z.iter().map(|below| (below / 24.0).exp().min(1.0)).collect();
    for step in [1, SIDE].repeat(5) {
        let at = |index: usize| ground_grid.shadow.get(index).copied().unwrap_or(0.0);
        ground_grid.shadow = (0..SIDE * SIDE)
            .map(|index| (at(index.wrapping_sub(step)) + at(index) + at(index + step)) / 3.0)
            .collect();
    }
    ground_grid
}

pub fn draw(list: &DrawList, settings: &Settings, writer: &mut TextWriter) {
    let Some(ground_grid) = ground_grid(list, settings) else { return };
    if !settings.paints_plinth() {
        draw_crossings(list, writer, ground_grid);
    }
    if writer.size().cmpge(LEAST_ROOM).all() {
        draw_axes(list, writer);
        let eye = list.view.eye;
        // From inside the model, its floor hides the grid.
        if ground_grid.bounds.overlaps(Bounds { min: eye, max: eye }) {
            return;
        }
        let mut caption = Caption { at: ivec2(1, writer.size().y - 1), writer };
        // Writing to a pen cannot fail.
        let _ = write!(caption, "grid {}", ground_grid.spacing);
    }
}

impl Settings {
    /// Among characters, a whole grid would compete with the model.
    pub(super) fn paints_plinth(&self) -> bool {
        self.has_atmosphere && self.strokes == Strokes::Pixels
    }
}

/// A dot at each crossing of the grid that is not in shadow.
fn draw_crossings(list: &DrawList, writer: &mut TextWriter, ground_grid: &GroundGrid) {
    let reach = (ground_grid.radius / ground_grid.spacing) as i32 + 1;
    for offset in (-reach..=reach).flat_map(|z| (-reach..=reach).map(move |x| ivec2(x, z))) {
        let place = ground_grid.crossing + offset.as_vec2() * ground_grid.spacing;
        let Some(seen) = list.view.project(vec3(place.x, ground_grid.height, place.y)) else {
            continue;
        };
        let rows_apart = seen.scale.y * ground_grid.spacing * -list.view.ray(seen.at).direction.y;
        let at = seen.at.floor().as_ivec2();
        let is_clear = (-2..=2).all(|x| writer.is_bare(at.saturating_add(ivec2(x, 0))));
        if place.distance(ground_grid.centre) < ground_grid.radius * 0.8
            && rows_apart > 0.6
            && is_clear
        {
            writer.put_glyph(at, '.', FAINT, FARTHEST);
        }
    }
}

/// The file's own axes, in the bottom left corner.
fn draw_axes(list: &DrawList, writer: &mut TextWriter) {
    let view = &list.view;
    let origin = vec2(6.5, writer.size().y as f32 - 3.5);
    let length = vec2(1.0, view.viewport.cell_aspect) * 4.4;
    let ends = Axis::ALL.map(|axis| {
        let direction = list.scene.axes.up.upright() * Vec3::AXES[axis as usize];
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
