//! The application's state. Input and the passing of time go in; no clock or device is touched.

mod errand;
mod gallery;
mod held;
mod input;
pub mod keymap;

mod place;
mod pointer;

use glam::vec2;

pub use input::{Button, Gesture, Input, Key, Phase};

pub use place::Place;

use crate::camera::Viewport;
use crate::glyph::{Look, Quality};
use held::HeldKeys;
use keymap::Action;
use pointer::Pointer;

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
    /// `None` leaves it to the terminal's width.
    pub sidebar: Option<bool>,
    pub help: bool,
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
    pub panes: Panes,
    /// Shown in place of the hints until the next key.
    pub notice: Option<String>,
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
            panes: Panes::default(),
            notice: None,
            terminal_width: 0,
            held: HeldKeys::default(),
            pointer: Pointer::default(),
            settling: 0.0,
            has_changed: true,
        }
    }

    /// The picture lies in the terminal's top left corner.
    pub fn resize(&mut self, terminal_width: u16, cols: u16, rows: u16) {
        self.terminal_width = terminal_width;
        self.place.resize(Viewport { cols, rows, ..self.place.viewport });
    }

    pub fn update(&mut self, input: Input) -> Option<Request> {
        match input {
            Input::Key(key, Phase::Typed) => {
                self.has_changed |= self.notice.take().is_some();
                return self.act(keymap::action(key, self.place.steering.mode)?);
            }
            Input::Pointer(gesture, at) => {
                let before = self.place.camera;
                self.pointer.handle(gesture, vec2(at.x.into(), at.y.into()) + 0.5, &mut self.place);
                if self.place.camera != before {
                    self.stir();
                }
            }
        }
        None
    }

    pub fn advance(&mut self, seconds: f32) {
        let before = self.place.camera;
        self.place.advance(self.held.advance(seconds), seconds);
        if self.place.camera != before || self.place.moves_by_itself() {
            self.stir();
        } else if self.settling > 0.0 {
            self.settling -= seconds;
            self.has_changed |= self.settling <= 0.0;
        }
    }

    /// Whether the passing of time can change anything.
    pub fn is_busy(&self) -> bool {
        self.settling > 0.0 || self.held.is_active() || self.place.moves_by_itself()
    }

    pub fn quality(&self) -> Quality {
        if self.is_busy() { Quality::Moving } else { Quality::Still }
    }

    /// Whether anything has changed since this was last asked.
    pub fn take_change(&mut self) -> bool {
        std::mem::take(&mut self.has_changed)
    }

    fn stir(&mut self) {
        (self.settling, self.has_changed) = (SETTLING, true);
    }

    fn act(&mut self, action: Action) -> Option<Request> {
        match action {
            Action::Push(control, way) => {
                self.held.typed(control, way);
                return None;
            }
            Action::Reset => self.place.reset(),
            Action::ShowFrom(view) => self.place.show_from(view),
            Action::ToggleOrthographic => self.place.toggle_orthographic(),
            Action::SpinOrPause => self.place.spin_or_pause(),
            Action::NextMode => self.place.next_mode(),
            Action::NextGlyphs => self.look.next_glyphs(&self.place.scene),
            Action::NextColors => self.look.next_colors(&self.place.scene),
            Action::ToggleSidebar => {
                self.panes.sidebar = Some(!self.panes.has_sidebar(self.terminal_width))
            }
            Action::ToggleHelp => self.panes.help = !self.panes.help,
            Action::Back => self.panes.help = false,
            Action::Suspend => return Some(Request::Suspend),
            Action::Quit => return Some(Request::Quit),
        }
        self.has_changed = true;
        None
    }
}
