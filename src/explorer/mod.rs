//! The application's state. Input and the passing of time go in; no clock or device is touched.

mod errand;
mod gallery;
mod held;
mod input;
pub mod keymap;
mod opening;
mod place;
mod pointer;
mod puppetry;
mod targets;
mod trail;

use glam::{Vec2, vec2};

pub use errand::Errands;
pub use input::{Button, Gesture, Input, Key, Phase};
pub use opening::{Entrance, Loaded, Opening};
pub use place::Place;
pub use targets::Target;

use crate::camera::Viewport;
use crate::glyph::{Look, Quality};
use crate::load::Problem;

use crate::scene::{Address, Wrapping};
use held::HeldKeys;
use keymap::{Action, Activity, Situation};
use pointer::Pointer;
use trail::Trail;

/// Seconds without motion after which the picture is sharpened.
const SETTLING: f32 = 0.12;

/// What the explorer needs its terminal to do.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Request {
    Quit,
    Suspend,
}

/// Which panes the user wants.
#[derive(Clone, Copy, Debug, Default)]
pub struct Panes {
    /// `None` leaves it to the terminal's width and to what is shown.
    pub sidebar: Option<bool>,
    pub help: bool,
    /// That of the selected hotspot.
    pub note: bool,
}

impl Panes {
    const SIDEBAR_FROM: u16 = 80;

    pub fn has_sidebar(&self, terminal_width: u16) -> bool {
        self.sidebar.unwrap_or(terminal_width >= Self::SIDEBAR_FROM)
    }
}

pub struct Explorer {
    pub place: Place,
    pub look: Look,
    pub errands: Errands,
    pub trail: Trail,
    /// Shown in place of the hints until the next key.
    pub notice: Option<String>,
    /// The warnings about the first scene, or why it could not be opened; `None` while it is loading.
    pub outcome: Option<Result<Vec<Problem>, Problem>>,
    panes: Panes,
    terminal_width: u16,
    held: HeldKeys,
    pointer: Pointer,
    /// Seconds until the picture counts as still.
    settling: f32,
    has_changed: bool,
}

impl Explorer {
    pub fn new(place: Place, look: Look) -> Self {
        Self {
            place,
            look,
            errands: Errands::default(),
            trail: Trail::default(),
            notice: None,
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
        Panes { sidebar: self.panes.sidebar.or(in_gallery), ..self.panes }
    }

    pub fn situation(&self) -> Situation {
        let place = &self.place;
        let activity = match place.gallery {
            Some(_) => Activity::Browsing,
            None if place.puppetry.is_holding() => Activity::Holding,
            None => Activity::Moving(place.steering.mode),
        };
        let wrapping = place
            .scene
            .panorama
            .as_ref()
            .filter(|_| place.gallery.is_none())
            .map(|wall| wall.wrapping);
        Situation {
            activity,
            has_targets: place.gallery.is_none() && Target::all(&place.scene).next().is_some(),
            has_selection: place.selection.is_some(),
            has_wall: wrapping.is_some(),
            has_strips: matches!(wrapping, Some(Wrapping::Strips { .. })),
            can_go_back: self.panes.help || place.selection.is_some() || self.trail.can_go_back(),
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
    }

    pub fn update(&mut self, input: Input) -> Option<Request> {
        match input {
            Input::Key(key, phase) => self.key(key, phase),
            Input::FocusLost => {
                self.held = HeldKeys::default();
                None
            }
            Input::Pointer(gesture, at) => {
                self.point(gesture, vec2(at.x.into(), at.y.into()) + 0.5);
                None
            }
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
        self.has_changed |= self.trail.is_opening();
        self.tend_gallery(seconds);
    }

    /// Takes in the results of errands.
    pub fn refresh(&mut self) {
        if let Some((entrance, result)) = self.trail.arrival() {
            self.arrive(entrance, result);
        }
        self.tend_gallery(0.0);
    }

    pub fn arrive(&mut self, entrance: Entrance, result: Result<Loaded, Problem>) {
        let outcome = result.map(|Loaded { scene, warnings }| {
            let mut place = Place::new(scene, entrance.viewpoint, self.place.viewport);
            if entrance.spins {
                place.start_spinning();
            }
            let left = self.enter(place);
            if !entrance.is_first {
                self.trail.leave(left);
            }
            warnings
        });
        self.warn(outcome.as_deref().unwrap_or_else(std::slice::from_ref));
        if entrance.is_first {
            self.outcome = Some(outcome);
        }
    }

    /// Whether the first scene failed to load or was given up, so that there is nothing to show.
    pub fn is_stranded(&self) -> bool {
        !self.trail.is_opening() && !matches!(self.outcome, Some(Ok(_)))
    }

    /// Starts the work that makes motion cheap, once for each place. Its picture should come first.
    pub fn prepare(&mut self) {
        if !std::mem::replace(&mut self.place.is_prepared, true)
            && let Some(work) = self.place.scene.detail_work()
        {
            self.errands.run(work);
        }
    }

    fn warn(&mut self, problems: &[Problem]) {
        self.has_changed = true;
        self.notice = problems.first().map(|first| match problems.len() - 1 {
            0 => first.brief(),
            more => format!("{} (and {more} more)", first.brief()),
        });
    }

    /// Whether the passing of time can change anything.
    pub fn is_busy(&self) -> bool {
        self.settling > 0.0
            || self.trail.is_opening()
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

    fn key(&mut self, key: Key, phase: Phase) -> Option<Request> {
        self.has_changed |= phase != Phase::Released && self.notice.take().is_some();
        match (keymap::action(key, self.situation()), phase) {
            (Some(Action::Push(control, way)), Phase::Released) => {
                self.held.released(key, Some((control, way)))
            }
            (Some(Action::Push(control, way)), Phase::Pressed | Phase::Repeated) => {
                self.held.pressed(key, control, way)
            }
            (_, Phase::Released) => self.held.released(key, None),
            (action, _) => {
                self.held.interrupted();
                return self.act(action?);
            }
        }
        None
    }

    fn stir(&mut self) {
        (self.settling, self.has_changed) = (SETTLING, true);
    }

    fn tend_gallery(&mut self, seconds: f32) {
        if let Place { gallery: Some(gallery), scene, viewport, .. } = &mut self.place {
            self.has_changed |=
                gallery.advance(scene, *viewport, &self.look, &self.errands, seconds);
        }
    }

    /// Returns the place that is left.
    fn enter(&mut self, place: Place) -> Place {
        (self.held, self.pointer, self.panes.note) = Default::default();
        std::mem::replace(&mut self.place, place)
    }

    fn open(&mut self, address: Option<Address>) {
        if let Some(address) = address {
            self.trail.open(address, self.place.camera, &self.errands);
            self.has_changed = true;
            self.refresh();
        }
    }

    fn point(&mut self, gesture: Gesture, at: Vec2) {
        if let Place { gallery: Some(gallery), scene, viewport, .. } = &mut self.place {
            let chosen = gallery.point(scene, *viewport, gesture, at);
            return self.open(chosen);
        }
        let (camera, rest) = (
            self.place.camera,
            (self.place.selection, self.steering_offset(), self.situation().activity),
        );
        self.panes.note &= !matches!(gesture, Gesture::Press(_));
        if self.pointer.handle(gesture, at, &mut self.place) {
            self.activate();
        }
        self.has_changed |= gesture != Gesture::Move
            || rest != (self.place.selection, self.steering_offset(), self.situation().activity);
        if self.place.camera != camera {
            self.stir();
        }
    }

    fn activate(&mut self) {
        let Place { scene, gallery, puppetry, selection, .. } = &mut self.place;
        let address = match (gallery, *selection) {
            (Some(gallery), _) => gallery.chosen(scene),
            (None, Some(Target::Hotspot(index))) => {
                let hotspot = &scene.hotspots[index];
                // A note is read before its hotspot leads anywhere.
                self.panes.note = !self.panes.note && !hotspot.note.is_empty();
                hotspot.opens.clone().filter(|_| !self.panes.note)
            }
            (None, Some(Target::Point(point))) => {
                if puppetry.is_holding() {
                    puppetry.let_go()
                } else {
                    puppetry.grab(scene, point)
                }
                None
            }
            (None, None) => None,
        };
        self.open(address);
    }

    /// Undoes the latest thing that there is to undo.
    fn go_back(&mut self) {
        if self.panes.help {
            self.panes.help = false;
        } else if self.panes.note {
            self.panes.note = false;
        } else if self.place.selection.is_some() && !self.trail.is_opening() {
            self.place.select(None);
        } else if let Some(mut place) = self.trail.go_back() {
            place.select(None);
            self.enter(place);
        }
    }

    fn act(&mut self, action: Action) -> Option<Request> {
        let place = &mut self.place;
        match action {
            Action::Push(control, way) => {
                self.held.typed(control, way);
                return None;
            }
            Action::Browse(browse) => place.gallery.as_mut()?.browse(&mut place.scene, browse),
            Action::Select(way) => {
                place.select_next(way);
                self.panes.note = false;
            }
            Action::Activate => self.activate(),
            Action::Reset => place.reset(),
            Action::ShowFrom(view) => place.show_from(view),
            Action::ToggleOrthographic => place.toggle_orthographic(),
            Action::SpinOrPause => place.spin_or_pause(),
            Action::NextMode => place.next_mode(),
            Action::TogglePointerSteering => place.steering.controls.follows_pointer ^= true,
            Action::NextWrapping => place.scene.panorama.as_mut()?.wrapping.toggle(),
            Action::Bend(way) => place.scene.panorama.as_mut()?.wrapping.bend(way),
            Action::WidenStrips(way) => place.scene.panorama.as_mut()?.wrapping.widen(way),
            Action::NextGlyphs => self.look.next_glyphs(&place.scene),
            Action::NextColors => self.look.next_colors(&place.scene),
            Action::ToggleSidebar => {
                self.panes.sidebar = Some(!self.panes().has_sidebar(self.terminal_width))
            }
            Action::NextFinish => self.look.next_finish(),
            Action::ToggleHelp => self.panes.help ^= true,
            Action::Back => self.go_back(),
            Action::Suspend => return Some(Request::Suspend),
            Action::Quit => return Some(Request::Quit),
        }
        self.has_changed = true;
        None
    }
}
