//! The contact shadow of a model on its ground grid.
//!
//! The model is rasterized once from below into a small depth map. What nearly touches the ground
//! casts a sharp shadow, and all of it a wide one. It depends on no light and no camera, so frames
//! share it.

use std::sync::{Arc, Weak};

use fearless_simd::{f32x8, i32x8, prelude::*, u32x8};
use glam::{Affine3A, Mat4, Vec2, vec3, vec4};

use super::framebuffer::{CellSize, Resolution, VisibilityBuffer};
use super::raster::{Batch, Rasterizer};
use crate::geometry::{Instance, Primitives};
use crate::view::{FRAME_BUDGET, GroundGrid, Pose};

/// The map has this many texels along each side. The blur leaves no detail that more would show.
const SIDE: usize = 128;
/// The two layers were chosen by eye.
const LAYERS: [Layer; 2] = [
    Layer { falloff: 4.0, blur_radius: 1, darkness: 0.75 },
    Layer { falloff: 56.0, blur_radius: 5, darkness: 0.9 },
];
/// Three passes of a box filter come close to a Gaussian.
const BLUR_PASSES: usize = 3;

/// One part of the shadow. Lengths are in texels.
struct Layer {
    /// The shadow fades by a factor of e over this height.
    falloff: f32,
    blur_radius: usize,
    darkness: f32,
}

#[derive(Debug)]
pub struct ShadowMap {
    centre: Vec2,
    radius: f32,
    /// Whether it was drawn from levels of detail, and so is not for a still frame.
    is_coarse: bool,
    /// The darkness over the square around the grid, row after row. Each entry has the bytes of a
    /// texel and of its neighbours to the right, below and both, so that one load serves a sample.
    quads: Vec<u32>,
}

/// Keeps the shadow of the latest grid. The reference is weak, so that it keeps no model in memory.
#[derive(Debug, Default)]
pub struct ShadowCache(Option<(Weak<GroundGrid>, ShadowMap)>);

impl ShadowCache {
    pub fn get(&mut self, grid: Option<&Arc<GroundGrid>>, uses_lod: bool) -> Option<&ShadowMap> {
        let grid = grid?;
        self.0.take_if(|(cached, map)| {
            cached.as_ptr() != Arc::as_ptr(grid) || map.is_coarse && !uses_lod
        });
        Some(
            &self
                .0
                .get_or_insert_with(|| (Arc::downgrade(grid), ShadowMap::render(grid, uses_lod)))
                .1,
        )
    }
}

impl ShadowMap {
    fn render<'a>(grid: &'a GroundGrid, uses_lod: bool) -> Self {
        let scale = (SIDE / 2) as f32 / grid.radius;
        let middle = (SIDE - 1) as f32 / 2.0;
        let to_texels = Mat4::from_cols(
            vec4(scale, 0.0, 0.0, 0.0),
            vec4(0.0, 0.0, -scale, 0.0),
            vec4(0.0, scale, 0.0, 0.0),
            vec4(middle, middle, 0.0, 1.0),
        );
        let from_below = to_texels
            * Affine3A::from_translation(-vec3(grid.centre.x, grid.height, grid.centre.y));
        let size: usize = grid.model.instances().map(|it| it.geometry.primitive_count()).sum();
        let is_coarse = uses_lod && size > FRAME_BUDGET;
        let batches = if is_coarse {
            coarse_batches(&grid.model, from_below, 0.5 / scale)
        } else {
            let whole = |it: Instance<'a>| {
                Batch::plain(it.geometry.in_patch(None), from_below * it.transform)
            };
            grid.model.instances().map(whole).collect()
        };
        let resolution = Resolution::new(SIDE as u16, SIDE as u16, CellSize::new(1, 1));
        let mut visibility = VisibilityBuffer::default();
        visibility.clear(resolution);
        Rasterizer::default().draw(batches.into_iter(), resolution, None, &mut visibility);

        let [sharp, wide] = LAYERS.map(|layer| layer.cast(&visibility.reverse_z));
        let texel = |index: usize| match sharp.get(index) {
            Some(sharp) => ((1.0 - (1.0 - sharp) * (1.0 - wide[index])) * 255.0 + 0.5) as u8,
            None => 0,
        };
        let quad = |at| u32::from_le_bytes([at, at + 1, at + SIDE, at + SIDE + 1].map(texel));
        let quads = (0..SIDE * SIDE).map(quad).collect();
        Self { centre: grid.centre, radius: grid.radius, is_coarse, quads }
    }

    /// Returns the darkness from 0 to 1 at the world's x and z, filtered bilinearly.
    #[inline(always)]
    pub fn sample<S: Simd>(&self, x: f32x8<S>, z: f32x8<S>) -> f32x8<S> {
        let scale = (SIDE / 2) as f32 / self.radius;
        let middle = (SIDE - 1) as f32 / 2.0;
        let x = ((x - self.centre.x) * scale + middle).max(0.0).min(SIDE as f32 - 1.001);
        let z = ((z - self.centre.y) * scale + middle).max(0.0).min(SIDE as f32 - 1.001);
        let (column, row): (i32x8<S>, i32x8<S>) = (x.to_int(), z.to_int());
        let mut quads = (row * SIDE as i32 + column).cast_unsigned().to_array();
        for quad in &mut quads {
            *quad = self.quads[*quad as usize % (SIDE * SIDE)];
        }
        let quads = u32x8::load_array(x.simd, quads);
        let mut corners = [x; 4];
        for (shift, corner) in [0, 8, 16, 24].into_iter().zip(&mut corners) {
            *corner = (quads >> shift & 0xff).cast_signed().to_float();
        }
        let (across, down) = (x - column.to_float::<f32x8<S>>(), z - row.to_float::<f32x8<S>>());
        let upper = corners[0] + (corners[1] - corners[0]) * across;
        let lower = corners[2] + (corners[3] - corners[2]) * across;
        (upper + (lower - upper) * down) * (1.0 / 255.0)
    }
}

impl Layer {
    /// `reverse_z` is minus the height of the lowest surface over each texel.
    fn cast(&self, reverse_z: &[f32]) -> Vec<f32> {
        let darkness = |z: &f32| (z / self.falloff).exp().min(1.0) * self.darkness;
        let mut texels: Vec<f32> = reverse_z.iter().map(darkness).collect();
        for _ in 0..2 * BLUR_PASSES {
            texels = self.blur_rows_and_transpose(&texels);
        }
        texels
    }

    fn blur_rows_and_transpose(&self, texels: &[f32]) -> Vec<f32> {
        let radius = self.blur_radius;
        let mut blurred = vec![0.0; texels.len()];
        for (y, row) in texels.chunks(SIDE).enumerate() {
            let mut sum: f32 = row[..radius].iter().sum();
            for x in 0..SIDE {
                sum += row.get(x + radius).unwrap_or(&0.0);
                blurred[x * SIDE + y] = sum / (2 * radius + 1) as f32;
                sum -= row.get(x.wrapping_sub(radius)).unwrap_or(&0.0);
            }
        }
        blurred
    }
}

/// Lists levels of detail that stray no further than `tolerance` in the world.
fn coarse_batches(pose: &Pose, to_texels: Mat4, tolerance: f32) -> Vec<Batch<'_>> {
    let mut batches = Vec::new();
    let (groups, others) = pose.grouped();
    let mut objects: Vec<usize> = others.collect();
    for group in groups {
        match group.surfels.level_within(tolerance).filter(|_| pose.shows_all(group)) {
            Some(level) => {
                let surfels = Primitives::Surfels(group.surfels.level(level));
                batches.push(Batch::plain(surfels, to_texels * pose.upright));
            }
            None => objects.extend(pose.members(group)),
        }
    }
    for instance in objects.into_iter().filter_map(|index| pose.objects[index].instance()) {
        let allowed = tolerance / instance.scale();
        instance.geometry.choose_detail(&|_| Some(allowed), &mut |detail| {
            let primitives = instance.geometry.primitives(detail);
            batches.push(Batch::plain(primitives, to_texels * instance.transform));
        });
    }
    batches
}
