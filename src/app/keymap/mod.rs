//! The one table of keys, from which the hint line, the help and the manual are written too.

mod binding;
mod context;
mod hints;
mod lookup;
mod table;
#[cfg(test)]
mod tests;

pub use binding::{Action, Hint};
pub use context::KeyContext;
pub use hints::{clicked, hints};
pub use lookup::{action, bindings, by_place};
