//! Shows a model's flaws, and goes from one to the next.

use super::Readout;
use super::close_up::look_at;
use super::tool::{Tool, ToolContext, next_index};
use crate::analysis::FlawKind;
use crate::view::{SceneView, ShadingMode};

#[derive(Default)]
pub struct FlawTool {
    /// The index of the region that was visited last.
    visited: Option<usize>,
}

impl FlawTool {
    pub fn toggle(&mut self, context: &mut ToolContext) {
        if context.view.state.shows_flaws() {
            return self.close(context);
        }
        context.view.state.shading = ShadingMode::Flaws;
        if context.view.evaluator.is_animated() {
            context.view.pause();
        }
    }

    /// Goes to the next region, or with `way` -1 to the one before.
    pub fn visit_next(&mut self, ToolContext { view, .. }: &mut ToolContext, way: isize) {
        let Some(flaws) = view.draw_list().flaws else { return };
        self.visited = next_index(self.visited, way, flaws.regions.len());
        if let Some(index) = self.visited {
            look_at(flaws.regions[index].bounds, view);
        }
    }
}

impl Tool for FlawTool {
    fn is_open(&self, view: &SceneView) -> bool {
        view.state.shows_flaws()
    }

    fn close(&mut self, context: &mut ToolContext) {
        context.view.state.shading = ShadingMode::Shaded;
        self.visited = None;
    }

    fn after_reload(&mut self, _: &mut ToolContext) {
        self.visited = None;
    }

    fn report(&self, view: &SceneView, readout: &mut Readout) {
        if view.stage().triangle_count() == 0 {
            return readout.label("there are no triangles to check").end();
        }
        let Some(flaws) = view.draw_list().flaws else { return readout.label("checking").end() };
        if flaws.regions.is_empty() {
            return readout.label("flaws").value("none").end();
        }
        for kind in FlawKind::ALL.into_iter().filter(|&kind| flaws.count(kind) > 0) {
            let count = flaws.count(kind);
            let noun = if kind == FlawKind::Flipped { "face" } else { "edge" };
            let plural = if count == 1 { "" } else { "s" };
            readout.value(format_args!(" {count} {} {noun}{plural}", kind.name()));
            readout.label(format_args!("marked {}", kind.sign())).end();
        }
        if let Some(index) = self.visited
            && let Some(region) = flaws.regions.get(index)
        {
            readout.label("spot").value(format_args!("{} of {}", index + 1, flaws.regions.len()));
            readout.components("", view.axes().to_file(region.bounds.centre())).end();
        }
    }
}
