//! Which previews exist: those near the selection, made a few at a time and the nearest first.

use std::collections::BTreeMap;

use super::layout::Layout;
use super::thumbnail::{Portrait, Sitting};
use crate::asset::{Carousel, Face};
use crate::camera::Viewport;
use crate::job::{Job, JobRunner};
use crate::output::Preferences;

const AT_ONCE: usize = 2;
/// How many places beyond those in view a preview is kept, for one who turns back.
const KEPT: usize = 8;

#[derive(Default)]
pub struct Previews {
    /// By item, how its preview was made or is being made.
    asked: BTreeMap<usize, Sitting>,
    running: Vec<(usize, Job<Portrait>)>,
}

impl Previews {
    /// Returns whether a card has changed.
    pub fn update(
        &mut self,
        carousel: &mut Carousel,
        viewport: Viewport,
        look: &Preferences,
        jobs: &JobRunner,
    ) -> bool {
        let mut has_changed = self.collect(carousel);
        let Some(layout) = Layout::new(carousel, viewport) else { return has_changed };
        let sitting = Sitting::new(&layout, viewport, *look, carousel.trim);
        // One more than is in view, so that a card comes round with its picture on.
        let reach = layout.room() + 1;
        self.drop_beyond(carousel, reach as usize + KEPT);

        for places in (0..=reach).flat_map(|places| [places, -places]) {
            let index = carousel.index_at(places);
            let is_wanted = self.running.len() < AT_ONCE
                && self.asked.get(&index) != Some(&sitting)
                && self.running.iter().all(|(running, _)| *running != index);
            if let (true, Some(location)) = (is_wanted, &carousel.items()[index].preview) {
                let (location, encoding) = (location.clone(), carousel.encoding);
                self.asked.insert(index, sitting);
                self.running.push((index, jobs.run(move || sitting.portray(location, encoding))));
                has_changed |= matches!(jobs, JobRunner::Inline) && self.collect(carousel);
            }
        }
        has_changed
    }

    fn collect(&mut self, carousel: &mut Carousel) -> bool {
        let before = self.running.len();
        self.running.retain(|(index, job)| {
            let Some(Portrait { face, note }) = job.take() else { return true };
            if self.asked.contains_key(index) {
                let item = carousel.item_mut(*index);
                item.face = face;
                if item.note.is_empty() && note != item.label {
                    item.note = note;
                }
            }
            false
        });
        self.running.len() < before
    }

    fn drop_beyond(&mut self, carousel: &mut Carousel, distance: usize) {
        self.asked.retain(|&index, _| {
            let is_near = carousel.distance_to(index) <= distance;
            if !is_near {
                carousel.item_mut(index).face = Face::Blank;
            }
            is_near
        });
    }
}
