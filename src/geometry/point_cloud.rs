//! Point clouds.

use glam::Vec3;

use super::Bounds;
use super::mesh::gather;

/// Spacing is the median over this many points, which is enough to ignore outliers.
const PROBES: usize = 63;
/// Each probe looks for neighbours among this many points, so the cost is the same for any cloud.
const SAMPLE_SIZE: usize = 20_000;

/// Every position is finite, and each list of attributes is either empty or as long as `positions`.
#[derive(Clone, Debug, Default)]
pub struct PointCloud {
    pub positions: Vec<Vec3>,
    pub normals: Vec<Vec3>,
    /// Point colours are sRGB and alpha, and multiply the material's colour.
    pub colors: Vec<[u8; 4]>,
    pub bounds: Bounds,
    /// The typical distance between neighbouring points, which sets how large they are drawn.
    pub spacing: f32,
}

impl PointCloud {
    pub fn new(positions: Vec<Vec3>, spacing: f32) -> Self {
        let bounds = Bounds::of(positions.iter().copied());
        Self { positions, bounds, spacing, ..Self::default() }
    }

    /// Copies some points to a new cloud, which keeps the spacing.
    pub fn subset(&self, points: &[u32]) -> Self {
        Self {
            normals: gather(&self.normals, points),
            colors: gather(&self.colors, points),
            ..Self::new(gather(&self.positions, points), self.spacing)
        }
    }
}

/// Estimates spacing as the median distance to the fourth nearest neighbour, as on a square grid.
pub(super) fn spacing(points: &[Vec3]) -> f32 {
    // Knuth's multiplicative hash scatters the sample; every nth point would follow scan lines.
    let scattered =
        |index: usize| points[(index as u64 * 2_654_435_761 % points.len() as u64) as usize];
    let sample: Vec<Vec3> = (0..points.len().min(SAMPLE_SIZE)).map(scattered).collect();
    let to_fourth_nearest = |probe: &Vec3| {
        let squares = sample.iter().map(|other| other.distance_squared(*probe));
        nth_least(squares.filter(|&square| square > 0.0).collect(), 3)
    };
    let squares: Vec<f32> = sample.iter().take(PROBES).filter_map(to_fourth_nearest).collect();
    let middle = squares.len() / 2;
    // On a surface, the square of the spacing falls in proportion to the number of points.
    nth_least(squares, middle)
        .map_or(1.0, |square| (square * sample.len() as f32 / points.len() as f32).sqrt())
}

/// Returns the greatest value if there are too few, and `None` if there are none.
fn nth_least(mut values: Vec<f32>, nth: usize) -> Option<f32> {
    let nth = nth.min(values.len().checked_sub(1)?);
    Some(*values.select_nth_unstable_by(nth, f32::total_cmp).1)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_spacing_of_a_grid_is_found_however_many_points_it_has() {
        for side in [30, 600] {
            let grid: Vec<Vec3> = (0..side * side)
                .map(|at| Vec3::new((at % side) as f32, (at / side) as f32, 0.0) * 0.5)
                .collect();
            assert!((0.4..0.7).contains(&spacing(&grid)), "{side}: {}", spacing(&grid));
        }
        assert_eq!(spacing(&[Vec3::ONE; 3]), 1.0);
    }
}
