//! A stage, a view state and its controllers: what the widget, the explorer and `render` all drive.

use std::mem;

use super::lod_builder::LodBuilder;
use super::navigation::{Navigation, Navigator};
use super::rig::RigController;
use super::{
    CameraOverrides, CarouselPosition, DrawList, Evaluator, MotionInput, Selection, Stage,
    ViewState,
};
use crate::asset::rig::Rig;
use crate::asset::{Asset, Wrapping};
use crate::geometry::Axes;
use crate::job::JobRunner;

pub struct SceneView {
    pub state: ViewState,
    pub evaluator: Evaluator,
    pub navigation: Navigation,
    pub rigs: RigController,
    lod_builder: LodBuilder,
    /// Whether the state's time passes.
    is_playing: bool,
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
        Self { state, evaluator, navigation, rigs, lod_builder: LodBuilder::default(), is_playing }
    }

    /// Shows a newer version of the stage. The view state stays, but for the rigs and the selection.
    pub fn reload(&mut self, stage: Stage, jobs: JobRunner) {
        let mut state = self.state.clone();
        // An author who has just changed the file's wrapping wants to see that one.
        let own_wrapping =
            |stage: &Stage| stage.main().environment.panorama.as_ref().map(|it| it.wrapping);
        if own_wrapping(&stage) != own_wrapping(self.stage()) {
            state.wrapping = None;
        }
        let new = Self::new(stage, state, self.navigation.overrides(), jobs);
        let old = mem::replace(self, new);
        self.navigate().continue_from(&old.navigation, old.state.camera, old.axes());
        let was_paused = old.evaluator.is_animated() && !old.is_playing;
        self.is_playing &= !was_paused;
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
        self.is_playing || self.navigation.is_busy() || self.rigs.is_busy()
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

    /// Cancels that build, for a view that is not on show. It can be started again.
    pub fn cancel_lod(&mut self) {
        self.lod_builder = LodBuilder::default();
    }
}
