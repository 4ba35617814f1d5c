//! The list in which parts are hidden or shown alone.

use std::sync::Arc;

use rustc_hash::FxHashSet;

use crate::explorer::Place;
use crate::scene::{Mode, Part, Scene};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Action {
    Toggle,
    /// By so many rows.
    Move(i8),
    /// Chooses a row; if it is chosen already, hides or shows it.
    Click(usize),
    HideOrShow,
    /// Shows the chosen part alone or, if it is alone, all.
    Isolate,
}

pub struct PartList {
    pub parts: Vec<Part>,
    pub chosen: usize,
}

impl PartList {
    /// The rows above the first part.
    pub const HEADING: u16 = 2;

    pub fn open(scene: &mut Scene, chosen: usize) -> Self {
        let parts = scene.parts();
        let list = Self { chosen: chosen.min(parts.len().saturating_sub(1)), parts };
        // A part that is alone needs nothing to tell it from the others.
        let has_company = list.parts.iter().filter(|part| !part.is_hidden).count() > 1;
        scene.highlight = list.name().filter(|_| has_company);
        list
    }

    pub fn act(slot: &mut Option<Self>, action: Action, place: &mut Place) {
        let time = place.shot().time;
        let scene = &mut place.scene;
        let chosen = match (slot.take(), action) {
            (None, _) => 0,
            (Some(_), Action::Toggle) => return scene.highlight = None,
            (Some(list), Action::Move(rows)) => list.chosen.saturating_add_signed(rows.into()),
            (Some(list), Action::Click(row)) if row >= list.parts.len() => list.chosen,
            (Some(list), Action::Click(row)) if row != list.chosen => row,
            (Some(list), Action::Click(_) | Action::HideOrShow) => {
                let (name, hidden) = (list.name(), hidden_names(scene));
                scene.hide(|it| hidden.contains(it) != (name.as_deref() == Some(it)), time);
                list.chosen
            }
            (Some(list), Action::Isolate) => {
                let name = list.name();
                let is_alone =
                    list.parts.iter().all(|it| it.is_hidden != (Some(&it.name) == name.as_ref()));
                scene.hide(|it| !is_alone && name.as_deref() != Some(it), time);
                if place.steering.mode == Mode::Orbit {
                    place.camera.frame(scene.points(), place.viewport);
                }
                list.chosen
            }
        };
        *slot = Some(Self::open(scene, chosen));
    }

    /// The first part on the page that holds the chosen one, in a pane of so many rows.
    pub fn first_shown(&self, rows: u16) -> usize {
        self.chosen - self.chosen % usize::from(rows.saturating_sub(Self::HEADING).max(1))
    }

    fn name(&self) -> Option<Arc<str>> {
        self.parts.get(self.chosen).map(|part| Arc::clone(&part.name))
    }
}

pub fn hide_alike(old: &Scene, new: &mut Place) {
    let hidden = hidden_names(old);
    new.scene.hide(|name| hidden.contains(name), 0.0);
}

fn hidden_names(scene: &Scene) -> FxHashSet<Arc<str>> {
    let hidden = scene.objects.iter().filter(|object| object.is_hidden);
    hidden.map(|object| Arc::clone(&object.name)).collect()
}
