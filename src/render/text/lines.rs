//! Thin lines in the world: drawn in characters, or antialiased into the framebuffer.

use glam::{Mat4, Vec2, Vec3, Vec3Swizzles, Vec4};

use super::layer::TextWriter;
use super::stroke;
use crate::camera::View;
use crate::color::Rgb;
use crate::render::framebuffer::Pixel;
use crate::render::{LineMode, RenderTarget};
use crate::view::DrawList;

/// The depth bias: a line is drawn this share of its depth nearer, so that a surface it lies on
/// does not hide it.
const DEPTH_BIAS: f32 = 0.01;
/// Half a logical pixel, in columns and in rows.
const HALF_THICKNESS: Vec2 = Vec2::new(0.25, 0.125);

/// Whether surfaces can hide a line.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DepthTest {
    On,
    Off,
}

/// How strongly a line is drawn.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Weight {
    Thin,
    /// It stands out without colour: in `#`, or twice as thick.
    Heavy,
}

/// Draws segments in one view. A projected end has its cell in x and y, and its reverse-Z in z.
pub struct Pen<'a> {
    list: &'a DrawList,
    to_cells: Mat4,
    target: &'a RenderTarget,
    depth: DepthTest,
    pub weight: Weight,
}

impl<'a> Pen<'a> {
    pub fn new(list: &'a DrawList, target: &'a RenderTarget, depth: DepthTest) -> Self {
        Self { list, to_cells: list.view.view_projection(), target, depth, weight: Weight::Thin }
    }

    /// Projects the part of a segment that lies in the picture.
    #[inline]
    pub fn project(&self, ends: [Vec3; 2]) -> Option<[Vec3; 2]> {
        clip_to_frustum(&self.list.view, &self.to_cells, ends)
    }

    /// Draws a projected segment, blending the colours of its ends. Returns whether it crosses the
    /// centre of any cell or pixel.
    pub fn stroke(&self, writer: &mut TextWriter, [from, to]: [Vec3; 2], colors: [Rgb; 2]) -> bool {
        let mut crosses_centre = false;
        let mut color_and_z = |along: f32| {
            crosses_centre = true;
            let [first, last] = colors;
            let color = if first == last { first } else { first.mix(last, along) };
            self.at_depth(color, from.z + (to.z - from.z) * along)
        };
        match self.target.line_mode {
            LineMode::Characters => {
                stroke::trace(from.xy(), to.xy(), writer.size(), |at, glyph, along| {
                    if let Some((color, reverse_z)) = color_and_z(along) {
                        writer.put_glyph(at, self.weighted(glyph), color, reverse_z);
                    }
                })
            }
            LineMode::Pixels => {
                blend_line(writer, from.xy(), to.xy(), self.thickness(), color_and_z)
            }
        }
        crosses_centre
    }

    /// Makes the smallest mark, for a projected segment that is too short to be stroked.
    pub fn dot(&self, writer: &mut TextWriter, [from, to]: [Vec3; 2], color: Rgb) {
        let middle = from.midpoint(to);
        let Some((color, reverse_z)) = self.at_depth(color, middle.z) else { return };
        match self.target.line_mode {
            LineMode::Characters => writer.put_glyph(
                middle.xy().floor().as_ivec2(),
                self.weighted('.'),
                color,
                reverse_z,
            ),
            LineMode::Pixels => {
                // The dot is a logical pixel wide, and at least a pixel.
                let pixels = writer.framebuffer.resolution.pixels_per_cell().x;
                let half = Vec2::X * HALF_THICKNESS.x.max(0.5 / pixels);
                let (from, to) = (middle.xy() - half, middle.xy() + half);
                let thickness = self.thickness().max(1.0);
                blend_line(writer, from, to, thickness, |_| Some((color, reverse_z)));
            }
        }
    }

    /// Applies the fog and the depth bias. Returns `None` where the fog hides everything.
    fn at_depth(&self, color: Rgb, reverse_z: f32) -> Option<(Rgb, f32)> {
        if self.depth == DepthTest::Off {
            return Some((color, f32::MAX));
        }
        let color = self.list.fogged(color, self.list.view.depth(reverse_z))?;
        Some((color, reverse_z + reverse_z.abs() * DEPTH_BIAS))
    }

    /// Returns the line's thickness in logical pixels.
    fn thickness(&self) -> f32 {
        self.target.line_thickness() * if self.weight == Weight::Heavy { 2.0 } else { 1.0 }
    }

    fn weighted(&self, glyph: char) -> char {
        if self.weight == Weight::Heavy { '#' } else { glyph }
    }
}

/// Draws one thin segment of one colour.
pub fn draw_line(
    list: &DrawList,
    target: &RenderTarget,
    writer: &mut TextWriter,
    ends: [Vec3; 2],
    color: Rgb,
    depth: DepthTest,
) {
    let pen = Pen::new(list, target, depth);
    if let Some(ends) = pen.project(ends) {
        pen.stroke(writer, ends, [color; 2]);
    }
}

/// Clips a segment to the frustum by the Liang-Barsky method. Returns its ends as cells and
/// reverse-Z.
#[inline]
fn clip_to_frustum(view: &View, to_cells: &Mat4, ends: [Vec3; 2]) -> Option<[Vec3; 2]> {
    let [from, to] = ends.map(|point| *to_cells * (point - view.eye).extend(1.0));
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

/// Blends a line into the pixels by their coverage. `thickness` is in logical pixels.
fn blend_line(
    writer: &mut TextWriter,
    from: Vec2,
    to: Vec2,
    thickness: f32,
    mut color_and_z: impl FnMut(f32) -> Option<(Rgb, f32)>,
) {
    let framebuffer = &mut *writer.framebuffer;
    let resolution = framebuffer.resolution;
    let cell_size = resolution.pixels_per_cell();
    let (from, direction) = (from * cell_size, (to - from) * cell_size);
    let major =
        usize::from(direction.y.abs() / cell_size.y * 2.0 > direction.x.abs() / cell_size.x);
    let minor = 1 - major;
    let limits = [resolution.width, resolution.height];
    let half_width = ((cell_size * HALF_THICKNESS)[minor] * thickness).max(0.5);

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
