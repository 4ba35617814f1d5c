//! A kinematic character controller: slides along walls, climbs steps and falls.
//!
//! A move is split into substeps shorter than the collider's radius, and each is followed by
//! depenetration. That prevents tunnelling at any frame rate, without the cost of swept tests.

use glam::{Vec3, Vec3Swizzles};

use super::body_size::BodySize;
use super::collider::Collider;
use super::solids::Solids;
use super::triangle::Triangle;

/// The fraction of a step's height that the eye still lags by after a second, which is a half-life
/// of 50 ms. Chosen by eye: with less, stairs jolt; with more, the eye floats.
const LAG_DECAY: f32 = 1e-6;
/// The most substeps in one move. A longer move is cut short, which bounds a frame's time.
const MAX_SUBSTEPS: f32 = 1000.0;

/// What lies under everything else.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Base {
    /// An endless floor at this height.
    Ground(f32),
    /// There is no floor, and a walker who falls well below `kill_height` is put back at `respawn`.
    Void { kill_height: f32, respawn: Vec3 },
}

/// Carries an eye among solids. The camera keeps the position, so that others may move it too.
#[derive(Clone, Debug)]
pub struct WalkController {
    pub body_size: BodySize,
    base: Base,
    /// A recent position on a floor, which will become the next respawn point.
    checkpoint: Option<Vec3>,
    /// The downward speed; `None` while on a floor.
    fall_speed: Option<f32>,
    /// How far the eye is above its proper height, after a step up or down.
    eye_lag: f32,
    /// The collider's list of triangles, kept so that a frame allocates nothing.
    nearby: Vec<Triangle>,
}

impl WalkController {
    pub fn new(body_size: BodySize, base: Base) -> Self {
        Self {
            body_size,
            base,
            checkpoint: None,
            fall_speed: None,
            eye_lag: 0.0,
            nearby: Vec::new(),
        }
    }

    /// Whether the eye is still moving without input: falling, or catching up with a step.
    pub fn is_busy(&self) -> bool {
        self.fall_speed.is_some() || self.eye_lag != 0.0
    }

    /// Ends any fall, and leaves the walker where it is until the next move.
    pub fn halt(&mut self) {
        self.fall_speed = None;
        self.eye_lag = 0.0;
    }

    /// Tries to move by the horizontal vector `displacement` over `seconds`, and returns the new
    /// eye.
    pub fn advance(
        &mut self,
        solids: &Solids,
        eye: Vec3,
        displacement: Vec3,
        seconds: f32,
    ) -> Vec3 {
        let mut nearby = std::mem::take(&mut self.nearby);
        let mut collider = Collider::new(solids, self.body_size, &mut nearby);
        let mut feet = eye - Vec3::Y * (self.body_size.eye + self.eye_lag);
        // A substep is shorter than the collider's radius, so no wall is thin enough to be missed.
        let substep = self.body_size.radius() / 2.0;
        let displacement = displacement.clamp_length_max(substep * MAX_SUBSTEPS);
        let substeps = (displacement.length() / substep).ceil();
        for _ in 0..substeps as u32 {
            feet = self.slide(&mut collider, feet, displacement / substeps);
            feet = self.fall(&mut collider, feet, seconds / substeps);
        }
        if substeps == 0.0 {
            feet = self.fall(&mut collider, feet, seconds);
        }
        self.nearby = nearby;
        self.eye_lag *= LAG_DECAY.powf(seconds);
        if self.eye_lag.abs() < self.body_size.tolerance() {
            self.eye_lag = 0.0;
        }
        feet + Vec3::Y * (self.body_size.eye + self.eye_lag)
    }

    /// Moves the feet by one horizontal substep, sliding along walls and following the floor.
    fn slide(&mut self, collider: &mut Collider, feet: Vec3, substep: Vec3) -> Vec3 {
        match self.try_move(collider, feet + substep) {
            // Farther than this, a wall could lie between two places that are both clear.
            Some((next, fall_speed))
                if next.xz().distance(feet.xz()) < 1.5 * self.body_size.radius() =>
            {
                self.fall_speed = fall_speed;
                if fall_speed.is_none() {
                    self.on_grounded_move(feet, next);
                }
                next
            }
            // A walker who was put inside something may walk out of it.
            _ if collider.depenetrate(feet).is_none() => feet + substep,
            _ => feet,
        }
    }

    /// Where the feet end up if moved to `target`, and their speed of falling there; `None` if the
    /// collider does not fit.
    fn try_move(&self, collider: &mut Collider, target: Vec3) -> Option<(Vec3, Option<f32>)> {
        let next = collider.depenetrate(target)?;
        match self.floor(collider, next) {
            Some(floor) if self.fall_speed.is_none() => {
                Some((collider.depenetrate(next.with_y(floor))?, None))
            }
            _ => Some((next, Some(self.fall_speed.unwrap_or(0.0)))),
        }
    }

    /// Updates the eye's lag and the respawn point after a substep that ended on a floor.
    fn on_grounded_move(&mut self, from: Vec3, to: Vec3) {
        let step = self.body_size.step();
        self.eye_lag = (self.eye_lag + from.y - to.y).clamp(-step, step);
        // The respawn point trails behind, so that it is not on the edge that was fallen from.
        if let Base::Void { respawn, .. } = &mut self.base
            && self.checkpoint.is_none_or(|last| last.distance(to) > self.body_size.eye)
        {
            *respawn = self.checkpoint.replace(to).unwrap_or(*respawn);
        }
    }

    /// Integrates a fall over `seconds`, in substeps short enough to miss no floor.
    fn fall(&mut self, collider: &mut Collider, mut feet: Vec3, seconds: f32) -> Vec3 {
        let Some(speed) = self.fall_speed.take() else { return feet };
        let gain = self.body_size.gravity() * seconds;
        let depth = (speed + gain / 2.0) * seconds;
        let substeps = (depth / self.body_size.step() * 2.0).ceil().clamp(1.0, MAX_SUBSTEPS);
        let substep = (depth / substeps).min(self.body_size.step() / 2.0);
        for _ in 0..substeps as u32 {
            if let Base::Void { kill_height, respawn } = self.base
                && feet.y < kill_height - 2.0 * self.body_size.eye
            {
                self.checkpoint = None;
                return respawn;
            }
            let floor = self.floor(collider, feet).filter(|&floor| floor >= feet.y - substep);
            // A walker who is wedged between walls stops falling.
            let Some(next) = collider.depenetrate(feet.with_y(floor.unwrap_or(feet.y - substep)))
            else {
                return feet;
            };
            if floor.is_some() {
                self.eye_lag += (feet.y - next.y).min(0.0);
                return next;
            }
            feet = next;
        }
        self.fall_speed = Some(speed + gain);
        feet
    }

    fn floor(&self, collider: &mut Collider, feet: Vec3) -> Option<f32> {
        let ground = match self.base {
            Base::Ground(height) if feet.y - height <= self.body_size.step() => Some(height),
            _ => None,
        };
        match (collider.floor(feet), ground) {
            (Some(floor), Some(ground)) => Some(floor.max(ground)),
            (floor, ground) => floor.or(ground),
        }
    }
}
