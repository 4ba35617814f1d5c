//! Vectors and colours, eight at a time.

use fearless_simd::{f32x8, i32x8, prelude::*, u32x8};
use glam::{Vec2, Vec3, Vec3A};

use crate::render::plane::Linear;

pub type Lanes3<S> = [f32x8<S>; 3];

#[inline(always)]
pub fn splat<S: Simd>(simd: S, value: Vec3A) -> Lanes3<S> {
    [f32x8::splat(simd, value.x), f32x8::splat(simd, value.y), f32x8::splat(simd, value.z)]
}

#[inline(always)]
pub fn along<S: Simd>(linear: Linear<Vec3>, columns: f32x8<S>, row: f32) -> Lanes3<S> {
    let (start, step) = (linear.first + linear.per_row * row, linear.per_column);
    [columns * step.x + start.x, columns * step.y + start.y, columns * step.z + start.z]
}

#[inline(always)]
pub fn mix<S: Simd>([red, green, blue]: Lanes3<S>, other: Vec3A, share: f32x8<S>) -> Lanes3<S> {
    [
        red - (red - other.x) * share,
        green - (green - other.y) * share,
        blue - (blue - other.z) * share,
    ]
}

#[inline(always)]
pub fn choose<S: Simd>(
    mask: <f32x8<S> as SimdBase<S>>::Mask,
    yes: Lanes3<S>,
    no: Lanes3<S>,
) -> Lanes3<S> {
    [mask.select(yes[0], no[0]), mask.select(yes[1], no[1]), mask.select(yes[2], no[2])]
}

#[inline(always)]
pub fn saturate<S: Simd>(value: f32x8<S>) -> f32x8<S> {
    value.max(0.0).min(1.0)
}

/// Each of the four components of eight vectors.
#[inline(always)]
pub fn columns<S: Simd>(simd: S, rows: &[[f32; 4]; 8]) -> [f32x8<S>; 4] {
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

/// Four values of 0 to 255 as the bytes of a word.
#[inline(always)]
pub fn pack<S: Simd>([first, second, third]: Lanes3<S>, fourth: f32x8<S>) -> u32x8<S> {
    byte(first) | byte(second) << 8 | byte(third) << 16 | byte(fourth) << 24
}

#[inline(always)]
fn byte<S: Simd>(value: f32x8<S>) -> u32x8<S> {
    (value + 0.5).max(0.0).min(255.0).to_int::<i32x8<S>>().cast_unsigned()
}

/// One coordinate of a floor, in spacings, and how much of it a sample spans.
pub struct Stripes<S: Simd> {
    value: f32x8<S>,
    blur: f32x8<S>,
}

impl<S: Simd> Stripes<S> {
    /// Both coordinates of the floor whose `places` these are, measured from `crossing`.
    #[inline(always)]
    pub fn of(
        places: Linear<Vec3>,
        [x, z, w]: Lanes3<S>,
        crossing: Vec2,
        spacing: f32,
    ) -> [Self; 2] {
        let scale = f32x8::splat(w.simd, 1.0) / w;
        [
            Self::new(places, 0, x * scale, scale / spacing, crossing.x, spacing),
            Self::new(places, 1, z * scale, scale / spacing, crossing.y, spacing),
        ]
    }

    #[inline(always)]
    fn new(
        places: Linear<Vec3>,
        axis: usize,
        place: f32x8<S>,
        scale: f32x8<S>,
        crossing: f32,
        spacing: f32,
    ) -> Self {
        let across = place * places.per_column.z - places.per_column[axis];
        let down = place * places.per_row.z - places.per_row[axis];
        Self {
            value: (place - crossing) * spacing.recip(),
            blur: (across.abs().max(down.abs()) * scale).max(1e-6),
        }
    }

    /// How much of a sample is covered by lines at whole values that are `framebuffer` wide.
    #[inline(always)]
    pub fn line(&self, framebuffer: f32) -> f32x8<S> {
        let distance = (self.value - self.value.round_ties_even()).abs();
        saturate(-distance / self.blur + (framebuffer + 1.0) / 2.0)
            * saturate(-self.blur * framebuffer * 3.0 + 1.2)
    }

    /// 1 and -1 by turns, blurred towards 0.
    #[inline(always)]
    pub fn band(&self) -> f32x8<S> {
        let phase = self.value * 0.5 - 0.25;
        let wave = (phase - phase.round_ties_even()).abs() * 2.0 - 0.5;
        (wave * 2.0 / self.blur).max(-1.0).min(1.0) * saturate(-self.blur + 1.5)
    }
}
