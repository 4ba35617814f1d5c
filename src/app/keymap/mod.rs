//! The one table of keys, from which the hint line, the help and the manual are written too.

mod binding;
mod lookup;
mod table;
#[cfg(test)]
mod tests;

pub use binding::{Action, Binding, Hint, KeyContext, Topic};
pub use lookup::{action, bindings, by_context, clicked, help_action, hints, meant};
