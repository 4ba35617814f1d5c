//! Rigs: particles held together by distance constraints. `view::rig` simulates them.

use std::ops::RangeInclusive;

use glam::{Affine3A, Quat, Vec2, Vec3, vec3};

use super::NodeId;

/// Points and their constraints. Every index in a rig refers to one of its `points`.
#[derive(Clone, Debug, Default)]
pub struct Rig {
    pub points: Vec<RigPoint>,
    pub links: Vec<Link>,
    pub joints: Vec<AngleLimit>,
    pub reach: Option<IkGoal>,
    /// The downward acceleration, in units a second squared.
    pub gravity: f32,
    /// The ground's coefficient of friction.
    pub friction: f32,
    /// The ground's height along X, from left to right. It runs on level past both ends.
    pub terrain: Vec<Vec2>,
}

#[derive(Clone, Debug)]
pub struct RigPoint {
    /// The name is printable.
    pub name: String,
    /// Where the point starts.
    pub position: Vec3,
    /// The point's diameter. At 0 it is not drawn.
    pub size: f32,
    pub is_pinned: bool,
    pub is_wheel: bool,
    /// The node that shows the point, whose content is one unit wide.
    pub node: NodeId,
}

#[derive(Clone, Debug)]
pub struct Link {
    pub ends: [usize; 2],
    pub length: f32,
    /// A link without a thickness is drawn as a thin line.
    pub thickness: Option<f32>,
    /// The node that shows the link, whose content is upright and one unit long.
    pub node: NodeId,
}

/// A limit on the angle between two links, as the distances that it allows between their far ends.
#[derive(Clone, Debug)]
pub struct AngleLimit {
    pub ends: [usize; 2],
    pub span: RangeInclusive<f32>,
}

/// An inverse-kinematics goal: the tip goes as near to the target as its links allow.
#[derive(Clone, Copy, Debug)]
pub struct IkGoal {
    pub tip: usize,
    pub target: usize,
}

impl AngleLimit {
    /// Converts angles between links of lengths `a` and `b` by the law of cosines: c² = a² + b² -
    /// 2ab cos C.
    pub fn new(ends: [usize; 2], [a, b]: [f32; 2], degrees: [f32; 2]) -> Self {
        let across = |angle: f32| (Vec2::from_angle(angle.to_radians()) * a - Vec2::X * b).length();
        Self { ends, span: across(degrees[0])..=across(degrees[1]) }
    }
}

/// Where one point of a rig is at some moment.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct PointPose {
    pub position: Vec3,
    /// How far a wheel has turned about Z, in radians.
    pub roll: f32,
}

impl Rig {
    pub fn initial_pose(&self) -> Vec<PointPose> {
        self.points.iter().map(|point| PointPose { position: point.position, roll: 0.0 }).collect()
    }

    /// Calls `set` with each node that shows a point or a link, and its transform in `pose`.
    pub fn place_nodes(&self, pose: &[PointPose], mut set: impl FnMut(NodeId, Affine3A)) {
        let transform = Affine3A::from_scale_rotation_translation;
        for (point, pose) in self.points.iter().zip(pose) {
            let rotation = Quat::from_rotation_z(pose.roll);
            set(point.node, transform(Vec3::splat(point.size), rotation, pose.position));
        }
        for link in &self.links {
            let [from, to] = link.ends.map(|end| pose[end].position);
            let width = link.thickness.unwrap_or(1.0);
            // A transform that flattens its mesh leaves it without normals.
            let length = from.distance(to).max(link.length * 1e-3);
            let rotation = Quat::from_rotation_arc(Vec3::Y, (to - from).normalize_or(Vec3::Y));
            set(link.node, transform(vec3(width, length, width), rotation, from.midpoint(to)));
        }
    }
}
