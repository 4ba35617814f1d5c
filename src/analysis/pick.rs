//! Picking by ray casting, with snapping to vertices and to a section's outline.
//!
//! It uses the full geometry, not the depth buffer, so a measurement does not depend on the
//! resolution or the level of detail. A narrow frustum around the cursor first collects the few
//! triangles that matter.

use glam::{Vec2, Vec3, vec2};

use super::Section;
use crate::camera::{Projection, Ray, View};
use crate::geometry::Instance;

/// At most this many of the nearest vertices are tested for visibility.
const MAX_VERTEX_TESTS: usize = 48;
/// A cloud's points within so many columns count as lying on the line of sight.
const POINT_RADIUS: f32 = 1.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Hit {
    /// The point in world coordinates.
    pub point: Vec3,
    /// An index into the pose's objects, or `None` on a section's cap or outline.
    pub object: Option<usize>,
    pub feature: Feature,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Feature {
    Surface,
    /// The outline of a section.
    Outline,
    Vertex,
}

/// What a pick prefers to the surface.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Snap {
    /// A pick snaps to a vertex or a section's outline within so many columns.
    pub radius: f32,
    /// On an outline, the foot of the perpendicular from this point is preferred, so that a wall is
    /// measured squarely.
    pub from: Option<Vec3>,
}

impl Snap {
    pub const NONE: Self = Self { radius: 0.0, from: None };
}

/// A mesh or a cloud that can be picked.
pub struct PickTarget<'a> {
    /// The index that a hit on it reports.
    pub object: usize,
    pub instance: Instance<'a>,
    /// Whether its back faces are not drawn, and so are not hit either.
    pub culls_back: bool,
}

/// Finds what shows at a position in the picture.
pub fn pick<'a>(
    instances: impl Iterator<Item = PickTarget<'a>>,
    section: Option<&Section>,
    view: &View,
    at: Vec2,
    snap: Snap,
) -> Option<Hit> {
    let frustum = PickFrustum { view, at, radius: snap.radius.max(POINT_RADIUS) };
    let mut faces = Vec::new();
    let mut points = Vec::new();
    for PickTarget { object, instance, culls_back } in instances {
        let object = Some(object);
        let handedness = instance.transform.matrix3.determinant().signum();
        let is_drawn =
            |corners: &[Vec3; 3]| !culls_back || frustum.facing(corners) * handedness > 0.0;
        instance.query(
            |bounds| frustum.may_contain(&bounds.corners()),
            None,
            |cluster| {
                let near = cluster.points().filter(|&point| frustum.may_contain(&[point]));
                points.extend(near.map(|point| Hit { point, object, feature: Feature::Vertex }));
                let near = cluster.triangles().filter(|it| frustum.may_contain(it) && is_drawn(it));
                faces.extend(near.map(|corners| (object, corners)));
            },
        );
    }
    if let Some(Section { cap, .. }) = section {
        let corners = |triangle: &[u32; 3]| triangle.map(|index| cap.positions()[index as usize]);
        let near = cap.triangles().iter().map(corners).filter(|it| frustum.may_contain(it));
        faces.extend(near.map(|corners| (None, corners)));
    }
    let candidates = Candidates { section, frustum, faces };
    let snapped = candidates.on_outline(snap).or_else(|| candidates.nearest_vertex(snap.radius));
    let on_mesh = snapped.or_else(|| candidates.raycast(view.ray(at)));
    let depth = |hit: &Hit| hit.point.dot(view.forward);
    candidates
        .frontmost(points)
        .into_iter()
        .chain(on_mesh)
        .min_by(|a, b| depth(a).total_cmp(&depth(b)))
}

/// The frustum through a small square of the picture.
#[derive(Clone, Copy)]
struct PickFrustum<'a> {
    view: &'a View,
    at: Vec2,
    /// Half the square's side, in columns.
    radius: f32,
}

impl PickFrustum<'_> {
    /// Returns false only if all the points lie outside the same plane of the frustum.
    fn may_contain(&self, points: &[Vec3]) -> bool {
        let view = self.view;
        let middle = (self.at - view.centre()) / view.focal;
        let half = self.radius / view.focal.x;
        let outcode = |point: &Vec3| {
            let offset = point - view.eye;
            let divisor = view.divisor(offset.dot(view.forward));
            let across = vec2(offset.dot(view.right), -offset.dot(view.up)) - middle * divisor;
            let edge = Vec2::splat(half * divisor);
            across.cmpgt(edge).bitmask() | across.cmplt(-edge).bitmask() << 2
        };
        points.iter().map(outcode).fold(!0, |all, one| all & one) == 0
    }

    /// Returns a positive number if the eye sees a triangle wound anticlockwise.
    fn facing(&self, &[a, b, c]: &[Vec3; 3]) -> f32 {
        let towards_eye = match self.view.camera.projection {
            Projection::Perspective => self.view.eye - a,
            Projection::Orthographic => -self.view.forward,
        };
        (b - a).normalize_or_zero().cross((c - a).normalize_or_zero()).dot(towards_eye)
    }

    /// Returns a point's distance on the screen from the frustum's middle, in columns.
    fn distance(&self, point: Vec3) -> Option<f32> {
        let offset = self.view.project(point)?.at - self.at;
        Some((offset / vec2(1.0, self.view.viewport.cell_aspect)).length())
    }
}

/// The triangles that may lie in a pick's frustum.
struct Candidates<'a> {
    section: Option<&'a Section>,
    frustum: PickFrustum<'a>,
    faces: Vec<(Option<usize>, [Vec3; 3])>,
}

impl Candidates<'_> {
    fn is_cut_away(&self, point: Vec3) -> bool {
        self.section.is_some_and(|section| section.cuts_away(point))
    }

    fn raycast(&self, ray: Ray) -> Option<Hit> {
        let view = self.frustum.view;
        let is_ahead =
            |depth| view.camera.projection == Projection::Orthographic || depth >= view.near;
        let depths = self
            .faces
            .iter()
            .filter_map(|&(object, corners)| Some((ray.intersect_triangle(corners)?, object)));
        let seen = depths.filter(|&(depth, _)| is_ahead(depth) && !self.is_cut_away(ray.at(depth)));
        let (depth, object) = seen.min_by(|a, b| a.0.total_cmp(&b.0))?;
        Some(Hit { point: ray.at(depth), object, feature: Feature::Surface })
    }

    fn on_outline(&self, Snap { radius, from }: Snap) -> Option<Hit> {
        let frustum = self.frustum;
        let section = self.section?;
        let ray = frustum.view.ray(frustum.at);
        let depth =
            (section.limit - ray.origin.dot(section.normal)) / ray.direction.dot(section.normal);
        // Each snap point comes with a bonus: how many columns nearer it counts as.
        let snap_points = |&[start, end]: &[Vec3; 2]| {
            let share =
                |point: Vec3| (point - start).dot(end - start) / start.distance_squared(end);
            let perpendicular = from.map(share).filter(|share| (-1e-3..=1.001).contains(share));
            let nearest = Some(share(ray.at(depth))).filter(|share| (0.0..=1.0).contains(share));
            let shares = [(perpendicular, 1.5), (Some(0.0), 0.5), (Some(1.0), 0.5), (nearest, 0.0)];
            shares
                .into_iter()
                .filter_map(move |(share, bonus)| Some((start.lerp(end, share?), bonus)))
        };
        let near = section.outline.iter().filter(|ends| frustum.may_contain(*ends));
        // The wall that the first point is on has nothing across from it but that point.
        let is_new =
            |point: Vec3| from.is_none_or(|from| from.distance(point) > frustum.view.near / 10.0);
        let ranked = near.flat_map(snap_points).filter_map(|(point, bonus)| {
            let distance = frustum.distance(point).filter(|&distance| distance < radius)?;
            Some((distance - if is_new(point) { bonus } else { 0.0 }, point))
        });
        let (_, point) = ranked.min_by(|a, b| a.0.total_cmp(&b.0))?;
        self.is_visible(point).then_some(Hit { point, object: None, feature: Feature::Outline })
    }

    fn nearest_vertex(&self, radius: f32) -> Option<Hit> {
        let corners = self.faces.iter().flat_map(|&(object, corners)| {
            corners.map(|point| Hit { point, object, feature: Feature::Vertex })
        });
        let mut vertices: Vec<(f32, Hit)> = corners
            .filter_map(|hit| Some((self.frustum.distance(hit.point)?, hit)))
            .filter(|(distance, hit)| *distance < radius && !self.is_cut_away(hit.point))
            .collect();
        vertices.sort_by(|a, b| a.0.total_cmp(&b.0));
        vertices.dedup_by_key(|(_, hit)| hit.point);
        vertices
            .into_iter()
            .map(|(_, hit)| hit)
            .take(MAX_VERTEX_TESTS)
            .find(|hit| self.is_visible(hit.point))
    }

    /// Whether nothing lies more than a quarter of a column's width in front of a point.
    fn is_visible(&self, point: Vec3) -> bool {
        let view = self.frustum.view;
        view.project(point).is_some_and(|seen| {
            let occluder = self.raycast(view.ray(seen.at));
            occluder.is_none_or(|occluder| {
                (point - occluder.point).dot(view.forward) < 0.25 / seen.scale.x
            })
        })
    }

    /// Chooses among a cloud's points: the frontmost on the line of sight, or else the nearest to
    /// that line.
    fn frontmost(&self, points: Vec<Hit>) -> Option<Hit> {
        let rank = |hit: Hit| {
            let distance = self.frustum.distance(hit.point)?.max(POINT_RADIUS);
            Some((distance, hit.point.dot(self.frustum.view.forward), hit))
        };
        let ranked = points.into_iter().filter(|hit| !self.is_cut_away(hit.point)).filter_map(rank);
        ranked.min_by(|a, b| a.0.total_cmp(&b.0).then(a.1.total_cmp(&b.1))).map(|(.., hit)| hit)
    }
}
