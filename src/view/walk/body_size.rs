//! The walker's measurements.

/// Everything about a walker follows from the height of the eye.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct BodySize {
    pub eye: f32,
}

impl BodySize {
    /// In metres.
    pub const HUMAN: Self = Self { eye: 1.7 };

    pub fn height(self) -> f32 {
        self.eye * 1.05
    }

    pub fn radius(self) -> f32 {
        self.eye * 0.25
    }

    /// The highest that can be climbed. It is generous, since the eye's height is often a guess.
    pub fn step(self) -> f32 {
        self.eye * 0.45
    }

    /// Units a second.
    pub fn speed(self) -> f32 {
        self.eye * 2.5
    }

    /// Units a second, each second.
    pub fn gravity(self) -> f32 {
        self.eye * 8.0
    }

    /// How far a surface may be from its true place without the walker noticing.
    pub fn tolerance(self) -> f32 {
        self.eye / 100.0
    }
}
