//! The one table of keys, from which the hint line and the help are written too.

use super::gallery::Browse;
use super::input::Key::{
    self, BackTab, Char, Down, Enter, Escape, Left, PageDown, PageUp, Right, Tab, Up,
};
use crate::motion::{Control, StandardView};
use crate::scene::Mode;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Action {
    /// With 1 or -1 for the way.
    Push(Control, f32),
    Browse(Browse),
    /// With 1 or -1 for the way.
    Select(i8),
    Activate,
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

/// What the arrow keys are doing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Activity {
    Moving(Mode),
    Browsing,
    /// Leading a rig by one of its points.
    Holding,
}

impl Activity {
    pub fn name(self) -> &'static str {
        match self {
            Self::Moving(mode) => mode.name(),
            Self::Browsing => "gallery",
            Self::Holding => "holding",
        }
    }
}

/// All that decides which keys work.
#[derive(Clone, Copy, Debug)]
pub struct Situation {
    pub activity: Activity,
    /// Hotspots or rig points.
    pub has_targets: bool,
    pub has_selection: bool,
    pub has_wall: bool,
    pub has_strips: bool,
    pub can_go_back: bool,
}

/// Keys that belong together.
pub struct Binding {
    /// As the help writes them, in ASCII.
    pub keys: &'static str,
    pub purpose: &'static str,
    /// The shorter keys and purpose for the hint line, if it belongs there.
    pub hint: Option<(&'static str, &'static str)>,
    applies: When,
    actions: &'static [(Key, Action)],
}

type When = fn(&Situation) -> bool;

const ALWAYS: When = |_| true;
const MOVING: When = |now| matches!(now.activity, Activity::Moving(_));
const ORBITING: When = |now| now.activity == Activity::Moving(Mode::Orbit);
const ON_FOOT: When = |now| matches!(now.activity, Activity::Moving(Mode::Walk | Mode::Fly));
const LOOKING: When = |now| now.activity == Activity::Moving(Mode::Look);
const IN_SPACE: When = |now| MOVING(now) && !LOOKING(now);
const BROWSING: When = |now| now.activity == Activity::Browsing;
const HOLDING: When = |now| now.activity == Activity::Holding;

/// `push!(Control: keys for less => keys for more; ...)`
macro_rules! push {
    ($($control:ident: $($less:expr),+ => $($more:expr),+);+) => {
        &[$($(($less, Action::Push(Control::$control, -1.0)),)+ $(($more, Action::Push(Control::$control, 1.0)),)+)+]
    };
}

const fn bind(
    applies: When,
    keys: &'static str,
    purpose: &'static str,
    actions: &'static [(Key, Action)],
) -> Binding {
    Binding { keys, purpose, hint: None, applies, actions }
}

impl Binding {
    const fn hint(self, keys: &'static str, purpose: &'static str) -> Self {
        Self { hint: Some((keys, purpose)), ..self }
    }
}

/// In the order of the help, and of the hint line.
#[rustfmt::skip]
const BINDINGS: &[Binding] = &[
    bind(ORBITING, "Left Right  h l", "turn", push!(Turn: Left, Char('h') => Right, Char('l'))).hint("arrows", "orbit"),
    bind(ORBITING, "Up Down  k j", "tilt", push!(Tilt: Up, Char('k'), PageUp => Down, Char('j'), PageDown)),
    bind(ON_FOOT, "Up Down  k j  w s", "forward, back", push!(Advance: Down, Char('j'), Char('s') => Up, Char('k'), Char('w'))).hint("arrows", "move"),
    bind(ON_FOOT, "Left Right  h l", "turn", push!(Turn: Left, Char('h') => Right, Char('l'))),
    bind(LOOKING, "Left Right  h l  a d", "scroll", push!(Turn: Left, Char('h'), Char('a') => Right, Char('l'), Char('d'))).hint("arrows", "look"),
    bind(LOOKING, "Up Down  k j  w s", "look up, down", push!(Tilt: Down, Char('j'), Char('s'), PageDown => Up, Char('k'), Char('w'), PageUp)),

    bind(BROWSING, "Left Right  h l", "previous, next", &[
        (Left, Action::Browse(Browse::Item(-1))), (Char('h'), Action::Browse(Browse::Item(-1))), (BackTab, Action::Browse(Browse::Item(-1))),
        (Right, Action::Browse(Browse::Item(1))), (Char('l'), Action::Browse(Browse::Item(1))), (Tab, Action::Browse(Browse::Item(1))),
    ]).hint("Left Right", "choose"),
    bind(BROWSING, "Enter", "open", &[(Enter, Action::Activate)]).hint("Enter", "open"),
    bind(BROWSING, "PgUp PgDn", "a page", &[(PageUp, Action::Browse(Browse::Page(-1))), (PageDown, Action::Browse(Browse::Page(1)))]),

    bind(HOLDING, "arrows  h j k l", "lead the point", push!(Sidestep: Left, Char('h'), Char('a') => Right, Char('l'), Char('d'); Rise: Down, Char('j'), Char('s') => Up, Char('k'), Char('w'))).hint("arrows", "pull"),
    bind(HOLDING, "PgUp PgDn", "away, nearer", push!(Advance: PageDown => PageUp)),
    bind(HOLDING, "Enter", "let go", &[(Enter, Action::Activate)]).hint("Enter", "let go"),

    bind(|now| now.has_targets, "Tab  Shift-Tab", "select", &[(Tab, Action::Select(1)), (BackTab, Action::Select(-1))]).hint("Tab", "select"),
    bind(|now| now.has_selection && MOVING(now), "Enter", "open or grab", &[(Enter, Action::Activate)]).hint("Enter", "open or grab"),
    bind(|now| now.can_go_back, "Esc", "back", &[(Escape, Action::Back)]).hint("Esc", "back"),

    bind(ORBITING, "w a s d", "pan", push!(Sidestep: Char('a') => Char('d'); Rise: Char('s') => Char('w'))).hint("wasd", "pan"),
    bind(ON_FOOT, "a d", "sidestep", push!(Sidestep: Char('a') => Char('d'))).hint("a d", "sidestep"),
    bind(ON_FOOT, "PgUp PgDn", "look up, down", push!(Tilt: PageDown => PageUp)).hint("PgUp PgDn", "look"),
    bind(|now| now.has_strips, ", .", "curvature", &[(Char(','), Action::Bend(-1)), (Char('.'), Action::Bend(1))]).hint(", .", "bend"),
    bind(|now| now.has_strips, "< >", "strip width", &[(Char('<'), Action::WidenStrips(-1)), (Char('>'), Action::WidenStrips(1))]).hint("< >", "width"),
    bind(MOVING, "+ -", "zoom", push!(Zoom: Char('-'), Char('_') => Char('+'), Char('='))).hint("+ -", "zoom"),
    bind(|now| now.has_wall, "p", "cylinder or strips", &[(Char('p'), Action::NextWrapping)]).hint("p", "wrapping"),
    bind(MOVING, "[ ]", "roll", push!(Roll: Char('[') => Char(']'))),
    bind(MOVING, "Space", "spin or pause", &[(Char(' '), Action::SpinOrPause)]).hint("Space", "spin"),
    bind(MOVING, "0", "reset the view", &[(Char('0'), Action::Reset)]),
    bind(MOVING, "1 3 7 9", "front, right, top, iso", &[
        (Char('1'), Action::ShowFrom(StandardView::Front)), (Char('3'), Action::ShowFrom(StandardView::Right)),
        (Char('7'), Action::ShowFrom(StandardView::Top)), (Char('9'), Action::ShowFrom(StandardView::Iso)),
    ]),
    bind(IN_SPACE, "5", "orthographic", &[(Char('5'), Action::ToggleOrthographic)]),
    bind(IN_SPACE, "m", "orbit, walk or fly", &[(Char('m'), Action::NextMode)]).hint("m", "mode"),
    bind(MOVING, "f", "follow the pointer", &[(Char('f'), Action::TogglePointerSteering)]),
    bind(ALWAYS, "g", "next glyphs", &[(Char('g'), Action::NextGlyphs)]).hint("g", "glyphs"),
    bind(ALWAYS, "c", "next colours", &[(Char('c'), Action::NextColors)]).hint("c", "colours"),
    bind(IN_SPACE, "v", "wireframe, normals", &[(Char('v'), Action::NextFinish)]).hint("v", "surface"),
    bind(ALWAYS, "i", "sidebar", &[(Char('i'), Action::ToggleSidebar)]),
    bind(ALWAYS, "Ctrl-Z", "suspend", &[(Key::Control('z'), Action::Suspend)]),
    bind(ALWAYS, "?", "help", &[(Char('?'), Action::ToggleHelp)]),
    bind(ALWAYS, "q  Ctrl-C", "quit", &[(Char('q'), Action::Quit), (Key::Control('c'), Action::Quit)]),
];

pub fn bindings(situation: Situation) -> impl Iterator<Item = &'static Binding> + Clone {
    BINDINGS.iter().filter(move |binding| (binding.applies)(&situation))
}

pub fn action(key: Key, situation: Situation) -> Option<Action> {
    let actions = bindings(situation).flat_map(|binding| binding.actions);
    actions.copied().find(|&(bound, _)| bound == key).map(|(_, action)| action)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_key_has_two_meanings_at_once() {
        let moving = [Mode::Orbit, Mode::Walk, Mode::Fly, Mode::Look].map(Activity::Moving);
        for activity in moving.into_iter().chain([Activity::Browsing, Activity::Holding]) {
            let has_targets = activity != Activity::Browsing;
            let situation = Situation {
                activity,
                has_targets,
                has_selection: true,
                has_wall: true,
                has_strips: true,
                can_go_back: true,
            };
            for &(key, bound) in bindings(situation).flat_map(|binding| binding.actions) {
                assert_eq!(action(key, situation), Some(bound), "{key:?} in {activity:?}");
            }
        }
    }
}
