//! Runs a program on a fast pseudo-terminal that answers its queries.

use std::io::{Read, Write};
use std::path::Path;
use std::sync::mpsc::{self, Receiver};
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use portable_pty::{CommandBuilder, PtySize, native_pty_system};

/// Linux counts CPU time for users in hundredths of a second.
const TICKS: f64 = 100.0;
/// So many bytes of one read are searched again with the next, in case a question was cut in two.
const OVERLAP: usize = 7;

/// A terminal's size, and its answer to each question.
#[derive(Clone, Copy)]
pub struct Kind {
    pub size: PtySize,
    pub answers: &'static [(&'static [u8], &'static [u8])],
}

pub struct Terminal {
    output: Receiver<(Instant, Vec<u8>)>,
    /// When the last read left the pseudo-terminal. Emulating it comes later, and is not timed.
    pub arrival: Instant,
    pub input: Box<dyn Write + Send>,
    kind: Kind,
    /// The end of the read before, and then the last read.
    bytes: Vec<u8>,
    kept: usize,
    pub process: u32,
}

pub fn run<T>(
    kind: Kind,
    program: &str,
    flags: &[&str],
    path: &Path,
    observe: impl FnOnce(&mut Terminal, Instant) -> Result<T>,
) -> Result<T> {
    let pair = native_pty_system().openpty(kind.size)?;
    let mut command = CommandBuilder::new(program);
    command.args(flags);
    command.arg(path);
    command.env_remove("TMUX");
    for (name, value) in
        [("TERM", "xterm-256color"), ("COLORTERM", "truecolor"), ("LANG", "C.UTF-8")]
    {
        command.env(name, value);
    }
    let start = Instant::now();
    let mut child = pair.slave.spawn_command(command)?;
    drop(pair.slave);
    let (mut reader, input) = (pair.master.try_clone_reader()?, pair.master.take_writer()?);
    let (sender, output) = mpsc::channel();
    std::thread::spawn(move || {
        let mut bytes = [0; 1 << 16];
        while let Ok(count @ 1..) = reader.read(&mut bytes) {
            _ = sender.send((Instant::now(), bytes[..count].to_vec()));
        }
    });
    let mut terminal = Terminal {
        output,
        arrival: start,
        input,
        kind,
        bytes: Vec::new(),
        kept: 0,
        process: child.process_id().context("no process")?,
    };
    let observed = observe(&mut terminal, start);
    child.kill()?;
    child.wait()?;
    observed
}

impl Terminal {
    pub fn read(&mut self) -> Result<&[u8]> {
        self.read_within(Duration::MAX)?.context("it ended")
    }

    /// Answers the questions in the next output, and returns it. Returns `None` if none comes.
    pub fn read_within(&mut self, time: Duration) -> Result<Option<&[u8]>> {
        let Ok((arrival, bytes)) = self.output.recv_timeout(time) else { return Ok(None) };
        self.arrival = arrival;
        self.kept = self.bytes.len().min(OVERLAP);
        self.bytes.drain(..self.bytes.len() - self.kept);
        self.bytes.extend(bytes);
        for (question, answer) in self.kind.answers {
            self.input.write_all(&answer.repeat(self.count(question)))?;
        }
        Ok(Some(&self.bytes[self.kept..]))
    }

    /// Counts how often some bytes end in the last read.
    pub fn count(&self, wanted: &[u8]) -> usize {
        let starts = memchr::memmem::find_iter(&self.bytes, wanted);
        starts.filter(|start| start + wanted.len() > self.kept).count()
    }

    /// Returns the CPU seconds of all its threads, in the kernel too.
    pub fn cpu(&self) -> Result<f64> {
        let stat = std::fs::read_to_string(format!("/proc/{}/stat", self.process))?;
        let fields = stat.rsplit(')').next().unwrap_or_default().split_whitespace();
        Ok(fields.skip(11).take(2).map(str::parse::<f64>).sum::<Result<f64, _>>()? / TICKS)
    }
}
