//! Runs a spinning viewer on a fast 200x50 pseudo-terminal, and reads its costs from `/proc`.

use std::io::Write;
use std::path::Path;
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use portable_pty::PtySize;

use crate::terminal::{Kind, Terminal, run};

const SIZE: PtySize = PtySize { cols: 200, rows: 50, pixel_width: 0, pixel_height: 0 };
const STARTS: usize = 7;
/// A pause this long ends a frame.
const PAUSE: Duration = Duration::from_millis(8);
const EARLY: Duration = Duration::from_secs(2);
/// A program that is still busy after so many seconds is busy with its frames.
const MAX_PREPARATION: f64 = 30.0;
/// These keys turn, zoom, frame, pick, measure, cut, change the surface, hide a part and walk.
const KEYS: &str = "llk++79xll\rjj\rox/..//./vlvvpj  pmkklkmkm0";
const TEXT: Kind =
    Kind { size: SIZE, answers: &[(b"\x1b[6n", b"\x1b[1;2R"), (b"\x1b[c", b"\x1b[?62c")] };

/// Times are seconds.
pub struct Costs {
    pub frame_cpu: f64,
    pub first_picture: f64,
    /// From the first picture until the program uses less than half a core.
    pub prepared: f64,
    pub peak_mib: u64,
    /// The frames a second over the first two seconds of the picture.
    pub early_rate: f64,
}

/// The first picture is the median of several starts.
pub fn measure(program: &str, flags: &[&str], path: &Path, prepares: bool) -> Result<Costs> {
    let starts = (0..STARTS).map(|_| run(TEXT, program, flags, path, Terminal::first_picture));
    let mut starts = starts.collect::<Result<Vec<_>>>()?;
    starts.sort_by(f64::total_cmp);
    run(TEXT, program, flags, path, |terminal, start| {
        terminal.first_picture(start)?;
        terminal.costs(starts[STARTS / 2], prepares)
    })
}

/// Types keys from the first picture on, and returns the longest wait for one, in seconds.
///
/// Each key is followed by the one that shows or hides the help, and counts as answered when the
/// help has done so. The pauses vary, so that some keys come while a still frame is being drawn.
pub fn slowest_key(program: &str, path: &Path) -> Result<f64> {
    run(TEXT, program, &[], path, |terminal, _| {
        let mut emulator = terminal.wait_for_picture()?;
        let mut slowest = Duration::ZERO;
        for (number, key) in KEYS.bytes().enumerate() {
            for (keys, shows_help) in [(&[key, b'?'][..], true), (b"?", false)] {
                let start = Instant::now();
                terminal.input.write_all(keys)?;
                while emulator.screen().contents().contains(" keys ") != shows_help {
                    emulator.process(terminal.read()?);
                }
                slowest = slowest.max(terminal.arrival - start);
                terminal.drain(&mut emulator, Duration::from_millis(number as u64 % 5 * 70))?;
            }
        }
        Ok(slowest.as_secs_f64())
    })
}

impl Terminal {
    fn first_picture(&mut self, start: Instant) -> Result<f64> {
        self.wait_for_picture()?;
        Ok(start.elapsed().as_secs_f64())
    }

    fn wait_for_picture(&mut self) -> Result<vt100::Parser> {
        let mut emulator = vt100::Parser::new(SIZE.rows.try_into()?, SIZE.cols.try_into()?, 0);
        while inked_cells(emulator.screen()) < 400 {
            emulator.process(self.read()?);
        }
        Ok(emulator)
    }

    /// Shows what comes for that long.
    fn drain(&mut self, emulator: &mut vt100::Parser, time: Duration) -> Result<()> {
        let end = Instant::now() + time;
        while let Some(bytes) = self.read_within(end - Instant::now())? {
            emulator.process(bytes);
        }
        Ok(())
    }

    /// Measures from the moment at which the first picture is there.
    fn costs(&mut self, first_picture: f64, prepares: bool) -> Result<Costs> {
        let shown = Instant::now();
        let (mut prepared, mut early_frames, mut early_rate) = (None, 0, None);
        while prepared.is_none() || early_rate.is_none() {
            let start = shown.elapsed().as_secs_f64();
            let (frames, cpu) = self.watch(0.25)?;
            if !prepares || cpu <= 0.125 || start > MAX_PREPARATION {
                prepared.get_or_insert(start);
            }
            early_frames += frames;
            if shown.elapsed() >= EARLY {
                early_rate.get_or_insert(f64::from(early_frames) / shown.elapsed().as_secs_f64());
            }
        }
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
            prepared: prepared.unwrap_or_default(),
            early_rate: early_rate.unwrap_or_default(),
            peak_mib: peak.parse::<u64>()? / 1024,
        })
    }

    /// Counts the frames and the CPU seconds of about so many seconds.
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
}

/// Counts the cells with ink in the middle of the screen, clear of any panes.
fn inked_cells(screen: &vt100::Screen) -> usize {
    let cells = (3..47).flat_map(|row| (20..120).filter_map(move |col| screen.cell(row, col)));
    cells
        .filter(|cell| {
            !cell.contents().trim().is_empty() || cell.bgcolor() != vt100::Color::Default
        })
        .count()
}
