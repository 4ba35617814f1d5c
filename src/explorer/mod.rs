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
pub mod tools;
mod trail;
mod watch;

use glam::{Vec2, vec2};
use ratatui::layout::Position;

pub use errand::Errands;
pub use input::{Button, Gesture, Input, Key, Phase};
pub use opening::{Entrance, Loaded, Opening};
pub use place::Place;
pub use targets::Target;

use crate::camera::Viewport;
use crate::glyph::{Look, Quality};
use crate::load::Problem;
use crate::render::Shot;

use crate::scene::{Address, Subject, Wrapping};
use held::HeldKeys;
use keymap::{Action, Activity, Situation};
use pointer::Pointer;
use tools::parts::{self, PartList};
use tools::survey::Survey;
use tools::{Bench, Tools, crosshair};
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
    pub tools: Tools,
    pub watch: Watch,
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
            tools: Tools::default(),
            watch: Watch::default(),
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
        let for_parts = self.tools.parts.as_ref().map(|_| true);
        Panes { sidebar: for_parts.or(self.panes.sidebar).or(in_gallery), ..self.panes }
    }

    pub fn situation(&self) -> Situation {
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
        Situation {
            activity,
            is_model: place.scene.subject == Subject::Model,
            has_section: place.scene.section.is_some(),
            shows_flaws: Survey::shows_flaws(&self.look),
            has_targets: place.gallery.is_none() && Target::all(&place.scene).next().is_some(),
            has_selection: place.selection.is_some(),
            has_wall: wrapping.is_some(),
            has_strips: matches!(wrapping, Some(Wrapping::Strips { .. })),
            can_go_back: self.panes.help
                || place.selection.is_some()
                || self.trail.can_go_back()
                || self.tools.undoing(place, &self.look).is_some(),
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
            Input::Pointer(Gesture::Press(Button::Primary), at)
                if let Some(action) = self.pane_action(at) =>
            {
                self.notice = None;
                self.act(action)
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
        self.has_changed |=
            self.trail.is_opening() | self.watch.advance(seconds, &self.place, &self.errands);
        self.tend_gallery(seconds);
    }

    /// Takes in the results of errands.
    pub fn refresh(&mut self) {
        if let Some((opening, result)) = self.trail.arrival() {
            self.arrive(&opening, result);
        }
        self.has_changed |= self.watch.is_reloading();
        if let Some(Loaded { scene, warnings }) =
            self.watch.refresh(&self.place.scene, &self.errands)
        {
            let mut place = self.place.renewed(scene);
            self.tools.renew(&self.place, &mut place);
            self.place = place;
            self.warn(&warnings);
        }
        self.tend_gallery(0.0);
        self.tend_tools();
    }

    pub fn arrive(&mut self, opening: &Opening, result: Result<Loaded, Problem>) {
        let entrance = opening.entrance;
        let outcome = result.map(|Loaded { scene, warnings }| {
            let mut place = Place::new(scene, entrance.viewpoint, self.place.viewport);
            if entrance.spins {
                place.start_spinning();
            }
            let left = self.enter(place, Watch::new(opening.files(), warnings.len()));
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

    /// Starts to watch, and the work that makes motion cheap, once for each place. Its picture
    /// should come first.
    pub fn prepare(&mut self) {
        self.watch.arm(&self.errands);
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

    fn tend_tools(&mut self) {
        self.has_changed |= self.with_tools(Tools::tend);
    }

    fn with_tools<T>(&mut self, work: impl FnOnce(&mut Tools, &mut Bench) -> T) -> T {
        let Self { tools, place, look, errands, notice, .. } = self;
        work(tools, &mut Bench { place, look, errands, notice })
    }

    fn use_tool(&mut self, action: tools::Action) {
        self.with_tools(|tools, bench| tools.act(action, bench));
        // A held key repeats it, and each frame until it stops may be a quick one.
        self.stir();
    }

    /// Returns what is left.
    fn enter(&mut self, place: Place, watch: Watch) -> (Place, Watch) {
        (self.held, self.pointer, self.panes.note) = Default::default();
        self.tools = Tools { keep: std::mem::take(&mut self.tools.keep), ..Tools::default() };
        self.watch.rest();
        (std::mem::replace(&mut self.place, place), std::mem::replace(&mut self.watch, watch))
    }

    /// What a click beside the picture does.
    fn pane_action(&self, at: Position) -> Option<Action> {
        let Viewport { cols, rows, .. } = self.place.viewport;
        if at.y >= rows {
            let shows_hints = self.notice.is_none() && !self.trail.is_opening();
            return keymap::clicked(at.x, self.situation(), self.terminal_width)
                .filter(|_| shows_hints);
        }
        let list = self.tools.parts.as_ref().filter(|_| at.x >= cols)?;
        let row = list.first_shown(rows) + usize::from(at.y.checked_sub(PartList::HEADING)?);
        Some(Action::Tool(tools::Action::Parts(parts::Action::Click(row))))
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
            self.click(at);
        }
        self.has_changed |= gesture != Gesture::Move
            || rest != (self.place.selection, self.steering_offset(), self.situation().activity);
        if self.place.camera != camera {
            self.stir();
        }
    }

    fn click(&mut self, at: Vec2) {
        let Shot { scene, view, time } = self.place.shot();
        let is_on_model =
            || scene.subject == Subject::Model && scene.pick(&view, time, at, 0.0).is_some();
        if self.tools.parts.is_none() && (self.tools.crosshair.is_some() || is_on_model()) {
            self.use_tool(tools::Action::Crosshair(crosshair::Action::Click(at)));
        } else if let Some(Target::Hotspot(_)) = self.place.selection {
            self.activate();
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
        } else if let Some(action) = self.tools.undoing(&self.place, &self.look)
            && !self.trail.is_opening()
        {
            self.use_tool(action);
        } else if self.place.selection.is_some() && !self.trail.is_opening() {
            self.place.select(None);
        } else if let Some((mut place, watch)) = self.trail.go_back() {
            place.select(None);
            self.enter(place, watch);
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
            Action::Tool(action) => self.use_tool(action),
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
