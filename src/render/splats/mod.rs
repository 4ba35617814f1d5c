//! Gaussian splats, after Kerbl et al. 2023: each is projected to an ellipse, all are sorted by
//! depth, and they are blended from front to back over what the other passes have drawn.
//!
//! They are blended as sRGB values, since that is how they were trained.

mod blend;
mod projection;

use rayon::prelude::*;

use self::blend::Band;
use self::projection::{Ellipse, Projector};
use super::RenderTarget;
use super::draw_call::DrawCall;
use super::framebuffer::Framebuffer;
use super::pixel_camera::PixelCamera;
use crate::geometry::Primitives;
use crate::job::Cancellation;
use crate::simd::vectorized;
use crate::view::DrawList;

/// A band of this many rows stays in the cache while its splats are blended.
const BAND_ROWS: usize = 16;
/// Fewer splats than this are projected sooner than a thread is woken.
const SPLATS_PER_TASK: usize = 1 << 14;

/// It keeps its buffers from frame to frame.
#[derive(Debug, Default)]
pub struct SplatRenderer {
    ellipses: Vec<Ellipse>,
    /// Each has an ellipse's depth in its high half, and its index in the low one.
    keys: Vec<u64>,
    bands: Vec<Band>,
}

impl SplatRenderer {
    pub fn draw(
        &mut self,
        calls: &[DrawCall],
        list: &DrawList,
        target: &RenderTarget,
        camera: &PixelCamera,
        cancellation: &Cancellation,
        framebuffer: &mut Framebuffer,
    ) {
        let Some(id) = self.project(calls, list, target, camera) else { return };
        if cancellation.is_cancelled() {
            return;
        }
        let resolution = framebuffer.resolution;
        self.bands.resize_with(resolution.height.div_ceil(BAND_ROWS), Band::default);
        self.sort_into_bands();

        let size = BAND_ROWS * resolution.stride;
        let Framebuffer { pixels, normals, visibility, .. } = framebuffer;
        let (depths, ids) = (&mut visibility.reverse_z, &mut visibility.ids);
        let rows = (pixels.par_chunks_mut(size), normals.par_chunks_mut(size));
        let rows = (&mut self.bands, rows, depths.par_chunks_mut(size), ids.par_chunks_mut(size));
        rows.into_par_iter().enumerate().for_each(
            |(index, (band, (pixels, normals), depths, ids))| {
                if !band.members.is_empty() && !cancellation.is_cancelled() {
                    band.clear(depths, resolution.stride);
                    vectorized!(simd => band.blend(simd, &self.ellipses, index * BAND_ROWS));
                    band.composite(target, id, (pixels, normals), (depths, ids));
                }
            },
        );
    }

    /// Fills `ellipses`. Returns the id of some splat, unless there is none to draw.
    fn project(
        &mut self,
        calls: &[DrawCall],
        list: &DrawList,
        target: &RenderTarget,
        camera: &PixelCamera,
    ) -> Option<u32> {
        self.ellipses.clear();
        let mut id = None;
        for call in calls {
            let (Primitives::Splats(run), _) = call.resolve(list) else { continue };
            let projector = Projector::new(call, run, list, target, camera);
            let indices = 0..run.splats().len();
            id = Some(call.ids.start);
            if indices.len() < 2 * SPLATS_PER_TASK {
                self.ellipses.extend(indices.filter_map(|index| projector.project(index)));
            } else {
                let all = indices.into_par_iter().with_min_len(SPLATS_PER_TASK);
                self.ellipses.par_extend(all.map(|it| projector.project(it).unwrap_or_default()));
            }
        }
        id
    }

    fn sort_into_bands(&mut self) {
        // These bits order any floats as their values do, and reverse-Z falls with the distance.
        let farness = |bits: u32| if bits >> 31 == 0 { !bits & u32::MAX >> 1 } else { bits };
        let shown = self.ellipses.iter().zip(0..).filter(|(ellipse, _)| !ellipse.rows().is_empty());
        self.keys.clear();
        self.keys.extend(
            shown.map(|(it, index)| u64::from(farness(it.reverse_z.to_bits())) << 32 | index),
        );
        self.keys.sort_unstable();
        self.bands.iter_mut().for_each(|band| band.members.clear());
        for index in self.keys.iter().map(|&key| key as u32) {
            let rows = self.ellipses[index as usize].rows();
            for band in &mut self.bands[rows.start / BAND_ROWS..rows.end.div_ceil(BAND_ROWS)] {
                band.members.push(index);
            }
        }
    }
}
