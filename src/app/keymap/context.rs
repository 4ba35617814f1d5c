//! When a key works.

use crate::app::tools::Activity;
use crate::asset::Mode;

/// All that decides which keys work.
#[derive(Clone, Copy, Debug)]
pub struct KeyContext {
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

/// A condition, and what the manual calls it.
#[derive(Clone, Copy)]
pub struct When {
    pub name: &'static str,
    test: fn(&KeyContext) -> bool,
}

impl When {
    pub fn holds(&self, now: &KeyContext) -> bool {
        (self.test)(now)
    }
}

#[rustfmt::skip]
pub mod when {
    use super::Activity::{Aiming, Browsing, Holding, Listing, Moving};
    use super::Mode::{Fly, Look, Orbit, Walk};
    use super::{KeyContext, When};

    const fn when(name: &'static str, test: fn(&KeyContext) -> bool) -> When {
        When { name, test }
    }

    pub const ALWAYS: When = when("anywhere", |_| true);
    pub const CAN_GO_BACK: When = when("anywhere", |now| now.can_go_back);

    pub const ORBITING: When = when("orbit", |now| now.activity == Moving(Orbit));
    pub const ON_FOOT: When = when("walk, fly", |now| matches!(now.activity, Moving(Walk | Fly)));
    pub const LOOKING: When = when("panorama", |now| now.activity == Moving(Look));
    pub const BROWSING: When = when("gallery", |now| now.activity == Browsing);
    pub const HOLDING: When = when("holding a rig", |now| now.activity == Holding);
    pub const AIMING: When = when("measuring", |now| now.activity == Aiming);
    pub const LISTING: When = when("list of parts", |now| now.activity == Listing);

    pub const MOVING: When = when("any view", |now| matches!(now.activity, Moving(_)));
    pub const VIEWING: When = when("any view", |now| matches!(now.activity, Moving(_) | Aiming | Listing));
    pub const IN_SPACE: When = when("model, world", |now| VIEWING.holds(now) && !LOOKING.holds(now));

    pub const IN_MODEL: When = when("model", |now| now.is_model && VIEWING.holds(now));
    pub const MOVING_IN_MODEL: When = when("model", |now| now.is_model && MOVING.holds(now));
    pub const UNLISTED_MODEL: When = when("model", |now| IN_MODEL.holds(now) && !LISTING.holds(now));
    pub const CUT: When = when("cut", |now| now.has_section && IN_MODEL.holds(now));
    pub const FLAWS: When = when("flaws", |now| now.shows_flaws && IN_MODEL.holds(now));

    pub const IN_WORLD: When = when("world", |now| !now.is_model && IN_SPACE.holds(now));
    pub const MOVING_IN_WORLD: When = when("world", |now| IN_WORLD.holds(now) && MOVING.holds(now));
    pub const TARGETS: When = when("hotspots, rigs", |now| now.has_targets && !now.is_model && (MOVING.holds(now) || HOLDING.holds(now)));
    pub const SELECTED: When = when("hotspots, rigs", |now| now.has_selection && MOVING.holds(now));
    pub const WALL: When = when("art strip", |now| now.has_wall);
    pub const STRIPS: When = when("art strip", |now| now.has_strips);
}
