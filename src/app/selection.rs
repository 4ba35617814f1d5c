//! Selects hotspots and the points of rigs, by Tab and by the pointer.

use glam::{Vec2, vec2};

use crate::asset::Anchor;
use crate::camera::{Ray, direction, wrap_degrees, yaw_and_pitch};
use crate::render::HotspotMarker;
use crate::view::{DrawList, PointId, SceneView, Selection};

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
/// Points that are not drawn, and hotspots behind walls, are passed by.
pub fn next(view: &SceneView, way: i8) -> Option<Selection> {
    let is_drawn = |target: &Selection| match *target {
        Selection::Hotspot(_) => !is_behind_a_wall(view, *target),
        Selection::RigPoint(id) => view.asset().rigs[id.rig].points[id.point].size != 0.0,
    };
    let mut all: Vec<Selection> = targets(view).collect();
    if way < 0 {
        all.reverse();
    }
    if let Some(current) = all.iter().position(|&target| Some(target) == view.state.selection) {
        all.rotate_left(current + 1);
    }
    all.into_iter().find(is_drawn)
}

/// Whether a target is a hotspot that something opaque hides from the eye, whichever way that looks.
pub fn is_behind_a_wall(view: &SceneView, target: Selection) -> bool {
    /// The last share of the way is not tested, so that a hotspot may lie on a surface.
    const CLEARANCE: f32 = 0.02;
    let Selection::Hotspot(index) = target else { return false };
    let list = view.draw_list();
    let origin = list.view.eye;
    match list.hotspots[index].anchor {
        Anchor::Point(point) => {
            list.is_blocked(Ray { origin, direction: point - origin }, 1.0 - CLEARANCE)
        }
        anchor => angles_towards(&list, anchor).is_some_and(|angles| {
            list.is_blocked(
                Ray { origin, direction: direction(angles.x, angles.y) },
                f32::MAX / 2.0,
            )
        }),
    }
}

/// Returns the yaw and the pitch at which the eye sees an anchor.
fn angles_towards(list: &DrawList, anchor: Anchor) -> Option<Vec2> {
    match anchor {
        Anchor::Point(point) => Some(yaw_and_pitch(point - list.view.eye).into()),
        Anchor::Direction(direction) => Some(yaw_and_pitch(direction).into()),
        Anchor::Art(in_art) => {
            Some(list.environment.panorama.as_ref()?.angles_of(in_art, list.strip_layout?))
        }
    }
}

/// Returns the target that is nearest to the pointer, if one is near enough.
pub fn under(view: &SceneView, at: Vec2) -> Option<Selection> {
    let with_distance = |target: Selection| {
        let ScreenBox { centre, half_size } = screen_box(view, target)?;
        let offset = (at - centre).abs();
        let is_near = offset.cmple(half_size + CLICK_SLOP).all();
        (is_near && !is_behind_a_wall(view, target))
            .then(|| (target, (offset * vec2(1.0, 2.0)).length()))
    };
    let nearest = targets(view).filter_map(with_distance).min_by(|a, b| a.1.total_cmp(&b.1));
    nearest.map(|(target, _)| target)
}

/// Returns `None` for a target behind the viewer.
pub fn screen_box(view: &SceneView, target: Selection) -> Option<ScreenBox> {
    match target {
        Selection::Hotspot(index) => {
            let marker = HotspotMarker::of(&view.asset().hotspots[index], &view.draw_list())?;
            let half_size = marker.place.size.as_vec2() / 2.0;
            Some(ScreenBox { centre: marker.place.corner.as_vec2() + half_size, half_size })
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
    let anchor = match target {
        Selection::Hotspot(index) => list.hotspots[index].anchor,
        Selection::RigPoint(id) => Anchor::Point(scene.state.position_of(id)),
    };
    let Some(angles) = angles_towards(&list, anchor) else { return Vec2::ZERO };
    let pitch = angles.y - view.camera.pitch;
    // The head stays level for whatever a turn alone brings into view.
    let in_view = (view.centre().y / view.focal.y).atan().to_degrees() * 0.85;
    vec2(wrap_degrees(angles.x - view.camera.yaw), pitch - pitch.clamp(-in_view, in_view))
}
