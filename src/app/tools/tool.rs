//! What a tool is given, and what the explorer asks of it.

use super::Readout;
use crate::app::loading::Loader;
use crate::asset::Mode;
use crate::job::JobRunner;
use crate::output::Preferences;
use crate::view::SceneView;

pub struct ToolContext<'a> {
    pub view: &'a mut SceneView,
    /// How the files that it leads to are read.
    pub loader: &'a Loader,
    pub preferences: &'a Preferences,
    pub jobs: &'a JobRunner,
    /// A tool puts here what it has to tell the user.
    pub notice: &'a mut Option<String>,
}

/// What all tools have in common. The keymap calls each one's own methods.
pub(super) trait Tool {
    fn is_open(&self, _view: &SceneView) -> bool {
        false
    }

    /// Does what Esc asks while the tool is open.
    fn close(&mut self, _context: &mut ToolContext) {}

    /// Says what the tool is doing with the arrow keys, if it has them.
    fn activity(&self) -> Option<Activity> {
        None
    }

    /// Keeps up with the view and with the tool's jobs. Returns whether a job has news to show.
    fn update(&mut self, _context: &mut ToolContext) -> bool {
        false
    }

    /// Forgets whatever held only for the older version of the file.
    fn after_reload(&mut self, _context: &mut ToolContext) {}

    fn has_report(&self, view: &SceneView) -> bool {
        self.is_open(view)
    }

    /// Writes the tool's readings over the picture while it is open.
    fn report(&self, _view: &SceneView, _readout: &mut Readout) {}
}

/// Goes round a list of `count` things: on from `last` for a `way` of 1, and back for -1.
pub(super) fn next_index(last: Option<usize>, way: isize, count: usize) -> Option<usize> {
    let from = last.map_or(-way.max(0), usize::cast_signed);
    Some((from + way).checked_rem_euclid(count.cast_signed())?.cast_unsigned())
}

/// What the arrow keys are doing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Activity {
    Moving(Mode),
    Browsing,
    /// Typing narrows the cards of a gallery.
    Filtering,
    /// Leading a rig by one of its points.
    Holding,
    /// Moving the crosshair.
    Aiming,
    /// Choosing among the parts.
    Listing,
}

impl Activity {
    pub fn name(self) -> &'static str {
        match self {
            Self::Moving(mode) => mode.name(),
            Self::Browsing | Self::Filtering => "gallery",
            Self::Holding => "holding",
            Self::Aiming => "measure",
            Self::Listing => "parts",
        }
    }
}
