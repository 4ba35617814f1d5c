//! Antialiasing by an accumulation buffer: the mean, in linear light, of several jittered frames.
//!
//! Four samples on a rotated grid give an edge that is nearly level four steps. One frame of twice
//! the width and height would give it two, and take four times the memory.

use std::sync::LazyLock;

use glam::{Vec2, vec2};
use rayon::prelude::*;

use super::framebuffer::Pixel;
use crate::color::Rgb;

/// Each sample's offset from the centre of its pixel.
pub const JITTERS: [Vec2; 4] =
    [vec2(0.375, -0.125), vec2(-0.375, 0.125), vec2(0.125, 0.375), vec2(-0.125, -0.375)];
/// The light of one white sample. The sum of all the samples fits in 16 bits.
const WHITE: u16 = u16::MAX / JITTERS.len() as u16;
const PIXELS_PER_TASK: usize = 1 << 15;

/// Which of a frame's passes is being drawn.
#[derive(Clone, Copy, Debug)]
pub struct Sample {
    pub index: usize,
    pub count: usize,
}

impl Sample {
    pub const ONLY: Self = Self { index: 0, count: 1 };
}

struct Tables {
    light_of_level: [u64; 256],
    level_of_sum: Vec<u8>,
}

static TABLES: LazyLock<Tables> = LazyLock::new(|| {
    let light_of_level: [u64; 256] = std::array::from_fn(|level| {
        (Rgb([level as u8; 3]).linear().x * f32::from(WHITE)).round() as u64
    });
    let mut level_of_sum = Vec::with_capacity(1 << 16);
    for (level, [light, next]) in (0..=u8::MAX).zip(light_of_level.array_windows()) {
        level_of_sum.resize((light + next) as usize * JITTERS.len() / 2, level);
    }
    level_of_sum.resize(1 << 16, u8::MAX);
    Tables { light_of_level, level_of_sum }
});

#[derive(Debug, Default)]
pub struct AccumulationBuffer {
    /// Red, green, blue and ink have 16 bits each, so that one addition serves them all.
    sums: Vec<u64>,
}

impl AccumulationBuffer {
    /// Adds a frame. The last one's pixels are replaced by the mean.
    pub fn add(&mut self, sample: Sample, pixels: &mut [Pixel]) {
        let Tables { light_of_level, level_of_sum } = &*TABLES;
        let widen = |pixel: Pixel| {
            let [red, green, blue] = pixel.color().0.map(|it| light_of_level[usize::from(it)]);
            red | green << 16 | blue << 32 | u64::from(pixel.ink()) << 48
        };
        let narrow = |sum: u64| {
            let levels = [0, 16, 32].map(|shift| level_of_sum[usize::from((sum >> shift) as u16)]);
            Pixel::new(Rgb(levels), (sum >> 48).div_ceil(JITTERS.len() as u64) as u8)
        };
        self.sums.resize(pixels.len(), 0);
        let sums = self.sums.par_chunks_mut(PIXELS_PER_TASK);
        sums.zip(pixels.par_chunks_mut(PIXELS_PER_TASK)).for_each(|(sums, pixels)| {
            let pairs = sums.iter_mut().zip(pixels);
            match sample.index {
                0 => pairs.for_each(|(sum, pixel)| *sum = widen(*pixel)),
                last if last + 1 == sample.count => {
                    pairs.for_each(|(sum, pixel)| *pixel = narrow(*sum + widen(*pixel)))
                }
                _ => pairs.for_each(|(sum, pixel)| *sum += widen(*pixel)),
            }
        });
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn mean(levels: [u8; 4]) -> u8 {
        let mut buffer = AccumulationBuffer::default();
        let mut pixels = [Pixel::default()];
        for (index, level) in levels.into_iter().enumerate() {
            pixels[0] = Pixel::new(Rgb([level; 3]), 0);
            buffer.add(Sample { index, count: 4 }, &mut pixels);
        }
        pixels[0].color().0[1]
    }

    #[test]
    fn samples_are_averaged_as_light_and_equal_ones_keep_their_level() {
        assert!((0..=255).all(|level| mean([level; 4]) == level));
        // A quarter and a half of white's light, by the sRGB curve.
        assert_eq!([mean([255, 0, 0, 0]), mean([0, 255, 0, 255])], [137, 188]);
    }
}
