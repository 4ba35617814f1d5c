//! The framebuffer: colour, depth, primitive ids and normals, before glyphs are chosen.
//!
//! Each is a separate array whose rows are padded to whole vectors, so that every pass can work on
//! eight pixels at a time without a scalar tail.

use std::ops::Range;

use glam::{UVec2, Vec2, Vec3A, Vec4, uvec2, vec2};

use crate::asset::Shading;
use crate::color::Rgb;

/// The vector code takes a *packet* of this many pixels or vertices at once.
pub const LANES: usize = 8;

/// The size of one cell of text, in framebuffer pixels.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct CellSize {
    pub width: usize,
    pub height: usize,
}

impl CellSize {
    pub const fn new(width: usize, height: usize) -> Self {
        Self { width, height }
    }

    pub fn area(self) -> usize {
        self.width * self.height
    }

    pub fn as_vec2(self) -> Vec2 {
        vec2(self.width as f32, self.height as f32)
    }
}

/// The dimensions of a row-major buffer of pixels, and of the grid of text that lies over it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Resolution {
    /// It is rounded down in an image that is no whole number of cells.
    pub cell_size: CellSize,
    cells: UVec2,
    pub width: usize,
    pub height: usize,
    /// The distance between rows: the width, padded to a multiple of [`LANES`].
    pub stride: usize,
}

impl Resolution {
    pub fn new(cols: u16, rows: u16, cell_size: CellSize) -> Self {
        let cells = uvec2(cols.into(), rows.into());
        let size = cells * uvec2(cell_size.width as u32, cell_size.height as u32);
        Self { cell_size, ..Self::spanning(cells, size) }
    }

    /// Spreads so many columns and rows evenly over `size` pixels.
    pub fn spanning(cells: UVec2, size: UVec2) -> Self {
        let cell = size / cells.max(UVec2::ONE);
        let (width, height) = (size.x as usize, size.y as usize);
        Self {
            cell_size: CellSize::new(cell.x as usize, cell.y as usize),
            cells,
            width,
            height,
            stride: width.next_multiple_of(LANES).max(LANES),
        }
    }

    /// Returns a cell's size in pixels, without rounding.
    pub fn pixels_per_cell(&self) -> Vec2 {
        vec2(self.width as f32, self.height as f32).max(Vec2::ONE)
            / self.cells.max(UVec2::ONE).as_vec2()
    }

    /// Returns the columns and the rows of the pixels under a cell, whose size need not be whole.
    pub fn under_cell(&self, col: usize, row: usize) -> [Range<usize>; 2] {
        let span = |cell: usize, cells: u32, pixels: usize| {
            let edge = |cell: usize| ((cell * pixels) as u32 / cells) as usize;
            edge(cell)..edge(cell + 1)
        };
        [span(col, self.cells.x, self.width), span(row, self.cells.y, self.height)]
    }

    /// Gives the indices of the pixels in [`Self::under_cell`].
    pub fn indices_under_cell(&self, col: usize, row: usize) -> impl Iterator<Item = usize> {
        let [columns, rows] = self.under_cell(col, row);
        rows.flat_map(move |y| y * self.stride + columns.start..y * self.stride + columns.end)
    }

    pub fn len(&self) -> usize {
        self.stride * self.height
    }

    /// Gives the indices of a cell's pixels, as one range for each row. The cell's size is whole.
    pub fn cell(&self, col: usize, row: usize) -> impl Iterator<Item = Range<usize>> {
        let CellSize { width: across, height: down } = self.cell_size;
        let first = row * down * self.stride + col * across;
        (0..down).map(move |y| first + y * self.stride).map(move |start| start..start + across)
    }

    /// Returns the index of the pixel nearest a cell's centre.
    pub fn centre_index(&self, col: usize, row: usize) -> usize {
        let CellSize { width: across, height: down } = self.cell_size;
        (row * down + down / 2) * self.stride + col * across + across / 2
    }
}

/// A shaded pixel: sRGB in the low three bytes, and its ink in the top one.
///
/// Ink is the glyph coverage that the pixel asks for, from a space at 0 to the heaviest character
/// at 255. Sky and ground lie behind the characters and take none; anything solid takes at least 1.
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

    /// Interpolates colour and ink linearly, `share` of the way to `other`.
    pub fn mix(self, other: Self, share: f32) -> Self {
        let channels = self.channels().lerp(other.channels(), share) + 0.5;
        Self(u32::from_le_bytes(channels.to_array().map(|channel| channel as u8)))
    }

    /// Returns red, green, blue and ink, each from 0 to 255.
    pub fn channels(self) -> Vec4 {
        Vec4::from_array(self.0.to_le_bytes().map(f32::from))
    }
}

/// A surface normal, packed with one byte to each axis. The top byte holds the surface's [`Shading`].
#[derive(Clone, Copy, Debug, Default)]
pub struct Normal(pub u32);

impl Normal {
    /// Whether the surface is unlit, so that its colours are all that it shows.
    pub fn is_unlit(self) -> bool {
        self.0 >> 24 != Shading::Lit as u32
    }

    /// Unpacks the normal to about unit length, in camera space: right, up and towards the eye.
    pub fn vector(self) -> Vec3A {
        (Vec3A::from_vec4(Pixel(self.0).channels()) - 128.0) / 127.0
    }
}

/// The nearest triangle or point at each pixel, found before anything is shaded.
#[derive(Debug, Default)]
pub struct VisibilityBuffer {
    /// The depth buffer, in reverse-Z: greater is nearer, and an empty pixel holds minus infinity.
    /// See [`View::reverse_z`](crate::camera::View::reverse_z).
    pub reverse_z: Vec<f32>,
    /// Primitives are numbered from 1 through the whole frame; 0 marks an empty pixel.
    pub ids: Vec<u32>,
}

impl VisibilityBuffer {
    pub fn clear(&mut self, resolution: Resolution) {
        self.reverse_z.clear();
        self.reverse_z.resize(resolution.len(), f32::NEG_INFINITY);
        self.ids.clear();
        self.ids.resize(resolution.len(), 0);
    }

    /// Keeps the nearer primitive at each pixel. Ties go to the lower id, as they do when triangles
    /// are drawn in order.
    pub fn merge(&mut self, other: &Self) {
        let own = self.reverse_z.iter_mut().zip(&mut self.ids);
        for ((reverse_z, id), (&other_z, &other_id)) in
            own.zip(other.reverse_z.iter().zip(&other.ids))
        {
            let takes_other = (other_z > *reverse_z) | (other_z == *reverse_z) & (other_id < *id);
            (*reverse_z, *id) = if takes_other { (other_z, other_id) } else { (*reverse_z, *id) };
        }
    }
}

#[derive(Debug, Default)]
pub struct Framebuffer {
    pub resolution: Resolution,
    pub visibility: VisibilityBuffer,
    pub pixels: Vec<Pixel>,
    /// A normal is meaningful only where the visibility buffer has an id.
    pub normals: Vec<Normal>,
    /// Whether sky or ground shows, rather than only the terminal's own background.
    pub has_backdrop: bool,
    /// Whether meshes show only their edges, and so have no shaded surface.
    pub is_wireframe: bool,
    /// Whether surfaces are dimmed, so that a part, a cut face or the flaws stand out.
    pub is_dimmed: bool,
}

impl Framebuffer {
    /// Gives a cell's pixels, row by row.
    pub fn cell(&self, col: usize, row: usize) -> impl Iterator<Item = &[Pixel]> {
        self.resolution.cell(col, row).map(|range| &self.pixels[range])
    }

    /// Returns the range of columns outside which a row of cells has no ink.
    #[inline(always)]
    pub fn inked_columns(&self, row: usize) -> Range<usize> {
        let Resolution { cell_size: CellSize { width: across, height: down }, stride, .. } =
            self.resolution;
        let has_ink = |packet: &[Pixel; LANES]| {
            Pixel(packet.iter().fold(0, |all, pixel| all | pixel.0)).is_solid()
        };
        let (mut first, mut end) = (stride / LANES, 0);
        for line in self.pixels[row * down * stride..][..down * stride].chunks(stride) {
            let packets = line.as_chunks().0;
            first = packets[..first].iter().position(has_ink).unwrap_or(first);
            end += packets[end..].iter().rposition(has_ink).map_or(0, |last| last + 1);
        }
        first * LANES / across..(end * LANES).div_ceil(across)
    }

    /// Returns a cell's mean colour, if most of it shows something solid.
    pub fn solid_color(&self, col: usize, row: usize) -> Option<Rgb> {
        let pixels = || self.resolution.indices_under_cell(col, row).map(|it| self.pixels[it]);
        let area = pixels().count();
        let mean = || pixels().map(|pixel| pixel.color().channels()).sum::<Vec3A>() / area as f32;
        (2 * pixels().filter(|pixel| pixel.is_solid()).count() > area)
            .then(|| Rgb::from_channels(mean()))
    }

    /// Returns the value of a cell's pixels if they are all equal.
    pub fn uniform(&self, col: usize, row: usize) -> Option<Pixel> {
        let pixel = self.pixels[self.resolution.centre_index(col, row)];
        let is_uniform = self.cell(col, row).all(|line| line.iter().all(|&other| other == pixel));
        is_uniform.then_some(pixel)
    }
}
