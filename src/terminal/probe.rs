//! Asking the terminal what ssh does not pass on. Answers count whenever they come.

use super::capabilities::Environment;
use super::events::Reply;
use crate::color::ColorDepth;
use crate::output::DisplayProfile;

/// Sets a colour and asks for it back; only a terminal with true colour returns it as it was.
const TRUE_COLOR: &str = "\x1b[48:2::1:2:3m\x1bP$qm\x1b\\\x1b[m";
const BACKGROUND: &str = "\x1b]11;?\x1b\\";
const SYNCHRONIZED_OUTPUT: &str = "\x1b[?2026$p";
const KITTY_KEYBOARD: &str = "\x1b[?u";
/// Three bytes that move the cursor by one cell only where they are read as one narrow character.
const HALF_BLOCK: &str = "\x1b[H▀";
/// Nearly every terminal answers this, and answers in order.
pub const LAST_QUESTION: &str = "\x1b[c";

#[derive(Debug)]
pub struct Probe {
    pub display: DisplayProfile,
    pub has_synchronized_output: bool,
    pub has_kitty_keyboard: bool,
    pub is_answered: bool,
    most_colors: ColorDepth,
    awaits_half_block: bool,
}

impl Probe {
    /// Also returns the questions, which a query for the cursor's position has to follow.
    pub fn new(environment: &Environment) -> (Self, String) {
        let is_modern = !environment.is_primitive();
        let is_multiplexed = environment.is_in_tmux || environment.is_in_screen;
        let awaits_half_block =
            is_modern && !is_multiplexed && environment.locale_is_utf8 != Some(false);
        let (display, most_colors) = (environment.display(), environment.most_colors());
        let questions = [
            (TRUE_COLOR, most_colors == ColorDepth::True && display.colors < most_colors),
            (BACKGROUND, is_modern),
            (SYNCHRONIZED_OUTPUT, is_modern),
            (KITTY_KEYBOARD, is_modern),
            (HALF_BLOCK, awaits_half_block),
        ];
        let probe = Self {
            display,
            has_synchronized_output: false,
            has_kitty_keyboard: false,
            is_answered: false,
            most_colors,
            awaits_half_block,
        };
        (
            probe,
            questions
                .into_iter()
                .filter_map(|(question, is_asked)| is_asked.then_some(question))
                .collect(),
        )
    }

    pub fn hear(&mut self, reply: Reply) {
        match reply {
            Reply::Cursor { column } if std::mem::take(&mut self.awaits_half_block) => {
                self.display.has_unicode = column == 2
            }
            Reply::Cursor { .. } => {}
            Reply::TrueColor => self.display.colors = self.most_colors,
            Reply::Background(color) => self.display.background = color,
            Reply::SynchronizedOutput => self.has_synchronized_output = true,
            Reply::KittyKeyboard => self.has_kitty_keyboard = true,
            Reply::Attributes => self.is_answered = true,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::terminal::capabilities::tests::environment;

    #[test]
    fn replies_make_up_for_what_ssh_drops() {
        for (column, has_unicode) in [(2, true), (3, false), (4, false)] {
            let (mut probe, _) = Probe::new(&environment("TERM=xterm-256color"));
            [Reply::TrueColor, Reply::Cursor { column }, Reply::Cursor { column: 9 }]
                .into_iter()
                .for_each(|reply| probe.hear(reply));
            assert_eq!(
                (probe.display.colors, probe.display.has_unicode),
                (ColorDepth::True, has_unicode)
            );
        }
    }

    #[test]
    fn nothing_is_asked_that_would_be_printed_or_misanswered() {
        let questions = |words| Probe::new(&environment(words)).1;
        assert_eq!([questions("TERM=linux"), questions("TERM=vt100 LANG=C.UTF-8")], ["", ""]);
        assert!(
            !questions("TERM=screen-256color").contains("$q")
                && questions("TERM=xterm LANG=C").is_ascii()
        );
    }
}
