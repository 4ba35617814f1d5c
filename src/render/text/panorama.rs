//! An art strip on the wall of the round room.

use std::f32::consts::PI;
use std::ops::Range;

use glam::{Vec2, vec2, vec3};

use super::art::{Flat, Ink, Sheet, Surface};
use super::layer::TextWriter;
use crate::asset::{Panorama, Wrapping};
use crate::camera::{View, bearing, wrap_degrees};
use crate::render::strips::{Strips, horizon, reach};
use crate::view::DrawList;

/// A panorama as it hangs in one view.
pub struct Wall<'a> {
    view: &'a View,
    panorama: &'a Panorama,
    /// The place in the art that lies on the horizon straight ahead.
    ahead: Vec2,
    /// The size of one of the art's cells there.
    scale: Vec2,
    /// Up to half a cell, so that at the centre the art's cells land on the picture's.
    nudge: Vec2,
    form: Form,
}

#[expect(clippy::large_enum_variant, reason = "boxing would allocate in every frame")]
enum Form {
    Picture(Flat),
    /// Projected as the objects are, and so in lock with them.
    Cylinder,
    Strips(Strips),
}

impl<'a> Wall<'a> {
    /// Returns `None` if the scene has no art strip.
    pub fn of(list: &'a DrawList) -> Option<Self> {
        let view = &list.view;
        let panorama = list.environment.panorama.as_ref()?;
        let layout = list.strip_layout?;
        let scale = layout.cell * view.focal;
        let middle = vec2(panorama.art.width() as f32 / 2.0, panorama.horizon);
        let (yaw, pitch) = (wrap_degrees(view.camera.yaw), view.camera.pitch);

        let ahead = middle + vec2(yaw.to_radians() / layout.cell.x, 0.0);
        let boundary = horizon(view) + (ahead.round() - ahead) * scale;
        let form = match (layout.flat, panorama.wrapping) {
            (Some(per_degree), _) => {
                let corner = view.centre() - (middle + vec2(yaw, -pitch) * per_degree) * scale.x;
                Form::Picture(Flat { corner: (corner + ROUNDING).round(), scale: scale.x })
            }
            (None, Wrapping::Cylinder | Wrapping::Sphere) => Form::Cylinder,
            (None, Wrapping::Strips { curvature, strip_width }) => {
                Form::Strips(Strips::new(view, curvature, strip_width))
            }
        };
        Some(Self {
            view,
            panorama,
            ahead,
            scale,
            nudge: (boundary + ROUNDING).round() - boundary,
            form,
        })
    }

    pub fn draw(&self, writer: &mut TextWriter, stands_on_ground: bool) {
        let Panorama { art, color, horizon, .. } = self.panorama;
        let last_row = if stands_on_ground { horizon.ceil() as i32 } else { i32::MAX };
        let (first, last) = self.visible();
        let rows = span(first.y, last.y);
        let sheet = Sheet {
            art,
            columns: span(first.x, last.x),
            rows: rows.start.max(0)..rows.end.min(last_row).min(art.height() as i32),
            wraps: !matches!(self.form, Form::Picture(_)),
            ink: Ink::farthest(*color),
        };
        sheet.draw(writer, self);
    }

    /// Where a place in the art shows, in whichever of its repeats is nearest the picture's middle.
    pub fn locate(&self, in_art: Vec2) -> Option<Vec2> {
        let width = self.panorama.art.width() as f32;
        let repeat = if matches!(self.form, Form::Picture(_)) {
            0.0
        } else {
            ((self.ahead.x - in_art.x) / width).round()
        };
        self.place(in_art + Vec2::X * repeat * width)
    }

    /// The corners of the part of the art that may be in view.
    fn visible(&self) -> (Vec2, Vec2) {
        let view = self.view;
        match &self.form {
            Form::Picture(Flat { corner, scale }) => {
                let size =
                    vec2(self.panorama.art.width() as f32, self.panorama.art.height() as f32);
                (
                    (-corner / scale).max(Vec2::ZERO),
                    ((view.viewport.size() - corner) / scale).min(size),
                )
            }
            Form::Strips(strips) => {
                let rows = reach(view) * view.viewport.cell_aspect
                    + (horizon(view).y - view.centre().y).abs();
                let half = vec2(strips.source_reach(), rows) / self.scale;
                (self.ahead - half, self.ahead + half)
            }
            Form::Cylinder => {
                let (mut low, mut high) = (Vec2::INFINITY, Vec2::NEG_INFINITY);
                for point in 0..25 {
                    let at =
                        vec2((point % 5) as f32, (point / 5) as f32) / 4.0 * view.viewport.size();
                    let (yaw, pitch) = bearing(view.direction(at));
                    let pitch = pitch.to_radians();
                    let seen = vec2(
                        wrap_degrees(yaw - view.camera.yaw).to_radians(),
                        if self.panorama.wrapping == Wrapping::Sphere {
                            -pitch
                        } else {
                            -pitch.tan()
                        },
                    );
                    (low, high) = (low.min(seen), high.max(seen));
                }
                let turn = Some(high.x.max(-low.x)).filter(|&turn| turn < PI / 2.0).unwrap_or(PI);
                let in_art = |seen: Vec2| self.ahead + seen * view.focal / self.scale;
                (in_art(low.with_x(-turn)) - Vec2::Y, in_art(high.with_x(turn)) + Vec2::Y)
            }
        }
    }
}

impl Surface for Wall<'_> {
    fn place(&self, in_art: Vec2) -> Option<Vec2> {
        let (view, offset) = (self.view, (in_art - self.ahead) * self.scale);
        match &self.form {
            Form::Picture(flat) => flat.place(in_art),
            Form::Cylinder => {
                let offset = offset / view.focal;
                let (sin, cos) = (view.camera.yaw.to_radians() + offset.x).sin_cos();
                let drop = match self.panorama.wrapping {
                    Wrapping::Sphere => (offset.y.abs() < PI / 2.0).then(|| offset.y.tan())?,
                    _ => offset.y,
                };
                Some(view.project_direction(vec3(sin, -drop, -cos))? + self.nudge)
            }
            Form::Strips(strips) => {
                let level = horizon(view) + self.nudge + strips.magnify(offset) - view.centre();
                let roll = Vec2::from_angle(-view.camera.roll.to_radians());
                Some(view.centre() + roll.rotate(level / view.focal) * view.focal)
            }
        }
    }
}

/// Keeps an exact half from being rounded up in one frame and down in the next.
const ROUNDING: f32 = -1e-2;

/// The whole cells that reach from `first` to `last`, with one to spare at each end.
fn span(first: f32, last: f32) -> Range<i32> {
    (first.floor() as i32).saturating_sub(1)..(last.ceil() as i32).saturating_add(1)
}
