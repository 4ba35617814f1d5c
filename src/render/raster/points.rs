//! A cloud's points, as discs about as wide as the gaps between them.

use glam::{Vec2, Vec3Swizzles};

use super::Batch;
use super::fill::Target;

/// Returns how many points fell in the picture.
pub fn draw_points(batch: &Batch, target: &mut Target) -> usize {
    let grid = target.grid;
    let size = Vec2::new(grid.width as f32, grid.height as f32);
    // From half a column wide, which is at least a sample, so that no point flickers out.
    let column = grid.density.as_vec2() * Vec2::new(1.0, 0.5);
    let (least, most) = ((column * 0.25).max(Vec2::splat(0.5)), column * 0.9);
    let mut drawn = 0;
    for (id, &position) in (batch.first_id..).zip(batch.positions) {
        let point = batch.to_samples * position.extend(1.0);
        let (scale, w) = (point.w.recip(), point.w);
        let point = point.truncate() * scale;
        let radius = (batch.point_radius * scale).min(most).max(least);
        let (first, end) =
            ((point.xy() - radius).ceil().max(Vec2::ZERO), (point.xy() + radius).ceil().min(size));
        if !(w >= batch.near && first.cmplt(end).all()) {
            continue;
        }
        drawn += 1;
        // Only a disc of several samples can be told from a square.
        let roundness = if radius.min_element() > 1.5 { radius.recip() } else { Vec2::ZERO };
        for (x, y) in (first.y as usize..end.y as usize)
            .flat_map(|y| (first.x as usize..end.x as usize).map(move |x| (x, y)))
        {
            let index = y * grid.stride + x;
            let is_inside =
                ((Vec2::new(x as f32, y as f32) - point.xy()) * roundness).length_squared() <= 1.0;
            if is_inside && point.z > target.nearness[index] {
                (target.nearness[index], target.ids[index]) = (point.z, id);
            }
        }
    }
    drawn
}
