//! Times work that could grow with the square of its input, at two sizes ten times apart.

#[path = "../tests/cyclorama/shapes.rs"]
#[allow(dead_code)]
mod shapes;

use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use cyclorama::{Object, Scene};

const RUNS: usize = 5;

type Work = fn(&Path, u32) -> Result<Duration>;

/// Each job is listed with its smaller size.
const JOBS: [(&str, u32, Work); 4] = [
    ("a cut through crossing bars", 1000, |folder, count| {
        run(shapes::bars(folder, count)?, &["render", "--section", "z=0.1"])
    }),
    ("info on nested shells", 5000, |folder, count| run(shapes::onion(folder, count)?, &["info"])),
    ("a polygon's corners", 10_000, |folder, count| run(shapes::comb(folder, count)?, &["info"])),
    ("clouds added to a scene", 2000, |_, count| fastest(|| add_clouds(count))),
];

fn main() -> Result<()> {
    let folder = tempfile::tempdir()?;
    println!("{:30}{:>8}{:>8}{:>16}{:>8}", "", "size", "ms", "at ten times", "ratio");
    for (name, size, work) in JOBS {
        let small = work(folder.path(), size)?.as_secs_f64() * 1e3;
        let large = work(folder.path(), 10 * size)?.as_secs_f64() * 1e3;
        println!("{name:30}{size:8}{small:8.0}{large:16.0}{:8.1}", large / small);
    }
    Ok(())
}

fn run(path: PathBuf, arguments: &[&str]) -> Result<Duration> {
    fastest(|| {
        let output =
            Command::new(env!("CARGO_BIN_EXE_cyclorama")).args(arguments).arg(&path).output()?;
        ensure!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        Ok(())
    })
}

fn add_clouds(count: u32) -> Result<()> {
    let mut scene = Scene::new();
    for cloud in 0..count {
        let points = (0..20_u8).map(|point| [cloud as f32, point.into(), 0.0]);
        scene.add(Object::mesh(points, []))?;
    }
    Ok(())
}

fn fastest(work: impl Fn() -> Result<()>) -> Result<Duration> {
    let mut least = Duration::MAX;
    for _ in 0..RUNS {
        let start = Instant::now();
        work()?;
        least = least.min(start.elapsed());
    }
    Ok(least)
}
