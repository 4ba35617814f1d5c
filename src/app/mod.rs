//! The `cyclorama` program: its commands, event loop, keymap, tools and panes.

mod cli;
mod event_loop;
mod explorer;
mod panes;

pub use cli::{Headless, main};
