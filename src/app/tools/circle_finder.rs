//! Keeps the round edges of what is shown, and tells which one the crosshair points at.

use std::cmp::Ordering;
use std::sync::Arc;
use std::time::Duration;

use glam::{Vec2, Vec3};

use super::tool::{ToolContext, next_index};
use crate::analysis::{Circle, circles};
use crate::geometry::{Instance, Up};
use crate::job::Job;
use crate::view::{PartFilter, SceneView};

/// A mesh with more triangles is a scan, whose edges are not exact.
const MAX_TRIANGLES: usize = 2_000_000;

/// The crosshair points at an edge that passes within this many columns.
const REACH: f32 = 1.5;

#[derive(Default)]
pub struct CircleFinder {
    asked: Option<(Up, Arc<PartFilter>)>,
    job: Option<Job<Vec<Circle>>>,
    /// Whole circles come before arcs, and small ones first.
    circles: Vec<Circle>,
    /// The circle that Tab has gone to, and where that left the crosshair.
    visited: Option<(usize, Vec2)>,
}

impl CircleFinder {
    /// Starts a search if one is due, waits for it, and tells whether it has just ended.
    pub fn update(
        &mut self,
        ToolContext { view, jobs, .. }: &ToolContext,
        timeout: Duration,
    ) -> bool {
        let wanted = Some((view.axes().up, Arc::clone(&view.state.parts)));
        if self.asked != wanted && !view.evaluator.is_animated() {
            let pose = view.evaluator.pose(&view.state);
            let job = jobs.spawn(move |cancellation| {
                let modelled = pose
                    .instances()
                    .map(|it| Instance::new(it.geometry.as_modelled(), it.transform));
                let meshes = modelled
                    .filter(|it| (1..=MAX_TRIANGLES).contains(&it.geometry.triangles().len()));
                let mut found: Vec<Circle> =
                    meshes.take_while(|_| !cancellation.is_cancelled()).flat_map(circles).collect();
                // Equal holes are in the order of their places, whatever the rounding of their radii.
                let key = |it: &Circle| {
                    [
                        f32::from(!it.is_whole()),
                        (it.radius.ln() * 200.0).round(),
                        it.centre.x,
                        it.centre.z,
                        it.centre.y,
                    ]
                };
                found.sort_by(|one, other| compare(key(one), key(other)));
                found
            });
            *self = Self { asked: wanted, job: Some(job), ..Self::default() };
        }
        let Some(found) = self.job.as_ref().and_then(|job| job.wait(timeout)) else { return false };
        (self.circles, self.job) = (found, None);
        true
    }

    /// Goes to the next circle that is in sight, and returns where the crosshair belongs.
    pub fn visit_next(&mut self, view: &SceneView, way: isize) -> Option<Vec2> {
        let list = view.draw_list();
        let in_sight = |point: Vec3| {
            let at = list.view.project(point)?.at;
            let (ray, is_inside) = (
                list.view.ray(at),
                at.cmpge(Vec2::ZERO).all() && at.cmplt(list.view.viewport.size()).all(),
            );
            let distance = (point.distance(ray.origin) - tolerance(view)) / ray.direction.length();
            (is_inside && !list.is_cut_away(point) && !list.is_blocked(ray, distance)).then_some(at)
        };
        let mut index = self.visited.map(|(index, _)| index);
        self.visited = (0..self.circles.len()).find_map(|_| {
            index = next_index(index, way, self.circles.len());
            let circle = self.circles[index?];
            let on_edge =
                || in_sight(circle.nearest(list.view.eye)).or_else(|| in_sight(circle.middle));
            let at = if circle.is_whole() {
                on_edge().and(in_sight(circle.centre))
            } else {
                in_sight(circle.middle)
            };
            index.zip(at)
        });
        self.visited.map(|(_, at)| at)
    }

    /// Returns the smallest circle that `at` is in or on, unless it lies behind `surface`.
    pub fn under(&self, at: Vec2, surface: Option<Vec3>, view: &SceneView) -> Option<Circle> {
        let seen = view.state.view();
        let to_columns = Vec2::new(1.0, 1.0 / seen.viewport.cell_aspect);
        let is_near = |point: Vec3| {
            seen.project(point).is_some_and(|it| ((it.at - at) * to_columns).length() <= REACH)
        };
        if let Some((index, _)) = self.visited.filter(|&(_, left_at)| left_at == at) {
            let circle = self.circles[index];
            if is_near(circle.centre) || is_near(circle.middle) {
                return Some(circle);
            }
        }
        let (ray, depth) = (seen.ray(at), |point: Vec3| (point - seen.eye).dot(seen.forward));
        let limit = surface.map_or(f32::INFINITY, depth) + tolerance(view);
        let pointed_at = self.circles.iter().filter_map(|circle| {
            let in_plane = ray
                .at((circle.centre - ray.origin).dot(circle.axis) / ray.direction.dot(circle.axis));
            let on_edge = circle.nearest(surface.unwrap_or(in_plane));
            let is_inside = circle.is_whole()
                && in_plane.distance(circle.centre) < circle.radius
                && (0.0..limit).contains(&depth(in_plane));
            let is_on = is_near(on_edge) && depth(on_edge) < limit + circle.radius * 0.2;
            (is_inside || is_on).then_some((circle, depth(circle.centre)))
        });
        let rank =
            |&(circle, depth): &(&Circle, f32)| [(circle.radius.ln() * 200.0).round(), depth];
        let best = pointed_at.min_by(|one, other| compare(rank(one), rank(other)));
        best.map(|(circle, _)| *circle)
    }
}

/// Returns how far behind a surface something may lie, and still count as on it.
fn tolerance(view: &SceneView) -> f32 {
    view.navigation.steering.scene_size * 0.004
}

fn compare<const N: usize>(one: [f32; N], other: [f32; N]) -> Ordering {
    one.iter().zip(&other).map(|(a, b)| a.total_cmp(b)).fold(Ordering::Equal, Ordering::then)
}
