//! Thin lines in the world: drawn in characters, or antialiased into the framebuffer.

use glam::{Vec2, Vec3, Vec3Swizzles, Vec4};

use super::layer::TextWriter;
use super::stroke;
use crate::color::Rgb;
use crate::render::LineMode;
use crate::render::framebuffer::Pixel;
use crate::view::DrawList;

/// The depth bias: a line is drawn this share of its depth nearer, so that a surface it lies on
/// does not hide it.
const DEPTH_BIAS: f32 = 0.01;

/// Whether surfaces can hide a line.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DepthTest {
    On,
    Off,
}

/// Draws a segment, and returns whether any of it lies in the picture.
pub fn draw_line(
    list: &DrawList,
    line_mode: LineMode,
    writer: &mut TextWriter,
    [from, to]: [Vec3; 2],
    color: Rgb,
    depth: DepthTest,
) -> bool {
    let Some([from, to]) = clip_to_frustum(list, from, to) else { return false };
    let color_and_z = |along: f32| {
        let reverse_z = from.z + (to.z - from.z) * along;
        if depth == DepthTest::Off {
            return Some((color, f32::MAX));
        }
        list.fogged(color, list.view.depth(reverse_z))
            .map(|color| (color, reverse_z + reverse_z.abs() * DEPTH_BIAS))
    };
    match line_mode {
        LineMode::Characters => {
            stroke::trace(from.xy(), to.xy(), writer.size(), |at, glyph, along| {
                if let Some((color, reverse_z)) = color_and_z(along) {
                    writer.put_glyph(at, glyph, color, reverse_z);
                }
            })
        }
        LineMode::Pixels => blend_line(writer, from.xy(), to.xy(), color_and_z),
    }
    true
}

/// Clips a segment to the frustum by the Liang-Barsky method. Returns its ends as cells and
/// reverse-Z.
fn clip_to_frustum(list: &DrawList, from: Vec3, to: Vec3) -> Option<[Vec3; 2]> {
    let view = &list.view;
    let to_cells = view.view_projection();
    let [from, to] = [from, to].map(|point| to_cells * (point - view.eye).extend(1.0));
    let size = view.viewport.size() + 1.0;
    let margins =
        |p: Vec4| [p.w - view.near, p.x + p.w, p.y + p.w, size.x * p.w - p.x, size.y * p.w - p.y];
    let (mut start, mut end) = (0.0_f32, 1.0_f32);
    for (first, last) in margins(from).into_iter().zip(margins(to)) {
        match (first >= 0.0, last >= 0.0) {
            (true, true) => {}
            (true, false) => end = end.min(first / (first - last)),
            (false, true) => start = start.max(first / (first - last)),
            (false, false) => return None,
        }
    }
    if start < end {
        Some([start, end].map(|along| from.lerp(to, along)).map(|end| end.truncate() / end.w))
    } else {
        None
    }
}

/// Blends a line into the pixels by their coverage. The line is one logical pixel thick.
fn blend_line(
    writer: &mut TextWriter,
    from: Vec2,
    to: Vec2,
    color_and_z: impl Fn(f32) -> Option<(Rgb, f32)>,
) {
    let framebuffer = &mut *writer.framebuffer;
    let resolution = framebuffer.resolution;
    let cell_size = resolution.cell_size.as_vec2();
    let (from, direction) = (from * cell_size, (to - from) * cell_size);
    let major =
        usize::from(direction.y.abs() / cell_size.y * 2.0 > direction.x.abs() / cell_size.x);
    let minor = 1 - major;
    let limits = [resolution.width, resolution.height];
    let half_width = ((cell_size * Vec2::new(0.25, 0.125))[minor]).max(0.5);

    let ends = [from[major], from[major] + direction[major]];
    let steps = ends[0].min(ends[1]).round() as usize
        ..(ends[0].max(ends[1]).round() as usize).min(limits[major]);
    for step in steps {
        let along = (step as f32 + 0.5 - from[major]) / direction[major];
        let Some((color, reverse_z)) = color_and_z(along) else { continue };
        let middle = from[minor] + direction[minor] * along;
        let (low, high) = (middle - half_width, middle + half_width);
        for side in low as usize..(high.ceil() as usize).min(limits[minor]) {
            let index = if major == 0 {
                side * resolution.stride + step
            } else {
                step * resolution.stride + side
            };
            let old = framebuffer.pixels[index];
            if !old.is_solid() || framebuffer.visibility.reverse_z[index] <= reverse_z {
                let coverage = high.min(side as f32 + 1.0) - low.max(side as f32);
                framebuffer.pixels[index] = old.mix(Pixel::new(color, u8::MAX), coverage);
                framebuffer.visibility.reverse_z[index] = reverse_z;
            }
        }
    }
}
