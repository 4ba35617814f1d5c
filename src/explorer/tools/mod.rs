//! The tools for questions about a model: one module to each.

pub mod crosshair;
pub mod keep;
pub mod parts;
pub mod section;
pub mod survey;

use super::errand::Errands;
use super::keymap::Activity;
use super::place::Place;
use crate::glyph::Look;
use crosshair::Crosshair;
use keep::Keep;
use parts::PartList;
use survey::Survey;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Action {
    Crosshair(crosshair::Action),
    Section(section::Action),
    Survey(survey::Action),
    Parts(parts::Action),
    Keep(keep::Action),
}

/// What the tools work on.
pub struct Bench<'a> {
    pub place: &'a mut Place,
    pub look: &'a mut Look,
    pub errands: &'a Errands,
    pub notice: &'a mut Option<String>,
}

#[derive(Default)]
pub struct Tools {
    pub crosshair: Option<Crosshair>,
    pub parts: Option<PartList>,
    pub survey: Survey,
    pub keep: Keep,
}

impl Tools {
    pub fn act(&mut self, action: Action, bench: &mut Bench) {
        match action {
            Action::Crosshair(action) => Crosshair::act(&mut self.crosshair, action, bench.place),
            Action::Section(action) => section::act(action, bench.place),
            Action::Survey(action) => self.survey.act(action, bench),
            Action::Parts(action) => PartList::act(&mut self.parts, action, bench.place),
            Action::Keep(action) => self.keep.act(action, bench),
        }
        if let Some(crosshair) = &mut self.crosshair {
            crosshair.look_again();
        }
    }

    /// Brings each up to date with the place and with its errands. Returns whether anything is new.
    pub fn tend(&mut self, bench: &mut Bench) -> bool {
        let time = bench.place.shot().time;
        bench.place.scene.renew_cut(time);
        if let Some(crosshair) = &mut self.crosshair {
            crosshair.tend(bench.place);
        }
        self.survey.tend(bench) | self.keep.tend(bench)
    }

    /// That of the tool which has the arrow keys.
    pub fn activity(&self) -> Option<Activity> {
        let aiming = self.crosshair.as_ref().map(|_| Activity::Aiming);
        self.parts.as_ref().map(|_| Activity::Listing).or(aiming)
    }

    /// What Esc does.
    pub fn undoing(&self, place: &Place, look: &Look) -> Option<Action> {
        let steps = [
            (self.keep.is_showing_command, Action::Keep(keep::Action::ToggleCommand)),
            (self.parts.is_some(), Action::Parts(parts::Action::Toggle)),
            (self.crosshair.is_some(), Action::Crosshair(crosshair::Action::Toggle)),
            (Survey::shows_flaws(look), Action::Survey(survey::Action::ToggleFlaws)),
            (place.scene.section.is_some(), Action::Section(section::Action::Close)),
        ];
        steps.into_iter().find_map(|(applies, action)| applies.then_some(action))
    }

    /// Carries the cut and the hidden parts over to a newer version of the scene.
    pub fn renew(&mut self, old: &Place, new: &mut Place) {
        parts::hide_alike(&old.scene, new);
        new.scene.cut(old.scene.plane(), old.shot().time);
        self.survey = std::mem::take(&mut self.survey).renewed();
        self.crosshair = self.crosshair.take().map(|crosshair| Crosshair::new(crosshair.at));
        self.parts = self.parts.take().map(|list| PartList::open(&mut new.scene, list.chosen));
    }
}
