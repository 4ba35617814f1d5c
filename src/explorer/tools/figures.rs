//! A model's measurements and flaws, found off the drawing path.

use std::sync::Arc;

use super::{Bench, Tool};
use crate::inspect::{Extent, Inspection};
use crate::place::{Errand, Place};
use crate::scene::Subject;

/// A model of more triangles is inspected only on request, since that takes half as much memory again.
const UNASKED: usize = 500_000;

/// What an inspection is of.
struct Question {
    /// For each object.
    hidden: Vec<bool>,
    time: f64,
    /// Whether more than the extent is wanted.
    is_thorough: bool,
}

#[derive(Default)]
pub struct Figures {
    pub extent: Option<Extent>,
    pub inspection: Option<Inspection>,
    asked: Option<Question>,
    errand: Option<Errand<(Option<Extent>, Option<Inspection>)>>,
    /// Whether the user has asked for it.
    is_wanted: bool,
}

impl Figures {
    pub fn is_working(&self) -> bool {
        self.errand.is_some()
    }

    /// Starts an inspection unless the last was of the scene as it is; returns whether it did.
    fn ask(&mut self, Bench { place, look, errands, .. }: &mut Bench) -> bool {
        self.is_wanted |= look.shows_flaws();
        let (scene, now) = (&place.scene, place.time());
        if self.errand.is_some() || !self.is_wanted && scene.subject != Subject::Model {
            return false;
        }
        let is_thorough = self.is_wanted || scene.triangle_count() <= UNASKED;
        let hidden = scene.objects.iter().map(|object| object.is_hidden);
        // Flaws are drawn where they were found, so they have to follow a model that moves.
        let is_current = |asked: &Question| {
            asked.is_thorough == is_thorough
                && asked.hidden.iter().copied().eq(hidden.clone())
                && (asked.time == now || !look.shows_flaws())
        };
        if self.asked.as_ref().is_some_and(is_current) {
            return false;
        }
        self.asked = Some(Question { hidden: hidden.collect(), time: now, is_thorough });
        let scene = scene.clone();
        self.errand = Some(errands.run(move || {
            let inspection = is_thorough.then(|| Inspection::of(&scene, now));
            let known = inspection.as_ref().and_then(|inspection| inspection.extent);
            (known.or_else(|| Extent::of_scene(&scene, now)), inspection)
        }));
        true
    }
}

impl Tool for Figures {
    fn tend(&mut self, bench: &mut Bench) -> bool {
        let has_asked = self.ask(bench);
        let Some(answer) = self.errand.as_ref().and_then(Errand::take) else { return has_asked };
        self.errand = None;
        (self.extent, self.inspection) = answer;
        bench.place.scene.flaws = self.inspection.as_ref().map(|it| Arc::clone(&it.flaws));
        // The scene may have changed meanwhile.
        self.ask(bench);
        true
    }

    fn renew(&mut self, _: &Place, _: &mut Place) {
        *self = Self { is_wanted: self.is_wanted, ..Self::default() };
    }
}
