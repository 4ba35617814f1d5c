//! What lies at a place in the picture, from the true geometry.

use glam::{Vec2, Vec3, vec2};

use super::Section;
use crate::camera::{Projection, Ray, View};
use crate::geometry::Instance;

/// How many of the nearest vertices are tried for one that can be seen.
const MOST_CANDIDATES: usize = 48;
/// A cloud's points within so many columns count as lying on the line of sight.
const POINT_REACH: f32 = 1.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Hit {
    /// In the world.
    pub point: Vec3,
    /// An index into the scene's objects; `None` on the face of a section.
    pub object: Option<usize>,
    pub feature: Feature,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Feature {
    Surface,
    /// Of a section.
    Outline,
    Vertex,
}

/// What a pick prefers to the surface.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Snap {
    /// A vertex, or a section's outline, within so many columns.
    pub reach: f32,
    /// On an outline, the spot straight across from this, so that a wall is measured squarely.
    pub from: Option<Vec3>,
}

impl Snap {
    pub const NONE: Self = Self { reach: 0.0, from: None };
}

/// Finds what shows `at` a place in the picture. Each instance comes with its object's index.
pub fn pick<'a>(
    instances: impl Iterator<Item = (usize, Instance<'a>)>,
    section: Option<&Section>,
    view: &View,
    at: Vec2,
    snap: Snap,
) -> Option<Hit> {
    let aperture = Aperture { view, at, reach: snap.reach.max(POINT_REACH) };
    let mut faces = Vec::new();
    let mut points = Vec::new();
    for (index, instance) in instances {
        let object = Some(index);
        instance.query(
            |bounds| aperture.may_hold(&bounds.corners()),
            None,
            |cluster| {
                let near = cluster.points().filter(|&point| aperture.may_hold(&[point]));
                points.extend(near.map(|point| Hit { point, object, feature: Feature::Vertex }));
                let near = cluster.triangles().filter(|corners| aperture.may_hold(corners));
                faces.extend(near.map(|corners| (object, corners)));
            },
        );
    }
    if let Some(Section { cap, .. }) = section {
        let corners = |triangle: &[u32; 3]| triangle.map(|index| cap.positions()[index as usize]);
        let near = cap.triangles().iter().map(corners).filter(|it| aperture.may_hold(it));
        faces.extend(near.map(|corners| (None, corners)));
    }
    let sight = Sight { section, aperture, faces };
    let snapped = sight.on_outline(snap).or_else(|| sight.nearest_vertex(snap.reach));
    let on_mesh = snapped.or_else(|| sight.surface(view.ray(at)));
    let depth = |hit: &Hit| hit.point.dot(view.forward);
    sight.frontmost(points).into_iter().chain(on_mesh).min_by(|a, b| depth(a).total_cmp(&depth(b)))
}

/// A small part of the picture.
#[derive(Clone, Copy)]
struct Aperture<'a> {
    view: &'a View,
    at: Vec2,
    /// In columns.
    reach: f32,
}

impl Aperture<'_> {
    /// False only if all the points lie beyond the same one of its sides.
    fn may_hold(&self, points: &[Vec3]) -> bool {
        let view = self.view;
        let middle = (self.at - view.centre()) / view.focal;
        let half = self.reach / view.focal.x;
        let sides_passed = |point: &Vec3| {
            let offset = point - view.eye;
            let divisor = view.divisor(offset.dot(view.forward));
            let across = vec2(offset.dot(view.right), -offset.dot(view.up)) - middle * divisor;
            let edge = Vec2::splat(half * divisor);
            across.cmpgt(edge).bitmask() | across.cmplt(-edge).bitmask() << 2
        };
        points.iter().map(sides_passed).fold(!0, |all, one| all & one) == 0
    }

    /// In columns from its middle.
    fn distance(&self, point: Vec3) -> Option<f32> {
        let offset = self.view.project(point)?.at - self.at;
        Some((offset / vec2(1.0, self.view.viewport.cell_aspect)).length())
    }
}

/// The triangles that may show through an aperture.
struct Sight<'a> {
    section: Option<&'a Section>,
    aperture: Aperture<'a>,
    faces: Vec<(Option<usize>, [Vec3; 3])>,
}

impl Sight<'_> {
    fn is_cut_away(&self, point: Vec3) -> bool {
        self.section.is_some_and(|section| section.cuts_away(point))
    }

    fn surface(&self, ray: Ray) -> Option<Hit> {
        let view = self.aperture.view;
        let is_ahead =
            |depth| view.camera.projection == Projection::Orthographic || depth >= view.near;
        let depths =
            self.faces.iter().filter_map(|&(object, corners)| Some((ray.meets(corners)?, object)));
        let seen = depths.filter(|&(depth, _)| is_ahead(depth) && !self.is_cut_away(ray.at(depth)));
        let (depth, object) = seen.min_by(|a, b| a.0.total_cmp(&b.0))?;
        Some(Hit { point: ray.at(depth), object, feature: Feature::Surface })
    }

    fn on_outline(&self, Snap { reach, from }: Snap) -> Option<Hit> {
        let (aperture, section) = (self.aperture, self.section?);
        let ray = aperture.view.ray(aperture.at);
        let depth =
            (section.limit - ray.origin.dot(section.normal)) / ray.direction.dot(section.normal);
        // Each with how many columns nearer it counts as.
        let spots = |&[start, end]: &[Vec3; 2]| {
            let share =
                |point: Vec3| (point - start).dot(end - start) / start.distance_squared(end);
            let square = from.map(share).filter(|share| (-1e-3..=1.001).contains(share));
            let nearest = Some(share(ray.at(depth))).filter(|share| (0.0..=1.0).contains(share));
            let shares = [(square, 1.5), (Some(0.0), 0.5), (Some(1.0), 0.5), (nearest, 0.0)];
            shares
                .into_iter()
                .filter_map(move |(share, favour)| Some((start.lerp(end, share?), favour)))
        };
        let near = section.outline.iter().filter(|ends| aperture.may_hold(*ends));
        // The wall that the first point is on has nothing across from it but that point.
        let is_new =
            |point: Vec3| from.is_none_or(|from| from.distance(point) > aperture.view.near / 10.0);
        let ranked = near.flat_map(spots).filter_map(|(point, favour)| {
            let distance = aperture.distance(point).filter(|&distance| distance < reach)?;
            Some((distance - if is_new(point) { favour } else { 0.0 }, point))
        });
        let (_, point) = ranked.min_by(|a, b| a.0.total_cmp(&b.0))?;
        self.shows(point).then_some(Hit { point, object: None, feature: Feature::Outline })
    }

    fn nearest_vertex(&self, reach: f32) -> Option<Hit> {
        let corners = self.faces.iter().flat_map(|&(object, corners)| {
            corners.map(|point| Hit { point, object, feature: Feature::Vertex })
        });
        let mut candidates: Vec<(f32, Hit)> = corners
            .filter_map(|hit| Some((self.aperture.distance(hit.point)?, hit)))
            .filter(|(distance, hit)| *distance < reach && !self.is_cut_away(hit.point))
            .collect();
        candidates.sort_by(|a, b| a.0.total_cmp(&b.0));
        candidates.dedup_by_key(|(_, hit)| hit.point);
        candidates
            .into_iter()
            .map(|(_, hit)| hit)
            .take(MOST_CANDIDATES)
            .find(|hit| self.shows(hit.point))
    }

    /// Whether nothing lies more than a quarter of a column's width in front of a point.
    fn shows(&self, point: Vec3) -> bool {
        let view = self.aperture.view;
        view.project(point).is_some_and(|seen| {
            let cover = self.surface(view.ray(seen.at));
            cover.is_none_or(|cover| (point - cover.point).dot(view.forward) < 0.25 / seen.scale.x)
        })
    }

    /// Of a cloud's points: those on the line of sight come before those beside it.
    fn frontmost(&self, points: Vec<Hit>) -> Option<Hit> {
        let rank = |hit: Hit| {
            let distance = self.aperture.distance(hit.point)?.max(POINT_REACH);
            Some((distance, hit.point.dot(self.aperture.view.forward), hit))
        };
        let ranked = points.into_iter().filter(|hit| !self.is_cut_away(hit.point)).filter_map(rank);
        ranked.min_by(|a, b| a.0.total_cmp(&b.0).then(a.1.total_cmp(&b.1))).map(|(.., hit)| hit)
    }
}
