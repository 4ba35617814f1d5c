//! The third pass: deferred shading from the visibility buffer.
//!
//! Each pixel is shaded once, however many triangles crossed it, so the cost follows the picture
//! and not the model. Surfaces are looked up one pixel at a time, and then lit in packets of eight.

mod ambient_occlusion;
mod backdrop;
mod eye_dome;
mod ground_grid;
mod lamps;
mod lanes;
mod lighting;
mod maps;
mod packet;
mod photo;
mod reflection;
mod surface;
mod triangle;

use fearless_simd::{f32x8, prelude::*, u32x8};
use rayon::prelude::*;

use super::RenderTarget;
use super::draw_call::DrawCall;
use super::framebuffer::{Framebuffer, LANES, Normal, Pixel, Resolution, VisibilityBuffer};
use super::pixel_camera::PixelCamera;
use super::shadow_map::ShadowMap;
use super::supersampling::Sample;
use crate::simd::vectorized;
use crate::view::DrawList;
use ambient_occlusion::AmbientOcclusion;
use backdrop::Backdrop;
use eye_dome::EyeDome;
use lanes::pack;
use lighting::Fragments;
pub use lighting::Lighting;
use packet::SurfacePacket;
pub use surface::HIGHLIGHT;
use surface::SurfaceCache;

/// Fewer pixels than this do not repay waking other threads. The figure is a rough estimate.
const MIN_PIXELS_FOR_THREADS: usize = 250_000;
const ROWS_PER_TASK: usize = 32;

pub struct Shader<'a> {
    list: &'a DrawList,
    target: &'a RenderTarget,
    camera: &'a PixelCamera,
    calls: &'a [DrawCall],
    lighting: &'a Lighting,
    backdrop: Backdrop<'a>,
    occlusion: AmbientOcclusion,
    eye_dome: EyeDome,
    resolution: Resolution,
}

/// How shaded surfaces combine with the pixels that are there.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Blending {
    /// Surfaces replace the backdrop, which is painted first.
    Opaque,
    /// Surfaces are alpha-blended over the pixels.
    Translucent,
}

/// The rows of the picture that one task shades.
struct RowBand<'a> {
    first: usize,
    ids: &'a mut [u32],
    pixels: &'a mut [Pixel],
    normals: &'a mut [Normal],
}

impl<'a> Shader<'a> {
    pub fn new(
        list: &'a DrawList,
        target: &'a RenderTarget,
        camera: &'a PixelCamera,
        calls: &'a [DrawCall],
        lighting: &'a Lighting,
        shadow: Option<&'a ShadowMap>,
        sample: Sample,
    ) -> Self {
        Self {
            list,
            target,
            camera,
            calls,
            lighting,
            backdrop: Backdrop::new(list, target, camera, &lighting.lamps_in_world, shadow),
            occlusion: AmbientOcclusion::new(target, camera, sample),
            eye_dome: EyeDome::new(target, camera),
            resolution: target.resolution,
        }
    }

    /// Shades every pixel, and returns how many of them show geometry.
    pub fn shade(&self, framebuffer: &mut Framebuffer) -> usize {
        framebuffer.has_backdrop = !self.backdrop.is_blank();
        framebuffer.pixels.resize(self.resolution.len(), Pixel::default());
        framebuffer.normals.resize(self.resolution.len(), Normal::default());
        self.run(
            Blending::Opaque,
            &mut framebuffer.visibility,
            &mut framebuffer.pixels,
            &mut framebuffer.normals,
        )
    }

    /// Blends a translucent layer over the pixels. Where it is at least half opaque, it also takes
    /// over the visibility buffer.
    pub fn blend(&self, layer: &mut VisibilityBuffer, framebuffer: &mut Framebuffer) -> usize {
        let shaded = self.run(
            Blending::Translucent,
            layer,
            &mut framebuffer.pixels,
            &mut framebuffer.normals,
        );
        for (index, &id) in layer.ids.iter().enumerate() {
            if id != 0 {
                framebuffer.visibility.reverse_z[index] = layer.reverse_z[index];
                framebuffer.visibility.ids[index] = id;
            }
        }
        shaded
    }

    fn run(
        &self,
        blending: Blending,
        visibility: &mut VisibilityBuffer,
        pixels: &mut [Pixel],
        normals: &mut [Normal],
    ) -> usize {
        let VisibilityBuffer { reverse_z, ids } = visibility;
        let shade_rows = |rows| vectorized!(simd => self.rows(simd, blending, reverse_z, rows));
        if self.resolution.len() < MIN_PIXELS_FOR_THREADS {
            return shade_rows(RowBand { first: 0, ids, pixels, normals });
        }
        let size = ROWS_PER_TASK * self.resolution.stride;
        (ids.par_chunks_mut(size), pixels.par_chunks_mut(size), normals.par_chunks_mut(size))
            .into_par_iter()
            .enumerate()
            .map(|(task, (ids, pixels, normals))| {
                shade_rows(RowBand { first: task * ROWS_PER_TASK, ids, pixels, normals })
            })
            .sum()
    }

    #[inline(always)]
    fn rows<S: Simd>(
        &self,
        simd: S,
        blending: Blending,
        reverse_z: &[f32],
        mut rows: RowBand,
    ) -> usize {
        let stride = self.resolution.stride;
        let mut surfaces = SurfaceCache::new(self.list, self.target, self.calls, self.camera);
        let mut packet = SurfacePacket::default();
        let mut shaded = 0;
        for (row, start) in (rows.first..).zip((0..rows.ids.len()).step_by(stride)) {
            if blending == Blending::Opaque {
                self.backdrop.paint_row(
                    simd,
                    row,
                    &rows.ids[start..][..stride],
                    &mut rows.pixels[start..][..stride],
                );
            }
            self.backdrop.discard_below_ground(
                row,
                &reverse_z[row * stride..][..stride],
                &mut rows.ids[start..][..stride],
            );

            for column in (0..stride).step_by(LANES) {
                let ids: [u32; LANES] =
                    *rows.ids[start + column..].first_chunk().expect("rows are whole packets");
                if ids == [0; LANES] {
                    continue;
                }
                shaded += surfaces.gather(&ids, column, row, &mut packet);
                let ambient_occlusion = if blending == Blending::Opaque {
                    self.unoccluded(simd, &packet, &ids, reverse_z, [column, row])
                } else {
                    f32x8::splat(simd, 1.0)
                };
                let reverse_z =
                    f32x8::from_slice(simd, &reverse_z[row * stride + column..][..LANES]);
                self.light(
                    simd,
                    blending,
                    &packet,
                    [ambient_occlusion, reverse_z],
                    [column, row],
                    &mut rows,
                );
            }
        }
        shaded
    }

    /// Returns the share of light that arrives: by eye-dome lighting on points, and otherwise by
    /// ambient occlusion.
    #[inline(always)]
    fn unoccluded<S: Simd>(
        &self,
        simd: S,
        packet: &SurfacePacket,
        ids: &[u32; LANES],
        reverse_z: &[f32],
        [column, row]: [usize; 2],
    ) -> f32x8<S> {
        let is_point = u32x8::load_array_ref(simd, &packet.are_points).simd_eq(1);
        if is_point.all_false() {
            return self.occlusion.factor(simd, reverse_z, column, row);
        }
        let on_points = self.eye_dome.factor(simd, reverse_z, column, row);
        if (is_point | u32x8::load_array_ref(simd, ids).simd_eq(0)).all_true() {
            return on_points;
        }
        is_point.select(on_points, self.occlusion.factor(simd, reverse_z, column, row))
    }

    /// Lights the packet that starts at a pixel, and writes those of its pixels that have an
    /// id.
    #[inline(always)]
    fn light<S: Simd>(
        &self,
        simd: S,
        blending: Blending,
        packet: &SurfacePacket,
        [ambient_occlusion, reverse_z]: [f32x8<S>; 2],
        [column, row]: [usize; 2],
        rows: &mut RowBand,
    ) {
        let first = (row - rows.first) * self.resolution.stride + column;
        let lanes = first..first + LANES;
        let normal = packet.normals(simd);
        let [red, green, blue, alpha] = packet.albedos(simd);
        let shading = u32x8::load_array_ref(simd, &packet.shadings);
        let lit = self.lighting.light(Fragments {
            normal,
            first_pixel: [column, row],
            reverse_z,
            albedo: [red, green, blue],
            emission: packet.emissions(simd),
            microfacets: packet.microfacets(simd),
            ambient_occlusion,
            shading,
        });

        let (ids, pixels) = (&mut rows.ids[lanes.clone()], &mut rows.pixels[lanes.clone()]);
        if blending == Blending::Opaque {
            let old = u32x8::from_fn(simd, |lane| pixels[lane].0);
            pixels.copy_from_slice(
                &u32x8::from_slice(simd, ids).simd_eq(0).select(old, lit).to_array().map(Pixel),
            );
        } else {
            for (lane, (id, pixel)) in ids.iter_mut().zip(pixels).enumerate() {
                if *id != 0 {
                    *pixel = pixel.mix(Pixel(lit[lane]), alpha[lane]);
                    *id = if alpha[lane] < 0.5 { 0 } else { *id };
                }
            }
        }
        if self.target.keeps_normals {
            let packed = pack(
                [normal[0] * 127.0 + 128.0, normal[1] * 127.0 + 128.0, normal[2] * 127.0 + 128.0],
                shading.to_float(),
            );
            for (lane, normal) in rows.normals[lanes].iter_mut().enumerate() {
                if ids[lane] != 0 {
                    *normal = Normal(packed[lane]);
                }
            }
        }
    }
}
