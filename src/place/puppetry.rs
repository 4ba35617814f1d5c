//! Leading a scene's rigs by hand.

use glam::Vec2;

use crate::asset::Asset;
use crate::camera::View;
use crate::view::rig::{Hold, PointId, Simulation};
use crate::view::{Control, MotionInput};

/// Widths of the picture a second.
const KEY_SPEED: f32 = 0.5;
/// How far keys may take the hand from a point that cannot follow, in widths of the picture.
const SLACK: f32 = 0.1;

pub struct Puppetry {
    simulation: Simulation,
    hold: Option<Hold>,
    /// Whether the simulation has yet to hear of the hold.
    is_news: bool,
}

impl Puppetry {
    pub fn new(scene: &Asset) -> Self {
        Self { simulation: Simulation::new(scene), hold: None, is_news: false }
    }

    pub fn is_holding(&self) -> bool {
        self.hold.is_some()
    }

    pub fn is_busy(&self) -> bool {
        self.is_news || !self.simulation.is_at_rest()
    }

    pub fn grab(&mut self, scene: &Asset, point: PointId) {
        self.set_hold(Some(Hold {
            point,
            target: scene.rigs[point.rig].points[point.point].position,
        }));
    }

    pub fn let_go(&mut self) {
        self.set_hold(None);
    }

    /// Moves the hand to under the pointer, keeping its depth.
    pub fn drag(&mut self, view: &View, at: Vec2) {
        if let Some(hold) = self.hold
            && let Some(seen) = view.project(hold.target)
        {
            self.set_hold(Some(Hold { target: view.ray(at).at(seen.depth), ..hold }));
        }
    }

    /// Moves the hand by keys, across the picture and into it.
    pub fn push(&mut self, scene: &Asset, view: &View, input: MotionInput) {
        let Some(hold) = self.hold.filter(|_| input != MotionInput::default()) else { return };
        let Some(seen) = view.project(hold.target) else { return };
        let width = view.viewport.size().x / seen.scale.x;
        let way = view.right * input[Control::Sidestep]
            + view.up * input[Control::Rise]
            + view.forward * input[Control::Advance];
        let point = scene.rigs[hold.point.rig].points[hold.point.point].position;
        let target =
            point + (hold.target - point).clamp_length_max(SLACK * width) + way * KEY_SPEED * width;
        self.set_hold(Some(Hold { target, ..hold }));
    }

    /// Returns whether anything moved.
    pub fn advance(&mut self, scene: &mut Asset, seconds: f32) -> bool {
        let is_busy = self.is_busy();
        self.is_news &= seconds == 0.0;
        is_busy && self.simulation.advance(scene, self.hold, seconds)
    }

    fn set_hold(&mut self, hold: Option<Hold>) {
        self.is_news |= std::mem::replace(&mut self.hold, hold) != hold;
    }
}
