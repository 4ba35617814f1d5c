//! The whole way from a draw list to cells: render, fit a glyph to each cell, and lay text over them.
//! Where the picture is an image, the cells only mark its place and hold its labels.

use super::Image;
use super::glyph::hysteresis::Hysteresis;
use super::glyph::{Frame, Style, method, overlay};
use crate::camera::Viewport;
use crate::color::ColorDepth;
use crate::job::Cancellation;
use crate::render::{Counts, Overlay, Pass, RenderTarget, Renderer, Resolution};
use crate::view::DrawList;

/// How much work a frame deserves.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Quality {
    /// One of many, while something moves: fewer samples, and levels of detail where there are any.
    Moving,
    /// The one that stays on the screen: every triangle, and no trace of earlier frames.
    #[default]
    Still,
}

/// A painter keeps its buffers, so that frames after the first allocate nothing.
#[derive(Debug, Default)]
pub struct Painter {
    renderer: Renderer,
    frame: Frame,
    /// It is empty unless the last frame was an image.
    image: Image,
    hysteresis: Hysteresis,
    counts: Counts,
}

impl Painter {
    pub fn paint(
        &mut self,
        list: &DrawList,
        cards: Option<&dyn Overlay>,
        style: &Style,
        quality: Quality,
    ) -> &Frame {
        self.paint_in_passes(list, cards, style, quality, &mut |_| ())
    }

    /// `finished` is told of each pass as it ends.
    pub fn paint_in_passes(
        &mut self,
        list: &DrawList,
        cards: Option<&dyn Overlay>,
        style: &Style,
        quality: Quality,
        finished: &mut dyn FnMut(Pass),
    ) -> &Frame {
        let method = method(style.glyphs);
        let Viewport { cols, rows, .. } = list.view.viewport;
        let resolution = |cell_size| Resolution::new(cols, rows, cell_size);
        let target = match style.pixels {
            Some(cell_size) => style.image_target(resolution(cell_size)),
            None => style.render_target(resolution(method.cell_sizes[quality as usize])),
        };
        let target = RenderTarget { uses_lod: quality == Quality::Moving, ..target };
        let picture = self.renderer.render(list, cards, &target, finished);
        self.counts = picture.counts;
        self.frame.resize(cols, rows);
        if style.pixels.is_some() {
            self.image.copy_from(picture, style);
            self.image.write_labels(picture, style, &mut self.frame);
            self.hysteresis.reset();
            finished(Pass::Glyphs);
            return &self.frame;
        }
        self.image.pixels.clear();
        (method.choose)(&picture.framebuffer, style, &mut self.frame);
        // A mosaic in true colour has no steps to flip between.
        let is_smooth = style.is_mosaic() && style.colors == ColorDepth::True;
        if quality == Quality::Moving && !is_smooth {
            self.hysteresis.apply(&picture.framebuffer, &list.view, style, &mut self.frame);
        } else {
            self.hysteresis.reset();
        }
        overlay(picture, style, &mut self.frame);
        finished(Pass::Glyphs);
        &self.frame
    }

    /// Makes the frames from now on end early, in rubbish, once `cancellation` is cancelled.
    pub fn stop_on(&mut self, cancellation: &Cancellation) {
        self.renderer.stop_on(cancellation);
    }

    /// Returns the frame that was painted last.
    pub fn frame(&self) -> &Frame {
        &self.frame
    }

    /// Returns the image that goes with that frame, if it has one.
    pub fn image(&self) -> Option<&Image> {
        (!self.image.pixels.is_empty()).then_some(&self.image)
    }

    /// Returns how much work the last frame was.
    pub fn counts(&self) -> Counts {
        self.counts
    }
}
