//! What lies between the lines: nothing on a flat face, and a light tone on a curved one.
//!
//! The thresholds were chosen by eye.

use std::ops::Range;

use super::canvas::Canvas;
use super::edges::distance_squared;
use crate::output::glyph::ascii;
use crate::render::Framebuffer;

/// The glyphs of a curved surface, each with the least ink that takes it.
const TONES: [(f32, char); 4] = [(200.0, '+'), (140.0, ':'), (85.0, '.'), (0.0, ' ')];
/// The squared distances between packed normals across a cell that make it curved.
const CURVED: Range<i32> = 4..70 * 70;
/// The share of its ink that the farthest surface keeps.
const FAR_INK: f32 = 0.7;
/// A line is faint if it lies this many times as far away as the nearest surface.
const FAINT_DISTANCE: f32 = 3.0;
/// Among dimmed surfaces, one with more ink than this belongs to the highlighted part.
const HIGHLIGHTED_INK: u8 = 140;

/// The shape of the surface within one cell.
enum Form {
    Flat,
    Curved,
    /// A crease or a step crosses it, or it is rough.
    Broken,
}

pub struct Fill<'a> {
    framebuffer: &'a Framebuffer,
    /// The reverse-Z of the farthest and the nearest surface.
    depths: Range<f32>,
}

impl<'a> Fill<'a> {
    pub fn new(framebuffer: &'a Framebuffer, cols: usize, rows: usize) -> Self {
        let cells = (0..rows).flat_map(|row| (0..cols).map(move |col| (col, row)));
        let centres = cells.map(|(col, row)| framebuffer.resolution.centre_index(col, row));
        let mut depths = f32::MAX..f32::MIN;
        for centre in centres
            .filter(|&it| framebuffer.pixels[it].is_solid() && framebuffer.visibility.ids[it] != 0)
        {
            let reverse_z = framebuffer.visibility.reverse_z[centre];
            depths = depths.start.min(reverse_z)..depths.end.max(reverse_z);
        }
        Self { framebuffer, depths }
    }

    /// Whether a cell shows a photo, a glow or a cut face, which has tones and no form.
    fn is_unlit(&self, col: usize, row: usize) -> bool {
        let Framebuffer { pixels, normals, visibility, resolution, is_wireframe, .. } =
            self.framebuffer;
        let centre = resolution.centre_index(col, row);
        !is_wireframe
            && pixels[centre].is_solid()
            && (visibility.ids[centre] == 0 || normals[centre].is_unlit())
    }

    pub fn glyph(&self, canvas: &Canvas, col: usize, row: usize) -> char {
        let Framebuffer { pixels, visibility, resolution, is_dimmed, .. } = self.framebuffer;
        if self.is_unlit(col, row) {
            return ascii::glyph(self.framebuffer, col, row);
        }
        let solid = self.framebuffer.cell(col, row).flatten().filter(|it| it.is_solid()).count();
        if solid == 0 || canvas.is_beside_line(col, row) {
            return ' ';
        }
        let is_by_line = canvas.is_above_or_below_line(col, row);
        if solid < resolution.cell_size.area() {
            // Anything too small for an outline, such as a point of a cloud, must still show.
            return if is_by_line { ' ' } else { '.' };
        }
        let centre = resolution.centre_index(col, row);
        if *is_dimmed && pixels[centre].ink() > HIGHLIGHTED_INK {
            return '%';
        }
        match self.form(col, row) {
            Form::Flat => return ' ',
            Form::Broken if is_by_line => return ' ',
            Form::Broken | Form::Curved => {}
        }
        let nearness = (visibility.reverse_z[centre] - self.depths.start)
            / (self.depths.end - self.depths.start).max(f32::MIN_POSITIVE);
        let ink = f32::from(pixels[centre].ink()) * (FAR_INK + (1.0 - FAR_INK) * nearness);
        TONES.iter().find(|&&(least, _)| ink >= least).map_or(' ', |&(_, glyph)| glyph)
    }

    /// Whether all that a cell shows is far behind the nearest surface. In an orthographic view,
    /// where reverse-Z is negative, nothing is.
    pub fn is_far(&self, col: usize, row: usize) -> bool {
        let Framebuffer { visibility, resolution, .. } = self.framebuffer;
        let depths = resolution.cell(col, row).flat_map(|line| &visibility.reverse_z[line]);
        let nearest = depths.copied().fold(f32::MIN, f32::max);
        nearest > 0.0 && nearest * FAINT_DISTANCE < self.depths.end
    }

    /// Compares the cell's opposite corners. On a plane their normals agree, and both pairs of
    /// depths have the same sum.
    fn form(&self, col: usize, row: usize) -> Form {
        let Framebuffer { normals, visibility, resolution, .. } = self.framebuffer;
        let size = resolution.cell_size;
        let first = row * size.height * resolution.stride + col * size.width;
        let (across, down) = (size.width - 1, (size.height - 1) * resolution.stride);
        let pairs = [[first, first + across + down], [first + across, first + down]];
        let [one, other] = pairs.map(|[a, b]| visibility.reverse_z[a] + visibility.reverse_z[b]);
        let [down, up] = pairs.map(|[a, b]| distance_squared(normals[a].0, normals[b].0));
        match down.max(up) {
            change if CURVED.contains(&change) => Form::Curved,
            change if change < CURVED.start && (one - other).abs() <= one.abs() * 1e-4 => {
                Form::Flat
            }
            _ => Form::Broken,
        }
    }
}
