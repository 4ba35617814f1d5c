//! Picks spots on the surface, and measures between two of them.
//!
//! Picks run in jobs, since the first one on a large model has to build its BVH.

use std::collections::VecDeque;
use std::sync::Arc;
use std::time::Duration;

use glam::{Vec2, Vec3, vec2};

use super::Readout;
use super::circle_finder::CircleFinder;
use super::tool::{Activity, Tool, ToolContext};
use crate::analysis::{Circle, Feature, Hit, Plane, Snap};
use crate::asset::Mode;
use crate::camera::{Camera, Viewport};
use crate::geometry::Axes;
use crate::job::{BRIEF_WAIT, Job};
use crate::view::{PartFilter, SceneView, ViewState};

/// How exactly the crosshair was placed.
#[derive(Clone, Copy, Debug, Default)]
pub enum Precision {
    #[default]
    Cell,
    Pixel,
}

impl Precision {
    /// Returns the columns within which the crosshair snaps: a little over a row, or a few pixels.
    fn snap_radius(self) -> f32 {
        match self {
            Self::Cell => 2.5,
            Self::Pixel => 0.75,
        }
    }
}

#[derive(Default)]
pub struct Crosshair {
    pub is_open: bool,
    /// The position in cells.
    pub at: Vec2,
    precision: Precision,
    pub hit: Option<Hit>,
    pub marks: [Option<Hit>; 2],
    /// The normal of the face under the crosshair, and those of the faces that are marked.
    normal: Option<Vec3>,
    marked_normals: [Option<Vec3>; 2],
    /// The marks are in the world of these axes, which a reload may change.
    axes: Axes,
    circles: CircleFinder,
    /// The round edge that the crosshair is in or on.
    circle: Option<Circle>,
    centre: Option<Hit>,
    /// The name of the part that the hit lies on. A cut face has none.
    part: Option<Arc<str>>,
    /// The name and the value of each field at the hit.
    values: Vec<(Arc<str>, String)>,
    picked_for: Option<PickInputs>,
    picking: Option<Job<Picked>>,
    /// What the user has asked for at which places, in order. Each waits for its pick.
    requests: VecDeque<(Vec2, Request)>,
}

/// A hit, the name of its part, and its fields.
type Picked = (Option<Hit>, Option<Vec3>, Option<Arc<str>>, Vec<(Arc<str>, String)>);
/// A line of the readout has this many fields, and there are at most two such lines.
const FIELDS_PER_LINE: usize = 3;

/// Tab waits this long for the search for round edges.
const CIRCLE_WAIT: Duration = Duration::from_secs(1);

/// Faces are parallel if the sine of their angle is less than this, which is a tenth of a degree.
const PARALLEL: f32 = 0.00175;

#[derive(Clone, Copy)]
enum Request {
    Mark,
    Centre,
    /// The crosshair opens and marks the place, if there is something there.
    Open,
}

/// Everything that a pick depends on. It is repeated only when one of these changes.
#[derive(PartialEq)]
struct PickInputs {
    at: Vec2,
    snap: Snap,
    camera: Camera,
    viewport: Viewport,
    time: f64,
    clip_plane: Option<Plane>,
    section_revision: u64,
    parts: Arc<PartFilter>,
    field: Option<Arc<str>>,
}

impl Crosshair {
    pub fn toggle(&mut self, ToolContext { view, .. }: &mut ToolContext) {
        view.pause();
        *self = Self { is_open: !self.is_open, at: middle(view), ..Self::default() };
    }

    pub fn step(&mut self, _: &mut ToolContext, cols: f32, rows: f32) {
        self.at += vec2(cols, rows);
        self.precision = Precision::Cell;
    }

    pub fn visit_circle(&mut self, context: &mut ToolContext, way: isize) {
        self.circles.update(context, CIRCLE_WAIT);
        match self.circles.visit_next(context.view, way) {
            Some(at) => self.at = at,
            None => *context.notice = Some("No round edge is in sight".into()),
        }
    }

    pub fn mark(&mut self, context: &mut ToolContext) {
        self.request(context, Request::Mark);
    }

    /// Goes to a place in the picture, and marks it.
    pub fn click(&mut self, context: &mut ToolContext, at: Vec2, precision: Precision) {
        (self.at, self.precision) = (at, precision);
        if self.is_open {
            context.view.pause();
        }
        self.request(context, if self.is_open { Request::Mark } else { Request::Open });
    }

    /// Makes the spot under the crosshair the orbit's centre.
    pub fn centre(&mut self, context: &mut ToolContext) {
        self.request(context, Request::Centre);
    }

    /// Returns the first mark and the second, for which the crosshair stands in until it is set.
    pub fn ends(&self) -> Option<[Hit; 2]> {
        Some([self.marks[0]?, self.marks[1].or(self.target())?])
    }

    /// Returns what a mark would be put on: the centre of a circle that is aimed at, or what is hit.
    pub fn target(&self) -> Option<Hit> {
        self.centre.or(self.hit)
    }

    fn find_circle(&mut self, at: Vec2, view: &SceneView) {
        self.circle = self.circles.under(at, self.hit.map(|hit| hit.point), view);
        let is_aimed_at = |point: &Vec3| {
            view.state
                .view()
                .project(*point)
                .is_some_and(|it| it.at.distance(at) <= self.precision.snap_radius() / 3.0)
        };
        let centre = self.circle.map(|circle| circle.centre).filter(is_aimed_at);
        self.centre = centre.map(|point| Hit { point, object: None, feature: Feature::Centre });
    }

    fn request(&mut self, context: &mut ToolContext, request: Request) {
        self.requests.push_back((clamped(self.at, context.view), request));
        self.catch_up(context);
    }

    /// Picks for each request and then for the crosshair itself, as far as the jobs have come.
    /// Returns whether a pick has arrived.
    fn catch_up(&mut self, context: &mut ToolContext) -> bool {
        self.at = clamped(self.at, context.view);
        let mut has_news = self.collect(Duration::ZERO);
        has_news |= self.is_open && self.circles.update(context, Duration::ZERO);
        while self.picking.is_none() && (self.is_open || !self.requests.is_empty()) {
            let next = self.requests.front().copied();
            let inputs = self.inputs(next, context.view);
            // A pick that is a little old serves a request, or one on a moving model would never end.
            let is_moving = context.view.is_in_motion();
            let serves = |old: &PickInputs| {
                is_moving && next.is_some() && (old.at, old.snap) == (inputs.at, inputs.snap)
            };
            if !self
                .picked_for
                .as_ref()
                .is_some_and(|old| *old == inputs || has_news && serves(old))
            {
                let (list, at, snap) = (context.view.draw_list(), inputs.at, inputs.snap);
                if !is_moving && list.section.is_some() && context.view.evaluator.is_cutting() {
                    break;
                }
                self.picking = Some(context.jobs.spawn(move |_| {
                    let hit = list.pick(at, snap);
                    let values = hit.map_or_else(Vec::new, |hit| list.values_at(hit));
                    (
                        hit,
                        hit.and_then(|hit| list.normal_under(at, hit)),
                        hit.and_then(|hit| list.part_of(hit)),
                        values,
                    )
                }));
                self.picked_for = Some(inputs);
                has_news |= self.collect(BRIEF_WAIT);
            } else if let Some((at, request)) = self.requests.pop_front() {
                self.fulfil(at, request, context.view);
            } else {
                break;
            }
        }
        if self.picking.is_none() {
            self.find_circle(self.at, context.view);
        }
        has_news
    }

    fn collect(&mut self, timeout: Duration) -> bool {
        let Some(picked) = self.picking.as_ref().and_then(|job| job.wait(timeout)) else {
            return false;
        };
        (self.hit, self.normal, self.part, self.values) = picked;
        self.picking = None;
        true
    }

    fn inputs(&self, request: Option<(Vec2, Request)>, view: &SceneView) -> PickInputs {
        let ViewState { camera, viewport, time, clip_plane, .. } = view.state;
        let from = match self.marks {
            [Some(first), None] => Some(first.point),
            _ => None,
        };
        let snap = match request {
            Some((_, Request::Open)) if !self.is_open => Snap::NONE,
            _ => Snap { radius: self.precision.snap_radius(), from },
        };
        PickInputs {
            at: request.map_or(self.at, |(at, _)| at),
            snap,
            camera,
            viewport,
            time,
            clip_plane,
            section_revision: view.evaluator.section_revision(),
            parts: Arc::clone(&view.state.parts),
            field: view.state.coloring.by.clone(),
        }
    }

    fn fulfil(&mut self, at: Vec2, request: Request, view: &mut SceneView) {
        self.find_circle(at, view);
        self.axes = view.axes();
        match (request, self.target()) {
            (Request::Open, Some(_)) => {
                view.pause();
                self.is_open = true;
                self.requests.push_front((at, Request::Mark));
            }
            (Request::Mark, hit) => {
                let normal = self.normal.filter(|_| self.centre.is_none());
                (self.marks, self.marked_normals) = match self.marks {
                    [first @ Some(_), None] => ([first, hit], [self.marked_normals[0], normal]),
                    _ => ([hit, None], [normal, None]),
                };
            }
            (Request::Centre, Some(hit)) if view.navigation.mode() == Mode::Orbit => {
                let seen = view.state.view();
                // The spot stays at its own depth, so that it keeps its size.
                view.state.camera.distance = seen.divisor((hit.point - seen.eye).dot(seen.forward));
                view.state.camera.pivot = hit.point;
                view.navigation.has_chosen_pivot = true;
                self.at = middle(view);
            }
            (Request::Open | Request::Centre, _) => {}
        }
    }
}

impl Tool for Crosshair {
    fn is_open(&self, _: &SceneView) -> bool {
        self.is_open
    }

    fn close(&mut self, _: &mut ToolContext) {
        *self = Self::default();
    }

    fn activity(&self) -> Option<Activity> {
        self.is_open.then_some(Activity::Aiming)
    }

    fn update(&mut self, context: &mut ToolContext) -> bool {
        self.catch_up(context)
    }

    fn after_reload(&mut self, context: &mut ToolContext) {
        let axes = context.view.axes();
        let kept = |hit: Hit| Hit {
            point: axes.to_world(self.axes.to_file(hit.point)),
            object: None,
            ..hit
        };
        *self = Self {
            is_open: self.is_open,
            at: self.at,
            marks: self.marks.map(|mark| mark.map(kept)),
            marked_normals: self.marked_normals,
            axes,
            ..Self::default()
        };
    }

    fn report(&self, view: &SceneView, readout: &mut Readout) {
        let axes = view.axes();
        if let Some(circle) = self.circle {
            match circle.is_whole() {
                true => readout.label("diameter").length(f64::from(circle.radius) * 2.0),
                false => readout.label("radius").length(circle.radius.into()),
            };
            readout.label("centre").components("", axes.to_file(circle.centre)).end();
        }
        match self.hit {
            _ if self.centre.is_some() => {}
            None if self.circle.is_some() => {}
            Some(hit) => {
                let relation = match hit.feature {
                    Feature::Surface | Feature::Line | Feature::Centre => "on",
                    Feature::Outline => "edge of",
                    Feature::Vertex => "vertex of",
                };
                readout.components("", axes.to_file(hit.point));
                readout.label(relation).value(self.part.as_deref().unwrap_or("cut face")).end();
                for line in self.values.chunks(FIELDS_PER_LINE).take(2) {
                    line.iter()
                        .fold(&mut *readout, |it, (name, value)| it.label(name).value(value))
                        .end();
                }
            }
            None if self.picking.is_some() => readout.label("looking").end(),
            None => readout.label("nothing under the crosshair").end(),
        }
        if let Some([from, to]) = self.ends() {
            let span = axes.to_file(to.point) - axes.to_file(from.point);
            readout.label("distance").length(span.length()).components("d", span).end();
            let second = if self.marks[1].is_some() {
                self.marked_normals[1]
            } else {
                self.normal.filter(|_| self.centre.is_none())
            };
            if let (Some(one), Some(other)) = (self.marked_normals[0], second) {
                let apart = one.dot(to.point - from.point).abs();
                if one.cross(other).length() > PARALLEL {
                    let degrees = 180.0 - one.angle_between(other).to_degrees();
                    readout
                        .label("the faces meet at")
                        .answer(format_args!("{degrees:.1} degrees"))
                        .end();
                } else if apart > view.navigation.steering.scene_size * 1e-4 {
                    readout.label("parallel faces").length(apart.into()).label("apart").end();
                }
            }
        }
    }
}

fn clamped(at: Vec2, view: &SceneView) -> Vec2 {
    at.min(view.state.viewport.size() - 0.5).max(Vec2::splat(0.5))
}

fn middle(view: &SceneView) -> Vec2 {
    (view.state.viewport.size() / 2.0).floor() + 0.5
}
