//! Checks a rig's entries one by one, and adds what shows them to the scene.

use std::collections::HashMap;
use std::ops::Range;

use glam::{Affine3A, Vec2, Vec3, vec2};
use toml::Spanned;

use super::{JointTable, LinkTable, MAX_PARTS, PointTable, parts};
use crate::asset::rig::{Joint, Link, Reach, Rig, RigPoint};
use crate::asset::{Asset, Material, Node, Object};
use crate::color::Rgb;
use crate::import::Diagnostic;
use crate::import::scene_file::document::Document;
use crate::import::scene_file::spelling;
use crate::import::scene_file::values::{Color, Number};
use crate::text::printable;

const POINT_SIZE: f32 = 0.2;
const TERRAIN_COLOR: Rgb = Rgb::hex(0x6fbf73);

pub struct Builder<'a> {
    rig: Rig,
    /// For whatever has none of its own.
    color: Rgb,
    names: HashMap<String, usize>,
    scene: &'a mut Asset,
    document: Document<'a>,
}

impl<'a> Builder<'a> {
    pub fn new(
        rig: Rig,
        color: Option<Color>,
        scene: &'a mut Asset,
        document: Document<'a>,
    ) -> Self {
        let color = color.map_or(Material::default().color, |color| color.0);
        Self { rig, color, names: HashMap::new(), scene, document }
    }

    pub fn finish(self) {
        if !self.rig.points.is_empty() {
            let nodes = &mut self.scene.nodes;
            self.rig.place_nodes(&self.rig.initial_pose(), |node, transform| {
                nodes[node.0].transform = transform
            });
            self.scene.rigs.push(self.rig);
        }
    }

    pub fn point(&mut self, table: &Spanned<PointTable>) -> Result<(), Diagnostic> {
        self.make_room(table.span(), 1, "points", |rig| rig.points.len())?;
        let PointTable { name, position, size, color, pinned, wheel, .. } = table.get_ref();
        let (index, size) = (self.rig.points.len(), size.map_or(POINT_SIZE, |size| size.0));
        if *wheel && size == 0.0 {
            return Err(self.document.problem(table.span(), "a wheel needs a `size` above 0"));
        }
        if let Some(name) = name
            && self.names.insert(printable(name.get_ref()), index).is_some()
        {
            return Err(self.document.problem(name.span(), "another point has this name"));
        }
        let name = name.as_ref().map_or("point".to_owned(), |name| printable(name.get_ref()));
        self.add_point(name, position.0, size, *wheel, *color).is_pinned = *pinned;
        Ok(())
    }

    pub fn reach(&mut self, tip: usize, table: &PointTable) -> Result<(), Diagnostic> {
        let Some(name) = &table.reaches else { return Ok(()) };
        let target = self.find(name)?;
        let cause = if target == tip {
            "a point cannot reach for itself"
        } else if table.pinned {
            "a pinned point cannot reach"
        } else if self.rig.reach.replace(Reach { tip, target }).is_some() {
            "only one point of a rig reaches; give this arm a [[rig]] of its own"
        } else {
            return Ok(());
        };
        Err(self.document.problem(name.span(), cause))
    }

    pub fn link(&mut self, table: &Spanned<LinkTable>) -> Result<(), Diagnostic> {
        let LinkTable { between, length, segments, thickness, color } = table.get_ref();
        let [first, last] = self.find_all(between, "expected the names of two points")?;
        let segments = segments.map_or(1, |count| count.0 as usize);
        self.make_room(table.span(), segments, "links", |rig| rig.links.len())?;
        self.make_room(table.span(), segments - 1, "points", |rig| rig.points.len())?;

        let [from, to] = [first, last].map(|end| self.rig.points[end].position);
        let length = length.map_or(from.distance(to), |length| length.0);
        if length == 0.0 {
            let cause = "these points start at the same place, so the link needs a `length`";
            return Err(self.document.problem(between.span(), cause));
        }
        let name = format!("{}-{}", self.rig.points[first].name, self.rig.points[last].name);
        let thickness = thickness.map(|thickness| thickness.0);
        let content = parts::link(thickness, color.map_or(self.color, |color| color.0));
        let mut previous = first;
        for segment in 1..=segments {
            let next = if segment == segments { last } else { self.rig.points.len() };
            if next != last {
                let position = along_slack(from, to, length, segment as f32 / segments as f32);
                let size = thickness.unwrap_or(0.0);
                self.add_point(format!("{name} {segment}"), position, size, false, *color);
            }
            let node = self.scene.add(name.as_str(), Node::default(), content.clone());
            let length = length / segments as f32;
            self.rig.links.push(Link { ends: [previous, next], length, thickness, node });
            previous = next;
        }
        Ok(())
    }

    pub fn joint(&mut self, table: &Spanned<JointTable>) -> Result<(), Diagnostic> {
        self.make_room(table.span(), 1, "joints", |rig| rig.joints.len())?;
        let JointTable { between, angle } = table.get_ref();
        let expected = "expected the names of three points, with the joint in the middle";
        let [first, middle, last] = self.find_all(between, expected)?;
        let length_to = |end: usize| {
            let mut links = self.rig.links.iter();
            let link = links.find(|link| link.ends == [end, middle] || link.ends == [middle, end]);
            link.map(|link| link.length).ok_or_else(|| {
                let [end, middle] = [end, middle].map(|point| &self.rig.points[point].name);
                let cause = format!("no single link joins `{end}` and `{middle}`");
                self.document.problem(between.span(), cause)
            })
        };
        let lengths = [length_to(first)?, length_to(last)?];
        let degrees = match angle.get_ref()[..] {
            [least, most] if least.0 <= most.0 => [least.0, most.0],
            _ => return Err(self.document.problem(angle.span(), "expected [lowest, highest]")),
        };
        self.rig.joints.push(Joint::new([first, last], lengths, degrees));
        Ok(())
    }

    pub fn terrain(
        &mut self,
        corners: &Spanned<Vec<Spanned<Vec<Number>>>>,
        color: Option<Color>,
    ) -> Result<(), Diagnostic> {
        let count = corners.get_ref().len();
        self.make_room(corners.span(), count, "corners of terrain", |rig| rig.terrain.len())?;
        let Some(first_point) = self.rig.points.first().filter(|_| count >= 2) else {
            let cause = "terrain needs two or more corners, and a rig with `points`";
            return Err(self.document.problem(corners.span(), cause));
        };
        for corner in corners.get_ref() {
            let refuse = |cause| Err(self.document.problem(corner.span(), cause));
            let [x, y] = corner.get_ref()[..] else {
                return refuse("expected two numbers: [x, y]");
            };
            if self.rig.terrain.last().is_some_and(|last| last.x >= x.0) {
                return refuse("each corner lies to the right of the one before");
            }
            self.rig.terrain.push(vec2(x.0, y.0));
        }
        let lowest = self.rig.terrain.iter().copied().fold(Vec2::MAX, Vec2::min).y;
        let base = self.scene.environment.ground.map_or(lowest, |ground| ground.height.min(lowest));
        let transform = Affine3A::from_translation(Vec3::Z * first_point.position.z);
        let color = color.map_or(TERRAIN_COLOR, |color| color.0);
        for content in parts::terrain(&self.rig.terrain, base, color) {
            self.scene.add("terrain", Node { transform, ..Node::default() }, content);
        }
        Ok(())
    }

    fn add_point(
        &mut self,
        name: String,
        position: Vec3,
        size: f32,
        is_wheel: bool,
        color: Option<Color>,
    ) -> &mut RigPoint {
        let color = color.map_or(self.color, |color| color.0);
        let node = self.scene.add_node(Node::default());
        let show = |content| Object::new(name.as_str(), node, content);
        if is_wheel {
            self.scene.objects.extend(parts::wheel(color).map(show));
        } else if size > 0.0 {
            self.scene.objects.push(show(parts::ball(color)));
        }
        let point = RigPoint { name, position, size, is_pinned: false, is_wheel, node };
        self.rig.points.push_mut(point)
    }

    fn find(&self, name: &Spanned<String>) -> Result<usize, Diagnostic> {
        let word = printable(name.get_ref());
        self.names.get(&word).copied().ok_or_else(|| {
            let names = self.rig.points.iter().map(|point| point.name.as_str());
            let known = names.filter(|&name| self.names.contains_key(name));
            let cause = if self.names.is_empty() {
                "no point of this rig has a `name`".to_owned()
            } else {
                spelling::unknown("point", &word, known)
            };
            self.document.problem(name.span(), cause)
        })
    }

    /// So many points, all different.
    fn find_all<const COUNT: usize>(
        &self,
        names: &Spanned<Vec<Spanned<String>>>,
        expected: &str,
    ) -> Result<[usize; COUNT], Diagnostic> {
        let mut points = Vec::new();
        for name in names.get_ref() {
            let point = self.find(name)?;
            if points.contains(&point) {
                return Err(self.document.problem(name.span(), "this point is named twice"));
            }
            points.push(point);
        }
        points.try_into().map_err(|_| self.document.problem(names.span(), expected))
    }

    fn make_room(
        &self,
        span: Range<usize>,
        more: usize,
        kind: &str,
        count: impl Fn(&Rig) -> usize,
    ) -> Result<(), Diagnostic> {
        let present: usize = self.scene.rigs.iter().chain([&self.rig]).map(count).sum();
        if present + more > MAX_PARTS as usize {
            let cause = format!("past the limit of {MAX_PARTS} {kind} in a scene's rigs");
            return Err(self.document.problem(span, cause));
        }
        Ok(())
    }
}

/// The place a `share` of the way along a rope, whose slack hangs in a V.
fn along_slack(from: Vec3, to: Vec3, length: f32, share: f32) -> Vec3 {
    let down = Vec3::NEG_Y.reject_from_normalized((to - from).normalize_or_zero());
    let slack = (length * length - from.distance_squared(to)).max(0.0).sqrt();
    from.lerp(to, share) + down.normalize_or(Vec3::X) * slack * share.min(1.0 - share)
}
