//! Switches a comparison between its map, each side alone, and both.

use std::sync::Arc;

use super::Readout;
use super::tool::{Tool, ToolContext};
use crate::view::{Coloring, DISTANCE, Derived, REFERENCE, SceneView, ViewState};

#[derive(Debug, Default)]
pub struct ComparisonTool {
    /// How the map was coloured when it was left.
    map: Option<Coloring>,
}

#[derive(Clone, Copy, PartialEq)]
enum Shown {
    Map,
    File,
    Reference,
    Both,
}

impl Shown {
    fn by(state: &ViewState) -> Self {
        match state.parts.hidden.contains(REFERENCE) {
            true if state.coloring.is_by(DISTANCE) => Self::Map,
            true => Self::File,
            false if state.parts.only.contains(REFERENCE) => Self::Reference,
            false => Self::Both,
        }
    }
}

impl ComparisonTool {
    pub fn show_next(&mut self, ToolContext { view, .. }: &mut ToolContext) {
        let by = |name: &str| Coloring { by: Some(name.into()), ..Coloring::default() };
        let shown = Shown::by(&view.state);
        let left = std::mem::replace(&mut view.state.coloring, by(Derived::File.name()));
        let parts = Arc::make_mut(&mut view.state.parts);
        match shown {
            Shown::Map => self.map = Some(left),
            Shown::File => {
                parts.hidden.remove(REFERENCE);
                parts.only = [REFERENCE.into()].into_iter().collect();
            }
            Shown::Reference => parts.only.clear(),
            Shown::Both => {
                parts.hidden.insert(REFERENCE.into());
                view.state.coloring = self.map.take().unwrap_or_else(|| by(DISTANCE));
            }
        }
    }
}

impl Tool for ComparisonTool {
    fn has_report(&self, view: &SceneView) -> bool {
        view.stage().has_reference() && Shown::by(&view.state) != Shown::Map
    }

    fn report(&self, view: &SceneView, readout: &mut Readout) {
        let Some((reference, files)) = view.stage().file_names().split_last() else { return };
        match Shown::by(&view.state) {
            Shown::Reference => readout.label("only the reference").value(reference),
            Shown::Both => readout.label("both"),
            Shown::File | Shown::Map => readout.label("only").value(files.join(" + ")),
        };
        readout.end();
    }
}
