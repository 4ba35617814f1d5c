//! Surfaces that can be seen through, peeled from the front and blended from the back.

use super::clip_plane::ClipPlane;
use super::framebuffer::{Framebuffer, VisibilityBuffer};
use super::raster::{Batch, Rasterizer};
use super::shade::Shader;

/// What lies behind this many of them is left out.
const MOST_LAYERS: usize = 8;

#[derive(Debug, Default)]
pub struct DepthPeeler {
    layers: Vec<VisibilityBuffer>,
}

impl DepthPeeler {
    /// Blends the batches over the opaque samples, and returns how many samples it shaded.
    pub fn blend<'a>(
        &mut self,
        batches: impl Iterator<Item = Batch<'a>> + Clone,
        rasterizer: &mut Rasterizer,
        clip_plane: &ClipPlane,
        shader: &Shader,
        framebuffer: &mut Framebuffer,
    ) -> usize {
        if batches.clone().next().is_none() {
            return 0;
        }
        self.layers.resize_with(MOST_LAYERS, VisibilityBuffer::default);
        let mut count = 0;
        while let (peeled, [layer, ..]) = self.layers.split_at_mut(count) {
            layer.clear(framebuffer.grid);
            layer.reverse_z.copy_from_slice(&framebuffer.visibility.reverse_z);
            rasterizer.draw(
                batches.clone(),
                framebuffer.grid,
                peeled.last().map(|last| &last.reverse_z[..]).or(clip_plane.front()),
                layer,
            );
            clip_plane.trim(layer);
            if layer.ids.iter().all(|&id| id == 0) {
                break;
            }
            count += 1;
        }
        self.layers[..count].iter_mut().rev().map(|layer| shader.blend(layer, framebuffer)).sum()
    }
}
