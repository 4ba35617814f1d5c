//! Point clouds: meshes without triangles.

use std::sync::Arc;

use glam::{Vec3, Vec3A};
use rustc_hash::FxHashMap;

use super::{Bounds, Mesh};
use crate::asset::{Asset, Content, Material};
use crate::color::Rgb;

/// Spacing is judged from so many points, among so many others.
const PROBES: usize = 63;
const NEIGHBOURS: usize = 20_000;
/// From low to high.
const HEIGHT_COLORS: [u32; 5] = [0x5a50c8, 0x3c9be0, 0x50d0a0, 0xe0dc60, 0xfff4e0];

impl Asset {
    /// Measures how far apart each cloud's points lie, and colours by height those without colour.
    pub fn prepare_clouds(&mut self) {
        let mut poses = Vec::new();
        self.pose(0.0, &mut poses);
        // Clouds that were shared stay shared.
        let mut done = FxHashMap::default();
        for object in &mut self.objects {
            let Content::Mesh { mesh, material } = &mut object.content else { continue };
            if !mesh.is_cloud() || mesh.point_spacing > 0.0 {
                continue;
            }
            let is_plain = mesh.colors.is_empty()
                && material.texture.is_none()
                && [Material::default().color, Rgb::WHITE].contains(&material.color);
            if is_plain {
                material.color = Rgb::WHITE;
            }
            let key = (Arc::as_ptr(mesh), is_plain);
            if let Some(prepared) = done.get(&key) {
                *mesh = Arc::clone(prepared);
                continue;
            }
            let cloud = Arc::make_mut(mesh);
            cloud.point_spacing = spacing(&cloud.positions);
            if is_plain {
                cloud.colors = height_colors(cloud, poses[object.node.0].matrix3.row(1).into());
            }
            done.insert(key, Arc::clone(mesh));
        }
    }
}

/// The median distance to the fourth nearest neighbour, which on a surface is about the spacing.
fn spacing(points: &[Vec3]) -> f32 {
    // Scattered, since every nth point of a scan would lie along its lines.
    let scattered =
        |index: usize| points[(index as u64 * 2_654_435_761 % points.len() as u64) as usize];
    let some: Vec<Vec3> = (0..points.len().min(NEIGHBOURS)).map(scattered).collect();
    let nth = |values: &mut Vec<f32>, nth: usize| {
        let nth = nth.min(values.len().checked_sub(1)?);
        Some(*values.select_nth_unstable_by(nth, f32::total_cmp).1)
    };
    let reach = |probe: &Vec3| {
        nth(
            &mut some
                .iter()
                .map(|other| other.distance_squared(*probe))
                .filter(|&it| it > 0.0)
                .collect(),
            3,
        )
    };
    let mut reaches: Vec<f32> = some.iter().take(PROBES).filter_map(reach).collect();
    let middle = reaches.len() / 2;
    nth(&mut reaches, middle)
        .map_or(1.0, |squared| (squared * some.len() as f32 / points.len() as f32).sqrt())
}

fn height_colors(mesh: &Mesh, up: Vec3) -> Vec<[u8; 4]> {
    let heights = Bounds::of(mesh.positions.iter().map(|point| Vec3::splat(point.dot(up))));
    let stops = HEIGHT_COLORS.map(|color| Rgb::hex(color).channels());
    let ramp: [[u8; 4]; 256] = std::array::from_fn(|step| {
        let along = step as f32 / 256.0 * (stops.len() - 1) as f32;
        let Rgb([red, green, blue]) = Rgb::from_channels(Vec3A::lerp(
            stops[along as usize],
            stops[along as usize + 1],
            along.fract(),
        ));
        [red, green, blue, u8::MAX]
    });
    let step = |point: &Vec3| {
        if heights.size().x > 0.0 {
            (point.dot(up) - heights.min.x) / heights.size().x * 255.0
        } else {
            128.0
        }
    };
    mesh.positions.iter().map(|point| ramp[usize::from(step(point) as u8)]).collect()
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
