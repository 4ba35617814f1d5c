//! The contact shadow of a model on its ground grid.
//!
//! The model is rasterized once from below into a small depth map, which is darker the lower the
//! model hangs and is then blurred. It depends on no light and no camera, so frames share it.

use std::sync::{Arc, Weak};

use glam::{Affine3A, Mat4, Vec2, vec3, vec4};

use super::framebuffer::{CellSize, Resolution, VisibilityBuffer};
use super::raster::{Batch, Rasterizer};
use crate::geometry::{Instance, Primitives};
use crate::view::{FRAME_BUDGET, GroundGrid, Pose};

/// The map has this many texels along each side. The blur leaves no detail that more would show.
const SIDE: usize = 64;
/// The shadow fades by a factor of e over this height, in texels. It was chosen by eye.
const FALLOFF: f32 = 24.0;
/// Five passes of a box filter three texels wide come close to a Gaussian.
const BLUR_PASSES: usize = 5;

#[derive(Debug)]
pub struct ShadowMap {
    centre: Vec2,
    radius: f32,
    /// Whether it was drawn from levels of detail, and so is not for a still frame.
    is_coarse: bool,
    /// The darkness from 0 to 1 over the square around the grid, row after row.
    texels: Vec<f32>,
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
                Batch::plain(Primitives::Geometry(it.geometry), from_below * it.transform)
            };
            grid.model.instances().map(whole).collect()
        };
        let resolution = Resolution::new(SIDE as u16, SIDE as u16, CellSize::new(1, 1));
        let mut visibility = VisibilityBuffer::default();
        visibility.clear(resolution);
        Rasterizer::default().draw(batches.into_iter(), resolution, None, &mut visibility);

        let mut texels: Vec<f32> =
            visibility.reverse_z.iter().map(|below| (below / FALLOFF).exp().min(1.0)).collect();
        for step in [1, SIDE].repeat(BLUR_PASSES) {
            let at = |index: usize| texels.get(index).copied().unwrap_or(0.0);
            texels = (0..SIDE * SIDE)
                .map(|index| (at(index.wrapping_sub(step)) + at(index) + at(index + step)) / 3.0)
                .collect();
        }
        Self { centre: grid.centre, radius: grid.radius, is_coarse, texels }
    }

    /// Samples the map bilinearly at the world's x and z.
    #[inline(always)]
    pub fn sample(&self, position: Vec2) -> f32 {
        let at = (((position - self.centre) / self.radius + 1.0) * (SIDE / 2) as f32 - 0.5)
            .clamp(Vec2::ZERO, Vec2::splat(SIDE as f32 - 1.001));
        let (x, y) = (at.x as i32, at.y as i32);
        let row = |y: i32| {
            let pair = &self.texels[y as usize * SIDE + x as usize..][..2];
            pair[0] + (pair[1] - pair[0]) * (at.x - x as f32)
        };
        row(y) + (row(y + 1) - row(y)) * (at.y - y as f32)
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
