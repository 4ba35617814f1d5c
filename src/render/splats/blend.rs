//! Blends a band of rows from front to back, eight pixels at a time.

use std::ops::Range;

use fearless_simd::{f32x8, prelude::*};
use glam::Vec3A;

use super::BAND_ROWS;
use super::projection::{Ellipse, MIN_ALPHA};
use crate::asset::Shading;
use crate::color::Rgb;
use crate::render::RenderTarget;
use crate::render::framebuffer::{LANES, Normal, Pixel};

/// Ellipses lie scattered in memory. So many are fetched together, so that the waits for them overlap.
const GATHERED: usize = 64;
const MAX_ALPHA: f32 = 0.99;
/// Nothing more is blended into a pixel that lets less light through.
const MIN_TRANSMITTANCE: f32 = 0.002;
/// A pixel takes the depth of the splat at which it lets less than this through.
const SURFACE: f32 = 0.5;
/// The normal of an unlit surface that faces the eye.
const UNLIT: Normal = Normal(u32::from_le_bytes([128, 128, 255, Shading::Glow as u8]));

#[derive(Debug, Default)]
pub struct Band {
    /// The indices of the ellipses that reach into it, the nearest first.
    pub members: Vec<u32>,
    packets: Vec<Packet>,
    packets_per_row: usize,
}

#[derive(Clone, Copy, Debug)]
struct Packet {
    transmittance: [f32; LANES],
    color: [[f32; LANES]; 3],
    /// The reverse-Z of the opaque surface, which hides the splats behind it.
    limit: [f32; LANES],
    /// The reverse-Z of the splats, where they are opaque enough to have one.
    reverse_z: [f32; LANES],
}

impl Band {
    pub fn clear(&mut self, reverse_z: &[f32], stride: usize) {
        let clear = |&limit: &[f32; LANES]| Packet {
            transmittance: [1.0; LANES],
            color: [[0.0; LANES]; 3],
            limit,
            reverse_z: limit,
        };
        self.packets.clear();
        self.packets.extend(reverse_z.as_chunks().0.iter().map(clear));
        self.packets_per_row = stride / LANES;
    }

    #[inline(always)]
    pub fn blend<S: Simd>(&mut self, simd: S, ellipses: &[Ellipse], first_row: usize) {
        let lanes = f32x8::from_fn(simd, |lane| lane as f32);
        let mut nearby = [Ellipse::default(); GATHERED];
        for members in self.members.chunks(GATHERED) {
            for (copy, &index) in nearby.iter_mut().zip(members) {
                *copy = ellipses[index as usize];
            }
            for ellipse in &nearby[..members.len()] {
                let (Range { start, end }, falloff) = (ellipse.rows(), ellipse.falloff);
                let least = (ellipse.columns().len() > 3 * LANES)
                    .then(|| (MIN_ALPHA / ellipse.opacity).ln());
                for row in start.max(first_row)..end.min(first_row + BAND_ROWS) {
                    let down = row as f32 - ellipse.centre.y;
                    let (linear, constant) = (falloff.y * down, falloff.z * down * down);
                    let mut columns = ellipse.columns();
                    // A long, slanted ellipse fills little of its box, so the row's own span is solved for.
                    if let Some(least) = least {
                        let middle = linear / (-2.0 * falloff.x);
                        let half =
                            (middle * middle + (least - constant) / falloff.x).max(0.0).sqrt();
                        columns.start =
                            columns.start.max((ellipse.centre.x + middle - half) as usize);
                        columns.end =
                            columns.end.min((ellipse.centre.x + middle + half + 1.0) as usize);
                    }
                    let line = &mut self.packets[(row - first_row) * self.packets_per_row..];
                    let packets = line[..columns.end.div_ceil(LANES)].iter_mut().enumerate();
                    for (index, packet) in packets.skip(columns.start / LANES) {
                        let across = lanes + ((index * LANES) as f32 - ellipse.centre.x);
                        packet.add(ellipse, (across * falloff.x + linear) * across + constant);
                    }
                }
            }
        }
    }

    /// Lays the splats over the band's pixels. Where they are opaque they also get a depth and `id`.
    pub fn composite(
        &self,
        target: &RenderTarget,
        id: u32,
        (pixels, normals): (&mut [Pixel], &mut [Normal]),
        (depths, ids): (&mut [f32], &mut [u32]),
    ) {
        let is_on_light = target.is_on_light();
        for (at, pixel) in pixels.iter_mut().enumerate() {
            let (packet, lane) = (&self.packets[at / LANES], at % LANES);
            let clear = packet.transmittance[lane];
            if clear == 1.0 {
                continue;
            }
            let color = Vec3A::from(packet.color.map(|channel| channel[lane])) * 255.0;
            let mut ink = color.element_sum() / 6.0 + color.max_element() / 2.0;
            if is_on_light {
                ink = 255.0 * (1.0 - clear) - ink;
            }
            let mut ink = (ink + f32::from(pixel.ink()) * clear + 0.5) as u8;
            if clear < SURFACE {
                (depths[at], ids[at], normals[at]) = (packet.reverse_z[lane], id, UNLIT);
                ink = ink.max(1);
            }
            *pixel = Pixel::new(Rgb::from_channels(color + pixel.color().channels() * clear), ink);
        }
    }
}

impl Packet {
    /// Blends in an ellipse whose falloff has this logarithm.
    #[inline(always)]
    fn add<S: Simd>(&mut self, ellipse: &Ellipse, exponent: f32x8<S>) {
        let simd = exponent.simd;
        let before = f32x8::load_array_ref(simd, &self.transmittance);
        if before.simd_lt(MIN_TRANSMITTANCE).all_true() {
            return;
        }
        let alpha = (exp(exponent) * ellipse.opacity).min(MAX_ALPHA);
        let is_in_front = f32x8::load_array_ref(simd, &self.limit).simd_le(ellipse.reverse_z);
        let weight = (alpha.simd_ge(MIN_ALPHA) & is_in_front)
            .select(alpha * before, f32x8::splat(simd, 0.0));
        (before - weight).store_array(&mut self.transmittance);
        for (channel, level) in self.color.iter_mut().zip(ellipse.color.to_array()) {
            (f32x8::load_array_ref(simd, channel) + weight * level).store_array(channel);
        }
        let depth = f32x8::load_array_ref(simd, &self.reverse_z);
        let own = f32x8::splat(simd, ellipse.reverse_z);
        before.simd_ge(SURFACE).select(own, depth).store_array(&mut self.reverse_z);
    }
}

/// Returns e to a negative power, within 0.0002: the series for an eighth of it, squared three times.
#[inline(always)]
fn exp<S: Simd>(exponent: f32x8<S>) -> f32x8<S> {
    let x = exponent.max(-12.0) * 0.125;
    let mut power = (((x * (1.0 / 24.0) + 1.0 / 6.0) * x + 0.5) * x + 1.0) * x + 1.0;
    for _ in 0..3 {
        power *= power;
    }
    power
}
