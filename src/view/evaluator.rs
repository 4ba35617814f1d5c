//! Evaluates a stage and a view state into a draw list.
//!
//! Posing, deformation, cut faces, the ground grid and inspection are too slow to repeat for every
//! frame, so each is memoized under the part of the state that it depends on. No caller therefore
//! has anything to refresh. Only the flaws and the cut faces may lag, until their jobs have ended.

use std::sync::{Arc, Mutex};

use super::cutter::{Cut, Cutter};
use super::inspector::{Inspector, Measurements, Query, Thoroughness};
use super::{
    Coloring, Colors, DrawList, GroundGrid, PartFilter, Pose, ShadingMode, Stage, Subject,
    ViewState,
};
use crate::analysis::{Plane, Section};
use crate::asset::rig::PointPose;
use crate::asset::{Asset, Darkness, Environment, Hotspot, Wrapping};
use crate::geometry::{Bounds, Up};
use crate::job::{JobRunner, lock};

pub struct Evaluator {
    stage: Stage,
    is_animated: bool,
    hotspots: Arc<[Hotspot]>,
    jobs: JobRunner,
    /// The lock lets evaluation take `&self`, since it changes nothing that a caller can observe.
    caches: Mutex<Caches>,
    /// The inspector asks for a pose while it is locked, and so has a lock of its own.
    inspector: Mutex<Inspector>,
}

#[derive(Default)]
struct Caches {
    pose: Memo<Arrangement, MovingPose>,
    /// Counts the changes of the pose, so that what is derived from it has a cheap key.
    pose_revision: u64,
    /// The pose for moving frames, in which what deforms has levels of detail.
    coarse_pose: Memo<Arrangement, MovingPose>,
    cutter: Cutter,
    subject: Memo<Arrangement, Arc<Subject>>,
    ground_grid: Memo<Arrangement, Arc<GroundGrid>>,
    colors: Memo<(Arrangement, Coloring), Arc<Colors>>,
    black_level: Memo<Arc<PartFilter>, f32>,
    environment: Memo<Option<Wrapping>, Arc<Environment>>,
}

/// The up axis and the part filter, which decide what a pose holds before anything moves.
type Arrangement = (Up, Arc<PartFilter>);

/// A pose, with the time and the rig poses that it was last moved to.
struct MovingPose {
    pose: Arc<Pose>,
    time: Option<f64>,
    rigs: Vec<Vec<PointPose>>,
}

impl MovingPose {
    /// Moves it to the state's time and rig poses, and returns whether it had to.
    fn follow(&mut self, stage: &Stage, state: &ViewState, is_animated: bool) -> bool {
        let is_stale = is_animated && self.time != Some(state.time) || self.rigs != state.rigs;
        if is_stale {
            Arc::make_mut(&mut self.pose).animate(stage, state, state.time);
            self.time = Some(state.time);
            self.rigs.clone_from(&state.rigs);
        }
        is_stale
    }
}

impl Evaluator {
    /// `jobs` runs the inspections and the cuts.
    pub fn new(stage: Stage, jobs: JobRunner) -> Self {
        let is_animated = stage.assets().any(Asset::is_animated);
        let hotspots = stage.main().hotspots.as_slice().into();
        Self {
            stage,
            is_animated,
            hotspots,
            jobs,
            caches: Mutex::default(),
            inspector: Mutex::default(),
        }
    }

    pub fn stage(&self) -> &Stage {
        &self.stage
    }

    pub(super) fn jobs(&self) -> &JobRunner {
        &self.jobs
    }

    /// Whether the pose depends on the time.
    pub fn is_animated(&self) -> bool {
        self.is_animated
    }

    pub fn evaluate(&self, state: &ViewState) -> DrawList {
        self.draw_list(state, self.pose(state))
    }

    /// Evaluates a moving frame, for which only a level of detail of each skinned mesh is deformed.
    pub fn evaluate_coarsely(&self, state: &ViewState) -> DrawList {
        // A wireframe, the flaws and a cut are there to show the triangles as they are.
        let shows_surface = matches!(state.shading, ShadingMode::Shaded | ShadingMode::Normals);
        let latest = self.latest_pose(state);
        if !shows_surface || state.clip_plane.is_some() || !latest.has_deformation_levels() {
            drop(latest);
            return self.evaluate(state);
        }
        let mut caches = lock(&self.caches);
        let copy = || MovingPose {
            pose: Arc::new(Pose::clone(&latest)),
            time: None,
            rigs: state.rigs.clone(),
        };
        let cached = caches.coarse_pose.get(self.arrangement(state), copy);
        if Arc::make_mut(&mut cached.pose).choose_levels(&state.view()) {
            cached.time = None;
        }
        cached.follow(&self.stage, state, self.is_animated);
        let pose = Arc::clone(&cached.pose);
        drop(caches);
        self.draw_list(state, pose)
    }

    fn draw_list(&self, state: &ViewState, pose: Arc<Pose>) -> DrawList {
        let mut flaws = None;
        if state.shows_flaws() {
            let inspection = self.measure(state, Thoroughness::Inspection).inspection;
            flaws = inspection.map(|inspection| Arc::clone(&inspection.flaws));
        }
        let has_grid = self.stage.is_model() && !state.is_plain;
        let ground_grid = has_grid.then(|| self.ground_grid(state));
        let key = (self.arrangement(state), state.coloring.clone());
        let colors = Arc::clone(lock(&self.caches).colors.get(key, || {
            let axes = self.stage.axes(state);
            Arc::new(Colors::of(&self.stage, &pose, axes, &state.coloring, &state.parts))
        }));
        DrawList {
            view: state.view(),
            up: self.stage.axes(state).up,
            pose,
            environment: self.environment(state),
            strip_layout: self.stage.main().strip_layout(state.viewport),
            hotspots: Arc::clone(&self.hotspots),
            shows_markers: !state.is_plain,
            section: state.clip_plane.map(|plane| self.section(state, plane)),
            flaws,
            ground_grid,
            colors,
            point_size: state.point_size.unwrap_or(1.0),
            shading: state.shading,
            black_level: if state.coloring.by.is_some() {
                0.0
            } else {
                self.black_level(&state.parts)
            },
            highlight: state.highlight.clone(),
        }
    }

    /// Returns the shown objects as they stand at the state's time.
    pub fn pose(&self, state: &ViewState) -> Arc<Pose> {
        let caches = &mut *lock(&self.caches);
        let cached = self.cached_pose(caches, state);
        let has_moved = cached.follow(&self.stage, state, self.is_animated);
        let pose = Arc::clone(&cached.pose);
        caches.pose_revision += u64::from(has_moved);
        pose
    }

    /// Returns the shown objects as they last stood, which spares deforming them.
    fn latest_pose(&self, state: &ViewState) -> Arc<Pose> {
        Arc::clone(&self.cached_pose(&mut lock(&self.caches), state).pose)
    }

    fn cached_pose<'a>(&self, caches: &'a mut Caches, state: &ViewState) -> &'a mut MovingPose {
        caches.pose.get(self.arrangement(state), || {
            caches.pose_revision += 1;
            let pose = Arc::new(Pose::at_rest(&self.stage, state));
            MovingPose { pose, time: None, rigs: state.rigs.clone() }
        })
    }

    /// Returns what the camera frames, which does not depend on the state's time.
    pub fn subject(&self, state: &ViewState) -> Arc<Subject> {
        if !self.stage.is_model() {
            // A world's rigs may have moved, and it is framed too seldom to need a cache.
            return Arc::new(Subject::whole(Arc::new(Pose::at_rest(&self.stage, state))));
        }
        let key = self.arrangement(state);
        if let Some(subject) = lock(&self.caches).subject.peek(&key) {
            return Arc::clone(subject);
        }
        // Posing takes the lock too, so the subject is found outside it.
        let subject = match self.stage.bulk(state) {
            _ if self.is_animated => Subject::of_animation(&self.stage, state),
            Some(bulk) => Subject::within(self.pose(state), bulk),
            None => Subject::whole(self.pose(state)),
        };
        Arc::clone(lock(&self.caches).subject.get(key, || Arc::new(subject)))
    }

    /// Returns a box around the meshes and clouds as they stand now, without far outliers.
    pub fn loose_bounds(&self, state: &ViewState) -> Bounds {
        let pose = self.pose(state);
        if self.stage.is_model() {
            self.subject(state).loose_bounds_of(&pose)
        } else {
            pose.loose_bounds()
        }
    }

    /// Returns the main asset's environment, wrapped as the state asks.
    pub fn environment(&self, state: &ViewState) -> Arc<Environment> {
        let wrapped = || {
            let mut environment = self.stage.main().environment.clone();
            if let Some(wrapping) = state.wrapping {
                environment.set_wrapping(wrapping);
            }
            Arc::new(environment)
        };
        Arc::clone(lock(&self.caches).environment.get(state.wrapping, wrapped))
    }

    /// Returns the latest measurements of what is shown, and starts a job if they are out of date.
    pub fn measure(&self, state: &ViewState, thoroughness: Thoroughness) -> Measurements {
        let query = Query {
            up: self.stage.axes(state).up,
            parts: Arc::clone(&state.parts),
            // Flaws are drawn where they were found, so while they show they follow an animation.
            time: state.shows_flaws().then_some(state.time),
            thoroughness,
        };
        let geometry = || self.pose(state).in_file_axes(&self.stage, state);
        lock(&self.inspector).measure(query, &self.stage, geometry, &self.jobs)
    }

    /// Counts the cut faces that have arrived from their jobs, so that a caller can tell a new one.
    pub fn section_revision(&self) -> u64 {
        lock(&self.caches).cutter.revision()
    }

    /// Whether the last draw list lacks the face of its cut, since a job is still making it.
    pub fn is_cutting(&self) -> bool {
        lock(&self.caches).cutter.is_running()
    }

    /// Cancels the inspection, if one is running. It starts again when it is next asked for.
    pub fn cancel_inspection(&self) {
        lock(&self.inspector).cancel();
    }

    fn section(&self, state: &ViewState, plane: Plane) -> Arc<Section> {
        let pose = self.pose(state);
        let pose_revision = lock(&self.caches).pose_revision;
        if let Some(section) = lock(&self.caches).cutter.finished(pose_revision, plane) {
            return section;
        }
        let scene_size = self.loose_bounds(state).size().max_element();
        // The beads of a print are no solid, and have no cut face.
        if self.stage.toolpath().is_some() {
            return Arc::new(Section::without_outline(scene_size, self.stage.axes(state), plane));
        }
        let cut = Cut { pose, pose_revision, plane, axes: self.stage.axes(state), scene_size };
        lock(&self.caches).cutter.section(cut, &self.jobs)
    }

    fn ground_grid(&self, state: &ViewState) -> Arc<GroundGrid> {
        let subject = self.subject(state);
        let grid = || {
            Arc::new(GroundGrid::under(&subject, self.stage.axes(state), self.stage.main().unit))
        };
        Arc::clone(lock(&self.caches).ground_grid.get(self.arrangement(state), grid))
    }

    /// Judges only what is shown, so that a black part can be seen on its own.
    fn black_level(&self, parts: &Arc<PartFilter>) -> f32 {
        let asset = self.stage.main();
        let level = || {
            let objects = asset.objects.iter().zip(&asset.darkness);
            let shown = objects.filter(|(object, _)| parts.shows_object(object));
            shown.map(|(_, &darkness)| darkness).sum::<Darkness>().black_level()
        };
        *lock(&self.caches).black_level.get(Arc::clone(parts), level)
    }

    fn arrangement(&self, state: &ViewState) -> Arrangement {
        (self.stage.axes(state).up, Arc::clone(&state.parts))
    }
}

/// A cache of one value, and the key that it was computed for.
struct Memo<K, V>(Option<(K, V)>);

impl<K: PartialEq, V> Memo<K, V> {
    fn peek(&self, key: &K) -> Option<&V> {
        self.0.as_ref().filter(|(cached, _)| cached == key).map(|(_, value)| value)
    }

    fn get(&mut self, key: K, compute: impl FnOnce() -> V) -> &mut V {
        // The old value goes first, so that two are never in memory at once.
        self.0.take_if(|(cached, _)| *cached != key);
        &mut self.0.get_or_insert_with(|| (key, compute())).1
    }
}

impl<K, V> Default for Memo<K, V> {
    fn default() -> Self {
        Self(None)
    }
}

#[cfg(test)]
mod tests {
    use glam::{Affine3A, DVec3, Vec3};

    use super::*;
    use crate::asset::{Content, Material, Motion, Node};
    use crate::geometry::{Axes, Shape};

    /// A unit cube at x = 2, on an arm that swings it round the Y axis by `spin` degrees a second.
    fn cube_on_an_arm(name: &str, spin: f32) -> Asset {
        let mut asset = Asset::model(Axes::default());
        let arm = asset.add_node(Node { motion: Motion::Spin(Vec3::Y * spin), ..Node::default() });
        let transform = Affine3A::from_translation(Vec3::X * 2.0);
        let cube =
            Content::Geometry { geometry: Shape::Box.geometry(), material: Material::default() };
        asset.add(name, Node { parent: Some(arm), transform, ..Node::default() }, cube);
        asset
    }

    fn is_cut(list: &DrawList) -> bool {
        !list.section.as_ref().unwrap().outline.is_empty()
    }

    #[test]
    fn the_cut_follows_the_time_and_the_filter_and_an_earlier_list_stays_as_it_was() {
        let stage = Stage::new(cube_on_an_arm("cube", 90.0));
        let evaluator = Evaluator::new(stage, JobRunner::default());
        let clip_plane = Some(Plane { axis: crate::geometry::Axis::X, value: 2.0 });
        let mut state = ViewState { clip_plane, ..ViewState::default() };
        let first = evaluator.evaluate(&state);
        assert!(is_cut(&first));

        state.time = 1.0;
        let turned = evaluator.evaluate(&state);
        assert!(!is_cut(&turned));
        assert!(turned.pose.bounds().centre().abs_diff_eq(Vec3::NEG_Z * 2.0, 1e-5));
        assert!(first.pose.bounds().centre().abs_diff_eq(Vec3::X * 2.0, 1e-5));

        state.time = 4.0;
        assert!(is_cut(&evaluator.evaluate(&state)));
        Arc::make_mut(&mut state.parts).hidden.insert("cube".into());
        assert!(!is_cut(&evaluator.evaluate(&state)));
    }

    #[test]
    fn assets_far_from_zero_keep_their_places_beside_each_other() {
        let mut stage = Stage::new(Asset::model(Axes { origin: DVec3::X * 1e9, up: Up::Y }));
        stage.add(cube_on_an_arm("left", 0.0), DVec3::X * 1e9);
        stage.add(cube_on_an_arm("right", 0.0), DVec3::X * (1e9 + 1.25));
        let evaluator = Evaluator::new(stage, JobRunner::default());
        let state = ViewState::default();
        let bounds = evaluator.pose(&state).bounds();
        assert_eq!([bounds.min.x, bounds.max.x], [1.5, 3.75]);
        let measured = evaluator.measure(&state, Thoroughness::Inspection);
        assert_eq!(measured.extent.map(|it| it.max.x - it.min.x), Some(2.25));
        assert_eq!(measured.parts, 2);
    }
}
