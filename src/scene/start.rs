//! How a scene asks to be shown and moved through.

use std::ops::RangeInclusive;

use crate::camera::{Camera, Viewport};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Start {
    pub camera: Camera,
    pub mode: Mode,
    pub controls: Controls,
    pub glyphs: Option<GlyphSet>,
}

impl Start {
    /// A three-quarter view from a little above, still to be framed.
    pub fn model() -> Self {
        let camera = Camera { yaw: -30.0, pitch: -27.0, ..Camera::default() };
        Self { camera, mode: Mode::Orbit, ..Self::default() }
    }

    /// A mild lens, as wide across the picture's shorter side whatever the picture's shape.
    pub fn model_fov(viewport: Viewport) -> f32 {
        const HALF_ANGLE: f32 = 13.0;
        let slope = HALF_ANGLE.to_radians().tan() / viewport.tallness().min(1.0);
        (2.0 * slope.atan().to_degrees()).round().min(120.0)
    }
}

/// What the movement keys do.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Mode {
    Orbit,
    #[default]
    Walk,
    Fly,
    /// Turning on the spot, as in a panorama.
    Look,
}

impl Mode {
    pub fn name(self) -> &'static str {
        match self {
            Self::Orbit => "orbit",
            Self::Walk => "walk",
            Self::Fly => "fly",
            Self::Look => "look",
        }
    }
}

/// The camera's speeds and limits.
#[derive(Clone, Debug, PartialEq)]
pub struct Controls {
    /// Units a second.
    pub speed: f32,
    /// Degrees a second.
    pub turn_speed: f32,
    pub pitch_limits: RangeInclusive<f32>,
    pub fov_limits: RangeInclusive<f32>,
    /// `None` lets it go all the way round.
    pub yaw_limits: Option<RangeInclusive<f32>>,
    /// Whether the camera turns towards the pointer with no button held.
    pub follows_pointer: bool,
}

impl Default for Controls {
    fn default() -> Self {
        Self {
            speed: 5.0,
            turn_speed: 1.5_f32.to_degrees(),
            pitch_limits: -90.0..=90.0,
            fov_limits: 5.0..=140.0,
            yaw_limits: None,
            follows_pointer: false,
        }
    }
}

/// A way of choosing characters for a picture.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum GlyphSet {
    /// Printable ASCII, matched by shape.
    #[default]
    Ascii,
    /// Outlines and creases in ASCII, over a light fill.
    Lines,
    /// A ramp of ASCII by distance.
    Depth,
    /// Half blocks: two square pixels to a cell.
    Half,
    /// Halves, quadrants and eighths, two colours to a cell.
    Blocks,
    /// Eight dots to a cell, in one colour.
    Braille,
    /// Two by three tiles to a cell, from Unicode 13.
    Sextant,
    /// Two by four tiles to a cell, from Unicode 16.
    Octant,
}

impl GlyphSet {
    pub const ALL: [Self; 8] = [
        Self::Ascii,
        Self::Lines,
        Self::Depth,
        Self::Half,
        Self::Blocks,
        Self::Braille,
        Self::Sextant,
        Self::Octant,
    ];

    pub fn name(self) -> &'static str {
        match self {
            Self::Ascii => "ascii",
            Self::Lines => "lines",
            Self::Depth => "depth",
            Self::Half => "half",
            Self::Blocks => "blocks",
            Self::Braille => "braille",
            Self::Sextant => "sextant",
            Self::Octant => "octant",
        }
    }

    /// Whether every terminal can show it.
    pub fn is_ascii(self) -> bool {
        matches!(self, Self::Ascii | Self::Lines | Self::Depth)
    }
}
