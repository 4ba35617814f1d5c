//! Selects hotspots and the points of rigs, by Tab and by the pointer.

use glam::{Vec2, Vec3, vec2};

use crate::asset::Anchor;
use crate::camera::{wrap_degrees, yaw_and_pitch};
use crate::render::HotspotMarker;
use crate::view::{PointId, SceneView, Selection};

/// How far beside a target a click still counts, in columns and rows.
const CLICK_SLOP: Vec2 = vec2(1.5, 0.75);

/// Where a target lies in the picture, in cells.
pub struct ScreenBox {
    pub centre: Vec2,
    pub half_size: Vec2,
}

/// Gives everything that can be selected.
pub fn targets(view: &SceneView) -> impl Iterator<Item = Selection> {
    let asset = view.asset();
    let rigs = asset.rigs.iter().enumerate();
    let points =
        rigs.flat_map(|(rig, it)| (0..it.points.len()).map(move |point| PointId { rig, point }));
    (0..asset.hotspots.len()).map(Selection::Hotspot).chain(points.map(Selection::RigPoint))
}

/// Returns the target after the selected one, or with `way` -1 the one before it, going round.
/// Points that are not drawn are passed by.
pub fn next(view: &SceneView, way: i8) -> Option<Selection> {
    let is_drawn = |target: &Selection| match *target {
        Selection::Hotspot(_) => true,
        Selection::RigPoint(id) => view.asset().rigs[id.rig].points[id.point].size != 0.0,
    };
    let mut drawn: Vec<Selection> = targets(view).filter(is_drawn).collect();
    if way < 0 {
        drawn.reverse();
    }
    let current = drawn.iter().position(|&target| Some(target) == view.state.selection);
    current.and_then(|index| drawn.get(index + 1)).or(drawn.first()).copied()
}

/// Returns the target that is nearest to the pointer, if one is near enough.
pub fn under(view: &SceneView, at: Vec2) -> Option<Selection> {
    let with_distance = |target: Selection| {
        let ScreenBox { centre, half_size } = screen_box(view, target)?;
        let offset = (at - centre).abs();
        let is_near = offset.cmple(half_size + CLICK_SLOP).all();
        is_near.then(|| (target, (offset * vec2(1.0, 2.0)).length()))
    };
    let nearest = targets(view).filter_map(with_distance).min_by(|a, b| a.1.total_cmp(&b.1));
    nearest.map(|(target, _)| target)
}

/// Returns `None` for a target behind the viewer.
pub fn screen_box(view: &SceneView, target: Selection) -> Option<ScreenBox> {
    match target {
        Selection::Hotspot(index) => {
            let marker = HotspotMarker::of(&view.asset().hotspots[index], &view.draw_list())?;
            let half_size = vec2(marker.width() as f32, 1.0) / 2.0;
            Some(ScreenBox { centre: marker.start.as_vec2() + half_size, half_size })
        }
        Selection::RigPoint(id) => {
            let seen = view.state.view().project(view.state.position_of(id))?;
            let size = view.asset().rigs[id.rig].points[id.point].size;
            Some(ScreenBox { centre: seen.at, half_size: seen.scale * size / 2.0 })
        }
    }
}

/// Returns the degrees of yaw and pitch that would bring a target into view, which are zero if it
/// is there already.
pub fn turn_towards(scene: &SceneView, target: Selection) -> Vec2 {
    let list = scene.draw_list();
    let view = list.view;
    if let Some(ScreenBox { centre, half_size }) = screen_box(scene, target)
        && ((centre - view.centre()).abs() + half_size).cmple(view.centre()).all()
    {
        return Vec2::ZERO;
    }
    let towards = |direction: Vec3| Vec2::from(yaw_and_pitch(direction));
    let anchor = match target {
        Selection::Hotspot(index) => list.hotspots[index].anchor,
        Selection::RigPoint(id) => Anchor::Point(scene.state.position_of(id)),
    };
    let angles = match (anchor, list.environment.panorama.as_ref().zip(list.strip_layout)) {
        (Anchor::Point(point), _) => towards(point - view.eye),
        (Anchor::Direction(direction), _) => towards(direction),
        (Anchor::Art(in_art), Some((panorama, layout))) => panorama.angles_of(in_art, layout),
        (Anchor::Art(_), None) => return Vec2::ZERO,
    };
    let pitch = angles.y - view.camera.pitch;
    // The head stays level for whatever a turn alone brings into view.
    let in_view = (view.centre().y / view.focal.y).atan().to_degrees() * 0.85;
    vec2(wrap_degrees(angles.x - view.camera.yaw), pitch - pitch.clamp(-in_view, in_view))
}
