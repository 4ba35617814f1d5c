//! The reminder that parts are hidden, and the way back to all of them.

use super::{Bench, Readout, Tool};
use crate::glyph::Look;
use crate::place::Place;
use crate::scene::Scene;

#[derive(Default)]
pub struct Hidden;

impl Tool for Hidden {
    fn is_open(&self, place: &Place, _: &Look) -> bool {
        place.scene.objects.iter().any(|object| object.is_hidden)
    }

    fn close(&mut self, Bench { place, .. }: &mut Bench) {
        let time = place.time();
        place.scene.show(Default::default(), time);
    }

    fn renew(&mut self, old: &Place, new: &mut Place) {
        new.scene.show(old.scene.part_filter.clone(), old.time());
    }

    fn report(&self, scene: &Scene, readout: &mut Readout) {
        let parts = scene.parts();
        let shown = parts.iter().filter(|part| !part.is_hidden).count();
        readout.label("parts shown").value(format_args!("{shown} of {}", parts.len())).end();
    }
}
