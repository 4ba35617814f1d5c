//! What gives a model scale and bearing: its plinth's shadow and grid, and a marker of the axes.

use std::fmt::Write;

use glam::{Affine3A, IVec2, Mat4, Vec2, Vec3, ivec2, vec2, vec3, vec4};

use super::marks::{FARTHEST, Pen};
use super::raster::{Batch, Rasterizer};
use super::samples::{Density, Grid, Visibility};
use super::{Settings, Shot, Strokes, stroke};
use crate::color::Rgb;
use crate::scene::{Axis, Bounds, Plinth, Scene, Subject};

const AXIS_COLORS: [Rgb; 3] = [Rgb::hex(0xd75f5f), Rgb::hex(0x5faf5f), Rgb::hex(0x5f87d7)];
const FAINT: Rgb = Rgb::hex(0x767676);
/// In a picture smaller than this, the marker would be in the model's way.
const LEAST_ROOM: IVec2 = ivec2(40, 16);

/// The scene's plinth, where it is a model and guides are wanted.
pub fn plinth<'a>(shot: &Shot<'a>, settings: &Settings) -> Option<&'a Plinth> {
    let scene = shot.scene;
    (scene.subject == Subject::Model && !settings.is_plain)
        .then(|| scene.plinth.get_or_init(|| shadowed_plinth(scene)))
}

/// The shadow is the model seen from below, darker the lower it hangs, and blurred.
fn shadowed_plinth(scene: &Scene) -> Plinth {
    const SIDE: usize = Plinth::SHADOW_SIDE;
    let mut plinth = Plinth::under(scene.bounds(), scene.axes);
    let scale = (SIDE / 2) as f32 / plinth.radius;
    let middle = (SIDE - 1) as f32 / 2.0;
    let from_below =
        Mat4::from_cols(
            vec4(scale, 0.0, 0.0, 0.0),
            vec4(0.0, 0.0, -scale, 0.0),
            vec4(0.0, scale, 0.0, 0.0),
            vec4(middle, middle, 0.0, 1.0),
        ) * Affine3A::from_translation(-vec3(plinth.centre.x, plinth.height, plinth.centre.y));
    let mut poses = Vec::new();
    scene.pose(0.0, &mut poses);
    let batches = scene.shown_meshes().map(|(object, mesh)| {
        Batch::of(mesh, 1, from_below * poses[scene.objects[object].node.0], 0.0)
    });
    let mut visibility = Visibility::default();
    let grid = Grid::new(SIDE as u16, SIDE as u16, Density::new(1, 1));
    visibility.clear(grid);
    Rasterizer::default().draw(batches, grid, None, &mut visibility);

    plinth.shadow = visibility.nearness.iter().map(|below| (below / 24.0).exp().min(1.0)).collect();
    for step in [1, SIDE].repeat(5) {
        let at = |index: usize| plinth.shadow.get(index).copied().unwrap_or(0.0);
        plinth.shadow = (0..SIDE * SIDE)
            .map(|index| (at(index.wrapping_sub(step)) + at(index) + at(index + step)) / 3.0)
            .collect();
    }
    plinth
}

pub fn draw(shot: &Shot, settings: &Settings, pen: &mut Pen) {
    let Some(plinth) = plinth(shot, settings) else { return };
    if !settings.paints_plinth() {
        draw_crossings(shot, pen, plinth);
    }
    if pen.size().cmpge(LEAST_ROOM).all() {
        draw_axes(shot, pen);
        let eye = shot.view.eye;
        // From inside the model, its floor hides the grid.
        if plinth.bounds.overlaps(Bounds { min: eye, max: eye }) {
            return;
        }
        let mut caption = Caption { at: ivec2(1, pen.size().y - 1), pen };
        // Writing to a pen cannot fail.
        let _ = write!(caption, "grid {}", plinth.spacing);
    }
}

impl Settings {
    /// Among characters, a whole grid would compete with the model.
    pub(super) fn paints_plinth(&self) -> bool {
        self.has_atmosphere && self.strokes == Strokes::Samples
    }
}

/// A dot at each crossing of the grid that is not in shadow.
fn draw_crossings(shot: &Shot, pen: &mut Pen, plinth: &Plinth) {
    let reach = (plinth.radius / plinth.spacing) as i32 + 1;
    for offset in (-reach..=reach).flat_map(|z| (-reach..=reach).map(move |x| ivec2(x, z))) {
        let place = plinth.crossing + offset.as_vec2() * plinth.spacing;
        let Some(seen) = shot.view.project(vec3(place.x, plinth.height, place.y)) else { continue };
        let rows_apart = seen.scale.y * plinth.spacing * -shot.view.ray(seen.at).direction.y;
        let at = seen.at.floor().as_ivec2();
        let is_clear = (-2..=2).all(|x| pen.is_bare(at.saturating_add(ivec2(x, 0))));
        if place.distance(plinth.centre) < plinth.radius * 0.8 && rows_apart > 0.6 && is_clear {
            pen.put_glyph(at, '.', FAINT, FARTHEST);
        }
    }
}

/// The file's own axes, in the bottom left corner.
fn draw_axes(shot: &Shot, pen: &mut Pen) {
    let view = &shot.view;
    let origin = vec2(6.5, pen.size().y as f32 - 3.5);
    let length = vec2(1.0, view.viewport.cell_aspect) * 4.4;
    let ends = Axis::ALL.map(|axis| {
        let direction = shot.scene.axes.up.upright() * Vec3::AXES[axis as usize];
        (axis, vec2(direction.dot(view.right), -direction.dot(view.up)))
    });
    let shown = ends.into_iter().filter(|(_, across): &(Axis, Vec2)| across.length() > 0.3);
    for (axis, across) in shown.clone() {
        stroke::trace(origin, origin + across * length, pen.size(), |at, glyph, _| {
            pen.put_glyph(at, glyph, AXIS_COLORS[axis as usize], f32::MAX)
        });
    }
    pen.put_glyph(origin.as_ivec2(), '+', FAINT, f32::MAX);
    for (axis, across) in shown {
        let letter = axis.name().chars().next().unwrap_or(' ');
        pen.put_glyph(
            (origin + across * length).as_ivec2(),
            letter,
            AXIS_COLORS[axis as usize],
            f32::MAX,
        );
    }
}

struct Caption<'a, 'b> {
    pen: &'a mut Pen<'b>,
    at: IVec2,
}

impl Write for Caption<'_, '_> {
    fn write_str(&mut self, text: &str) -> std::fmt::Result {
        for glyph in text.chars() {
            self.pen.put_glyph(self.at, glyph, FAINT, f32::MAX);
            self.at.x += 1;
        }
        Ok(())
    }
}
