//! The third stage: a colour for each sample, worked out once however many triangles crossed it.

mod backdrop;
mod lanes;
mod lighting;
mod occlusion;
mod photo;

mod block;
mod plinth;
mod surface;
mod triangle;

use fearless_simd::{f32x8, prelude::*, u32x8};
use rayon::prelude::*;

use super::cull::Draw;
use super::samples::{Grid, LANES, Normal, Paint, Samples, Visibility};
use super::{Settings, Shot};
use crate::simd::vectorized;
use backdrop::Backdrop;
use lanes::pack;
use lighting::Eight;
pub use lighting::Lighting;
use occlusion::Occlusion;

use block::Block;
use surface::Surfaces;

/// Fewer samples than this do not repay waking other threads.
const SAMPLES_FOR_THREADS: usize = 250_000;
const ROWS_PER_TASK: usize = 16;

pub struct Shader<'a> {
    shot: &'a Shot<'a>,
    settings: &'a Settings,
    draws: &'a [Draw],
    lighting: &'a Lighting,
    backdrop: Backdrop<'a>,
    grid: Grid,
}

/// Which surfaces are being shaded.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Pass {
    /// They replace the backdrop, which is painted first.
    Opaque,
    /// They are blended with what is there.
    Translucent,
}

/// Some whole rows of the picture.
struct Rows<'a> {
    first: usize,
    ids: &'a mut [u32],
    paints: &'a mut [Paint],
    normals: &'a mut [Normal],
}

impl<'a> Shader<'a> {
    pub fn new(
        shot: &'a Shot,
        settings: &'a Settings,
        draws: &'a [Draw],
        lighting: &'a Lighting,
        grid: Grid,
    ) -> Self {
        Self {
            shot,
            settings,
            draws,
            lighting,
            backdrop: Backdrop::new(shot, settings, grid),
            grid,
        }
    }

    /// Paints every sample, and returns how many of them show a mesh.
    pub fn shade(&self, samples: &mut Samples) -> usize {
        samples.has_backdrop = !self.backdrop.is_blank();
        samples.paints.resize(self.grid.len(), Paint::default());

        samples.normals.resize(self.grid.len(), Normal::default());
        self.run(Pass::Opaque, &mut samples.visibility, &mut samples.paints, &mut samples.normals)
    }

    /// Blends a layer over the samples. Where it is mostly opaque, it becomes what they show.
    pub fn blend(&self, layer: &mut Visibility, samples: &mut Samples) -> usize {
        let shaded = self.run(Pass::Translucent, layer, &mut samples.paints, &mut samples.normals);
        for (sample, &id) in layer.ids.iter().enumerate().filter(|(_, id)| **id != 0) {
            (samples.visibility.nearness[sample], samples.visibility.ids[sample]) =
                (layer.nearness[sample], id);
        }
        shaded
    }

    fn run(
        &self,
        pass: Pass,
        visibility: &mut Visibility,
        paints: &mut [Paint],
        normals: &mut [Normal],
    ) -> usize {
        let Visibility { nearness, ids } = visibility;
        let shade_rows = |rows| vectorized!(simd => self.rows(simd, pass, nearness, rows));
        if self.grid.len() < SAMPLES_FOR_THREADS {
            return shade_rows(Rows { first: 0, ids, paints, normals });
        }
        let size = ROWS_PER_TASK * self.grid.stride;
        (ids.par_chunks_mut(size), paints.par_chunks_mut(size), normals.par_chunks_mut(size))
            .into_par_iter()
            .enumerate()
            .map(|(task, (ids, paints, normals))| {
                shade_rows(Rows { first: task * ROWS_PER_TASK, ids, paints, normals })
            })
            .sum()
    }

    #[inline(always)]
    fn rows<S: Simd>(&self, simd: S, pass: Pass, nearness: &[f32], mut rows: Rows) -> usize {
        let stride = self.grid.stride;
        let mut surfaces = Surfaces::new(self.shot, self.settings, self.draws, self.grid);
        let occlusion = Occlusion::new(&self.shot.view, self.grid, nearness);
        let mut block = Block::default();
        let mut shaded = 0;
        for (row, start) in (rows.first..).zip((0..rows.ids.len()).step_by(stride)) {
            if pass == Pass::Opaque {
                self.backdrop.paint_row(
                    simd,
                    row,
                    &rows.ids[start..][..stride],
                    &mut rows.paints[start..][..stride],
                );
            }
            self.backdrop.bury(
                row,
                &nearness[row * stride..][..stride],
                &mut rows.ids[start..][..stride],
            );

            for column in (0..stride).step_by(LANES) {
                let ids: [u32; LANES] =
                    *rows.ids[start + column..].first_chunk().expect("rows are whole blocks");
                if ids == [0; LANES] {
                    continue;
                }
                shaded += surfaces.gather(&ids, column, row, &mut block);
                let exposure = if pass == Pass::Opaque {
                    occlusion.exposure(simd, column, row)
                } else {
                    f32x8::splat(simd, 1.0)
                };
                let nearness = f32x8::from_slice(simd, &nearness[row * stride + column..][..LANES]);
                self.light(simd, pass, &block, [exposure, nearness], start + column, &mut rows);
            }
        }
        shaded
    }

    /// Lights a block, and writes those of its samples that have an id from `first` on.
    #[inline(always)]
    fn light<S: Simd>(
        &self,
        simd: S,
        pass: Pass,
        block: &Block,
        [exposure, nearness]: [f32x8<S>; 2],
        first: usize,
        rows: &mut Rows,
    ) {
        let lanes = first..first + LANES;
        let (normal, [red, green, blue, alpha]) = (block.normals(simd), block.albedos(simd));
        let shading = u32x8::load_array_ref(simd, &block.shadings);
        let lit = self.lighting.light(Eight {
            normal,
            nearness,
            albedo: [red, green, blue],
            exposure,
            shading,
        });

        let (ids, paints) = (&mut rows.ids[lanes.clone()], &mut rows.paints[lanes.clone()]);
        if pass == Pass::Opaque {
            let old = u32x8::from_fn(simd, |lane| paints[lane].0);
            paints.copy_from_slice(
                &u32x8::from_slice(simd, ids).simd_eq(0).select(old, lit).to_array().map(Paint),
            );
        } else {
            for (lane, (id, paint)) in
                ids.iter_mut().zip(paints).enumerate().filter(|(_, (id, _))| **id != 0)
            {
                *paint = paint.mix(Paint(lit[lane]), alpha[lane]);
                *id = if alpha[lane] < 0.5 { 0 } else { *id };
            }
        }
        if self.settings.keeps_normals {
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
