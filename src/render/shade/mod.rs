//! The third stage: a colour for each sample, worked out once however many triangles crossed it.

mod ambient_occlusion;
mod backdrop;
mod lanes;
mod lighting;
mod photo;

mod block;
mod ground_grid;
mod surface;
mod triangle;

use fearless_simd::{f32x8, prelude::*, u32x8};
use rayon::prelude::*;

use super::RenderTarget;
use super::cull::DrawCall;
use super::framebuffer::{Framebuffer, Grid, LANES, Normal, Pixel, VisibilityBuffer};
use super::pixel_camera::PixelCamera;
use super::shadow_map::ShadowMap;
use crate::simd::vectorized;
use crate::view::DrawList;
use ambient_occlusion::AmbientOcclusion;
use backdrop::Backdrop;
use lanes::pack;
use lighting::Eight;
pub use lighting::Lighting;

use block::Block;
use surface::Surfaces;

/// Fewer samples than this do not repay waking other threads.
const SAMPLES_FOR_THREADS: usize = 250_000;
const ROWS_PER_TASK: usize = 16;

pub struct Shader<'a> {
    list: &'a DrawList,
    target: &'a RenderTarget,
    camera: &'a PixelCamera,
    draws: &'a [DrawCall],
    lighting: &'a Lighting,
    backdrop: Backdrop<'a>,
    grid: Grid,
}

/// Which surfaces are being shaded.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Blending {
    /// They replace the backdrop, which is painted first.
    Opaque,
    /// They are blended with what is there.
    Translucent,
}

/// Some whole rows of the picture.
struct Rows<'a> {
    first: usize,
    ids: &'a mut [u32],
    pixels: &'a mut [Pixel],
    normals: &'a mut [Normal],
}

impl<'a> Shader<'a> {
    pub fn new(
        list: &'a DrawList,
        target: &'a RenderTarget,
        camera: &'a PixelCamera,
        draws: &'a [DrawCall],
        lighting: &'a Lighting,
        shadow: Option<&'a ShadowMap>,
        grid: Grid,
    ) -> Self {
        Self {
            list,
            target,
            camera,
            draws,
            lighting,
            backdrop: Backdrop::new(list, target, camera, shadow),
            grid,
        }
    }

    /// Paints every sample, and returns how many of them show a mesh.
    pub fn shade(&self, framebuffer: &mut Framebuffer) -> usize {
        framebuffer.has_backdrop = !self.backdrop.is_blank();
        framebuffer.pixels.resize(self.grid.len(), Pixel::default());

        framebuffer.normals.resize(self.grid.len(), Normal::default());
        self.run(
            Blending::Opaque,
            &mut framebuffer.visibility,
            &mut framebuffer.pixels,
            &mut framebuffer.normals,
        )
    }

    /// Blends a layer over the samples. Where it is mostly opaque, it becomes what they show.
    pub fn blend(&self, layer: &mut VisibilityBuffer, framebuffer: &mut Framebuffer) -> usize {
        let shaded = self.run(
            Blending::Translucent,
            layer,
            &mut framebuffer.pixels,
            &mut framebuffer.normals,
        );
        for (sample, &id) in layer.ids.iter().enumerate().filter(|(_, id)| **id != 0) {
            (framebuffer.visibility.reverse_z[sample], framebuffer.visibility.ids[sample]) =
                (layer.reverse_z[sample], id);
        }
        shaded
    }

    fn run(
        &self,
        pass: Blending,
        visibility: &mut VisibilityBuffer,
        pixels: &mut [Pixel],
        normals: &mut [Normal],
    ) -> usize {
        let VisibilityBuffer { reverse_z, ids } = visibility;
        let shade_rows = |rows| vectorized!(simd => self.rows(simd, pass, reverse_z, rows));
        if self.grid.len() < SAMPLES_FOR_THREADS {
            return shade_rows(Rows { first: 0, ids, pixels, normals });
        }
        let size = ROWS_PER_TASK * self.grid.stride;
        (ids.par_chunks_mut(size), pixels.par_chunks_mut(size), normals.par_chunks_mut(size))
            .into_par_iter()
            .enumerate()
            .map(|(task, (ids, pixels, normals))| {
                shade_rows(Rows { first: task * ROWS_PER_TASK, ids, pixels, normals })
            })
            .sum()
    }

    #[inline(always)]
    fn rows<S: Simd>(&self, simd: S, pass: Blending, reverse_z: &[f32], mut rows: Rows) -> usize {
        let stride = self.grid.stride;
        let mut surfaces = Surfaces::new(self.list, self.target, self.draws, self.camera);
        let occlusion = AmbientOcclusion::new(self.camera, self.grid, reverse_z);
        let mut block = Block::default();
        let mut shaded = 0;
        for (row, start) in (rows.first..).zip((0..rows.ids.len()).step_by(stride)) {
            if pass == Blending::Opaque {
                self.backdrop.paint_row(
                    simd,
                    row,
                    &rows.ids[start..][..stride],
                    &mut rows.pixels[start..][..stride],
                );
            }
            self.backdrop.bury(
                row,
                &reverse_z[row * stride..][..stride],
                &mut rows.ids[start..][..stride],
            );

            for column in (0..stride).step_by(LANES) {
                let ids: [u32; LANES] =
                    *rows.ids[start + column..].first_chunk().expect("rows are whole blocks");
                if ids == [0; LANES] {
                    continue;
                }
                shaded += surfaces.gather(&ids, column, row, &mut block);
                let ambient_occlusion = if pass == Blending::Opaque {
                    occlusion.ambient_occlusion(simd, column, row)
                } else {
                    f32x8::splat(simd, 1.0)
                };
                let reverse_z =
                    f32x8::from_slice(simd, &reverse_z[row * stride + column..][..LANES]);
                self.light(
                    simd,
                    pass,
                    &block,
                    [ambient_occlusion, reverse_z],
                    start + column,
                    &mut rows,
                );
            }
        }
        shaded
    }

    /// Lights a block, and writes those of its samples that have an id from `first` on.
    #[inline(always)]
    fn light<S: Simd>(
        &self,
        simd: S,
        pass: Blending,
        block: &Block,
        [ambient_occlusion, reverse_z]: [f32x8<S>; 2],
        first: usize,
        rows: &mut Rows,
    ) {
        let lanes = first..first + LANES;
        let (normal, [red, green, blue, alpha]) = (block.normals(simd), block.albedos(simd));
        let shading = u32x8::load_array_ref(simd, &block.shadings);
        let lit = self.lighting.light(Eight {
            normal,
            reverse_z,
            albedo: [red, green, blue],
            ambient_occlusion,
            shading,
        });

        let (ids, pixels) = (&mut rows.ids[lanes.clone()], &mut rows.pixels[lanes.clone()]);
        if pass == Blending::Opaque {
            let old = u32x8::from_fn(simd, |lane| pixels[lane].0);
            pixels.copy_from_slice(
                &u32x8::from_slice(simd, ids).simd_eq(0).select(old, lit).to_array().map(Pixel),
            );
        } else {
            for (lane, (id, paint)) in
                ids.iter_mut().zip(pixels).enumerate().filter(|(_, (id, _))| **id != 0)
            {
                *paint = paint.mix(Pixel(lit[lane]), alpha[lane]);
                *id = if alpha[lane] < 0.5 { 0 } else { *id };
            }
        }
        if self.target.keeps_normals {
            let packed = pack(
                [normal[0] * 127.0 + 128.0, normal[1] * 127.0 + 128.0, normal[2] * 127.0 + 128.0],
                alpha,
            );
            for (lane, normal) in
                rows.normals[lanes].iter_mut().enumerate().filter(|(lane, _)| ids[*lane] != 0)
            {
                *normal = Normal(packed[lane]);
            }
        }
    }
}
