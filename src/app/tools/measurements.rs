//! Asks for a model's size, area and volume, which the sidebar shows.

use super::tool::{Tool, ToolContext};
use crate::view::{Measurements, Thoroughness};

/// A model of more triangles is inspected only on request, since that takes half as much memory again.
const MAX_TRIANGLES_UNASKED: usize = 500_000;

#[derive(Default)]
pub struct MeasurementTool {
    pub latest: Measurements,
    /// Whether the user has opened the flaws view, and so has asked for an inspection.
    is_requested: bool,
}

impl Tool for MeasurementTool {
    fn update(&mut self, ToolContext { view, .. }: &mut ToolContext) -> bool {
        self.is_requested |= view.state.shows_flaws();
        if !self.is_requested && !view.stage().is_model() {
            return false;
        }
        let is_thorough =
            self.is_requested || view.stage().triangle_count() <= MAX_TRIANGLES_UNASKED;
        let thoroughness =
            if is_thorough { Thoroughness::Inspection } else { Thoroughness::Extent };
        let now = view.evaluator.measure(&view.state, thoroughness);
        let has_news =
            now.revision != self.latest.revision || now.is_pending != self.latest.is_pending;
        self.latest = now;
        has_news
    }
}
