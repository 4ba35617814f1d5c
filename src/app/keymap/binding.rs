//! What a key is bound to.

use super::context::When;
use crate::app::tools::{ToolContext, Tools};
use crate::gallery::Browse;
use crate::input::Key;
use crate::view::{Control, StandardView};

#[derive(Clone, Copy, Debug)]
pub enum Action {
    /// With 1 or -1 for the way.
    Push(Control, f32),
    Browse(Browse),
    /// With 1 or -1 for the way.
    Select(i8),
    Activate,
    Tool(fn(&mut Tools, &mut ToolContext)),
    Reset,
    LookFrom(StandardView),
    ToggleOrthographic,
    SpinOrPause,
    NextMode,
    TogglePointerSteering,
    NextWrapping,
    Bend(i8),
    WidenStrips(i8),
    NextGlyphs,
    NextColors,
    NextShading,
    ToggleSidebar,
    ToggleHelp,
    Back,
    Suspend,
    Quit,
}

/// Keys that belong together.
pub struct Binding {
    /// As the help writes them, in ASCII.
    pub keys: &'static str,
    pub purpose: &'static str,
    pub(super) hint: Option<Hint>,
    pub(super) applies: When,
    pub(super) actions: &'static [(Key, Action)],
}

/// A binding's shorter form, for the hint line.
#[derive(Clone, Copy)]
pub struct Hint {
    pub keys: &'static str,
    pub purpose: &'static str,
    pub(super) actions: &'static [(Key, Action)],
}
