//! Covers one face with triangles that use exactly the points of its edges.

use glam::{DVec2, DVec3};

use super::curve::MAX_TURN;
use super::outline::{self, Corner, chords_along};
use super::surface::{Boundary, Surface};
use super::triangulation::Triangulation;
use crate::geometry::jitter_of;
use crate::import::diagnostic::Cause;

/// Inner edges are halved until they span at most this many chords of the mean curvature.
const MAX_CHORDS: f64 = 1.6;

/// Where the surface curves more than on average, they go down to this many.
const MIN_CHORDS: f64 = 0.25;

/// A chord sags by at most this share of a chord across it.
const MAX_RELATIVE_SAG: f64 = 0.08;

/// The limit on relative sag makes chords at most this many times as dense.
const MAX_DENSITY: f64 = 4.0;

/// A face gets at most this many inner points.
const MAX_POINTS: usize = 100_000;

/// Corners are moved by this share of the face, so that no three lie on a line.
const JITTER: f64 = 1e-8;

#[derive(Default)]
pub struct FaceMesh {
    pub points: Vec<DVec3>,
    pub normals: Vec<DVec3>,
    pub triangles: Vec<[u32; 3]>,
}

impl FaceMesh {
    /// `size` is that of the solid.
    pub fn new(surface: &Surface, boundary: &Boundary, size: f64) -> Result<Self, Cause> {
        let mut rings = outline::rings(surface, boundary, size)?;
        // The triangles follow the loops, as the neighbours' do. Open CASCADE may write a loop with a seam backwards.
        let is_reversed = outline::area(&rings[0]) < 0.0 && !boundary.has_seam;
        let (mut ranges, mut corners) = (Vec::new(), Vec::<Corner>::new());
        for (index, ring) in rings.iter_mut().enumerate() {
            if (outline::area(ring) < 0.0) == (index == 0) {
                ring.reverse();
            }
            ranges.push(corners.len() as u32..(corners.len() + ring.len()) as u32);
            corners.append(ring);
        }
        let [min, max] = corners
            .iter()
            .fold([DVec2::MAX, DVec2::MIN], |[min, max], it| [min.min(it.uv), max.max(it.uv)]);
        let extent = extent_in_chords(surface, [min, max], size);
        let scale = extent / (max - min).max(DVec2::splat(1e-30));
        let scaled = |corner: &Corner| (corner.uv - min) * scale + jitter(corner.uv) * extent;
        let scaled: Vec<DVec2> = corners.iter().map(scaled).collect();
        if !scaled.iter().all(|it| it.is_finite()) {
            return Err("its edges do not lie on its surface".into());
        }

        let mut triangulation = Triangulation::new(scaled, &ranges);
        let mut normals: Vec<DVec3> =
            corners.iter().map(|corner| surface.normal(corner.uv)).collect();
        let most = corners.len()
            + MAX_POINTS.min(((corners.len() as f64 + extent.element_product()) * 50.0) as usize);
        let mut points: Vec<DVec3> = corners.iter().map(|corner| corner.point).collect();
        while !surface.is_flat() && points.len() < most {
            let is_bent =
                |[from, to]: [usize; 2]| normals[from].dot(normals[to]) < (MAX_TURN * 2.0).cos();
            if !triangulation
                .refine(|ends, length| length > MAX_CHORDS || length > MIN_CHORDS && is_bent(ends))
            {
                break;
            }
            for uv in triangulation.points[points.len()..].iter().map(|scaled| scaled / scale + min)
            {
                points.push(surface.at(uv));
                normals.push(surface.normal(uv));
            }
        }
        if !points.iter().chain(&normals).all(|point| point.is_finite()) {
            return Err("its surface has no finite shape".into());
        }
        // Where the parameters are skewed, a well-shaped triangle in them may stand on edge in space.
        if !surface.is_flat() {
            triangulation.minimize(|triangle| excess_tilt(triangle, &points, &normals));
        }
        // A triangle with a side along a pole has no area.
        let has_area = |triangle: &&[u32; 3]| {
            let [a, b, c] = triangle.map(|corner| points[corner as usize]);
            a != b && b != c && c != a
        };
        let triangles = triangulation.triangles().iter().filter(has_area).copied().collect();
        let mesh = Self { points, normals, triangles };
        Ok(if is_reversed { mesh.flipped() } else { mesh })
    }

    pub fn flipped(mut self) -> Self {
        self.triangles.iter_mut().for_each(|triangle| triangle.swap(1, 2));
        self.normals.iter_mut().for_each(|normal| *normal = -*normal);
        self
    }
}

/// Returns a measure of how much further than [`MAX_TURN`] a triangle tilts from the surface.
fn excess_tilt(triangle: [u32; 3], points: &[DVec3], normals: &[DVec3]) -> f64 {
    let [a, b, c] = triangle.map(|corner| points[corner as usize]);
    let mean: DVec3 = triangle.iter().map(|&corner| normals[corner as usize]).sum();
    let normal = (b - a).cross(c - a).normalize_or_zero();
    (MAX_TURN.cos() - normal.dot(mean.normalize_or_zero())).max(0.0)
}

/// Returns how many chords a box of parameters needs along each side, so that triangles may be long
/// where the surface is straight.
fn extent_in_chords(surface: &Surface, [min, max]: [DVec2; 2], size: f64) -> DVec2 {
    if surface.is_flat() {
        return max - min;
    }
    let [along_u, along_v] = [0, 1].map(|axis| {
        let line = |share: f64| {
            [min, max].map(|end| {
                DVec2::select(DVec2::AXES[axis].cmpgt(DVec2::ZERO), end, min.lerp(max, share))
            })
        };
        let measures =
            [0.1, 0.5, 0.9].map(|share| DVec2::from(chords_along(surface, line(share), size)));
        measures.into_iter().fold(DVec2::ZERO, DVec2::max)
    });
    let lengths = DVec2::new(along_u.y, along_v.y);
    let counts = DVec2::new(along_u.x, along_v.x);
    let extent = counts.max(lengths / lengths.max_element().max(f64::MIN_POSITIVE));
    // On a thin ring, a long chord sags by more than a short one is long. The triangles would pleat.
    let chords = lengths / extent.max(DVec2::ONE);
    let sags = chords * counts.min(DVec2::ONE) * MAX_TURN / 8.0;
    extent
        * (sags / (DVec2::new(chords.y, chords.x) * MAX_RELATIVE_SAG))
            .map(|excess| if excess > 1.0 { excess.sqrt().min(MAX_DENSITY) } else { 1.0 })
}

/// Returns a tiny offset that is the same for equal parameters.
fn jitter(uv: DVec2) -> DVec2 {
    jitter_of(uv.to_array().map(f64::to_bits)).as_dvec2() * JITTER
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_band_with_skewed_parameters_does_not_pleat() {
        // The band lies on a cylinder, and its upper edge is three steps ahead of its lower one.
        let lower = (0..40).map(|step| DVec2::new(step.into(), 0.0));
        let ring: Vec<DVec2> = lower.clone().chain(lower.rev().map(|uv| uv + DVec2::Y)).collect();
        let normal = |uv: &DVec2| DVec2::from_angle((uv.x + 3.0 * uv.y) * MAX_TURN).extend(0.0);
        let normals: Vec<DVec3> = ring.iter().map(normal).collect();
        let points: Vec<DVec3> = ring.iter().map(|uv| normal(uv).with_z(uv.y * 0.03)).collect();
        let tilt = |triangle| excess_tilt(triangle, &points, &normals);
        let tilted =
            |it: &Triangulation| it.triangles().iter().filter(|&&it| tilt(it) > 0.0).count();

        let jittered = ring.iter().map(|&uv| uv + jitter(uv)).collect();
        let mut triangulation = Triangulation::new(jittered, std::slice::from_ref(&(0..80)));
        let before = tilted(&triangulation);
        triangulation.minimize(tilt);
        let after = tilted(&triangulation);
        assert!(before > 70 && after < 15, "{before} and {after}");
    }
}
