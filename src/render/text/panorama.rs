//! Projects an art strip as a panorama: on a cylinder or a sphere, in magnified strips, or flat if
//! it is too narrow to go round.

use std::f32::consts::PI;
use std::ops::Range;

use glam::{Vec2, vec2, vec3};

use super::art::{ArtProjection, ArtRegion, ArtStyle, Backing, ScaleAndOffset};
use super::layer::TextWriter;
use crate::asset::{Panorama, Wrapping};
use crate::camera::{View, wrap_degrees, yaw_and_pitch};
use crate::render::strips::{Strips, half_diagonal, horizon};
use crate::view::DrawList;

/// A panorama's projection in one view.
pub struct PanoramaView<'a> {
    view: &'a View,
    panorama: &'a Panorama,
    /// The position in the art that lies on the horizon straight ahead.
    ahead: Vec2,
    /// The size of one of the art's cells straight ahead, in the picture's cells.
    scale: Vec2,
    /// A shift of up to half a cell, which aligns the art's cells with the picture's at the centre.
    alignment: Vec2,
    mapping: Mapping,
}

#[expect(clippy::large_enum_variant, reason = "boxing would allocate in every frame")]
enum Mapping {
    Flat(ScaleAndOffset),
    /// The art is projected as the objects are, and so stays locked to them.
    Cylinder,
    Strips(Strips),
}

impl<'a> PanoramaView<'a> {
    /// Returns `None` if the scene has no art strip.
    pub fn of(list: &'a DrawList) -> Option<Self> {
        let view = &list.view;
        let panorama = list.environment.panorama.as_ref()?;
        let layout = list.strip_layout?;
        let scale = layout.cell * view.focal;
        let middle = vec2(panorama.art.width() as f32 / 2.0, panorama.horizon);
        let yaw = wrap_degrees(view.camera.yaw);
        let pitch = view.camera.pitch;

        let ahead = middle + vec2(yaw.to_radians() / layout.cell.x, 0.0);
        let boundary = horizon(view) + (ahead.round() - ahead) * scale;
        let mapping = match (layout.flat, panorama.wrapping) {
            (Some(per_degree), _) => {
                let corner = view.centre() - (middle + vec2(yaw, -pitch) * per_degree) * scale.x;
                Mapping::Flat(ScaleAndOffset {
                    corner: (corner + ROUNDING_BIAS).round(),
                    scale: scale.x,
                })
            }
            (None, Wrapping::Cylinder | Wrapping::Sphere) => Mapping::Cylinder,
            (None, Wrapping::Strips { curvature, strip_width }) => {
                Mapping::Strips(Strips::new(view, curvature, strip_width))
            }
        };
        Some(Self {
            view,
            panorama,
            ahead,
            scale,
            alignment: (boundary + ROUNDING_BIAS).round() - boundary,
            mapping,
        })
    }

    pub fn draw(&self, writer: &mut TextWriter, stands_on_ground: bool) {
        let Panorama { art, color, horizon, .. } = self.panorama;
        let last_row = if stands_on_ground { horizon.ceil() as i32 } else { i32::MAX };
        let (first, last) = self.visible();
        let rows = span(first.y, last.y);
        let region = ArtRegion {
            backing: Backing::None,
            art,
            columns: span(first.x, last.x),
            rows: rows.start.max(0)..rows.end.min(last_row).min(art.height() as i32),
            wraps: !matches!(self.mapping, Mapping::Flat(_)),
            style: ArtStyle::farthest(*color),
        };
        region.draw(writer, self);
    }

    /// Projects a position in the art, in whichever of its repeats is nearest the picture's middle.
    pub fn locate(&self, in_art: Vec2) -> Option<Vec2> {
        let width = self.panorama.art.width() as f32;
        let repeat = if matches!(self.mapping, Mapping::Flat(_)) {
            0.0
        } else {
            ((self.ahead.x - in_art.x) / width).round()
        };
        self.project(in_art + Vec2::X * repeat * width)
    }

    /// Returns the corners of the part of the art that may be in view.
    fn visible(&self) -> (Vec2, Vec2) {
        let view = self.view;
        match &self.mapping {
            Mapping::Flat(ScaleAndOffset { corner, scale }) => {
                let size =
                    vec2(self.panorama.art.width() as f32, self.panorama.art.height() as f32);
                (
                    (-corner / scale).max(Vec2::ZERO),
                    ((view.viewport.size() - corner) / scale).min(size),
                )
            }
            Mapping::Strips(strips) => {
                let rows = half_diagonal(view) * view.viewport.cell_aspect
                    + (horizon(view).y - view.centre().y).abs();
                let half = vec2(strips.source_extent(), rows) / self.scale;
                (self.ahead - half, self.ahead + half)
            }
            Mapping::Cylinder => {
                let (mut low, mut high) = (Vec2::INFINITY, Vec2::NEG_INFINITY);
                for point in 0..25 {
                    let at =
                        vec2((point % 5) as f32, (point / 5) as f32) / 4.0 * view.viewport.size();
                    let (yaw, pitch) = yaw_and_pitch(view.direction(at));
                    let pitch = pitch.to_radians();
                    let projected = vec2(
                        wrap_degrees(yaw - view.camera.yaw).to_radians(),
                        if self.panorama.wrapping == Wrapping::Sphere {
                            -pitch
                        } else {
                            -pitch.tan()
                        },
                    );
                    (low, high) = (low.min(projected), high.max(projected));
                }
                let turn = high.x.max(-low.x);
                let turn = if turn < PI / 2.0 { turn } else { PI };
                let in_art = |projected: Vec2| self.ahead + projected * view.focal / self.scale;
                (in_art(low.with_x(-turn)) - Vec2::Y, in_art(high.with_x(turn)) + Vec2::Y)
            }
        }
    }
}

impl ArtProjection for PanoramaView<'_> {
    fn project(&self, in_art: Vec2) -> Option<Vec2> {
        let view = self.view;
        let offset = (in_art - self.ahead) * self.scale;
        match &self.mapping {
            Mapping::Flat(flat) => flat.project(in_art),
            Mapping::Cylinder => {
                let offset = offset / view.focal;
                let (sin, cos) = (view.camera.yaw.to_radians() + offset.x).sin_cos();
                let drop = match self.panorama.wrapping {
                    Wrapping::Sphere if offset.y.abs() < PI / 2.0 => offset.y.tan(),
                    Wrapping::Sphere => return None,
                    _ => offset.y,
                };
                Some(view.project_direction(vec3(sin, -drop, -cos))? + self.alignment)
            }
            Mapping::Strips(strips) => {
                let level = horizon(view) + self.alignment + strips.magnify(offset) - view.centre();
                let roll = Vec2::from_angle(-view.camera.roll.to_radians());
                Some(view.centre() + roll.rotate(level / view.focal) * view.focal)
            }
        }
    }
}

/// Keeps an exact half from being rounded up in one frame and down in the next.
const ROUNDING_BIAS: f32 = -1e-2;

/// Returns the whole cells from `first` to `last`, with one to spare at each end.
fn span(first: f32, last: f32) -> Range<i32> {
    (first.floor() as i32).saturating_sub(1)..(last.ceil() as i32).saturating_add(1)
}
