//! A stage, a view state and its controllers: what the widget, the explorer and `render` all drive.

use std::mem;
use std::time::Duration;

use super::lod_builder::LodBuilder;
use super::navigation::{Navigation, Navigator};
use super::rig::RigController;
use super::walk::SpawnPoint;
use super::{
    CameraOverrides, CarouselPosition, DrawList, Evaluator, MotionInput, Selection, Stage,
    ViewState,
};
use crate::asset::rig::Rig;
use crate::asset::{Asset, Wrapping};
use crate::geometry::{Axes, Up};
use crate::job::{BRIEF_WAIT, Job, JobRunner};

pub struct SceneView {
    pub state: ViewState,
    pub evaluator: Evaluator,
    pub navigation: Navigation,
    pub rigs: RigController,
    lod_builder: LodBuilder,
    /// The search for a place to stand, while a walk in a model is about to begin.
    entering: Option<Job<SpawnPoint>>,
    /// Whether the state's time passes.
    is_playing: bool,
}

/// How a stage was shown, without the stage itself.
pub struct Bookmark {
    state: ViewState,
    navigation: Navigation,
    axes: Axes,
    /// The wrapping that the file gave its art strip.
    own_wrapping: Option<Wrapping>,
    is_paused: bool,
}

impl SceneView {
    /// Starts from `state`, with the camera placed by the main asset and by `overrides`.
    pub fn new(
        stage: Stage,
        mut state: ViewState,
        overrides: CameraOverrides,
        jobs: JobRunner,
    ) -> Self {
        // What the state holds by index may have been meant for another asset.
        let asset = stage.main();
        state.selection = None;
        state.rigs = asset.rigs.iter().map(Rig::initial_pose).collect();
        let last_item = asset.carousel.as_ref().map_or(0, |it| it.items().len() - 1);
        state.carousel =
            CarouselPosition { selected: state.carousel.selected.min(last_item), offset: 0.0 };

        let rigs = RigController::new(asset);
        let evaluator = Evaluator::new(stage, jobs);
        let navigation = Navigation::new(&evaluator, &mut state, overrides);
        let is_playing = evaluator.is_animated();
        Self {
            state,
            evaluator,
            navigation,
            rigs,
            lod_builder: LodBuilder::default(),
            entering: None,
            is_playing,
        }
    }

    /// Shows a stage as a bookmark had it, but for the rigs and the selection.
    pub fn resume(stage: Stage, bookmark: Bookmark, jobs: JobRunner) -> Self {
        let Bookmark { mut state, navigation, axes, own_wrapping, is_paused } = bookmark;
        // An author who has just changed the file's wrapping wants to see that one.
        if wrapping_of(&stage) != own_wrapping {
            state.wrapping = None;
        }
        let camera = state.camera;
        let mut view = Self::new(stage, state, navigation.overrides(), jobs);
        view.navigate().continue_from(&navigation, camera, axes);
        view.is_playing &= !is_paused;
        view
    }

    pub fn bookmark(&self) -> Bookmark {
        Bookmark {
            state: self.state.clone(),
            navigation: self.navigation.clone(),
            axes: self.axes(),
            own_wrapping: wrapping_of(self.stage()),
            is_paused: self.evaluator.is_animated() && !self.is_playing,
        }
    }

    /// Shows a newer version of the stage. The view state stays, but for the rigs and the selection.
    pub fn reload(&mut self, stage: Stage, jobs: JobRunner) {
        let new = Self::resume(stage, self.bookmark(), jobs);
        let old = mem::replace(self, new);
        self.lod_builder = old.lod_builder.carried_to(self.stage());
    }

    pub fn stage(&self) -> &Stage {
        self.evaluator.stage()
    }

    /// Returns the stage's main asset.
    pub fn asset(&self) -> &Asset {
        self.stage().main()
    }

    pub fn axes(&self) -> Axes {
        self.stage().axes(&self.state)
    }

    /// Returns how the art strip is wrapped, if there is one.
    pub fn strip_wrapping(&self) -> Option<Wrapping> {
        let own = self.asset().environment.panorama.as_ref()?.wrapping;
        Some(self.state.wrapping.unwrap_or(own))
    }

    pub fn draw_list(&self) -> DrawList {
        self.evaluator.evaluate(&self.state)
    }

    pub fn navigate(&mut self) -> Navigator<'_> {
        Navigator {
            navigation: &mut self.navigation,
            evaluator: &self.evaluator,
            state: &mut self.state,
        }
    }

    /// Lets `seconds` pass under `input`, and returns whether anything but the camera moved.
    pub fn advance(&mut self, input: MotionInput, seconds: f32) -> bool {
        self.enter(Duration::ZERO);
        if self.rigs.is_dragging() {
            self.rigs.drag_by_keys(&self.state, input);
            self.navigate().advance(MotionInput::default(), seconds);
        } else {
            self.navigate().advance(input, seconds);
        }
        if self.is_playing {
            self.state.time += f64::from(seconds);
        }
        self.rigs.advance(&mut self.state, seconds) || self.is_playing
    }

    /// Whether the passing of time can change anything.
    pub fn is_busy(&self) -> bool {
        self.is_playing || self.is_entering() || self.navigation.is_busy() || self.rigs.is_busy()
    }

    /// Whether an animation or the turntable is running, which never ends by itself.
    pub fn is_in_motion(&self) -> bool {
        self.is_playing || self.navigation.is_spinning()
    }

    /// Stops the animation and the turntable.
    pub fn pause(&mut self) {
        self.is_playing = false;
        self.navigation.stop_spinning();
    }

    /// Pauses, or else plays the animation, or where there is none starts the turntable.
    pub fn toggle_motion(&mut self) {
        if self.is_in_motion() {
            self.pause();
        } else if self.evaluator.is_animated() {
            self.is_playing = true;
        } else {
            self.navigate().start_spinning(false);
        }
    }

    /// Goes from orbiting to walking to flying. A walk in a model begins once a job has found where.
    pub fn next_mode(&mut self) {
        if self.entering.take().is_some() {
            return;
        }
        self.entering = self.navigate().search_spawn_point();
        if self.is_entering() {
            self.enter(BRIEF_WAIT);
        } else {
            self.navigate().next_mode();
        }
    }

    /// Stands the model on another side, and frames it afresh.
    pub fn set_up(&mut self, up: Up) {
        self.state.up = Some(up);
        self.entering = None;
        let overrides = CameraOverrides { eye: None, mode: None, ..self.navigation.overrides() };
        self.navigation = Navigation::new(&self.evaluator, &mut self.state, overrides);
    }

    pub fn is_entering(&self) -> bool {
        self.entering.is_some()
    }

    fn enter(&mut self, timeout: Duration) {
        if let Some(spawn_point) = self.entering.as_ref().and_then(|job| job.wait(timeout)) {
            self.entering = None;
            self.navigate().walk_from(spawn_point);
        }
    }

    /// Starts the turntable, with the camera already as far back as that needs.
    pub fn start_spinning(&mut self) {
        self.navigate().start_spinning(true);
    }

    pub fn select(&mut self, selection: Option<Selection>) {
        self.state.selection = selection;
        self.rigs.release();
    }

    /// Starts to build the levels of detail that make motion cheap, unless that has been done.
    pub fn build_lod(&mut self, jobs: &JobRunner) {
        self.lod_builder.start(self.evaluator.stage(), jobs);
    }

    /// Cancels the jobs of a view that is not on show. They start again when they are needed.
    pub fn cancel_jobs(&mut self) {
        self.evaluator.cancel_inspection();
        self.entering = None;
        self.lod_builder = LodBuilder::default();
    }
}

fn wrapping_of(stage: &Stage) -> Option<Wrapping> {
    stage.main().environment.panorama.as_ref().map(|panorama| panorama.wrapping)
}
