//! Vertex welding: STL repeats a vertex for each triangle, and an open-addressing hash table merges
//! the copies, one chunk of triangles at a time.
//!
//! Neighbours in a file are mostly neighbours in space, so a table that fits the cache finds nearly
//! all of them. A vertex that several chunks share is kept once for each.

use glam::DVec3;

use crate::color::Rgb;

/// The most triangles in a chunk. Their corners can be numbered by a `u16`, so the hash table takes
/// 128 KiB.
pub const CHUNK_TRIANGLES: usize = 8192;

/// An indexed mesh whose triangles are in the file's order, and whose points have its precision.
#[derive(Debug, Default)]
pub struct Solid<P> {
    pub name: Box<[u8]>,
    pub points: Vec<P>,
    pub triangles: Vec<[u32; 3]>,
    pub coloring: Coloring,
}

#[derive(Debug, Default)]
pub enum Coloring {
    #[default]
    None,
    Uniform(Rgb),
    PerPoint(Vec<[u8; 4]>),
}

impl<P: Copy + PartialEq + Into<DVec3>> Solid<P> {
    pub fn welded(chunk: impl ExactSizeIterator<Item = [P; 3]>) -> Self {
        const EMPTY_SLOT: u16 = u16::MAX;
        debug_assert!(chunk.len() <= CHUNK_TRIANGLES);
        let mut table = vec![EMPTY_SLOT; (8 * chunk.len()).next_power_of_two()];
        let mask = table.len() - 1;
        let mut points = Vec::with_capacity(chunk.len());
        let mut triangles = vec![[0; 3]; chunk.len()];
        for (triangle, corners) in triangles.iter_mut().zip(chunk) {
            for (index, point) in triangle.iter_mut().zip(corners) {
                let mut slot = hash(point.into()) & mask;
                while table[slot] != EMPTY_SLOT && points[usize::from(table[slot])] != point {
                    slot = (slot + 1) & mask;
                }
                if table[slot] == EMPTY_SLOT {
                    table[slot] = points.len() as u16;
                    points.push(point);
                }
                *index = table[slot].into();
            }
        }
        Self { name: Box::default(), points, triangles, coloring: Coloring::None }
    }

    pub fn append(&mut self, mut chunk: Self) {
        let first = self.points.len() as u32;
        self.triangles.extend(chunk.triangles.iter().map(|it| it.map(|index| first + index)));
        self.points.append(&mut chunk.points);
    }
}

/// Hashes a point to sixteen bits by Fibonacci hashing. The rotations mix in round numbers too,
/// whose low bits are all zero.
fn hash(point: DVec3) -> usize {
    let [x, y, z] = point.to_array().map(f64::to_bits);
    let mixed = x.rotate_left(16) ^ y.rotate_left(32) ^ z.rotate_left(53);
    (mixed.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 48) as usize
}
