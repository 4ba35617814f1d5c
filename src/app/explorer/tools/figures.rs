//! A model's measurements and flaws, found off the drawing path.

use std::sync::Arc;

use super::{Tool, ToolContext};
use crate::analysis::{Extent, Inspection};
use crate::asset::AssetKind;
use crate::job::Job;
use crate::place::Place;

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
    job: Option<Job<(Option<Extent>, Option<Inspection>)>>,
    /// Whether the user has asked for it.
    is_wanted: bool,
}

impl Figures {
    pub fn is_working(&self) -> bool {
        self.job.is_some()
    }

    /// Starts an inspection unless the last was of the scene as it is; returns whether it did.
    fn ask(&mut self, ToolContext { place, look, jobs, .. }: &mut ToolContext) -> bool {
        self.is_wanted |= look.shows_flaws();
        let (scene, now) = (&place.scene, place.time());
        if self.job.is_some() || !self.is_wanted && scene.kind != AssetKind::Model {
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
        self.job = Some(jobs.run(move || {
            let inspection = is_thorough.then(|| Inspection::of(&scene, now));
            let known = inspection.as_ref().and_then(|inspection| inspection.extent);
            (known.or_else(|| Extent::of_scene(&scene, now)), inspection)
        }));
        true
    }
}

impl Tool for Figures {
    fn tend(&mut self, context: &mut ToolContext) -> bool {
        let has_asked = self.ask(context);
        let Some(answer) = self.job.as_ref().and_then(Job::take) else { return has_asked };
        self.job = None;
        (self.extent, self.inspection) = answer;
        context.place.scene.flaws = self.inspection.as_ref().map(|it| Arc::clone(&it.flaws));
        // The scene may have changed meanwhile.
        self.ask(context);
        true
    }

    fn renew(&mut self, _: &Place, _: &mut Place) {
        *self = Self { is_wanted: self.is_wanted, ..Self::default() };
    }
}
