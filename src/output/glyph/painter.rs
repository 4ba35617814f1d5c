//! The whole way from a scene to cells.

use super::hysteresis::Hysteresis;
use super::{Frame, Style, method, overlay};
use crate::color::ColorDepth;
use crate::render::{Counts, DrawList, Pass, Renderer, Settings, ShadingMode};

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

/// Keeps its buffers, so that frames after the first allocate nothing.
#[derive(Debug, Default)]
pub struct Painter {
    renderer: Renderer,
    frame: Frame,
    hysteresis: Hysteresis,
    counts: Counts,
}

impl Painter {
    pub fn paint(&mut self, list: &DrawList, style: &Style, quality: Quality) -> &Frame {
        self.paint_in_stages(list, style, quality, &mut |_| ())
    }

    /// `finished` is told of each stage as it ends.
    pub fn paint_in_stages(
        &mut self,
        list: &DrawList,
        style: &Style,
        quality: Quality,
        finished: &mut dyn FnMut(Pass),
    ) -> &Frame {
        let method = method(style.glyphs);
        let density = method.densities[quality as usize];
        // A wireframe is there to show the triangles as they are.
        let may_simplify = quality == Quality::Moving && style.finish != ShadingMode::Wireframe;
        let settings = Settings { may_simplify, ..style.settings(density, method.kind.strokes()) };
        let picture = self.renderer.render(list, &settings, finished);
        self.counts = picture.counts;
        self.frame.resize(list.view.viewport.cols, list.view.viewport.rows);
        (method.choose)(&picture.framebuffer, style, &mut self.frame);
        // A mosaic in true colour has no steps to flip between.
        let is_smooth = style.is_mosaic() && style.colors == ColorDepth::True;
        match quality {
            Quality::Moving if !is_smooth => {
                self.hysteresis.apply(&picture.framebuffer, &list.view, style, &mut self.frame)
            }
            _ => self.hysteresis.reset(),
        }
        overlay(picture, style, &mut self.frame);
        finished(Pass::Glyphs);
        &self.frame
    }

    /// The last one that was painted.
    pub fn frame(&self) -> &Frame {
        &self.frame
    }

    /// Of the last frame.
    pub fn counts(&self) -> Counts {
        self.counts
    }
}
