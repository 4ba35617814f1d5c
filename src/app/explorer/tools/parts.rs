//! The list in which parts are hidden or shown alone.

use std::sync::Arc;

use super::{Tool, ToolContext};
use crate::app::explorer::keymap::Activity;
use crate::asset::{Asset, Mode};
use crate::output::Preferences;
use crate::place::Place;
use crate::view::{Part, PartFilter};

#[derive(Default)]
pub struct PartList {
    pub is_open: bool,
    pub parts: Vec<Part>,
    pub chosen: usize,
}

impl PartList {
    /// The rows above the first part.
    const HEADING: u16 = 2;

    pub fn toggle(&mut self, context: &mut ToolContext) {
        self.is_open ^= true;
        self.read(&mut context.place.scene);
    }

    pub fn step(&mut self, context: &mut ToolContext, rows: isize) {
        self.chosen = self.chosen.saturating_add_signed(rows);
        self.read(&mut context.place.scene);
    }

    /// Chooses the part on that row of the pane; if it is chosen already, hides or shows it.
    pub fn click(&mut self, context: &mut ToolContext, row: u16) {
        let Some(row) = row.checked_sub(Self::HEADING) else { return };
        let index = self.first_shown(context.place.viewport.rows) + usize::from(row);
        if index == self.chosen {
            self.hide_or_show(context);
        } else if index < self.parts.len() {
            self.chosen = index;
            self.read(&mut context.place.scene);
        }
    }

    pub fn hide_or_show(&mut self, ToolContext { place, .. }: &mut ToolContext) {
        let mut part_filter = place.scene.part_filter.clone();
        if let Some(name) = self.name() {
            part_filter.toggle(&name);
        }
        self.show(part_filter, place);
    }

    /// Shows the chosen part alone or, if it is alone, all.
    pub fn isolate(&mut self, ToolContext { place, .. }: &mut ToolContext) {
        let name = self.name();
        let is_alone =
            self.parts.iter().all(|it| it.is_hidden != (Some(&it.name) == name.as_ref()));
        let only = name.filter(|_| !is_alone).into_iter().collect();
        self.show(PartFilter { only, ..PartFilter::default() }, place);
        if place.steering.mode == Mode::Orbit {
            place.camera.frame(place.scene.points(), place.viewport);
        }
    }

    /// The first part on the page that holds the chosen one, in a pane of so many rows.
    pub fn first_shown(&self, rows: u16) -> usize {
        self.chosen - self.chosen % usize::from(rows.saturating_sub(Self::HEADING).max(1))
    }

    fn show(&mut self, part_filter: PartFilter, place: &mut Place) {
        let time = place.time();
        place.scene.show(part_filter, time);
        self.read(&mut place.scene);
    }

    fn read(&mut self, scene: &mut Asset) {
        self.parts = if self.is_open { scene.parts() } else { Vec::new() };
        self.chosen = self.chosen.min(self.parts.len().saturating_sub(1));
        // A part that is alone needs nothing to tell it from the others.
        let has_company = self.parts.iter().filter(|part| !part.is_hidden).count() > 1;
        scene.highlight = self.name().filter(|_| has_company);
    }

    fn name(&self) -> Option<Arc<str>> {
        self.parts.get(self.chosen).map(|part| Arc::clone(&part.name))
    }
}

impl Tool for PartList {
    fn is_open(&self, _: &Place, _: &Preferences) -> bool {
        self.is_open
    }

    fn close(&mut self, context: &mut ToolContext) {
        self.toggle(context);
    }

    fn activity(&self) -> Option<Activity> {
        self.is_open.then_some(Activity::Listing)
    }

    fn renew(&mut self, _: &Place, new: &mut Place) {
        self.read(&mut new.scene);
    }
}
