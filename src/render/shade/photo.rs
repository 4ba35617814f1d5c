//! A photo panorama: each sample's ray finds a place in it, at the level of detail that suits.

use std::f32::consts::{FRAC_PI_2, PI, TAU};

use fearless_simd::{f32x8, i32x8, prelude::*, u32x8};
use glam::{Vec2, Vec3, vec3};

use super::lanes::{Lanes3, along, choose};
use crate::asset::{Level, Photo, PhotoProjection, Wrapping};
use crate::camera::wrap_degrees;
use crate::render::RenderTarget;
use crate::render::framebuffer::{LANES, Pixel};
use crate::render::pixel_camera::PixelCamera;
use crate::render::plane::Linear;
use crate::render::strips::{Strips, horizon};
use crate::view::DrawList;

/// The share of its ink that a photo keeps behind objects, so that they stand out from it.
const INK_BEHIND_OBJECTS: f32 = 0.45;

pub struct PhotoPainter<'a> {
    photo: &'a Photo,
    /// Each sample's ray: rightwards, upwards and ahead at yaw 0.
    directions: Linear<Vec3>,
    bending: Option<Bending>,
    /// The pixels that a sample spans, where its ray meets the canvas one unit away.
    footprint: f32,
    goes_round: bool,
    ink: f32,
    is_on_light: bool,
}

/// What takes the place of rays for [`Wrapping::Strips`].
struct Bending {
    strips: Strips,
    /// From the horizon straight ahead, without the roll, in columns both ways.
    offsets: Linear<Vec3>,
    focal: f32,
    yaw: f32,
}

/// Where eight samples fall in a photo.
struct Places<S: Simd> {
    /// From 0 to 1, rightwards and downwards.
    across: f32x8<S>,
    down: f32x8<S>,
    face: f32x8<S>,
    /// How much larger than straight ahead the picture shows there.
    length: f32x8<S>,
}

impl<'a> PhotoPainter<'a> {
    pub fn new(list: &'a DrawList, target: &RenderTarget, camera: &PixelCamera) -> Option<Self> {
        let (photo, view) = (list.environment.photo.as_ref()?, &list.view);

        let unroll = Vec2::from_angle(view.camera.roll.to_radians());
        let offset = |pixel: Vec2| {
            let at = camera.to_view(pixel);
            let level = unroll.rotate((at - view.centre()) / view.focal);
            ((level - (horizon(view) - view.centre()) / view.focal) * view.focal.x).extend(0.0)
        };
        let bending = match photo.projection {
            PhotoProjection::Round(Wrapping::Strips { curvature, strip_width }) => Some(Bending {
                strips: Strips::new(view, curvature, strip_width),
                offsets: Linear::fit(offset),
                focal: view.focal.x,
                yaw: wrap_degrees(view.camera.yaw).to_radians(),
            }),
            _ => None,
        };
        let density = (photo.pixels.size() / photo.size).max_element();
        Some(Self {
            photo,
            directions: Linear::fit(|pixel| camera.direction(pixel) * vec3(1.0, 1.0, -1.0)),
            bending,
            footprint: density * camera.slope_across(Vec2::ONE).max_element(),
            goes_round: photo.projection != PhotoProjection::Cube && photo.field().goes_round(),
            is_on_light: target.is_on_light(),
            ink: if list.pose.objects.is_empty() { 1.0 } else { INK_BEHIND_OBJECTS },
        })
    }

    /// Paints over the samples that it covers, but not where `ground` has a positive last part.
    #[inline(always)]
    pub fn paint_row<S: Simd>(
        &self,
        simd: S,
        row: usize,
        ground: Option<Linear<Vec3>>,
        ids: &[u32],
        pixels: &mut [Pixel],
    ) {
        let blocks = pixels.as_chunks_mut::<LANES>().0.iter_mut().zip(ids.as_chunks::<LANES>().0);
        for (block, (pixels, ids)) in blocks.enumerate() {
            if !ids.contains(&0) {
                continue;
            }
            let columns = f32x8::from_fn(simd, |lane| lane as f32) + (block * LANES) as f32;
            let places = self.places(columns, row as f32);
            let outermost = (places.across - 0.5).abs().max((places.down - 0.5).abs());
            let mut shows = outermost.simd_le(0.5001);
            if let Some(ground) = ground {
                shows &= along(ground, columns, row as f32)[2].simd_le(0.0);
            }
            if shows.all_false() {
                continue;
            }
            let level = self.photo.pixels.level(self.footprint / places.length[LANES / 2]);
            let behind = u32x8::load_array(simd, pixels.map(|paint| paint.0));
            *pixels =
                shows.select(self.inked(self.colors(level, &places)), behind).to_array().map(Pixel);
        }
    }

    #[inline(always)]
    fn places<S: Simd>(&self, columns: f32x8<S>, row: f32) -> Places<S> {
        let Photo { projection, centre, size, .. } = *self.photo;
        let face = f32x8::splat(columns.simd, 0.0);
        let ray @ [right, up, ahead] = along(self.directions, columns, row);
        let [x, y, length] = match (&self.bending, projection) {
            (_, PhotoProjection::Cube) => return on_cube(ray),
            (Some(bending), _) => bending.on_wall(columns, row),
            (None, PhotoProjection::Flat) => {
                let ahead = ahead.max(1e-6);
                [right / ahead, up / ahead, ahead]
            }
            (None, PhotoProjection::Round(wrapping)) => {
                let squared = right * right + ahead * ahead;
                let level = squared.sqrt().max(1e-6);
                if wrapping == Wrapping::Sphere {
                    [angle(right, ahead), angle(up, level), (squared + up * up).sqrt()]
                } else {
                    [angle(right, ahead), up / level, level]
                }
            }
        };
        let mut x = x - centre.x;
        if projection != PhotoProjection::Flat {
            x -= (x * TAU.recip()).round_ties_even() * TAU;
        }
        let (across, down) = (x * size.x.recip(), (y - centre.y) * -size.y.recip());
        Places { across: across + 0.5, down: down + 0.5, face, length }
    }

    /// Each blended from the four pixels round its place.
    #[inline(always)]
    fn colors<S: Simd>(&self, level: &Level, places: &Places<S>) -> u32x8<S> {
        let ([left, right], rightwards) = neighbours(places.across, level.width, self.goes_round);
        let ([top, bottom], downwards) = neighbours(places.down, level.height, false);
        let face = places.face.to_int::<i32x8<S>>() * level.height as i32;
        let (top, bottom) =
            ((face + top) * level.width as i32, (face + bottom) * level.width as i32);
        let pixels = level.pixels();
        blend(
            blend(gather(pixels, top + left), gather(pixels, top + right), rightwards),
            blend(gather(pixels, bottom + left), gather(pixels, bottom + right), rightwards),
            downwards,
        )
    }

    #[inline(always)]
    fn inked<S: Simd>(&self, colors: u32x8<S>) -> u32x8<S> {
        let (red, green, blue) = (colors & 0xff, colors >> 8 & 0xff, colors >> 16 & 0xff);
        // Half by luma and half by the strongest channel, so that deep colours are not left bare.
        let tone = red + red + green * 5 + blue + (red.max(green).max(blue) << 3);
        let tone = if self.is_on_light { u32x8::splat(tone.simd, 16 * 255) - tone } else { tone };
        let ink = ((tone * (self.ink * 256.0) as u32) >> 12).max(1);
        colors & 0x00ff_ffff | ink << 24
    }
}

impl Bending {
    /// The yaw, the height and the enlargement of what the samples show.
    #[inline(always)]
    fn on_wall<S: Simd>(&self, columns: f32x8<S>, row: f32) -> Lanes3<S> {
        let [x, y, _] = along(self.offsets, columns, row);
        let (mut source, mut magnification) = (x, x);
        for lane in 0..LANES {
            (source[lane], magnification[lane]) = self.strips.source(x[lane]);
        }
        [source / self.focal + self.yaw, -y / magnification / self.focal, magnification]
    }
}

#[inline(always)]
fn on_cube<S: Simd>([right, up, ahead]: Lanes3<S>) -> Places<S> {
    let one = f32x8::splat(right.simd, 1.0);
    let length = right.abs().max(up.abs()).max(ahead.abs());
    let (x, y, z) = (one.copysign(right), one.copysign(up), one.copysign(ahead));
    let [across, down, face] = choose(
        ahead.abs().simd_eq(length),
        [right * z, -up, -z + 1.0],
        choose(
            right.abs().simd_eq(length),
            [-ahead * x, -up, -x + 2.0],
            [right, ahead * y, y * -0.5 + 4.5],
        ),
    );
    let scale = one * 0.5 / length;
    Places { across: across * scale + 0.5, down: down * scale + 0.5, face, length }
}

/// `y.atan2(x)` within 0.00002, by formula 4.4.47 of Abramowitz and Stegun.
#[inline(always)]
fn angle<S: Simd>(y: f32x8<S>, x: f32x8<S>) -> f32x8<S> {
    let slope = x.abs().min(y.abs()) / x.abs().max(y.abs()).max(1e-20);
    let square = slope * slope;
    let tail = (square * 0.020_835_1 - 0.085_133) * square + 0.180_141;
    let angle = ((tail * square - 0.330_299_5) * square + 0.999_866) * slope;
    let angle = y.abs().simd_gt(x.abs()).select(-angle + FRAC_PI_2, angle);
    x.simd_lt(0.0).select(-angle + PI, angle).copysign(y)
}

/// The pixels on each side of a place along a side of `count`, and the second's share in 256ths.
#[inline(always)]
fn neighbours<S: Simd>(place: f32x8<S>, count: usize, wraps: bool) -> ([i32x8<S>; 2], u32x8<S>) {
    let at = place.max(0.0).min(1.0) * count as f32 - 0.5;
    let before = at.floor();
    let share = ((at - before) * 256.0 + 0.5).to_int::<i32x8<S>>().cast_unsigned();
    let (start, end) = (i32x8::splat(at.simd, 0), i32x8::splat(at.simd, count as i32 - 1));
    let first = before.to_int::<i32x8<S>>().max(-1).min(end);
    let (under, over) = if wraps { (end, start) } else { (start, end) };
    ([first.simd_lt(0).select(under, first), first.simd_eq(end).select(over, first + 1)], share)
}

#[inline(always)]
fn gather<S: Simd>(pixels: &[[u8; 4]], indices: i32x8<S>) -> u32x8<S> {
    let mut words = indices.cast_unsigned().to_array();
    for word in &mut words {
        *word = u32::from_le_bytes(pixels[*word as usize]);
    }
    u32x8::load_array(indices.simd, words)
}

/// `share` 256ths of the way between packed colours: red with blue in one sum, and green in another.
#[inline(always)]
fn blend<S: Simd>(from: u32x8<S>, to: u32x8<S>, share: u32x8<S>) -> u32x8<S> {
    const RED_BLUE: u32 = 0x00ff_00ff;
    const GREEN: u32 = 0x0000_ff00;
    let rest = u32x8::splat(share.simd, 256) - share;
    let red_blue = (from & RED_BLUE) * rest + (to & RED_BLUE) * share + 0x0080_0080;
    let green = (from & GREEN) * rest + (to & GREEN) * share + 0x8000;
    red_blue >> 8 & RED_BLUE | green >> 8 & GREEN
}
