//! Framing: places the camera so that some points fill the picture.
//!
//! The frustum is fitted to the points themselves, since a bounding sphere would leave a flat or a
//! long model small.

use glam::{Vec2, Vec3, vec2};

use super::{Camera, Projection, Viewport};

/// The share of the picture's width or height that a framed subject takes. It was chosen by eye.
const FILL: f32 = 0.92;

impl Camera {
    /// Turns towards a face with this normal, and keeps enough of a slant to show depth.
    pub fn look_at_face(&mut self, normal: Vec3) {
        self.look_along(
            self.forward().reject_from_normalized(normal).normalize_or_zero() * 0.6 - normal,
        );
    }

    /// Moves the camera, without turning it, to where `points` fill the picture.
    ///
    /// With `k` the slope of the picture's right edge, a point at `x` across and `z` deep is inside
    /// that edge for any eye with `eye_x - k eye_z >= x - k z`. The farthest point towards each of
    /// the four edges thus gives one bound, and opposite bounds meet at the best eye.
    pub fn frame(&mut self, points: impl Iterator<Item = Vec3>, viewport: Viewport) {
        let to_world = self.orientation();
        let to_camera = glam::Mat3A::from_quat(to_world.inverse());
        let edge = self.edge_slopes(viewport) * FILL;
        let taper = if self.projection == Projection::Perspective { edge } else { Vec2::ZERO };

        let (mut low, mut high) = (Vec2::INFINITY, Vec2::NEG_INFINITY);
        let (mut nearest, mut farthest) = (f32::INFINITY, f32::NEG_INFINITY);
        // Nested iterators are much quicker when they drive the loop, so this is not a `for`.
        points.for_each(|point| {
            let local = to_camera * point;
            let (across, depth) = (local.truncate(), -local.z);
            low = low.min(across + taper * depth);
            high = high.max(across - taper * depth);
            nearest = nearest.min(depth);
            farthest = farthest.max(depth);
        });
        if nearest > farthest {
            return;
        }

        let middle = (nearest + farthest) / 2.0;
        let back = ((high - low) / 2.0 / edge).max_element();
        let distance =
            if self.projection == Projection::Perspective { back + middle } else { back };
        // A line seen end on, or a lone point, would otherwise touch the eye.
        let distance = distance.max((farthest - nearest) * 0.55);
        self.distance = if distance > 0.0 { distance } else { 1.0 };
        self.pivot = to_world * ((low + high) / 2.0).extend(-middle);
    }

    /// Returns the distance from which `points` stay in the picture through a whole turn of yaw.
    pub fn turntable_distance(
        &self,
        points: impl Iterator<Item = Vec3>,
        viewport: Viewport,
    ) -> f32 {
        let edge = self.edge_slopes(viewport) * 0.98;
        let (sin, cos) = self.pitch.to_radians().sin_cos();
        let taper = if self.projection == Projection::Perspective { 1.0 } else { 0.0 };
        // Each point sweeps a level circle. An edge of the picture is a plane, and the circle's
        // reach across it is its height's share plus its radius times the plane's level tilt.
        let edges = [vec2(edge.x, 0.0), vec2(0.0, edge.y), vec2(0.0, -edge.y)].map(|slopes| {
            let [right, up] = slopes.to_array().map(|k| if k == 0.0 { 0.0 } else { k.recip() });
            vec2(up * cos - taper * sin, right.hypot(up * sin + taper * cos))
        });
        points.fold(0.0, |distance, point| {
            let offset = point - self.pivot;
            let circle = vec2(offset.y, (offset.x * offset.x + offset.z * offset.z).sqrt());
            edges.iter().map(|edge| edge.dot(circle)).fold(distance, f32::max)
        })
    }

    /// Returns how far the picture's right and top edges lie from its centre, one unit ahead.
    fn edge_slopes(&self, viewport: Viewport) -> Vec2 {
        vec2(1.0, viewport.height_over_width()) * (self.fov.to_radians() / 2.0).tan()
    }
}
