//! What the ground writes in characters: its horizon, its grid and its grass.

use glam::{IVec2, Vec2, ivec2, vec2, vec3};

use super::layer::{FARTHEST, TextWriter};
use super::stroke;
use crate::asset::{Ground, GroundPattern};
use crate::render::LineMode;
use crate::render::pixel_camera::PixelCamera;
use crate::render::plane::{GroundPlane, Linear};
use crate::view::DrawList;

/// Lines of a grid that would come closer than this many columns and rows are left out.
const CLOSEST_LINES: Vec2 = vec2(4.0, 1.8);

pub fn draw_ground(list: &DrawList, strokes: LineMode, writer: &mut TextWriter, ground: &Ground) {
    if strokes == LineMode::Characters {
        draw_lines(list, writer, ground);
    }
    if ground.pattern == GroundPattern::Grass {
        draw_grass(list, writer, ground);
    }
}

fn draw_lines(list: &DrawList, writer: &mut TextWriter, ground: &Ground) {
    let floor = GroundPlane::new(&PixelCamera::new(list.view, Vec2::ONE), ground.height);
    let Linear { per_column, per_row, .. } = floor.places;
    let is_ruled = matches!(ground.pattern, GroundPattern::Grid | GroundPattern::Checker);
    let grid_line = |(value, gradient): (f32, Vec2)| {
        let is_sparse = (gradient * CLOSEST_LINES).length() < ground.spacing;
        let offset = value - (value / ground.spacing).round() * ground.spacing;
        stroke::contour(offset, gradient).filter(|_| is_sparse)
    };
    for (row, col) in (0..writer.size().y as usize)
        .flat_map(|row| (0..list.view.viewport.cols.into()).map(move |col| (row, col)))
    {
        let at = ivec2(col as i32, row as i32);
        if let Some(glyph) =
            stroke::contour(floor.places.at(col, row).z, vec2(per_column.z, per_row.z))
        {
            writer.put_glyph(at, glyph, ground.pattern_color, FARTHEST);
        } else if is_ruled && writer.is_bare(at) {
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
                writer.put_glyph(at, glyph, color, FARTHEST);
            }
        }
    }
}

/// Tufts stand on ever coarser lattices around the eye, and each shows while it has room.
fn draw_grass(list: &DrawList, writer: &mut TextWriter, ground: &Ground) {
    const REACH: i32 = 12;
    /// The fewest cells of the picture to a tuft, for each lattice.
    const ROOM: f32 = 22.0;
    let view = &list.view;
    let eye_height = (view.eye.y - ground.height).abs();
    for (level, spacing) in
        [1.0, 3.0, 9.0].map(|coarseness| ground.spacing * coarseness).into_iter().enumerate()
    {
        let foot = (vec2(view.eye.x, view.eye.z) / spacing).as_ivec2();
        for offset in (-REACH..=REACH).flat_map(|z| (-REACH..=REACH).map(move |x| ivec2(x, z))) {
            let site = foot.wrapping_add(offset);
            let [jitter_x, jitter_z, luck, kind] =
                scramble(site, level as u32).to_le_bytes().map(|byte| f32::from(byte) / 256.0);
            let place = (site.as_vec2() + vec2(jitter_x, jitter_z)) * spacing;
            let Some(seen) = view.project(vec3(place.x, ground.height, place.y)) else { continue };
            let cells = seen.scale * spacing;
            let room = cells.x * cells.y * (eye_height / seen.depth).min(1.0);
            let Some(color) =
                list.fogged(ground.pattern_color, seen.depth).filter(|_| room > ROOM * luck)
            else {
                continue;
            };
            let tuft = match seen.scale.x * ground.spacing * (0.6 + kind * 0.8) {
                22.0.. => "\\|/",
                14.0.. => "\\/",
                9.0.. => "\"",
                5.0.. => ",",
                _ => ".",
            };
            let start = (seen.at - vec2(tuft.len() as f32 / 2.0 - 0.5, 0.0)).floor().as_ivec2();
            for (at, glyph) in (0..).map(|x| start.saturating_add(ivec2(x, 0))).zip(tuft.chars()) {
                if writer.is_bare(at) {
                    writer.put_glyph(at, glyph, color, FARTHEST);
                }
            }
        }
    }
}

/// Bits that look random, and are the same for a site from frame to frame.
fn scramble(site: IVec2, level: u32) -> u32 {
    [site.x as u32, site.y as u32, level, 0].into_iter().fold(1, |bits: u32, part| {
        let bits = (bits ^ part).wrapping_mul(0x9e37_79b1);
        bits ^ bits >> 15
    })
}
