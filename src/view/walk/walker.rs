//! Stepping, sliding and falling.

use glam::{Vec3, Vec3Swizzles};

use super::body::Body;
use super::body_size::BodySize;
use super::facet::Facet;
use super::solids::Solids;

/// The share of a step's jolt that the eye has still to follow after a second.
const EASING: f32 = 1e-6;
/// A stride of more paces than this is cut short.
const MOST_PACES: f32 = 1000.0;

/// What lies under everything else.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Base {
    /// An endless floor at this height.
    Ground(f32),
    /// Whoever falls well below `brink` is put back on `refuge`.
    Void { brink: f32, refuge: Vec3 },
}

/// Carries an eye among solids. The camera keeps the position, so that others may move it too.
#[derive(Clone, Debug)]
pub struct WalkController {
    pub body_size: BodySize,
    base: Base,
    /// A place that was stood on lately, and will be the next refuge.
    foothold: Option<Vec3>,
    /// The speed downwards, while in the air.
    fall: Option<f32>,
    /// How far the eye is above its proper height, after a step up or down.
    lag: f32,
    /// Kept only for its room.
    nearby: Vec<Facet>,
}

impl WalkController {
    pub fn new(body_size: BodySize, base: Base) -> Self {
        Self { body_size, base, foothold: None, fall: None, lag: 0.0, nearby: Vec::new() }
    }

    /// Whether the eye would move without a stride.
    pub fn is_busy(&self) -> bool {
        self.fall.is_some() || self.lag != 0.0
    }

    /// Ends any fall, and stays in the air until the next stride.
    pub fn halt(&mut self) {
        (self.fall, self.lag) = (None, 0.0);
    }

    /// Where the eye is after trying to move by the level `stride` for `seconds`.
    pub fn advance(&mut self, solids: &Solids, eye: Vec3, stride: Vec3, seconds: f32) -> Vec3 {
        let mut nearby = std::mem::take(&mut self.nearby);
        let mut body = Body::new(solids, self.body_size, &mut nearby);
        let mut feet = eye - Vec3::Y * (self.body_size.eye + self.lag);
        // A pace is shorter than the body's radius, so no wall is thin enough to be missed.
        let pace = self.body_size.radius() / 2.0;
        let stride = stride.clamp_length_max(pace * MOST_PACES);
        let paces = (stride.length() / pace).ceil();
        for _ in 0..paces as u32 {
            feet = self.pace(&mut body, feet, stride / paces);
            feet = self.drop(&mut body, feet, seconds / paces);
        }
        if paces == 0.0 {
            feet = self.drop(&mut body, feet, seconds);
        }
        self.nearby = nearby;
        self.lag *= EASING.powf(seconds);
        if self.lag.abs() < self.body_size.tolerance() {
            self.lag = 0.0;
        }
        feet + Vec3::Y * (self.body_size.eye + self.lag)
    }

    fn pace(&mut self, body: &mut Body, feet: Vec3, pace: Vec3) -> Vec3 {
        let next = body.fit(feet + pace).and_then(|next| match self.floor(body, next) {
            Some(floor) if self.fall.is_none() => Some((body.fit(next.with_y(floor))?, None)),
            _ => Some((next, self.fall.or(Some(0.0)))),
        });
        match next {
            // Farther than this, a wall could lie between two places that are both clear.
            Some((next, fall)) if next.xz().distance(feet.xz()) < 1.5 * self.body_size.radius() => {
                self.fall = fall;
                if fall.is_none() {
                    self.tread(feet, next);
                }
                next
            }
            // One who was put inside something may walk out of it.
            _ if body.fit(feet).is_none() => feet + pace,
            _ => feet,
        }
    }

    /// Notes a pace from one floor to another.
    fn tread(&mut self, from: Vec3, to: Vec3) {
        let step = self.body_size.step();
        self.lag = (self.lag + from.y - to.y).clamp(-step, step);
        // The refuge stays some way behind, and so away from the edge that is fallen from.
        if let Base::Void { refuge, .. } = &mut self.base
            && self.foothold.is_none_or(|last| last.distance(to) > self.body_size.eye)
        {
            *refuge = self.foothold.replace(to).unwrap_or(*refuge);
        }
    }

    fn drop(&mut self, body: &mut Body, mut feet: Vec3, seconds: f32) -> Vec3 {
        let Some(speed) = self.fall.take() else { return feet };
        let gain = self.body_size.gravity() * seconds;
        let depth = (speed + gain / 2.0) * seconds;
        let stages = (depth / self.body_size.step() * 2.0).ceil().clamp(1.0, MOST_PACES);
        let stage = (depth / stages).min(self.body_size.step() / 2.0);
        for _ in 0..stages as u32 {
            if let Base::Void { brink, refuge } = self.base
                && feet.y < brink - 2.0 * self.body_size.eye
            {
                self.foothold = None;
                return refuge;
            }
            let floor = self.floor(body, feet).filter(|&floor| floor >= feet.y - stage);
            // One who is wedged has come to rest.
            let Some(next) = body.fit(feet.with_y(floor.unwrap_or(feet.y - stage))) else {
                return feet;
            };
            if floor.is_some() {
                self.lag += (feet.y - next.y).min(0.0);
                return next;
            }
            feet = next;
        }
        self.fall = Some(speed + gain);
        feet
    }

    fn floor(&self, body: &mut Body, feet: Vec3) -> Option<f32> {
        let ground = match self.base {
            Base::Ground(height) if feet.y - height <= self.body_size.step() => Some(height),
            _ => None,
        };
        body.floor(feet).into_iter().chain(ground).reduce(f32::max)
    }
}
