//! What a key is bound to, and when the binding applies.

use crate::app::tools::{Activity, ToolContext, Tools};
use crate::asset::Mode;
use crate::choice::choices;
use crate::gallery::Browse;
use crate::input::Key;
use crate::view::{Control, StandardView};

#[derive(Clone, Copy, Debug)]
pub enum Action {
    /// Moves the camera, or a dragged point, along one axis. The sign is 1 or -1.
    Move(Control, f32),
    Browse(Browse),
    /// Goes to the next or the previous file.
    Step(isize),
    /// Selects the next hotspot or rig point for 1, and the previous one for -1.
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
    ChangeCurvature(i8),
    WidenStrips(i8),
    NextGlyphs,
    NextColors,
    NextShading,
    NextField,
    NextUp,
    ToggleSidebar,
    ToggleHelp,
    /// Scrolls the help down by so many rows.
    ScrollHelp(isize),
    Back,
    Suspend,
    Quit,
}

choices! {
    /// The headings of the help.
    pub enum Topic {
        Choose = "Choose",
        Move = "Move",
        Inspect = "Inspect",
        Picture = "Picture",
        Session = "Files and session",
        Mouse = "Mouse",
    }
}

impl Topic {
    pub(super) const fn of(actions: &[(Key, Action)]) -> Self {
        use Action::*;
        let [(_, action), ..] = actions else { return Self::Mouse };
        match action {
            Browse(_) | Select(_) | Activate => Self::Choose,
            Move(..)
            | Reset
            | LookFrom(_)
            | SpinOrPause
            | NextMode
            | TogglePointerSteering
            | NextUp => Self::Move,
            Tool(_) | NextField => Self::Inspect,
            ToggleOrthographic | NextWrapping | ChangeCurvature(_) | WidenStrips(_) => {
                Self::Picture
            }
            NextGlyphs | NextColors | NextShading | ToggleSidebar => Self::Picture,
            Step(_) | ToggleHelp | ScrollHelp(_) | Back | Suspend | Quit => Self::Session,
        }
    }
}

/// Keys that belong together.
pub struct Binding {
    /// The keys as the help writes them, in ASCII.
    pub keys: &'static str,
    pub purpose: &'static str,
    pub topic: Topic,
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

/// All that decides which keys work.
#[derive(Clone, Copy, Debug)]
pub struct KeyContext {
    pub activity: Activity,
    pub is_model: bool,
    pub has_parts: bool,
    pub is_guest: bool,
    pub has_cameras: bool,
    pub has_fields: bool,
    /// The cut goes through the layers of a print.
    pub cuts_layers: bool,
    pub can_step: bool,
    /// The file is known to have neighbours.
    pub is_stepping: bool,
    pub has_reference: bool,
    /// The colours show a measured field that has places to visit.
    pub has_spots: bool,
    pub has_faces: bool,
    pub has_section: bool,
    pub shows_flaws: bool,
    /// Whether there are hotspots or rig points to select.
    pub has_targets: bool,
    pub has_selection: bool,
    pub has_art_strip: bool,
    pub has_strips: bool,
    pub can_go_back: bool,
}

/// A condition, and what the manual calls it.
#[derive(Clone, Copy)]
pub struct When {
    pub name: &'static str,
    test: fn(&KeyContext) -> bool,
}

impl When {
    pub fn holds(&self, context: &KeyContext) -> bool {
        (self.test)(context)
    }
}

#[rustfmt::skip]
pub mod when {
    use super::Activity::{Aiming, Browsing, Filtering, Holding, Listing, Moving};
    use super::Mode::{Fly, Look, Orbit, Walk};
    use super::{KeyContext, When};

    const fn when(name: &'static str, test: fn(&KeyContext) -> bool) -> When {
        When { name, test }
    }

    pub const ALWAYS: When = when("anywhere", |context| context.activity != Filtering);
    pub const CAN_GO_BACK: When = when("anywhere", |context| context.can_go_back && ALWAYS.holds(context));

    pub const ORBITING: When = when("orbit", |context| context.activity == Moving(Orbit));
    pub const ON_FOOT: When = when("walk, fly", |context| matches!(context.activity, Moving(Walk | Fly)));
    pub const LOOKING: When = when("panorama", |context| context.activity == Moving(Look));
    pub const BROWSING: When = when("gallery", |context| context.activity == Browsing);
    pub const FILTERING: When = when("filter", |context| context.activity == Filtering);
    pub const STEPPING: When = when("any view", |context| context.is_stepping && VIEWING.holds(context));
    pub const BESIDE_FILES: When = when("any view", |context| context.can_step && !context.is_stepping && VIEWING.holds(context));
    pub const COMPARING: When = when("comparison", |context| context.has_reference && IN_MODEL.holds(context));
    pub const SPOTS: When = when("distance, thickness", |context| context.has_spots && !context.shows_flaws && IN_MODEL.holds(context) && !AIMING.holds(context));
    pub const AIMING_AT_FACES: When = when("measuring", |context| context.has_faces && AIMING.holds(context) && !FLAWS.holds(context) && !context.has_cameras);
    pub const HOLDING: When = when("holding a rig", |context| context.activity == Holding);
    pub const AIMING: When = when("measuring", |context| context.activity == Aiming);
    pub const LISTING: When = when("list of parts", |context| context.activity == Listing);

    pub const MOVING: When = when("any view", |context| matches!(context.activity, Moving(_)));
    pub const VIEWING: When = when("any view", |context| matches!(context.activity, Moving(_) | Aiming | Listing));
    pub const OWNER: When = when("anywhere", |context| !context.is_guest);
    pub const VIEWING_OWNER: When = when("any view", |context| !context.is_guest && VIEWING.holds(context));
    pub const IN_SPACE: When = when("model, world", |context| VIEWING.holds(context) && !LOOKING.holds(context));

    pub const IN_MODEL: When = when("model", |context| context.is_model && VIEWING.holds(context));
    pub const MOVING_IN_MODEL: When = when("model", |context| context.is_model && MOVING.holds(context));
    pub const UNLISTED_MODEL: When = when("model", |context| IN_MODEL.holds(context) && !LISTING.holds(context));
    pub const WITH_FIELDS: When = when("model", |context| context.has_fields && IN_MODEL.holds(context));
    pub const WITHOUT_FIELDS: When = when("model", |context| !context.has_fields && IN_MODEL.holds(context));
    pub const WITH_FACES: When = when("model", |context| context.has_faces && IN_MODEL.holds(context));
    pub const CAMERAS: When = when("cameras", |context| context.has_cameras && !context.shows_flaws && !SPOTS.holds(context) && IN_MODEL.holds(context));
    pub const CUT: When = when("cut", |context| context.has_section && VIEWING.holds(context));
    pub const CUT_SOLID: When = when("cut", |context| !context.cuts_layers && CUT.holds(context));
    pub const CUT_LAYERS: When = when("cut print", |context| context.cuts_layers && CUT.holds(context));
    pub const FLAWS: When = when("flaws", |context| context.shows_flaws && IN_MODEL.holds(context));

    pub const IN_WORLD: When = when("world", |context| !context.is_model && IN_SPACE.holds(context));
    pub const UNLISTED_WORLD: When = when("world", |context| IN_WORLD.holds(context) && !LISTING.holds(context));
    pub const AMONG_PARTS: When = when("world", |context| context.has_parts && IN_WORLD.holds(context));
    pub const MOVING_IN_WORLD: When = when("world", |context| IN_WORLD.holds(context) && MOVING.holds(context));
    pub const TARGETS: When = when("hotspots, rigs", |context| context.has_targets && !context.is_model && (MOVING.holds(context) || HOLDING.holds(context)));
    pub const SELECTED: When = when("hotspots, rigs", |context| context.has_selection && MOVING.holds(context));
    pub const ART_STRIP: When = when("art strip", |context| context.has_art_strip && !AMONG_PARTS.holds(context));
    pub const BACKDROP: When = when("world", |context| context.has_art_strip && AMONG_PARTS.holds(context));
    pub const STRIPS: When = when("art strip", |context| context.has_strips && !CUT.holds(context));
}
