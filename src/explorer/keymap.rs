//! The one table of keys, from which the hint line and the help are written too.

use super::input::Key::{self, Char, Down, Escape, Left, PageDown, PageUp, Right, Up};
use crate::motion::{Control, StandardView};
use crate::scene::Mode;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Action {
    /// With 1 or -1 for the way.
    Push(Control, f32),
    Reset,
    ShowFrom(StandardView),
    ToggleOrthographic,
    SpinOrPause,
    NextMode,
    NextGlyphs,
    NextColors,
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
    /// The shorter keys and purpose for the hint line, if it belongs there.
    pub hint: Option<(&'static str, &'static str)>,
    modes: &'static [Mode],
    actions: &'static [(Key, Action)],
}

const ORBIT: &[Mode] = &[Mode::Orbit];
const ON_FOOT: &[Mode] = &[Mode::Walk, Mode::Fly];
const LOOK: &[Mode] = &[Mode::Look];
const IN_SPACE: &[Mode] = &[Mode::Orbit, Mode::Walk, Mode::Fly];
const ANYWHERE: &[Mode] = &[Mode::Orbit, Mode::Walk, Mode::Fly, Mode::Look];

/// `push!(Control: keys for less / keys for more)`
macro_rules! push {
    ($($control:ident: $($less:expr),+ => $($more:expr),+);+) => {
        &[$($(($less, Action::Push(Control::$control, -1.0)),)+ $(($more, Action::Push(Control::$control, 1.0)),)+)+]
    };
}

const fn bind(
    modes: &'static [Mode],
    keys: &'static str,
    purpose: &'static str,
    actions: &'static [(Key, Action)],
) -> Binding {
    Binding { keys, purpose, hint: None, modes, actions }
}

impl Binding {
    const fn hint(self, keys: &'static str, purpose: &'static str) -> Self {
        Self { hint: Some((keys, purpose)), ..self }
    }
}

/// In the order of the help, and of the hint line.
#[rustfmt::skip]
const BINDINGS: &[Binding] = &[
    bind(ORBIT, "Left Right  h l", "turn", push!(Turn: Left, Char('h') => Right, Char('l'))).hint("arrows", "orbit"),
    bind(ORBIT, "Up Down  k j", "tilt", push!(Tilt: Up, Char('k'), PageUp => Down, Char('j'), PageDown)),
    bind(ORBIT, "w a s d", "pan", push!(Sidestep: Char('a') => Char('d'); Rise: Char('s') => Char('w'))).hint("wasd", "pan"),

    bind(ON_FOOT, "Up Down  k j  w s", "forward, back", push!(Advance: Down, Char('j'), Char('s') => Up, Char('k'), Char('w'))).hint("arrows", "move"),
    bind(ON_FOOT, "Left Right  h l", "turn", push!(Turn: Left, Char('h') => Right, Char('l'))),
    bind(ON_FOOT, "a d", "sidestep", push!(Sidestep: Char('a') => Char('d'))).hint("a d", "sidestep"),
    bind(ON_FOOT, "PgUp PgDn", "look up, down", push!(Tilt: PageDown => PageUp)).hint("PgUp PgDn", "look"),

    bind(LOOK, "Left Right  h l  a d", "scroll", push!(Turn: Left, Char('h'), Char('a') => Right, Char('l'), Char('d'))).hint("arrows", "look"),
    bind(LOOK, "Up Down  k j  w s", "look up, down", push!(Tilt: Down, Char('j'), Char('s'), PageDown => Up, Char('k'), Char('w'), PageUp)),

    bind(ANYWHERE, "+ -", "zoom", push!(Zoom: Char('-'), Char('_') => Char('+'), Char('='))).hint("+ -", "zoom"),
    bind(ANYWHERE, "[ ]", "roll", push!(Roll: Char('[') => Char(']'))),
    bind(ANYWHERE, "Space", "spin or pause", &[(Char(' '), Action::SpinOrPause)]).hint("Space", "spin"),
    bind(ANYWHERE, "0", "reset the view", &[(Char('0'), Action::Reset)]),
    bind(ANYWHERE, "1 3 7 9", "front, right, top, iso", &[
        (Char('1'), Action::ShowFrom(StandardView::Front)), (Char('3'), Action::ShowFrom(StandardView::Right)),
        (Char('7'), Action::ShowFrom(StandardView::Top)), (Char('9'), Action::ShowFrom(StandardView::Iso)),
    ]),
    bind(IN_SPACE, "5", "orthographic", &[(Char('5'), Action::ToggleOrthographic)]),
    bind(IN_SPACE, "m", "orbit, walk or fly", &[(Char('m'), Action::NextMode)]).hint("m", "mode"),
    bind(ANYWHERE, "g", "next glyphs", &[(Char('g'), Action::NextGlyphs)]).hint("g", "glyphs"),
    bind(ANYWHERE, "c", "next colours", &[(Char('c'), Action::NextColors)]).hint("c", "colours"),
    bind(ANYWHERE, "i", "sidebar", &[(Char('i'), Action::ToggleSidebar)]),
    bind(ANYWHERE, "Esc", "back", &[(Escape, Action::Back)]),
    bind(ANYWHERE, "Ctrl-Z", "suspend", &[(Key::Control('z'), Action::Suspend)]),
    bind(ANYWHERE, "?", "help", &[(Char('?'), Action::ToggleHelp)]),
    bind(ANYWHERE, "q  Ctrl-C", "quit", &[(Char('q'), Action::Quit), (Key::Control('c'), Action::Quit)]),
];

pub fn bindings(mode: Mode) -> impl Iterator<Item = &'static Binding> + Clone {
    BINDINGS.iter().filter(move |binding| binding.modes.contains(&mode))
}

pub fn action(key: Key, mode: Mode) -> Option<Action> {
    let actions = bindings(mode).flat_map(|binding| binding.actions);
    actions.copied().find(|&(bound, _)| bound == key).map(|(_, action)| action)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_key_has_two_meanings_at_once() {
        for &mode in ANYWHERE {
            for &(key, bound) in bindings(mode).flat_map(|binding| binding.actions) {
                assert_eq!(action(key, mode), Some(bound), "{key:?} in {mode:?}");
            }
        }
    }
}
