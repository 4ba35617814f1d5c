//! Chooses a protocol from the terminal's replies, from what tmux knows, or from the environment.

use ratatui::layout::Size;

use super::{Graphics, Protocol};
use crate::choice::choices;
use crate::render::CellSize;
use crate::terminal::capabilities::{self, Environment};
use crate::terminal::events::{Reply, TerminalName};
use crate::terminal::multiplexer::{Multiplexer, TmuxClient};

/// Asks for the terminal's name (XTVERSION), and whether it can report the mouse in pixels.
const NAME_AND_MOUSE: &str = "\x1b[>0q\x1b[?1016$p";
/// Asks for a cell's size in pixels. Windows' OpenSSH makes up the window's, so this comes first.
const CELL_SIZE: &str = "\x1b[16t";
/// Asks for sixel's colour registers and greatest size (XTSMGRAPHICS). xterm needs the third number.
const SIXEL_LIMITS: &str = "\x1b[?1;1;0S\x1b[?2;1;0S";
/// Asks whether an image of one pixel would load. A multiplexer would take this for a title.
const KITTY: &str = "\x1b_Gi=31,s=1,v=1,a=q,t=d,f=24;AAAA\x1b\\";
/// The VT340's cell, which Windows Terminal keeps to as well.
const USUAL_CELL: CellSize = CellSize::new(10, 20);
/// The first kitty with Unicode placeholders.
const PLACEHOLDERS_SINCE: [u32; 2] = [0, 28];

choices! {
    /// What the user asks for.
    pub enum GraphicsChoice {
        Auto = "auto",
        None = "none",
        Kitty = "kitty",
        Sixel = "sixel",
        Iterm2 = "iterm2",
    }
}

/// What is known of the terminal's images.
#[derive(Clone, Debug)]
pub struct GraphicsProbe {
    choice: GraphicsChoice,
    multiplexer: Option<Multiplexer>,
    /// Whether replies come from a multiplexer, here or at the other end of ssh.
    is_multiplexed: bool,
    tmux_client: Option<TmuxClient>,
    name: Option<TerminalName>,
    /// Whether the last query has been answered.
    is_complete: bool,
    has_kitty: bool,
    has_sixel: bool,
    has_pixel_mouse: bool,
    reported_cell: Option<CellSize>,
    measured_cell: Option<CellSize>,
    colors: usize,
    max_size: Size,
}

impl GraphicsProbe {
    /// Knows nothing yet, and has only xterm's limits.
    pub fn new(choice: GraphicsChoice, environment: &Environment) -> Self {
        Self {
            choice,
            multiplexer: Multiplexer::find(environment),
            is_multiplexed: environment.is_multiplexed(),
            tmux_client: None,
            name: None,
            is_complete: false,
            has_kitty: false,
            has_sixel: false,
            has_pixel_mouse: false,
            reported_cell: None,
            measured_cell: None,
            colors: 256,
            max_size: Size::new(1000, 1000),
        }
    }

    /// The device attributes have to be asked for after these.
    pub fn queries(&self) -> String {
        match self.choice {
            GraphicsChoice::None => String::new(),
            _ if self.is_multiplexed => String::new(),
            _ => [NAME_AND_MOUSE, CELL_SIZE, SIXEL_LIMITS, KITTY].concat(),
        }
    }

    /// Reads what needs no reply. Returns the query to send again, since the font may have changed.
    pub fn measure(&mut self) -> &'static str {
        self.measured_cell = capabilities::cell_size();
        if self.choice != GraphicsChoice::None {
            self.tmux_client = self.multiplexer.and_then(Multiplexer::tmux_client);
        }
        if self.reported_cell.is_some() { CELL_SIZE } else { "" }
    }

    pub fn on_reply(&mut self, reply: Reply) {
        match reply {
            Reply::Attributes { has_sixel } => {
                (self.has_sixel, self.is_complete) = (has_sixel, true)
            }
            Reply::KittyGraphics => self.has_kitty = true,
            Reply::PixelMouse => self.has_pixel_mouse = true,
            Reply::Name(name) => self.name = Some(name),
            Reply::CellSize(size) => {
                self.reported_cell = capabilities::plausible_cell(size.width, size.height)
            }
            Reply::SixelColors(count) => self.colors = usize::from(count).clamp(2, 256),
            Reply::SixelSize(size) if size.width > 0 && size.height > 0 => self.max_size = size,
            _ => {}
        }
    }

    /// Stands in for the replies where another program reads the terminal, as in a preview.
    pub fn guess(&mut self, environment: &Environment) {
        self.is_complete = true;
        let term = &environment.term;
        self.has_kitty = term.ends_with("-kitty") || term.ends_with("-ghostty");
        self.has_sixel = term.starts_with("foot");
        self.name = environment.claims_inline_images.then_some(TerminalName::WithInlineImages);
    }

    pub fn graphics(&self) -> Option<Graphics> {
        let cell_size = self.reported_cell.or(self.measured_cell);
        let protocol = match (self.choice, self.multiplexer) {
            (GraphicsChoice::None, _) | (_, Some(Multiplexer::Screen)) => return None,
            (GraphicsChoice::Auto, Some(Multiplexer::Tmux)) => self.in_tmux()?,
            (GraphicsChoice::Kitty, Some(Multiplexer::Tmux)) => Protocol::KittyPlaceholders,
            (GraphicsChoice::Sixel, Some(Multiplexer::Tmux)) => Protocol::TmuxSixel,
            // tmux would paint over an image that it knows nothing of.
            (GraphicsChoice::Iterm2, Some(Multiplexer::Tmux)) => return None,
            (GraphicsChoice::Auto, None) => self.best()?,
            (GraphicsChoice::Kitty, None) => Protocol::Kitty,
            (GraphicsChoice::Sixel, None) => Protocol::Sixel,
            (GraphicsChoice::Iterm2, None) => Protocol::Iterm2,
        };
        // The other protocols stretch an image over its cells, but sixel needs their true size.
        if protocol.is_sixel() && cell_size.is_none() && self.choice == GraphicsChoice::Auto {
            return None;
        }
        let cell_size = cell_size.unwrap_or(USUAL_CELL);
        Some(Graphics { protocol, cell_size, colors: self.colors, max_size: self.max_size })
    }

    /// Returns a cell's size if the mouse can be reported in pixels, and there are images to point at.
    pub fn mouse_cell_size(&self) -> Option<CellSize> {
        self.graphics().filter(|_| self.has_pixel_mouse)?;
        self.reported_cell.or(self.measured_cell)
    }

    fn best(&self) -> Option<Protocol> {
        match self.name {
            // A multiplexer may claim sixel whatever the terminal around it is.
            _ if self.is_multiplexed || !self.is_complete => None,
            Some(TerminalName::Multiplexer) => None,
            Some(TerminalName::WithInlineImages) => Some(Protocol::Iterm2),
            _ if self.has_kitty => Some(Protocol::Kitty),
            // With fewer registers, as on a VT340, block characters look better.
            _ => (self.has_sixel && self.colors >= 64).then_some(Protocol::Sixel),
        }
    }

    fn in_tmux(&self) -> Option<Protocol> {
        let TmuxClient { name, features } = self.tmux_client.as_ref()?;
        let has = |feature| features.split(',').any(|it| it == feature);
        let kitty_version = name.strip_prefix("kitty(").map(|version| {
            let mut numbers = version.split('.').map(|it| it.parse().unwrap_or(0));
            [(); 2].map(|()| numbers.next().unwrap_or(0))
        });
        let has_placeholders =
            name.starts_with("ghostty") || kitty_version >= Some(PLACEHOLDERS_SINCE);
        // A placeholder names its image by a 24-bit colour.
        if has_placeholders && has("RGB") {
            return Some(Protocol::KittyPlaceholders);
        }
        (self.has_sixel && has("sixel")).then_some(Protocol::TmuxSixel)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::terminal::capabilities::tests::environment;

    const SIXEL: Reply = Reply::Attributes { has_sixel: true };
    const PLAIN: Reply = Reply::Attributes { has_sixel: false };
    const CELL: Reply = Reply::CellSize(Size::new(8, 17));

    fn probe(words: &str, replies: &[Reply]) -> GraphicsProbe {
        let mut probe = GraphicsProbe::new(GraphicsChoice::Auto, &environment(words));
        replies.iter().for_each(|&reply| probe.on_reply(reply));
        probe
    }

    #[test]
    fn each_terminal_gets_the_protocol_that_it_is_best_at() {
        let wezterm = Reply::Name(TerminalName::WithInlineImages);
        for (words, replies, expected) in [
            ("", &[Reply::KittyGraphics, PLAIN][..], Some(Protocol::Kitty)),
            ("", &[Reply::KittyGraphics], None),
            ("", &[wezterm, CELL, Reply::KittyGraphics, SIXEL], Some(Protocol::Iterm2)),
            ("", &[CELL, SIXEL], Some(Protocol::Sixel)),
            ("", &[SIXEL], None),
            ("", &[CELL, Reply::SixelColors(16), SIXEL], None),
            ("", &[Reply::Name(TerminalName::Multiplexer), CELL, SIXEL], None),
            ("TERM=tmux-256color", &[CELL, SIXEL], None),
            ("ZELLIJ=0", &[CELL, SIXEL], None),
        ] {
            let protocol = probe(words, replies).graphics().map(|it| it.protocol);
            assert_eq!(protocol, expected, "{words} {replies:?}");
        }
    }

    #[test]
    fn tmux_gets_only_what_both_it_and_its_terminal_have() {
        for (name, features, attributes, expected) in [
            ("kitty(0.41.1)", "256,RGB", PLAIN, Some(Protocol::KittyPlaceholders)),
            ("kitty(0.26.5)", "256,RGB", SIXEL, None),
            ("ghostty 1.2.0", "256", PLAIN, None),
            ("XTerm(379)", "ccolour,sixel", SIXEL, Some(Protocol::TmuxSixel)),
            ("XTerm(379)", "ccolour,sixel", PLAIN, None),
        ] {
            let mut probe = probe("TMUX=x", &[CELL, attributes]);
            probe.tmux_client = Some(TmuxClient { name: name.into(), features: features.into() });
            assert_eq!(probe.graphics().map(|it| it.protocol), expected, "{name} {features}");
            assert_eq!(probe.queries(), "");
        }
    }
}
