//! The fourth stage: everything that is written in characters or drawn as a thin line.

use glam::{Affine3A, Vec3};

use super::hotspots::Marker;
use super::lines::Depth;
use super::marks::TextWriter;
use super::wall::Wall;
use super::{DrawList, Settings, cards, figures, findings, ground, guides, lines};
use crate::asset::Content;

/// Returns how many objects it drew.
pub fn draw(
    list: &DrawList,
    settings: &Settings,
    poses: &[Affine3A],
    writer: &mut TextWriter,
) -> usize {
    let scene = list.scene;
    if let Some(ground) = &scene.ground {
        ground::draw_ground(list, settings.strokes, writer, ground);
    }
    if let Some(panorama) = &scene.panorama {
        Wall::new(list, panorama).draw(writer, scene.ground.is_some());
    }
    let objects = scene.objects.iter().filter(|object| !object.is_hidden);
    let drawn = objects
        .filter(|object| draw_object(list, settings, writer, &object.content, poses[object.node.0]))
        .count();
    findings::draw(list, settings, writer);
    guides::draw(list, settings, writer);
    if !settings.is_plain {
        scene
            .hotspots
            .iter()
            .filter_map(|hotspot| Marker::of(hotspot, list))
            .for_each(|marker| marker.draw(writer));
    }
    drawn + scene.carousel.as_ref().map_or(0, |carousel| cards::draw_cards(list, writer, carousel))
}

fn draw_object(
    list: &DrawList,
    settings: &Settings,
    writer: &mut TextWriter,
    content: &Content,
    pose: Affine3A,
) -> bool {
    let place = Vec3::from(pose.translation);
    match content {
        Content::Mesh { .. } => false,
        Content::Sprite { .. } | Content::Label { .. } if list.scene.is_cut_away(place) => false,
        Content::Sprite { sprite, height, color } => {
            figures::draw_sprite(list, writer, sprite, place, height * pose.y_axis.length(), *color)
        }
        Content::Label { text, color } => figures::draw_label(list, writer, text, place, *color),
        Content::Line { points, color } => points.windows(2).fold(false, |is_drawn, ends| {
            let ends = [ends[0], ends[1]].map(|end| pose.transform_point3(end));
            let draw =
                |ends| lines::draw_line(list, settings.strokes, writer, ends, *color, Depth::Own);
            is_drawn | list.scene.uncut(ends).is_some_and(draw)
        }),
    }
}
