//! Hides parts, and the points or triangles that carry a label, by name.

use std::collections::BTreeMap;
use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::REFERENCE;
use crate::asset::{Content, Object};
use crate::geometry::{Field, Label};

/// Which parts are shown. It goes by name, and so holds for a newer version of the file. The name
/// of a group stands for all its parts.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct PartFilter {
    pub hidden: FxHashSet<Arc<str>>,
    /// Unless this is empty, no other part is shown.
    pub only: FxHashSet<Arc<str>>,
    /// The parts that start hidden, and that the user has since shown.
    pub revealed: FxHashSet<Arc<str>>,
}

impl PartFilter {
    /// Returns only what says which side of a comparison shows.
    pub fn of_comparison(&self) -> Self {
        let kept =
            |names: &FxHashSet<Arc<str>>| names.get(REFERENCE).cloned().into_iter().collect();
        Self { hidden: kept(&self.hidden), only: kept(&self.only), ..Self::default() }
    }

    /// Hides a part or shows it again, and leaves the others of `parts` as they are where it can.
    pub fn toggle(&mut self, part: &PartEntry, parts: &[PartEntry]) {
        if !part.is_hidden {
            self.hidden.insert(Arc::clone(&part.name));
            return;
        }
        for name in part.groups.iter().chain([&part.name]) {
            self.hidden.remove(name);
        }
        self.revealed.insert(Arc::clone(&part.name));
        let is_member = |other: &PartEntry| other.groups.contains(&part.name);
        for member in parts.iter().filter(|other| is_member(other)) {
            self.hidden.remove(&member.name);
        }
        if !self.shows(&part.name, &part.groups) {
            self.only.insert(Arc::clone(&part.name));
        }
        // The other members of its groups stay hidden, by their own names.
        for other in
            parts.iter().filter(|it| it.is_hidden && it.name != part.name && !is_member(it))
        {
            if self.shows(&other.name, &other.groups) && !part.groups.contains(&other.name) {
                self.hidden.insert(Arc::clone(&other.name));
            }
        }
    }

    pub fn shows(&self, name: &str, groups: &[Arc<str>]) -> bool {
        !is_in(&self.hidden, name, groups)
            && (self.only.is_empty() || is_in(&self.only, name, groups))
    }
}

/// A part is all the meshes, clouds and lines of one name.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct PartEntry {
    pub name: Arc<str>,
    pub groups: Arc<[Arc<str>]>,
    pub is_hidden: bool,
}

/// A label as the list of parts has it. It is called `field=value`, and also by its meaning. Where the
/// field's name says that it holds labels, the value alone will do.
pub struct LabelEntry {
    pub label: Label,
    pub part: PartEntry,
}

impl PartFilter {
    /// Lists the labels of some fields of one name, in the order of their values.
    pub fn labels(&self, fields: &[&Field]) -> Vec<LabelEntry> {
        let distinct: BTreeMap<i64, &Label> = fields
            .iter()
            .flat_map(|field| &field.labels)
            .map(|label| (label.value, label))
            .collect();
        let is_named = fields.iter().any(|field| field.is_named_as_labels());
        let entry = |label: &Label| {
            let bare = is_named.then(|| label.value.to_string().into());
            let name = format!("{}={}", fields[0].name, label.value).into();
            let groups = label.meaning.clone().into_iter().chain(bare).collect();
            LabelEntry { label: label.clone(), part: PartEntry { name, groups, is_hidden: false } }
        };
        let mut entries: Vec<LabelEntry> = distinct.into_values().map(entry).collect();
        let has_only = entries.iter().any(|it| is_in(&self.only, &it.part.name, &it.part.groups));
        for LabelEntry { part: PartEntry { name, groups, is_hidden }, .. } in &mut entries {
            *is_hidden =
                is_in(&self.hidden, name, groups) || has_only && !is_in(&self.only, name, groups);
        }
        entries
    }

    /// Whether an object shows, in whole or for the sake of one of its labels.
    pub fn shows_object(
        &self,
        Object { name, groups, content, starts_hidden, .. }: &Object,
    ) -> bool {
        if *starts_hidden && !self.revealed.contains(name) && !self.only.contains(name) {
            return false;
        }
        let is_singled_out = |field: &Field| {
            self.labels(&[field]).iter().any(|it| is_in(&self.only, &it.part.name, &it.part.groups))
        };
        self.shows(name, groups)
            || !is_in(&self.hidden, name, groups)
                && content.geometry().is_some_and(|it| it.fields().all().iter().any(is_singled_out))
    }

    /// Returns the content without whatever carries a hidden label.
    pub fn without_hidden_labels(&self, content: &Content) -> Content {
        let mut content = content.clone();
        let Content::Geometry { geometry, .. } = &mut content else { return content };
        let hidden = self.hidden_labels(geometry.fields().all());
        if !hidden.is_empty() {
            let fields = geometry.fields();
            let has_none = |vertex: usize| {
                hidden
                    .iter()
                    .all(|(index, values)| !values.contains(&(fields.value(*index, vertex) as i64)))
            };
            *geometry = geometry.filtered(has_none).into();
        }
        content
    }

    /// Returns the index of each field that has hidden labels, with their values.
    pub fn hidden_labels(&self, fields: &[Field]) -> Vec<(usize, FxHashSet<i64>)> {
        let hidden = |field| {
            let entries = self.labels(&[field]).into_iter();
            entries
                .filter(|it| it.part.is_hidden)
                .map(|it| it.label.value)
                .collect::<FxHashSet<_>>()
        };
        let fields = if self.hidden.is_empty() && self.only.is_empty() { &[] } else { fields };
        fields.iter().map(hidden).enumerate().filter(|(_, values)| !values.is_empty()).collect()
    }
}

fn is_in(names: &FxHashSet<Arc<str>>, name: &str, groups: &[Arc<str>]) -> bool {
    names.contains(name) || groups.iter().any(|group| names.contains(group))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn showing_one_part_of_a_hidden_group_leaves_the_others_hidden() {
        let parts = ["car wheel", "car door"].map(|name| PartEntry {
            name: name.into(),
            groups: name.split(' ').map(Arc::from).collect(),
            is_hidden: true,
        });
        let mut filter = PartFilter::default();
        filter.hidden.insert("car".into());
        filter.toggle(&parts[0], &parts);
        assert_eq!(parts.map(|part| filter.shows(&part.name, &part.groups)), [true, false]);
    }
}
