//! Finding one's way: a compass, and a plan of the surroundings.

use glam::{Affine3A, Vec2, Vec3Swizzles, vec2};
use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::widgets::{Block, Widget};

use super::theme::Theme;
use super::writer::Writer;
use crate::explorer::Place;
use crate::scene::Content;

/// A tape that slides under a fixed mark. North is yaw 0.
pub fn compass(writer: &mut Writer, theme: &Theme, yaw: f32) {
    const TAPE: &[u8; 24] = b"N..|..E..|..S..|..W..|..";
    let width = i32::from(writer.rest().width);
    let ahead = (yaw.rem_euclid(360.0) / 15.0).round() as i32;
    for offset in (0..width).map(|column| column - width / 2) {
        let (style, mark) = match TAPE[(ahead + offset).rem_euclid(24) as usize] {
            b'.' => (theme.faint, theme.either('·', '.')),
            b'|' => (theme.faint, theme.either('╵', ':')),
            letter => (theme.text, letter.into()),
        };
        writer.put(if offset == 0 { theme.accent.reversed() } else { style }, mark);
    }
    writer.next_line();
}

#[derive(Default)]
pub struct Map {
    poses: Vec<Affine3A>,
}

impl Map {
    const MOST_ROWS: u16 = 13;
    /// How many seconds of walking lie between the middle and the sides.
    const REACH: f32 = 4.0;

    /// The viewer is in the middle, and north is up.
    pub fn draw(&mut self, place: &Place, theme: &Theme, area: Rect, buffer: &mut Buffer) {
        let area = Rect { height: area.height.min(Self::MOST_ROWS), ..area };
        if area.height < 5 || area.width < 5 {
            return;
        }
        let frame = Block::bordered().border_set(theme.border).border_style(theme.faint);
        (&frame).render(area, buffer);
        let area = frame.inner(area);
        let size = vec2(area.width.into(), area.height.into());
        let scale = vec2(1.0, place.viewport.cell_aspect) * size.x
            / 2.0
            / (place.steering.controls.speed * Self::REACH);
        let eye = place.camera.eye().xz();
        let mut plot = |spot: Vec2, glyph: char, style| {
            let at = (size / 2.0).floor() + 0.5 + (spot - eye) * scale;
            if at.cmpge(Vec2::ZERO).all() && at.cmplt(size).all() {
                buffer[(area.x + at.x as u16, area.y + at.y as u16)]
                    .set_char(glyph)
                    .set_style(style);
            }
        };

        place.scene.pose(place.shot().time, &mut self.poses);
        for object in &place.scene.objects {
            let glyph = match object.content {
                Content::Mesh { .. } => 'o',
                Content::Sprite { .. } => theme.either('·', '.'),
                _ => continue,
            };
            plot(self.poses[object.node.0].translation.xz(), glyph, theme.faint);
        }
        let arrows = theme.either(
            ['↑', '↗', '→', '↘', '↓', '↙', '←', '↖'],
            ['^', '/', '>', '\\', 'v', '/', '<', '\\'],
        );
        plot(
            eye,
            arrows[(place.camera.yaw.rem_euclid(360.0) / 45.0).round() as usize % 8],
            theme.accent,
        );
    }
}
