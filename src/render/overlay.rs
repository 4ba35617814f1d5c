//! The fourth stage: everything that is written in characters or drawn as a thin line.

use glam::{Affine3A, Vec3};

use super::hotspots::Marker;
use super::lines::Depth;
use super::marks::Pen;
use super::wall::Wall;
use super::{Settings, Shot, cards, figures, findings, ground, guides, lines};
use crate::scene::Content;

/// Returns how many objects it drew.
pub fn draw(shot: &Shot, settings: &Settings, poses: &[Affine3A], pen: &mut Pen) -> usize {
    let scene = shot.scene;
    if let Some(ground) = &scene.ground {
        ground::draw_ground(shot, settings.strokes, pen, ground);
    }
    if let Some(panorama) = &scene.panorama {
        Wall::new(shot, panorama).draw(pen, scene.ground.is_some());
    }
    let objects = scene.objects.iter().filter(|object| !object.is_hidden);
    let drawn = objects
        .filter(|object| draw_object(shot, settings, pen, &object.content, poses[object.node.0]))
        .count();
    findings::draw(shot, settings, pen);
    guides::draw(shot, settings, pen);
    if !settings.is_plain {
        scene
            .hotspots
            .iter()
            .filter_map(|hotspot| Marker::of(hotspot, shot))
            .for_each(|marker| marker.draw(pen));
    }
    drawn + scene.carousel.as_ref().map_or(0, |carousel| cards::draw_cards(shot, pen, carousel))
}

fn draw_object(
    shot: &Shot,
    settings: &Settings,
    pen: &mut Pen,
    content: &Content,
    pose: Affine3A,
) -> bool {
    let place = Vec3::from(pose.translation);
    match content {
        Content::Mesh { .. } => false,
        Content::Sprite { .. } | Content::Label { .. } if shot.scene.is_cut_away(place) => false,
        Content::Sprite { sprite, height, color } => {
            figures::draw_sprite(shot, pen, sprite, place, height * pose.y_axis.length(), *color)
        }
        Content::Label { text, color } => figures::draw_label(shot, pen, text, place, *color),
        Content::Line { points, color } => points.windows(2).fold(false, |is_drawn, ends| {
            let ends = [ends[0], ends[1]].map(|end| pose.transform_point3(end));
            let draw =
                |ends| lines::draw_line(shot, settings.strokes, pen, ends, *color, Depth::Own);
            is_drawn | shot.scene.uncut(ends).is_some_and(draw)
        }),
    }
}
