//! The third stage: a colour for each sample, worked out once however many triangles crossed it.

mod backdrop;
mod lighting;
mod surface;

use fearless_simd::{Level, Simd, dispatch};
use rayon::prelude::*;

use super::cull::Draw;
use super::samples::{Grid, LANES, Paint, Samples};
use super::{Settings, Shot};
use backdrop::Backdrop;
pub use lighting::Lighting;
use lighting::Pending;
use surface::Surfaces;

/// Fewer samples than this do not repay waking other threads.
const SAMPLES_FOR_THREADS: usize = 250_000;
const ROWS_PER_TASK: usize = 16;

/// Shades every sample, and returns how many of them show a mesh.
pub fn shade(
    shot: &Shot,
    settings: &Settings,
    draws: &[Draw],
    lighting: &Lighting,
    samples: &mut Samples,
) -> usize {
    let grid = samples.grid;
    let backdrop = Backdrop::new(shot, settings, grid);
    samples.has_backdrop = !backdrop.is_blank();
    samples.paints.resize(grid.len(), Paint::default());

    let shader = Shader { shot, draws, lighting, backdrop, grid };
    let shade_rows = |first_row, nearness: &[f32], ids: &mut [u32], paints: &mut [Paint]| dispatch!(Level::new(), simd => shader.rows(simd, first_row, nearness, ids, paints));
    let (nearness, ids) = (&samples.visibility.nearness, &mut samples.visibility.ids);
    if grid.len() < SAMPLES_FOR_THREADS {
        return shade_rows(0, nearness, ids, &mut samples.paints);
    }
    let size = ROWS_PER_TASK * grid.stride;
    (nearness.par_chunks(size), ids.par_chunks_mut(size), samples.paints.par_chunks_mut(size))
        .into_par_iter()
        .enumerate()
        .map(|(task, (nearness, ids, paints))| {
            shade_rows(task * ROWS_PER_TASK, nearness, ids, paints)
        })
        .sum()
}

struct Shader<'a> {
    shot: &'a Shot<'a>,
    draws: &'a [Draw],
    lighting: &'a Lighting,
    backdrop: Backdrop,
    grid: Grid,
}

impl Shader<'_> {
    #[inline(always)]
    fn rows<S: Simd>(
        &self,
        simd: S,
        first_row: usize,
        nearness: &[f32],
        ids: &mut [u32],
        paints: &mut [Paint],
    ) -> usize {
        let mut surfaces = Surfaces::new(self.shot, self.draws, self.grid);
        let mut pending = Pending::default();
        let mut shaded = 0;
        for (row, start) in (first_row..).zip((0..ids.len()).step_by(self.grid.stride)) {
            let span = start..start + self.grid.stride;
            self.backdrop.paint_row(simd, row, &mut paints[span.clone()]);
            self.backdrop.bury(row, &nearness[span.clone()], &mut ids[span.clone()]);

            for (block, ids) in ids[span].as_chunks::<LANES>().0.iter().enumerate() {
                if *ids == [0; LANES] {
                    continue;
                }
                for (column, &id) in (block * LANES..).zip(ids).filter(|(_, id)| **id != 0) {
                    pending.push(start + column, surfaces.at(id, column, row));
                    shaded += 1;
                }
                if pending.is_nearly_full() {
                    self.lighting.flush(simd, &mut pending, paints);
                }
            }
        }
        self.lighting.flush(simd, &mut pending, paints);
        shaded
    }
}
