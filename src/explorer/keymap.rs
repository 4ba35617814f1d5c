//! The one table of keys, from which the hint line and the help are written too.

use super::gallery::Browse;
use super::input::Key::{
    self, BackTab, Char, Down, Enter, Escape, Left, PageDown, PageUp, Right, Tab, Up,
};
use super::tools::{self, crosshair, keep, parts, section, survey};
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
    Tool(tools::Action),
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
    /// Moving the crosshair.
    Aiming,
    /// Choosing among the parts.
    Listing,
}

impl Activity {
    pub fn name(self) -> &'static str {
        match self {
            Self::Moving(mode) => mode.name(),
            Self::Browsing => "gallery",
            Self::Holding => "holding",
            Self::Aiming => "measure",
            Self::Listing => "parts",
        }
    }
}

/// All that decides which keys work.
#[derive(Clone, Copy, Debug)]
pub struct Situation {
    pub activity: Activity,
    pub is_model: bool,
    pub has_section: bool,
    pub shows_flaws: bool,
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
    hint: Option<Hint>,
    applies: When,
    actions: &'static [(Key, Action)],
}

/// A binding's shorter form, for the hint line.
#[derive(Clone, Copy)]
pub struct Hint {
    pub keys: &'static str,
    pub purpose: &'static str,
    actions: &'static [(Key, Action)],
}

impl Hint {
    /// With a space before, between and after.
    fn width(&self) -> usize {
        self.keys.len() + self.purpose.len() + 3
    }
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
const AIMING: When = |now| now.activity == Activity::Aiming;
const LISTING: When = |now| now.activity == Activity::Listing;
/// Whether there is a camera to zoom and to set.
const VIEWING: When = |now| MOVING(now) || AIMING(now) || LISTING(now);
const SOLID: When = |now| VIEWING(now) && !LOOKING(now);
const WORKING: When = |now| now.is_model && VIEWING(now);

/// `tool!(Kind(module): keys => action; ...)`
macro_rules! tool {
    ($kind:ident($module:ident): $($($key:expr),+ => $action:expr);+) => {{
        use $module::Action::*;
        &[$($(($key, Action::Tool(tools::Action::$kind($action))),)+)+]
    }};
}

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
        Self { hint: Some(Hint { keys, purpose, actions: self.actions }), ..self }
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

    bind(AIMING, "arrows  h j k l", "move the crosshair", tool!(Crosshair(crosshair):
        Left, Char('h') => Move(-1, 0); Right, Char('l') => Move(1, 0); Up, Char('k') => Move(0, -1); Down, Char('j') => Move(0, 1)
    )).hint("arrows", "aim"),
    bind(AIMING, "Enter", "mark A, then B", tool!(Crosshair(crosshair): Enter => Mark)).hint("Enter", "mark"),
    bind(AIMING, "o", "orbit this spot", tool!(Crosshair(crosshair): Char('o') => Centre)).hint("o", "centre"),
    bind(AIMING, "w a s d", "turn", push!(Turn: Char('a') => Char('d'); Tilt: Char('w') => Char('s'))).hint("wasd", "turn"),

    bind(LISTING, "Up Down  k j", "choose", tool!(Parts(parts): Up, Char('k') => Move(-1); Down, Char('j') => Move(1))).hint("Up Down", "choose"),
    bind(LISTING, "PgUp PgDn", "ten at a time", tool!(Parts(parts): PageUp => Move(-10); PageDown => Move(10))),
    bind(LISTING, "Space", "hide or show", tool!(Parts(parts): Char(' ') => HideOrShow)).hint("Space", "hide"),
    bind(LISTING, "Enter", "alone, or all", tool!(Parts(parts): Enter => Isolate)).hint("Enter", "alone or all"),
    bind(LISTING, "Left Right  h l", "turn", push!(Turn: Left, Char('h') => Right, Char('l'))),

    bind(|now| WORKING(now) && now.has_section, ", .", "move the cut", tool!(Section(section): Char(',') => Move(-10); Char('.') => Move(10))).hint(", .", "move cut"),
    bind(|now| WORKING(now) && now.has_section, "< >", "move it a little", tool!(Section(section): Char('<') => Move(-1); Char('>') => Move(1))),
    bind(|now| WORKING(now) && now.shows_flaws, "Tab  Shift-Tab", "go to a flaw", tool!(Survey(survey): Tab => Visit(1); BackTab => Visit(-1))).hint("Tab", "next flaw"),
    bind(|now| now.has_targets && !now.is_model && (MOVING(now) || HOLDING(now)), "Tab  Shift-Tab", "select", &[(Tab, Action::Select(1)), (BackTab, Action::Select(-1))]).hint("Tab", "select"),
    bind(|now| now.has_selection && MOVING(now), "Enter", "open or grab", &[(Enter, Action::Activate)]).hint("Enter", "open or grab"),
    bind(|now| now.can_go_back, "Esc", "back", &[(Escape, Action::Back)]).hint("Esc", "back"),

    bind(|now| now.is_model && (MOVING(now) || AIMING(now)), "x", "pick and measure", tool!(Crosshair(crosshair): Char('x') => Toggle)).hint("x", "measure"),
    bind(|now| !now.is_model && (IN_SPACE(now) || AIMING(now)), "x", "pick and measure", tool!(Crosshair(crosshair): Char('x') => Toggle)),
    bind(WORKING, "/", "cut along x, y, z", tool!(Section(section): Char('/') => NextAxis)).hint("/", "cut"),
    bind(WORKING, "e", "show flaws", tool!(Survey(survey): Char('e') => ToggleFlaws)).hint("e", "flaws"),
    bind(WORKING, "p", "list the parts", tool!(Parts(parts): Char('p') => Toggle)).hint("p", "parts"),
    bind(|now| now.is_model && IN_SPACE(now), "m", "orbit, walk or fly", &[(Char('m'), Action::NextMode)]).hint("m", "mode"),

    bind(ORBITING, "w a s d", "pan", push!(Sidestep: Char('a') => Char('d'); Rise: Char('s') => Char('w'))).hint("wasd", "pan"),
    bind(ON_FOOT, "a d", "sidestep", push!(Sidestep: Char('a') => Char('d'))).hint("a d", "sidestep"),
    bind(ON_FOOT, "PgUp PgDn", "look up, down", push!(Tilt: PageDown => PageUp)).hint("PgUp PgDn", "look"),
    bind(|now| now.has_strips, ", .", "curvature", &[(Char(','), Action::Bend(-1)), (Char('.'), Action::Bend(1))]).hint(", .", "bend"),
    bind(|now| now.has_strips, "< >", "strip width", &[(Char('<'), Action::WidenStrips(-1)), (Char('>'), Action::WidenStrips(1))]).hint("< >", "width"),
    bind(VIEWING, "+ -", "zoom", push!(Zoom: Char('-'), Char('_') => Char('+'), Char('='))).hint("+ -", "zoom"),
    bind(|now| now.has_wall, "p", "cylinder or strips", &[(Char('p'), Action::NextWrapping)]).hint("p", "wrapping"),
    bind(MOVING, "[ ]", "roll", push!(Roll: Char('[') => Char(']'))),
    bind(MOVING, "Space", "spin or pause", &[(Char(' '), Action::SpinOrPause)]).hint("Space", "spin"),
    bind(VIEWING, "0", "reset the view", &[(Char('0'), Action::Reset)]),
    bind(VIEWING, "1 3 7 9", "front, right, top, iso", &[
        (Char('1'), Action::ShowFrom(StandardView::Front)), (Char('3'), Action::ShowFrom(StandardView::Right)),
        (Char('7'), Action::ShowFrom(StandardView::Top)), (Char('9'), Action::ShowFrom(StandardView::Iso)),
    ]),
    bind(SOLID, "5", "orthographic", &[(Char('5'), Action::ToggleOrthographic)]),
    bind(|now| !now.is_model && IN_SPACE(now), "m", "orbit, walk or fly", &[(Char('m'), Action::NextMode)]).hint("m", "mode"),
    bind(MOVING, "f", "follow the pointer", &[(Char('f'), Action::TogglePointerSteering)]),
    bind(ALWAYS, "g", "next glyphs", &[(Char('g'), Action::NextGlyphs)]).hint("g", "glyphs"),
    bind(ALWAYS, "c", "next colours", &[(Char('c'), Action::NextColors)]).hint("c", "colours"),
    bind(SOLID, "v", "wireframe, normals", &[(Char('v'), Action::NextFinish)]).hint("v", "surface"),
    bind(VIEWING, "t", "save a picture", tool!(Keep(keep): Char('t') => SavePicture)).hint("t", "save"),
    bind(VIEWING, "r", "the render command", tool!(Keep(keep): Char('r') => ToggleCommand)).hint("r", "command"),
    bind(ALWAYS, "i", "sidebar", &[(Char('i'), Action::ToggleSidebar)]),
    bind(ALWAYS, "Ctrl-Z", "suspend", &[(Key::Control('z'), Action::Suspend)]),
    bind(ALWAYS, "?", "help", &[(Char('?'), Action::ToggleHelp)]).hint("?", "help"),
    bind(ALWAYS, "q  Ctrl-C", "quit", &[(Char('q'), Action::Quit), (Key::Control('c'), Action::Quit)]).hint("q", "quit"),
];

pub fn bindings(situation: Situation) -> impl Iterator<Item = &'static Binding> + Clone {
    BINDINGS.iter().filter(move |binding| (binding.applies)(&situation))
}

pub fn action(key: Key, situation: Situation) -> Option<Action> {
    let actions = bindings(situation).flat_map(|binding| binding.actions);
    actions.copied().find(|&(bound, _)| bound == key).map(|(_, action)| action)
}

/// Those that fit a line, each with its first column. The last two, help and quit, are always there.
pub fn hints(situation: Situation, width: u16) -> impl Iterator<Item = (usize, Hint)> {
    let all = bindings(situation).filter_map(|binding| binding.hint);
    let optional = all.clone().count().saturating_sub(2);
    let essential = all.clone().skip(optional);
    let mut room = usize::from(width).saturating_sub(essential.clone().map(|it| it.width()).sum());
    let fitting = all
        .take(optional)
        .take_while(move |hint| room.checked_sub(hint.width()).map(|left| room = left).is_some());
    fitting
        .chain(essential)
        .scan(0, |column, hint| Some((std::mem::replace(column, *column + hint.width()), hint)))
}

/// What a click on the hint line does. Of two keys, the first is meant only by a click on it.
pub fn clicked(column: u16, situation: Situation, width: u16) -> Option<Action> {
    let column = usize::from(column);
    let (first, hint) =
        hints(situation, width).find(|(first, hint)| column < first + hint.width())?;
    let is_on_second = hint.keys.find(' ').is_some_and(|gap| column > first + gap + 1);
    let (_, action) = if is_on_second { hint.actions.last() } else { hint.actions.first() }?;
    Some(*action)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_key_has_two_meanings_at_once() {
        let moving = [Mode::Orbit, Mode::Walk, Mode::Fly, Mode::Look].map(Activity::Moving);
        let others = [Activity::Browsing, Activity::Holding, Activity::Aiming, Activity::Listing];
        let cases = moving.into_iter().chain(others).flat_map(|it| [(it, false), (it, true)]);
        for (activity, is_model) in cases {
            let has_targets = activity != Activity::Browsing;
            let situation = Situation {
                is_model,
                has_section: true,
                shows_flaws: true,
                activity,
                has_targets,
                has_selection: true,
                has_wall: !is_model,
                has_strips: !is_model,
                can_go_back: true,
            };
            for &(key, bound) in bindings(situation).flat_map(|binding| binding.actions) {
                assert_eq!(action(key, situation), Some(bound), "{key:?} in {activity:?}");
            }
        }
    }
}
