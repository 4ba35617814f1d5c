//! Runs a spinning viewer on a fast 200x50 pseudo-terminal, and reads its costs from `/proc`.

use std::io::{Read, Write};
use std::path::Path;
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use portable_pty::{CommandBuilder, PtySize, native_pty_system};

const SIZE: PtySize = PtySize { cols: 200, rows: 50, pixel_width: 0, pixel_height: 0 };
const STARTS: usize = 7;
/// A pause this long ends a frame.
const PAUSE: Duration = Duration::from_millis(8);
/// Linux counts CPU time for users in hundredths of a second.
const TICKS: f64 = 100.0;
const ANSWERS: [(&[u8], &[u8]); 2] = [(b"\x1b[6n", b"\x1b[1;2R"), (b"\x1b[c", b"\x1b[?62c")];

/// Times are seconds.
pub struct Costs {
    pub frame_cpu: f64,
    pub first_picture: f64,
    /// From the first picture until the program uses less than half a core.
    pub prepared: f64,
    pub peak_mib: u64,
}

struct Terminal {
    output: Box<dyn Read + Send>,
    input: Box<dyn Write + Send>,
    /// The end of the last read, in case a question was cut in two, and then this read.
    bytes: Vec<u8>,
    process: u32,
}

/// The first picture is the median of several starts.
pub fn measure(program: &str, flags: &[&str], path: &Path, prepares: bool) -> Result<Costs> {
    let starts = (0..STARTS).map(|_| run(program, flags, path, Terminal::first_picture));
    let mut starts = starts.collect::<Result<Vec<_>>>()?;
    starts.sort_by(f64::total_cmp);
    run(program, flags, path, |terminal, start| {
        terminal.first_picture(start)?;
        terminal.costs(starts[STARTS / 2], prepares)
    })
}

fn run<T>(
    program: &str,
    flags: &[&str],
    path: &Path,
    observe: impl FnOnce(&mut Terminal, Instant) -> Result<T>,
) -> Result<T> {
    let pair = native_pty_system().openpty(SIZE)?;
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
    let (output, input) = (pair.master.try_clone_reader()?, pair.master.take_writer()?);
    let mut terminal = Terminal {
        output,
        input,
        bytes: Vec::new(),
        process: child.process_id().context("no process")?,
    };
    let observed = observe(&mut terminal, start);
    child.kill()?;
    child.wait()?;
    observed
}

impl Terminal {
    fn first_picture(&mut self, start: Instant) -> Result<f64> {
        let mut emulator = vt100::Parser::new(SIZE.rows.try_into()?, SIZE.cols.try_into()?, 0);
        while inked_cells(emulator.screen()) < 400 {
            emulator.process(self.read()?);
        }
        Ok(start.elapsed().as_secs_f64())
    }

    /// From the moment at which the first picture is there.
    fn costs(&mut self, first_picture: f64, prepares: bool) -> Result<Costs> {
        let shown = Instant::now();
        while prepares && self.watch(0.25)?.1 > 0.125 {}
        let prepared = (shown.elapsed().as_secs_f64() - 0.25).max(0.0);
        let (frames, cpu) = self.watch(6.0)?;

        let status = std::fs::read_to_string(format!("/proc/{}/status", self.process))?;
        let peak = status
            .split_whitespace()
            .skip_while(|&word| word != "VmHWM:")
            .nth(1)
            .context("no peak")?;
        Ok(Costs {
            frame_cpu: cpu / f64::from(frames),
            first_picture,
            prepared,
            peak_mib: peak.parse::<u64>()? / 1024,
        })
    }

    /// The frames and the CPU seconds of about so many seconds.
    fn watch(&mut self, seconds: f64) -> Result<(u32, f64)> {
        let (start, cpu) = (Instant::now(), self.cpu()?);
        let (mut frames, mut last) = (0, start);
        while start.elapsed().as_secs_f64() < seconds {
            // A lone query is no frame.
            if self.read()?.len() > 16 {
                frames += u32::from(std::mem::replace(&mut last, Instant::now()).elapsed() > PAUSE);
            }
        }
        Ok((frames, self.cpu()? - cpu))
    }

    fn read(&mut self) -> Result<&[u8]> {
        let kept = self.bytes.len().min(3);
        self.bytes.drain(..self.bytes.len() - kept);
        self.bytes.resize(1 << 16, 0);
        let count = self.output.read(&mut self.bytes[kept..])?;
        anyhow::ensure!(count > 0, "it ended");
        self.bytes.truncate(kept + count);
        for (question, answer) in ANSWERS {
            for _ in memchr::memmem::find_iter(&self.bytes, question)
                .filter(|start| start + question.len() > kept)
            {
                self.input.write_all(answer)?;
            }
        }
        Ok(&self.bytes[kept..])
    }

    /// Of all its threads, in the kernel too.
    fn cpu(&self) -> Result<f64> {
        let stat = std::fs::read_to_string(format!("/proc/{}/stat", self.process))?;
        let fields = stat.rsplit(')').next().unwrap_or_default().split_whitespace();
        Ok(fields.skip(11).take(2).map(str::parse::<f64>).sum::<Result<f64, _>>()? / TICKS)
    }
}

/// In the middle of the screen, clear of any panes.
fn inked_cells(screen: &vt100::Screen) -> usize {
    let cells = (3..47).flat_map(|row| (20..120).filter_map(move |col| screen.cell(row, col)));
    cells
        .filter(|cell| {
            !cell.contents().trim().is_empty() || cell.bgcolor() != vt100::Color::Default
        })
        .count()
}
