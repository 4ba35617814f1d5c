use glam::{Vec2, Vec3, vec2, vec3};

use super::*;

/// A lens of focal length 300 whose eye stands 300 behind the pivot, over square cells.
fn classic_lens(pivot: [f32; 3], yaw: f32, pitch: f32) -> View {
    let camera =
        Camera { pivot: pivot.into(), distance: 300.0, yaw, pitch, fov: 90.0, ..Camera::default() };
    View::new(camera, Viewport { cols: 600, rows: 400, cell_aspect: 1.0 })
}

fn random_point(random: &mut fastrand::Rng, reach: f32) -> Vec3 {
    (vec3(random.f32(), random.f32(), random.f32()) * 2.0 - 1.0) * reach
}

fn random_view(random: &mut fastrand::Rng) -> View {
    let angles = random_point(random, 1.0) * vec3(180.0, 90.0, 180.0);
    let camera = Camera {
        pivot: random_point(random, 20.0),
        distance: 1.0 + random.f32() * 20.0,
        yaw: angles.x,
        pitch: angles.y,
        roll: angles.z,
        fov: 20.0 + random.f32() * 100.0,
        projection: [Projection::Perspective, Projection::Orthographic][random.usize(..2)],
    };
    let (cols, rows) = (random.u16(20..250), random.u16(10..80));
    View::new(camera, Viewport { cols, rows, cell_aspect: 0.4 + random.f32() * 0.2 })
}

#[test]
fn points_land_where_the_classic_lens_puts_them() {
    for (point, pivot, yaw, pitch, x, y, scale) in [
        ([200., 0., -50.], [0., 0., 0.], 0., 0., 171.429, 0., 0.85714),
        ([-200., 0., -500.], [0., 0., 0.], 0., 0., -75., 0., 0.375),
        ([200., 0., -350.], [0., 0., -100.], 30., 0., 23.457, 0., 0.48661),
        ([0., 600., -400.], [0., 200., 0.], 0., 45., 0., 0., 0.34655),
        ([300., 500., -400.], [0., 200., 0.], 20., 30., 50.360, 7.138, 0.34707),
        ([-150., 0., 250.], [0., 200., 0.], 200., 0., 28.376, -102.350, 0.51175),
    ] {
        let view = classic_lens(pivot, yaw, pitch);
        let seen = view.project(point.into()).unwrap();
        assert!((seen.at - view.centre()).abs_diff_eq(vec2(x, -y), 2e-3), "{point:?}: {seen:?}");
        assert!((seen.scale.x - scale).abs() < 1e-5, "{point:?}: {seen:?}");
    }
}

#[test]
fn what_is_behind_the_viewer_is_not_projected() {
    assert_eq!(classic_lens([0.0; 3], 0.0, 0.0).project(vec3(0.0, 0.0, 301.0)), None);
}

#[test]
fn the_horizon_sinks_with_pitch_whatever_the_height() {
    for (pitch, below) in [(10.0, 52.898), (30.0, 173.205)] {
        for height in [1.0, 5000.0] {
            let view = classic_lens([0.0, height, 0.0], 0.0, pitch);
            let horizon = view.project_direction(Vec3::NEG_Z).unwrap();
            assert!((horizon.y - view.centre().y - below).abs() < 2e-3);
        }
    }
}

#[test]
fn leaning_right_lifts_the_right_of_the_picture() {
    let view = View::new(Camera { roll: 20.0, ..Camera::default() }, Viewport::new(80, 24));
    assert!(view.project(vec3(1.0, 0.0, -5.0)).unwrap().at.y < view.centre().y);
}

#[test]
fn projecting_and_unprojecting_agree() {
    let mut random = fastrand::Rng::with_seed(1);
    for _ in 0..2000 {
        let view = random_view(&mut random);
        let at = vec2(random.f32(), random.f32()) * view.viewport.size();
        let depth = 1.0 + random.f32() * 50.0;
        let point = view.ray(at).at(depth);

        let seen = view.project(point).unwrap();
        assert!(seen.at.abs_diff_eq(at, 0.02) && (seen.depth - depth).abs() < 1e-3, "{view:?}");
        let by_matrix = view.view_projection().project_point3(point - view.eye);
        assert!(by_matrix.abs_diff_eq(at.extend(view.reverse_z(depth)), 0.02), "{view:?}");
    }
}

#[test]
fn framed_points_fill_the_picture_and_stay_in_it_through_a_turn() {
    let mut random = fastrand::Rng::with_seed(2);
    for _ in 0..200 {
        let View { mut camera, viewport, .. } = random_view(&mut random);
        camera.roll = 0.0;
        camera.fov = 40.0;
        let points: Vec<Vec3> = (0..20).map(|_| random_point(&mut random, 3.0)).collect();
        let extent = |camera| {
            let view = View::new(camera, viewport);
            let shares = points.iter().map(|&p| view.project(p).unwrap().at / viewport.size());
            shares.fold((Vec2::MAX, Vec2::MIN), |(low, high), at| (low.min(at), high.max(at)))
        };

        camera.frame(points.iter().copied(), viewport);
        let (low, high) = extent(camera);
        assert!(low.min_element() > 0.0 && high.max_element() < 1.0);
        assert!((high - low).max_element() > 0.9);

        camera.distance = camera.turntable_distance(points.iter().copied(), viewport);
        for turn in 0..36 {
            let (low, high) = extent(Camera { yaw: turn as f32 * 10.0, ..camera });
            assert!(low.min_element() > 0.0 && high.max_element() < 1.0);
        }
    }
}
