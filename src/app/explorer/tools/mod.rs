//! The tools for questions about a model: one module to each.

pub mod crosshair;
mod figures;
mod flaws;
mod hidden;
mod keep;
pub mod parts;
mod readout;
mod section;

pub use readout::{Page, Readout, Tone};

use super::keymap::Activity;
use crate::asset::Asset;
use crate::job::JobRunner;
use crate::output::Preferences;
use crate::place::Place;

/// What the tools work on.
pub struct ToolContext<'a> {
    pub place: &'a mut Place,
    pub look: &'a mut Preferences,
    pub jobs: &'a JobRunner,
    pub notice: &'a mut Option<String>,
}

/// What the explorer asks of every tool. The keymap calls each one's own methods.
trait Tool {
    fn is_open(&self, _place: &Place, _look: &Preferences) -> bool {
        false
    }

    /// What Esc does while it is open.
    fn close(&mut self, _bench: &mut ToolContext) {}

    /// What it is doing with the arrow keys, if it has them.
    fn activity(&self) -> Option<Activity> {
        None
    }

    /// Keeps up with the place and with its own errands. Returns whether an errand has news.
    fn tend(&mut self, _bench: &mut ToolContext) -> bool {
        false
    }

    /// Carries over to a newer version of the scene.
    fn renew(&mut self, _old: &Place, _new: &mut Place) {}

    /// Writes its readings over the picture while it is open.
    fn report(&self, _scene: &Asset, _readout: &mut Readout) {}
}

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

// A later one lies on top: it has the arrow keys, and Esc closes it first.
tools! {
    figures: figures::Figures,
    hidden: hidden::Hidden,
    section: section::Section,
    flaws: flaws::FlawView,
    crosshair: crosshair::Crosshair,
    parts: parts::PartList,
    keep: keep::Keep,
}

impl Tools {
    pub fn has_open(&self, place: &Place, look: &Preferences) -> bool {
        self.all().any(|tool| tool.is_open(place, look))
    }

    pub fn close_one(&mut self, context: &mut ToolContext) {
        if let Some(tool) = self.all_mut().rfind(|tool| tool.is_open(context.place, context.look)) {
            tool.close(context);
        }
    }

    pub fn activity(&self) -> Option<Activity> {
        self.all().rev().find_map(Tool::activity)
    }

    pub fn tend(&mut self, context: &mut ToolContext) -> bool {
        self.all_mut().fold(false, |has_news, tool| tool.tend(context) | has_news)
    }

    pub fn renew(&mut self, old: &Place, new: &mut Place) {
        self.all_mut().for_each(|tool| tool.renew(old, new));
    }

    pub fn report(&self, place: &Place, look: &Preferences, page: &mut dyn Page) {
        let mut readout = Readout::new(page, place.steering.reach);
        for tool in self.all().filter(|tool| tool.is_open(place, look)) {
            tool.report(&place.scene, &mut readout);
        }
    }
}
