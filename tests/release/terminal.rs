//! The environment variables and exit statuses that apply on a terminal.

use std::io::{Read, Write};
use std::os::unix::fs::PermissionsExt;
use std::sync::mpsc::{self, Receiver};
use std::time::{Duration, Instant};

use portable_pty::{Child, CommandBuilder, ExitStatus, PtySize, native_pty_system};

use crate::support::{Folder, PROGRAM, color_depth};

/// A broken program fails its test after this long, and does not hang it.
const TIMEOUT: Duration = Duration::from_secs(30);

/// The program on a pseudo-terminal that answers no query.
struct Terminal {
    child: Box<dyn Child + Send + Sync>,
    keyboard: Box<dyn Write + Send>,
    output: Receiver<Vec<u8>>,
    written: Vec<u8>,
    emulator: vt100::Parser,
}

impl Terminal {
    /// `variables` are `NAME=value` words.
    fn start(folder: &Folder, variables: &str, arguments: &str) -> Self {
        let size = PtySize { rows: 30, cols: 100, pixel_width: 0, pixel_height: 0 };
        let pair = native_pty_system().openpty(size).unwrap();
        let mut command = CommandBuilder::new(PROGRAM);
        command.args(arguments.split_whitespace());
        command.cwd(folder.0.path());
        command.env_clear();
        // The program can find no tmux but the one that a test writes.
        command.env("PATH", folder.0.path());
        for variable in variables.split_whitespace() {
            let (name, value) = variable.split_once('=').unwrap();
            command.env(name, value);
        }
        let child = pair.slave.spawn_command(command).unwrap();

        let (sender, output) = mpsc::channel();
        let mut reader = pair.master.try_clone_reader().unwrap();
        std::thread::spawn(move || {
            let mut bytes = [0; 1 << 16];
            while let Ok(count @ 1..) = reader.read(&mut bytes) {
                _ = sender.send(bytes[..count].to_vec());
            }
        });
        let keyboard = pair.master.take_writer().unwrap();
        let emulator = vt100::Parser::new(30.try_into().unwrap(), 100.try_into().unwrap(), 0);
        Self { child, keyboard, output, written: Vec::new(), emulator }
    }

    fn written(&self) -> String {
        String::from_utf8_lossy(&self.written).into_owned()
    }

    fn screen(&self) -> String {
        self.emulator.screen().contents()
    }

    fn read(&mut self, deadline: Instant) -> bool {
        let timeout = deadline.saturating_duration_since(Instant::now());
        let Ok(bytes) = self.output.recv_timeout(timeout) else { return false };
        self.emulator.process(&bytes);
        self.written.extend(bytes);
        true
    }

    /// Waits for text on the screen, or for an escape sequence in the output.
    fn wait_for(&mut self, text: &str) {
        let deadline = Instant::now() + TIMEOUT;
        while !self.screen().contains(text) && !self.written().contains(text) {
            assert!(self.read(deadline), "no {text:?} in\n{}", self.screen());
        }
    }

    fn finish(&mut self) -> ExitStatus {
        let deadline = Instant::now() + TIMEOUT;
        while self.read(deadline) {}
        assert!(Instant::now() < deadline, "still running at\n{}", self.screen());
        self.child.wait().unwrap()
    }
}

impl Drop for Terminal {
    fn drop(&mut self) {
        if let Ok(None) = self.child.try_wait() {
            _ = self.child.kill();
        }
    }
}

fn output_on_a_terminal(variables: &str, arguments: &str) -> String {
    let folder = Folder::new();
    let mut terminal = Terminal::start(&folder, variables, arguments);
    assert!(terminal.finish().success(), "{variables}: {}", terminal.screen());
    terminal.written()
}

#[test]
fn variables_decide_the_colour_depth() {
    for (variables, depth) in [
        ("TERM=xterm", "16"),
        ("TERM=xterm-256color", "256"),
        ("TERM=xterm-direct", "true"),
        ("TERM=xterm-kitty", "true"),
        ("TERM=xterm COLORTERM=truecolor", "true"),
        ("TERM=xterm COLORTERM=24bit", "true"),
        ("TERM=xterm COLORTERM=truecolor NO_COLOR=1", "none"),
        ("TERM=vt100", "none"),
        ("TERM=linux COLORTERM=truecolor", "16"),
        ("TERM=screen-256color COLORTERM=truecolor", "256"),
        ("TERM=screen-256color COLORTERM=truecolor TMUX=1", "true"),
    ] {
        let picture = output_on_a_terminal(variables, "render avenue --size 40x12");
        assert_eq!(color_depth(&picture), depth, "{variables}");
    }
}

#[test]
fn the_locale_decides_whether_unicode_is_used() {
    for (locale, is_unicode) in [
        ("LANG=C", false),
        ("LANG=en_US.UTF-8", true),
        ("LANG=C LC_CTYPE=C.utf8", true),
        ("LANG=C.UTF-8 LC_CTYPE=C.UTF-8 LC_ALL=C", false),
    ] {
        let variables = format!("TERM=xterm-256color {locale}");
        let picture = output_on_a_terminal(&variables, "render model.obj");
        assert_eq!(!picture.is_ascii(), is_unicode, "{locale}");
    }
}

#[test]
fn a_dumb_terminal_gets_one_frame_of_text() {
    let picture = output_on_a_terminal("TERM=dumb", "model.obj");
    assert!(!picture.trim().is_empty() && !picture.contains('\x1b'), "{picture:?}");
}

#[test]
fn ssh_variables_and_the_bandwidth_flag_cap_the_output() {
    let folder = Folder::new();
    for (variable, flag, cap) in [
        ("SSH_CONNECTION=1", "", "30 KB/s"),
        ("SSH_CLIENT=1", "", "30 KB/s"),
        ("SSH_TTY=1", "", "30 KB/s"),
        ("", "--bandwidth 77000", "77 KB/s"),
    ] {
        let variables = format!("TERM=xterm {variable}");
        Terminal::start(&folder, &variables, &format!("avenue {flag}")).wait_for(cap);
    }
}

#[test]
fn queries_are_wrapped_for_the_multiplexer_that_variables_name() {
    let folder = Folder::new();
    Terminal::start(&folder, "TERM=screen STY=1", "model.obj").wait_for("\x1bP\x1b[6n\x1b\\");

    // This stand-in for tmux says that pane %7, and no other, is active.
    folder.write("tmux", "#!/bin/sh\ncase \"$*\" in *%7*pane_active*) echo 1101;; esac\n");
    let executable = std::fs::Permissions::from_mode(0o755);
    std::fs::set_permissions(folder.0.path().join("tmux"), executable).unwrap();
    Terminal::start(&folder, "TERM=tmux TMUX=1 TMUX_PANE=%7", "model.obj")
        .wait_for("\x1bPtmux;\x1b\x1b[6n\x1b\\");
}

#[test]
fn quitting_exits_with_0_and_a_missing_file_with_1() {
    let folder = Folder::new();
    for key in ["q", "\x03"] {
        let mut terminal = Terminal::start(&folder, "TERM=xterm", "model.obj");
        terminal.wait_for("triangles");
        terminal.keyboard.write_all(key.as_bytes()).unwrap();
        assert_eq!(terminal.finish().exit_code(), 0, "{key:?}");
    }
    assert_eq!(Terminal::start(&folder, "TERM=xterm", "absent.obj").finish().exit_code(), 1);
}

#[test]
fn a_signal_ends_it_with_the_status_of_that_signal() {
    let folder = Folder::new();
    for (signal, description) in [("INT", "Interrupt"), ("TERM", "Terminated"), ("HUP", "Hangup")] {
        let mut terminal = Terminal::start(&folder, "TERM=xterm", "model.obj");
        terminal.wait_for("triangles");
        let kill = format!("kill -{signal} {}", terminal.child.process_id().unwrap());
        assert!(std::process::Command::new("sh").args(["-c", &kill]).status().unwrap().success());
        let status = terminal.finish();
        assert!(status.signal().is_some_and(|name| name.starts_with(description)), "{status:?}");
    }
}
