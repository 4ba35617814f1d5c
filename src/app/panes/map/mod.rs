//! The compass and the minimap.

mod floor_plan;

use glam::{Vec2, Vec3Swizzles, vec2};
use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::symbols::pixel::QUADRANTS;
use ratatui::widgets::{Block, Widget};

use self::floor_plan::{FloorPlan, MapProjection};
use super::theme::Theme;
use super::writer::Writer;
use crate::asset::{AssetKind, Content};
use crate::view::walk::Solids;
use crate::view::{PosedObject, SceneView};

/// Draws a compass tape that slides under a fixed cursor. North is yaw 0.
pub fn compass(writer: &mut Writer, theme: &Theme, yaw: f32) {
    const TAPE: &[u8; 24] = b"N..|..E..|..S..|..W..|..";
    let width = i32::from(writer.rest().width);
    let ahead = (yaw.rem_euclid(360.0) / 15.0).round() as i32;
    for offset in (0..width).map(|column| column - width / 2) {
        let (style, glyph) = match TAPE[(ahead + offset).rem_euclid(24) as usize] {
            b'.' => (theme.faint, theme.either('·', '.')),
            b'|' => (theme.faint, theme.either('╵', ':')),
            letter => (theme.text, letter.into()),
        };
        writer.put(if offset == 0 { theme.accent.reversed() } else { style }, glyph);
    }
    writer.next_line();
}

#[derive(Default)]
pub struct Minimap {
    floor_plan: FloorPlan,
}

impl Minimap {
    const MAX_ROWS: u16 = 13;
    /// A world's map shows up to this many seconds of walking from the middle to each side.
    const RANGE_SECONDS: f32 = 4.0;
    /// A model's map shows this many eye heights from the middle to each side.
    const RANGE_EYE_HEIGHTS: f32 = 5.0;

    /// Draws the map with the viewer in the middle and north up.
    pub fn draw(&mut self, view: &SceneView, theme: &Theme, area: Rect, buffer: &mut Buffer) {
        let area = Rect { height: area.height.min(Self::MAX_ROWS), ..area };
        if area.height < 5 || area.width < 5 {
            return;
        }
        let frame = Block::bordered().border_set(theme.border).border_style(theme.faint);
        (&frame).render(area, buffer);
        let area = frame.inner(area);
        let projection = Self::projection(view, vec2(area.width.into(), area.height.into()));
        let mut plot = |at: Vec2, glyph: char, style| {
            if projection.contains(at) {
                buffer[(area.x + at.x as u16, area.y + at.y as u16)]
                    .set_char(glyph)
                    .set_style(style);
            }
        };

        let dot = theme.either('·', '.');
        let pose = view.evaluator.pose(&view.state);
        // The plan shows what is solid, and the marker of a ceiling could close a doorway.
        let needs_no_marker = |object: &PosedObject| {
            let eye = view.state.camera.eye();
            object.is_solid && view.navigation.body_size().is_some()
                || object.instance().is_some_and(|it| it.loose_bounds().min.y > eye.y)
        };
        if view.asset().kind == AssetKind::World {
            for object in &pose.objects {
                let glyph = match object.content {
                    Content::Geometry { .. } if needs_no_marker(object) => continue,
                    Content::Geometry { .. } => 'o',
                    Content::Sprite { .. } => dot,
                    _ => continue,
                };
                plot(projection.project(object.transform.translation.xz()), glyph, theme.faint);
            }
        }
        let solids = Solids::of(&pose);
        if let Some(body_size) = view.navigation.body_size().filter(|_| solids.is_quick_to_survey())
        {
            self.floor_plan.rasterize(&solids, body_size, view.state.camera.eye(), projection);
            for (map_cell, cell) in self.floor_plan.cells.iter().zip(area.positions()) {
                let at = vec2((cell.x - area.x).into(), (cell.y - area.y).into());
                if map_cell.walls != 0 {
                    let quadrants = QUADRANTS[usize::from(map_cell.walls)];
                    // A whole cell for the very end of a wall would close a narrow doorway.
                    let ascii = if map_cell.walls.count_ones() > 1 { '#' } else { '.' };
                    plot(at, theme.either(quadrants, ascii), theme.faint);
                } else if map_cell.has_floor {
                    plot(at, dot, theme.faint);
                }
            }
        }
        let arrows = theme.either(
            ['↑', '↗', '→', '↘', '↓', '↙', '←', '↖'],
            ['^', '/', '>', '\\', 'v', '/', '<', '\\'],
        );
        plot(
            projection.project(projection.centre),
            arrows[(view.state.camera.yaw.rem_euclid(360.0) / 45.0).round() as usize % 8],
            theme.accent,
        );
    }

    fn projection(view: &SceneView, size: Vec2) -> MapProjection {
        let cell = vec2(1.0, view.state.viewport.cell_aspect);
        let walk = view.navigation.steering.controls.speed * Self::RANGE_SECONDS;
        let range = match view.navigation.body_size() {
            Some(body_size) if view.stage().is_model() => {
                // From outside, the map grows to keep the model on it.
                let away = view.navigation.offset_to_scene(view.state.camera.eye()).xz().abs()
                    * cell
                    / size
                    * size.x;
                body_size.eye * Self::RANGE_EYE_HEIGHTS + 2.0 * away.max_element()
            }
            // A house fills the map, so that its doorways show.
            Some(body_size) => {
                let extent = Solids::of(&view.evaluator.pose(&view.state)).bounds().size().xz();
                (extent.max_element() / 2.0).max(body_size.eye * Self::RANGE_EYE_HEIGHTS).min(walk)
            }
            None => walk,
        };
        MapProjection {
            size,
            centre: view.state.camera.eye().xz(),
            scale: cell * size.x / 2.0 / range,
        }
    }
}
