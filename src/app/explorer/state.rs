//! What the explorer holds, and how it changes with time and with the results of jobs.

use std::mem;
use std::time::Duration;

use glam::{Vec2, Vec3};
use ratatui::layout::Size;

use super::history::{Entry, History, OpenScene};
use super::playlist::Playlist;
use crate::app::held_keys::HeldKeys;
use crate::app::help_layout::HelpLayout;
use crate::app::keymap::KeyContext;
use crate::app::layout::{Layout, Panes};
use crate::app::loading::{LoadResult, Loaded, Loader, PendingLoad};
use crate::app::pointer::Pointer;
use crate::app::selection;
use crate::app::tools::{Activity, ToolContext, Tools};
use crate::app::watch::{Follower, Watch};
use crate::asset::{Arrival, Asset, Location, Mode, Wrapping};
use crate::camera::Viewport;
use crate::geometry::Axis;
use crate::import::{Audience, Diagnostic, Importer};
use crate::job::JobRunner;
use crate::output::{Preferences, Quality, Style};
use crate::presentation::Presentation;
use crate::render::CellSize;
use crate::view::walk::BodySize;
use crate::view::{CameraOverrides, SceneView, Stage, ViewState};

/// The picture is sharpened after this many seconds without motion. It is a little longer than the
/// gap between a held key's repeats.
const SETTLE_TIME: f32 = 0.12;

/// How the command line asks for a scene to be shown.
#[derive(Clone, Debug, Default)]
pub struct Startup {
    pub state: ViewState,
    pub camera: CameraOverrides,
    pub spins: bool,
    pub loader: Loader,
}

impl Startup {
    pub fn present(&self, stage: Stage, jobs: &JobRunner) -> Presentation {
        let mut view = SceneView::new(stage, self.state.clone(), self.camera, jobs.clone());
        if self.spins {
            view.start_spinning();
        }
        Presentation::new(view, self.loader.options)
    }

    /// The camera and the parts were meant for the first scene. The rest holds for every one.
    fn for_later_scenes(&self) -> Self {
        let state =
            ViewState { parts: self.state.parts.of_comparison().into(), ..self.state.clone() };
        let loader = Loader { together: Vec::new(), ..self.loader.clone() };
        Self { state, loader, ..Self::default() }
    }
}

#[derive(Debug, Default, PartialEq)]
pub(super) enum Purpose {
    /// The scene starts afresh, and Esc leads back from it.
    #[default]
    Open,
    /// It is the last scene of the history.
    Return,
    /// It takes the place of the present one in the same view, under this name.
    Step(Option<String>),
}

pub struct Explorer {
    pub scene: OpenScene,
    pub preferences: Preferences,
    pub tools: Tools,
    /// The scene that is to take this one's place.
    pub loading: Option<PendingLoad>,
    /// A notice is shown in place of the hints until the next key.
    pub notice: Option<String>,
    /// Whether warnings are kept off the screen.
    pub is_quiet: bool,
    /// The warnings about the first scene, or why it could not be opened; `None` while it is loading.
    pub outcome: Option<Result<Vec<Diagnostic>, Diagnostic>>,
    /// A cell's size, where the terminal reports the pointer in pixels.
    pub pointer_cell_size: Option<CellSize>,
    /// Whether the terminal keeps too few images to show one round the crosshair.
    pub keeps_few_images: bool,
    history: History,
    /// The scene that was on show before a preview of the pending load took its place.
    before_preview: Option<OpenScene>,
    pub(super) panes: Panes,
    pub(super) terminal: Size,
    pub(super) held_keys: HeldKeys,
    pub(super) pointer: Pointer,
    pub(super) needs_redraw: bool,
    /// Why the pending load was begun.
    purpose: Purpose,
    pub follower: Option<Follower>,
    pub(super) startup: Startup,
    jobs: JobRunner,
    /// The seconds until the picture counts as still.
    pub(super) settling: f32,
}

impl Explorer {
    /// Starts on an empty scene called `title`, which the first load will replace.
    pub fn new(title: String, startup: Startup, preferences: Preferences, jobs: JobRunner) -> Self {
        let empty = Stage::new(Asset { title, ..Asset::default() });
        Self {
            scene: OpenScene {
                presentation: startup.present(empty, &jobs),
                watch: Watch::default(),
                playlist: None,
            },
            preferences,
            tools: Tools::default(),
            loading: None,
            notice: None,
            is_quiet: false,
            outcome: None,
            pointer_cell_size: None,
            keeps_few_images: false,
            history: History::default(),
            before_preview: None,
            panes: Panes::default(),
            terminal: Size::ZERO,
            held_keys: HeldKeys::default(),
            pointer: Pointer::default(),
            needs_redraw: true,
            purpose: Purpose::Open,
            follower: None,
            startup,
            jobs,
            settling: 0.0,
        }
    }

    pub fn view(&self) -> &SceneView {
        &self.scene.presentation.view
    }

    pub(super) fn view_mut(&mut self) -> &mut SceneView {
        &mut self.scene.presentation.view
    }

    pub fn jobs(&self) -> &JobRunner {
        &self.jobs
    }

    pub fn style(&self) -> Style {
        let mut style = self.preferences.style(self.view());
        style.pixels.take_if(|_| self.keeps_few_images && self.tools.crosshair.is_open);
        style
    }

    pub fn panes(&self) -> Panes {
        let mut panes = self.panes;
        if self.tools.parts.is_open {
            panes.sidebar = Some(true);
        } else if self.scene.presentation.gallery.is_some()
            || self.view().asset().start.folds_sidebar
        {
            panes.sidebar = panes.sidebar.or(Some(false));
        }
        panes
    }

    pub fn layout(&self) -> Layout {
        Layout::new(self.terminal, self.panes())
    }

    pub fn help_layout(&self) -> HelpLayout {
        let Layout { picture, sidebar, .. } = self.layout();
        HelpLayout::new(self.key_context(), picture.union(sidebar))
    }

    pub fn key_context(&self) -> KeyContext {
        let view = self.view();
        let is_gallery = self.scene.presentation.gallery.is_some();
        let activity =
            if self.scene.presentation.gallery.as_ref().is_some_and(|it| it.filter().is_some()) {
                Activity::Filtering
            } else if is_gallery {
                Activity::Browsing
            } else if view.rigs.is_dragging() {
                Activity::Holding
            } else {
                self.tools.activity().unwrap_or(Activity::Moving(view.navigation.mode()))
            };
        let wrapping = if is_gallery { None } else { view.strip_wrapping() };
        KeyContext {
            activity,
            is_model: view.stage().is_model(),
            has_parts: !is_gallery && view.stage().has_parts(),
            is_guest: self.startup.loader.options.audience == Audience::Guest,
            has_cameras: view.stage().viewpoint_count() > 0,
            has_fields: view.stage().has_fields(),
            cuts_layers: view.state.clip_plane.is_some_and(|it| it.axis == Axis::Z)
                && view.stage().toolpath().is_some_and(|it| !it.layers.is_empty()),
            can_step: self.scene.playlist.is_some(),
            is_stepping: self.scene.playlist.as_ref().is_some_and(|it| it.position().is_some()),
            has_reference: view.stage().has_reference(),
            has_spots: view
                .stage()
                .measured_field(&view.state.coloring)
                .is_some_and(|it| !it.spots.is_empty()),
            has_faces: view.stage().triangle_count() > 0 && view.stage().toolpath().is_none(),
            has_section: view.state.clip_plane.is_some(),
            shows_flaws: view.state.shows_flaws(),
            has_targets: !is_gallery && selection::targets(view).next().is_some(),
            has_selection: view.state.selection.is_some(),
            has_art_strip: wrapping.is_some(),
            has_strips: matches!(wrapping, Some(Wrapping::Strips { .. })),
            can_go_back: self.panes.help
                || view.state.selection.is_some()
                || self.loading.is_some()
                || !self.history.is_empty()
                || self.tools.has_open(view),
        }
    }

    /// Returns the offset from the picture's centre to the pointer, while the pointer steers.
    pub fn steering_offset(&self) -> Option<Vec2> {
        self.pointer.steering_offset(self.view())
    }

    /// Whether the passing of time can change anything.
    pub fn is_busy(&self) -> bool {
        self.settling > 0.0
            || self.loading.is_some()
            || self.scene.watch.is_busy()
            || self.held_keys.is_active()
            || self.scene.presentation.is_busy()
            || self.pointer.is_busy(self.view())
    }

    pub fn quality(&self) -> Quality {
        let is_moving = self.settling > 0.0 || self.view().is_in_motion() || self.loading.is_some();
        if is_moving { Quality::Moving } else { Quality::Still }
    }

    /// Whether the first scene failed to load or was cancelled, so that there is nothing to show.
    pub fn has_nothing_to_show(&self) -> bool {
        self.loading.is_none() && self.follower.is_none() && !matches!(self.outcome, Some(Ok(_)))
    }

    /// Whether anything has changed since this was last asked.
    pub fn take_redraw(&mut self) -> bool {
        mem::take(&mut self.needs_redraw)
    }

    pub fn advance(&mut self, seconds: f32) {
        if let Some(stage) = self.loading.as_ref().and_then(PendingLoad::take_preview)
            && self.purpose == Purpose::Open
        {
            self.before_preview = Some(self.show_loaded(stage, Watch::default()));
        }
        let was_entering = self.view().is_entering();
        let before = (self.view().state.camera, self.steering_offset());
        let OpenScene { presentation, watch, .. } = &mut self.scene;
        self.pointer.advance(&mut presentation.view, seconds);
        let moved = presentation.advance(self.held_keys.advance(seconds), seconds);
        let has_begun_reload = watch.advance(seconds, presentation, &self.jobs);
        self.needs_redraw |= was_entering && !self.view().is_entering();
        // A load's progress bar moves by itself.
        self.needs_redraw |= moved.cards || has_begun_reload || self.loading.is_some();
        if moved.scene || (self.view().state.camera, self.steering_offset()) != before {
            self.note_motion();
            self.pass_doors(before.0.eye());
        } else if self.settling > 0.0 {
            self.settling -= seconds;
            self.needs_redraw |= self.settling <= 0.0;
        }
    }

    /// Fits the picture to the terminal, and brings the thumbnails and the tools up to date with it.
    /// This runs once for each frame and not for each key, since a pick may be slow.
    pub fn prepare_frame(&mut self, terminal: Size, cell_aspect: f32) {
        self.terminal = terminal;
        let picture = self.layout().picture;
        let viewport = Viewport { cols: picture.width, rows: picture.height, cell_aspect };
        self.view_mut().navigate().resize(viewport);
        self.update_thumbnails_and_tools();
    }

    /// Starts the file watch and the levels of detail. It follows a frame, so as not to delay it.
    pub fn start_background_work(&mut self) {
        self.scene.watch.start(&self.jobs);
        self.scene.presentation.view.build_lod(&self.jobs);
        self.load_ahead();
    }

    /// Takes in the results of jobs and the news of the file watch.
    pub fn collect_results(&mut self) {
        if let Some(result) = self.loading.as_ref().and_then(|load| load.wait(Duration::ZERO)) {
            self.finish_load(result);
        }
        self.follow_folder();
        let OpenScene { presentation, watch, .. } = &mut self.scene;
        self.needs_redraw |= watch.is_reloading();
        if let Some(Loaded { stage, warnings }) = watch.poll(presentation.view.stage(), &self.jobs)
        {
            presentation.reload(stage, self.jobs.clone());
            self.with_tools(Tools::after_reload);
            self.show_warnings(&warnings);
        }
        self.update_thumbnails_and_tools();
    }

    /// Shows the result of the pending load.
    pub fn finish_load(&mut self, result: LoadResult) {
        let files = self.loading.take().map(|load| load.files()).unwrap_or_default();
        let is_first = self.outcome.is_none();
        let purpose = mem::take(&mut self.purpose);
        if let Purpose::Step(name) = purpose {
            self.needs_redraw = true;
            return match result {
                Ok(loaded) => self.finish_step(loaded, name, files),
                Err(error) => self.fail_step(&error, name),
            };
        }
        let returning = if purpose == Purpose::Return { self.history.pop() } else { None };
        let outcome = result.map(|Loaded { stage, warnings }| {
            let watch = Watch::new(files, warnings.len(), self.startup.loader.clone());
            if let Some(Entry::Unloaded(_, bookmark)) = returning {
                let view = SceneView::resume(stage, *bookmark, self.jobs.clone());
                let presentation = Presentation::new(view, self.startup.loader.options);
                self.switch_to(OpenScene { presentation, watch, playlist: None });
                return warnings;
            }
            let left = self.show_loaded(stage, watch);
            self.scene.playlist = self.playlist_from(&left.presentation, is_first);
            self.startup = self.startup.for_later_scenes();
            if !is_first {
                self.history.push(left);
            }
            warnings
        });
        match &outcome {
            Ok(warnings) => self.show_warnings(warnings),
            Err(error) => self.notice = Some(error.brief()),
        }
        self.cancel_load();
        self.needs_redraw = true;
        if is_first {
            self.outcome = Some(outcome);
        }
    }

    /// Shows the stage of the pending load, or a preview of it. Returns the scene from before that load.
    fn show_loaded(&mut self, stage: Stage, watch: Watch) -> OpenScene {
        let view = self.view();
        // A preview grows, and is framed afresh unless the user has begun to look round it.
        let presentation =
            if self.before_preview.is_some() && !view.navigation.is_at_home(view.state.camera) {
                let view = SceneView::resume(stage, view.bookmark(), self.jobs.clone());
                Presentation::new(view, self.startup.loader.options)
            } else {
                let mut startup = self.startup.clone();
                startup.state.viewport = view.state.viewport;
                if self.before_preview.is_some() {
                    startup.state = view.state.clone();
                }
                startup.present(stage, &self.jobs)
            };
        let scene = OpenScene { presentation, watch, playlist: None };
        match self.before_preview.take() {
            Some(left) => {
                self.scene = scene;
                self.with_tools(Tools::after_reload);
                left
            }
            None => self.switch_to(scene),
        }
    }

    /// Gives up the pending load, and its preview.
    pub(super) fn cancel_load(&mut self) {
        self.loading = None;
        if let Purpose::Step(_) = mem::take(&mut self.purpose)
            && let Some(shown) = self.view().asset().location.clone()
            && let Some(playlist) = &mut self.scene.playlist
        {
            playlist.return_to(shown);
        }
        if let Some(scene) = self.before_preview.take() {
            self.switch_to(scene);
        }
    }

    /// Goes where the hotspot with that index leads, if it leads anywhere.
    pub(super) fn follow(&mut self, index: usize) {
        let hotspot = &self.view().asset().hotspots[index];
        match (hotspot.opens.clone(), hotspot.door.map(|door| door.arrival)) {
            (Some(location), arrival) => self.open(location, arrival.unwrap_or_default()),
            (None, Some(arrival)) => {
                self.view_mut().select(None);
                self.view_mut().navigate().arrive(arrival);
            }
            (None, None) => {}
        }
    }

    /// Follows the door, if there is one, that the eye has entered on its way from `eye`.
    fn pass_doors(&mut self, eye: Vec3) {
        let view = self.view();
        let height = match view.navigation.mode() {
            Mode::Walk => view.navigation.body_size().unwrap_or(BodySize::HUMAN).eye,
            Mode::Fly => 0.0,
            Mode::Orbit | Mode::Look => return,
        };
        let step = [eye, view.state.camera.eye()];
        let mut doors = view.asset().hotspots.iter().map(|hotspot| hotspot.door);
        if let Some(index) =
            doors.position(|door| door.is_some_and(|it| it.is_entered(step, height)))
            && self.loading.is_none()
        {
            self.follow(index);
        }
    }

    /// Starts to load what a hotspot or a card leads to.
    pub(super) fn open(&mut self, location: Location, Arrival { eye, yaw }: Arrival) {
        self.startup.camera =
            CameraOverrides { eye: eye.map(Vec3::as_dvec3), yaw, ..CameraOverrides::default() };
        let from = self.view().state.camera;
        self.load(Purpose::Open, move |importer| importer.follow(location, from));
    }

    /// Shows the scene that was left last, or starts to load it.
    pub(super) fn go_to_last_scene(&mut self) {
        if let Some(Entry::Unloaded(location, _)) = self.history.last() {
            let location = location.clone();
            self.load(Purpose::Return, move |importer| importer.reload(location));
        } else if let Some(Entry::Loaded(mut scene)) = self.history.pop() {
            scene.presentation.view.select(None);
            self.switch_to(*scene);
        }
    }

    fn load(
        &mut self,
        purpose: Purpose,
        read: impl FnOnce(&mut Importer) -> Result<Asset, Diagnostic> + Send + 'static,
    ) {
        let loader = self.startup.loader.clone();
        self.await_load(
            PendingLoad::start(&self.jobs, move |cancellation| loader.load(cancellation, read)),
            purpose,
        );
    }

    pub(super) fn await_load(&mut self, load: PendingLoad, purpose: Purpose) {
        (self.loading, self.purpose) = (Some(load), purpose);
        self.needs_redraw = true;
        self.collect_results();
    }

    /// Shows another scene in the same shading mode, and returns the one that was shown.
    fn switch_to(&mut self, mut scene: OpenScene) -> OpenScene {
        scene.presentation.view.state.shading = self.view().state.shading;
        self.held_keys = HeldKeys::default();
        self.pointer = Pointer::default();
        self.panes.note = false;
        self.tools.reset();
        self.scene.watch.stop();
        self.scene.playlist.iter_mut().for_each(Playlist::cancel_load);
        self.scene.presentation.cancel_jobs();
        mem::replace(&mut self.scene, scene)
    }

    /// Makes the next frames quick ones, until the picture has settled.
    pub(super) fn note_motion(&mut self) {
        self.settling = SETTLE_TIME;
        self.needs_redraw = true;
    }

    pub(super) fn use_tool(&mut self, work: impl FnOnce(&mut Tools, &mut ToolContext)) {
        self.with_tools(work);
        // A held key repeats a tool's action, and each frame until it stops may be a quick one.
        self.note_motion();
    }

    pub(super) fn with_tools<T>(
        &mut self,
        work: impl FnOnce(&mut Tools, &mut ToolContext) -> T,
    ) -> T {
        let Self {
            scene: OpenScene { presentation, watch, .. },
            tools,
            preferences,
            jobs,
            notice,
            ..
        } = self;
        work(
            tools,
            &mut ToolContext {
                view: &mut presentation.view,
                loader: &watch.loader,
                preferences,
                jobs,
                notice,
            },
        )
    }

    fn update_thumbnails_and_tools(&mut self) {
        self.needs_redraw |=
            self.scene.presentation.update_thumbnails(&self.preferences, &self.jobs);
        self.needs_redraw |= self.with_tools(Tools::update);
    }

    pub(super) fn show_warnings(&mut self, warnings: &[Diagnostic]) {
        self.needs_redraw = true;
        self.notice = match warnings {
            _ if self.is_quiet => None,
            [] => None,
            [only] => Some(only.brief()),
            [first, more @ ..] => Some(format!("{} (and {} more)", first.brief(), more.len())),
        };
    }
}
