//! Edge detection on the depth, normal and colour buffers, as in non-photorealistic rendering.
//!
//! An edge is a silhouette, a depth discontinuity, a crease, or a change of colour. Depths and
//! normals find the form whatever the lighting, which colours alone cannot. A vectorized test
//! rejects most pairs of samples, the rest are classified one by one, and non-maximum suppression
//! thins the result.
//!
//! The thresholds were chosen by eye. Lowering one adds stray lines, and raising it loses real
//! ones.

use fearless_simd::{f32x8, i32x8, prelude::*};
use glam::{IVec2, ivec2};

use crate::color::Rgb;
use crate::render::Framebuffer;
use crate::simd::vectorized;

/// The smallest depth discontinuity that is an edge, roughly in column widths.
const DEPTH_THRESHOLD: f32 = 0.35;
/// The squared distance between packed normals that makes a crease: about 24 degrees.
const CREASE_THRESHOLD: i32 = 52 * 52;
/// The squared distance between neighbouring colours above which a colour edge is looked for.
const CONTRAST_THRESHOLD: i32 = 35 * 35;
/// The fraction of a colour that is assumed to remain in the deepest shadow.
const DEEPEST_SHADOW: f32 = 0.6;
/// The distance between two colours, once shadow is allowed for, that makes a colour edge.
const COLOR_THRESHOLD: f32 = 32.0;

/// The cause of an edge, in rising order of priority.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum EdgeKind {
    /// A change of colour on one surface.
    Color,
    /// A crease, or a depth discontinuity where one surface lies in front of another.
    Crease,
    /// The border between something and nothing.
    Silhouette,
}

/// An edge's kind and magnitude in one ordered byte: colour edges, then creases, depth
/// discontinuities and silhouettes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
struct Strength(u8);

impl Strength {
    const NONE: Self = Self(0);
    const CREASE: Self = Self(128);
    const DISCONTINUITY: Self = Self(254);
    const SILHOUETTE: Self = Self(255);

    fn kind(self) -> Option<EdgeKind> {
        match self {
            Self::NONE => None,
            Self::SILHOUETTE => Some(EdgeKind::Silhouette),
            _ if self >= Self::CREASE => Some(EdgeKind::Crease),
            _ => Some(EdgeKind::Color),
        }
    }
}

/// The edges of one frame. They are crack edges: each runs between two samples, corner to corner.
#[derive(Default)]
pub struct EdgeMap {
    size: IVec2,
    /// The strength of each sample's left side and top side.
    sides: Vec<[Strength; 2]>,
    /// The top left corner of each sample that has an edge, in reading order.
    corners: Vec<IVec2>,
    /// Scratch space for the sides that non-maximum suppression removes.
    suppressed: Vec<(usize, usize)>,
}

impl EdgeMap {
    pub fn detect(&mut self, framebuffer: &Framebuffer) {
        let resolution = framebuffer.resolution;
        self.size = ivec2(resolution.width as i32, resolution.height as i32);
        self.sides.clear();
        self.sides.resize(resolution.width * resolution.height, Default::default());
        self.corners.clear();
        vectorized!(simd => self.scan(simd, framebuffer));
        self.suppress_non_maxima();
    }

    #[inline(always)]
    fn scan<S: Simd>(&mut self, simd: S, framebuffer: &Framebuffer) {
        let detector = EdgeDetector::new(framebuffer);
        let resolution = framebuffer.resolution;
        for y in 0..resolution.height {
            for first in (0..resolution.width).step_by(8) {
                let start = y * resolution.stride + first;
                let left = detector.candidates(simd, start, 1);
                let top = detector.candidates(simd, start, resolution.stride);
                if left | top == 0 {
                    continue;
                }
                for lane in 0..(resolution.width - first).min(8) {
                    let (x, sample) = (first + lane, start + lane);
                    let mut sides = [Strength::NONE; 2];
                    if left >> lane & 1 == 1 {
                        sides[0] = detector.strength(sample, 1, x, resolution.width);
                    }
                    if top >> lane & 1 == 1 {
                        sides[1] =
                            detector.strength(sample, resolution.stride, y, resolution.height);
                    }
                    if sides != [Strength::NONE; 2] {
                        self.sides[y * resolution.width + x] = sides;
                        self.corners.push(ivec2(x as i32, y as i32));
                    }
                }
            }
        }
    }

    /// Non-maximum suppression: keeps only the strongest of adjacent parallel edges, such as a
    /// tight curve makes. Silhouettes and depth discontinuities always stay.
    fn suppress_non_maxima(&mut self) {
        for corner in &self.corners {
            let at = (corner.y * self.size.x + corner.x) as usize;
            for (side, step) in [1, self.size.x as usize].into_iter().enumerate() {
                let of = |at: usize| self.sides.get(at).map_or(Strength::NONE, |sides| sides[side]);
                let current = of(at);
                if current < Strength::DISCONTINUITY
                    && (current <= of(at.wrapping_sub(step)) || current < of(at + step))
                {
                    self.suppressed.push((at, side));
                }
            }
        }
        for (at, side) in self.suppressed.drain(..) {
            self.sides[at][side] = Strength::NONE;
        }
    }

    pub fn corner(&self, index: usize) -> Option<IVec2> {
        self.corners.get(index).copied()
    }

    /// The kind of the edge, if any, that leaves `corner` by one `step` along an axis.
    pub fn kind(&self, corner: IVec2, step: IVec2) -> Option<EdgeKind> {
        self.side_index(corner, step).and_then(|(at, side)| self.sides[at][side].kind())
    }

    pub fn remove(&mut self, corner: IVec2, step: IVec2) {
        if let Some((at, side)) = self.side_index(corner, step) {
            self.sides[at][side] = Strength::NONE;
        }
    }

    fn side_index(&self, corner: IVec2, step: IVec2) -> Option<(usize, usize)> {
        let IVec2 { x, y } = corner.min(corner + step);
        if !(0..self.size.x).contains(&x) || !(0..self.size.y).contains(&y) {
            return None;
        }
        Some(((y * self.size.x + x) as usize, usize::from(step.y == 0)))
    }
}

/// Decides whether there is an edge between two neighbouring samples.
struct EdgeDetector<'a> {
    framebuffer: &'a Framebuffer,
    /// The smallest depth discontinuity that is an edge, as a fraction of the depth.
    depth_threshold: f32,
}

impl<'a> EdgeDetector<'a> {
    fn new(framebuffer: &'a Framebuffer) -> Self {
        let cols = framebuffer.resolution.width / framebuffer.resolution.cell_size.width;
        Self { framebuffer, depth_threshold: DEPTH_THRESHOLD / cols as f32 }
    }

    /// A bitmask of the eight samples from `first` that may have an edge towards the sample
    /// `stride` before them.
    #[inline(always)]
    fn candidates<S: Simd>(&self, simd: S, first: usize, stride: usize) -> u8 {
        let Framebuffer { pixels, normals, visibility, .. } = self.framebuffer;
        let Some(before) = first.checked_sub(stride) else { return u8::MAX };
        let current = load(simd, &pixels[first..], |pixel| pixel.0);
        let previous = load(simd, &pixels[before..], |pixel| pixel.0);
        let (is_empty, was_empty) = ((current >> 24).simd_eq(0), (previous >> 24).simd_eq(0));
        let (is_empty, was_empty) = (is_empty.to_bitmask() as u8, was_empty.to_bitmask() as u8);
        if is_empty == u8::MAX {
            return !was_empty;
        }
        let normal_change = distances_squared(
            load(simd, &normals[first..], |normal| normal.0),
            load(simd, &normals[before..], |normal| normal.0),
        );
        let near = f32x8::from_slice(simd, &visibility.reverse_z[before..][..8]);
        let slope = f32x8::from_slice(simd, &visibility.reverse_z[first..][..8]) - near;
        let differs = distances_squared(current, previous).simd_gt(CONTRAST_THRESHOLD)
            | normal_change.simd_gt(CREASE_THRESHOLD)
            | slope.abs().simd_ge(near.abs() * self.depth_threshold);
        (is_empty ^ was_empty) | (!is_empty & differs.to_bitmask() as u8)
    }

    /// The strength of the edge between `sample` and the one `stride` before it. `sample` is at
    /// `position` in a row or column of `length` samples.
    fn strength(&self, sample: usize, stride: usize, position: usize, length: usize) -> Strength {
        if position == 0 {
            return Strength::NONE;
        }
        match self.classify(sample, stride, position, length) {
            plain @ (Strength::NONE | Strength::SILHOUETTE) => plain,
            _ if self.is_point(sample) || self.is_point(sample - stride) => Strength::NONE,
            strength => strength,
        }
    }

    fn classify(&self, sample: usize, stride: usize, position: usize, length: usize) -> Strength {
        let Framebuffer { pixels, normals, visibility, .. } = self.framebuffer;
        let (one, other) = (sample - stride, sample);
        let layer =
            |at: usize| if pixels[at].is_solid() { Some(visibility.ids[at] != 0) } else { None };
        if layer(one) != layer(other) {
            return Strength::SILHOUETTE;
        }
        let Some(is_mesh) = layer(one) else { return Strength::NONE };
        let before = if position > 1 { one - stride } else { one };
        let after = if position + 1 < length { other + stride } else { other };
        if is_mesh && visibility.ids[one] != visibility.ids[other] {
            // Across a plane or a crease, the middle slope lies between those on either side.
            let [a, b, c, d] = [before, one, other, after].map(|at| visibility.reverse_z[at]);
            let (left, slope, right) = (b - a, c - b, d - c);
            let excess = (slope - left.max(right)).max(left.min(right) - slope);
            if excess.min(slope.abs()) > b.abs() * self.depth_threshold {
                return Strength::DISCONTINUITY;
            }
            let normal_change = distance_squared(normals[one].0, normals[other].0);
            if normal_change > CREASE_THRESHOLD {
                return Strength(Strength::CREASE.0 + (normal_change.isqrt() / 2).min(125) as u8);
            }
        }
        // A photo or a glow is drawn in tones, among which lines would be a scribble.
        if !is_mesh
            || !self.framebuffer.is_wireframe
                && normals[one].is_unlit()
                && normals[other].is_unlit()
        {
            return Strength::NONE;
        }
        // A texture is filtered, so its edges are judged over three steps and placed by one.
        let contrast = |a: usize, b: usize| distance_squared(pixels[a].0, pixels[b].0);
        let is_smooth = || distance_squared(normals[before].0, normals[after].0) < CREASE_THRESHOLD;
        if contrast(one, other) > CONTRAST_THRESHOLD
            && is_smooth()
            && is_color_edge(pixels[before].color(), pixels[after].color())
        {
            return Strength((contrast(one, other).isqrt() / 4) as u8);
        }
        Strength::NONE
    }

    /// Whether a sample belongs to a point of a cloud: a disc of constant depth whose normal does
    /// not face the eye. Edges between points would be only a scribble.
    fn is_point(&self, sample: usize) -> bool {
        let Framebuffer { normals, visibility, resolution, .. } = self.framebuffer;
        let (reverse_z, ids) = (&visibility.reverse_z, &visibility.ids);
        let is_level = |stride: usize| {
            let beside = [sample.wrapping_sub(stride), sample + stride];
            beside
                .iter()
                .any(|&at| ids.get(at) == Some(&ids[sample]) && reverse_z[at] == reverse_z[sample])
        };
        ids[sample] != 0
            && is_level(resolution.stride)
            && is_level(1)
            && normals[sample].vector().z < 0.8
    }
}

/// Whether two colours differ by more than a shadow could make them.
fn is_color_edge(one: Rgb, other: Rgb) -> bool {
    let (one, other) = (one.channels(), other.channels());
    let (dark, light) =
        if one.element_sum() < other.element_sum() { (one, other) } else { (other, one) };
    let shade = (dark.element_sum() / light.element_sum().max(1.0)).max(DEEPEST_SHADOW);
    dark.distance(light * shade) > COLOR_THRESHOLD
}

/// The squared distance between two vectors, each packed in the low three bytes.
#[inline(always)]
pub fn distance_squared(a: u32, b: u32) -> i32 {
    let along = |shift: u32| ((a >> shift & 255) as i32 - (b >> shift & 255) as i32).pow(2);
    along(0) + along(8) + along(16)
}

#[inline(always)]
fn distances_squared<S: Simd>(a: i32x8<S>, b: i32x8<S>) -> i32x8<S> {
    let x = (a & 255) - (b & 255);
    let y = (a >> 8 & 255) - (b >> 8 & 255);
    let z = (a >> 16 & 255) - (b >> 16 & 255);
    x * x + y * y + z * z
}

#[inline(always)]
fn load<S: Simd, T: Copy>(simd: S, items: &[T], bits: impl Fn(T) -> u32) -> i32x8<S> {
    let items = &items[..8];
    i32x8::from_fn(
        simd,
        #[inline(always)]
        |lane| bits(items[lane]) as i32,
    )
}
