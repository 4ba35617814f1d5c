//! Finds the round edges of a mesh: chains of creases whose vertices lie on a circle.
//!
//! A CAD program puts the vertices on the true circle, so the fit gives the designed diameter and not
//! that of the polygon.

use std::f64::consts::TAU;

use glam::{DVec3, Vec3};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::geometry::Instance;

/// Faces that meet at more than 25 degrees have a crease between them.
const CREASE_COSINE: f64 = 0.906;
/// An arc turns by at most 46 degrees at a vertex, so an octagon is the coarsest circle.
const MAX_STEP: f64 = 0.803;
/// A vertex may lie this share of the radius off the circle.
const TOLERANCE: f64 = 0.002;
/// Any three points lie on a circle, and so do any four that are symmetric.
const MIN_VERTICES: usize = 5;
/// An arc of less than 75 degrees fixes its radius too loosely.
const MIN_SPAN: f64 = 1.3;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Circle {
    pub centre: Vec3,
    pub axis: Vec3,
    pub radius: f32,
    /// The middle of the arc.
    pub middle: Vec3,
    /// The angle of the arc, in radians.
    pub span: f32,
}

impl Circle {
    pub fn is_whole(&self) -> bool {
        self.span > 6.0
    }

    /// Returns the point of the arc that is nearest to `point`.
    pub fn nearest(&self, point: Vec3) -> Vec3 {
        let (middle, offset) = (self.middle - self.centre, point - self.centre);
        let across = self.axis.cross(middle);
        let angle =
            offset.dot(across).atan2(offset.dot(middle)).clamp(-self.span / 2.0, self.span / 2.0);
        self.centre + middle * angle.cos() + across * angle.sin()
    }
}

/// Lists the circles and arcs of a mesh, in world coordinates.
pub fn circles(instance: Instance) -> Vec<Circle> {
    let Some(mesh) = instance.geometry.as_modelled().as_mesh() else { return Vec::new() };
    let transform = instance.transform.as_daffine3();
    let points: Vec<DVec3> =
        mesh.positions.iter().map(|it| transform.transform_point3(it.as_dvec3())).collect();
    let welded = mesh.first_at_each_position();
    let edges =
        creases(mesh.triangles.iter().map(|it| it.map(|vertex| welded[vertex as usize])), &points);
    let mut graph = Graph { points, neighbours: FxHashMap::default() };
    for &[from, to] in &edges {
        graph.neighbours.entry(from).or_default().push(to);
        graph.neighbours.entry(to).or_default().push(from);
    }
    let (mut circles, mut used) = (Vec::new(), FxHashSet::default());
    for [first, second] in edges {
        if used.contains(&[first, second]) {
            continue;
        }
        let arcs =
            graph.next_to(second).filter_map(|third| graph.arc_through(vec![first, second, third]));
        if let Some((chain, circle)) = arcs.max_by(|one, other| one.1.span.total_cmp(&other.1.span))
        {
            used.extend(chain.array_windows().map(|&[from, to]| [from.min(to), from.max(to)]));
            circles.extend((circle.span > MIN_SPAN as f32).then_some(circle));
        }
    }
    circles
}

/// Lists the edges where the surface folds or ends, each with its lower vertex first.
fn creases(triangles: impl Iterator<Item = [u32; 3]>, points: &[DVec3]) -> Vec<[u32; 2]> {
    let (mut unpaired, mut creases) = (FxHashMap::<[u32; 2], Vec3>::default(), Vec::new());
    for vertices @ [a, b, c] in triangles {
        let [first, second, third] = vertices.map(|vertex| points[vertex as usize]);
        let Some(normal) = (second - first).cross(third - first).try_normalize() else { continue };
        for edge in [[a, b], [b, c], [c, a]].map(|[from, to]| [from.min(to), from.max(to)]) {
            match unpaired.remove(&edge) {
                Some(other) if other.as_dvec3().dot(normal).abs() < CREASE_COSINE => {
                    creases.push(edge)
                }
                Some(_) => {}
                None => drop(unpaired.insert(edge, normal.as_vec3())),
            }
        }
    }
    creases.extend(unpaired.into_keys());
    creases
}

struct Graph {
    points: Vec<DVec3>,
    neighbours: FxHashMap<u32, Vec<u32>>,
}

impl Graph {
    fn next_to(&self, vertex: u32) -> impl Iterator<Item = u32> {
        // The tip of a coarse cone has many creases, and lies on no circle.
        self.neighbours[&vertex].iter().copied().take(8)
    }

    fn point(&self, vertex: u32) -> DVec3 {
        self.points[vertex as usize]
    }

    /// Returns the centre of the circle through three vertices of a chain that lie far apart, and the
    /// axis about which the chain runs anticlockwise.
    fn fit(&self, chain: &[u32]) -> Option<(DVec3, DVec3)> {
        let [a, b, c] = [0, chain.len() / 3, 2 * chain.len() / 3].map(|at| self.point(chain[at]));
        let (u, v) = (b - a, c - a);
        let normal = u.cross(v);
        let offset = (v * u.length_squared() - u * v.length_squared()).cross(normal)
            / (2.0 * normal.length_squared());
        (normal.length() > 1e-3 * u.length() * v.length()).then(|| (a + offset, normal.normalize()))
    }

    /// Returns the angle from one vertex to the next, if that carries on round the circle.
    fn step(&self, (centre, axis): (DVec3, DVec3), from: u32, to: u32) -> Option<f64> {
        let [from, to] = [from, to].map(|vertex| self.point(vertex) - centre);
        let angle = from.cross(to).dot(axis).atan2(from.dot(to));
        let miss = (to.length() - from.length()).abs().max(to.dot(axis).abs());
        // A short tangent strays little from the circle too, so the tolerance follows the step.
        let allowed = from.length() * TOLERANCE.min(angle * angle / 5.0);
        (angle > 0.0 && angle < MAX_STEP && miss < allowed).then_some(angle)
    }

    /// Extends a chain of three vertices at both ends, for as long as it stays on a circle.
    fn arc_through(&self, mut chain: Vec<u32>) -> Option<(Vec<u32>, Circle)> {
        let fitted = self.fit(&chain)?;
        let mut span =
            self.step(fitted, chain[0], chain[1])? + self.step(fitted, chain[1], chain[2])?;
        for _ in 0..2 {
            while let Some(&last) = chain.last().filter(|&&last| last != chain[0] && span < TAU) {
                let fitted = self.fit(&chain)?;
                let step = |next| Some((next, self.step(fitted, last, next)?));
                let Some((next, angle)) = self.next_to(last).find_map(step) else { break };
                chain.push(next);
                span += angle;
            }
            chain.reverse();
        }
        let (centre, axis) = self.fit(&chain).filter(|_| chain.len() >= MIN_VERTICES)?;
        let distances = || chain.iter().map(|&vertex| self.point(vertex).distance(centre));
        let radius = distances().sum::<f64>() / chain.len() as f64;
        let middle = centre
            + glam::DQuat::from_axis_angle(axis, span / 2.0) * (self.point(chain[0]) - centre);
        let [centre, axis, middle] = [centre, axis, middle].map(|it| it.as_vec3());
        let circle = Circle { centre, axis, radius: radius as f32, middle, span: span as f32 };
        distances().all(|it| (it - radius).abs() < radius * TOLERANCE).then_some((chain, circle))
    }
}

#[cfg(test)]
mod tests {
    use glam::{Affine3A, Vec2};

    use super::*;
    use crate::geometry::{Mesh, SharedGeometry};

    /// Finds the circles on the rim of a convex outline.
    fn on_rim(outline: impl Iterator<Item = Vec2>) -> Vec<Circle> {
        let positions: Vec<Vec3> = outline.map(|point| point.extend(7.0)).collect();
        let fan = (2..positions.len() as u32).map(|last| [0, last - 1, last]).collect();
        let geometry = SharedGeometry::from(Mesh::new(positions, fan));
        circles(Instance::new(&geometry, Affine3A::IDENTITY))
    }

    fn round(step: usize, steps: usize) -> Vec2 {
        Vec2::from_angle(step as f32 / steps as f32 * std::f32::consts::TAU)
    }

    #[test]
    fn a_polygon_gives_the_circle_through_its_corners_and_an_ellipse_gives_none() {
        for sides in [8, 13, 64, 360] {
            let [circle] = on_rim((0..sides).map(|at| round(at, sides) * 1.8 + 5.0))[..] else {
                panic!("{sides}")
            };
            assert!(circle.is_whole() && (circle.radius - 1.8).abs() < 1e-5);
            assert!(circle.centre.distance(Vec3::new(5.0, 5.0, 7.0)) < 1e-5);
        }
        assert_eq!(on_rim((0..6).map(|at| round(at, 6))), []);
        assert_eq!(on_rim((0..64).map(|at| round(at, 64) * Vec2::new(2.0, 1.0))), []);
    }

    #[test]
    fn a_rounded_square_has_four_arcs() {
        let corner = |nth: usize| {
            (0..=6).map(move |at| round(6 * nth + at, 24) * 2.0 + round(2 * nth + 1, 8) * 9.0)
        };
        let arcs = on_rim((0..4).flat_map(corner));
        assert_eq!(arcs.len(), 4);
        assert!(
            arcs.iter()
                .all(|it| (it.radius - 2.0).abs() < 1e-4
                    && (it.span.to_degrees() - 90.0).abs() < 0.01)
        );
    }
}
