//! A scene's parts: a part is all the meshes of one name.

use std::sync::{Arc, OnceLock};

use rustc_hash::FxHashSet;

use super::{Content, Scene};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Part {
    pub name: Arc<str>,
    pub is_hidden: bool,
}

impl Scene {
    /// In the order of the file.
    pub fn parts(&self) -> Vec<Part> {
        let mut seen = FxHashSet::default();
        let meshes = self.objects.iter().filter(|it| matches!(it.content, Content::Mesh { .. }));
        let firsts = meshes.filter(|object| seen.insert(&object.name));
        firsts.map(|it| Part { name: Arc::clone(&it.name), is_hidden: it.is_hidden }).collect()
    }

    /// Hides the parts whose names `is_hidden` accepts, and shows the others.
    pub fn hide(&mut self, is_hidden: impl Fn(&str) -> bool, time: f64) {
        self.objects.iter_mut().for_each(|object| object.is_hidden = is_hidden(&object.name));
        self.plinth = OnceLock::new();
        self.cut(self.plane(), time);
    }
}
