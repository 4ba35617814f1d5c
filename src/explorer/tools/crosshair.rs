//! Picking spots on the surface, and measuring between two.

use glam::{DVec3, Vec2, vec2};

use crate::camera::{Camera, Viewport};
use crate::explorer::Place;
use crate::scene::{Hit, Mode, Scene};

/// A vertex within so many columns is picked in place of the surface.
const SNAP: f32 = 2.5;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Action {
    Toggle,
    /// By columns and rows.
    Move(i8, i8),
    Mark,
    /// Goes to a place in the picture, and marks it.
    Click(Vec2),
    Centre,
}

pub struct Crosshair {
    /// The middle of a cell.
    pub at: Vec2,
    pub hit: Option<Hit>,
    pub marks: [Option<Hit>; 2],
    /// What `hit` was found for.
    seen: Option<(Camera, Viewport, f64)>,
}

impl Crosshair {
    pub fn new(at: Vec2) -> Self {
        Self { at: at.floor() + 0.5, hit: None, marks: [None; 2], seen: None }
    }

    pub fn act(slot: &mut Option<Self>, action: Action, place: &mut Place) {
        if action == Action::Toggle && slot.take().is_some() {
            return;
        }
        let centre = place.viewport.size() / 2.0;
        let crosshair = slot.get_or_insert_with(|| Self::new(centre));
        match action {
            Action::Toggle => place.pause(),
            Action::Move(cols, rows) => crosshair.at += vec2(cols.into(), rows.into()),
            Action::Mark => crosshair.mark(place),
            Action::Click(at) => {
                place.pause();
                crosshair.at = at;
                crosshair.mark(place);
            }
            Action::Centre => {
                crosshair.tend(place);
                if let Some(hit) = crosshair.hit.filter(|_| place.steering.mode == Mode::Orbit) {
                    let view = place.shot().view;
                    // At its own depth, so that it keeps its size.
                    place.camera.distance = view.divisor((hit.point - view.eye).dot(view.forward));
                    (place.camera.pivot, crosshair.at) = (hit.point, Self::new(centre).at);
                }
            }
        }
    }

    pub fn look_again(&mut self) {
        self.seen = None;
    }

    pub fn tend(&mut self, place: &Place) {
        let shot = place.shot();
        let now = Some((place.camera, place.viewport, shot.time));
        if std::mem::replace(&mut self.seen, now) != now {
            self.at = self.at.min(place.viewport.size() - 0.5).max(Vec2::splat(0.5));
            self.hit = shot.scene.pick(&shot.view, shot.time, self.at, SNAP);
        }
    }

    /// From the first mark to the second, or until there is one, to the crosshair.
    pub fn ends(&self) -> Option<[Hit; 2]> {
        Some([self.marks[0]?, self.marks[1].or(self.hit)?])
    }

    /// Along the file's axes.
    pub fn span(&self, scene: &Scene) -> Option<DVec3> {
        let [from, to] = self.ends()?.map(|hit| scene.axes.to_file(hit.point));
        Some(to - from)
    }

    fn mark(&mut self, place: &Place) {
        self.look_again();
        self.tend(place);
        self.marks = match (self.marks, self.hit) {
            ([first @ Some(_), None], hit) => [first, hit],
            (_, hit) => [hit, None],
        };
    }
}
