//! What the first release, commit b71e7f2, offered to its users.
//!
//! These tests use only the public library and the real program. A later release may add items,
//! flags and keys, and may choose better glyphs. If a test here fails, fix the code, not the test.

mod commands;
mod environment;
mod flags;
mod json;
mod library;
mod scenes;
mod support;
#[cfg(unix)]
mod terminal;
