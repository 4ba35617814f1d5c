//! Getting a query past tmux or screen, which would answer it themselves and so hide the link.

use std::process::{Command, Stdio};

use super::capabilities::Environment;
use crate::color::ColorDepth;
use crate::output::DisplayProfile;

pub enum Route {
    Direct,
    Screen,
    Tmux(Pane),
}

impl Route {
    pub fn find(environment: &Environment) -> Self {
        match (environment.is_in_tmux, environment.is_in_screen) {
            (true, _) => Self::Tmux(Pane::open()),
            (false, true) => Self::Screen,
            (false, false) => Self::Direct,
        }
    }

    /// Asks the terminal at the far end for its cursor's position.
    pub fn query(&self) -> &'static [u8] {
        match self {
            Self::Direct => b"\x1b[6n",
            Self::Screen => b"\x1bP\x1b[6n\x1b\\",
            Self::Tmux(_) => b"\x1bPtmux;\x1b\x1b[6n\x1b\\",
        }
    }
}

/// Our own pane, which lets queries through while this lives.
pub struct Pane {
    /// What `allow-passthrough` was set to on the pane itself, if we changed it; empty for nothing.
    setting: Option<String>,
}

impl Pane {
    const OPTION: &str = "allow-passthrough";

    fn open() -> Self {
        // Before tmux 3.3 there is no such option, and everything passes.
        let is_closed =
            tmux("show-options", &["-pAv", Self::OPTION]).is_some_and(|value| value == "off");
        let setting = is_closed.then(|| tmux("show-options", &["-pv", Self::OPTION])).flatten();
        Self {
            setting: setting.filter(|_| tmux("set-option", &["-p", Self::OPTION, "on"]).is_some()),
        }
    }

    /// tmux hands a reply to whichever pane takes the keys, as if it had been typed there.
    pub fn takes_the_keys(&self) -> bool {
        let state = tmux(
            "display-message",
            &["-p", "#{pane_active}#{window_active}#{pane_in_mode}#{session_attached}"],
        );
        state.is_some_and(|state| state == "1101")
    }

    /// Corrects `display` by what tmux knows of the terminal that it is attached to.
    pub fn describe(&self, display: &mut DisplayProfile, environment: &Environment) {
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
            display.colors = ColorDepth::True.min(environment.most_colors());
        }
    }
}

impl Drop for Pane {
    fn drop(&mut self) {
        match self.setting.as_deref() {
            Some("") => tmux("set-option", &["-pu", Self::OPTION]),
            Some(value) => tmux("set-option", &["-p", Self::OPTION, value]),
            None => None,
        };
    }
}

/// What a command about our own pane prints, if it succeeds.
fn tmux(command: &str, arguments: &[&str]) -> Option<String> {
    let pane = std::env::var("TMUX_PANE").ok()?;
    let output = Command::new("tmux")
        .args([command, "-t", &pane])
        .args(arguments)
        .stdin(Stdio::null())
        .output()
        .ok()?;
    output.status.success().then(|| String::from_utf8_lossy(&output.stdout).trim_end().to_owned())
}
