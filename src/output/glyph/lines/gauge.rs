//! Whether a line belongs between two neighbouring samples.

use fearless_simd::{f32x8, i32x8, prelude::*};

use crate::color::Rgb;
use crate::render::Framebuffer;

/// The least step in depth that is an edge, in about the widths of columns.
const STEP: f32 = 0.35;
/// The squared distance between packed normals at a crease: about 24 degrees.
const BEND: i32 = 52 * 52;
/// The squared distance between colours at which a marking may lie.
const CONTRAST: i32 = 35 * 35;
/// The share of a colour that is left in a hollow.
const DEEPEST_SHADE: f32 = 0.6;
const MARKING: f32 = 32.0;

/// Why there is a line, from the least telling to the most.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Kind {
    /// A change of colour on one surface.
    Marking,
    /// A crease, or one surface in front of another.
    Form,
    /// The border between something and nothing.
    Outline,
}

/// A kind of edge and how marked it is, ordered so that the greater hides the lesser beside it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Strength(u8);

impl Strength {
    pub const NONE: Self = Self(0);
    const CREASE: Self = Self(128);
    pub const STEP: Self = Self(254);
    const OUTLINE: Self = Self(255);

    pub fn kind(self) -> Option<Kind> {
        match self {
            Self::NONE => None,
            Self::OUTLINE => Some(Kind::Outline),
            _ if self >= Self::CREASE => Some(Kind::Form),
            _ => Some(Kind::Marking),
        }
    }
}

pub struct Gauge<'a> {
    framebuffer: &'a Framebuffer,
    /// The least step in depth that is an edge, as a share of the depth.
    step: f32,
}

impl<'a> Gauge<'a> {
    pub fn new(framebuffer: &'a Framebuffer) -> Self {
        let cols = framebuffer.grid.width / framebuffer.grid.density.across;
        Self { framebuffer, step: STEP / cols as f32 }
    }

    /// A bit for each of eight samples that differs enough from the one a `stride` before it to be
    /// worth measuring.
    #[inline(always)]
    pub fn suspects<S: Simd>(&self, simd: S, first: usize, stride: usize) -> u8 {
        let Framebuffer { pixels, normals, visibility, .. } = self.framebuffer;
        let Some(before) = first.checked_sub(stride) else { return u8::MAX };
        let own = load(simd, &pixels[first..], |paint| paint.0);
        let theirs = load(simd, &pixels[before..], |paint| paint.0);
        let (is_empty, was_empty) = ((own >> 24).simd_eq(0), (theirs >> 24).simd_eq(0));
        let (is_empty, was_empty) = (is_empty.to_bitmask() as u8, was_empty.to_bitmask() as u8);
        if is_empty == u8::MAX {
            return !was_empty;
        }
        let bend = distances_squared(
            load(simd, &normals[first..], |normal| normal.0),
            load(simd, &normals[before..], |normal| normal.0),
        );
        let near = f32x8::from_slice(simd, &visibility.reverse_z[before..][..8]);
        let slope = f32x8::from_slice(simd, &visibility.reverse_z[first..][..8]) - near;
        let differs = distances_squared(own, theirs).simd_gt(CONTRAST)
            | bend.simd_gt(BEND)
            | slope.abs().simd_ge(near.abs() * self.step);
        (is_empty ^ was_empty) | (!is_empty & differs.to_bitmask() as u8)
    }

    /// Between `sample` and the one a `stride` before it. It is at `place` in a line of `length`.
    pub fn strength(&self, sample: usize, stride: usize, place: usize, length: usize) -> Strength {
        if place == 0 {
            return Strength::NONE;
        }
        match self.measure(sample, stride, place, length) {
            plain @ (Strength::NONE | Strength::OUTLINE) => plain,
            _ if self.is_point(sample) || self.is_point(sample - stride) => Strength::NONE,
            strength => strength,
        }
    }

    fn measure(&self, sample: usize, stride: usize, place: usize, length: usize) -> Strength {
        let Framebuffer { pixels, normals, visibility, .. } = self.framebuffer;
        let (one, other) = (sample - stride, sample);
        let layer = |at: usize| pixels[at].is_solid().then(|| visibility.ids[at] != 0);
        if layer(one) != layer(other) {
            return Strength::OUTLINE;
        }
        let Some(is_mesh) = layer(one) else { return Strength::NONE };
        let before = if place > 1 { one - stride } else { one };
        let after = if place + 1 < length { other + stride } else { other };
        if is_mesh && visibility.ids[one] != visibility.ids[other] {
            // Across a plane or a crease, the middle slope lies between those on either side.
            let [a, b, c, d] = [before, one, other, after].map(|at| visibility.reverse_z[at]);
            let (left, slope, right) = (b - a, c - b, d - c);
            let excess = (slope - left.max(right)).max(left.min(right) - slope);
            if excess.min(slope.abs()) > b.abs() * self.step {
                return Strength::STEP;
            }
            let bend = distance_squared(normals[one].0, normals[other].0);
            if bend > BEND {
                return Strength(Strength::CREASE.0 + (bend.isqrt() / 2).min(125) as u8);
            }
        }
        // A texture is filtered, so its edges are judged over three steps and placed by one.
        let contrast = |a: usize, b: usize| distance_squared(pixels[a].0, pixels[b].0);
        let is_smooth = || !is_mesh || distance_squared(normals[before].0, normals[after].0) < BEND;
        if contrast(one, other) > CONTRAST
            && is_smooth()
            && is_marking(pixels[before].color(), pixels[after].color())
        {
            return Strength((contrast(one, other).isqrt() / 4) as u8);
        }
        Strength::NONE
    }

    /// A cloud's points are discs that face the eye although their normals do not. Lines between
    /// them would be only a scribble.
    fn is_point(&self, sample: usize) -> bool {
        let Framebuffer { normals, visibility, grid, .. } = self.framebuffer;
        let (reverse_z, ids) = (&visibility.reverse_z, &visibility.ids);
        let is_level = |stride: usize| {
            let beside = [sample.wrapping_sub(stride), sample + stride];
            beside
                .iter()
                .any(|&at| ids.get(at) == Some(&ids[sample]) && reverse_z[at] == reverse_z[sample])
        };
        ids[sample] != 0 && is_level(grid.stride) && is_level(1) && normals[sample].vector().z < 0.8
    }
}

/// Whether two colours differ by more than a shadow could make them.
fn is_marking(one: Rgb, other: Rgb) -> bool {
    let (one, other) = (one.channels(), other.channels());
    let (dark, light) =
        if one.element_sum() < other.element_sum() { (one, other) } else { (other, one) };
    let shade = (dark.element_sum() / light.element_sum().max(1.0)).max(DEEPEST_SHADE);
    dark.distance(light * shade) > MARKING
}

/// Between two vectors packed in the low three bytes.
#[inline(always)]
fn distance_squared(a: u32, b: u32) -> i32 {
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
