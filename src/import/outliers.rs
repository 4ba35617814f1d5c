//! Finds the bulk of a model that has a few stray vertices far away, as scans and bad exports do.
//!
//! Framing all of such a model would leave the rest too small to see. Distances from the median
//! vertex are fenced at a multiple of a quantile, since neither is moved by the strays themselves.
//! What lies beyond a fence counts as stray only if it would be next to invisible in a picture of
//! the whole, which keeps a large floor of four vertices under a dense statue.

use glam::{Affine3A, Vec3};
use rustc_hash::FxHashSet;

use crate::asset::{Asset, Content};
use crate::geometry::{Bounds, Splat, scattered};

/// Quantiles come from at most about this many vertices, so a model without strays costs no pass.
const SAMPLE_SIZE: usize = 2048;
/// Stray triangles have at most this share of the square of their distance as their area.
const MAX_STRAY_AREA: f32 = 0.01;
/// At most this share of a cloud's points are strays, or [`MAX_STRAY_COUNT`] in a small cloud.
const MAX_STRAY_SHARE: f32 = 0.02;
const MAX_STRAY_COUNT: usize = 3;

/// Distances are in radii of the sphere that holds `quantile` of the vertices.
struct Fence {
    quantile: f32,
    /// The fence applies only if some vertex is farther than this.
    trigger: f32,
    /// The vertices within this distance are kept.
    keep: f32,
}

const FENCES: [Fence; 2] = [
    // One stray triangle is a quarter of the vertices of a cube. At 20 radii, framing it would
    // leave the cube some four columns of eighty.
    Fence { quantile: 0.7, trigger: 20.0, keep: 20.0 },
    Fence { quantile: 0.98, trigger: 4.0, keep: 2.0 },
];

type Placed<'a> = (&'a Content, Affine3A);

/// Returns the box around the bulk in the space of the root nodes, or `None` if there are no strays.
pub fn find_bulk(asset: &Asset) -> Option<Bounds> {
    let mut transforms: Vec<_> = asset.nodes.iter().map(|node| node.transform).collect();
    asset.apply_parents(Affine3A::IDENTITY, &mut transforms);
    let objects: Vec<Placed> =
        asset.objects.iter().map(|it| (&it.content, transforms[it.node.0])).collect();
    let vertices = || objects.iter().flat_map(|&(content, transform)| content.vertices(transform));

    let sample = sample(&objects);
    if sample.is_empty() {
        return None;
    }
    let centre = median(&sample);
    let loose =
        Bounds::union(objects.iter().map(|&(content, transform)| match content.geometry() {
            Some(geometry) => geometry.bounds().transformed(transform),
            None => content.bounds(transform),
        }));
    let mut farthest = (loose.max - centre).max(centre - loose.min).length();

    let mut limit = f32::INFINITY;
    for fence in FENCES {
        let distances = || vertices().map(|it| it.distance(centre)).filter(|&it| it <= limit);
        let kept = sample.iter().map(|it| it.distance(centre)).filter(|&it| it <= limit);
        let radius = quantile(kept, fence.quantile);
        if radius == 0.0 || farthest <= fence.trigger * radius {
            continue;
        }
        // Until here the farthest distance was only an upper bound.
        farthest = distances().fold(0.0, f32::max);
        let is_stray = |point: Vec3| point.distance(centre) > fence.keep * radius;
        let is_considered = |point: Vec3| point.distance(centre) <= limit;
        if farthest > fence.trigger * radius
            && are_negligible(&objects, is_considered, is_stray, farthest)
        {
            limit = fence.keep * radius;
            farthest = limit;
        }
    }
    limit.is_finite().then(|| Bounds::of(vertices().filter(|it| it.distance(centre) <= limit)))
}

/// Returns the box around what a capture is of, or `None` if there are too few splats to tell.
///
/// Training spends its opaque splats on what the cameras came near, and leaves the rest of the world
/// and its floaters sparse. So the subject ends where the splats begin to thin out.
pub fn find_subject(splats: &[Splat]) -> Option<Bounds> {
    /// A ball that holds this share of the splats lies within the subject.
    const CORE: f32 = 0.5;
    /// A lone object has nearly all its splats within so many radii of that ball.
    const OBJECT_RADII: f32 = 4.0;
    const NEARLY_ALL: f32 = 0.995;
    /// In a capture with surroundings, the subject reaches so many radii.
    const SUBJECT_RADII: f32 = 2.0;
    let sample =
        (0..splats.len().min(4 * SAMPLE_SIZE)).map(|nth| &splats[scattered(nth, splats.len())]);
    let sample: Vec<Vec3> = sample.filter(|it| it.opacity > 0.3).map(|it| it.centre).collect();
    if sample.len() < 100 {
        return None;
    }
    let centre = median(&sample);
    let radius = |share| quantile(sample.iter().map(|it| it.distance(centre)), share);
    let (core, all) = (radius(CORE), radius(NEARLY_ALL));
    let reach = if all <= core * OBJECT_RADII { all } else { core * SUBJECT_RADII };
    Some(Bounds::of(sample.iter().copied().filter(|it| it.distance(centre) <= reach)))
}

/// Returns the box that leaves out this share of the points at each end of each axis.
pub fn trimmed_bounds(points: &[Vec3], share: f32) -> Bounds {
    let sample = || points.iter().step_by(points.len() / SAMPLE_SIZE + 1);
    let corner = |share| {
        Vec3::from_array([0, 1, 2].map(|axis| quantile(sample().map(|it| it[axis]), share)))
    };
    if points.is_empty() {
        Bounds::EMPTY
    } else {
        Bounds { min: corner(share), max: corner(1.0 - share) }
    }
}

fn median(points: &[Vec3]) -> Vec3 {
    Vec3::from_array([0, 1, 2].map(|axis| quantile(points.iter().map(|it| it[axis]), 0.5)))
}

/// Takes every nth vertex across all objects. A cloud's position counts once, because scanners
/// write one position, such as zero, for every ray that found nothing.
fn sample(objects: &[Placed]) -> Vec<Vec3> {
    let count: usize = objects.iter().map(|(content, _)| content.positions().len()).sum();
    let stride = count / SAMPLE_SIZE + 1;
    let mut sample = Vec::new();
    let mut seen = FxHashSet::default();
    let mut next = 0;
    for (content, transform) in objects {
        let positions = content.positions();
        let is_cloud = content.geometry().is_some_and(|geometry| geometry.as_points().is_some());
        while let Some(&position) = positions.get(next) {
            let position = transform.transform_point3(position);
            if !is_cloud || seen.insert(position.to_array().map(f32::to_bits)) {
                sample.push(position);
            }
            next += stride;
        }
        next -= positions.len();
    }
    sample
}

/// There has to be at least one value.
fn quantile(values: impl Iterator<Item = f32>, share: f32) -> f32 {
    let mut values: Vec<f32> = values.collect();
    let nth = ((values.len() - 1) as f32 * share) as usize;
    *values.select_nth_unstable_by(nth, f32::total_cmp).1
}

/// Whether the strays would hardly show in a picture that reaches to the `farthest` of them.
/// What an earlier fence has left out is not considered again.
fn are_negligible(
    objects: &[Placed],
    is_considered: impl Fn(Vec3) -> bool,
    is_stray: impl Fn(Vec3) -> bool,
    farthest: f32,
) -> bool {
    let mut stray_area = 0.0;
    let mut stray_points = 0;
    let mut points = 0;
    for &(content, transform) in objects {
        let Some(mesh) = content.geometry().and_then(|geometry| geometry.as_mesh()) else {
            points += content.positions().len();
            // A run of strays in one position shows as a single point.
            let mut previous = None;
            for point in content.vertices(transform).filter(|&it| is_considered(it) && is_stray(it))
            {
                stray_points += usize::from(previous != Some(point));
                previous = Some(point);
            }
            continue;
        };
        for triangle in &mesh.triangles {
            let corners =
                triangle.map(|vertex| transform.transform_point3(mesh.positions[vertex as usize]));
            if corners.into_iter().any(&is_stray) && corners.into_iter().all(&is_considered) {
                let [a, b, c] = corners.map(|corner| corner.as_dvec3());
                stray_area += (b - a).cross(c - a).length() / 2.0;
            }
        }
    }
    stray_area <= f64::from(MAX_STRAY_AREA) * f64::from(farthest).powi(2)
        && stray_points <= MAX_STRAY_COUNT.max((points as f32 * MAX_STRAY_SHARE) as usize)
}

#[cfg(test)]
mod tests {
    use glam::vec3;

    use super::*;
    use crate::asset::{Material, Node};
    use crate::geometry::{Axes, Geometry, Mesh, Shape};

    /// A ball one unit wide, of some 300 vertices, with more geometry beside it.
    fn ball_with(positions: &[Vec3], triangles: &[[u32; 3]]) -> Option<Bounds> {
        let other = Geometry::from_vertices(Mesh::new(positions.to_vec(), triangles.to_vec()));
        let mut asset = Asset::model(Axes::default());
        for geometry in [Shape::Sphere.geometry(), other.into()] {
            asset.add(
                "",
                Node::default(),
                Content::Geometry { geometry, material: Material::default() },
            );
        }
        find_bulk(&asset)
    }

    #[test]
    fn stray_points_triangles_and_spikes_are_left_out_at_any_distance() {
        for far in [Vec3::X * 50.0, Vec3::Y * 1e4, Vec3::splat(-1e12)] {
            for bulk in [
                ball_with(&[far], &[]),
                ball_with(&[far, far * 0.1], &[]),
                ball_with(&[far, far + Vec3::Z, far + Vec3::X], &[[0, 1, 2]]),
                ball_with(&[far, Vec3::ZERO, Vec3::Z * 0.2], &[[0, 1, 2]]),
            ] {
                assert!(bulk.unwrap().size().abs_diff_eq(Vec3::ONE, 1e-5), "{far}");
            }
        }
    }

    #[test]
    fn a_position_that_marks_missing_points_is_one_stray() {
        for count in [20, 5000] {
            let bulk = ball_with(&vec![Vec3::splat(-9999.0); count], &[]);
            assert!(bulk.unwrap().size().abs_diff_eq(Vec3::ONE, 1e-5), "{count}");
        }
    }

    #[test]
    fn a_wide_floor_and_a_second_cloud_are_no_strays() {
        let floor = [vec3(-90.0, 0.0, -90.0), vec3(90.0, 0.0, -90.0), vec3(0.0, 0.0, 90.0)];
        assert_eq!(ball_with(&floor, &[[0, 1, 2]]), None);
        let cloud: Vec<Vec3> = (0..40).map(|step| vec3(100.0, step as f32 / 40.0, 0.0)).collect();
        assert_eq!(ball_with(&cloud, &[]), None);
    }
}
