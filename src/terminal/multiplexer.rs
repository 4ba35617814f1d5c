//! Passes queries through tmux or screen, wrapped in a device control string (DCS).
//!
//! A multiplexer answers an unwrapped query itself, which would hide a slow link beyond it from the
//! pacer.

use std::process::{Command, Stdio};

use super::capabilities::Environment;
use crate::color::ColorDepth;
use crate::output::DisplayProfile;

/// What lies between this process and the real terminal.
pub enum Route {
    Direct,
    Screen,
    Tmux(TmuxPane),
}

impl Route {
    pub fn find(environment: &Environment) -> Self {
        if environment.is_in_tmux {
            Self::Tmux(TmuxPane::open())
        } else if environment.is_in_screen {
            Self::Screen
        } else {
            Self::Direct
        }
    }

    /// The cursor position query (DSR 6), wrapped to reach the real terminal.
    pub fn query(&self) -> &'static [u8] {
        match self {
            Self::Direct => b"\x1b[6n",
            Self::Screen => b"\x1bP\x1b[6n\x1b\\",
            Self::Tmux(_) => b"\x1bPtmux;\x1b\x1b[6n\x1b\\",
        }
    }
}

/// Our tmux pane, which has `allow-passthrough` on until this is dropped.
pub struct TmuxPane {
    /// The pane's own earlier value of the option, which is empty if it had none. It is `None` if
    /// the option was left alone.
    previous_value: Option<String>,
}

impl TmuxPane {
    const OPTION: &str = "allow-passthrough";

    fn open() -> Self {
        // Before tmux 3.3 there is no such option, and everything passes.
        let is_off =
            tmux("show-options", &["-pAv", Self::OPTION]).is_some_and(|value| value == "off");
        if is_off
            && let Some(previous_value) = tmux("show-options", &["-pv", Self::OPTION])
            && tmux("set-option", &["-p", Self::OPTION, "on"]).is_some()
        {
            return Self { previous_value: Some(previous_value) };
        }
        Self { previous_value: None }
    }

    /// Whether this pane receives keys. tmux delivers a reply to that pane, as if it were typed.
    pub fn has_focus(&self) -> bool {
        let state = tmux(
            "display-message",
            &["-p", "#{pane_active}#{window_active}#{pane_in_mode}#{session_attached}"],
        );
        state.is_some_and(|state| state == "1101")
    }

    /// Corrects `display` by what tmux knows of the terminal that it is attached to.
    pub fn refine_profile(&self, display: &mut DisplayProfile, environment: &Environment) {
        let Some(client) =
            tmux("display-message", &["-p", "#{client_utf8} #{client_termfeatures}"])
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
}

impl Drop for TmuxPane {
    fn drop(&mut self) {
        match self.previous_value.as_deref() {
            Some("") => tmux("set-option", &["-pu", Self::OPTION]),
            Some(value) => tmux("set-option", &["-p", Self::OPTION, value]),
            None => None,
        };
    }
}

/// Runs a tmux command on our pane, and returns its output if it succeeds.
fn tmux(command: &str, arguments: &[&str]) -> Option<String> {
    let pane = std::env::var("TMUX_PANE").ok()?;
    let output = Command::new("tmux")
        .args([command, "-t", &pane])
        .args(arguments)
        .stdin(Stdio::null())
        .output()
        .ok()?;
    if !output.status.success() {
        return None;
    }
    Some(String::from_utf8_lossy(&output.stdout).trim_end().to_owned())
}
