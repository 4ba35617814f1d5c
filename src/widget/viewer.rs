//! The ratatui widget.

use std::fmt;
use std::sync::{Arc, LazyLock};
use std::time::Duration;

use glam::{Vec3, vec2};
use ratatui::buffer::Buffer;
use ratatui::layout::{Position, Rect};
use ratatui::widgets::Widget;

use super::{Camera, Error, Hit, Scene};
use crate::analysis::Snap;
use crate::asset::GlyphSet;
use crate::camera::{Projection, Viewport};
use crate::color::{ColorDepth, Rgb};
use crate::import::{Diagnostic, ImportOptions};
use crate::job::JobRunner;
use crate::output::{DisplayProfile, Figure, Painter, Preferences, Quality};
use crate::presentation::Presentation;
use crate::render::Renderer;
use crate::view::{CameraOverrides, MotionInput, SceneView, Stage, ViewState};

/// All viewers build their levels of detail here. Nothing is woken: the next frame just finds them.
static BACKGROUND: LazyLock<JobRunner> = LazyLock::new(|| JobRunner::background(Arc::new(|| ())));

/// A scene, a camera in it, and the way it is drawn. `&mut Viewer` is a ratatui [`Widget`].
///
/// It sets every cell of its area and no other, and never reads input or asks the terminal
/// anything. Keep it between frames: it reuses its buffers, and copies its last picture when
/// nothing has changed. A method that is given a number which is not finite does nothing.
///
/// ```
/// use cyclorama::{GlyphSet, Scene, Viewer};
/// use ratatui::{Terminal, backend::TestBackend};
///
/// let mut viewer = Viewer::new(Scene::open("avenue")?);
/// viewer.set_glyphs(GlyphSet::Ascii).turn(15.0, 0.0);
///
/// let mut terminal = Terminal::new(TestBackend::new(60, 20))?;
/// terminal.draw(|frame| frame.render_widget(&mut viewer, frame.area()))?;
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Viewer {
    presentation: Presentation,
    preferences: Preferences,
    quality: Quality,
    painter: Painter,
    /// Keeps the buffers of [`Self::rgba`].
    renderer: Renderer,
    /// The area that the viewer was last drawn in.
    area: Rect,
    /// What the last frame showed, which is what a pick is answered from.
    drawn: Option<ViewState>,
    /// Whether the painter's frame still shows the view as it is.
    is_painted: bool,
}

impl Viewer {
    /// Frames a model, or starts where a world says. It draws in true colour for a dark terminal.
    pub fn new(scene: Scene) -> Self {
        Self {
            presentation: present(scene.stage, ViewState::default(), CameraOverrides::default()),
            preferences: Preferences { display: DisplayProfile::FULL, ..Preferences::default() },
            quality: Quality::Still,
            painter: Painter::default(),
            renderer: Renderer::default(),
            area: Rect::ZERO,
            drawn: None,
            is_painted: false,
        }
    }

    /// Shows a newer version of the scene through the same camera. After an empty scene, or in going
    /// between a model, a world and a panorama, the camera is [`reset`](Self::reset); call that
    /// yourself for an unrelated file.
    pub fn set_scene(&mut self, scene: Scene) -> &mut Self {
        let old = &self.presentation.view;
        let was_empty = old.stage().is_model() && old.stage().objects().next().is_none();
        if was_empty || old.asset().kind != scene.stage.main().kind {
            let state = ViewState {
                viewport: old.state.viewport,
                is_plain: old.state.is_plain,
                ..ViewState::default()
            };
            self.presentation = present(scene.stage, state, self.overrides());
        } else {
            self.presentation.reload(scene.stage, JobRunner::default());
        }
        self.drawn = None;
        self.changed()
    }

    /// Whether [`advance`](Self::advance) would change anything, so that more frames are needed.
    pub fn is_moving(&self) -> bool {
        self.presentation.is_busy()
    }

    /// Lets time pass, for whatever moves by itself: spins, animations, rigs and falls.
    pub fn advance(&mut self, time: Duration) -> &mut Self {
        if self.is_moving() {
            self.presentation.advance(MotionInput::default(), time.as_secs_f32());
            self.changed();
        }
        self
    }

    /// What shows in a cell of the last frame, given as a mouse event gives it. `None` outside the
    /// area, and where there is no mesh, point cloud or line of a model.
    pub fn pick(&self, cell: Position) -> Option<Hit> {
        if !self.area.contains(cell) {
            return None;
        }
        let at = vec2((cell.x - self.area.x).into(), (cell.y - self.area.y).into()) + 0.5;
        let list = self.presentation.view.evaluator.evaluate(self.drawn.as_ref()?);
        let hit = list.pick(at, Snap::NONE)?;
        let position = self.presentation.view.axes().to_file(hit.point).to_array();
        Some(Hit { position, part: list.part_of(hit)? })
    }

    /// Draws the view in true pixels, for an application that can show an image. It returns red,
    /// green, blue and alpha for each pixel, row by row from the top left. The colours are sRGB, and
    /// opaque on the [background](Self::set_background). Glyphs and colour depth do not matter.
    ///
    /// It fails if a side is 0 or above 16,384, or if there are more than 72 million pixels.
    ///
    /// ```
    /// use cyclorama::{Object, Scene, Shape, Viewer};
    ///
    /// let mut scene = Scene::new();
    /// scene.add(Object::shape(Shape::Torus))?;
    /// let pixels = Viewer::new(scene).rgba(320, 200)?;
    /// assert_eq!(pixels.len(), 320 * 200 * 4);
    /// # Ok::<(), cyclorama::Error>(())
    /// ```
    pub fn rgba(&mut self, width: u32, height: u32) -> Result<Vec<u8>, Error> {
        let figure = Figure::new(width, height).ok_or_else(|| {
            Error(Diagnostic::new(&format!("{width}x{height}"), "no image can have that size"))
        })?;
        let in_cells = self.presentation.view.state.viewport;
        self.prepare(figure.viewport());
        let style = self.preferences.style(&self.presentation.view);
        let image =
            self.presentation.paint_figure(&mut self.renderer, figure, &style, self.quality);
        self.presentation.view.navigate().resize(in_cells);
        let opaque = |[red, green, blue]: [u8; 3]| [red, green, blue, u8::MAX];
        Ok(image.pixels.into_iter().map(opaque).collect::<Vec<_>>().into_flattened())
    }

    /// Leaves the camera to the scene, but for the projection that has been chosen.
    fn overrides(&self) -> CameraOverrides {
        CameraOverrides {
            projection: Some(self.presentation.view.state.camera.projection),
            ..CameraOverrides::default()
        }
    }

    fn prepare(&mut self, viewport: Viewport) {
        let presentation = &mut self.presentation;
        presentation.view.navigate().resize(viewport);
        presentation.update_thumbnails(&self.preferences, &JobRunner::default());
        if self.quality == Quality::Moving {
            presentation.view.build_lod(&BACKGROUND);
        }
    }

    fn paint(&mut self, viewport: Viewport) {
        self.prepare(viewport);
        let style = self.preferences.style(&self.presentation.view);
        self.presentation.paint(&mut self.painter, &style, self.quality, &mut |_| ());
        self.drawn = Some(self.presentation.view.state.clone());
        self.is_painted = true;
    }

    fn changed(&mut self) -> &mut Self {
        self.is_painted = false;
        self
    }
}

fn present(stage: Stage, state: ViewState, overrides: CameraOverrides) -> Presentation {
    let view = SceneView::new(stage, state, overrides, JobRunner::default());
    Presentation::new(view, ImportOptions::default())
}

/// Moving the camera.
impl Viewer {
    /// Turns right and up by degrees: around a model, or on the spot in a world or a panorama.
    pub fn turn(&mut self, yaw: f32, pitch: f32) -> &mut Self {
        if vec2(yaw, pitch).is_finite() {
            self.presentation.view.navigate().turn(vec2(yaw, pitch));
        }
        self.changed()
    }

    /// Makes things look `factor` times as large: by coming closer to a model, or else by
    /// narrowing the lens.
    pub fn zoom(&mut self, factor: f32) -> &mut Self {
        if factor.log2().is_finite() {
            self.presentation.view.navigate().zoom(factor.log2());
        }
        self.changed()
    }

    /// Moves along the camera's own axes, in the scene's units. Where the scene is walked through,
    /// it stays on the floor and solid objects stop it; in a panorama it stays put.
    pub fn move_by(&mut self, right: f32, up: f32, forward: f32) -> &mut Self {
        let offset = Vec3::new(right, up, forward);
        if f64::from(offset.length()) < CameraOverrides::FARTHEST {
            self.presentation.view.navigate().move_by(offset);
        }
        self.changed()
    }

    /// Looks in that direction: at a model from where it fills the area, whatever the area's size,
    /// and in a world or a panorama from where the camera is.
    pub fn look_along(&mut self, yaw: f32, pitch: f32) -> &mut Self {
        if !vec2(yaw, pitch).is_finite() {
            return self;
        }
        if !self.presentation.view.stage().is_model() {
            let camera = self.presentation.view.state.camera;
            return self.turn(yaw - camera.yaw, pitch - camera.pitch);
        }
        let pitch = Some(pitch.clamp(-90.0, 90.0));
        let overrides = CameraOverrides { yaw: Some(yaw), pitch, ..self.overrides() };
        self.presentation.view.navigate().restart_with(overrides);
        self.changed()
    }

    /// Goes back to where a new viewer's camera is.
    pub fn reset(&mut self) -> &mut Self {
        let overrides = self.overrides();
        self.presentation.view.navigate().restart_with(overrides);
        self.changed()
    }

    /// The camera as it is now. One that frames a model follows the size of the area.
    pub fn camera(&self) -> Camera {
        Camera::of(self.presentation.view.state.camera, self.presentation.view.axes())
    }

    /// Places the camera exactly. It then orbits a model at the distance of that model's centre.
    pub fn set_camera(&mut self, camera: Camera) -> &mut Self {
        if let Some(overrides) = camera.overrides(self.presentation.view.state.camera.projection) {
            self.presentation.view.navigate().restart_with(overrides);
        }
        self.changed()
    }

    /// Whether everything has the size that it would have at the orbit's centre. This stays set
    /// however the camera moves.
    pub fn set_orthographic(&mut self, is_orthographic: bool) -> &mut Self {
        self.presentation.view.state.camera.projection =
            if is_orthographic { Projection::Orthographic } else { Projection::Perspective };
        self.changed()
    }
}

/// Choosing how it is drawn.
impl Viewer {
    /// The characters to draw with. Until this is called they are the scene's choice, or else
    /// [`Blocks`](GlyphSet::Blocks) with 256 colours or more, and with fewer
    /// [`Lines`](GlyphSet::Lines) for meshes and [`Ascii`](GlyphSet::Ascii) for the rest.
    pub fn set_glyphs(&mut self, glyphs: GlyphSet) -> &mut Self {
        self.preferences.glyphs = Some(glyphs);
        self.changed()
    }

    /// How many colours the terminal shows.
    pub fn set_colors(&mut self, colors: ColorDepth) -> &mut Self {
        self.preferences.display.colors = colors;
        self.changed()
    }

    /// The terminal's own background in sRGB, which edges fade into and ink has to stand out from.
    /// Empty cells are left in [`Color::Reset`](ratatui::style::Color::Reset).
    pub fn set_background(&mut self, color: [u8; 3]) -> &mut Self {
        self.preferences.display.background = Rgb(color);
        self.changed()
    }

    /// Whether to show only the content, on black: no grid, axes, shadow, captions or markers.
    pub fn set_plain(&mut self, is_plain: bool) -> &mut Self {
        self.presentation.view.state.is_plain = is_plain;
        self.changed()
    }

    /// Colours the scene by a field of its points or vertices, or by `height`, `part` or `overhang`.
    /// With `None`, or a name that it does not have, the scene shows its own colours.
    pub fn set_color_by(&mut self, name: Option<&str>) -> &mut Self {
        self.presentation.view.state.coloring.by = name.map(Into::into);
        self.changed()
    }

    /// A cell's width divided by its height, from 0.1 to 4. It starts at 0.5.
    pub fn set_cell_aspect(&mut self, aspect: f32) -> &mut Self {
        if aspect.is_finite() {
            let (min, max) = Viewport::CELL_ASPECTS.into_inner();
            let cell_aspect = aspect.clamp(min, max);
            let viewport = Viewport { cell_aspect, ..self.presentation.view.state.viewport };
            self.presentation.view.navigate().resize(viewport);
        }
        self.changed()
    }

    /// How much work a frame deserves. It starts as [`Still`](Quality::Still), which gives the same
    /// cells every time. The first [`Moving`](Quality::Moving) frame of a large model starts a thread
    /// that builds its levels of detail; once that ends, such frames cost the same for any model.
    pub fn set_quality(&mut self, quality: Quality) -> &mut Self {
        self.is_painted &= self.quality == quality;
        self.quality = quality;
        self
    }
}

impl Widget for &mut Viewer {
    fn render(self, area: Rect, buffer: &mut Buffer) {
        let area = area.intersection(buffer.area);
        let cols = area.width.min(Viewport::MAX_COLS);
        let rows = area.height.min(Viewport::MAX_ROWS);
        self.area = Rect { width: cols, height: rows, ..area };
        if area.is_empty() {
            return;
        }
        if self.area != area {
            ratatui::widgets::Clear.render(area, buffer);
        }
        let last = self.presentation.view.state.viewport;
        let viewport = Viewport { cols, rows, ..last };
        if !self.is_painted || viewport != last {
            self.paint(viewport);
        }
        self.painter.frame().copy_to(self.area, buffer);
    }
}

impl fmt::Debug for Viewer {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.debug_struct("Viewer").field("camera", &self.camera()).finish_non_exhaustive()
    }
}
