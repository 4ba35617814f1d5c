//! The edges of a whole picture.

use fearless_simd::Simd;
use glam::{IVec2, ivec2};

use super::gauge::{Gauge, Kind, Strength};
use crate::render::Framebuffer;
use crate::simd::vectorized;

/// Edges run along the sides of samples, from corner to corner.
#[derive(Default)]
pub struct Edges {
    size: IVec2,
    /// For each sample, its left side and its top side.
    sides: Vec<[Strength; 2]>,
    /// A corner of every edge, in reading order.
    corners: Vec<IVec2>,
    hidden: Vec<(usize, usize)>,
}

impl Edges {
    pub fn find(&mut self, framebuffer: &Framebuffer) {
        let grid = framebuffer.grid;
        self.size = ivec2(grid.width as i32, grid.height as i32);
        self.sides.clear();
        self.sides.resize(grid.width * grid.height, Default::default());
        self.corners.clear();
        vectorized!(simd => self.scan(simd, framebuffer));
        self.thin();
    }

    #[inline(always)]
    fn scan<S: Simd>(&mut self, simd: S, framebuffer: &Framebuffer) {
        let (gauge, grid) = (Gauge::new(framebuffer), framebuffer.grid);
        for y in 0..grid.height {
            for first in (0..grid.width).step_by(8) {
                let start = y * grid.stride + first;
                let left = gauge.suspects(simd, start, 1);
                let top = gauge.suspects(simd, start, grid.stride);
                if left | top == 0 {
                    continue;
                }
                for lane in 0..(grid.width - first).min(8) {
                    let (x, sample) = (first + lane, start + lane);
                    let mut sides = [Strength::NONE; 2];
                    if left >> lane & 1 == 1 {
                        sides[0] = gauge.strength(sample, 1, x, grid.width);
                    }
                    if top >> lane & 1 == 1 {
                        sides[1] = gauge.strength(sample, grid.stride, y, grid.height);
                    }
                    if sides != [Strength::NONE; 2] {
                        self.sides[y * grid.width + x] = sides;
                        self.corners.push(ivec2(x as i32, y as i32));
                    }
                }
            }
        }
    }

    /// Of a band of edges, such as a tight curve makes, keeps the strongest.
    fn thin(&mut self) {
        for corner in &self.corners {
            let at = (corner.y * self.size.x + corner.x) as usize;
            for (side, step) in [1, self.size.x as usize].into_iter().enumerate() {
                let of = |at: usize| self.sides.get(at).map_or(Strength::NONE, |sides| sides[side]);
                let own = of(at);
                if own < Strength::STEP && (own <= of(at.wrapping_sub(step)) || own < of(at + step))
                {
                    self.hidden.push((at, side));
                }
            }
        }
        for (at, side) in self.hidden.drain(..) {
            self.sides[at][side] = Strength::NONE;
        }
    }

    pub fn corner(&self, index: usize) -> Option<IVec2> {
        self.corners.get(index).copied()
    }

    /// Of the edge that leaves `corner` by one `step` along an axis.
    pub fn kind(&self, corner: IVec2, step: IVec2) -> Option<Kind> {
        self.place(corner, step).and_then(|(at, side)| self.sides[at][side].kind())
    }

    pub fn remove(&mut self, corner: IVec2, step: IVec2) {
        if let Some((at, side)) = self.place(corner, step) {
            self.sides[at][side] = Strength::NONE;
        }
    }

    fn place(&self, corner: IVec2, step: IVec2) -> Option<(usize, usize)> {
        let IVec2 { x, y } = corner.min(corner + step);
        ((0..self.size.x).contains(&x) && (0..self.size.y).contains(&y))
            .then(|| ((y * self.size.x + x) as usize, usize::from(step.y == 0)))
    }
}
