//! The sky, a photo and the ground. They are endless, so each pixel's ray finds them, and no
//! triangles are drawn.

use fearless_simd::{f32x8, prelude::*};
use glam::{Vec2, Vec3, Vec3A};

use super::ground_grid::GroundGridShader;
use super::lamps::Lamp;
use super::lanes::{PatternCoordinate, Vec3x8, evaluate, mix, pack, saturate, select, splat};
use super::photo::PhotoShader;
use crate::asset::{Fog, Ground, GroundPattern, Sky};
use crate::color::Rgb;
use crate::render::framebuffer::{LANES, Pixel};
use crate::render::pixel_camera::PixelCamera;
use crate::render::plane::{GroundPlane, Interpolant};
use crate::render::shadow_map::ShadowMap;
use crate::render::{LineMode, RenderTarget};
use crate::view::DrawList;

/// The ground's grid lines fade out over this many spacings. The distance was chosen by eye.
const GRID_FADE_DISTANCE: f32 = 60.0;
/// The ground is unlit, so a lamp mixes this share of its light into it. It was chosen by eye.
const LAMP_ON_GROUND: f32 = 0.4;

pub struct Backdrop<'a> {
    ground_grid: Option<GroundGridShader<'a>>,
    photo: Option<PhotoShader<'a>>,
    /// The width of a grid line in pixels.
    line_width: f32,
    background: Rgb,
    is_blank: bool,
    sky: Option<Sky>,
    fog: Option<Fog>,
    lamps: &'a [Lamp],
    ground: Option<(Ground, GroundPlane)>,
    /// The direction of each pixel's ray.
    directions: Interpolant<Vec3>,
}

impl<'a> Backdrop<'a> {
    pub fn new(
        list: &'a DrawList,
        target: &RenderTarget,
        camera: &PixelCamera,
        lamps: &'a [Lamp],
        shadow: Option<&'a ShadowMap>,
    ) -> Self {
        let ground = list.environment.ground.map(|mut ground| {
            if ground.pattern == GroundPattern::Grid && target.line_mode == LineMode::Characters {
                ground.pattern = GroundPattern::Plain;
            }
            (ground, GroundPlane::new(camera, ground.height))
        });
        let directions = Interpolant::fit(|pixel| camera.direction(pixel));
        let is_blank = !target.has_atmosphere || list.environment.sky.is_none() && ground.is_none();
        Self {
            ground_grid: shadow
                .and_then(|shadow| GroundGridShader::new(list, target, camera, shadow)),
            photo: PhotoShader::new(list, target, camera),
            line_width: target.grid_line_width(camera),
            is_blank,
            background: target.clear_color,
            sky: list.environment.sky,
            fog: list.environment.fog,
            lamps,
            ground,
            directions,
        }
    }

    pub fn is_blank(&self) -> bool {
        self.is_blank && self.photo.is_none()
    }

    /// Paints one row of the backdrop. It may skip packets in which every pixel has an id.
    #[inline(always)]
    pub fn paint_row<S: Simd>(&self, simd: S, row: usize, ids: &[u32], pixels: &mut [Pixel]) {
        self.paint_atmosphere(simd, row, ids, pixels);
        if let Some(photo) = &self.photo {
            let ground = self.ground.as_ref().map(|(_, floor)| floor.homogeneous);
            photo.paint_row(simd, row, ground, ids, pixels);
        }
    }

    #[inline(always)]
    fn paint_atmosphere<S: Simd>(&self, simd: S, row: usize, ids: &[u32], pixels: &mut [Pixel]) {
        if self.is_blank {
            pixels.fill(Pixel::new(self.background, 0));
        }
        if self.is_blank && self.ground_grid.is_none() {
            return;
        }
        let packets = pixels.as_chunks_mut::<LANES>().0.iter_mut().zip(ids.as_chunks::<LANES>().0);
        for (packet, (pixels, ids)) in packets.enumerate() {
            let columns = f32x8::from_fn(simd, |lane| lane as f32) + (packet * LANES) as f32;
            let color = match (&self.ground_grid, &self.ground) {
                (_, Some((ground, floor))) => {
                    self.ground(ground, floor, columns, row as f32, self.sky(columns, row as f32))
                }
                _ if !ids.contains(&0) => continue,
                (Some(ground_grid), _)
                    if let Some(color) = ground_grid.paint(columns, row as f32) =>
                {
                    color
                }
                (Some(_), _) => continue,
                (None, None) => self.sky(columns, row as f32),
            };
            *pixels = pack(color, f32x8::splat(simd, 0.0)).to_array().map(Pixel);
        }
    }

    /// Depth-tests a row against the ground plane, and clears the ids that lie under it. A bias
    /// keeps a triangle that lies on the ground.
    #[inline(always)]
    pub fn discard_below_ground(&self, row: usize, reverse_z: &[f32], ids: &mut [u32]) {
        let Some((_, floor)) = &self.ground else { return };
        let Interpolant { first, per_column, per_row } = floor.reverse_z;
        let start = first + per_row * row as f32 - (per_column.abs() + per_row.abs()) * 0.1;
        for (column, (&reverse_z, id)) in (0..).zip(reverse_z.iter().zip(ids)) {
            let ground = start + per_column * column as f32;
            *id = if reverse_z < ground - ground.abs() * 1e-3 { 0 } else { *id };
        }
    }

    #[inline(always)]
    fn sky<S: Simd>(&self, columns: f32x8<S>, row: f32) -> Vec3x8<S> {
        let Some(sky) = self.sky else { return splat(columns.simd, self.background.channels()) };
        let [x, y, z] = evaluate(self.directions, columns, row);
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
        floor: &GroundPlane,
        columns: f32x8<S>,
        row: f32,
        sky: Vec3x8<S>,
    ) -> Vec3x8<S> {
        let homogeneous @ [_, _, w] = evaluate(floor.homogeneous, columns, row);
        let is_ground = w.simd_gt(0.0);
        if is_ground.all_false() {
            return sky;
        }
        let one = f32x8::splat(columns.simd, 1.0);
        let reverse_z = columns * floor.reverse_z.per_column
            + (floor.reverse_z.first + floor.reverse_z.per_row * row);
        let depth = reverse_z.simd_gt(0.0).select(one / reverse_z, -reverse_z);
        let mut color = splat(columns.simd, ground.color.channels());

        if matches!(ground.pattern, GroundPattern::Grid | GroundPattern::Checker) {
            let [u, v] =
                PatternCoordinate::of(floor.homogeneous, homogeneous, Vec2::ZERO, ground.spacing);
            let share = if ground.pattern == GroundPattern::Grid {
                u.line(self.line_width).max(v.line(self.line_width))
                    * saturate(one - depth / (GRID_FADE_DISTANCE * ground.spacing))
            } else {
                u.square_wave() * v.square_wave() * 0.5 + 0.5
            };
            color = mix(color, ground.pattern_color.channels(), share);
        }
        for lamp in self.lamps {
            let height = f32x8::splat(columns.simd, ground.height);
            let position = [homogeneous[0] / w, height, homogeneous[1] / w];
            let share = lamp.irradiance(position, splat(columns.simd, Vec3A::Y));
            let strength = lamp.color.max_element().max(f32::MIN_POSITIVE);
            let pool = saturate(share * (strength * LAMP_ON_GROUND));
            color = mix(color, (lamp.color / strength).map(f32::sqrt) * 255.0, pool);
        }
        if let Some(fog) = self.fog {
            color = mix(
                color,
                fog.color.channels(),
                saturate((depth - fog.start) / (fog.end - fog.start)),
            );
        }
        select(is_ground, color, sky)
    }
}
