//! A closed path that a node follows at an even speed.

use glam::Vec3;

#[derive(Clone, Debug, PartialEq)]
pub struct Route {
    /// Each corner has its distance along the route. The last corner is the first again.
    corners: Vec<(f64, Vec3)>,
    /// The speed is in units a second.
    speed: f32,
}

impl Route {
    /// Returns `None` unless two of the points differ.
    pub fn new(points: &[Vec3], speed: f32) -> Option<Self> {
        let mut corners = vec![(0.0, *points.first()?)];
        for &point in points[1..].iter().chain(&points[..1]) {
            let (distance, last) = corners[corners.len() - 1];
            let further = distance + last.as_dvec3().distance(point.as_dvec3());
            if further > distance {
                corners.push((further, point));
            }
        }
        (corners.len() > 1).then_some(Self { corners, speed })
    }

    pub fn at(&self, time: f64) -> Vec3 {
        let last = self.corners.len() - 1;
        let distance = (time * f64::from(self.speed)).rem_euclid(self.corners[last].0);
        let next = self.corners.partition_point(|corner| corner.0 <= distance).clamp(1, last);
        let [(start, from), (end, to)] = [self.corners[next - 1], self.corners[next]];
        from.lerp(to, ((distance - start) / (end - start)) as f32)
    }
}

#[cfg(test)]
mod tests {
    use glam::vec3;

    use super::*;

    #[test]
    fn a_triangle_of_sides_4_3_and_5_takes_six_seconds_at_speed_2() {
        let corner = vec3(4.0, 0.0, 0.0);
        let route = Route::new(&[Vec3::ZERO, corner, corner, vec3(4.0, 0.0, -3.0)], 2.0).unwrap();
        for (time, [x, z]) in
            [(1.0, [2.0, 0.0]), (3.0, [4.0, -2.0]), (4.75, [2.0, -1.5]), (7.0, [2.0, 0.0])]
        {
            assert!(route.at(time).abs_diff_eq(vec3(x, 0.0, z), 1e-6), "{time}");
        }
        assert_eq!(Route::new(&[corner, corner], 1.0), None);
    }
}
