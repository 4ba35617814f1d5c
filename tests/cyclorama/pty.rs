//! The real program on a pseudo-terminal, seen through an independent terminal emulator.

use std::io::{Read, Write};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::mpsc::{self, Receiver};
use std::time::{Duration, Instant};

use portable_pty::{Child, CommandBuilder, MasterPty, PtySize, native_pty_system};

/// Only so that a broken program fails the test and does not hang it.
const PATIENCE: Duration = Duration::from_secs(30);
const POLL_INTERVAL: Duration = Duration::from_millis(10);

pub struct Pty {
    pub emulator: vt100::Parser,
    master: Box<dyn MasterPty + Send>,
    keyboard: Box<dyn Write + Send>,
    output: Receiver<Vec<u8>>,
    is_stalled: Arc<AtomicBool>,
    child: Box<dyn Child + Send + Sync>,
    settings: String,
    /// All that the program has written.
    pub written: Vec<u8>,
    answers: &'static [(&'static str, &'static str)],
}

/// The questions that a plain xterm answers.
pub const XTERM: &[(&str, &str)] = &[("\x1b[6n", "\x1b[1;2R"), ("\x1b[c", "\x1b[?62;22c")];

impl Pty {
    /// Runs a shell command at 100x30, in which `$PROGRAM` is the program.
    pub fn run(script: &str) -> Self {
        Self::answering(XTERM, script)
    }

    /// On a terminal that gives these answers to these questions, and no others.
    pub fn answering(answers: &'static [(&str, &str)], script: &str) -> Self {
        let pair = native_pty_system().openpty(size(100, 30)).unwrap();
        let settings = format!("{:?}", pair.master.get_termios());
        let mut command = CommandBuilder::new("/bin/sh");
        command.env_clear();
        command.args(["-c", script]);
        command.env("PATH", std::env::var_os("PATH").unwrap_or_default());
        for (name, value) in
            [("PROGRAM", crate::support::PROGRAM), ("TERM", "xterm-256color"), ("LANG", "C.UTF-8")]
        {
            command.env(name, value);
        }
        let child = pair.slave.spawn_command(command).unwrap();

        let (sender, output) = mpsc::channel();
        let mut reader = pair.master.try_clone_reader().unwrap();
        let is_stalled = Arc::new(AtomicBool::new(false));
        let stalls = Arc::clone(&is_stalled);
        std::thread::spawn(move || {
            let mut bytes = [0; 1 << 16];
            while let Ok(count @ 1..) = reader.read(&mut bytes) {
                _ = sender.send(bytes[..count].to_vec());
                while stalls.load(Relaxed) {
                    std::thread::sleep(POLL_INTERVAL);
                }
            }
        });
        let keyboard = pair.master.take_writer().unwrap();
        Self {
            emulator: vt100::Parser::new(side(30), side(100), 0),
            master: pair.master,
            keyboard,
            output,
            is_stalled,
            child,
            settings,
            written: Vec::new(),
            answers,
        }
    }

    pub fn send(&mut self, keys: &str) -> &mut Self {
        self.keyboard.write_all(keys.as_bytes()).unwrap();
        self
    }

    pub fn resize(&mut self, cols: u16, rows: u16) -> &mut Self {
        self.emulator.screen_mut().set_size(side(rows), side(cols));
        self.master.resize(size(cols, rows)).unwrap();
        self
    }

    pub fn wait_until(&mut self, holds: impl Fn(&str) -> bool) -> &mut Self {
        let deadline = Instant::now() + PATIENCE;
        while !holds(&self.text()) {
            assert!(self.read(deadline), "the screen stayed as\n{}", self.text());
        }
        self
    }

    pub fn wait_for(&mut self, text: &str) -> &mut Self {
        self.wait_until(|screen| screen.contains(text))
    }

    /// Reads for a while, and returns how many bytes came.
    pub fn read_for(&mut self, time: Duration) -> usize {
        let deadline = Instant::now() + time;
        let before = self.written.len();
        while Instant::now() < deadline && self.read(deadline) {}
        self.written.len() - before
    }

    /// Lets the program's writes block, until it has exited.
    pub fn stop_reading(&mut self) {
        self.is_stalled.store(true, Relaxed);
    }

    /// Waits for the program to exit, and answers no query meanwhile.
    pub fn wait_for_exit(&mut self) {
        let deadline = Instant::now() + PATIENCE;
        while self.child.try_wait().unwrap().is_none() && Instant::now() < deadline {
            std::thread::sleep(POLL_INTERVAL);
        }
        self.answers = &[];
        self.is_stalled.store(false, Relaxed);
    }

    /// Waits for the end, checks that the terminal is as it was found, and returns the status.
    pub fn finish(&mut self) -> u32 {
        let deadline = Instant::now() + PATIENCE;
        while self.read(deadline) {}
        assert!(Instant::now() < deadline, "still running at\n{}", self.text());
        self.assert_restored();
        self.child.wait().unwrap().exit_code()
    }

    pub fn assert_restored(&self) {
        let screen = self.emulator.screen();
        assert!(!screen.alternate_screen() && !screen.hide_cursor());
        assert_eq!(screen.mouse_protocol_mode(), vt100::MouseProtocolMode::None);
        assert_eq!(format!("{:?}", self.master.get_termios()), self.settings);
    }

    pub fn has_written(&self, text: &str) -> bool {
        self.written.windows(text.len()).any(|window| window == text.as_bytes())
    }

    /// Of the process that the script `exec`s.
    pub fn signal(&mut self, name: &str) -> &mut Self {
        let kill = format!("kill -{name} {}", self.process_id());
        assert!(std::process::Command::new("sh").args(["-c", &kill]).status().unwrap().success());
        self
    }

    pub fn process_id(&self) -> u32 {
        self.child.process_id().unwrap()
    }

    pub fn text(&self) -> String {
        self.emulator.screen().rows(0, u16::MAX).map(|row| row + "\n").collect()
    }

    fn read(&mut self, deadline: Instant) -> bool {
        let bytes = self.output.recv_timeout(deadline.saturating_duration_since(Instant::now()));
        let Ok(bytes) = bytes else { return false };
        self.emulator.process(&bytes);
        for byte in bytes {
            self.written.push(byte);
            if let Some((_, answer)) = self
                .answers
                .iter()
                .find(|(question, _)| self.written.ends_with(question.as_bytes()))
            {
                // The program may have ended already.
                _ = self.keyboard.write_all(answer.as_bytes());
            }
        }
        true
    }
}

impl Drop for Pty {
    fn drop(&mut self) {
        _ = self.child.kill();
    }
}

fn side(cells: u16) -> std::num::NonZeroU16 {
    cells.try_into().unwrap()
}

fn size(cols: u16, rows: u16) -> PtySize {
    PtySize { rows, cols, pixel_width: 0, pixel_height: 0 }
}
