//! The walker's dimensions, as multiples of the eye's height.
//!
//! Models come in unknown units, so nothing here is absolute. The ratios were chosen by eye,
//! starting from a person's proportions.

/// The size of a walker, in the scene's units.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct BodySize {
    /// The height of the eye above the feet.
    pub eye: f32,
}

impl BodySize {
    /// A person's size in metres.
    pub const HUMAN: Self = Self { eye: 1.7 };

    pub fn height(self) -> f32 {
        self.eye * 1.05
    }

    pub fn radius(self) -> f32 {
        self.eye * 0.25
    }

    /// The highest step that can be climbed. It is generous, since the eye's height is often a
    /// guess.
    pub fn step(self) -> f32 {
        self.eye * 0.45
    }

    /// The walking speed, in units a second.
    pub fn speed(self) -> f32 {
        self.eye * 2.5
    }

    /// The acceleration of a fall, in units a second squared.
    pub fn gravity(self) -> f32 {
        self.eye * 8.0
    }

    /// The geometric error allowed in collision geometry, which selects its level of detail.
    pub fn tolerance(self) -> f32 {
        self.eye / 100.0
    }
}
