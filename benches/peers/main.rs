//! Measures cyclorama from outside, beside the other terminal viewers that are on PATH. Linux only.
//!
//! `cargo bench --bench peers` writes up to 1 GB of models to the temporary folder. A word
//! after `--` keeps only the files whose names hold it. With `--pixels` it measures true pixels.

mod distances;
#[path = "../../tests/cyclorama/knot.rs"]
mod knot;
mod pixels;
#[path = "../../tests/cyclorama/shapes.rs"]
#[allow(dead_code)]
mod shapes;
mod subjects;
mod terminal;
mod watch;

use std::path::Path;

use anyhow::Result;

const PROGRAM: &str = env!("CARGO_BIN_EXE_cyclorama");
const PEERS: [&str; 2] = ["voxcii", "3d-ascii-viewer"];
const PLAIN: &[&str] = &["--spin", "--glyphs", "ascii", "--colors", "none"];

type Writer = fn(&Path) -> std::io::Result<std::path::PathBuf>;

/// Each subject says whether the peers are asked to show it too.
const SUBJECTS: [(&str, Writer, bool); 14] = [
    ("6k OBJ", |folder| knot::write(folder, 150, 20), true),
    ("70k OBJ", |folder| knot::write(folder, 700, 50), true),
    ("1M OBJ", |folder| knot::write(folder, 2500, 200), true),
    ("1M STL", |folder| subjects::stl(folder, 2500, 200), true),
    ("4M assembly", |folder| shapes::assembly(folder, 4_000_000), false),
    ("1M scan", |folder| shapes::scan(folder, 1_000_000), false),
    ("1M foliage", |folder| shapes::foliage(folder, 1_000_000), false),
    ("1M soup", |folder| shapes::soup(folder, 1_000_000), false),
    ("500k skin", |folder| shapes::skin(folder, 500_000), false),
    ("10M STL", |folder| subjects::stl(folder, 8000, 625), false),
    ("50M points", |folder| shapes::terrain(folder, 50_000_000), false),
    ("1M splats", |folder| shapes::splats(folder, 1_000_000), false),
    ("100 MP photo", |folder| subjects::photo(folder, 14_144), false),
    ("100 MB G-code", subjects::gcode, false),
];

fn main() -> Result<()> {
    if std::env::args().any(|argument| argument == "--distances") {
        return distances::compare(PROGRAM);
    }
    let filter =
        std::env::args().skip(1).find(|argument| !argument.starts_with('-')).unwrap_or_default();
    let in_pixels = std::env::args().any(|argument| argument == "--pixels");
    if in_pixels {
        pixels::print_heading();
    } else {
        print_heading();
    }
    for (name, write, is_shared) in SUBJECTS.into_iter().filter(|it| it.0.contains(&filter)) {
        let folder = tempfile::tempdir()?;
        let path = write(folder.path())?;
        if in_pixels {
            pixels::compare(name, PROGRAM, &path)?;
        } else {
            compare_characters(name, &path, is_shared)?;
        }
    }
    Ok(())
}

fn print_heading() {
    println!(
        "{:14}{:18}{:>14}{:>18}{:>12}{:>10}{:>10}{:>16}",
        "",
        "",
        "CPU ms/frame",
        "first picture ms",
        "prepared s",
        "peak MiB",
        "early fps",
        "slowest key ms"
    );
}

fn compare_characters(name: &str, path: &Path, is_shared: bool) -> Result<()> {
    let ours = [("ascii", PROGRAM, PLAIN), ("true colour", PROGRAM, &["--spin"][..])];
    let peers = PEERS.into_iter().filter(|_| is_shared).map(|peer| (peer, peer, &[][..]));
    for (label, program, flags) in ours.into_iter().chain(peers) {
        print!("{name:14}{label:18}");
        match watch::measure(program, flags, path, program == PROGRAM) {
            Ok(it) => println!(
                "{:14.2}{:18.0}{:12.1}{:10}{:10.0}{:>16}",
                it.frame_cpu * 1e3,
                it.first_picture * 1e3,
                it.prepared,
                it.peak_mib,
                it.early_rate,
                if label == "true colour" {
                    format!("{:.0}", watch::slowest_key(program, path)? * 1e3)
                } else {
                    String::new()
                }
            ),
            Err(error) => println!("{}", error.to_string().lines().next().unwrap_or_default()),
        }
    }
    Ok(())
}
