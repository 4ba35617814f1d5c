//! Reaches the real terminal through tmux or screen, and asks tmux about its clients.
//!
//! A multiplexer answers a query itself, unless the query is wrapped in a device control string
//! (DCS). It takes the real terminal's reply for typed keys.

use std::process::{Command, Stdio};

use super::capabilities::Environment;
use crate::color::ColorDepth;
use crate::output::DisplayProfile;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Multiplexer {
    Screen,
    Tmux,
}

/// What tmux has found out about the terminal that it is attached to.
#[derive(Clone, Debug)]
pub struct TmuxClient {
    /// The terminal's name and version, such as `kitty(0.41.1)`.
    pub name: String,
    /// Words with commas between them, such as `RGB,sixel`.
    pub features: String,
}

impl Multiplexer {
    pub fn find(environment: &Environment) -> Option<Self> {
        if environment.is_in_tmux {
            Some(Self::Tmux)
        } else {
            environment.is_in_screen.then_some(Self::Screen)
        }
    }

    /// Wraps `codes` to reach the real terminal. screen 4 passes at most 256 bytes at a time.
    pub fn wrap(self, codes: &str) -> String {
        match self {
            Self::Screen => format!("\x1bP{codes}\x1b\\"),
            Self::Tmux => format!("\x1bPtmux;{}\x1b\\", codes.replace('\x1b', "\x1b\x1b")),
        }
    }

    /// Lets wrapped queries through, unless a reply would now reach another pane or fire a binding.
    pub fn open_passthrough(self) -> Option<Passthrough> {
        match self {
            Self::Screen => Some(Passthrough { previous_value: None }),
            Self::Tmux => (has_focus() && !is_reply_bound()).then(Passthrough::in_tmux),
        }
    }

    /// Returns `None` unless exactly one terminal is attached to tmux.
    pub fn tmux_client(self) -> Option<TmuxClient> {
        const FORMAT: &str = "#{session_attached} #{client_termfeatures} #{client_termtype}";
        let client = self.ask_tmux("display-message", &["-p", FORMAT])?;
        let (features, name) =
            client.strip_prefix("1 ")?.split_once(' ').unwrap_or((&client[2..], ""));
        Some(TmuxClient { name: name.into(), features: features.into() })
    }

    /// Identifies the terminals that are attached now. screen does not say.
    pub fn clients(self) -> Option<String> {
        self.ask_tmux("list-clients", &["-F", "#{client_pid}"])
    }

    /// The value of `SSH_CONNECTION` for the terminal that attached last. tmux updates it in the
    /// session, while the process keeps the one that it was started with.
    pub fn ssh_connection(self) -> Option<String> {
        const NAME: &str = "SSH_CONNECTION";
        match self.ask_tmux("show-environment", &[NAME]) {
            Some(line) => Some(line.split_once('=')?.1.to_owned()),
            None => std::env::var(NAME).ok(),
        }
    }

    /// Corrects `display` by what tmux knows of the terminal that it is attached to.
    pub fn refine_profile(self, display: &mut DisplayProfile, environment: &Environment) {
        let Some(client) =
            self.ask_tmux("display-message", &["-p", "#{client_utf8} #{client_termfeatures}"])
        else {
            return;
        };
        if environment.locale_is_utf8 != Some(false) {
            display.has_unicode =
                client.starts_with('1') || display.has_unicode && !client.starts_with('0');
        }
        if client.contains("RGB") {
            display.colors = ColorDepth::True.min(environment.max_colors());
        }
    }

    fn ask_tmux(self, command: &str, arguments: &[&str]) -> Option<String> {
        if self == Self::Tmux { on_pane(command, arguments) } else { None }
    }
}

/// Keeps tmux's `allow-passthrough` on for our pane until it is dropped.
pub struct Passthrough {
    /// The pane's own earlier value of the option, which is empty if it had none. It is `None` if
    /// the option was left alone.
    previous_value: Option<String>,
}

impl Passthrough {
    const OPTION: &str = "allow-passthrough";

    /// Before tmux 3.3 there is no such option, and everything passes.
    pub fn is_off() -> bool {
        on_pane("show-options", &["-pAv", Self::OPTION]).is_some_and(|value| value == "off")
    }

    /// From tmux 3.4, `all` lets codes through while the pane is out of sight too.
    pub fn in_tmux() -> Self {
        let set = |value| on_pane("set-option", &["-p", Self::OPTION, value]).is_some();
        if Self::is_off()
            && let Some(previous_value) = on_pane("show-options", &["-pv", Self::OPTION])
            && (set("all") || set("on"))
        {
            return Self { previous_value: Some(previous_value) };
        }
        Self { previous_value: None }
    }
}

impl Drop for Passthrough {
    fn drop(&mut self) {
        match self.previous_value.as_deref() {
            Some("") => on_pane("set-option", &["-pu", Self::OPTION]),
            Some(value) => on_pane("set-option", &["-p", Self::OPTION, value]),
            None => None,
        };
    }
}

/// Whether keys go to our pane and no other, from one terminal, with no prefix key pending.
fn has_focus() -> bool {
    const STATE: &str = "#{pane_active}#{window_active}#{pane_in_mode}#{session_attached}\
        #{?client_prefix,prefix,}#{?pane_synchronized,synchronized,}";
    on_pane("display-message", &["-p", STATE]).is_some_and(|state| state == "1101")
}

/// Whether the user has bound Alt+[, which is what tmux takes the start of a reply for.
fn is_reply_bound() -> bool {
    tmux(&["list-keys", "-T", "root", "M-["]).is_some_and(|binding| !binding.is_empty())
}

fn on_pane(command: &str, arguments: &[&str]) -> Option<String> {
    let pane = std::env::var("TMUX_PANE").ok()?;
    tmux(&[&[command, "-t", &pane], arguments].concat())
}

/// Runs a tmux command, and returns its output if it succeeds.
fn tmux(arguments: &[&str]) -> Option<String> {
    let output = Command::new("tmux").args(arguments).stdin(Stdio::null()).output().ok()?;
    output.status.success().then(|| String::from_utf8_lossy(&output.stdout).trim_end().to_owned())
}
