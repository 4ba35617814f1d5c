//! A view together with its gallery, if it has one: what the widget and the application show.

use crate::gallery::Gallery;
use crate::import::ImportOptions;
use crate::job::JobRunner;
use crate::output::{Figure, Frame, Image, Painter, Preferences, Quality, Style};
use crate::render::{Overlay, Pass, Renderer};
use crate::view::{DrawList, MotionInput, SceneView, Stage};

pub struct Presentation {
    pub view: SceneView,
    pub gallery: Option<Gallery>,
    /// How the files that it leads to are read.
    pub import_options: ImportOptions,
}

impl Presentation {
    pub fn new(view: SceneView, import_options: ImportOptions) -> Self {
        Self { gallery: Gallery::of(&view, import_options), view, import_options }
    }

    /// Shows a newer version of the stage, as [`SceneView::reload`] does.
    pub fn reload(&mut self, stage: Stage, jobs: JobRunner) {
        let selected = self.view.state.carousel.selected;
        self.view.reload(stage, jobs);
        match (&mut self.gallery, self.view.asset().carousel.clone()) {
            (Some(gallery), Some(cards)) => {
                gallery.replace_cards(cards, selected, &mut self.view.state)
            }
            _ => self.gallery = Gallery::of(&self.view, self.import_options),
        }
    }

    /// Lets `seconds` pass under `input`, and says what moved apart from the camera.
    pub fn advance(&mut self, input: MotionInput, seconds: f32) -> Moved {
        let scene = self.view.advance(input, seconds);
        let cards =
            self.gallery.as_mut().is_some_and(|it| it.advance(&mut self.view.state, seconds));
        Moved { scene, cards }
    }

    /// Whether the passing of time can change anything.
    pub fn is_busy(&self) -> bool {
        self.view.is_busy() || self.gallery.as_ref().is_some_and(Gallery::is_busy)
    }

    /// Starts the thumbnails that are wanted and collects finished ones. Returns whether any came.
    pub fn update_thumbnails(&mut self, preferences: &Preferences, jobs: &JobRunner) -> bool {
        self.gallery.as_mut().is_some_and(|it| it.update_thumbnails(&self.view, preferences, jobs))
    }

    /// Cancels the jobs of a scene that the user has left. They start again when they are needed.
    pub fn cancel_jobs(&mut self) {
        self.view.cancel_jobs();
        if let Some(gallery) = &mut self.gallery {
            gallery.cancel_thumbnails();
        }
    }

    /// Paints the picture in cells. `finished` is told of each pass as it ends.
    pub fn paint<'a>(
        &self,
        painter: &'a mut Painter,
        style: &Style,
        quality: Quality,
        finished: &mut dyn FnMut(Pass),
    ) -> &'a Frame {
        self.draw(style, quality, |list, cards| {
            painter.paint_in_passes(list, cards, style, quality, finished)
        })
    }

    /// Paints the picture as an image with its labels.
    pub fn paint_figure(
        &self,
        renderer: &mut Renderer,
        figure: Figure,
        style: &Style,
        quality: Quality,
    ) -> Image {
        self.draw(style, quality, |list, cards| figure.paint(renderer, list, cards, style, quality))
    }

    /// Calls `paint` with the draw list and the gallery's cards.
    pub fn draw<T>(
        &self,
        style: &Style,
        quality: Quality,
        paint: impl FnOnce(&DrawList, Option<&dyn Overlay>) -> T,
    ) -> T {
        let cards = self.gallery.as_ref().map(|gallery| gallery.cards(&self.view, style));
        let list = match quality {
            Quality::Moving => self.view.evaluator.evaluate_coarsely(&self.view.state),
            Quality::Still => self.view.draw_list(),
        };
        paint(&list, cards.as_ref().map(|cards| cards as &dyn Overlay))
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Moved {
    /// Whether an animation or a rig moved.
    pub scene: bool,
    pub cards: bool,
}
