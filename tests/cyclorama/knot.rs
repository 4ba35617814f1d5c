//! A tube along a trefoil, of any fineness.

use std::f64::consts::TAU;
use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use glam::{DVec3, dvec3};

/// Writes an OBJ of `2 * along * around` triangles into the folder, and returns its path.
pub fn write(folder: &Path, along: u32, around: u32) -> io::Result<PathBuf> {
    let path = folder.join("knot.obj");
    let mut file = BufWriter::new(File::create(&path)?);
    let rings = || (0..along).flat_map(|ring| (0..around).map(move |step| (ring, step)));
    for (ring, step) in rings() {
        let DVec3 { x, y, z } = surface(
            TAU * f64::from(ring) / f64::from(along),
            TAU * f64::from(step) / f64::from(around),
        );
        writeln!(file, "v {x:.8} {y:.8} {z:.8}")?;
    }
    for (ring, step) in rings() {
        let vertex =
            |(on, round): (u32, u32)| (ring + on) % along * around + (step + round) % around + 1;
        let [a, b, c, d] = [(0, 0), (0, 1), (1, 1), (1, 0)].map(vertex);
        writeln!(file, "f {a} {b} {c}\nf {a} {c} {d}")?;
    }
    file.flush()?;
    Ok(path)
}

pub fn surface(along: f64, around: f64) -> DVec3 {
    let spine = |t: f64| {
        let radius = 2.0 + (3.0 * t).cos();
        dvec3(radius * (2.0 * t).cos(), radius * (2.0 * t).sin(), 1.3 * (3.0 * t).sin())
    };
    let centre = spine(along);
    let tangent = (spine(along + 1e-4) - centre).normalize();
    let side = tangent.cross(centre).normalize();
    centre + 0.55 * (side.cross(tangent) * around.cos() + side * around.sin())
}
