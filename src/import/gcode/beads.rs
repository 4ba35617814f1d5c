//! Gives a polyline a width and a height, as a strip of mesh with a ridge along its middle.

use glam::Vec3;

use crate::geometry::Mesh;

/// A bead is begun anew where its path turns by more than 60 degrees.
const MIN_COSINE: f32 = 0.5;

/// The ridge and the base keep this share of the height clear of the layer's planes, where cuts lie.
const CLEARANCE: f32 = 0.02;

/// At most this many moves in a row are merged, which bounds the work of checking them.
const MAX_MERGED: usize = 32;

#[derive(Clone, Copy)]
pub struct Bead {
    pub width: f32,
    pub height: f32,
}

impl Bead {
    /// Adds the bead that hangs below `points`, where the nozzle went.
    pub fn add_to(self, mesh: &mut Mesh, points: &[Vec3]) {
        let direction = |index: usize| (points[index + 1] - points[index]).normalize_or(Vec3::X);
        for index in 0..points.len() - 1 {
            let ahead = direction(index);
            let is_gentle = |other: &Vec3| other.dot(ahead) > MIN_COSINE;
            // An end reaches past its point, to fill the corner or the seam.
            let overshoot = ahead * self.width * 0.3;
            if index.checked_sub(1).map(direction).filter(is_gentle).is_none() {
                self.add_section(mesh, points[index] - overshoot, ahead);
            }
            match (index + 2 < points.len()).then(|| direction(index + 1)).filter(is_gentle) {
                Some(next) => self.add_section(mesh, points[index + 1], (ahead + next).normalize()),
                None => self.add_section(mesh, points[index + 1] + overshoot, ahead),
            }
            let first = mesh.positions.len() as u32 - 6;
            mesh.triangles.extend(
                [[0, 3, 4], [0, 4, 1], [1, 4, 5], [1, 5, 2]]
                    .map(|it| it.map(|corner| first + corner)),
            );
        }
    }

    fn add_section(self, mesh: &mut Mesh, at: Vec3, ahead: Vec3) {
        let right = ahead.cross(Vec3::Z).normalize_or(Vec3::X);
        let up = right.cross(ahead);
        let (base, half) = (at - up * self.height * (1.0 - CLEARANCE), right * self.width / 2.0);
        mesh.positions.extend([base + half, at - up * self.height * CLEARANCE, base - half]);
        mesh.normals.extend([right, up, -right]);
    }
}

/// Leaves out the points that lie within `tolerance` of the line between those that stay.
pub fn simplify(points: &[Vec3], tolerance: f32, kept: &mut Vec<Vec3>) {
    kept.clear();
    kept.push(points[0]);
    let mut start = 0;
    for end in 2..points.len() {
        let (from, along) = (points[start], points[end] - points[start]);
        let is_near = |&point: &Vec3| {
            let share = ((point - from).dot(along) / along.length_squared()).clamp(0.0, 1.0);
            point.distance_squared(from + along * share) <= tolerance * tolerance
        };
        if end - start > MAX_MERGED || !points[start + 1..end].iter().all(is_near) {
            start = end - 1;
            kept.push(points[start]);
        }
    }
    kept.extend(points.last());
}
