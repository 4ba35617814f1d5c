//! Surfaces that can be seen through, peeled from the front and blended from the back.

use super::knife::Knife;
use super::raster::{Batch, Rasterizer};
use super::samples::{Samples, Visibility};
use super::shade::Shader;

/// What lies behind this many of them is left out.
const MOST_LAYERS: usize = 8;

#[derive(Debug, Default)]
pub struct Layers {
    layers: Vec<Visibility>,
}

impl Layers {
    /// Blends the batches over the opaque samples, and returns how many samples it shaded.
    pub fn blend<'a>(
        &mut self,
        batches: impl Iterator<Item = Batch<'a>> + Clone,
        rasterizer: &mut Rasterizer,
        knife: &Knife,
        shader: &Shader,
        samples: &mut Samples,
    ) -> usize {
        if batches.clone().next().is_none() {
            return 0;
        }
        self.layers.resize_with(MOST_LAYERS, Visibility::default);
        let mut count = 0;
        while let (peeled, [layer, ..]) = self.layers.split_at_mut(count) {
            layer.clear(samples.grid);
            layer.nearness.copy_from_slice(&samples.visibility.nearness);
            rasterizer.draw(
                batches.clone(),
                samples.grid,
                peeled.last().map(|last| &last.nearness[..]).or(knife.front()),
                layer,
            );
            knife.trim(layer);
            if layer.ids.iter().all(|&id| id == 0) {
                break;
            }
            count += 1;
        }
        self.layers[..count].iter_mut().rev().map(|layer| shader.blend(layer, samples)).sum()
    }
}
