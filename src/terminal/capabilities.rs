//! Guesses what the terminal can show from environment variables and the window's size.
//!
//! This needs no round trip, so `render` relies on it alone. The interactive program refines the
//! guess with the queries in `probe`.

use std::env;

use ratatui::layout::Size;

use crate::camera::Viewport;
use crate::color::{ColorDepth, Rgb};
use crate::output::DisplayProfile;
use crate::render::CellSize;

/// Prefixes of `TERM` for terminals that always have true colour. ssh passes on `TERM` but not
/// `COLORTERM`.
const TRUE_COLOR_TERMS: [&str; 7] =
    ["xterm-kitty", "xterm-ghostty", "alacritty", "wezterm", "foot", "contour", "rio"];

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Capabilities {
    pub display: DisplayProfile,
    pub cell_aspect: f32,
}

impl Capabilities {
    /// A display with true colour and Unicode, on black.
    pub const FULL: Self =
        Self { display: DisplayProfile::FULL, cell_aspect: Viewport::DEFAULT_CELL_ASPECT };

    /// The capabilities assumed for a file or a pipe: everything, unless `NO_COLOR` is set.
    pub fn of_file() -> Self {
        let colors =
            if Environment::read().wants_no_color { ColorDepth::None } else { ColorDepth::True };
        Self { display: DisplayProfile { colors, ..Self::FULL.display }, ..Self::FULL }
    }

    /// The terminal's capabilities, guessed without sending it a query.
    pub fn of_terminal() -> Self {
        Self { display: Environment::read().display(), cell_aspect: cell_aspect() }
    }

    /// Whether the terminal can only print lines.
    pub fn is_dumb() -> bool {
        Environment::read().term == "dumb"
    }
}

/// The terminal's size in cells. A container's terminal or a serial line may report 0, and then
/// `COLUMNS` and `LINES` are used, or else the 80x24 of a VT100.
pub fn size() -> Size {
    let side = |reported: u16, name, usual| {
        let variable = env::var(name).ok().and_then(|value| value.trim().parse().ok());
        [Some(reported), variable].into_iter().flatten().find(|&cells| cells > 0).unwrap_or(usual)
    };
    let (columns, rows) = crossterm::terminal::size().unwrap_or_default();
    Size::new(side(columns, "COLUMNS", 80), side(rows, "LINES", 24))
}

/// A cell's width over its height, from the window's size in pixels, which ssh passes on. A missing
/// or implausible size gives the usual ratio.
pub fn cell_aspect() -> f32 {
    let measured = crossterm::terminal::window_size().map(|size| {
        f32::from(size.width)
            / f32::from(size.columns)
            / (f32::from(size.height) / f32::from(size.rows))
    });
    match measured {
        Ok(aspect) if (0.25..=1.0).contains(&aspect) => aspect,
        _ => Viewport::DEFAULT_CELL_ASPECT,
    }
}

/// A cell's size in pixels, from the window's.
pub fn cell_size() -> Option<CellSize> {
    let size = crossterm::terminal::window_size().ok()?;
    plausible_cell(size.width.checked_div(size.columns)?, size.height.checked_div(size.rows)?)
}

/// Returns `None` for a size that no font has.
pub fn plausible_cell(width: u16, height: u16) -> Option<CellSize> {
    ((3..=128).contains(&width) && (width..=4 * width).contains(&height))
        .then(|| CellSize::new(width.into(), height.into()))
}

/// What the environment variables say about the terminal.
#[derive(Clone, Debug, Default)]
pub struct Environment {
    pub term: String,
    claims_true_color: bool,
    wants_no_color: bool,
    /// Whether the locale is UTF-8; `None` where no locale is set, as is usual over ssh.
    pub locale_is_utf8: Option<bool>,
    pub is_in_tmux: bool,
    pub is_in_screen: bool,
    is_in_zellij: bool,
    pub is_over_ssh: bool,
    /// Whether the terminal says that it is one of those with iTerm2's inline images.
    pub claims_inline_images: bool,
}

impl Environment {
    pub fn read() -> Self {
        Self::from(|name| env::var(name).ok())
    }

    pub fn from(variable: impl Fn(&str) -> Option<String>) -> Self {
        let variable = |name| variable(name).filter(|value| !value.is_empty());
        let term = variable("TERM").unwrap_or_default();
        let is_multiplexed = term.starts_with("screen") || term.starts_with("tmux");
        let locale = ["LC_ALL", "LC_CTYPE", "LANG"].into_iter().find_map(variable);
        Self {
            claims_true_color: matches!(
                variable("COLORTERM").as_deref(),
                Some("truecolor" | "24bit")
            ) || term.ends_with("-direct")
                || TRUE_COLOR_TERMS.iter().any(|name| term.starts_with(name)),
            wants_no_color: variable("NO_COLOR").is_some(),
            locale_is_utf8: locale
                .map(|name| name.to_lowercase().replace('-', "").contains("utf8")),
            is_in_tmux: variable("TMUX").is_some(),
            is_in_screen: is_multiplexed && variable("STY").is_some(),
            is_in_zellij: variable("ZELLIJ").is_some(),
            claims_inline_images: variable("KONSOLE_VERSION").is_some()
                || [variable("LC_TERMINAL"), variable("TERM_PROGRAM"), Some(term.clone())]
                    .iter()
                    .flatten()
                    .any(|name| ["iTerm2", "iTerm.app", "WezTerm", "wezterm"].contains(&&**name)),
            is_over_ssh: ["SSH_CONNECTION", "SSH_CLIENT", "SSH_TTY"]
                .into_iter()
                .any(|name| variable(name).is_some()),
            term,
        }
    }

    /// Whether a multiplexer stands before the real terminal, here or at the other end of ssh.
    pub fn is_multiplexed(&self) -> bool {
        let is_named = ["screen", "tmux"].iter().any(|name| self.term.starts_with(name));
        is_named || self.is_in_tmux || self.is_in_zellij
    }

    /// Whether this is a basic console, which lacks most glyphs and may print unknown queries.
    pub fn is_basic_console(&self) -> bool {
        self.is_colorless()
            || ["linux", "cons", "ansi"].iter().any(|name| self.term.starts_with(name))
    }

    /// The upper limit on colour depth, whatever `COLORTERM` or a query's reply claims.
    pub fn max_colors(&self) -> ColorDepth {
        if self.wants_no_color || self.is_colorless() {
            ColorDepth::None
        } else if self.is_basic_console() {
            ColorDepth::Ansi16
        } else if self.term.starts_with("screen") && !self.is_in_tmux {
            // screen garbles true colour, even under a terminal that has it.
            ColorDepth::Ansi256
        } else {
            ColorDepth::True
        }
    }

    pub fn display(&self) -> DisplayProfile {
        let claimed = if self.claims_true_color || cfg!(windows) {
            ColorDepth::True
        } else if self.term.contains("256") {
            ColorDepth::Ansi256
        } else {
            ColorDepth::Ansi16
        };
        let has_unicode = self.locale_is_utf8.unwrap_or(cfg!(windows)) && !self.is_basic_console();
        DisplayProfile {
            colors: claimed.min(self.max_colors()),
            has_unicode,
            background: Rgb::BLACK,
            pixels: None,
        }
    }

    fn is_colorless(&self) -> bool {
        self.term == "dumb"
            || self.term.strip_prefix("vt").is_some_and(|model| model.starts_with(char::is_numeric))
    }
}

#[cfg(test)]
pub mod tests {
    use super::*;

    /// Builds an environment from `NAME=value` words.
    pub fn environment(words: &str) -> Environment {
        Environment::from(|name| {
            words
                .split(' ')
                .find_map(|word| Some(word.strip_prefix(name)?.strip_prefix('=')?.to_owned()))
        })
    }

    #[test]
    fn defaults_claim_no_more_than_the_terminal_has() {
        for (words, colors, has_unicode) in [
            ("TERM=linux LANG=C.UTF-8 COLORTERM=truecolor", ColorDepth::Ansi16, false),
            ("TERM=vt100 LANG=C.UTF-8", ColorDepth::None, false),
            ("TERM=vte-256color LANG=en_GB.utf8", ColorDepth::Ansi256, true),
            ("TERM=xterm LANG=C", ColorDepth::Ansi16, false),
            ("TERM=xterm-kitty LC_ALL=C LANG=C.UTF-8", ColorDepth::True, false),
            ("TERM=screen-256color COLORTERM=truecolor LANG=C.UTF-8", ColorDepth::Ansi256, true),
            ("TERM=tmux-256color COLORTERM=truecolor NO_COLOR=", ColorDepth::True, false),
            ("TERM=tmux-256color COLORTERM=truecolor NO_COLOR=1", ColorDepth::None, false),
        ] {
            let display = environment(words).display();
            assert_eq!((display.colors, display.has_unicode), (colors, has_unicode), "{words}");
        }
    }
}
