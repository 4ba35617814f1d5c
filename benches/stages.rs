//! Times each stage of a frame at 200x50, on a spinning trefoil knot and on the avenue.
//!
//! `cargo bench -- 1M` runs only the rows that mention `1M`.

#[path = "../tests/cyclorama/knot.rs"]
mod knot;

use std::time::{Duration, Instant};

use cyclorama::internal::Headless;

const FRAMES: usize = 180;
const KNOTS: [(&str, u32, u32); 3] = [("6k", 150, 20), ("70k", 700, 50), ("1M", 2500, 200)];
const STYLES: [(&str, &str); 2] = [("ascii", "none"), ("blocks", "true")];
const STAGES: [&str; 7] = ["cull", "rasterize", "shade", "art", "glyphs", "panes", "encode"];

fn main() -> anyhow::Result<()> {
    let filter =
        std::env::args().skip(1).find(|argument| !argument.starts_with('-')).unwrap_or_default();
    let folder = tempfile::tempdir()?;
    println!(
        "{:22}{}{:>10}",
        "median ms a frame",
        STAGES.map(|stage| format!("{stage:>10}")).concat(),
        "total"
    );

    let knots = KNOTS.map(|(name, along, around)| (name, Some((along, around))));
    for (name, grid) in knots.into_iter().chain([("avenue", None)]) {
        for (glyphs, colors) in STYLES {
            let row = format!("{name} {glyphs} {colors}");
            if !row.contains(&filter) {
                continue;
            }
            let path = grid.map_or(Ok(name.into()), |(along, around)| {
                knot::write(folder.path(), along, around)
            })?;
            let arguments =
                [&*path.to_string_lossy(), "--spin", "--glyphs", glyphs, "--colors", colors];
            let medians = time_stages(Headless::start(&arguments, 200, 50)?)
                .map(|time| time.as_secs_f64() * 1e3);
            println!(
                "{row:22}{}{:10.3}",
                medians.map(|time| format!("{time:10.3}")).concat(),
                medians.iter().sum::<f64>()
            );
        }
    }
    Ok(())
}

fn time_stages(mut headless: Headless) -> [Duration; STAGES.len()] {
    headless.prepare();
    let mut times = STAGES.map(|_| Vec::with_capacity(FRAMES));
    for _ in 0..FRAMES {
        headless.wait(2.0 / 30.0);
        let mut last = Instant::now();
        headless.frame(&mut |finished| {
            let stage = STAGES.iter().position(|&stage| stage == finished).expect("a listed stage");
            times[stage].push(std::mem::replace(&mut last, Instant::now()).elapsed());
        });
    }
    times.map(|mut times| *times.select_nth_unstable(FRAMES / 2).1)
}
