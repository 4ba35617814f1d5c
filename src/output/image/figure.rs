//! An image that stands alone: of any size, with its labels drawn in, and perhaps transparent.

use glam::{UVec2, Vec3A, uvec2};

use super::{Image, lettering};
use crate::camera::Viewport;
use crate::color::Rgb;
use crate::font::{HEIGHT, WIDTH};
use crate::output::{Quality, Style};
use crate::render::{Overlay, RenderTarget, Renderer, Resolution};
use crate::view::DrawList;

/// In a figure of more pixels than this, text and lines grow with it.
const PLAIN_AREA: f32 = 1920.0 * 1080.0;

/// A size in pixels.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Figure(UVec2);

impl Figure {
    pub const MAX_SIDE: u32 = 16_384;
    /// A figure takes about 40 bytes a pixel while it is drawn.
    pub const MAX_PIXELS: u32 = 72_000_000;

    /// Returns `None` for a size that is empty or past the limits.
    pub fn new(width: u32, height: u32) -> Option<Self> {
        let fits = [width, height].iter().all(|side| (1..=Self::MAX_SIDE).contains(side));
        (fits && width * height <= Self::MAX_PIXELS).then_some(Self(uvec2(width, height)))
    }

    /// Has the built-in font's own size in each cell.
    pub fn of_cells(Viewport { cols, rows, .. }: Viewport) -> Self {
        Self(uvec2(u32::from(cols) * WIDTH as u32, u32::from(rows) * HEIGHT as u32))
    }

    pub fn size(self) -> UVec2 {
        self.0
    }

    /// Returns the grid of text that lies over it. Its cells have the shape that keeps pixels square.
    pub fn viewport(self) -> Viewport {
        let size = self.0.as_vec2();
        let scale = (size.element_product() / PLAIN_AREA).sqrt().max(1.0);
        let cells = (size / uvec2(WIDTH as u32, HEIGHT as u32).as_vec2() / scale).round();
        let cells = cells.max(glam::Vec2::ONE);
        let cell = size / cells;
        Viewport { cols: cells.x as u16, rows: cells.y as u16, cell_aspect: cell.x / cell.y }
    }

    /// Draws it on the style's background.
    pub fn paint(
        self,
        renderer: &mut Renderer,
        list: &DrawList,
        overlay: Option<&dyn Overlay>,
        style: &Style,
        quality: Quality,
    ) -> Image {
        let target =
            RenderTarget { uses_lod: quality == Quality::Moving, ..self.target(list, style) };
        paint(renderer, list, overlay, style, &target)
    }

    /// Draws it as RGBA, by triangulation matting: what shows of black and of white behind a pixel
    /// gives its alpha. That serves edges, glass, shadows and text alike.
    pub fn paint_transparent(
        self,
        list: &DrawList,
        overlay: Option<&dyn Overlay>,
        style: &Style,
    ) -> Vec<[u8; 4]> {
        let renderer = &mut Renderer::default();
        let [on_black, on_white] = [Rgb::BLACK, Rgb::WHITE].map(|clear_color| {
            let target = RenderTarget { clear_color, ..self.target(list, style) };
            paint(renderer, list, overlay, style, &target).pixels
        });
        let matte = |(dark, light): ([u8; 3], [u8; 3])| {
            let (dark, light) = (Rgb(dark).channels(), Rgb(light).channels());
            let alpha = (1.0 - (light - dark).min_element() / 255.0).min(1.0);
            let color = if alpha > 0.0 { (light - 255.0) / alpha + 255.0 } else { Vec3A::ZERO };
            let Rgb([red, green, blue]) = Rgb::from_channels(color);
            [red, green, blue, (alpha * 255.0 + 0.5) as u8]
        };
        on_black.into_iter().zip(on_white).map(matte).collect()
    }

    fn target(self, list: &DrawList, style: &Style) -> RenderTarget {
        style.image_target(Resolution::spanning(list.view.viewport.size().as_uvec2(), self.0))
    }
}

fn paint(
    renderer: &mut Renderer,
    list: &DrawList,
    overlay: Option<&dyn Overlay>,
    style: &Style,
    target: &RenderTarget,
) -> Image {
    let picture = renderer.render(list, overlay, target, &mut |_| ());
    let mut image = Image::default();
    image.copy_from(picture, style);
    lettering::draw(picture, style, &mut image, |col, row| picture.text.is_label(col, row));
    image
}
