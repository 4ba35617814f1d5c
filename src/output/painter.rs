//! The whole way from a draw list to cells: render, fit a glyph to each cell, and lay text over them.

use super::glyph::hysteresis::Hysteresis;
use super::glyph::{Frame, Style, method, overlay};
use crate::color::ColorDepth;
use crate::job::Cancellation;
use crate::render::{Counts, Overlay, Pass, RenderTarget, Renderer};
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
        let uses_lod = quality == Quality::Moving;
        let target =
            RenderTarget { uses_lod, ..style.render_target(method.cell_sizes[quality as usize]) };
        let picture = self.renderer.render(list, cards, &target, finished);
        self.counts = picture.counts;
        self.frame.resize(list.view.viewport.cols, list.view.viewport.rows);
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

    /// Returns how much work the last frame was.
    pub fn counts(&self) -> Counts {
        self.counts
    }
}
