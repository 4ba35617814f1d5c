//! Times each stage of a frame at 200x50, on spinning models and on the avenue.
//!
//! `cargo bench -- 1M` runs only the rows that mention `1M`.

#[path = "../tests/cyclorama/knot.rs"]
mod knot;
#[path = "../tests/cyclorama/shapes.rs"]
#[allow(dead_code)]
mod shapes;

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use cyclorama::internal::Headless;

const FRAMES: usize = 180;
const SUBJECTS: [(&str, Writer); 9] = [
    ("6k", |folder| knot::write(folder, 150, 20)),
    ("70k", |folder| knot::write(folder, 700, 50)),
    ("1M", |folder| knot::write(folder, 2500, 200)),
    ("assembly", |folder| shapes::assembly(folder, 4_000_000)),
    ("scan", |folder| shapes::scan(folder, 1_000_000)),
    ("foliage", |folder| shapes::foliage(folder, 1_000_000)),
    ("soup", |folder| shapes::soup(folder, 1_000_000)),
    ("skin", |folder| shapes::skin(folder, 500_000)),
    ("avenue", |_| Ok("avenue".into())),
];
const STYLES: [(&str, &str); 2] = [("ascii", "none"), ("blocks", "true")];
const STAGES: [&str; 7] = ["cull", "rasterize", "shade", "art", "glyphs", "panes", "encode"];

type Writer = fn(&Path) -> std::io::Result<PathBuf>;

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

    for (name, write) in SUBJECTS {
        for (glyphs, colors) in STYLES {
            let row = format!("{name} {glyphs} {colors}");
            if !row.contains(&filter) {
                continue;
            }
            let path = write(folder.path())?;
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
