//! The panes' colours and lines. They keep to the terminal's own palette, and so suit its theme.

use ratatui::style::{Color, Modifier, Style};
use ratatui::symbols::border;

use crate::color::ColorDepth;
use crate::output;

const ASCII_BORDER: border::Set = border::Set {
    top_left: "+",
    top_right: "+",
    bottom_left: "+",
    bottom_right: "+",
    vertical_left: "|",
    vertical_right: "|",
    horizontal_top: "-",
    horizontal_bottom: "-",
};

/// Resets both colours, since text over the picture must not take on those of the cells that it
/// replaces.
pub fn on_terminal(style: Style) -> Style {
    Style::new().fg(Color::Reset).bg(Color::Reset).patch(style)
}

pub struct Theme {
    pub is_ascii: bool,
    pub border: border::Set<'static>,
    pub text: Style,
    pub faint: Style,
    pub accent: Style,
    pub warning: Style,
}

impl Theme {
    pub fn of(style: &output::Style) -> Self {
        let is_ascii = style.has_ascii_borders;
        let is_light = style.terminal.is_light();
        let colored = |on_dark: u8, on_light: u8, otherwise: Modifier| match style.colors {
            ColorDepth::None => Style::new().add_modifier(otherwise),
            _ => Style::new().fg(Color::Indexed(if is_light { on_light } else { on_dark })),
        };
        let grey = if style.colors >= ColorDepth::Ansi256 { [245, 242] } else { [8, 8] };
        Self {
            is_ascii,
            border: if is_ascii { ASCII_BORDER } else { border::ROUNDED },
            text: Style::new(),
            faint: colored(grey[0], grey[1], Modifier::empty()),
            accent: colored(6, 4, Modifier::BOLD),
            warning: colored(3, 1, Modifier::BOLD),
        }
    }

    /// Returns `unicode` if the terminal can show it, and otherwise `ascii`.
    pub fn either<T>(&self, unicode: T, ascii: T) -> T {
        if self.is_ascii { ascii } else { unicode }
    }
}
