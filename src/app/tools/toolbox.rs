//! All the tools, in the order in which they lie on each other.

use std::mem;

use super::tool::{Activity, Tool, ToolContext};
use super::{
    Readout, cameras, comparison, crosshair, flaws, measurements, parts, render_command,
    screenshot, section, spots,
};
use crate::view::SceneView;

/// Declares the struct of tools, and iterators over them, from one list.
macro_rules! tools {
    ($($name:ident: $tool:ty,)+) => {
        #[derive(Default)]
        pub struct Tools {
            $(pub $name: $tool,)+
        }

        impl Tools {
            fn all(&self) -> impl DoubleEndedIterator<Item = &dyn Tool> {
                [$(&self.$name as &dyn Tool),+].into_iter()
            }

            fn all_mut(&mut self) -> impl DoubleEndedIterator<Item = &mut dyn Tool> {
                [$(&mut self.$name as &mut dyn Tool),+].into_iter()
            }
        }
    };
}

// A later tool lies on top: it has the arrow keys, and Esc closes it first.
tools! {
    measurements: measurements::MeasurementTool,
    comparison: comparison::ComparisonTool,
    spots: spots::SpotTool,
    hidden_parts: parts::HiddenParts,
    section: section::SectionTool,
    cameras: cameras::CameraTool,
    flaws: flaws::FlawTool,
    crosshair: crosshair::Crosshair,
    parts: parts::PartList,
    screenshot: screenshot::Screenshots,
    render_command: render_command::RenderCommand,
}

impl Tools {
    pub fn has_open(&self, view: &SceneView) -> bool {
        self.all().any(|tool| tool.is_open(view))
    }

    pub fn close_topmost(&mut self, context: &mut ToolContext) {
        if let Some(tool) = self.all_mut().rfind(|tool| tool.is_open(context.view)) {
            tool.close(context);
        }
    }

    pub fn activity(&self) -> Option<Activity> {
        self.all().rev().find_map(Tool::activity)
    }

    /// Returns whether a job has news to show.
    pub fn update(&mut self, context: &mut ToolContext) -> bool {
        let mut has_news = false;
        for tool in self.all_mut() {
            has_news |= tool.update(context);
        }
        has_news
    }

    pub fn after_reload(&mut self, context: &mut ToolContext) {
        for tool in self.all_mut() {
            tool.after_reload(context);
        }
    }

    /// Starts afresh for another scene. Pictures that are being saved, and the last command, stay.
    pub fn reset(&mut self) {
        let old = mem::take(self);
        self.screenshot = old.screenshot;
        self.render_command.command = old.render_command.command;
    }

    pub fn report(&self, view: &SceneView, readout: &mut Readout) {
        for tool in self.all().filter(|tool| tool.has_report(view)) {
            tool.report(view, readout);
        }
    }
}
