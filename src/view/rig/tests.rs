use glam::{Vec3, vec3};

use super::simulation::Simulation;
use super::stepper::{DragTarget, STEPS_A_SECOND};
use crate::asset::Asset;
use crate::asset::rig::{PointPose, Rig};
use crate::import::{Importer, Source};
use crate::view::PointId;

const STEP: f32 = 1.0 / STEPS_A_SECOND as f32;
const RAGDOLL: &str = include_str!("../../../scenes/ragdoll.toml");

struct Harness {
    scene: Asset,
    poses: Vec<Vec<PointPose>>,
    simulation: Simulation,
    drag: Option<DragTarget>,
}

impl Harness {
    fn new(text: &str) -> Self {
        let source = Source::memory("a.toml", text.as_bytes());
        let scene =
            Importer::default().load(&source).unwrap_or_else(|problem| panic!("{problem:#}"));
        let poses = scene.rigs.iter().map(Rig::initial_pose).collect();
        Self { poses, simulation: Simulation::new(&scene), scene, drag: None }
    }

    fn of_rig(keys: &str) -> Self {
        Self::new(&format!("version = 1\n[[rig]]\n{keys}"))
    }

    fn find(&self, name: &str) -> PointId {
        let within = |(rig, it): (usize, &Rig)| {
            it.points.iter().position(|it| it.name == name).map(|point| PointId { rig, point })
        };
        self.scene.rigs.iter().enumerate().find_map(within).expect(name)
    }

    fn at(&self, name: &str) -> Vec3 {
        let PointId { rig, point } = self.find(name);
        self.poses[rig][point].position
    }

    fn positions(&self) -> Vec<Vec3> {
        self.poses.iter().flatten().map(|point| point.position).collect()
    }

    fn drag(&mut self, name: &str, target: Vec3) {
        self.drag = Some(DragTarget { point: self.find(name), target });
    }

    fn advance(&mut self, seconds: f32) -> bool {
        self.simulation.advance(&mut self.poses, self.drag, seconds)
    }

    /// Returns how many steps it took, which is under eight seconds' worth.
    #[track_caller]
    fn settle(&mut self) -> u32 {
        let rests = |_: &u32| {
            self.advance(STEP);
            self.simulation.is_at_rest()
        };
        let steps = (1..8 * STEPS_A_SECOND).find(rests);
        steps.unwrap_or_else(|| panic!("still moving with {:?}", self.drag))
    }

    /// The most by which a link is too long or too short, as a share of its length.
    fn strain(&self) -> f32 {
        assert!(self.positions().iter().all(|position| position.is_finite()));
        let strains = self.scene.rigs.iter().zip(&self.poses).flat_map(|(rig, pose)| {
            rig.links.iter().map(|link| {
                let [a, b] = link.ends.map(|end| pose[end].position);
                (a.distance(b) / link.length - 1.0).abs()
            })
        });
        strains.fold(0.0, f32::max)
    }
}

fn pair() -> Harness {
    Harness::of_rig(
        r#"gravity = 0
        points = [{ name = "leader", position = [170, 0, 0] }, { name = "follower" }]
        links = [{ between = ["leader", "follower"] }]"#,
    )
}

fn chain(is_pinned: bool) -> Harness {
    Harness::of_rig(&format!(
        r#"points = [{{ name = "a", pinned = {is_pinned} }}, {{ name = "b", position = [0, -4, 0] }}]
        links = [{{ between = ["a", "b"], segments = 20 }}]"#
    ))
}

#[test]
fn a_lone_link_is_exact_and_does_not_drift() {
    let moves = [([300.0, 400.0], [198.0, 264.0]), ([30.0, 40.0], [-72.0, -96.0])];
    for (leader, follower) in moves {
        let [leader, follower] = [leader, follower].map(|[x, y]| vec3(x, y, 0.0));
        let mut stage = pair();
        stage.drag("leader", leader);
        assert!(stage.advance(STEP));
        assert_eq!(stage.positions(), [leader, follower]);
        stage.drag = None;
        assert!(!stage.advance(10.0));
    }
}

#[test]
fn coincident_points_part() {
    let mut stage = pair();
    stage.drag("leader", Vec3::ZERO);
    stage.settle();
    assert_eq!(stage.at("follower").length(), 170.0);

    let mut stage = Harness::of_rig(
        r#"points = [{ name = "a" }, { name = "b" }]
        links = [{ between = ["a", "b"], length = 2 }]"#,
    );
    stage.settle();
    assert!(stage.strain() < 1e-5);
}

#[test]
fn a_chain_pulled_hard_keeps_its_links() {
    let mut random = fastrand::Rng::with_seed(5);
    for is_pinned in [false, true] {
        let mut stage = chain(is_pinned);
        for _ in 0..60 {
            let scale = [3.0, 10.0, 1000.0][random.usize(..3)];
            stage.drag("b", Vec3::from([(); 3].map(|()| (random.f32() - 0.5) * scale)));
            for _ in 0..random.u32(1..40) {
                stage.advance(STEP);
                assert!(stage.strain() < 0.01, "{} with {:?}", stage.strain(), stage.drag);
            }
        }
        stage.drag("b", vec3(30.0, 40.0, 0.0));
        stage.settle();
        let end = if is_pinned { vec3(2.4, 3.2, 0.0) } else { vec3(30.0, 40.0, 0.0) };
        // A taut chain still sags a little under its weight.
        let sag = if is_pinned { 0.06 } else { 1e-4 };
        assert!(stage.at("b").distance(end) < sag, "{}", stage.at("b"));
    }
}

#[test]
fn a_straight_chain_buckles_when_pushed() {
    let mut stage = chain(true);
    stage.drag("b", vec3(0.0, -3.9, 0.0));
    stage.settle();
    assert!(stage.at("b").distance(vec3(0.0, -3.9, 0.0)) < 0.005, "{}", stage.at("b"));
}

#[test]
fn a_pin_stays_where_it_is_let_go() {
    let mut stage = chain(true);
    stage.drag("a", vec3(2.0, 1.0, 0.0));
    stage.advance(STEP);
    stage.drag = None;
    stage.settle();
    assert_eq!(stage.at("a"), vec3(2.0, 1.0, 0.0));
    assert!(stage.at("b").distance(vec3(2.0, -3.0, 0.0)) < 0.05, "{}", stage.at("b"));
}

#[test]
fn friction_holds_a_ball_on_a_slope_that_a_wheel_rolls_down() {
    let end = |friction: f32, is_wheel: bool| {
        let mut stage = Harness::of_rig(&format!(
            "friction = {friction}\nterrain = [[-2, 1], [0, 0], [2, 1]]
            points = [{{ position = [-1, 1.06, 0], size = 1, wheel = {is_wheel} }}]"
        ));
        stage.settle();
        stage.poses[0][0]
    };
    // The slope is 0.5, and in the V a centre is sqrt(1.25) radii up.
    let dip = vec3(0.0, 0.559, 0.0);
    assert!((end(0.55, false).position.x + 1.0).abs() < 0.01);
    assert!(end(0.4, false).position.distance(dip) < 0.01);
    let wheel = end(0.55, true);
    assert!(wheel.position.distance(dip) < 0.01);
    assert!((wheel.roll + 1.118 / 0.5).abs() < 0.2, "{}", wheel.roll);
}

#[test]
fn a_ball_lands_on_the_ground() {
    let mut stage = Harness::of_rig("points = [{ size = 1 }]\n[ground]\nheight = -3");
    stage.settle();
    assert_eq!(stage.positions(), [vec3(0.0, -2.5, 0.0)]);
}

#[test]
fn a_joint_stops_at_its_limit() {
    let mut stage = Harness::of_rig(
        r#"points = [
          { name = "a", position = [0, -1, 0], pinned = true },
          { name = "b", pinned = true },
          { name = "c", position = [2, 0.5, 0] },
        ]
        links = [{ between = ["a", "b"] }, { between = ["b", "c"] }]
        joints = [{ between = ["a", "b", "c"], angle = [60, 180] }]"#,
    );
    stage.settle();
    assert!((stage.at("c").angle_between(Vec3::NEG_Y).to_degrees() - 60.0).abs() < 0.5);
}

#[test]
fn the_arm_follows_its_target() {
    let mut stage = Harness::new(RAGDOLL);
    for target in [vec3(2.0, 2.0, 0.0), vec3(6.0, 3.0, 1.0)] {
        stage.drag("ball", target);
        stage.settle();
        assert!(stage.at("claw").distance(target) < 0.01, "{}", stage.at("claw"));
    }
    stage.drag("ball", stage.at("base") + Vec3::Y * 20.0);
    stage.settle();
    assert!((stage.at("claw") - stage.at("base")).angle_between(Vec3::Y) < 0.01);
}

#[test]
fn the_ragdoll_scene_rests_at_a_known_step_however_time_is_sliced() {
    let mut stepped = Harness::new(RAGDOLL);
    assert_eq!(stepped.settle(), 841);
    assert!(stepped.strain() < 0.01);
    let mut at_once = Harness::new(RAGDOLL);
    at_once.advance(f32::MAX);
    assert_eq!(at_once.positions(), stepped.positions());

    let [mut whole, mut sliced] = [RAGDOLL; 2].map(Harness::new);
    whole.advance(1.0);
    for seconds in [0.001, 0.299, 0.0, 0.45, 0.25] {
        sliced.advance(seconds);
    }
    assert_eq!(sliced.positions(), whole.positions());
}

#[test]
fn any_point_of_the_ragdoll_scene_can_be_pulled_and_all_comes_to_rest() {
    let mut random = fastrand::Rng::with_seed(7);
    let mut faults = Vec::new();
    for point in Harness::new(RAGDOLL).scene.rigs.iter().flat_map(|rig| &rig.points) {
        let mut stage = Harness::new(RAGDOLL);
        let pull = vec3(random.f32() - 0.5, random.f32() - 0.5, 0.0) * 8.0;
        stage.drag(&point.name, point.position + pull);
        for phase in ["held", "let go"] {
            stage.advance(8.0);
            if !stage.simulation.is_at_rest() || stage.strain() > 0.01 {
                let (rests, strain) = (stage.simulation.is_at_rest(), stage.strain());
                faults.push(format!("{} {phase}: rests {rests}, strain {strain}", point.name));
            }
            stage.drag = None;
        }
    }
    assert_eq!(faults, [""; 0]);
}

#[test]
fn steps_allocate_nothing() {
    let mut stage = Harness::new(RAGDOLL);
    stage.drag("left foot", Vec3::ONE);
    assert_eq!(allocation_counter::measure(|| assert!(stage.advance(1.0))).count_total, 0);
}
