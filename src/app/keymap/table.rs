//! The table of every key binding. Each key maps to an [`Action`], which the explorer carries out.

use super::binding::when::*;
use super::binding::{Action, Binding, Hint, Topic, When};
use crate::gallery::Browse;
use crate::input::Key::{
    self, BackTab, Backspace, Char, Down, End, Enter, Escape, Home, Left, PageDown, PageUp, Right,
    Tab, Up,
};
use crate::view::{Control, StandardView};

/// Binds keys to a tool's methods: `tool!(tool: keys => method(arguments); ...)`.
macro_rules! tool {
    ($tool:ident: $($($key:expr),+ => $method:ident $arguments:tt);+) => {
        &[$($(($key, tool!(@call $tool $method $arguments)),)+)+]
    };
    (@call $tool:ident $method:ident ($($argument:expr),*)) => {
        Action::Tool(|tools, context| tools.$tool.$method(context, $($argument),*))
    };
}

/// Binds keys to axes of motion: `motion!(Control: keys for less => keys for more; ...)`.
macro_rules! motion {
    ($($control:ident: $($less:expr),+ => $($more:expr),+);+) => {
        &[$($(($less, Action::Move(Control::$control, -1.0)),)+ $(($more, Action::Move(Control::$control, 1.0)),)+)+]
    };
}

const fn bind(
    applies: When,
    keys: &'static str,
    purpose: &'static str,
    actions: &'static [(Key, Action)],
) -> Binding {
    Binding { keys, purpose, topic: Topic::of(actions), hint: None, applies, actions }
}

/// Describes a mouse gesture for the help. Gestures are not looked up in this table.
const fn mouse(applies: When, gesture: &'static str, purpose: &'static str) -> Binding {
    bind(applies, gesture, purpose, &[])
}

impl Binding {
    const fn under(self, topic: Topic) -> Self {
        Self { topic, ..self }
    }

    const fn hint(self, keys: &'static str, purpose: &'static str) -> Self {
        Self { hint: Some(Hint { keys, purpose, actions: self.actions }), ..self }
    }
}

/// The bindings are in the order of the help, and of the hint line.
#[rustfmt::skip]
pub const BINDINGS: &[Binding] = &[
    bind(ORBITING, "Left Right  h l", "turn", motion!(Turn: Left, Char('h') => Right, Char('l'))).hint("arrows", "orbit"),
    bind(ORBITING, "Up Down  k j", "tilt", motion!(Tilt: Up, Char('k'), PageUp => Down, Char('j'), PageDown)),
    bind(ON_FOOT, "Up Down  k j  w s", "forward, back", motion!(Advance: Down, Char('j'), Char('s') => Up, Char('k'), Char('w'))).hint("arrows", "move"),
    bind(ON_FOOT, "Left Right  h l", "turn", motion!(Turn: Left, Char('h') => Right, Char('l'))),
    bind(LOOKING, "Left Right  h l  a d", "scroll", motion!(Turn: Left, Char('h'), Char('a') => Right, Char('l'), Char('d'))).hint("arrows", "look"),
    bind(LOOKING, "Up Down  k j  w s", "look up, down", motion!(Tilt: Down, Char('j'), Char('s'), PageDown => Up, Char('k'), Char('w'), PageUp)),

    bind(BROWSING, "Left Right  h l", "previous, next", &[
        (Left, Action::Browse(Browse::Item(-1))), (Char('h'), Action::Browse(Browse::Item(-1))), (BackTab, Action::Browse(Browse::Item(-1))),
        (Right, Action::Browse(Browse::Item(1))), (Char('l'), Action::Browse(Browse::Item(1))), (Tab, Action::Browse(Browse::Item(1))),
        (Char('N'), Action::Browse(Browse::Item(-1))), (Char('n'), Action::Browse(Browse::Item(1))),
    ]).hint("Left Right", "choose"),
    bind(BROWSING, "Enter", "open", &[(Enter, Action::Activate)]).hint("Enter", "open"),
    bind(BROWSING, "PgUp PgDn", "a page", &[(PageUp, Action::Browse(Browse::Page(-1))), (PageDown, Action::Browse(Browse::Page(1)))]),
    bind(BROWSING, "Home End", "first, last", &[(Home, Action::Browse(Browse::First)), (End, Action::Browse(Browse::Last))]),
    bind(BROWSING, "/", "filter by name", &[(Char('/'), Action::Browse(Browse::Filter))]).hint("/", "filter"),

    bind(FILTERING, "Backspace", "erase", &[(Backspace, Action::Browse(Browse::Erase)), (Key::Control('h'), Action::Browse(Browse::Erase))]),
    bind(FILTERING, "Left Right  Home End", "choose", &[
        (Left, Action::Browse(Browse::Item(-1))), (BackTab, Action::Browse(Browse::Item(-1))), (PageUp, Action::Browse(Browse::Page(-1))), (Home, Action::Browse(Browse::First)),
        (Right, Action::Browse(Browse::Item(1))), (Tab, Action::Browse(Browse::Item(1))), (PageDown, Action::Browse(Browse::Page(1))), (End, Action::Browse(Browse::Last)),
    ]).hint("Left Right", "choose"),
    bind(FILTERING, "Enter", "open", &[(Enter, Action::Activate)]).hint("Enter", "open"),
    bind(FILTERING, "Esc", "show all", &[(Escape, Action::Browse(Browse::Unfilter))]).hint("Esc", "show all"),
    bind(FILTERING, "Ctrl-C", "quit", &[(Key::Control('c'), Action::Quit)]),

    bind(HOLDING, "arrows  h j k l", "lead the point", motion!(Strafe: Left, Char('h'), Char('a') => Right, Char('l'), Char('d'); Rise: Down, Char('j'), Char('s') => Up, Char('k'), Char('w'))).hint("arrows", "pull"),
    bind(HOLDING, "PgUp PgDn", "away, nearer", motion!(Advance: PageDown => PageUp)),
    bind(HOLDING, "Enter", "let go", &[(Enter, Action::Activate)]).hint("Enter", "let go"),

    bind(CAN_GO_BACK, "Esc", "back", &[(Escape, Action::Back)]).hint("Esc", "back"),

    bind(AIMING, "arrows  h j k l", "move the crosshair", tool!(crosshair:
        Left, Char('h') => step(-1.0, 0.0); Right, Char('l') => step(1.0, 0.0); Up, Char('k') => step(0.0, -1.0); Down, Char('j') => step(0.0, 1.0)
    )).hint("arrows", "aim"),
    bind(AIMING, "Enter", "mark A, then B", tool!(crosshair: Enter => mark())).hint("Enter", "mark"),
    bind(AIMING_AT_FACES, "Tab  Shift-Tab", "go to a hole", tool!(crosshair: Tab => visit_circle(1); BackTab => visit_circle(-1))).hint("Tab", "hole"),
    bind(AIMING, "o", "orbit this spot", tool!(crosshair: Char('o') => centre())).hint("o", "centre"),
    bind(AIMING, "w a s d", "turn", motion!(Turn: Char('a') => Char('d'); Tilt: Char('w') => Char('s'))).hint("wasd", "turn"),

    bind(LISTING, "Up Down  k j", "choose", tool!(parts: Up, Char('k') => step(-1); Down, Char('j') => step(1))).hint("Up Down", "choose"),
    bind(LISTING, "PgUp PgDn", "ten at a time", tool!(parts: PageUp => step(-10); PageDown => step(10))),
    bind(LISTING, "Space", "hide or show", tool!(parts: Char(' ') => hide_or_show())).hint("Space", "hide"),
    bind(LISTING, "Enter", "alone, or all", tool!(parts: Enter => isolate())).hint("Enter", "alone or all"),
    bind(LISTING, "Left Right  h l", "turn", motion!(Turn: Left, Char('h') => Right, Char('l'))),

    bind(CUT_SOLID, ", .", "move the cut", tool!(section: Char(',') => step(-10); Char('.') => step(10))).hint(", .", "move cut"),
    bind(CUT_SOLID, "< >", "move it a little", tool!(section: Char('<') => step(-1); Char('>') => step(1))),
    bind(CUT_LAYERS, ", .", "a layer down, up", tool!(section: Char(',') => step(-10); Char('.') => step(10))).hint(", .", "layer"),
    bind(CUT_LAYERS, "< >", "ten layers", tool!(section: Char('<') => step(-1); Char('>') => step(1))),
    bind(FLAWS, "Tab  Shift-Tab", "go to a flaw", tool!(flaws: Tab => visit_next(1); BackTab => visit_next(-1))).hint("Tab", "next flaw"),
    bind(STEPPING, "n N", "next, previous file", &[(Char('N'), Action::Step(-1)), (Char('n'), Action::Step(1))]).hint("N n", "file"),
    bind(BESIDE_FILES, "n N", "next, previous file", &[(Char('N'), Action::Step(-1)), (Char('n'), Action::Step(1))]),
    bind(COMPARING, "z", "map, each file, both", tool!(comparison: Char('z') => show_next())).hint("z", "switch"),
    bind(SPOTS, "Tab  Shift-Tab", "go to a worst spot", tool!(spots: Tab => visit_next(1); BackTab => visit_next(-1))).hint("Tab", "next spot"),
    bind(CAMERAS, "Tab  Shift-Tab", "look through a camera", tool!(cameras: Tab => visit_next(1); BackTab => visit_next(-1))).hint("Tab", "next camera"),
    bind(TARGETS, "Tab  Shift-Tab", "select", &[(Tab, Action::Select(1)), (BackTab, Action::Select(-1))]).hint("Tab", "select"),
    bind(SELECTED, "Enter", "open or grab", &[(Enter, Action::Activate)]).hint("Enter", "open or grab"),

    bind(WITH_FIELDS, "b", "colour by a field", &[(Char('b'), Action::NextField)]).hint("b", "field"),
    bind(UNLISTED_MODEL, "x", "pick and measure", tool!(crosshair: Char('x') => toggle())).hint("x", "measure"),
    bind(UNLISTED_WORLD, "x", "pick and measure", tool!(crosshair: Char('x') => toggle())),
    bind(AMONG_PARTS, "/", "cut along x, y, z", tool!(section: Char('/') => next_axis())),
    bind(AMONG_PARTS, "p", "list the parts", tool!(parts: Char('p') => toggle())),
    bind(IN_MODEL, "/", "cut along x, y, z", tool!(section: Char('/') => next_axis())).hint("/", "cut"),
    bind(WITH_FACES, "e", "show flaws", tool!(flaws: Char('e') => toggle())).hint("e", "flaws"),
    bind(IN_MODEL, "p", "list the parts", tool!(parts: Char('p') => toggle())).hint("p", "parts"),
    bind(MOVING_IN_MODEL, "m", "orbit, walk or fly", &[(Char('m'), Action::NextMode)]).hint("m", "mode"),
    bind(WITHOUT_FIELDS, "b", "overhang, thickness", &[(Char('b'), Action::NextField)]).hint("b", "overhang"),
    bind(MOVING_IN_MODEL, "u", "next up axis", &[(Char('u'), Action::NextUp)]),

    bind(ORBITING, "w a s d", "pan", motion!(Strafe: Char('a') => Char('d'); Rise: Char('s') => Char('w'))).hint("wasd", "pan"),
    bind(ON_FOOT, "a d", "sidestep", motion!(Strafe: Char('a') => Char('d'))).hint("a d", "sidestep"),
    bind(ON_FOOT, "PgUp PgDn", "look up, down", motion!(Tilt: PageDown => PageUp)).hint("PgUp PgDn", "look"),
    bind(STRIPS, ", .", "curvature", &[(Char(','), Action::ChangeCurvature(-1)), (Char('.'), Action::ChangeCurvature(1))]).hint(", .", "bend"),
    bind(STRIPS, "< >", "strip width", &[(Char('<'), Action::WidenStrips(-1)), (Char('>'), Action::WidenStrips(1))]).hint("< >", "width"),
    bind(VIEWING, "+ -", "zoom", motion!(Zoom: Char('-'), Char('_') => Char('+'), Char('='))).hint("+ -", "zoom"),
    bind(ART_STRIP, "p", "cylinder or strips", &[(Char('p'), Action::NextWrapping)]).hint("p", "wrapping"),
    bind(BACKDROP, "P", "cylinder or strips", &[(Char('P'), Action::NextWrapping)]),
    bind(MOVING, "[ ]", "roll", motion!(Roll: Char('[') => Char(']'))),
    bind(MOVING, "Space", "spin or pause", &[(Char(' '), Action::SpinOrPause)]).hint("Space", "spin"),
    bind(VIEWING, "0", "reset the view", &[(Char('0'), Action::Reset)]),
    bind(VIEWING, "1 3 7 9", "front, right, top, iso", &[
        (Char('1'), Action::LookFrom(StandardView::Front)), (Char('3'), Action::LookFrom(StandardView::Right)),
        (Char('7'), Action::LookFrom(StandardView::Top)), (Char('9'), Action::LookFrom(StandardView::Iso)),
    ]),
    bind(IN_SPACE, "5", "orthographic", &[(Char('5'), Action::ToggleOrthographic)]),
    bind(MOVING_IN_WORLD, "m", "orbit, walk or fly", &[(Char('m'), Action::NextMode)]).hint("m", "mode"),
    bind(MOVING, "f", "follow the pointer", &[(Char('f'), Action::TogglePointerSteering)]),
    bind(ALWAYS, "g", "next glyphs", &[(Char('g'), Action::NextGlyphs)]).hint("g", "glyphs"),
    bind(ALWAYS, "c", "next colours", &[(Char('c'), Action::NextColors)]).hint("c", "colours"),
    bind(IN_SPACE, "v", "wireframe, normals", &[(Char('v'), Action::NextShading)]).hint("v", "surface"),
    bind(VIEWING_OWNER, "t", "save a picture", tool!(screenshot: Char('t') => save())).under(Topic::Session).hint("t", "save"),
    bind(VIEWING_OWNER, "r", "the render command", tool!(render_command: Char('r') => toggle())).under(Topic::Session).hint("r", "command"),
    bind(OWNER, "Ctrl-Z", "suspend", &[(Key::Control('z'), Action::Suspend)]),
    bind(ALWAYS, "i", "sidebar", &[(Char('i'), Action::ToggleSidebar)]).hint("i", "sidebar"),
    bind(ALWAYS, "?", "help", &[(Char('?'), Action::ToggleHelp)]).hint("?", "help"),
    bind(ALWAYS, "q  Ctrl-C", "quit", &[(Char('q'), Action::Quit), (Key::Control('c'), Action::Quit)]).hint("q", "quit"),

    mouse(ORBITING, "drag", "orbit"),
    mouse(ORBITING, "right drag", "pan"),
    mouse(ON_FOOT, "drag", "look around"),
    mouse(ON_FOOT, "press and hold", "steer"),
    mouse(LOOKING, "drag", "scroll"),
    mouse(LOOKING, "press and hold", "steer"),
    mouse(VIEWING, "wheel", "zoom"),
    mouse(UNLISTED_MODEL, "click", "pick, measure"),
    mouse(LISTING, "click", "choose, hide, show"),
    mouse(BROWSING, "click", "choose, open"),
    mouse(HOLDING, "drag", "lead a point"),
];
