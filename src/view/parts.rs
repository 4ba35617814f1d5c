//! A scene's parts: a part is all the meshes of one name.

use std::sync::{Arc, OnceLock};

use rustc_hash::FxHashSet;

use crate::asset::{Asset, Content};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Part {
    pub name: Arc<str>,
    pub is_hidden: bool,
}

/// Which parts are shown. It goes by name, and so holds for a newer version of the file.
#[derive(Clone, Debug, Default)]
pub struct PartFilter {
    pub hidden: FxHashSet<Arc<str>>,
    /// Unless it is empty, no other part is shown.
    pub only: FxHashSet<Arc<str>>,
}

impl PartFilter {
    pub fn toggle(&mut self, name: &Arc<str>) {
        if self.shows(name) {
            self.hidden.insert(Arc::clone(name));
        } else {
            self.hidden.remove(name);
            if !self.only.is_empty() {
                self.only.insert(Arc::clone(name));
            }
        }
    }

    fn shows(&self, name: &str) -> bool {
        !self.hidden.contains(name) && (self.only.is_empty() || self.only.contains(name))
    }
}

impl Asset {
    /// In the order of the file.
    pub fn parts(&self) -> Vec<Part> {
        let mut seen = FxHashSet::default();
        let meshes = self.objects.iter().filter(|it| matches!(it.content, Content::Mesh { .. }));
        let firsts = meshes.filter(|object| seen.insert(&object.name));
        firsts.map(|it| Part { name: Arc::clone(&it.name), is_hidden: it.is_hidden }).collect()
    }

    pub fn show(&mut self, part_filter: PartFilter, time: f64) {
        self.objects
            .iter_mut()
            .for_each(|object| object.is_hidden = !part_filter.shows(&object.name));
        self.part_filter = part_filter;
        self.ground_grid = OnceLock::new();
        self.cut(self.plane(), time);
    }
}
