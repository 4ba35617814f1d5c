//! What is open beside and over the picture.

/// Which panes the user wants.
#[derive(Clone, Copy, Debug, Default)]
pub struct Panes {
    /// `None` leaves it to the terminal's width and to what is shown.
    pub sidebar: Option<bool>,
    pub help: bool,
    /// That of the selected hotspot.
    pub note: bool,
}

impl Panes {
    const SIDEBAR_FROM: u16 = 80;

    pub fn has_sidebar(&self, terminal_width: u16) -> bool {
        self.sidebar.unwrap_or(terminal_width >= Self::SIDEBAR_FROM)
    }
}
