use glam::{Vec3, vec3};

use super::*;
use crate::asset::{Asset, Content, Material, Node};
use crate::geometry::{Axes, Borders, Bounds, Mesh};
use crate::job::Cancellation;
use crate::view::{Pose, Stage, ViewState};

/// Its radius is 0.5, and its step 0.9.
const BODY_SIZE: BodySize = BodySize { eye: 2.0 };

type Quad = [Vec3; 4];

fn model(quads: &[Quad]) -> Pose {
    let triangles = (0..quads.len() as u32).flat_map(|quad| {
        [[0, 1, 2], [0, 2, 3]].map(|corners| corners.map(|corner| quad * 4 + corner))
    });
    let geometry = Mesh::new(quads.concat(), triangles.collect()).into();
    let mut asset = Asset::model(Axes::default());
    asset.add(
        "model",
        Node::default(),
        Content::Geometry { geometry, material: Material::default() },
    );
    Pose::at_rest(&Stage::new(asset), &ViewState::default())
}

/// The surface 40 wide through these points of x and y.
fn profile(points: &[(f32, f32)]) -> Vec<Quad> {
    let quad = |pair: &[(f32, f32)]| {
        [(0, -20.0), (0, 20.0), (1, 20.0), (1, -20.0)]
            .map(|(end, z)| vec3(pair[end].0, pair[end].1, z))
    };
    points.windows(2).map(quad).collect()
}

fn wall(from: (f32, f32), to: (f32, f32)) -> Quad {
    [(from, 0.0), (to, 0.0), (to, 5.0), (from, 5.0)].map(|((x, z), y)| vec3(x, y, z))
}

struct Walk {
    scene: Pose,
    walker: WalkController,
    eye: Vec3,
}

impl Walk {
    fn from(feet: Vec3, quads: &[Quad]) -> Self {
        let walker = WalkController::new(BODY_SIZE, Base::Ground(0.0));
        Self { scene: model(quads), walker, eye: feet + Vec3::Y * BODY_SIZE.eye }
    }

    fn advance(&mut self, stride: Vec3, seconds: f32) {
        let solids = Solids::of(&self.scene);
        self.eye = self.walker.advance(&solids, self.eye, stride, seconds);
    }

    /// Where the feet come to rest after a second's walk.
    fn go(&mut self, way: Vec3, frames: u8) -> Vec3 {
        (0..frames).for_each(|_| self.advance(way / f32::from(frames), f32::from(frames).recip()));
        (0..100).for_each(|_| self.advance(Vec3::ZERO, 0.05));
        assert!(!self.walker.is_busy());
        self.eye - Vec3::Y * BODY_SIZE.eye
    }
}

#[track_caller]
fn assert_near(actual: Vec3, expected: Vec3) {
    assert!(actual.abs_diff_eq(expected, 0.011), "{actual} is not {expected}");
}

#[test]
fn stairs_are_climbed_and_descended_at_any_frame_rate() {
    // Ten steps 0.4 high and 0.5 deep, from x = 1.
    let steps =
        (0..10_u8).map(f32::from).flat_map(|n| [n, n + 1.0].map(|y| (1.0 + n * 0.5, y * 0.4)));
    let stairs = profile(&steps.chain([(20.0, 4.0)]).collect::<Vec<_>>());
    for frames in [1, 7, 60] {
        let mut walk = Walk::from(Vec3::ZERO, &stairs);
        assert_near(walk.go(Vec3::X * 3.25, frames), vec3(3.25, 2.0, 0.0));
        assert_near(walk.go(Vec3::X * 4.75, frames), vec3(8.0, 4.0, 0.0));
        assert_near(walk.go(Vec3::X * -8.0, frames), Vec3::ZERO);
    }
}

#[test]
fn a_ramp_is_climbed_and_a_cliff_is_not() {
    let up = |rise: f32| {
        Walk::from(Vec3::ZERO, &profile(&[(1.0, 0.0), (11.0, rise)])).go(Vec3::X * 7.0, 30)
    };
    assert_near(up(5.0), vec3(7.0, 3.0, 0.0));
    // At a slope of 3, the cliff is a step high 0.3 beyond its foot.
    assert_near(up(30.0), vec3(0.8, 0.0, 0.0));
}

#[test]
fn a_ledge_is_climbed_only_if_it_is_within_a_step() {
    let onto = |height: f32| {
        let ledge = profile(&[(2.0, 0.0), (2.0, height), (9.0, height)]);
        Walk::from(Vec3::ZERO, &ledge).go(Vec3::X * 5.0, 30)
    };
    assert_near(onto(0.85), vec3(5.0, 0.85, 0.0));
    assert_near(onto(0.95), vec3(1.5, 0.0, 0.0));
}

#[test]
fn a_thin_wall_is_slid_along_from_either_side_at_any_frame_rate() {
    for (side, frames) in [(1.0, 1), (1.0, 60), (-1.0, 1), (-1.0, 9)] {
        let mut walk = Walk::from(vec3(-2.0 * side, 0.0, 0.0), &profile(&[(0.0, 0.0), (0.0, 5.0)]));
        assert_near(walk.go(vec3(50.0 * side, 0.0, 7.0), frames), vec3(-0.5 * side, 0.0, 7.0));
    }
}

#[test]
fn a_sharp_corner_holds_and_can_be_left() {
    let corner = [wall((0.0, 2.0), (10.0, 0.0)), wall((0.0, -2.0), (10.0, 0.0))];
    let mut walk = Walk::from(Vec3::ZERO, &corner);
    // The body touches both walls 0.5 / sin(atan(0.2)) = 2.55 from the tip.
    let feet = walk.go(vec3(30.0, 0.0, 1.0), 3);
    assert!(feet.distance(vec3(7.45, 0.0, 0.0)) < 0.3, "{feet}");
    assert_near(walk.go(Vec3::X * -5.0, 3), feet - Vec3::X * 5.0);
}

#[test]
fn a_doorway_must_be_high_enough() {
    let under = |lintel: f32| {
        Walk::from(Vec3::ZERO, &profile(&[(2.0, lintel), (2.0, 9.0)])).go(Vec3::X * 5.0, 10)
    };
    assert_near(under(2.2), vec3(5.0, 0.0, 0.0));
    assert_near(under(1.9), vec3(1.5, 0.0, 0.0));
}

#[test]
fn a_fall_takes_time_and_ends_on_the_first_floor_below() {
    let floors = [profile(&[(-5.0, 20.0), (0.0, 20.0)]), profile(&[(-5.0, 8.0), (9.0, 8.0)])];
    for frames in [1, 50] {
        let mut walk = Walk::from(vec3(-1.0, 20.0, 0.0), &floors.concat());
        walk.advance(Vec3::X * 3.0, 0.0);
        (0..frames).for_each(|_| walk.advance(Vec3::ZERO, 0.5 / frames as f32));
        // Half of 16 times the square of half a second.
        assert_near(walk.eye, vec3(2.0, 22.0 - 2.0, 0.0));
        walk.advance(Vec3::ZERO, 60.0);
        assert_near(walk.eye, vec3(2.0, 10.0, 0.0));
        assert!(!walk.walker.is_busy());
    }
}

#[test]
fn one_who_falls_into_the_void_is_put_back_short_of_the_edge() {
    let start = vec3(-9.0, 5.0, 0.0);
    let mut walk = Walk::from(start, &profile(&[(-10.0, 5.0), (0.0, 5.0)]));
    walk.walker = WalkController::new(BODY_SIZE, Base::Void { kill_height: 5.0, respawn: start });
    let feet = walk.go(Vec3::X * 10.0, 30);
    assert!((-4.5..-1.5).contains(&feet.x) && (feet.y - 5.0).abs() < 1e-3, "{feet}");
}

#[test]
fn one_who_starts_inside_a_wall_can_leave_it() {
    let mut walk =
        Walk::from(Vec3::ZERO, &profile(&[(-0.1, 0.0), (-0.1, 5.0), (0.1, 5.0), (0.1, 0.0)]));
    assert!(walk.go(Vec3::X * 3.0, 30).x >= 3.0);
}

#[test]
fn a_room_is_entered_at_any_scale_whichever_way_it_is_wound() {
    // A tunnel 40 long along z, 6 wide and 3 high.
    let tunnel = profile(&[(0.0, 0.0), (6.0, 0.0), (6.0, 3.0), (0.0, 3.0), (0.0, 0.0)]);
    for (scale, order) in [(1.0, [0, 1, 2, 3]), (1e3, [3, 2, 1, 0]), (1e-3, [3, 2, 1, 0])] {
        let quads: Vec<Quad> = tunnel.iter().map(|quad| order.map(|at| quad[at] * scale)).collect();
        let scene = model(&quads);
        let camera = SpawnPoint::in_model(&Solids::of(&scene), scene.bounds()).camera;
        let eye = camera.eye() / scale;
        assert!((1.0..5.0).contains(&eye.x) && (eye.y - 1.5).abs() < 1e-3, "{eye}");
        assert!(camera.forward().z * eye.z <= 0.0 && camera.forward().z.abs() > 0.9, "{camera:?}");
    }
}

#[test]
fn a_walk_starts_on_the_largest_island_though_another_is_more_open() {
    let slab = |x: f32, z: f32, width: f32, depth: f32| {
        [(0.0, 0.0), (0.0, depth), (width, depth), (width, 0.0)]
            .map(|it| vec3(x + it.0, 0.0, z + it.1))
    };
    // A comb with teeth 4 wide, and a square of half its area.
    let mut quads: Vec<Quad> =
        (0..5_u8).map(|at| slab(f32::from(at) * 10.0, 4.0, 4.0, 50.0)).collect();
    quads.extend([slab(0.0, 0.0, 44.0, 4.0), slab(60.0, 0.0, 24.0, 24.0)]);
    let scene = model(&quads);
    let spawn_point = SpawnPoint::in_model(&Solids::of(&scene), scene.bounds());
    assert!(spawn_point.camera.eye().x < 44.0, "{:?}", spawn_point.camera);
}

#[test]
fn levels_of_detail_keep_the_triangles_underfoot_few() {
    let square = |index: u32| {
        let corner = vec3((index % 150) as f32, 0.0, (index / 150) as f32);
        // Divided last, so that neighbours share their corners exactly.
        [Vec3::ZERO, Vec3::X, Vec3::X + Vec3::Z, Vec3::Z].map(|offset| (corner + offset) / 150.0)
    };
    let scene = model(&(0..150 * 150).map(square).collect::<Vec<_>>());
    let region = Bounds { min: Vec3::NEG_ONE, max: Vec3::splat(2.0) };
    let areas = || -> Vec<f32> {
        let mut areas = Vec::new();
        let solids = Solids::of(&scene);
        solids.triangles(region, BODY_SIZE.tolerance(), |it| areas.push(it.normal().y.abs() / 2.0));
        areas
    };
    assert_eq!(areas().len(), 45_000);
    scene.objects[0].content.geometry().unwrap().build_lod(
        crate::geometry::LodOptions { borders: Borders::Free, paint: None },
        &Cancellation::default(),
    );
    let areas = areas();
    assert!(
        areas.len() < 4_500 && (areas.iter().sum::<f32>() - 1.0).abs() < 0.05,
        "{}",
        areas.len()
    );
}
