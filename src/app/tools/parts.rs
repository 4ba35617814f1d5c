//! The list in which parts are hidden or shown alone, and the reminder that some are hidden.

use std::sync::Arc;

use super::Readout;
use super::tool::{Activity, Tool, ToolContext};
use crate::asset::Mode;
use crate::view::{PartEntry, PartFilter, REFERENCE, SceneView};

/// The rows of the pane above its first part.
const HEADING_ROWS: u16 = 2;

#[derive(Default)]
pub struct PartList {
    pub is_open: bool,
    /// The parts, and then the labels of a field.
    pub parts: Vec<PartEntry>,
    /// What the list calls each of them.
    pub captions: Vec<String>,
    pub selected: usize,
}

impl PartList {
    pub fn toggle(&mut self, context: &mut ToolContext) {
        self.is_open ^= true;
        self.sync(context.view);
    }

    pub fn step(&mut self, context: &mut ToolContext, rows: isize) {
        self.selected = self.selected.saturating_add_signed(rows);
        self.sync(context.view);
    }

    /// Selects the part on that row of the pane. If it is selected already, hides or shows it.
    pub fn click(&mut self, context: &mut ToolContext, row: u16) {
        let Some(row) = row.checked_sub(HEADING_ROWS) else { return };
        let index = self.first_shown(context.view.state.viewport.rows) + usize::from(row);
        if index == self.selected {
            self.hide_or_show(context);
        } else if index < self.parts.len() {
            self.selected = index;
            self.sync(context.view);
        }
    }

    pub fn hide_or_show(&mut self, ToolContext { view, .. }: &mut ToolContext) {
        if let Some(part) = self.parts.get(self.selected) {
            Arc::make_mut(&mut view.state.parts).toggle(part, &self.parts);
        }
        self.sync(view);
    }

    /// Shows the selected part alone or, if it is alone already, all parts.
    pub fn isolate(&mut self, ToolContext { view, .. }: &mut ToolContext) {
        let name = self.selected_name();
        let is_alone =
            self.parts.iter().all(|it| it.is_hidden != (Some(&it.name) == name.as_ref()));
        let mut filter = PartFilter::default();
        if !is_alone {
            filter.only.extend(name);
        }
        // A part whose name is also a group's is never alone.
        if filter == *view.state.parts {
            filter = PartFilter::default();
        }
        view.state.parts = Arc::new(filter);
        self.sync(view);
        if view.navigation.mode() == Mode::Orbit {
            view.navigate().frame_all();
        }
    }

    /// Returns the first part on the page that holds the selected one, in a pane of so many rows.
    pub fn first_shown(&self, rows: u16) -> usize {
        self.selected - self.selected % usize::from(rows.saturating_sub(HEADING_ROWS).max(1))
    }

    /// Reads the list from the view, and highlights the selected part in it.
    fn sync(&mut self, view: &mut SceneView) {
        self.parts = if self.is_open { view.stage().parts(&view.state.parts) } else { Vec::new() };
        // A part that is alone needs nothing to tell it from the others.
        let shown = self.parts.iter().filter(|it| !it.is_hidden).count();
        let labels = if self.is_open { view.stage().labels(&view.state) } else { Vec::new() };
        (self.parts, self.captions) =
            with_branches(std::mem::take(&mut self.parts), view.stage().file_names());
        let count = self.parts.len();
        self.captions.extend(labels.iter().map(|it| format!(" {}", it.label)));
        self.parts.extend(labels.into_iter().map(|it| it.part));
        self.selected = self.selected.min(self.parts.len().saturating_sub(1));
        view.state.highlight = self.selected_name().filter(|_| shown > 1 && self.selected < count);
    }

    fn selected_name(&self) -> Option<Arc<str>> {
        self.parts.get(self.selected).map(|part| Arc::clone(&part.name))
    }
}

impl Tool for PartList {
    fn is_open(&self, _: &SceneView) -> bool {
        self.is_open
    }

    fn close(&mut self, context: &mut ToolContext) {
        self.toggle(context);
    }

    fn activity(&self) -> Option<Activity> {
        self.is_open.then_some(Activity::Listing)
    }

    fn after_reload(&mut self, context: &mut ToolContext) {
        self.sync(context.view);
    }
}

/// This tool counts as open while anything is hidden, so that Esc shows everything again.
#[derive(Default)]
pub struct HiddenParts;

impl Tool for HiddenParts {
    fn is_open(&self, view: &SceneView) -> bool {
        let filter = &*view.state.parts;
        let usual = usual_filter(view);
        *filter != usual
            && view.stage().objects().any(|it| {
                !filter.shows_object(it) && usual.shows_object(it)
                    || it
                        .content
                        .geometry()
                        .is_some_and(|it| !filter.hidden_labels(it.fields().all()).is_empty())
            })
    }

    fn close(&mut self, context: &mut ToolContext) {
        context.view.state.parts = usual_filter(context.view).into();
    }

    fn report(&self, view: &SceneView, readout: &mut Readout) {
        let labels = view.stage().labels(&view.state).into_iter().map(|it| it.part).collect();
        for (name, entries) in
            [("parts shown", view.stage().parts(&view.state.parts)), ("labels shown", labels)]
        {
            let shown = entries.iter().filter(|entry| !entry.is_hidden).count();
            if shown < entries.len() {
                readout.label(name).value(format_args!("{shown} of {}", entries.len())).end();
            }
        }
    }
}

/// Returns the filter that hides nothing but one side of a comparison.
fn usual_filter(view: &SceneView) -> PartFilter {
    if view.stage().has_reference() {
        view.state.parts.of_comparison()
    } else {
        PartFilter::default()
    }
}

/// Puts a row for each file of several parts above them, and returns the rows with their captions.
fn with_branches(parts: Vec<PartEntry>, files: &[Arc<str>]) -> (Vec<PartEntry>, Vec<String>) {
    let mut rows = Vec::new();
    for branch in parts.chunk_by(|one, other| one.groups.first() == other.groups.first()) {
        let Some(file) =
            branch[0].groups.first().filter(|&file| !files.is_empty() && *file != branch[0].name)
        else {
            rows.extend(branch.iter().map(|part| (part.clone(), part.name.to_string())));
            continue;
        };
        let is_hidden = branch.iter().all(|part| part.is_hidden);
        let groups =
            branch[0].groups.iter().filter(|group| ***group == *REFERENCE).cloned().collect();
        rows.push((PartEntry { name: Arc::clone(file), groups, is_hidden }, file.to_string()));
        rows.extend(
            branch.iter().map(|part| (part.clone(), format!("  {}", &part.name[file.len() + 1..]))),
        );
    }
    rows.into_iter().unzip()
}
