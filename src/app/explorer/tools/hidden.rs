//! The reminder that parts are hidden, and the way back to all of them.

use super::{Readout, Tool, ToolContext};
use crate::asset::Asset;
use crate::output::Preferences;
use crate::place::Place;

#[derive(Default)]
pub struct Hidden;

impl Tool for Hidden {
    fn is_open(&self, place: &Place, _: &Preferences) -> bool {
        place.scene.objects.iter().any(|object| object.is_hidden)
    }

    fn close(&mut self, ToolContext { place, .. }: &mut ToolContext) {
        let time = place.time();
        place.scene.show(Default::default(), time);
    }

    fn renew(&mut self, old: &Place, new: &mut Place) {
        new.scene.show(old.scene.part_filter.clone(), old.time());
    }

    fn report(&self, scene: &Asset, readout: &mut Readout) {
        let parts = scene.parts();
        let shown = parts.iter().filter(|part| !part.is_hidden).count();
        readout.label("parts shown").value(format_args!("{shown} of {}", parts.len())).end();
    }
}
