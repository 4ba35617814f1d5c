//! Measures cyclorama from outside, beside the other terminal viewers that are on PATH. Linux only.
//!
//! `cargo bench --bench peers` writes about 800 MB of models to the temporary folder.

#[path = "../../tests/cyclorama/knot.rs"]
mod knot;
mod subjects;
mod watch;

use std::path::Path;

use anyhow::Result;

const PROGRAM: &str = env!("CARGO_BIN_EXE_cyclorama");
const PEERS: [&str; 2] = ["voxcii", "3d-ascii-viewer"];
const PLAIN: &[&str] = &["--spin", "--glyphs", "ascii", "--colors", "none"];

type Writer = fn(&Path) -> std::io::Result<std::path::PathBuf>;

/// Each with whether the peers are asked to show it too.
const SUBJECTS: [(&str, Writer, bool); 7] = [
    ("6k OBJ", |folder| knot::write(folder, 150, 20), true),
    ("70k OBJ", |folder| knot::write(folder, 700, 50), true),
    ("1M OBJ", |folder| knot::write(folder, 2500, 200), true),
    ("1M STL", |folder| subjects::stl(folder, 2500, 200), true),
    ("10M STL", |folder| subjects::stl(folder, 8000, 625), false),
    ("10M points", |folder| subjects::cloud(folder, 10_000, 1000), false),
    ("100 MP photo", |folder| subjects::photo(folder, 14_144), false),
];

fn main() -> Result<()> {
    println!(
        "{:14}{:18}{:>14}{:>18}{:>12}{:>10}",
        "", "", "CPU ms/frame", "first picture ms", "prepared s", "peak MiB"
    );
    for (name, write, is_shared) in SUBJECTS {
        let folder = tempfile::tempdir()?;
        let path = write(folder.path())?;
        let ours = [("ascii", PROGRAM, PLAIN), ("true colour", PROGRAM, &["--spin"][..])];
        let peers = PEERS.into_iter().filter(|_| is_shared).map(|peer| (peer, peer, &[][..]));
        for (label, program, flags) in ours.into_iter().chain(peers) {
            print!("{name:14}{label:18}");
            match watch::measure(program, flags, &path, program == PROGRAM) {
                Ok(it) => println!(
                    "{:14.2}{:18.0}{:12.1}{:10}",
                    it.frame_cpu * 1e3,
                    it.first_picture * 1e3,
                    it.prepared,
                    it.peak_mib
                ),
                Err(error) => println!("{}", error.to_string().lines().next().unwrap_or_default()),
            }
        }
    }
    Ok(())
}
