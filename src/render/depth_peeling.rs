//! Order-independent transparency by depth peeling.
//!
//! Each pass rasterizes the nearest translucent surface behind that of the pass before, and the
//! layers are then blended from back to front. Sorting triangles instead would go wrong where they
//! intersect, and would not fit a visibility buffer.

use super::clip_plane::ClipPlane;
use super::framebuffer::{Framebuffer, VisibilityBuffer};
use super::raster::{Batch, Rasterizer};
use super::shade::Shader;

/// Layers behind this many are left out, since each costs a pass over all translucent geometry.
const MAX_LAYERS: usize = 8;

#[derive(Debug, Default)]
pub struct DepthPeeler {
    layers: Vec<VisibilityBuffer>,
}

impl DepthPeeler {
    /// Blends the batches over the opaque pixels, and returns how many pixels it shaded.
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
        self.layers.resize_with(MAX_LAYERS, VisibilityBuffer::default);
        let mut count = 0;
        while let (peeled, [layer, ..]) = self.layers.split_at_mut(count) {
            layer.clear(framebuffer.resolution);
            layer.reverse_z.copy_from_slice(&framebuffer.visibility.reverse_z);
            rasterizer.draw(
                batches.clone(),
                framebuffer.resolution,
                peeled.last().map(|last| &last.reverse_z[..]).or(clip_plane.front()),
                layer,
            );
            clip_plane.trim(layer);
            if layer.ids.iter().all(|&id| id == 0) {
                break;
            }
            count += 1;
        }
        let mut shaded = 0;
        for layer in self.layers[..count].iter_mut().rev() {
            shaded += shader.blend(layer, framebuffer);
        }
        shaded
    }
}
