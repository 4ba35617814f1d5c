//! An art strip on the wall of the round room.

use std::f32::consts::PI;
use std::ops::Range;

use glam::{Vec2, vec2, vec3};

use super::Shot;
use super::art::{Flat, Ink, Sheet, Surface};
use super::marks::Pen;
use crate::camera::{View, bearing, wrap_degrees};
use crate::scene::{Panorama, Wrapping};

/// Keeps its table of strips from frame to frame.
#[derive(Debug, Default)]
pub struct WallPainter {
    strips: Vec<Strip>,
}

impl WallPainter {
    pub fn draw(&mut self, shot: &Shot, pen: &mut Pen, panorama: &Panorama) {
        let (view, art) = (&shot.view, &*panorama.art);
        let hanging = panorama.hanging(shot.scene, view.viewport);
        let scale = hanging.cell * view.focal;
        let ahead = vec2(art.width() as f32 / 2.0, panorama.horizon);
        let (yaw, pitch) = (wrap_degrees(view.camera.yaw), view.camera.pitch);
        // What lies below the horizon is under the ground.
        let last_row =
            if shot.scene.ground.is_some() { panorama.horizon.ceil() as i32 } else { i32::MAX };
        let sheet = |columns, rows: Range<i32>| Sheet {
            art,
            columns,
            rows: rows.start.max(0)..rows.end.min(last_row).min(art.height() as i32),
            wraps: hanging.flat.is_none(),
            ink: Ink::farthest(panorama.color),
        };

        if let Some(per_degree) = hanging.flat {
            let corner =
                (view.centre() - (ahead + vec2(yaw, -pitch) * per_degree) * scale.x).round();
            let (first, last) = (-corner / scale.x, (view.viewport.size() - corner) / scale.x);
            let columns = span(first.x.max(0.0), last.x.min(art.width() as f32));
            return sheet(columns, span(first.y, last.y))
                .draw(pen, &Flat { corner, scale: scale.x });
        }

        let ahead = ahead + vec2(yaw.to_radians() / hanging.cell.x, 0.0);
        // The wall is nudged by up to half a cell, so that at the centre cells land on cells.
        let horizon =
            view.centre() + vec2(0.0, view.focal.y * pitch.clamp(-89.0, 89.0).to_radians().tan());
        let boundary = horizon + (ahead.round() - ahead) * scale;
        let nudge = boundary.round() - boundary;
        match panorama.wrapping {
            Wrapping::Cylinder => {
                let cylinder = Cylinder { view, cell: hanging.cell, ahead, nudge };
                let (columns, rows) = cylinder.visible();
                sheet(columns, rows).draw(pen, &cylinder);
            }
            Wrapping::Strips { curvature, strip_width } => {
                let reach = view.centre().x.hypot(view.centre().y / view.viewport.cell_aspect);
                let source = self.lay_strips(view, reach, curvature, strip_width.max(1).into());
                let strips =
                    Strips { view, strips: &self.strips, scale, ahead, horizon: horizon + nudge };
                let half = vec2(
                    source,
                    reach * view.viewport.cell_aspect + (horizon.y - view.centre().y).abs(),
                ) / scale;
                let (first, last) = (ahead - half, ahead + half);
                sheet(span(first.x, last.x), span(first.y, last.y)).draw(pen, &strips);
            }
        }
    }

    /// Lays strips from the middle out to `reach` columns, and returns how much source they show.
    fn lay_strips(&mut self, view: &View, reach: f32, curvature: f32, width: f32) -> f32 {
        let height = view.viewport.size().y / view.viewport.cell_aspect;
        let mut source = 0.0;
        self.strips.clear();
        for index in 0..=(reach / width) as u32 {
            let screen = index as f32 * width;
            let magnification = Wrapping::magnification(curvature, screen + width / 2.0, height);
            self.strips.push(Strip { screen, source, magnification });
            source += width / magnification;
        }
        source
    }
}

/// The whole cells that reach from `first` to `last`, with one to spare at each end.
fn span(first: f32, last: f32) -> Range<i32> {
    (first.floor() as i32).saturating_sub(1)..(last.ceil() as i32).saturating_add(1)
}

/// Projected as the objects are, and so in lock with them.
struct Cylinder<'a> {
    view: &'a View,
    cell: Vec2,
    /// The place in the art that lies on the horizon straight ahead.
    ahead: Vec2,
    nudge: Vec2,
}

impl Cylinder<'_> {
    fn visible(&self) -> (Range<i32>, Range<i32>) {
        let (mut low, mut high) = (Vec2::INFINITY, Vec2::NEG_INFINITY);
        for point in 0..25 {
            let at = vec2((point % 5) as f32, (point / 5) as f32) / 4.0 * self.view.viewport.size();
            let (yaw, pitch) = bearing(self.view.direction(at));
            let seen = vec2(
                wrap_degrees(yaw - self.view.camera.yaw).to_radians(),
                -pitch.to_radians().tan(),
            );
            (low, high) = (low.min(seen), high.max(seen));
        }
        let turn = high.x.max(-low.x);
        let turn = if turn > PI / 2.0 { PI } else { turn };
        let (first, last) = (
            self.ahead + low.with_x(-turn) / self.cell,
            self.ahead + high.with_x(turn) / self.cell,
        );
        (span(first.x, last.x), span(first.y - 1.0, last.y + 1.0))
    }
}

impl Surface for Cylinder<'_> {
    fn place(&self, in_art: Vec2) -> Option<Vec2> {
        let offset = (in_art - self.ahead) * self.cell;
        let (sin, cos) = (self.view.camera.yaw.to_radians() + offset.x).sin_cos();
        Some(self.view.project_direction(vec3(sin, -offset.y, -cos))? + self.nudge)
    }
}

/// Where a strip starts, in columns from the middle, on the screen and before it is magnified.
#[derive(Clone, Copy, Debug)]
struct Strip {
    screen: f32,
    source: f32,
    magnification: f32,
}

struct Strips<'a> {
    view: &'a View,
    strips: &'a [Strip],
    scale: Vec2,
    ahead: Vec2,
    /// Where `ahead` lands before the camera rolls.
    horizon: Vec2,
}

impl Surface for Strips<'_> {
    fn place(&self, in_art: Vec2) -> Option<Vec2> {
        let offset = (in_art - self.ahead) * self.scale;
        let strip = self.strips
            [self.strips.partition_point(|strip| strip.source <= offset.x.abs()).checked_sub(1)?];
        let x = strip.screen + (offset.x.abs() - strip.source) * strip.magnification;
        let level = self.horizon + vec2(x.copysign(offset.x), offset.y * strip.magnification)
            - self.view.centre();
        let roll = Vec2::from_angle(-self.view.camera.roll.to_radians());
        Some(self.view.centre() + roll.rotate(level / self.view.focal) * self.view.focal)
    }
}
