//! The `depth` glyph set: shows the depth buffer as a ramp, with the nearest surface heaviest.
//!
//! The ramp is stretched over the depths in each frame, so it suits a model of any size.

use super::tint::colored_cell;
use super::{Frame, GlyphFamily, Method, Style};
use crate::render::{CellSize, Framebuffer};

pub const METHOD: Method = Method {
    cell_sizes: [CellSize::new(2, 4); 2],
    family: GlyphFamily::Ascii,
    needs_normals: false,
    choose,
};

const FAR_TO_NEAR: &[u8] = b".:-=+*o#%@";

fn choose(framebuffer: &Framebuffer, style: &Style, frame: &mut Frame) {
    let depth_of = |sample: usize| {
        let reverse_z = framebuffer.visibility.reverse_z[sample];
        if framebuffer.pixels[sample].is_solid() && reverse_z.is_finite() {
            Some(reverse_z)
        } else {
            None
        }
    };
    let all = (0..framebuffer.resolution.len()).filter_map(depth_of);
    let (far, near) =
        all.fold((f32::MAX, f32::MIN), |(far, near), one| (far.min(one), near.max(one)));

    if far > near {
        // No sample has a depth, as in a photo, so brightness is shown instead.
        return (super::ascii::METHOD.choose)(framebuffer, style, frame);
    }

    frame.fill(|col, row| {
        let solid = framebuffer.resolution.cell(col, row).flatten().filter_map(depth_of);
        let (count, sum) =
            solid.fold((0, 0.0), |(count, sum), reverse_z| (count + 1, sum + reverse_z));
        let glyph = if count * 3 < framebuffer.resolution.cell_size.area() {
            b' '
        } else {
            let is_level = near - far <= near.abs() * 1e-4;
            let fraction = if is_level { 1.0 } else { (sum / count as f32 - far) / (near - far) };
            FAR_TO_NEAR[((fraction * FAR_TO_NEAR.len() as f32) as usize).min(FAR_TO_NEAR.len() - 1)]
        };
        colored_cell(framebuffer, style, col, row, glyph.into())
    });
}
