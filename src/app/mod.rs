//! The `cyclorama` program: its commands, event loop, keymap, tools and panes.
//!
//! [`event_loop`] passes input and time to the [`explorer`], which looks keys up in the [`keymap`]
//! and changes the view state, itself or through the [`tools`]. The [`panes`] only read it.

mod allocator;
mod atomic_file;
mod cli;
mod event_loop;
mod explorer;
mod held_keys;
mod help_layout;
mod keymap;
mod layout;
mod loading;
mod panes;
mod pointer;
mod selection;
mod shell_command;
mod tools;
mod watch;

pub use cli::{Headless, main};
