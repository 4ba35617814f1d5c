//! The application's state. Input and the passing of time go in; no clock or device is touched.

mod actions;
mod clicks;
mod held;

pub mod keymap;
mod opening;
mod panes;
pub mod tools;
mod trail;
mod visits;
mod watch;

use glam::Vec2;

pub use opening::{Entrance, Loaded, Opening};
pub use panes::Panes;

use crate::asset::{AssetKind, Wrapping};
use crate::camera::Viewport;
use crate::import::Diagnostic;
use crate::input::Input;
use crate::job::JobRunner;
use crate::output::{Preferences, Quality};
use crate::place::{Place, Pointer, Target};
use held::HeldKeys;
use keymap::{Activity, KeyContext};
use tools::{ToolContext, Tools};
use trail::Trail;
use watch::Watch;

/// Seconds without motion after which the picture is sharpened.
const SETTLING: f32 = 0.12;

/// What the explorer needs its terminal to do.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Request {
    Quit,
    Suspend,
}

pub struct Explorer {
    pub place: Place,
    pub look: Preferences,
    pub jobs: JobRunner,
    pub trail: Trail,
    pub tools: Tools,
    pub watch: Watch,
    /// Shown in place of the hints until the next key.
    pub notice: Option<String>,
    /// Whether warnings are kept off the screen.
    pub is_quiet: bool,
    /// The warnings about the first scene, or why it could not be opened; `None` while it is loading.
    pub outcome: Option<Result<Vec<Diagnostic>, Diagnostic>>,
    panes: Panes,
    terminal_width: u16,
    held: HeldKeys,
    pointer: Pointer,
    /// Seconds until the picture counts as still.
    settling: f32,
    has_changed: bool,
}

impl Explorer {
    pub fn new(place: Place, look: Preferences) -> Self {
        Self {
            place,
            look,
            jobs: JobRunner::default(),
            trail: Trail::default(),
            tools: Tools::default(),
            watch: Watch::default(),
            notice: None,
            is_quiet: false,
            outcome: None,
            panes: Panes::default(),
            terminal_width: 0,
            held: HeldKeys::default(),
            pointer: Pointer::default(),
            settling: 0.0,
            has_changed: true,
        }
    }

    pub fn panes(&self) -> Panes {
        let in_gallery = self.place.gallery.as_ref().map(|_| false);
        let for_parts = self.tools.parts.is_open.then_some(true);
        Panes { sidebar: for_parts.or(self.panes.sidebar).or(in_gallery), ..self.panes }
    }

    pub fn situation(&self) -> KeyContext {
        let place = &self.place;
        let activity = match place.gallery {
            Some(_) => Activity::Browsing,
            None if place.puppetry.is_holding() => Activity::Holding,
            None => self.tools.activity().unwrap_or(Activity::Moving(place.steering.mode)),
        };
        let wrapping = place
            .scene
            .panorama
            .as_ref()
            .filter(|_| place.gallery.is_none())
            .map(|wall| wall.wrapping);
        KeyContext {
            activity,
            is_model: place.scene.kind == AssetKind::Model,
            has_section: place.scene.section.is_some(),
            shows_flaws: self.look.shows_flaws(),
            has_targets: place.gallery.is_none() && Target::all(&place.scene).next().is_some(),
            has_selection: place.selection.is_some(),
            has_wall: wrapping.is_some(),
            has_strips: matches!(wrapping, Some(Wrapping::Strips { .. })),
            can_go_back: self.panes.help
                || place.selection.is_some()
                || self.trail.can_go_back()
                || self.tools.has_open(place, &self.look),
        }
    }

    /// From the picture's centre to the pointer, while that steers.
    pub fn steering_offset(&self) -> Option<Vec2> {
        self.pointer.steering_offset(&self.place)
    }

    /// The picture lies in the terminal's top left corner.
    pub fn resize(&mut self, terminal_width: u16, cols: u16, rows: u16) {
        self.terminal_width = terminal_width;
        self.place.resize(Viewport { cols, rows, ..self.place.viewport });
        self.tend_gallery(0.0);
        self.tend_tools();
    }

    pub fn update(&mut self, input: Input) -> Option<Request> {
        match input {
            Input::Key(key, phase) => self.key(key, phase),
            Input::FocusLost => {
                self.held = HeldKeys::default();
                None
            }
            Input::Pointer(gesture, at) => self.gesture(gesture, at),
        }
    }

    pub fn advance(&mut self, seconds: f32) {
        let before = (self.place.camera, self.steering_offset());
        self.pointer.advance(&mut self.place, seconds);
        if self.place.advance(self.held.advance(seconds), seconds)
            || (self.place.camera, self.steering_offset()) != before
        {
            self.stir();
        } else if self.settling > 0.0 {
            self.settling -= seconds;
            self.has_changed |= self.settling <= 0.0;
        }
        self.has_changed |=
            self.trail.is_opening() | self.watch.advance(seconds, &self.place, &self.jobs);
        self.tend_gallery(seconds);
    }

    /// Takes in the results of errands.
    pub fn refresh(&mut self) {
        if let Some((opening, result)) = self.trail.arrival() {
            self.arrive(&opening, result);
        }
        self.has_changed |= self.watch.is_reloading();
        if let Some(Loaded { scene, warnings }) = self.watch.refresh(&self.place.scene, &self.jobs)
        {
            let mut place = self.place.renewed(scene);
            self.tools.renew(&self.place, &mut place);
            self.place = place;
            self.warn(&warnings);
        }
        self.tend_gallery(0.0);
        self.tend_tools();
    }

    /// Starts to watch, and the work that makes motion cheap, once for each place. Its picture
    /// should come first.
    pub fn prepare(&mut self) {
        self.watch.arm(&self.jobs);
        self.place.prepare(&self.jobs);
    }

    /// Whether the passing of time can change anything.
    pub fn is_busy(&self) -> bool {
        self.settling > 0.0
            || self.trail.is_opening()
            || self.watch.is_busy()
            || self.held.is_active()
            || self.place.is_busy()
            || self.pointer.is_busy(&self.place)
    }

    pub fn quality(&self) -> Quality {
        if self.settling > 0.0 || self.place.moves_by_itself() || self.trail.is_opening() {
            Quality::Moving
        } else {
            Quality::Still
        }
    }

    /// Whether anything has changed since this was last asked.
    pub fn take_change(&mut self) -> bool {
        std::mem::take(&mut self.has_changed)
    }

    fn stir(&mut self) {
        (self.settling, self.has_changed) = (SETTLING, true);
    }

    fn tend_gallery(&mut self, seconds: f32) {
        self.has_changed |= self.place.tend_gallery(&self.look, &self.jobs, seconds);
    }

    fn tend_tools(&mut self) {
        self.has_changed |= self.with_tools(Tools::tend);
    }

    fn with_tools<T>(&mut self, work: impl FnOnce(&mut Tools, &mut ToolContext) -> T) -> T {
        let Self { tools, place, look, jobs, notice, .. } = self;
        work(tools, &mut ToolContext { place, look, jobs, notice })
    }

    fn use_tool(&mut self, work: impl FnOnce(&mut Tools, &mut ToolContext)) {
        self.with_tools(work);
        self.tools.crosshair.look_again();
        // A held key repeats it, and each frame until it stops may be a quick one.
        self.stir();
    }
}
