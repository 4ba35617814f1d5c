//! Turns a photo into an art strip: a backdrop in plain ASCII whose ends meet.
//!
//! The photo is unrolled onto a cylinder, its sky is left blank, and its tones are stretched over
//! the lighter glyphs, so that objects in front of it stand out. The constants were chosen by eye.

use std::f32::consts::{FRAC_PI_2, FRAC_PI_4, TAU};

use glam::{Vec2, Vec3A, vec2};
use ratatui::layout::Size;

use super::text;
use crate::asset::{GlyphSet, Photo, PhotoProjection, Wrapping};
use crate::camera::Viewport;
use crate::color::{ColorDepth, Rgb};
use crate::output::glyph::{Frame, Style, method};
use crate::render::{CellSize, Framebuffer, Pixel, Resolution};

/// One turn is about so many columns at 80x24.
const TURN: Size = Size::new(260, 16);
const CELL: CellSize = CellSize::new(2, 4);
/// The share of a 360 photo's strip that lies below the horizon.
const BELOW_HORIZON: f32 = 0.25;
/// The share of a photo's width over which its ends are cross-faded, if they do not meet.
const OVERLAP: f32 = 0.08;
/// Sky ends where a colour differs from the one above it by this much.
const SKY_CONTRAST: f32 = 16.0;
/// The inks of the darkest and the brightest twentieth of the photo.
const INKS: [f32; 2] = [40.0, 185.0];

pub fn strip(photo: &Photo, size: Option<Size>) -> String {
    let size = size.unwrap_or_else(|| natural_size(photo));
    let resolution = Resolution::new(size.width, size.height, CELL);
    let Resolution { width, height, stride, .. } = resolution;
    let unrolled = Unrolled::new(photo, size);
    let place =
        |x: usize, y: usize| (vec2(x as f32, y as f32) + 0.5) / vec2(width as f32, height as f32);
    let columns: Vec<Vec<Vec3A>> =
        (0..width).map(|x| (0..height).map(|y| unrolled.color(place(x, y))).collect()).collect();

    let top: Vec3A = columns.iter().filter_map(|column| column.first()).sum();
    // A ceiling is as smooth as a sky, but seldom bluer than it is red.
    let skyline = if top.z > top.x * 1.03 { skyline(&columns) } else { vec![0; width] };
    let land = columns.iter().zip(&skyline).flat_map(|(column, &top)| &column[top..]);
    let [dark, bright] = brightness_range(land);
    let mut framebuffer = Framebuffer {
        resolution,
        pixels: vec![Pixel::default(); resolution.len()],
        ..Framebuffer::default()
    };
    for (x, (column, &top)) in columns.iter().zip(&skyline).enumerate() {
        for (y, color) in column.iter().enumerate().skip(top) {
            let tone = ((color.element_sum() - dark) / (bright - dark).max(1.0)).clamp(0.0, 1.0);
            let ink = INKS[0] + (INKS[1] - INKS[0]) * tone;
            framebuffer.pixels[y * stride + x] = Pixel::new(Rgb::WHITE, ink as u8);
        }
    }

    let mut frame = Frame::default();
    frame.resize(size.width, size.height);
    let style = Style { glyphs: GlyphSet::Ascii, colors: ColorDepth::None, ..Style::default() };
    (method(style.glyphs).choose)(&framebuffer, &style, &mut frame);
    with_ground_line(&text(&frame))
}

fn natural_size(photo: &Photo) -> Size {
    if is_spherical(photo) {
        return TURN;
    }
    let pixels = photo.pixels.size();
    let cols_per_row = pixels.x / pixels.y / Viewport::DEFAULT_CELL_ASPECT;
    let cols = (f32::from(TURN.height) * cols_per_row).clamp(1.0, TURN.width.into());
    Size::new(cols as u16, (cols / cols_per_row).round().clamp(1.0, TURN.height.into()) as u16)
}

fn is_spherical(photo: &Photo) -> bool {
    matches!(photo.projection, PhotoProjection::Round(Wrapping::Sphere) | PhotoProjection::Cube)
}

/// A photo as it lies on the strip.
struct Unrolled<'a> {
    photo: &'a Photo,
    /// The strip's height on a cylinder of radius 1.
    height: f32,
    /// The photo's texels that one column spans. Finer detail would only be noise.
    footprint: f32,
}

impl<'a> Unrolled<'a> {
    fn new(photo: &'a Photo, size: Size) -> Self {
        let (angle, faces) = if photo.projection == PhotoProjection::Cube {
            (TAU, 4.0)
        } else {
            (photo.size.x, 1.0)
        };
        let cols = f32::from(size.width.max(1));
        let height = angle / cols * f32::from(size.height) / Viewport::DEFAULT_CELL_ASPECT;
        Self { photo, height, footprint: photo.pixels.size().x * faces / cols }
    }

    /// Returns the colour at a place on the strip, which runs from 0 to 1 each way.
    fn color(&self, place: Vec2) -> Vec3A {
        if self.photo.field().size().x > 359.0 {
            return self.sample(place);
        }
        let own = place.with_x(place.x * (1.0 - OVERLAP));
        let beyond_end = own.with_x(own.x + 1.0 - OVERLAP);
        self.sample(beyond_end).lerp(self.sample(own), (own.x / OVERLAP).min(1.0))
    }

    fn sample(&self, place: Vec2) -> Vec3A {
        let Photo { projection, centre, size, .. } = *self.photo;
        let slope = (1.0 - BELOW_HORIZON - place.y) * self.height;
        let (face, uv) = match projection {
            PhotoProjection::Round(Wrapping::Sphere) => {
                (0, place.with_y(0.5 - (slope.atan() - centre.y) / size.y))
            }
            PhotoProjection::Cube => {
                let yaw = ((place.x - 0.5) * TAU + FRAC_PI_4).rem_euclid(TAU);
                let within = yaw % FRAC_PI_2 - FRAC_PI_4;
                (
                    ((yaw / FRAC_PI_2) as usize).min(3),
                    vec2(within.tan(), -slope / within.cos()) / 2.0 + 0.5,
                )
            }
            _ => (0, place),
        };
        let level = self.photo.pixels.level(self.footprint);
        let x = ((uv.x * level.width as f32) as usize).min(level.width - 1);
        let y = ((uv.y * level.height as f32) as usize).min(level.height - 1);
        let [red, green, blue, _] = level.pixels()[(face * level.height + y) * level.width + x];
        Rgb([red, green, blue]).channels()
    }
}

/// Returns the height of the sky in each column: the smooth run of colour at its top.
fn skyline(columns: &[Vec<Vec3A>]) -> Vec<usize> {
    let first_edge = |column: &Vec<Vec3A>| {
        let edge = column.windows(2).position(|pair| pair[0].distance(pair[1]) > SKY_CONTRAST);
        edge.map_or(column.len(), |above| above + 1)
    };
    let tops: Vec<usize> = columns.iter().map(first_edge).collect();
    // A median filter removes the columns in which a wire or a faint roof misled the search.
    let median = |x: usize| {
        let mut around: [usize; 9] =
            std::array::from_fn(|step| tops[(x + step + 4 * (tops.len() - 1)) % tops.len()]);
        around.sort_unstable();
        around[4]
    };
    (0..tops.len()).map(median).collect()
}

/// Returns the 5th and the 95th percentile of brightness.
fn brightness_range<'a>(colors: impl Iterator<Item = &'a Vec3A>) -> [f32; 2] {
    let mut sums: Vec<f32> = colors.map(|color| color.element_sum()).collect();
    sums.sort_unstable_by(f32::total_cmp);
    [1, 19].map(|twentieths| sums.get(sums.len() * twentieths / 20).copied().unwrap_or(0.0))
}

/// Fills the gaps of the last row, since a strip is only as wide as its longest line.
fn with_ground_line(art: &str) -> String {
    let Some(art) = art.strip_suffix('\n') else { return String::new() };
    let (above, last) = art.split_at(art.rfind('\n').map_or(0, |end| end + 1));
    format!("{above}{}\n", last.replace(' ', "_"))
}
