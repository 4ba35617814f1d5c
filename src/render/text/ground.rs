//! The parts of the ground that are drawn in characters: its horizon, its grid and its grass. The
//! densities were chosen by eye.

use glam::{IVec2, Vec2, ivec2, vec2, vec3};

use super::layer::{FAR_Z, TextWriter};
use super::stroke;
use crate::asset::{Ground, GroundPattern};
use crate::render::LineMode;
use crate::render::pixel_camera::PixelCamera;
use crate::render::plane::{GroundPlane, Interpolant};
use crate::view::DrawList;

/// Lines of a grid that would come closer than this many columns and rows are left out.
const MIN_LINE_SPACING: Vec2 = vec2(4.0, 1.8);

pub fn draw_ground(list: &DrawList, line_mode: LineMode, writer: &mut TextWriter, ground: &Ground) {
    if line_mode == LineMode::Characters {
        draw_lines(list, writer, ground);
    }
    if ground.pattern == GroundPattern::Grass {
        draw_grass(list, writer, ground);
    }
}

fn draw_lines(list: &DrawList, writer: &mut TextWriter, ground: &Ground) {
    let floor = GroundPlane::new(&PixelCamera::new(list.view, Vec2::ONE), ground.height);
    let Interpolant { per_column, per_row, .. } = floor.homogeneous;
    let is_ruled = matches!(ground.pattern, GroundPattern::Grid | GroundPattern::Checker);
    let grid_line = |(value, gradient): (f32, Vec2)| {
        let is_sparse = (gradient * MIN_LINE_SPACING).length() < ground.spacing;
        let offset = value - (value / ground.spacing).round() * ground.spacing;
        if is_sparse { stroke::contour(offset, gradient) } else { None }
    };
    for (row, col) in (0..writer.size().y as usize)
        .flat_map(|row| (0..list.view.viewport.cols.into()).map(move |col| (row, col)))
    {
        let at = ivec2(col as i32, row as i32);
        if let Some(glyph) =
            stroke::contour(floor.homogeneous.at(col, row).z, vec2(per_column.z, per_row.z))
        {
            writer.put_glyph(at, glyph, ground.pattern_color, FAR_Z);
        } else if is_ruled && writer.is_background(at) {
            let glyph = match floor.coordinates(col, row).map(|axes| axes.map(grid_line)) {
                Some([Some(one), Some(other)]) => {
                    if "/|\\".contains(one) {
                        one
                    } else {
                        other
                    }
                }
                Some([Some(glyph), None] | [None, Some(glyph)]) => glyph,
                _ => continue,
            };
            if let Some(color) =
                list.fogged(ground.pattern_color, list.view.depth(floor.reverse_z.at(col, row)))
            {
                writer.put_glyph(at, glyph, color, FAR_Z);
            }
        }
    }
}

/// Scatters tufts on three ever coarser jittered grids around the eye, and thins them out with
/// distance.
fn draw_grass(list: &DrawList, writer: &mut TextWriter, ground: &Ground) {
    /// Each grid extends this many steps from the eye.
    const RADIUS: i32 = 12;
    /// Each grid has about one tuft in this many cells of the picture, at most.
    const CELLS_PER_TUFT: f32 = 22.0;
    let view = &list.view;
    let eye_height = (view.eye.y - ground.height).abs();
    for (level, spacing) in
        [1.0, 3.0, 9.0].map(|coarseness| ground.spacing * coarseness).into_iter().enumerate()
    {
        let foot = (vec2(view.eye.x, view.eye.z) / spacing).as_ivec2();
        for offset in (-RADIUS..=RADIUS).flat_map(|z| (-RADIUS..=RADIUS).map(move |x| ivec2(x, z)))
        {
            let site = foot.wrapping_add(offset);
            let [jitter_x, jitter_z, threshold, kind] =
                hash(site, level as u32).to_le_bytes().map(|byte| f32::from(byte) / 256.0);
            let position = (site.as_vec2() + vec2(jitter_x, jitter_z)) * spacing;
            let Some(projected) = view.project(vec3(position.x, ground.height, position.y)) else {
                continue;
            };
            let cells = projected.scale * spacing;
            let area = cells.x * cells.y * (eye_height / projected.depth).min(1.0);
            let has_room = area > CELLS_PER_TUFT * threshold;
            if !has_room {
                continue;
            }
            let Some(color) = list.fogged(ground.pattern_color, projected.depth) else { continue };
            let tuft = match projected.scale.x * ground.spacing * (0.6 + kind * 0.8) {
                22.0.. => "\\|/",
                14.0.. => "\\/",
                9.0.. => "\"",
                5.0.. => ",",
                _ => ".",
            };
            let start =
                (projected.at - vec2(tuft.len() as f32 / 2.0 - 0.5, 0.0)).floor().as_ivec2();
            for (at, glyph) in (0..).map(|x| start.saturating_add(ivec2(x, 0))).zip(tuft.chars()) {
                if writer.is_background(at) {
                    writer.put_glyph(at, glyph, color, FAR_Z);
                }
            }
        }
    }
}

/// Hashes a grid site, so that its tuft is the same from frame to frame.
fn hash(site: IVec2, level: u32) -> u32 {
    [site.x as u32, site.y as u32, level, 0].into_iter().fold(1, |bits: u32, part| {
        let bits = (bits ^ part).wrapping_mul(0x9e37_79b1);
        bits ^ bits >> 15
    })
}
