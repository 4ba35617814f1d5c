//! Sky and ground: endless, so found by each sample's ray and not from triangles.

use fearless_simd::{f32x8, prelude::*};
use glam::{Vec2, Vec3, Vec3A};

use super::lighting::pack;
use crate::color::Rgb;
use crate::render::floor::{Floor, Linear};
use crate::render::samples::{Grid, LANES, Paint};
use crate::render::{Settings, Shot, Strokes};
use crate::scene::{Fog, Ground, GroundPattern, Sky};

/// Where there is no fog, the ground's pattern is gone this many spacings away.
const PATTERN_REACH: f32 = 60.0;

pub struct Backdrop {
    background: Rgb,
    is_blank: bool,
    sky: Option<Sky>,
    fog: Option<Fog>,
    ground: Option<(Ground, Floor)>,
    /// The direction of each sample's ray.
    directions: Linear<Vec3>,
}

impl Backdrop {
    pub fn new(shot: &Shot, settings: &Settings, grid: Grid) -> Self {
        let step = grid.density.as_vec2().recip();
        let ground = shot.scene.ground.map(|mut ground| {
            if ground.pattern == GroundPattern::Grid && settings.strokes == Strokes::Characters {
                ground.pattern = GroundPattern::Plain;
            }
            (ground, Floor::new(&shot.view, ground.height, step))
        });
        let directions = Linear::over(step, |at| shot.view.direction(at));
        let is_blank = !settings.has_atmosphere || shot.scene.sky.is_none() && ground.is_none();
        Self {
            is_blank,
            background: settings.background,
            sky: shot.scene.sky,
            fog: shot.scene.fog,
            ground,
            directions,
        }
    }

    pub fn is_blank(&self) -> bool {
        self.is_blank
    }

    #[inline(always)]
    pub fn paint_row<S: Simd>(&self, simd: S, row: usize, paints: &mut [Paint]) {
        if self.is_blank() {
            return paints.fill(Paint::new(self.background, 0));
        }
        for (block, paints) in paints.as_chunks_mut::<LANES>().0.iter_mut().enumerate() {
            let columns = f32x8::from_fn(simd, |lane| lane as f32) + (block * LANES) as f32;
            let mut color = self.sky(columns, row as f32);
            if let Some((ground, floor)) = &self.ground {
                color = self.ground(ground, floor, columns, row as f32, color);
            }
            *paints = pack(color, f32x8::splat(simd, 0.0)).to_array().map(Paint);
        }
    }

    /// Forgets the triangles that lie under the ground. One that lies on it stays.
    #[inline(always)]
    pub fn bury(&self, row: usize, nearness: &[f32], ids: &mut [u32]) {
        let Some((_, floor)) = &self.ground else { return };
        let Linear { first, per_column, per_row } = floor.nearness;
        let start = first + per_row * row as f32 - (per_column.abs() + per_row.abs()) * 0.1;
        for (column, (&nearness, id)) in (0..).zip(nearness.iter().zip(ids)) {
            let ground = start + per_column * column as f32;
            *id = if nearness < ground - ground.abs() * 1e-3 { 0 } else { *id };
        }
    }

    #[inline(always)]
    fn sky<S: Simd>(&self, columns: f32x8<S>, row: f32) -> [f32x8<S>; 3] {
        let Some(sky) = self.sky else { return splat(columns.simd, self.background.channels()) };
        let [x, y, z] = along(self.directions, columns, row);
        let height = y.max(0.0) / (x * x + y * y + z * z).sqrt();
        // Most of the change lies near the horizon, where a level view can see it.
        mix(
            splat(columns.simd, sky.horizon.channels()),
            sky.color.channels(),
            height * 1.2 / (height + 0.2),
        )
    }

    #[inline(always)]
    fn ground<S: Simd>(
        &self,
        ground: &Ground,
        floor: &Floor,
        columns: f32x8<S>,
        row: f32,
        sky: [f32x8<S>; 3],
    ) -> [f32x8<S>; 3] {
        let [x, z, w] = along(floor.places, columns, row);
        let is_ground = w.simd_gt(0.0);
        if is_ground.all_false() {
            return sky;
        }
        let one = f32x8::splat(columns.simd, 1.0);
        let nearness = columns * floor.nearness.per_column
            + (floor.nearness.first + floor.nearness.per_row * row);
        let depth = nearness.simd_gt(0.0).select(one / nearness, -nearness);
        let mut color = splat(columns.simd, ground.color.channels());

        if matches!(ground.pattern, GroundPattern::Grid | GroundPattern::Checker) {
            let Linear { per_column, per_row, .. } = floor.places;
            let scale = one / (w * ground.spacing);
            let u = Stripes::new(
                x,
                w,
                scale,
                Vec2::new(per_column.x, per_row.x),
                Vec2::new(per_column.z, per_row.z),
            );
            let v = Stripes::new(
                z,
                w,
                scale,
                Vec2::new(per_column.y, per_row.y),
                Vec2::new(per_column.z, per_row.z),
            );
            let share = match ground.pattern {
                GroundPattern::Grid => u.line().max(v.line()),
                _ => u.band() * v.band() * 0.5 + 0.5,
            };
            let fade = (one - depth / (PATTERN_REACH * ground.spacing)).max(0.0);
            let share = if ground.pattern == GroundPattern::Grid { share * fade } else { share };
            color = mix(color, ground.pattern_color.channels(), share);
        }
        if let Some(fog) = self.fog {
            color = mix(
                color,
                fog.color.channels(),
                ((depth - fog.start) / (fog.end - fog.start)).max(0.0).min(1.0),
            );
        }
        [
            is_ground.select(color[0], sky[0]),
            is_ground.select(color[1], sky[1]),
            is_ground.select(color[2], sky[2]),
        ]
    }
}

/// One coordinate of the ground, in spacings, and how much of it a sample spans.
struct Stripes<S: Simd> {
    value: f32x8<S>,
    blur: f32x8<S>,
}

impl<S: Simd> Stripes<S> {
    /// For the coordinate `top / w`, given the gradients of both.
    #[inline(always)]
    fn new(
        top: f32x8<S>,
        w: f32x8<S>,
        scale: f32x8<S>,
        top_gradient: Vec2,
        w_gradient: Vec2,
    ) -> Self {
        let place = top / w;
        let across = place * w_gradient.x - top_gradient.x;
        let down = place * w_gradient.y - top_gradient.y;
        Self { value: top * scale, blur: ((across.abs() + down.abs()) * scale).max(1e-6) }
    }

    /// How much of a sample a thin line at each whole value covers.
    #[inline(always)]
    fn line(&self) -> f32x8<S> {
        const HALF_WIDTH: f32 = 0.02;
        let distance = (self.value - self.value.round_ties_even()).abs();
        let half_width = (self.blur * 0.5).max(HALF_WIDTH);
        let sharp = ((half_width - distance) / self.blur + 0.5).max(0.0).min(1.0);
        sharp * (-self.blur * 2.0 + 1.0).max(0.0)
    }

    /// 1 and -1 by turns, blurred towards 0.
    #[inline(always)]
    fn band(&self) -> f32x8<S> {
        let phase = self.value * 0.5 - 0.25;
        let wave = (phase - phase.round_ties_even()).abs() * 2.0 - 0.5;
        (wave * 2.0 / self.blur).max(-1.0).min(1.0) * (-self.blur + 1.5).max(0.0).min(1.0)
    }
}

#[inline(always)]
fn along<S: Simd>(linear: Linear<Vec3>, columns: f32x8<S>, row: f32) -> [f32x8<S>; 3] {
    let (start, step) = (linear.first + linear.per_row * row, linear.per_column);
    [columns * step.x + start.x, columns * step.y + start.y, columns * step.z + start.z]
}

#[inline(always)]
fn splat<S: Simd>(simd: S, color: Vec3A) -> [f32x8<S>; 3] {
    [f32x8::splat(simd, color.x), f32x8::splat(simd, color.y), f32x8::splat(simd, color.z)]
}

#[inline(always)]
fn mix<S: Simd>([red, green, blue]: [f32x8<S>; 3], other: Vec3A, share: f32x8<S>) -> [f32x8<S>; 3] {
    [
        red - (red - other.x) * share,
        green - (green - other.y) * share,
        blue - (blue - other.z) * share,
    ]
}
