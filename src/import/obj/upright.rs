//! Which axis of an OBJ points up. The format does not say, and most files mean Y.

use crate::asset::Asset;
use crate::geometry::Axis;
use crate::import::{Source, source};

/// Programs that write OBJ in the axes they work in, which are often Z up.
const KEEP_THEIR_AXES: [&str; 5] = ["max2obj", "meshlab", "rhino", "freecad", "cloudcompare"];
const HEADER_BYTES: usize = 512;

/// Z for a model from such a program that stands on the plane z = 0 and reaches well below y = 0.
pub fn up_axis(source: &Source, scene: &Asset) -> Axis {
    let Ok((start, _)) = source.peek(HEADER_BYTES) else { return Axis::Y };
    let header = source::decode(&start).to_lowercase();
    let mut comments = header.lines().filter(|line| line.starts_with('#'));
    if !comments.any(|line| KEEP_THEIR_AXES.iter().any(|name| line.contains(name))) {
        return Axis::Y;
    }
    let bounds = scene.bounds();
    let foot = scene.axes.to_file(bounds.min) / bounds.size().as_dvec3();
    if foot.z.abs() < 0.03 && foot.y < -0.1 { Axis::Z } else { Axis::Y }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::import::Importer;

    #[test]
    fn only_a_known_program_and_a_model_standing_on_z_together_mean_z_up() {
        let (on_z, on_y) =
            ("v 0 -1 0\nv 1 1 0\nv 0 0 2\nf 1 2 3\n", "v 0 0 0\nv 1 1 0\nv 0 0 2\nf 1 2 3\n");
        for (header, body, up) in [
            ("# By MeshLab", on_z, Axis::Z),
            ("# By MeshLab", on_y, Axis::Y),
            ("# By me", on_z, Axis::Y),
        ] {
            let source = Source::memory("a.obj", format!("{header}\n{body}").into_bytes());
            assert_eq!(Importer::default().load(&source).unwrap().axes.up, up, "{header}\n{body}");
        }
    }
}
