//! Shrinks an image by a box filter as its rows arrive, so that it need never be held whole.

use crate::asset::{Bitmap, Texel};

pub struct Shrinker {
    /// Each pixel of the result is the mean of a square with this side.
    factor: usize,
    rows_left: u32,
    /// Each column's sums over the rows of the present squares: colours weighted by alpha, and the
    /// weights. A weight is alpha plus one, which keeps a colour where every pixel is transparent.
    columns: Vec<[u32; 4]>,
    width: usize,
    rows_summed: usize,
    bytes: Vec<u8>,
}

impl Shrinker {
    /// Halves the sides as often as it takes to leave at most `max_pixels`. Returns `None` if there
    /// is not enough memory for the result.
    pub fn new(width: u32, height: u32, max_pixels: u64) -> Option<Self> {
        let pixels =
            |factor| u64::from(width.div_ceil(factor)) * u64::from(height.div_ceil(factor));
        let mut factor = 1;
        while pixels(factor) > max_pixels.max(1) {
            factor *= 2;
        }
        let mut bytes = Vec::new();
        bytes.try_reserve_exact(4 * pixels(factor) as usize).ok()?;
        let (factor, width) = (factor as usize, width as usize);
        let columns = vec![[0; 4]; if factor > 1 { width } else { 0 }];
        Some(Self { factor, rows_left: height, columns, width, rows_summed: 0, bytes })
    }

    pub fn push_row(&mut self, row: &[Texel]) {
        self.rows_left -= 1;
        if self.factor == 1 {
            return self.bytes.extend_from_slice(row.as_flattened());
        }
        for (sums, &[red, green, blue, alpha]) in self.columns.iter_mut().zip(row) {
            let weight = u16::from(alpha) + 1;
            let terms = [red, green, blue, 1].map(|channel| u16::from(channel) * weight);
            *sums = std::array::from_fn(|at| sums[at] + u32::from(terms[at]));
        }
        self.rows_summed += 1;
        if self.rows_summed == self.factor || self.rows_left == 0 {
            self.finish_squares();
        }
    }

    fn finish_squares(&mut self) {
        let mean = |sum: u64, count: u64| (sum + count / 2) / count;
        for square in self.columns.chunks(self.factor) {
            let sum = |at: usize| square.iter().map(|column| u64::from(column[at])).sum::<u64>();
            let (weight, count) = (sum(3), (square.len() * self.rows_summed) as u64);
            let [red, green, blue] = [0, 1, 2].map(|at| mean(sum(at), weight) as u8);
            self.bytes.extend([red, green, blue, (mean(weight, count) - 1) as u8]);
        }
        self.columns.fill([0; 4]);
        self.rows_summed = 0;
    }

    /// Panics unless every row has been pushed.
    pub fn finish(self) -> Bitmap {
        assert_eq!(self.rows_left, 0);
        let width = self.width.div_ceil(self.factor);
        Bitmap::new(width as u32, (self.bytes.len() / 4 / width) as u32, self.bytes)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn squares_are_averaged_and_those_at_the_edges_are_smaller() {
        let mut shrinker = Shrinker::new(3, 3, 4).unwrap();
        shrinker.push_row(&[[10, 0, 0, 255], [30, 0, 0, 255], [7, 0, 0, 255]]);
        shrinker.push_row(&[[50, 0, 0, 255], [70, 0, 0, 255], [9, 0, 0, 255]]);
        shrinker.push_row(&[[200, 0, 0, 254], [0, 99, 0, 0], [1, 2, 3, 0]]);
        let expected = [[40, 0, 0, 255], [8, 0, 0, 255], [199, 0, 0, 127], [1, 2, 3, 0]];
        assert_eq!(shrinker.finish().pixels(), expected);
    }
}
