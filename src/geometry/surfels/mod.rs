//! Surfels: coloured tiles that stand for a surface whose detail is smaller than a pixel.
//!
//! Edge collapses cannot merge leaves, loose triangles, texture islands or separate parts. Sampling
//! does not care how a surface is joined up, and its cost follows the area on the screen. The
//! method is that of Pfister and others (2000). Each surfel is the parallelogram that one cell of
//! the [`lattice`] cuts from the surface, so a wall stays closed and a bush as dense as it was.

mod lattice;
mod sampling;
#[cfg(test)]
mod tests;

use std::ops::Range;

use glam::{Vec3, Vec3A};

use self::lattice::Level;
pub use self::sampling::{Paint, PaintedMesh};
use super::Fields;

/// Surfels may lie this many times further apart than a simplified mesh may stray. It and the
/// other figures here were chosen by the 1 dB test.
pub const SPACING_PER_ERROR: f32 = 2.6;

/// A packed vector has this many steps to the unit. No component of an edge is beyond 1.42.
pub const STEPS_PER_UNIT: f32 = 88.0;

/// Samples of a surface at several levels, each with half as many as the one before.
#[derive(Clone, Debug, Default)]
pub struct Surfels {
    /// The surfels of the coarsest level come first, so that each level is a prefix of these lists.
    packets: Vec<SurfelPacket>,
    normals: Vec<PackedVector>,
    /// The surfels of a single mesh have the fields of its nearest vertices.
    fields: Fields,
    /// The first level is the finest.
    levels: Vec<LevelData>,
    finest: Level,
    /// The typical width of a connected piece of the surface.
    piece_size: f32,
}

#[derive(Clone, Debug)]
struct LevelData {
    count: usize,
    /// The factor that gives the edges their length.
    size: f32,
    /// Each level has colours of its own, filtered to suit its spacing. There may be none.
    colors: Vec<[u8; 4]>,
}

/// The shapes of several surfels, laid out for vector instructions.
#[derive(Clone, Debug, Default)]
pub struct SurfelPacket {
    /// The centres' x, then their y, then their z.
    pub centres: [[f32; Self::LEN]; 3],
    /// Each surfel's two edges as packed vectors, anticlockwise as seen from its front.
    pub edges: [[i32; Self::LEN]; 2],
}

impl SurfelPacket {
    pub const LEN: usize = 8;
}

/// Three signed bytes, in the low end of a word.
#[derive(Clone, Copy, Debug, Default)]
pub struct PackedVector(i32);

/// The surfels of one level.
#[derive(Clone, Copy)]
pub struct SurfelLevel<'a> {
    /// The last packet may hold more than belong to the level.
    pub packets: &'a [SurfelPacket],
    /// Each surfel has a normal to shade with.
    pub normals: &'a [PackedVector],
    /// The colours are sRGB and alpha, and multiply the material's. The list may be empty.
    pub colors: &'a [[u8; 4]],
    /// The factor that gives the edges their length.
    pub size: f32,
    /// Whether the tiles' edges are the sum and the difference of the stored ones.
    pub is_diagonal: bool,
    all: &'a Surfels,
    index: usize,
}

impl Surfels {
    /// Returns the coarsest level that is as good as a mesh with that error, if there is one.
    pub fn level_within(&self, error: f32) -> Option<usize> {
        let spacing = error * SPACING_PER_ERROR;
        // The noise of small pieces hides coarse tiles, and a larger surface shows them.
        let spacing = spacing * (1.0 - 0.35 * ramp(self.piece_size / spacing, 2.0..6.0));
        // The finest level is stretched by one step, since triangles would cost three times as much.
        let coarser_by = Level::within(spacing).0 - self.finest.0;
        let is_enough = coarser_by >= 0 || coarser_by == -1 && self.piece_size > 6.0 * spacing;
        is_enough.then(|| (coarser_by.max(0) as usize).min(self.levels.len() - 1))
    }

    #[inline]
    pub fn level(&self, index: usize) -> SurfelLevel<'_> {
        let LevelData { count, size, colors } = &self.levels[index];
        let level = Level(self.finest.0 + index as i32);
        SurfelLevel {
            packets: &self.packets[..count.div_ceil(SurfelPacket::LEN)],
            normals: &self.normals[..*count],
            colors,
            size: *size,
            is_diagonal: level.is_diagonal(),
            all: self,
            index,
        }
    }
}

impl SurfelLevel<'_> {
    /// Returns a level so many steps coarser. Its surfels have the same numbers as in this one.
    pub fn coarser(self, steps: usize) -> Self {
        self.all.level((self.index + steps).min(self.all.levels.len() - 1))
    }

    pub fn fields(&self) -> &Fields {
        &self.all.fields
    }

    pub fn centre(&self, index: usize) -> Vec3 {
        let (packet, lane) = (&self.packets[index / SurfelPacket::LEN], index % SurfelPacket::LEN);
        packet.centres.map(|axis| axis[lane]).into()
    }

    pub fn count(&self) -> usize {
        self.normals.len()
    }

    /// Returns the corners of one surfel, anticlockwise as seen from its front.
    pub fn corners(&self, index: usize) -> [Vec3; 4] {
        let (packet, lane) = (&self.packets[index / SurfelPacket::LEN], index % SurfelPacket::LEN);
        let centre = Vec3A::from(self.centre(index));
        let [u, v] = packet.edges.map(|edges| PackedVector(edges[lane]).unpack() * self.size / 2.0);
        let [u, v] = if self.is_diagonal { [u + v, v - u] } else { [u, v] };
        [-u - v, u - v, u + v, v - u].map(|offset| (centre + offset).into())
    }
}

/// Rises from 0 to 1 over `range`.
fn ramp(value: f32, range: Range<f32>) -> f32 {
    ((value - range.start) / (range.end - range.start)).clamp(0.0, 1.0)
}

/// Returns the factor that gives edges their length at a level.
///
/// Scraps keep their area. Tiles overhang a piece that is a few across, and so shrink a little. On a
/// large surface they overlap, or they would leave holes where it curves.
fn tile_size(level: Level, piece_size: f32) -> f32 {
    let tiles_across = piece_size / level.spacing();
    let overlap = 0.47 * ramp(tiles_across, 4.0..12.0) - 0.07 * ramp(tiles_across, 0.8..1.4);
    level.upright().spacing() * (1.0 + overlap)
}

impl PackedVector {
    fn new(vector: Vec3A) -> Self {
        let [x, y, z] = (vector * STEPS_PER_UNIT).round().to_array().map(|it| it as i8 as u8);
        Self(i32::from_le_bytes([x, y, z, 0]))
    }

    #[inline(always)]
    pub fn unpack(self) -> Vec3A {
        let [x, y, z, _] = self.0.to_le_bytes().map(|byte| f32::from(byte as i8));
        Vec3A::new(x, y, z) * STEPS_PER_UNIT.recip()
    }
}
