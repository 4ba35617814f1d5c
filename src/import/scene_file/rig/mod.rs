//! Reads a `[[rig]]` table: points, the links and joints between them, and terrain. Each entry is
//! checked in turn, and gets the objects that show it.

use std::collections::HashMap;
use std::f32::consts::FRAC_PI_2;
use std::ops::Range;
use std::sync::LazyLock;

use glam::{Affine3A, Quat, Vec2, Vec3, vec2};
use serde::Deserialize;
use toml::Spanned;

use super::document::{Document, unknown_word};
use super::values::{Color, Count, Key, Number, Positive, Vector, Within};
use crate::asset::rig::{AngleLimit, IkGoal, Link, Rig, RigPoint};
use crate::asset::{Asset, Content, Material, Node, Object, Shading};
use crate::color::Rgb;
use crate::geometry::{Mesh, Shape, SharedGeometry};
use crate::import::diagnostic::Diagnostic;
use crate::text::printable;

/// The default gravity is the Earth's, in metres a second squared.
const GRAVITY: f32 = 9.8;
/// The default coefficient of friction, about that of rubber on a road.
const FRICTION: f32 = 0.6;
/// The most points, links, joints or corners of terrain in all of a scene's rigs. Every step of the
/// simulation visits them all, so it bounds that step's cost.
const MAX_ELEMENTS: u32 = 2000;

type Length = Within<0, 1_000_000_000>;

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields, expecting = "a [[rig]] table")]
pub struct RigTable {
    gravity: Option<Within<0, 1_000_000>>,
    friction: Option<Within<0, 10>>,
    color: Option<Color>,
    points: Vec<Spanned<PointTable>>,
    links: Vec<Spanned<LinkTable>>,
    joints: Vec<Spanned<JointTable>>,
    terrain: Key<Vec<Spanned<Vec<Number>>>>,
    terrain_color: Option<Color>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields, expecting = "a point's table")]
struct PointTable {
    name: Key<String>,
    position: Vector,
    size: Option<Length>,
    color: Option<Color>,
    pinned: bool,
    wheel: bool,
    reaches: Key<String>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a link's table")]
struct LinkTable {
    between: Spanned<Vec<Spanned<String>>>,
    length: Option<Positive>,
    segments: Option<Count<MAX_ELEMENTS>>,
    thickness: Option<Positive>,
    color: Option<Color>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a joint's table")]
struct JointTable {
    between: Spanned<Vec<Spanned<String>>>,
    angle: Spanned<Vec<Within<0, 180>>>,
}

impl RigTable {
    pub fn add_to(self, asset: &mut Asset, document: Document) -> Result<(), Diagnostic> {
        let rig = Rig {
            gravity: self.gravity.map_or(GRAVITY, |gravity| gravity.0),
            friction: self.friction.map_or(FRICTION, |friction| friction.0),
            ..Rig::default()
        };
        let mut builder = RigBuilder::new(rig, self.color, asset, document);
        for point in &self.points {
            builder.point(point)?;
        }
        for (tip, point) in self.points.iter().enumerate() {
            builder.reach(tip, point.get_ref())?;
        }
        for link in &self.links {
            builder.link(link)?;
        }
        for joint in &self.joints {
            builder.joint(joint)?;
        }
        if let Some(corners) = &self.terrain {
            builder.terrain(corners, self.terrain_color)?;
        }
        builder.finish();
        Ok(())
    }
}

/// The default diameter of a point, as `docs/scenes.md` gives it.
const POINT_SIZE: f32 = 0.2;
const TERRAIN_COLOR: Rgb = Rgb::hex(0x6fbf73);

struct RigBuilder<'a> {
    rig: Rig,
    /// The colour of each point or link that has none of its own.
    color: Rgb,
    names: HashMap<String, usize>,
    asset: &'a mut Asset,
    document: Document<'a>,
}

impl<'a> RigBuilder<'a> {
    fn new(rig: Rig, color: Option<Color>, asset: &'a mut Asset, document: Document<'a>) -> Self {
        let color = color.map_or(Material::default().color, |color| color.0);
        Self { rig, color, names: HashMap::new(), asset, document }
    }

    fn finish(self) {
        if !self.rig.points.is_empty() {
            let nodes = &mut self.asset.nodes;
            self.rig.place_nodes(&self.rig.initial_pose(), |node, transform| {
                nodes[node.0].transform = transform
            });
            self.asset.rigs.push(self.rig);
        }
    }

    fn point(&mut self, table: &Spanned<PointTable>) -> Result<(), Diagnostic> {
        self.check_limit(table.span(), 1, "points", |rig| rig.points.len())?;
        let PointTable { name, position, size, color, pinned, wheel, .. } = table.get_ref();
        let index = self.rig.points.len();
        let size = size.map_or(POINT_SIZE, |size| size.0);
        if *wheel && size == 0.0 {
            return Err(self.document.diagnostic(table.span(), "a wheel needs a `size` above 0"));
        }
        if let Some(name) = name {
            let key = printable(name.get_ref());
            if self.names.contains_key(&key) {
                return Err(self.document.diagnostic(name.span(), "another point has this name"));
            }
            self.names.insert(key, index);
        }
        let name = name.as_ref().map_or("point".to_owned(), |name| printable(name.get_ref()));
        self.add_point(name, position.0, size, *wheel, *color).is_pinned = *pinned;
        Ok(())
    }

    fn reach(&mut self, tip: usize, table: &PointTable) -> Result<(), Diagnostic> {
        let Some(name) = &table.reaches else { return Ok(()) };
        let target = self.find(name)?;
        let cause = if target == tip {
            "a point cannot reach for itself"
        } else if table.pinned {
            "a pinned point cannot reach"
        } else if self.rig.reach.is_some() {
            "only one point of a rig reaches; give this arm a [[rig]] of its own"
        } else {
            self.rig.reach = Some(IkGoal { tip, target });
            return Ok(());
        };
        Err(self.document.diagnostic(name.span(), cause))
    }

    fn link(&mut self, table: &Spanned<LinkTable>) -> Result<(), Diagnostic> {
        let LinkTable { between, length, segments, thickness, color } = table.get_ref();
        let [first, last] = self.find_all(between, "expected the names of two points")?;
        let segments = segments.map_or(1, |count| count.0 as usize);
        self.check_limit(table.span(), segments, "links", |rig| rig.links.len())?;
        self.check_limit(table.span(), segments - 1, "points", |rig| rig.points.len())?;

        let [from, to] = [first, last].map(|end| self.rig.points[end].position);
        let length = length.map_or(from.distance(to), |length| length.0);
        if length == 0.0 {
            let cause = "these points start at the same place, so the link needs a `length`";
            return Err(self.document.diagnostic(between.span(), cause));
        }
        let name = format!("{}-{}", self.rig.points[first].name, self.rig.points[last].name);
        let thickness = thickness.map(|thickness| thickness.0);
        let content = link_content(thickness, color.map_or(self.color, |color| color.0));
        let mut previous = first;
        for segment in 1..=segments {
            let next = if segment == segments { last } else { self.rig.points.len() };
            if next != last {
                let position = along_slack(from, to, length, segment as f32 / segments as f32);
                let size = thickness.unwrap_or(0.0);
                self.add_point(format!("{name} {segment}"), position, size, false, *color);
            }
            let node = self.asset.add(name.as_str(), Node::default(), content.clone());
            let length = length / segments as f32;
            self.rig.links.push(Link { ends: [previous, next], length, thickness, node });
            previous = next;
        }
        Ok(())
    }

    fn joint(&mut self, table: &Spanned<JointTable>) -> Result<(), Diagnostic> {
        self.check_limit(table.span(), 1, "joints", |rig| rig.joints.len())?;
        let JointTable { between, angle } = table.get_ref();
        let expected = "expected the names of three points, with the joint in the middle";
        let [first, middle, last] = self.find_all(between, expected)?;
        let length_to = |end: usize| {
            let mut links = self.rig.links.iter();
            let link = links.find(|link| link.ends == [end, middle] || link.ends == [middle, end]);
            link.map(|link| link.length).ok_or_else(|| {
                let [end, middle] = [end, middle].map(|point| &self.rig.points[point].name);
                let cause = format!("no single link joins `{end}` and `{middle}`");
                self.document.diagnostic(between.span(), cause)
            })
        };
        let lengths = [length_to(first)?, length_to(last)?];
        let degrees = match angle.get_ref()[..] {
            [least, most] if least.0 <= most.0 => [least.0, most.0],
            _ => return Err(self.document.diagnostic(angle.span(), "expected [lowest, highest]")),
        };
        self.rig.joints.push(AngleLimit::new([first, last], lengths, degrees));
        Ok(())
    }

    fn terrain(
        &mut self,
        corners: &Spanned<Vec<Spanned<Vec<Number>>>>,
        color: Option<Color>,
    ) -> Result<(), Diagnostic> {
        let count = corners.get_ref().len();
        self.check_limit(corners.span(), count, "corners of terrain", |rig| rig.terrain.len())?;
        if count < 2 || self.rig.points.is_empty() {
            let cause = "terrain needs two or more corners, and a rig with `points`";
            return Err(self.document.diagnostic(corners.span(), cause));
        }
        for corner in corners.get_ref() {
            let refuse = |cause| Err(self.document.diagnostic(corner.span(), cause));
            let [x, y] = corner.get_ref()[..] else {
                return refuse("expected two numbers: [x, y]");
            };
            if self.rig.terrain.last().is_some_and(|last| last.x >= x.0) {
                return refuse("each corner lies to the right of the one before");
            }
            self.rig.terrain.push(vec2(x.0, y.0));
        }
        let lowest = self.rig.terrain.iter().copied().fold(Vec2::MAX, Vec2::min).y;
        let base = self.asset.environment.ground.map_or(lowest, |ground| ground.height.min(lowest));
        let transform = Affine3A::from_translation(Vec3::Z * self.rig.points[0].position.z);
        let color = color.map_or(TERRAIN_COLOR, |color| color.0);
        for content in terrain_content(&self.rig.terrain, base, color) {
            self.asset.add("terrain", Node { transform, ..Node::default() }, content);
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
        let node = self.asset.add_node(Node::default());
        let show = |content| Object::new(name.as_str(), node, content);
        if is_wheel {
            self.asset.objects.extend(wheel_content(color).map(show));
        } else if size > 0.0 {
            self.asset.objects.push(show(ball_content(color)));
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
                unknown_word("point", &word, known)
            };
            self.document.diagnostic(name.span(), cause)
        })
    }

    /// Finds exactly `COUNT` different points by their names.
    fn find_all<const COUNT: usize>(
        &self,
        names: &Spanned<Vec<Spanned<String>>>,
        expected: &str,
    ) -> Result<[usize; COUNT], Diagnostic> {
        let mut points = Vec::new();
        for name in names.get_ref() {
            let point = self.find(name)?;
            if points.contains(&point) {
                return Err(self.document.diagnostic(name.span(), "this point is named twice"));
            }
            points.push(point);
        }
        points.try_into().map_err(|_| self.document.diagnostic(names.span(), expected))
    }

    fn check_limit(
        &self,
        span: Range<usize>,
        more: usize,
        kind: &str,
        count: impl Fn(&Rig) -> usize,
    ) -> Result<(), Diagnostic> {
        let present: usize = self.asset.rigs.iter().chain([&self.rig]).map(count).sum();
        if present + more > MAX_ELEMENTS as usize {
            let cause = format!("past the limit of {MAX_ELEMENTS} {kind} in a scene's rigs");
            return Err(self.document.diagnostic(span, cause));
        }
        Ok(())
    }
}

/// Returns the position a `fraction` of the way along a rope whose slack hangs in a V.
fn along_slack(from: Vec3, to: Vec3, length: f32, fraction: f32) -> Vec3 {
    let down = Vec3::NEG_Y.reject_from_normalized((to - from).normalize_or_zero());
    let slack = (length * length - from.distance_squared(to)).max(0.0).sqrt();
    from.lerp(to, fraction) + down.normalize_or(Vec3::X) * slack * fraction.min(1.0 - fraction)
}

/// How far the unit torus is shrunk along its normals to look like a tyre, a matter of taste.
const TYRE_INSET: f32 = 0.065;

fn solid(shape: Shape, color: Rgb) -> Content {
    Content::Geometry { geometry: shape.geometry(), material: Material::colored(color) }
}

fn line(points: impl IntoIterator<Item = Vec3>, color: Rgb) -> Content {
    Content::polyline(points.into_iter().collect(), color)
}

fn ball_content(color: Rgb) -> Content {
    solid(Shape::Sphere, color)
}

/// Makes a tyre that faces along Z, and a spoke that shows it turn.
fn wheel_content(color: Rgb) -> [Content; 2] {
    static TYRE: LazyLock<SharedGeometry> = LazyLock::new(|| {
        let torus = Shape::Torus.geometry();
        let upright = Quat::from_rotation_x(FRAC_PI_2);
        let slim = |(&position, &normal): (&Vec3, &Vec3)| {
            upright * (position - normal * TYRE_INSET) / (1.0 - 2.0 * TYRE_INSET)
        };
        let positions = torus.positions().iter().zip(torus.normals()).map(slim).collect();
        let normals = torus.normals().iter().map(|&normal| upright * normal).collect();
        Mesh { normals, ..Mesh::new(positions, torus.triangles().to_vec()) }.into()
    });
    [
        Content::Geometry { geometry: TYRE.clone(), material: Material::colored(color) },
        line([Vec3::ZERO, Vec3::X * 0.35], color),
    ]
}

fn link_content(thickness: Option<f32>, color: Rgb) -> Content {
    match thickness {
        Some(_) => solid(Shape::Cylinder, color),
        None => line([Vec3::NEG_Y / 2.0, Vec3::Y / 2.0], color),
    }
}

/// Makes the terrain's outline, and a darker bank from there down to `base`.
fn terrain_content(corners: &[Vec2], base: f32, color: Rgb) -> [Content; 2] {
    let posts = corners.iter().flat_map(|&top| [top, top.with_y(base)]).map(|it| it.extend(0.0));
    let triangles = (0..2 * corners.len() as u32 - 2).map(|first| [first, first + 1, first + 2]);
    let geometry = Mesh::new(posts.collect(), triangles.collect()).into();
    let earth = Material::colored(color.mix(Rgb::hex(0), 0.7));
    [
        line(corners.iter().map(|corner| corner.extend(0.0)), color),
        Content::Geometry { geometry, material: Material { shading: Shading::Wash, ..earth } },
    ]
}

#[cfg(test)]
mod tests;
