//! Wall thickness: how far a ray travels from a face, straight into the solid, before it leaves.

use std::f32::consts::TAU;

use glam::{Vec2, Vec3};
use rayon::prelude::*;

use super::search_tree::{Crossing, SearchTree};
use super::{PlacedGeometry, Spot};
use crate::geometry::{Bounds, Mesh};
use crate::job::{Cancellation, Cancelled};

/// The two sides of a wall are within 40 degrees of parallel. A blunter wedge also thins to nothing,
/// and is an edge of the part.
const MIN_WALL_COSINE: f32 = 0.766;
/// A ray starts a little off its triangle's centre, since centres tend to lie opposite edges.
const RAY_START: Vec2 = Vec2::new(0.329_1, 0.340_7);
/// Something thin on a thick solid is a wall only if it reaches this share of the part's size.
const MIN_WALL_REACH: f32 = 1.0 / 400.0;

pub struct Thickness {
    /// The least thickness of the triangles at each vertex, or NaN where they bound no solid.
    pub at_vertices: Vec<f32>,
    /// The thickness at each triangle that is the side of a wall.
    pub walls: Vec<Spot>,
    /// The thickness at the other triangles.
    pub wedges: Vec<Spot>,
}

impl Thickness {
    /// Measures a part at the triangles of `sampled`, which is its own surface in smaller pieces.
    pub fn of(
        part: &PlacedGeometry,
        sampled: &Mesh,
        cancellation: &Cancellation,
    ) -> Result<Self, Cancelled> {
        let place = |point: Vec3| part.place(point).as_vec3();
        let mesh = part.geometry.as_mesh().unwrap_or(sampled);
        let triangles: Vec<[Vec3; 3]> =
            (0..mesh.triangles.len()).map(|it| mesh.corners(it).map(place)).collect();
        let outwards = mesh.winding_sign() * part.transform.matrix3.determinant().signum() as f32;
        let reach =
            Bounds::of(triangles.as_flattened().iter().copied()).size().length() * MIN_WALL_REACH;
        let tree = SearchTree::for_rays(triangles);
        let measure = |crossings: &mut Vec<Crossing>, triangle: usize| {
            cancellation.check()?;
            let [a, b, c] = sampled.corners(triangle).map(place);
            let point = a + (b - a) * RAY_START.x + (c - a) * RAY_START.y;
            let inwards =
                (c - a).as_dvec3().cross((b - a).as_dvec3()).normalize_or_zero().as_vec3()
                    * outwards;
            // The ray starts beyond the rounding of its own triangle. Rounding leaves a sliver no normal.
            let skip = a.abs().max(b.abs()).max(c.abs()).max_element() * 16.0 * f32::EPSILON;
            let longest = a.distance(b).max(b.distance(c)).max(c.distance(a));
            if (b - a).cross(c - a).length() <= 4.0 * skip * longest {
                return Ok(None);
            }
            tree.cast(point + inwards * skip, inwards, crossings);
            let sample = exit(crossings, outwards, skip)
                .map(|it| (Spot { point, value: it.distance + skip }, it.cosine.abs()));
            Ok(sample
                .filter(|&(spot, _)| !is_burr(spot, inwards, outwards, reach, &tree, crossings)))
        };
        let samples = (0..sampled.triangles.len())
            .into_par_iter()
            .with_min_len(1024)
            .map_init(Vec::new, measure);
        let samples: Vec<Option<(Spot, f32)>> = samples.collect::<Result<_, _>>()?;

        let mut thickness = Self {
            at_vertices: vec![f32::NAN; sampled.positions.len()],
            walls: Vec::new(),
            wedges: Vec::new(),
        };
        for (triangle, sample) in sampled.triangles.iter().zip(samples) {
            let Some((spot, cosine)) = sample else { continue };
            for &vertex in triangle {
                let least = &mut thickness.at_vertices[vertex as usize];
                *least = least.min(spot.value);
            }
            if cosine > MIN_WALL_COSINE { &mut thickness.walls } else { &mut thickness.wedges }
                .push(spot);
        }
        Ok(thickness)
    }
}

/// Tests whether a thin spot is only a speck on thick material, such as a fold of the triangulation.
/// Rays are cast beside it, on a ring whose radius is `reach`.
fn is_burr(
    spot: Spot,
    inwards: Vec3,
    outwards: f32,
    reach: f32,
    tree: &SearchTree<3>,
    crossings: &mut Vec<Crossing>,
) -> bool {
    const RAYS: u8 = 8;
    if spot.value > reach {
        return false;
    }
    let (across, along) = inwards.any_orthonormal_pair();
    let (mut thin, mut thick) = (0, 0);
    for step in 0..RAYS {
        let (sin, cos) = (f32::from(step) * TAU / f32::from(RAYS)).sin_cos();
        tree.cast(spot.point + (across * cos + along * sin - inwards) * reach, inwards, crossings);
        let leaves = |crossing: &Crossing| crossing.cosine * outwards > 0.0;
        match crossings[..] {
            [first, ..] if leaves(&first) => thick += 1,
            [entry, exit, ..] if entry.distance < 2.0 * reach + spot.value => {
                let is_thin = exit.distance - entry.distance < spot.value + reach;
                *if is_thin { &mut thin } else { &mut thick } += 1;
            }
            _ => {}
        }
    }
    thick > 0 && thin < 3
}

/// Finds where a ray leaves the last of the solids that overlap or touch along it. There is no such
/// place for a ray from a flipped face, or from one that is buried in another solid.
fn exit(crossings: &[Crossing], outwards: f32, tolerance: f32) -> Option<Crossing> {
    let step = |crossing: &Crossing| (crossing.cosine * outwards).signum() as i32;
    if crossings.iter().map(step).sum::<i32>() != 1 {
        return None;
    }
    let mut depth = 1;
    let mut coincident = crossings.chunk_by(|one, next| next.distance - one.distance < tolerance);
    let last = coincident.find(|together| {
        depth -= together.iter().map(step).sum::<i32>();
        depth <= 0
    });
    last.map(|together| together[0])
}
