//! The most common moving frame, true colour from two by four samples, eight cells at a time.

use fearless_simd::{f32x8, i32x8, prelude::*, u32x8};

use crate::color::Rgb;
use crate::output::glyph::mosaic::{Split, two_colors};
use crate::output::glyph::{Cell, Frame, Style};
use crate::render::Framebuffer;
use crate::simd::vectorized;

/// Each glyph, its opposite, and a bit for each sample that it covers, row by row.
const SPLITS: [(char, Option<char>, u8); 9] = [
    ('▘', Some('▟'), 0x05),
    ('▝', Some('▙'), 0x0a),
    ('▖', Some('▜'), 0x50),
    ('▗', Some('▛'), 0xa0),
    ('▀', Some('▄'), 0x0f),
    ('▌', Some('▐'), 0x55),
    ('▞', Some('▚'), 0x5a),
    ('▂', None, 0xc0),
    ('▆', None, 0xfc),
];
/// A split that lessens the mean squared error by less than this is not seen in motion.
const UNSEEN: f32 = 14.0;

pub fn choose(framebuffer: &Framebuffer, style: &Style, frame: &mut Frame) {
    let cols = framebuffer.grid.width / 2;
    for (row, cells) in frame.cells_mut().chunks_mut(cols.max(1)).enumerate() {
        vectorized!(simd => for (block, cells) in cells.chunks_mut(8).enumerate() {
            choose_eight(simd, framebuffer, style, 8 * block, row, cells);
        });
    }
}

#[inline(always)]
fn choose_eight<S: Simd>(
    simd: S,
    framebuffer: &Framebuffer,
    style: &Style,
    col: usize,
    row: usize,
    cells: &mut [Cell],
) {
    let (zero, stride) = (f32x8::splat(simd, 0.0), framebuffer.grid.stride);
    let mut pixels = [u32x8::splat(simd, 0); 8];
    for y in 0..4 {
        let line = &framebuffer.pixels[(4 * row + y) * stride..][2 * col..stride.min(2 * col + 16)];
        // The last block of a row may be only half as wide.
        let (left, right) = (&line[..8], &line[line.len() - 8..]);
        let (left, right) =
            (u32x8::from_fn(simd, |lane| left[lane].0), u32x8::from_fn(simd, |lane| right[lane].0));
        (pixels[2 * y], pixels[2 * y + 1]) = left.deinterleave(right);
    }
    let mut differences = pixels[0] ^ pixels[0][0];
    for &other in &pixels[1..] {
        differences |= other ^ pixels[0];
    }
    if differences.simd_eq(0).all_true() {
        return cells.fill(Cell::blank(
            style.behind(framebuffer.pixels[4 * row * stride + 2 * col].color()),
        ));
    }

    let (mut levels, mut mean) = ([[zero; 3]; 8], [zero; 3]);
    for sample in 0..8 {
        for channel in 0..3 {
            levels[sample][channel] =
                ((pixels[sample] >> (8 * channel as u32)) & 255).cast_signed().to_float();
            mean[channel] += levels[sample][channel] * 0.125;
        }
    }
    // The least squared error is where the two parts' means lie farthest from the cell's.
    let (mut merit, mut best, mut excess) = (zero + UNSEEN, i32x8::splat(simd, -1), [zero; 3]);
    for (index, &(_, _, bits)) in SPLITS.iter().enumerate() {
        let (area, mut own) = (bits.count_ones() as f32 / 8.0, [zero; 3]);
        for channel in 0..3 {
            for sample in (0..8).filter(|sample| bits >> sample & 1 == 1) {
                own[channel] += levels[sample][channel];
            }
            own[channel] = own[channel] * 0.125 - mean[channel] * area;
        }
        let own_merit =
            (own[0] * own[0] + own[1] * own[1] + own[2] * own[2]) * (area * (1.0 - area)).recip();
        let wins = own_merit.simd_gt(merit);
        (merit, best) =
            (wins.select(own_merit, merit), wins.select(i32x8::splat(simd, index as i32), best));
        excess = [
            wins.select(own[0], excess[0]),
            wins.select(own[1], excess[1]),
            wins.select(own[2], excess[2]),
        ];
    }

    for (lane, cell) in cells.iter_mut().enumerate() {
        let at =
            |lanes: &[f32x8<S>; 3]| glam::vec3a(lanes[0][lane], lanes[1][lane], lanes[2][lane]);
        *cell = match SPLITS.get(best[lane] as usize) {
            None => Cell::blank(style.behind(Rgb::from_channels(at(&mean)))),
            Some(&(glyph, opposite, bits)) => {
                let area = bits.count_ones() as f32 / 8.0;
                let colors = [area, area - 1.0]
                    .map(|share| Rgb::from_channels(at(&mean) + at(&excess) / share));
                two_colors(style, Split { glyph, opposite, ..Split::NONE }, colors)
            }
        };
    }
}
