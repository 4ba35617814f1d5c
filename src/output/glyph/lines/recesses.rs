//! Finds small recesses in flat faces: holes, pockets and engraved letters.
//!
//! A hole one row high has no room for an outline, so it is filled instead. A plane is linear in
//! screen space and reverse-Z. From each edge of a flat face, the samples behind its plane are
//! flood-filled, and they are a recess if the face closes round them. The limits were chosen by eye.

use std::ops::Range;

use glam::{IVec2, Vec2, ivec2};

use super::edges::{EdgeMap, distance_squared};
use crate::render::{Framebuffer, Normal};

/// A recess is at least this deep, roughly in column widths.
const MIN_DEPTH: f32 = 0.08;
/// A recess has at least and at most so many cells. A larger one is left to its outline.
const CELLS: Range<f32> = 0.4..60.0;
/// A recess is at most this many columns wide.
const MAX_WIDTH: usize = 24;
/// The squared distance between packed normals within which a rim belongs to the face: 5 degrees.
const MAX_NORMAL_CHANGE: i32 = 11 * 11;

/// A row of samples, and some columns in it.
type Span = (i32, Range<i32>);

#[derive(Default)]
pub struct Recesses {
    /// Whether each sample lies in a recess, or in the region that is being filled.
    is_inside: Vec<bool>,
    /// The region that is being filled.
    spans: Vec<Span>,
    pending: Vec<IVec2>,
}

/// The samples of one recess. None lies on the picture's border.
pub struct Recess<'a> {
    spans: &'a [Span],
    is_inside: &'a [bool],
    stride: usize,
}

struct DepthMap<'a> {
    reverse_z: &'a [f32],
    normals: &'a [Normal],
    size: IVec2,
    stride: usize,
    /// [`MIN_DEPTH`] as a share of a sample's own depth.
    tolerance: f32,
}

#[derive(Clone, Copy)]
struct Plane {
    origin: IVec2,
    reverse_z: f32,
    gradient: Vec2,
    normal: Normal,
    tolerance: f32,
}

impl Recesses {
    /// Passes each recess to `draw`, and takes its edges out of `edges`.
    pub fn find(
        &mut self,
        framebuffer: &Framebuffer,
        edges: &mut EdgeMap,
        mut draw: impl FnMut(&Recess),
    ) {
        let resolution = framebuffer.resolution;
        let cell = ivec2(resolution.cell_size.width as i32, resolution.cell_size.height as i32);
        self.is_inside.clear();
        self.is_inside.resize(resolution.len(), false);
        let depths = DepthMap {
            reverse_z: &framebuffer.visibility.reverse_z,
            normals: &framebuffer.normals,
            size: ivec2(resolution.width as i32, resolution.height as i32),
            stride: resolution.stride,
            tolerance: MIN_DEPTH * cell.x as f32 / resolution.width as f32,
        };
        let mut index = 0;
        while let Some(corner) = edges.corner(index) {
            index += 1;
            // One level edge in each column is enough, since every recess has an upper rim.
            if corner.x % cell.x != 0 || edges.kind(corner, IVec2::X).is_none() {
                continue;
            }
            for (face, outwards) in [(corner - IVec2::Y, IVec2::Y), (corner, IVec2::NEG_Y)] {
                if let Some(plane) = depths.plane_at(face, -outwards)
                    && self.flood(&depths, plane, face + outwards, cell)
                {
                    draw(&Recess {
                        spans: &self.spans,
                        is_inside: &self.is_inside,
                        stride: depths.stride,
                    });
                    self.remove_edges(edges);
                }
            }
        }
    }

    /// Fills what lies behind a plane, by scan lines, and returns whether that is a recess.
    fn flood(&mut self, depths: &DepthMap, plane: Plane, seed: IVec2, cell: IVec2) -> bool {
        let is_behind = |at: IVec2| depths.get(at).is_some_and(|it| plane.height(at, it) < -1.0);
        let is_on_face = |at: IVec2| {
            depths.get(at).is_some_and(|it| plane.height(at, it) < 1.0)
                && distance_squared(depths.normals[depths.index(at)].0, plane.normal.0)
                    <= MAX_NORMAL_CHANGE
        };
        self.spans.clear();
        self.pending.clear();
        self.pending.push(seed);
        let cell_area = cell.element_product() as f32;
        let max_width = MAX_WIDTH * cell.x as usize;
        let (mut area, mut ends_on_face, mut leaks) = (0, 0, false);
        while !leaks && let Some(at) = self.pending.pop() {
            if !is_behind(at) || self.is_inside[depths.index(at)] {
                continue;
            }
            let run = |step: IVec2| {
                (1..=max_width as i32).take_while(|&count| is_behind(at + step * count)).count()
                    as i32
            };
            let span = at.x - run(IVec2::NEG_X)..at.x + run(IVec2::X) + 1;
            area += span.len();
            ends_on_face += [span.start - 1, span.end]
                .into_iter()
                .filter(|&x| is_on_face(at.with_x(x)))
                .count();
            leaks = span.len() > max_width
                || area as f32 > CELLS.end * cell_area
                || span.start == 0
                || at.y == 0
                || span.end == depths.size.x
                || at.y == depths.size.y - 1;
            self.is_inside[depths.index(at.with_x(span.start))..][..span.len()].fill(true);
            if !leaks {
                self.pending
                    .extend(span.clone().flat_map(|x| [ivec2(x, at.y - 1), ivec2(x, at.y + 1)]));
            }
            self.spans.push((at.y, span));
        }
        // The hole of a ring, or a gap between things, has few ends on the face itself.
        let is_recess =
            !leaks && area as f32 >= CELLS.start * cell_area && ends_on_face > self.spans.len();
        if !is_recess {
            for (y, span) in &self.spans {
                self.is_inside[depths.index(ivec2(span.start, *y))..][..span.len()].fill(false);
            }
        }
        is_recess
    }

    /// The rim may lie a sample outside, where the recess is still too shallow to count.
    fn remove_edges(&self, edges: &mut EdgeMap) {
        for (row, span) in &self.spans {
            for y in row - 1..=row + 2 {
                for x in span.start - 1..=span.end + 1 {
                    edges.remove(ivec2(x, y), IVec2::X);
                    edges.remove(ivec2(x, y), IVec2::Y);
                }
            }
        }
    }
}

impl Recess<'_> {
    /// Returns the top left and the bottom right corner of its box.
    pub fn corners(&self) -> (IVec2, IVec2) {
        self.spans.iter().fold((IVec2::MAX, IVec2::MIN), |(min, max), (y, span)| {
            (min.min(ivec2(span.start, *y)), max.max(ivec2(span.end, y + 1)))
        })
    }

    pub fn area(&self) -> usize {
        self.spans.iter().map(|(_, span)| span.len()).sum()
    }

    /// It holds for the recesses that were found before this one too.
    pub fn contains(&self, at: IVec2) -> bool {
        at.min_element() >= 0
            && self.is_inside.get(at.y as usize * self.stride + at.x as usize) == Some(&true)
    }
}

impl DepthMap<'_> {
    fn index(&self, at: IVec2) -> usize {
        at.y as usize * self.stride + at.x as usize
    }

    fn get(&self, at: IVec2) -> Option<f32> {
        (at.cmpge(IVec2::ZERO) & at.cmplt(self.size)).all().then(|| self.reverse_z[self.index(at)])
    }

    /// Returns the plane of the samples from `origin` onwards, if they have one and are lit.
    fn plane_at(&self, origin: IVec2, onwards: IVec2) -> Option<Plane> {
        let inner = origin + onwards;
        let reverse_z = self.get(inner).filter(|it| it.is_finite())?;
        let tolerance = reverse_z.abs() * self.tolerance;
        let slope = |step: IVec2| {
            let (before, after) = (self.get(inner - step)?, self.get(inner + step)?);
            ((before + after - 2.0 * reverse_z).abs() < tolerance / 100.0)
                .then_some((after - before) / 2.0)
        };
        let gradient = Vec2::new(slope(IVec2::X)?, slope(IVec2::Y)?);
        let normal = self.normals[self.index(inner)];
        (!normal.is_unlit()).then_some(Plane {
            origin: inner,
            reverse_z,
            gradient,
            normal,
            tolerance,
        })
    }
}

impl Plane {
    /// Returns how many tolerances a sample lies in front of the plane.
    fn height(self, at: IVec2, reverse_z: f32) -> f32 {
        (reverse_z - self.reverse_z - self.gradient.dot((at - self.origin).as_vec2()))
            / self.tolerance
    }
}
