//! The cost of frames in true pixels at 1200x720, beside F3D where Python has its package.

use std::io::Write;
use std::path::Path;
use std::process::Command;
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use portable_pty::PtySize;

use crate::terminal::{Kind, Terminal, run};

/// Beside the sidebar and the hints, this leaves 120 by 36 cells of 10 by 20 pixels.
const SIZE: PtySize = PtySize { cols: 142, rows: 37, pixel_width: 1420, pixel_height: 740 };
const ANSWERS: &[(&[u8], &[u8])] =
    &[(b"\x1b[?2026$p", b"\x1b[?2026;2$y"), (b"\x1b[6n", b"\x1b[1;2R"), (b"\x1b[c", b"\x1b[?62c")];
const END_OF_FRAME: &[u8] = b"\x1b[?2026l";
/// How the header of a PNG of 1200 by 720 pixels starts, in base64.
const FULL_SIZE: &[u8] = b"SUhEUgAABLAAAALQ";
const QUIET: Duration = Duration::from_millis(1200);
const STILLS: u32 = 4;

pub fn compare(name: &str, program: &str, path: &Path) -> Result<()> {
    for protocol in ["kitty", "sixel"] {
        let kind = Kind { size: SIZE, answers: ANSWERS };
        run(kind, program, &["--graphics", protocol], path, |terminal, _| {
            terminal.rest()?;
            let still = terminal.still_cost()?;
            let (moving, rate, full) = terminal.moving_cost()?;
            let full =
                if protocol == "kitty" { format!("{:.0}%", full * 100.0) } else { String::new() };
            println!(
                "{name:22}{protocol:8}{:12.1}{:12.0}{rate:12.0}{full:>12}",
                moving * 1e3,
                still * 1e3
            );
            Ok(())
        })?;
    }
    match f3d(path) {
        Ok([plain, with_effects]) => {
            println!("{name:22}{:8}{plain:12.1}{with_effects:12.0}", "F3D")
        }
        Err(error) => println!("{name:22}{:8}{error}", "F3D"),
    }
    Ok(())
}

pub fn print_heading() {
    println!("{:30}{:>12}{:>12}{:>12}{:>12}", "CPU ms", "moving", "still", "frames/s", "full size");
}

/// Returns the CPU milliseconds of a frame without effects and with them.
fn f3d(path: &Path) -> Result<[f64; 2]> {
    let output =
        Command::new("python3").args(["-c", include_str!("f3d_frames.py")]).arg(path).output()?;
    let text = String::from_utf8_lossy(&output.stdout);
    let times = text.lines().filter_map(|line| line.strip_prefix("seconds ")?.parse::<f64>().ok());
    times.map(|it| it * 1e3).collect::<Vec<_>>().try_into().ok().context("it did not run")
}

impl Terminal {
    /// Waits until the program has neither written nor worked for a while.
    fn rest(&mut self) -> Result<()> {
        loop {
            let cpu = self.cpu()?;
            if self.read_within(QUIET)?.is_none() && self.cpu()? - cpu < 0.02 {
                return Ok(());
            }
        }
    }

    /// Returns the CPU seconds from a key that changes the projection to the exact image. They
    /// include the moving frame that comes first.
    fn still_cost(&mut self) -> Result<f64> {
        let cpu = self.cpu()?;
        for _ in 0..STILLS {
            self.input.write_all(b"5")?;
            self.rest()?;
        }
        Ok((self.cpu()? - cpu) / f64::from(STILLS))
    }

    /// Spins the model. Returns the CPU seconds of a frame, the frames a second, and the share of
    /// them that are one PNG of the full size.
    fn moving_cost(&mut self) -> Result<(f64, f64, f64)> {
        self.input.write_all(b" ")?;
        let mut figures = (0.0, 0.0, 0.0);
        // The first round lets the link be measured.
        for seconds in [1.0, 5.0] {
            let (start, cpu, mut frames, mut full) = (Instant::now(), self.cpu()?, 0.0, 0.0);
            while start.elapsed().as_secs_f64() < seconds {
                self.read()?;
                frames += self.count(END_OF_FRAME) as f64;
                full += self.count(FULL_SIZE) as f64;
            }
            figures = ((self.cpu()? - cpu) / frames, frames / seconds, full / frames);
        }
        Ok(figures)
    }
}
