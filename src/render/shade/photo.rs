//! Environment mapping of a photo: equirectangular, cylindrical, cube or flat.
//!
//! Each pixel's ray gives texture coordinates, which are sampled bilinearly from the nearest mipmap
//! level. So the cost of a frame does not depend on the photo's size.

use std::f32::consts::{FRAC_PI_2, PI, TAU};

use fearless_simd::{f32x8, i32x8, prelude::*, u32x8};
use glam::{Vec2, Vec3, vec3};

use super::lanes::{Vec3x8, evaluate, select};
use crate::asset::{MipLevel, Photo, PhotoProjection, Wrapping};
use crate::camera::wrap_degrees;
use crate::render::RenderTarget;
use crate::render::framebuffer::{LANES, Pixel};
use crate::render::pixel_camera::PixelCamera;
use crate::render::plane::Interpolant;
use crate::render::strips::{Strips, horizon};
use crate::view::DrawList;

/// The share of its ink that a photo keeps behind objects, so that they stand out from it. It was
/// chosen by eye.
const INK_BEHIND_OBJECTS: f32 = 0.45;

pub struct PhotoShader<'a> {
    photo: &'a Photo,
    /// The direction of each pixel's ray: rightwards, upwards and ahead at yaw 0.
    directions: Interpolant<Vec3>,
    strip_mapping: Option<StripMapping>,
    /// The texels that a pixel spans, where its ray meets the photo one unit away.
    footprint: f32,
    is_full_circle: bool,
    ink: f32,
    is_on_light: bool,
}

/// The mapping from pixels to the photo for [`Wrapping::Strips`], which has no rays.
struct StripMapping {
    strips: Strips,
    /// Each pixel's offset from the horizon straight ahead, without the roll, in columns both ways.
    offsets: Interpolant<Vec3>,
    focal: f32,
    yaw: f32,
}

/// Where eight pixels fall in a photo.
struct TexCoords<S: Simd> {
    /// `u` runs rightwards and `v` downwards, from 0 to 1.
    u: f32x8<S>,
    v: f32x8<S>,
    /// The face of a cube map, or 0 for any other photo.
    face: f32x8<S>,
    /// How much larger than straight ahead the picture shows there.
    length: f32x8<S>,
}

impl<'a> PhotoShader<'a> {
    pub fn new(list: &'a DrawList, target: &RenderTarget, camera: &PixelCamera) -> Option<Self> {
        let (photo, view) = (list.environment.photo.as_ref()?, &list.view);

        let unroll = Vec2::from_angle(view.camera.roll.to_radians());
        let offset = |pixel: Vec2| {
            let at = camera.to_view(pixel);
            let level = unroll.rotate((at - view.centre()) / view.focal);
            ((level - (horizon(view) - view.centre()) / view.focal) * view.focal.x).extend(0.0)
        };
        let strip_mapping = match photo.projection {
            PhotoProjection::Round(Wrapping::Strips { curvature, strip_width }) => {
                Some(StripMapping {
                    strips: Strips::new(view, curvature, strip_width),
                    offsets: Interpolant::fit(offset),
                    focal: view.focal.x,
                    yaw: wrap_degrees(view.camera.yaw).to_radians(),
                })
            }
            _ => None,
        };
        let texel_density = (photo.pixels.size() / photo.size).max_element();
        Some(Self {
            photo,
            directions: Interpolant::fit(|pixel| camera.direction(pixel) * vec3(1.0, 1.0, -1.0)),
            strip_mapping,
            footprint: texel_density * camera.slope_across(Vec2::ONE).max_element(),
            is_full_circle: photo.projection != PhotoProjection::Cube
                && photo.field().is_full_circle(),
            is_on_light: target.is_on_light(),
            ink: if list.pose.objects.is_empty() { 1.0 } else { INK_BEHIND_OBJECTS },
        })
    }

    /// Paints the pixels that the photo covers. Where the `w` of `ground` is positive, the ground
    /// hides it.
    #[inline(always)]
    pub fn paint_row<S: Simd>(
        &self,
        simd: S,
        row: usize,
        ground: Option<Interpolant<Vec3>>,
        ids: &[u32],
        pixels: &mut [Pixel],
    ) {
        let packets = pixels.as_chunks_mut::<LANES>().0.iter_mut().zip(ids.as_chunks::<LANES>().0);
        for (packet, (pixels, ids)) in packets.enumerate() {
            if !ids.contains(&0) {
                continue;
            }
            let columns = f32x8::from_fn(simd, |lane| lane as f32) + (packet * LANES) as f32;
            let tex_coords = self.tex_coords(columns, row as f32);
            let outermost = (tex_coords.u - 0.5).abs().max((tex_coords.v - 0.5).abs());
            let mut is_visible = outermost.simd_le(0.5001);
            if let Some(ground) = ground {
                is_visible &= evaluate(ground, columns, row as f32)[2].simd_le(0.0);
            }
            if is_visible.all_false() {
                continue;
            }
            let level = self.photo.pixels.level(self.footprint / tex_coords.length[LANES / 2]);
            let behind = u32x8::load_array(simd, pixels.map(|pixel| pixel.0));
            *pixels = is_visible
                .select(self.with_ink(self.sample_bilinear(level, &tex_coords)), behind)
                .to_array()
                .map(Pixel);
        }
    }

    #[inline(always)]
    fn tex_coords<S: Simd>(&self, columns: f32x8<S>, row: f32) -> TexCoords<S> {
        let Photo { projection, centre, size, .. } = *self.photo;
        let face = f32x8::splat(columns.simd, 0.0);
        let ray @ [right, up, ahead] = evaluate(self.directions, columns, row);
        let [x, y, length] = match (&self.strip_mapping, projection) {
            (_, PhotoProjection::Cube) => return cube_map(ray),
            (Some(strip_mapping), _) => strip_mapping.on_cylinder(columns, row),
            (None, PhotoProjection::Flat) => {
                let ahead = ahead.max(1e-6);
                [right / ahead, up / ahead, ahead]
            }
            (None, PhotoProjection::Round(wrapping)) => {
                let squared = right * right + ahead * ahead;
                let level = squared.sqrt().max(1e-6);
                if wrapping == Wrapping::Sphere {
                    [atan2(right, ahead), atan2(up, level), (squared + up * up).sqrt()]
                } else {
                    [atan2(right, ahead), up / level, level]
                }
            }
        };
        let mut x = x - centre.x;
        if projection != PhotoProjection::Flat {
            x -= (x * TAU.recip()).round_ties_even() * TAU;
        }
        let (u, v) = (x * size.x.recip(), (y - centre.y) * -size.y.recip());
        TexCoords { u: u + 0.5, v: v + 0.5, face, length }
    }

    /// Samples a mipmap level with bilinear filtering.
    #[inline(always)]
    fn sample_bilinear<S: Simd>(&self, level: &MipLevel, tex_coords: &TexCoords<S>) -> u32x8<S> {
        let ([left, right], rightwards) =
            neighbours(tex_coords.u, level.width, self.is_full_circle);
        let ([top, bottom], downwards) = neighbours(tex_coords.v, level.height, false);
        let face = tex_coords.face.to_int::<i32x8<S>>() * level.height as i32;
        let (top, bottom) =
            ((face + top) * level.width as i32, (face + bottom) * level.width as i32);
        let texels = level.pixels();
        blend(
            blend(gather(texels, top + left), gather(texels, top + right), rightwards),
            blend(gather(texels, bottom + left), gather(texels, bottom + right), rightwards),
            downwards,
        )
    }

    /// Fills the top byte of packed colours with their ink.
    #[inline(always)]
    fn with_ink<S: Simd>(&self, colors: u32x8<S>) -> u32x8<S> {
        let (red, green, blue) = (colors & 0xff, colors >> 8 & 0xff, colors >> 16 & 0xff);
        // Ink goes half by luma and half by the strongest channel, so that deep colours are not
        // left blank.
        let brightness = red + red + green * 5 + blue + (red.max(green).max(blue) << 3);
        let brightness = if self.is_on_light {
            u32x8::splat(brightness.simd, 16 * 255) - brightness
        } else {
            brightness
        };
        let ink = ((brightness * (self.ink * 256.0) as u32) >> 12).max(1);
        colors & 0x00ff_ffff | ink << 24
    }
}

impl StripMapping {
    /// Returns the yaw, the height and the magnification of what eight pixels show.
    #[inline(always)]
    fn on_cylinder<S: Simd>(&self, columns: f32x8<S>, row: f32) -> Vec3x8<S> {
        let [x, y, _] = evaluate(self.offsets, columns, row);
        let (mut source, mut magnification) = (x, x);
        for lane in 0..LANES {
            (source[lane], magnification[lane]) = self.strips.source(x[lane]);
        }
        [source / self.focal + self.yaw, -y / magnification / self.focal, magnification]
    }
}

#[inline(always)]
fn cube_map<S: Simd>([right, up, ahead]: Vec3x8<S>) -> TexCoords<S> {
    let one = f32x8::splat(right.simd, 1.0);
    let length = right.abs().max(up.abs()).max(ahead.abs());
    let (x, y, z) = (one.copysign(right), one.copysign(up), one.copysign(ahead));
    let [u, v, face] = select(
        ahead.abs().simd_eq(length),
        [right * z, -up, -z + 1.0],
        select(
            right.abs().simd_eq(length),
            [-ahead * x, -up, -x + 2.0],
            [right, ahead * y, y * -0.5 + 4.5],
        ),
    );
    let scale = one * 0.5 / length;
    TexCoords { u: u * scale + 0.5, v: v * scale + 0.5, face, length }
}

/// Approximates `y.atan2(x)` within 0.00002, by formula 4.4.47 of Abramowitz and Stegun.
#[inline(always)]
fn atan2<S: Simd>(y: f32x8<S>, x: f32x8<S>) -> f32x8<S> {
    let slope = x.abs().min(y.abs()) / x.abs().max(y.abs()).max(1e-20);
    let square = slope * slope;
    let tail = (square * 0.020_835_1 - 0.085_133) * square + 0.180_141;
    let angle = ((tail * square - 0.330_299_5) * square + 0.999_866) * slope;
    let angle = y.abs().simd_gt(x.abs()).select(-angle + FRAC_PI_2, angle);
    x.simd_lt(0.0).select(-angle + PI, angle).copysign(y)
}

/// Returns the texels on each side of a coordinate along an axis of `count`, and the second's
/// weight in 256ths.
#[inline(always)]
fn neighbours<S: Simd>(
    coordinate: f32x8<S>,
    count: usize,
    wraps: bool,
) -> ([i32x8<S>; 2], u32x8<S>) {
    let at = coordinate.max(0.0).min(1.0) * count as f32 - 0.5;
    let before = at.floor();
    let share = ((at - before) * 256.0 + 0.5).to_int::<i32x8<S>>().cast_unsigned();
    let (start, end) = (i32x8::splat(at.simd, 0), i32x8::splat(at.simd, count as i32 - 1));
    let first = before.to_int::<i32x8<S>>().max(-1).min(end);
    let (under, over) = if wraps { (end, start) } else { (start, end) };
    ([first.simd_lt(0).select(under, first), first.simd_eq(end).select(over, first + 1)], share)
}

#[inline(always)]
fn gather<S: Simd>(texels: &[[u8; 4]], indices: i32x8<S>) -> u32x8<S> {
    let mut words = indices.cast_unsigned().to_array();
    for word in &mut words {
        *word = u32::from_le_bytes(texels[*word as usize]);
    }
    u32x8::load_array(indices.simd, words)
}

/// Interpolates packed colours by `share` 256ths: red with blue in one sum, and green in another.
#[inline(always)]
fn blend<S: Simd>(from: u32x8<S>, to: u32x8<S>, share: u32x8<S>) -> u32x8<S> {
    const RED_BLUE: u32 = 0x00ff_00ff;
    const GREEN: u32 = 0x0000_ff00;
    let rest = u32x8::splat(share.simd, 256) - share;
    let red_blue = (from & RED_BLUE) * rest + (to & RED_BLUE) * share + 0x0080_0080;
    let green = (from & GREEN) * rest + (to & GREEN) * share + 0x8000;
    red_blue >> 8 & RED_BLUE | green >> 8 & GREEN
}
