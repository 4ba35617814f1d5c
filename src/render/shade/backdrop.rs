//! Sky, photo and ground: endless, so found by each sample's ray and not from triangles.

use fearless_simd::{f32x8, prelude::*};
use glam::{Vec2, Vec3};

use super::lanes::{Lanes3, Stripes, along, choose, mix, pack, saturate, splat};
use super::photo::PhotoPainter;
use super::plinth::PlinthPainter;
use crate::color::Rgb;
use crate::render::floor::{Floor, Linear};
use crate::render::samples::{Grid, LANES, Paint};
use crate::render::{Settings, Shot, Strokes};
use crate::scene::{Fog, Ground, GroundPattern, Sky};

/// Where there is no fog, the ground's pattern is gone this many spacings away.
const PATTERN_REACH: f32 = 60.0;

pub struct Backdrop<'a> {
    plinth: Option<PlinthPainter<'a>>,
    photo: Option<PhotoPainter<'a>>,
    /// In samples.
    line_width: f32,
    background: Rgb,
    is_blank: bool,
    sky: Option<Sky>,
    fog: Option<Fog>,
    ground: Option<(Ground, Floor)>,
    /// The direction of each sample's ray.
    directions: Linear<Vec3>,
}

impl<'a> Backdrop<'a> {
    pub fn new(shot: &Shot<'a>, settings: &Settings, grid: Grid) -> Self {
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
            plinth: PlinthPainter::new(shot, settings, grid),
            photo: PhotoPainter::new(shot, settings, grid),
            line_width: grid.line_width(),
            is_blank,
            background: settings.background,
            sky: shot.scene.sky,
            fog: shot.scene.fog,
            ground,
            directions,
        }
    }

    pub fn is_blank(&self) -> bool {
        self.is_blank && self.photo.is_none()
    }

    /// Skips the blocks in which every sample has a triangle's id.
    #[inline(always)]
    pub fn paint_row<S: Simd>(&self, simd: S, row: usize, ids: &[u32], paints: &mut [Paint]) {
        self.paint_atmosphere(simd, row, ids, paints);
        if let Some(photo) = &self.photo {
            let ground = self.ground.as_ref().map(|(_, floor)| floor.places);
            photo.paint_row(simd, row, ground, ids, paints);
        }
    }

    #[inline(always)]
    fn paint_atmosphere<S: Simd>(&self, simd: S, row: usize, ids: &[u32], paints: &mut [Paint]) {
        if self.is_blank {
            paints.fill(Paint::new(self.background, 0));
        }
        if self.is_blank && self.plinth.is_none() {
            return;
        }
        let blocks = paints.as_chunks_mut::<LANES>().0.iter_mut().zip(ids.as_chunks::<LANES>().0);
        for (block, (paints, ids)) in blocks.enumerate() {
            let columns = f32x8::from_fn(simd, |lane| lane as f32) + (block * LANES) as f32;
            let color = match (&self.plinth, &self.ground) {
                (_, Some((ground, floor))) => {
                    self.ground(ground, floor, columns, row as f32, self.sky(columns, row as f32))
                }
                _ if !ids.contains(&0) => continue,
                (Some(plinth), _) if let Some(color) = plinth.paint(columns, row as f32) => color,
                (Some(_), _) => continue,
                (None, None) => self.sky(columns, row as f32),
            };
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
    fn sky<S: Simd>(&self, columns: f32x8<S>, row: f32) -> Lanes3<S> {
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
        sky: Lanes3<S>,
    ) -> Lanes3<S> {
        let places @ [_, _, w] = along(floor.places, columns, row);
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
            let [u, v] = Stripes::of(floor.places, places, Vec2::ZERO, ground.spacing);
            let share = if ground.pattern == GroundPattern::Grid {
                u.line(self.line_width).max(v.line(self.line_width))
                    * saturate(one - depth / (PATTERN_REACH * ground.spacing))
            } else {
                u.band() * v.band() * 0.5 + 0.5
            };
            color = mix(color, ground.pattern_color.channels(), share);
        }
        if let Some(fog) = self.fog {
            color = mix(
                color,
                fog.color.channels(),
                saturate((depth - fog.start) / (fog.end - fog.start)),
            );
        }
        choose(is_ground, color, sky)
    }
}
