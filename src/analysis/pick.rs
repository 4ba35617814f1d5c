//! Picking by ray casting, with snapping to vertices and to a section's outline.
//!
//! It uses the full geometry, not the depth buffer, so a measurement does not depend on the
//! resolution or the level of detail. Each question searches the BVHs for the few triangles that
//! can answer it, so a large model costs little even where all of it lies under the cursor.

use std::cell::Cell;

use glam::{Affine3A, Vec2, Vec3, vec2};

use super::Section;
use crate::camera::{Projection, View};
use crate::geometry::{Bounds, Element, Instance, LineSet};

/// At most this many of the nearest vertices are tested for visibility.
const MAX_VERTEX_TESTS: usize = 48;
/// The search for those vertices starts in a square this many halvings smaller than the whole.
const VERTEX_SEARCH_HALVINGS: i32 = 10;
/// A cloud's points within so many columns count as lying on the line of sight.
const POINT_RADIUS: f32 = 1.0;
/// A line within so many columns is picked where no surface is. A character can stand for a line
/// that passes 0.85 rows from the middle of its cell.
const LINE_RADIUS: f32 = 1.75;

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
    Line,
    Vertex,
    /// The centre of a round edge.
    Centre,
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

/// Finds what shows at a position in the picture. Each set of lines comes with its object's index.
pub fn pick<'a>(
    instances: impl Iterator<Item = PickTarget<'a>>,
    lines: impl Iterator<Item = (usize, &'a LineSet, Affine3A)>,
    section: Option<&Section>,
    view: &View,
    at: Vec2,
    snap: Snap,
) -> Option<Hit> {
    let frustum = PickFrustum { view, at, radius: snap.radius.max(POINT_RADIUS) };
    // Targets are collected as widely as lines, since they may hide them.
    let wide = PickFrustum { radius: frustum.radius.max(LINE_RADIUS), ..frustum };
    let mut segments = Vec::new();
    for (index, lines, transform) in lines {
        let placed = (lines.segments.iter())
            .map(|&segment| lines.ends(segment).map(|end| transform.transform_point3(end)));
        segments.extend(placed.filter(|ends| wide.may_contain(ends)).map(|ends| (index, ends)));
    }
    let targets: Vec<PickTarget> =
        instances.filter(|it| wide.may_contain(&it.instance.loose_bounds().corners())).collect();
    for target in &targets {
        target.instance.geometry.build_bvh();
    }
    let candidates = Candidates { section, frustum, targets, segments };
    let snapped = candidates.on_outline(snap).or_else(|| candidates.nearest_vertex(snap.radius));
    let on_mesh = snapped.or_else(|| {
        let surface = candidates.raycast(at);
        candidates.on_line(if surface.is_some() { POINT_RADIUS } else { LINE_RADIUS }).or(surface)
    });
    let depth = |hit: &Hit| hit.point.dot(view.forward);
    candidates
        .frontmost_point()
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

    /// Returns the depth of a box's nearest corner, or `None` if the box lies outside the frustum.
    fn nearest_depth(&self, bounds: Bounds) -> Option<f32> {
        let corners = bounds.corners();
        let depths = corners.iter().map(|corner| self.depth(*corner));
        self.may_contain(&corners).then(|| depths.fold(f32::MAX, f32::min))
    }

    fn depth(&self, point: Vec3) -> f32 {
        (point - self.view.eye).dot(self.view.forward)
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

/// The objects and segments that may lie in a pick's frustum.
struct Candidates<'a> {
    section: Option<&'a Section>,
    frustum: PickFrustum<'a>,
    targets: Vec<PickTarget<'a>>,
    segments: Vec<(usize, [Vec3; 2])>,
}

impl Candidates<'_> {
    fn is_cut_away(&self, point: Vec3) -> bool {
        self.section.is_some_and(|section| section.cuts_away(point))
    }

    /// Whether a triangle shows a side that is drawn.
    fn is_drawn(&self, target: &PickTarget, corners: &[Vec3; 3]) -> bool {
        let handedness = target.instance.transform.matrix3.determinant().signum();
        !target.culls_back || self.frustum.facing(corners) * handedness > 0.0
    }

    /// Whether all of a box is cut away.
    fn is_box_cut_away(&self, bounds: Bounds) -> bool {
        self.is_cut_away(bounds.min) && self.is_cut_away(bounds.max)
    }

    /// Finds the nearest surface at a position in the picture.
    fn raycast(&self, at: Vec2) -> Option<Hit> {
        let view = self.frustum.view;
        let ray = view.ray(at);
        let is_ahead =
            |depth| view.camera.projection == Projection::Orthographic || depth >= view.near;
        let nearest = Cell::new((f32::INFINITY, None));
        if let Some(section) = self.section {
            let corners = section.cap_rectangle.positions();
            let depths = (section.cap_rectangle.triangles().iter())
                .filter_map(|it| ray.intersect_triangle(it.map(|index| corners[index as usize])));
            for depth in depths.filter(|&it| is_ahead(it) && section.is_on_cap(ray.at(it))) {
                nearest.set((depth, None));
            }
        }
        // The frustum has some width, so that rounding loses no box that the ray grazes.
        let beam = PickFrustum { view, at, radius: 1e-3 };
        let rank = |bounds| {
            let depth = beam.nearest_depth(bounds)?;
            (depth <= nearest.get().0 && !self.is_box_cut_away(bounds)).then_some(depth)
        };
        for target in self.meshes() {
            target.instance.search(rank, |element| {
                if let Element::Triangle(corners) = element
                    && let Some(depth) = ray.intersect_triangle(corners)
                    && depth < nearest.get().0
                    && is_ahead(depth)
                    && self.is_drawn(target, &corners)
                    && !self.is_cut_away(ray.at(depth))
                {
                    nearest.set((depth, Some(target.object)));
                }
            });
        }
        let (depth, object) = nearest.get();
        depth.is_finite().then(|| Hit { point: ray.at(depth), object, feature: Feature::Surface })
    }

    fn meshes(&self) -> impl Iterator<Item = &PickTarget<'_>> {
        self.targets.iter().filter(|target| target.instance.geometry.as_mesh().is_some())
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
        let ends = self.segments.iter().flat_map(|&(object, ends)| {
            ends.map(|point| Hit { point, object: Some(object), feature: Feature::Vertex })
        });
        // A line is too thin to aim at, so its vertices attract even a pick that does not snap.
        let near_ends = self.within(radius.max(POINT_RADIUS), ends);
        self.nearest_visible(self.nearest_corners(radius).into_iter().chain(near_ends).collect())
    }

    /// Lists the triangles' corners within `radius` columns, or at least the nearest of them.
    fn nearest_corners(&self, radius: f32) -> Vec<(f32, Hit)> {
        let mut found = Vec::new();
        for halvings in (0..=VERTEX_SEARCH_HALVINGS).rev().filter(|_| radius > 0.0) {
            let frustum = PickFrustum { radius: radius / 2_f32.powi(halvings), ..self.frustum };
            let wanted =
                |it: Bounds| frustum.may_contain(&it.corners()) && !self.is_box_cut_away(it);
            found.clear();
            for target in self.meshes() {
                let object = Some(target.object);
                target.instance.query(wanted, |element| {
                    if let Element::Triangle(corners) = element
                        && frustum.may_contain(&corners)
                        && self.is_drawn(target, &corners)
                    {
                        let hits =
                            corners.map(|point| Hit { point, object, feature: Feature::Vertex });
                        found.extend(self.within(frustum.radius, hits.into_iter()));
                    }
                });
            }
            sort_and_dedup(&mut found);
            if found.len() >= MAX_VERTEX_TESTS {
                break;
            }
        }
        found
    }

    /// Finds the point of a line that passes nearest to the line of sight.
    fn on_line(&self, radius: f32) -> Option<Hit> {
        let ray = self.frustum.view.ray(self.frustum.at);
        let nearest = self.segments.iter().filter_map(|&(object, ends)| {
            let [start, end] = self.section.map_or(Some(ends), |section| section.clip(ends))?;
            // Seen along the ray, the ray is the origin of a plane.
            let [from, to] = [start, end].map(|it| (it - ray.origin).reject_from(ray.direction));
            let share = from.dot(from - to) / from.distance_squared(to).max(f32::MIN_POSITIVE);
            let point = start.lerp(end, share.clamp(0.0, 1.0));
            Some(Hit { point, object: Some(object), feature: Feature::Line })
        });
        self.nearest_visible(self.within(radius, nearest).collect())
    }

    /// Keeps the hits within `radius` columns that are not cut away, each with its distance.
    fn within(
        &self,
        radius: f32,
        hits: impl Iterator<Item = Hit>,
    ) -> impl Iterator<Item = (f32, Hit)> {
        hits.filter_map(|hit| Some((self.frustum.distance(hit.point)?, hit)))
            .filter(move |(distance, hit)| *distance < radius && !self.is_cut_away(hit.point))
    }

    fn nearest_visible(&self, mut hits: Vec<(f32, Hit)>) -> Option<Hit> {
        sort_and_dedup(&mut hits);
        let nearest = hits.into_iter().map(|(_, hit)| hit);
        nearest.take(MAX_VERTEX_TESTS).find(|hit| self.is_visible(hit.point))
    }

    /// Whether nothing lies more than a quarter of a column's width in front of a point.
    fn is_visible(&self, point: Vec3) -> bool {
        let view = self.frustum.view;
        view.project(point).is_some_and(|seen| {
            let occluder = self.raycast(seen.at);
            occluder.is_none_or(|occluder| {
                (point - occluder.point).dot(view.forward) < 0.25 / seen.scale.x
            })
        })
    }

    /// Chooses among a cloud's points: the frontmost on the line of sight, or else the nearest to
    /// that line.
    fn frontmost_point(&self) -> Option<Hit> {
        let frustum = self.frustum;
        // Each point is judged by its distance from the line of sight, and then by its depth.
        let best: Cell<Option<((f32, f32), Hit)>> = Cell::new(None);
        let rank = |bounds| {
            let (radius, limit) = match best.get() {
                Some(((distance, depth), _)) if distance <= POINT_RADIUS => (distance, depth),
                Some(((distance, _), _)) => (distance.min(frustum.radius), f32::INFINITY),
                None => (frustum.radius, f32::INFINITY),
            };
            let depth = PickFrustum { radius, ..frustum }.nearest_depth(bounds)?;
            (depth <= limit && !self.is_box_cut_away(bounds)).then_some(depth)
        };
        for target in self.targets.iter().filter(|it| it.instance.geometry.as_points().is_some()) {
            target.instance.search(rank, |element| {
                if let Element::Point(point) = element
                    && frustum.may_contain(&[point])
                    && !self.is_cut_away(point)
                    && let Some(distance) = frustum.distance(point)
                    && let score = (distance.max(POINT_RADIUS), frustum.depth(point))
                    && best.get().is_none_or(|(least, _)| score < least)
                {
                    let hit = Hit { point, object: Some(target.object), feature: Feature::Vertex };
                    best.set(Some((score, hit)));
                }
            });
        }
        best.get().map(|(_, hit)| hit)
    }
}

/// Puts the nearest hit first, and drops repeats of a point.
fn sort_and_dedup(hits: &mut Vec<(f32, Hit)>) {
    hits.sort_by(|a, b| a.0.total_cmp(&b.0));
    hits.dedup_by_key(|(_, hit)| hit.point);
}
