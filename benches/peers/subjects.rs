//! Large files to look at.

use std::f64::consts::TAU;
use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use crate::knot::surface;

/// The knot's points, ring after ring, as little-endian floats.
fn points(along: u32, around: u32) -> Vec<[[u8; 4]; 3]> {
    let angle = |step: u32, steps: u32| TAU * f64::from(step) / f64::from(steps);
    let point =
        |index| surface(angle(index / around, along), angle(index % around, around)).as_vec3();
    (0..along * around).map(|index| point(index).to_array().map(f32::to_le_bytes)).collect()
}

pub fn stl(folder: &Path, along: u32, around: u32) -> io::Result<PathBuf> {
    let (path, points) = (folder.join("knot.stl"), points(along, around));
    let mut file = BufWriter::new(File::create(&path)?);
    file.write_all(&[&[b' '; 80][..], &(2 * along * around).to_le_bytes()].concat())?;
    for (ring, step) in (0..along).flat_map(|ring| (0..around).map(move |step| (ring, step))) {
        for triangle in [[(0, 0), (0, 1), (1, 1)], [(0, 0), (1, 1), (1, 0)]] {
            let corners = triangle.map(|(on, round)| {
                points[((ring + on) % along * around + (step + round) % around) as usize]
            });
            [&[0; 12], corners.as_flattened().as_flattened(), &[0; 2]]
                .iter()
                .try_for_each(|bytes| file.write_all(bytes))?;
        }
    }
    file.flush().map(|()| path)
}

/// An equirectangular picture with detail at several scales.
pub fn photo(folder: &Path, width: u32) -> io::Result<PathBuf> {
    let path = folder.join("photo.jpg");
    let picture = image::RgbImage::from_fn(width, width / 2, |x, y| {
        [(x ^ y) >> 3, (x / 9 + y / 5) >> 1, (x ^ y) >> 5].map(|level| level as u8).into()
    });
    picture.save(&path).map(|()| path).map_err(io::Error::other)
}

/// A print of about 100 MB: a fluted vase with two walls and wavy infill, in short moves.
pub fn gcode(folder: &Path) -> io::Result<PathBuf> {
    let path = folder.join("vase.gcode");
    let mut out = BufWriter::new(File::create(&path)?);
    writeln!(out, "M83")?;
    for layer in 1..=700 {
        let z = f64::from(layer) * 0.2;
        writeln!(out, ";LAYER_CHANGE\nG0 Z{z:.1}")?;
        let mut trace = |feature: &str, moves: u32, at: &dyn Fn(f64) -> [f64; 2]| {
            let [x, y] = at(0.0);
            writeln!(out, ";TYPE:{feature}\nG0 X{x:.3} Y{y:.3}")?;
            let mut ends = (1..=moves).map(|step| at(f64::from(step) / f64::from(moves)));
            ends.try_for_each(|[x, y]| writeln!(out, "G1 X{x:.3} Y{y:.3} E0.01234"))
        };
        for inset in [0.0, 0.45] {
            trace("wall", 900, &|share| {
                let radius = 62.0 - inset
                    + 8.0 * (z / 25.0).sin()
                    + 3.0 * (share * TAU * 12.0 + z / 9.0).sin();
                [120.0 + radius * (share * TAU).cos(), 120.0 + radius * (share * TAU).sin()]
            })?;
        }
        for row in 0..20 {
            let y = 86.0 + 3.5 * f64::from(row);
            trace("infill", 150, &|share| [85.0 + share * 70.0, y + (share * 60.0 + z).sin()])?;
        }
    }
    out.flush()?;
    Ok(path)
}
