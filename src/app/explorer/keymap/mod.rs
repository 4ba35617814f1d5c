//! The one table of keys, from which the hint line, the help and the manual are written too.

mod hints;
mod situation;
mod table;
#[cfg(test)]
mod tests;

pub use hints::{Hint, clicked, hints};
pub use situation::{Activity, KeyContext};

use super::tools::{ToolContext, Tools};
use crate::gallery::Browse;
use crate::input::Key;
use crate::view::{Control, StandardView};
use situation::When;
use table::BINDINGS;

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
    ShowFrom(StandardView),
    ToggleOrthographic,
    SpinOrPause,
    NextMode,
    TogglePointerSteering,
    NextWrapping,
    Bend(i8),
    WidenStrips(i8),
    NextGlyphs,
    NextColors,
    NextFinish,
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
    hint: Option<Hint>,
    applies: When,
    actions: &'static [(Key, Action)],
}

pub fn bindings(situation: KeyContext) -> impl Iterator<Item = &'static Binding> + Clone {
    BINDINGS.iter().filter(move |binding| binding.applies.holds(&situation))
}

pub fn action(key: Key, situation: KeyContext) -> Option<Action> {
    let actions = bindings(situation).flat_map(|binding| binding.actions);
    actions.copied().find(|&(bound, _)| bound == key).map(|(_, action)| action)
}

/// Every binding, under the name of where it works, the widest first.
pub fn by_place() -> Vec<(&'static str, Vec<&'static Binding>)> {
    let mut places: Vec<(&str, Vec<_>)> = Vec::new();
    for binding in BINDINGS {
        match places.iter_mut().find(|(name, _)| *name == binding.applies.name) {
            Some((_, bindings)) => bindings.push(binding),
            None => places.push((binding.applies.name, vec![binding])),
        }
    }
    places.sort_by_key(|(name, _)| !name.starts_with("any"));
    places
}
