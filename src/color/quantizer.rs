//! Reduces an image to a palette, by splitting the box of colours that has the most variance.
//!
//! The crates for this bin colours at five bits, which leaves a grey model 32 tones, or take longer
//! than a frame. Here a channel has the 101 levels of sixel, and only colours that occur are visited.

use glam::Vec3A;

use super::Rgb;

const LEVELS: usize = 101;

/// A palette, with the most common colour first, and an index into it for each pixel.
#[derive(Debug, Default)]
pub struct IndexedImage {
    pub palette: Vec<Rgb>,
    pub indices: Vec<u8>,
}

/// It keeps its buffers from image to image.
#[derive(Default)]
pub struct Quantizer {
    /// For each bin, first its count of pixels and then its index in the palette. Between images
    /// all are zero.
    table: Vec<u32>,
    bins: Vec<Bin>,
}

/// A colour that occurs.
#[derive(Clone, Copy)]
struct Bin {
    key: u32,
    count: u32,
    /// The root of the count, so that a small vivid detail is not outvoted by a background.
    weight: f32,
    levels: Vec3A,
}

struct ColorBox<'a> {
    bins: &'a mut [Bin],
    mean: Vec3A,
    /// The weighted sum of squared errors along each axis.
    error: Vec3A,
}

impl Quantizer {
    /// `max_colors` is at most 256.
    pub fn reduce(&mut self, pixels: &[[u8; 3]], max_colors: usize, image: &mut IndexedImage) {
        let level_of: [u32; 256] = std::array::from_fn(|value| (value as u32 * 100 + 127) / 255);
        let key_of = |pixel: &[u8; 3]| {
            pixel.iter().fold(0, |key, &it| key * LEVELS as u32 + level_of[usize::from(it)])
        };
        if self.table.is_empty() {
            self.table = vec![0; LEVELS.pow(3)];
        }
        self.bins.clear();
        for pixel in pixels {
            let key = key_of(pixel);
            let count = &mut self.table[key as usize];
            if *count == 0 {
                let levels = Vec3A::from(pixel.map(|it| level_of[usize::from(it)] as f32));
                self.bins.push(Bin { key, count: 0, weight: 0.0, levels });
            }
            *count += 1;
        }
        for bin in &mut self.bins {
            bin.count = self.table[bin.key as usize];
            bin.weight = (bin.count as f32).sqrt();
        }

        let mut boxes = split(&mut self.bins, max_colors);
        boxes.sort_by_cached_key(|it| std::cmp::Reverse(it.count()));
        image.palette.clear();
        for (index, color_box) in (0..).zip(boxes) {
            let sum: Vec3A = color_box.bins.iter().map(|bin| bin.levels * bin.count as f32).sum();
            image.palette.push(Rgb::from_channels((sum / color_box.count() as f32).round() * 2.55));
            for bin in color_box.bins {
                self.table[bin.key as usize] = index;
            }
        }
        image.indices.clear();
        image.indices.extend(pixels.iter().map(|pixel| self.table[key_of(pixel) as usize] as u8));
        for bin in &self.bins {
            self.table[bin.key as usize] = 0;
        }
    }
}

fn split(bins: &mut [Bin], max_colors: usize) -> Vec<ColorBox<'_>> {
    let mut boxes = vec![ColorBox::new(bins)];
    while boxes.len() < max_colors {
        let errors = boxes.iter().map(|it| it.error.element_sum()).enumerate();
        let worst =
            errors.filter(|&(at, _)| boxes[at].bins.len() > 1).max_by(|a, b| a.1.total_cmp(&b.1));
        let Some((worst, _)) = worst else { break };
        let ColorBox { bins, mean, error } = boxes.swap_remove(worst);
        let axis = error.max_position();
        let mut below = 0;
        for index in 0..bins.len() {
            if bins[index].levels[axis] < mean[axis] {
                bins.swap(below, index);
                below += 1;
            }
        }
        let (low, high) = bins.split_at_mut(below.clamp(1, bins.len() - 1));
        boxes.extend([ColorBox::new(low), ColorBox::new(high)]);
    }
    boxes
}

impl<'a> ColorBox<'a> {
    fn new(bins: &'a mut [Bin]) -> Self {
        let weight: f32 = bins.iter().map(|bin| bin.weight).sum();
        let mean = bins.iter().map(|bin| bin.levels * bin.weight).sum::<Vec3A>() / weight;
        let error = bins.iter().map(|bin| (bin.levels - mean) * (bin.levels - mean) * bin.weight);
        Self { mean, error: error.sum(), bins }
    }

    fn count(&self) -> u32 {
        self.bins.iter().map(|bin| bin.count).sum()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn worst_error(pixels: &[[u8; 3]], max_colors: usize) -> u8 {
        let (mut quantizer, mut image) = (Quantizer::default(), IndexedImage::default());
        quantizer.reduce(&[[9, 99, 199]], max_colors, &mut image);
        quantizer.reduce(pixels, max_colors, &mut image);
        assert!(image.palette.len() <= max_colors);
        let shown = image.indices.iter().flat_map(|&index| image.palette[usize::from(index)].0);
        shown.zip(pixels.as_flattened()).map(|(one, &other)| one.abs_diff(other)).max().unwrap()
    }

    #[test]
    fn a_grey_ramp_and_one_red_pixel_keep_every_level_that_sixel_has() {
        let mut pixels: Vec<[u8; 3]> = (0..25_600).map(|at| [(at % 256) as u8; 3]).collect();
        pixels.push([255, 0, 0]);
        assert_eq!(worst_error(&pixels, 256), 1);
        assert!((8..20).contains(&worst_error(&pixels, 16)));
    }
}
