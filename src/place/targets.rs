//! What can be selected: hotspots, and the points of rigs.

use glam::{Vec2, Vec3};

use crate::asset::{Anchor, Asset};
use crate::camera::{bearing, wrap_degrees};
use crate::render::{DrawList, Marker};
use crate::view::rig::PointId;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Target {
    Hotspot(usize),
    Point(PointId),
}

impl Target {
    pub fn all(scene: &Asset) -> impl DoubleEndedIterator<Item = Self> + Clone {
        let rigs = scene.rigs.iter().enumerate();
        let points = rigs
            .flat_map(|(rig, it)| (0..it.points.len()).map(move |point| PointId { rig, point }));
        (0..scene.hotspots.len()).map(Self::Hotspot).chain(points.map(Self::Point))
    }

    /// The one after `current`, or before it, going round. Points that are not drawn are passed by.
    pub fn next(scene: &Asset, current: Option<Self>, way: i8) -> Option<Self> {
        fn after(
            mut all: impl Iterator<Item = Target> + Clone,
            current: Option<Target>,
        ) -> Option<Target> {
            all.clone().skip_while(|&target| Some(target) != current).nth(1).or_else(|| all.next())
        }
        let is_drawn = |target: &Self| !matches!(target, Self::Point(id) if scene.rigs[id.rig].points[id.point].size == 0.0);
        let drawn = Self::all(scene).filter(is_drawn);
        if way > 0 { after(drawn, current) } else { after(drawn.rev(), current) }
    }

    /// The one that the pointer is on, or within a cell or so of.
    pub fn under(list: &DrawList, at: Vec2) -> Option<Self> {
        let miss = |target: Self| {
            let (centre, half) = target.extent(list)?;
            let offset = (at - centre).abs();
            offset
                .cmple(half + Vec2::new(1.5, 0.75))
                .all()
                .then(|| (target, (offset * Vec2::new(1.0, 2.0)).length()))
        };
        Self::all(list.scene)
            .filter_map(miss)
            .min_by(|a, b| a.1.total_cmp(&b.1))
            .map(|(target, _)| target)
    }

    /// Its centre in the picture, and half its size there.
    pub fn extent(self, list: &DrawList) -> Option<(Vec2, Vec2)> {
        match self {
            Self::Hotspot(index) => Marker::of(&list.scene.hotspots[index], list).map(|marker| {
                let half = Vec2::new(marker.width() as f32, 1.0) / 2.0;
                (marker.start.as_vec2() + half, half)
            }),
            Self::Point(PointId { rig, point }) => {
                let point = &list.scene.rigs[rig].points[point];
                list.view
                    .project(point.position)
                    .map(|seen| (seen.at, seen.scale * point.size / 2.0))
            }
        }
    }

    /// The degrees of yaw and pitch that would bring it into view; none if it is there already.
    pub fn turn_needed(self, list: &DrawList) -> Vec2 {
        let DrawList { scene, view, .. } = list;
        let is_outside = self.extent(list).map_or(glam::BVec2::TRUE, |(centre, half)| {
            ((centre - view.centre()).abs() + half).cmpgt(view.centre())
        });
        let towards = |direction: Vec3| Vec2::from(bearing(direction));
        let anchor = match self {
            Self::Hotspot(index) => scene.hotspots[index].anchor,
            Self::Point(PointId { rig, point }) => {
                Anchor::Point(scene.rigs[rig].points[point].position)
            }
        };
        let angles = match (anchor, &scene.panorama) {
            (Anchor::Point(point), _) => towards(point - view.eye),
            (Anchor::Direction(direction), _) => towards(direction),
            (Anchor::Art(in_art), Some(panorama)) => {
                panorama.angles_of(in_art, panorama.layout(scene, view.viewport))
            }
            (Anchor::Art(_), None) => return Vec2::ZERO,
        };
        let turn =
            Vec2::new(wrap_degrees(angles.x - view.camera.yaw), angles.y - view.camera.pitch);
        // The head stays level for whatever a turn alone brings into view.
        let half_height = (view.centre().y / view.focal.y).atan().to_degrees();
        let tilt = turn.y - turn.y.clamp(-half_height * 0.85, half_height * 0.85);
        if is_outside.any() { turn.with_y(tilt) } else { Vec2::ZERO }
    }
}
