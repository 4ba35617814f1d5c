//! Vectors, colours and floor patterns for eight pixels at a time, as a structure of arrays.

use fearless_simd::{f32x8, i32x8, prelude::*, u32x8};
use glam::{Vec2, Vec3, Vec3A};

use crate::render::plane::Interpolant;

pub type Vec3x8<S> = [f32x8<S>; 3];

#[inline(always)]
pub fn splat<S: Simd>(simd: S, value: Vec3A) -> Vec3x8<S> {
    [f32x8::splat(simd, value.x), f32x8::splat(simd, value.y), f32x8::splat(simd, value.z)]
}

/// Evaluates an interpolant at eight columns of one row.
#[inline(always)]
pub fn evaluate<S: Simd>(interpolant: Interpolant<Vec3>, columns: f32x8<S>, row: f32) -> Vec3x8<S> {
    let (start, step) = (interpolant.first + interpolant.per_row * row, interpolant.per_column);
    [columns * step.x + start.x, columns * step.y + start.y, columns * step.z + start.z]
}

#[inline(always)]
pub fn mix<S: Simd>([red, green, blue]: Vec3x8<S>, other: Vec3A, share: f32x8<S>) -> Vec3x8<S> {
    [
        red - (red - other.x) * share,
        green - (green - other.y) * share,
        blue - (blue - other.z) * share,
    ]
}

#[inline(always)]
pub fn select<S: Simd>(
    mask: <f32x8<S> as SimdBase<S>>::Mask,
    yes: Vec3x8<S>,
    no: Vec3x8<S>,
) -> Vec3x8<S> {
    [mask.select(yes[0], no[0]), mask.select(yes[1], no[1]), mask.select(yes[2], no[2])]
}

#[inline(always)]
pub fn dot<S: Simd>([x, y, z]: Vec3x8<S>, other: Vec3) -> f32x8<S> {
    x * other.x + y * other.y + z * other.z
}

#[inline(always)]
pub fn saturate<S: Simd>(value: f32x8<S>) -> f32x8<S> {
    value.max(0.0).min(1.0)
}

/// Transposes eight vectors into one vector for each of their four components.
#[inline(always)]
pub fn transpose<S: Simd>(simd: S, rows: &[[f32; 4]; 8]) -> [f32x8<S>; 4] {
    let (low, high) = rows.as_flattened().split_at(16);
    let low = simd.load_four_interleaved_f32x4(low.try_into().expect("four rows"));
    let high = simd.load_four_interleaved_f32x4(high.try_into().expect("four more rows"));
    [
        low[0].combine(high[0]),
        low[1].combine(high[1]),
        low[2].combine(high[2]),
        low[3].combine(high[3]),
    ]
}

/// Packs four values from 0 to 255 into the bytes of a word.
#[inline(always)]
pub fn pack<S: Simd>([first, second, third]: Vec3x8<S>, fourth: f32x8<S>) -> u32x8<S> {
    byte(first) | byte(second) << 8 | byte(third) << 16 | byte(fourth) << 24
}

#[inline(always)]
fn byte<S: Simd>(value: f32x8<S>) -> u32x8<S> {
    (value + 0.5).max(0.0).min(255.0).to_int::<i32x8<S>>().cast_unsigned()
}

/// One coordinate of a floor pattern in units of its spacing, with the width of a pixel in those
/// units. The width antialiases lines and checkers analytically.
pub struct PatternCoordinate<S: Simd> {
    value: f32x8<S>,
    filter_width: f32x8<S>,
}

impl<S: Simd> PatternCoordinate<S> {
    /// Returns x and z at eight pixels of a ground plane, measured from the grid point `crossing`.
    #[inline(always)]
    pub fn of(
        homogeneous: Interpolant<Vec3>,
        [x, z, w]: Vec3x8<S>,
        crossing: Vec2,
        spacing: f32,
    ) -> [Self; 2] {
        let scale = f32x8::splat(w.simd, 1.0) / w;
        [
            Self::new(homogeneous, 0, x * scale, scale / spacing, crossing.x, spacing),
            Self::new(homogeneous, 1, z * scale, scale / spacing, crossing.y, spacing),
        ]
    }

    #[inline(always)]
    fn new(
        homogeneous: Interpolant<Vec3>,
        axis: usize,
        position: f32x8<S>,
        scale: f32x8<S>,
        crossing: f32,
        spacing: f32,
    ) -> Self {
        let across = position * homogeneous.per_column.z - homogeneous.per_column[axis];
        let down = position * homogeneous.per_row.z - homogeneous.per_row[axis];
        Self {
            value: (position - crossing) * spacing.recip(),
            filter_width: (across.abs().max(down.abs()) * scale).max(1e-6),
        }
    }

    /// Returns each pixel's coverage by lines, `width` pixels wide, at the whole values. Lines fade
    /// out where they crowd together.
    #[inline(always)]
    pub fn line(&self, width: f32) -> f32x8<S> {
        let distance = (self.value - self.value.round_ties_even()).abs();
        saturate(-distance / self.filter_width + (width + 1.0) / 2.0)
            * saturate(-self.filter_width * width * 3.0 + 1.2)
    }

    /// Returns a square wave of 1 and -1, filtered towards 0 where a pixel spans a step.
    #[inline(always)]
    pub fn square_wave(&self) -> f32x8<S> {
        let phase = self.value * 0.5 - 0.25;
        let wave = (phase - phase.round_ties_even()).abs() * 2.0 - 0.5;
        (wave * 2.0 / self.filter_width).max(-1.0).min(1.0) * saturate(-self.filter_width + 1.5)
    }
}
