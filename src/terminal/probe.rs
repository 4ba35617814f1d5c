//! Detects capabilities by querying the terminal, since ssh drops `COLORTERM` and often `LANG`.
//!
//! Replies are applied whenever they arrive, so a slow or silent terminal cannot hold up the start.

use std::time::Duration;

use super::capabilities::Environment;
use super::events::Reply;
use super::graphics::{Graphics, GraphicsChoice, GraphicsProbe, Protocol};
use super::multiplexer::Passthrough;
use crate::color::{ColorDepth, Rgb};
use crate::output::DisplayProfile;

/// Sets a 24-bit colour and reads it back by DECRQSS. Only a true-colour terminal returns it
/// intact.
const TRUE_COLOR: &str = "\x1b[48:2::1:2:3m\x1bP$qm\x1b\\\x1b[m";
/// Asks for the default background colour, by OSC 11.
const BACKGROUND: &str = "\x1b]11;?\x1b\\";
/// Asks whether mode 2026, synchronized output, is known, by DECRQM.
const SYNCHRONIZED_OUTPUT: &str = "\x1b[?2026$p";
/// Asks for the flags of the kitty keyboard protocol.
const KITTY_KEYBOARD: &str = "\x1b[?u";
/// Prints a half block, which moves the cursor one cell only if it is read as UTF-8 and is narrow.
const HALF_BLOCK: &str = "\x1b[H▀";
/// Asks for the cursor's position (DSR 6).
pub const CURSOR_QUERY: &str = "\x1b[6n";
/// Asks for the device attributes (DA1). Nearly every terminal answers it, and replies come in
/// order, so its reply ends the probe.
pub const FINAL_QUERY: &str = "\x1b[c";
/// A terminal that has not replied this long after opening is assumed never to. It is set by hand.
pub const SILENCE_TIMEOUT: Duration = Duration::from_secs(1);

#[derive(Debug)]
pub struct Probe {
    pub display: DisplayProfile,
    pub graphics: GraphicsProbe,
    pub has_synchronized_output: bool,
    pub has_kitty_keyboard: bool,
    /// Whether the terminal has answered the last query, and so every query that it will.
    pub is_complete: bool,
    max_colors: ColorDepth,
    awaits_half_block: bool,
}

impl Probe {
    /// Returns the probe and the queries to send. A cursor position query must follow them.
    pub fn new(environment: &Environment, graphics: GraphicsChoice) -> (Self, String) {
        let is_modern = !environment.is_basic_console();
        let is_multiplexed = environment.is_in_tmux || environment.is_in_screen;
        let awaits_half_block =
            is_modern && !is_multiplexed && environment.locale_is_utf8 != Some(false);
        let display = environment.display();
        let max_colors = environment.max_colors();
        let graphics = GraphicsProbe::new(graphics, environment);
        let mut queries = String::new();
        if max_colors == ColorDepth::True && display.colors < max_colors {
            queries.push_str(TRUE_COLOR);
        }
        if is_modern {
            queries.extend([BACKGROUND, SYNCHRONIZED_OUTPUT, KITTY_KEYBOARD, &graphics.queries()]);
        }
        if awaits_half_block {
            queries.push_str(HALF_BLOCK);
        }
        let probe = Self {
            display,
            graphics,
            has_synchronized_output: false,
            has_kitty_keyboard: false,
            is_complete: false,
            max_colors,
            awaits_half_block,
        };
        (probe, queries)
    }

    pub fn on_reply(&mut self, reply: Reply) {
        match reply {
            Reply::Cursor { column } if self.awaits_half_block => {
                self.awaits_half_block = false;
                self.display.has_unicode = column == 2;
            }
            Reply::Cursor { .. } => {}
            Reply::TrueColor => self.display.colors = self.max_colors,
            Reply::Background(color) => self.display.background = color,
            Reply::SynchronizedOutput => self.has_synchronized_output = true,
            Reply::KittyKeyboard { .. } => self.has_kitty_keyboard = true,
            Reply::Attributes { .. } => self.is_complete = true,
            _ => {}
        }
        self.graphics.on_reply(reply);
    }

    /// Returns what the terminal can show, as far as is known.
    pub fn profile(&self) -> DisplayProfile {
        DisplayProfile { pixels: self.graphics.graphics().map(|it| it.cell_size), ..self.display }
    }
}

/// Finds how to print an image, and the colour behind it if the terminal tells. It asks only where
/// the output is the terminal itself, since otherwise another program may be reading the replies.
pub fn probe_for_printing(
    choice: GraphicsChoice,
    is_terminal: bool,
) -> Option<(Graphics, Option<Rgb>)> {
    let environment = Environment::read();
    let mut probe = GraphicsProbe::new(choice, &environment);
    probe.measure();
    // A terminal that does not know a query may print it, so the line is erased afterwards.
    let queries = [BACKGROUND, &probe.queries(), FINAL_QUERY, "\r\x1b[K"].concat();
    let replies =
        if is_terminal && !environment.is_basic_console() { ask(&queries) } else { Vec::new() };
    if replies.is_empty() {
        probe.guess(&environment);
    }
    let mut background = None;
    for reply in replies {
        if let Reply::Background(color) = reply {
            background = Some(color);
        }
        probe.on_reply(reply);
    }
    let graphics = probe.graphics()?;
    let is_blocked = graphics.protocol == Protocol::KittyPlaceholders && Passthrough::is_off();
    (!is_blocked).then_some((graphics, background))
}

#[cfg(unix)]
fn ask(queries: &str) -> Vec<Reply> {
    if super::job_control::is_in_background() {
        return Vec::new();
    }
    super::events::ask(queries, 2 * SILENCE_TIMEOUT).unwrap_or_default()
}

#[cfg(not(unix))]
fn ask(_: &str) -> Vec<Reply> {
    Vec::new()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::terminal::capabilities::tests::environment;

    #[test]
    fn replies_make_up_for_what_ssh_drops() {
        for (column, has_unicode) in [(2, true), (3, false), (4, false)] {
            let (mut probe, _) =
                Probe::new(&environment("TERM=xterm-256color"), GraphicsChoice::Auto);
            for reply in [Reply::TrueColor, Reply::Cursor { column }, Reply::Cursor { column: 9 }] {
                probe.on_reply(reply);
            }
            assert_eq!(
                (probe.display.colors, probe.display.has_unicode),
                (ColorDepth::True, has_unicode)
            );
        }
    }

    #[test]
    fn nothing_is_asked_that_would_be_printed_or_misanswered() {
        let queries = |words| Probe::new(&environment(words), GraphicsChoice::Auto).1;
        assert_eq!([queries("TERM=linux"), queries("TERM=vt100 LANG=C.UTF-8")], ["", ""]);
        assert!(
            !queries("TERM=screen-256color").contains("$q")
                && queries("TERM=xterm LANG=C").is_ascii()
        );
    }
}
