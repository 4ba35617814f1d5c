//! Finds bindings in the table, by key and by where they work.

use super::binding::{Action, Binding};
use super::context::KeyContext;
use super::table::BINDINGS;
use crate::input::Key;

pub fn bindings(context: KeyContext) -> impl Iterator<Item = &'static Binding> + Clone {
    BINDINGS.iter().filter(move |binding| binding.applies.holds(&context))
}

pub fn action(key: Key, context: KeyContext) -> Option<Action> {
    let actions = bindings(context).flat_map(|binding| binding.actions);
    actions.copied().find(|&(bound, _)| bound == key).map(|(_, action)| action)
}

/// Every binding, under the name of where it works, the widest first.
pub fn by_place() -> Vec<(&'static str, Vec<&'static Binding>)> {
    let mut places: Vec<(&str, Vec<_>)> = Vec::new();
    for binding in BINDINGS {
        match places.iter_mut().find(|(name, _)| *name == binding.applies.name) {
            Some((_, bindings)) => bindings.push(binding),
            None => places.push((binding.applies.name, vec![binding])),
        }
    }
    places.sort_by_key(|(name, _)| !name.starts_with("any"));
    places
}
