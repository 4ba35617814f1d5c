//! Dynamic resolution: chooses for each moving frame the largest image that the link can carry and
//! the processor can draw in time, or else characters. The constants are set by hand.

use ratatui::layout::Size;

use super::Graphics;
use crate::render::CellSize;

/// An image has one of these shares of the screen's pixels along each side. Below the last, block
/// characters show as much in fewer bytes.
const SCALES: [f32; 5] = [1.0, 0.75, 0.5, 0.375, 0.25];
/// Sixel cannot be stretched, so its pixels are repeated, and only whole numbers of them look even.
const SIXEL_SCALES: [f32; 3] = [1.0, 0.5, 0.34];
/// The image shrinks before it takes longer than this to cross the link, in seconds.
const MAX_TRANSFER_TIME: f64 = 1.0 / 22.0;
/// The image shrinks before it takes longer than this to draw and encode, in seconds.
const MAX_DRAWING_TIME: f64 = 0.045;
/// A larger image is taken only if it uses no more than this share of those times.
const HEADROOM: f64 = 0.7;
/// A halved side leaves a third of the bytes and not a quarter, since detail gets denser.
const GROWTH: f64 = 0.8;
/// The weight of the latest frame in the averages.
const SMOOTHING: f64 = 0.3;

pub struct MotionScale {
    /// The bytes of an image, divided by its pixels to the power of [`GROWTH`].
    bytes: f64,
    /// The same for the seconds of drawing.
    seconds: f64,
    /// The index of the last scale. It is past the end for characters, and at rest.
    step: usize,
    /// Whether this movement has fallen to characters. Going back and forth would flicker.
    has_fallen: bool,
}

impl Default for MotionScale {
    /// Starts from the figures of an ordinary model.
    fn default() -> Self {
        Self { bytes: 4.0, seconds: 2e-7, step: usize::MAX, has_fallen: false }
    }
}

impl MotionScale {
    /// Returns the pixels in a cell of the next moving frame, or `None` for characters. `rate` is in
    /// bytes a second.
    pub fn choose(
        &mut self,
        graphics: Graphics,
        cells: Size,
        rate: Option<f64>,
    ) -> Option<CellSize> {
        // No reply comes through tmux, so nothing would tell that its terminal is falling behind.
        if graphics.protocol.is_through_tmux() || self.has_fallen {
            return None;
        }
        let scales = if graphics.protocol.is_sixel() { &SIXEL_SCALES[..] } else { &SCALES };
        let cell_size = |step: usize| {
            let size = (graphics.cell_size.as_vec2() * scales[step]).round().max(glam::Vec2::ONE);
            CellSize::new(size.x as usize, size.y as usize)
        };
        let fits = |&step: &usize| {
            let size = ((cell_size(step).area() * cells.area() as usize) as f64).powf(GROWTH);
            let share = if step < self.step { HEADROOM } else { 1.0 };
            let is_last = step + 1 == scales.len();
            rate.is_none_or(|rate| self.bytes * size <= rate * MAX_TRANSFER_TIME * share)
                && (is_last || self.seconds * size <= MAX_DRAWING_TIME * share)
        };
        let step = (0..scales.len()).find(fits);
        self.has_fallen = step.is_none() && self.step < scales.len();
        self.step = step.unwrap_or(usize::MAX);
        step.map(cell_size)
    }

    /// Learns from a moving image that was drawn and sent.
    pub fn on_moving(&mut self, pixels: usize, bytes: usize, seconds: f64) {
        let size = (pixels as f64).powf(GROWTH);
        self.bytes += (bytes as f64 / size - self.bytes) * 2.0 * SMOOTHING;
        // One frame that waited for something else says little of the next.
        self.seconds += ((seconds / size).min(2.0 * self.seconds) - self.seconds) * SMOOTHING;
    }

    /// Learns from a still image, which may show another scene than the last moving one did. Its
    /// bytes are known once all of it has been sent.
    pub fn on_still(&mut self, pixels: usize, bytes: Option<usize>) {
        self.bytes = bytes.map_or(self.bytes, |bytes| bytes as f64 / (pixels as f64).powf(GROWTH));
        (self.step, self.has_fallen) = (usize::MAX, false);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::terminal::graphics::Protocol;

    const KITTY: Graphics = Graphics {
        protocol: Protocol::Kitty,
        cell_size: CellSize::new(8, 16),
        colors: 256,
        max_size: Size::MAX,
    };

    /// Returns the widths of the cells of some frames, where each pixel takes half a byte.
    fn widths(scale: &mut MotionScale, rate: f64, seconds_a_pixel: f64) -> Vec<usize> {
        let mut frame = || {
            let Some(cell) = scale.choose(KITTY, Size::new(100, 40), Some(rate)) else { return 0 };
            let pixels = cell.area() * 4000;
            scale.on_moving(pixels, pixels / 2, pixels as f64 * seconds_a_pixel);
            cell.width
        };
        (0..30).map(|_| frame()).collect()
    }

    #[test]
    fn the_image_settles_at_the_largest_size_that_arrives_in_time() {
        // The sizes take 256, 144, 64, 36 and 16 KB, and a frame may have a 22nd of the rate.
        for (rate, width) in [(1e7, 8), (2e6, 4), (6e5, 2), (2e5, 0)] {
            assert_eq!(
                widths(&mut MotionScale::default(), rate, 1e-8)[10..],
                [width; 20],
                "{rate}"
            );
        }
        assert_eq!(widths(&mut MotionScale::default(), 1e9, 2.5e-7)[20..], [4; 10]);
    }

    #[test]
    fn a_movement_that_fell_to_characters_keeps_them_until_it_rests() {
        let mut scale = MotionScale::default();
        let mut last = |rate| widths(&mut scale, rate, 1e-8)[29];
        assert_eq!([last(1e7), last(3e4), last(1e7)], [8, 0, 0]);
        scale.on_still(512_000, Some(200_000));
        assert_eq!(widths(&mut scale, 1e7, 1e-8)[29], 8);
    }
}
