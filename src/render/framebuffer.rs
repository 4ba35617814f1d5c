//! The picture before glyphs are chosen: several samples to each cell.

use glam::{Vec2, Vec3A, Vec4, vec2};

use crate::color::Rgb;

/// How many samples the vector code takes at once. Rows are padded to a multiple of it.
pub const LANES: usize = 8;

/// Samples to a cell.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Density {
    pub across: usize,
    pub down: usize,
}

impl Density {
    pub const fn new(across: usize, down: usize) -> Self {
        Self { across, down }
    }

    pub fn per_cell(self) -> usize {
        self.across * self.down
    }

    pub fn as_vec2(self) -> Vec2 {
        vec2(self.across as f32, self.down as f32)
    }
}

/// The shape of a buffer of samples, stored row after row.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Grid {
    pub density: Density,
    pub width: usize,
    pub height: usize,
    pub stride: usize,
}

impl Grid {
    pub fn new(cols: u16, rows: u16, density: Density) -> Self {
        let (width, height) =
            (usize::from(cols) * density.across, usize::from(rows) * density.down);
        Self { density, width, height, stride: width.next_multiple_of(LANES).max(LANES) }
    }

    pub fn len(&self) -> usize {
        self.stride * self.height
    }

    /// The indices of a cell's samples: a range for each of its rows.
    pub fn cell(&self, col: usize, row: usize) -> impl Iterator<Item = std::ops::Range<usize>> {
        let Density { across, down } = self.density;
        let first = row * down * self.stride + col * across;
        (0..down).map(move |y| first + y * self.stride).map(move |start| start..start + across)
    }

    /// The index of the sample nearest a cell's centre.
    pub fn middle_of(&self, col: usize, row: usize) -> usize {
        let Density { across, down } = self.density;
        (row * down + down / 2) * self.stride + col * across + across / 2
    }
}

/// A shaded sample: sRGB in the low three bytes, and its ink in the top one.
///
/// Ink is how heavy a character should stand for the sample. Sky and ground lie behind the
/// characters and take none; anything solid takes at least 1.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Pixel(pub u32);

impl Pixel {
    pub fn new(Rgb([red, green, blue]): Rgb, ink: u8) -> Self {
        Self(u32::from_le_bytes([red, green, blue, ink]))
    }

    pub fn color(self) -> Rgb {
        let [red, green, blue, _] = self.0.to_le_bytes();
        Rgb([red, green, blue])
    }

    pub fn ink(self) -> u8 {
        (self.0 >> 24) as u8
    }

    pub fn is_solid(self) -> bool {
        self.ink() > 0
    }

    /// The paint `share` of the way from this one to `other`.
    pub fn mix(self, other: Self, share: f32) -> Self {
        let channels = self.channels().lerp(other.channels(), share) + 0.5;
        Self(u32::from_le_bytes(channels.to_array().map(|channel| channel as u8)))
    }

    /// Red, green, blue and ink, 0 to 255.
    pub fn channels(self) -> Vec4 {
        Vec4::from_array(self.0.to_le_bytes().map(f32::from))
    }
}

/// The way a sample's surface faces, a byte to each axis.
#[derive(Clone, Copy, Debug, Default)]
pub struct Normal(pub u32);

impl Normal {
    /// Of about unit length, in the camera's axes: right, up and towards the eye.
    pub fn vector(self) -> Vec3A {
        (Vec3A::from_vec4(Pixel(self.0).channels()) - 128.0) / 127.0
    }
}

/// The nearest triangle at each sample, found before anything is shaded.
#[derive(Debug, Default)]
pub struct VisibilityBuffer {
    /// See [`View::reverse_z`](crate::camera::View::reverse_z).
    pub reverse_z: Vec<f32>,
    /// Triangles are numbered from 1 through the whole frame; 0 is none.
    pub ids: Vec<u32>,
}

impl VisibilityBuffer {
    pub fn clear(&mut self, grid: Grid) {
        self.reverse_z.clear();
        self.reverse_z.resize(grid.len(), f32::NEG_INFINITY);
        self.ids.clear();
        self.ids.resize(grid.len(), 0);
    }

    /// Ties go to the lower id, as they do when triangles are drawn in order.
    pub fn merge(&mut self, other: &Self) {
        let own = self.reverse_z.iter_mut().zip(&mut self.ids);
        for ((reverse_z, id), (&their_nearness, &their_id)) in
            own.zip(other.reverse_z.iter().zip(&other.ids))
        {
            let theirs =
                (their_nearness > *reverse_z) | (their_nearness == *reverse_z) & (their_id < *id);
            (*reverse_z, *id) = if theirs { (their_nearness, their_id) } else { (*reverse_z, *id) };
        }
    }
}

#[derive(Debug, Default)]
pub struct Framebuffer {
    pub grid: Grid,
    pub visibility: VisibilityBuffer,
    pub pixels: Vec<Pixel>,
    /// Meaningful only where there is a triangle's id.
    pub normals: Vec<Normal>,
    /// Whether sky or ground shows, rather than only the terminal's own background.
    pub has_backdrop: bool,
    /// Whether meshes show only their edges, and so have no shaded surface.
    pub is_wireframe: bool,
}

impl Framebuffer {
    /// A cell's samples, row by row.
    pub fn cell(&self, col: usize, row: usize) -> impl Iterator<Item = &[Pixel]> {
        self.grid.cell(col, row).map(|range| &self.pixels[range])
    }

    /// Columns outside which a row of cells has no ink.
    #[inline(always)]
    pub fn inked_columns(&self, row: usize) -> std::ops::Range<usize> {
        let Grid { density: Density { across, down }, stride, .. } = self.grid;
        let has_ink = |block: &[Pixel; LANES]| {
            Pixel(block.iter().fold(0, |all, paint| all | paint.0)).is_solid()
        };
        let (mut first, mut end) = (stride / LANES, 0);
        for line in self.pixels[row * down * stride..][..down * stride].chunks(stride) {
            let blocks = line.as_chunks().0;
            first = blocks[..first].iter().position(has_ink).unwrap_or(first);
            end += blocks[end..].iter().rposition(has_ink).map_or(0, |last| last + 1);
        }
        first * LANES / across..(end * LANES).div_ceil(across)
    }

    /// The one paint of a cell whose samples are all alike.
    pub fn uniform(&self, col: usize, row: usize) -> Option<Pixel> {
        let paint = self.pixels[self.grid.middle_of(col, row)];
        self.cell(col, row).all(|line| line.iter().all(|&other| other == paint)).then_some(paint)
    }
}
