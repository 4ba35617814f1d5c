//! What the terminal can show.

use std::env;

use crate::camera::Viewport;
use crate::color::{ColorDepth, Rgb};
use crate::glyph::Medium;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Capabilities {
    pub medium: Medium,
    pub cell_aspect: f32,
}

impl Capabilities {
    /// Of something that shows anything.
    pub const FULL: Self = Self {
        medium: Medium { colors: ColorDepth::True, has_unicode: true, background: Rgb::BLACK },
        cell_aspect: Viewport::USUAL_CELL_ASPECT,
    };

    /// Of a file or a pipe.
    pub fn of_file() -> Self {
        let colors = if wants_no_color() { ColorDepth::None } else { ColorDepth::True };
        Self { medium: Medium { colors, ..Self::FULL.medium }, ..Self::FULL }
    }

    /// As far as the environment and the window's size tell.
    pub fn of_terminal() -> Self {
        let term = variable("TERM").unwrap_or_default();
        let colors = match variable("COLORTERM").as_deref() {
            _ if wants_no_color() || term == "dumb" || term.starts_with("vt") => ColorDepth::None,
            Some("truecolor" | "24bit") => ColorDepth::True,
            _ if term.contains("256") => ColorDepth::Ansi256,
            _ => ColorDepth::Ansi16,
        };
        let locale =
            ["LC_ALL", "LC_CTYPE", "LANG"].into_iter().find_map(variable).unwrap_or_default();
        let has_unicode = locale.to_lowercase().replace('-', "").contains("utf8");
        let measured = crossterm::terminal::window_size().map(|size| {
            f32::from(size.width)
                / f32::from(size.columns)
                / (f32::from(size.height) / f32::from(size.rows))
        });
        Self {
            medium: Medium { colors, has_unicode, ..Medium::default() },
            cell_aspect: measured
                .ok()
                .filter(|aspect| (0.25..=1.0).contains(aspect))
                .unwrap_or(Viewport::USUAL_CELL_ASPECT),
        }
    }
}

fn wants_no_color() -> bool {
    variable("NO_COLOR").is_some()
}

/// An empty variable counts as unset.
fn variable(name: &str) -> Option<String> {
    env::var(name).ok().filter(|value| !value.is_empty())
}
