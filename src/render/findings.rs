//! The lines that the tools add to a model: a section's open outlines, and flawed edges.

use glam::Vec3;

use super::cull::CAP_COLOR;
use super::lines::{self, Depth};
use super::marks::Pen;
use super::{Settings, Shot};
use crate::color::Rgb;
use crate::scene::{ArtCell, FlawKind};
use crate::text::Symbol;

/// More signs than this would hide the model.
const MOST_SIGNS: usize = 40;

pub fn draw(shot: &Shot, settings: &Settings, pen: &mut Pen) {
    let mut outline = |edges: &[[Vec3; 2]], color, depth| {
        for ends in edges.iter().filter_map(|&ends| shot.scene.uncut(ends)) {
            lines::draw_line(shot, settings.strokes, pen, ends, color, depth);
        }
    };
    if let Some(section) = &shot.scene.section {
        outline(&section.loose_ends, CAP_COLOR, Depth::Own);
    }
    let Some(flaws) = settings.flaws(shot.scene) else { return };
    outline(&flaws.open_edges, FlawKind::Open.color(), Depth::Foremost);
    outline(&flaws.non_manifold_edges, FlawKind::NonManifold.color(), Depth::Foremost);

    // A flaw may be far smaller than a cell, so each spot gets a sign too.
    for spots in flaws.spots.chunk_by(|one, next| one.kind == next.kind) {
        let kept = spots.iter().filter(|spot| !shot.scene.is_cut_away(spot.bounds.centre()));
        let seen =
            kept.filter_map(|spot| Some((spot.kind, shot.view.project(spot.bounds.centre())?.at)));
        let inside = seen
            .filter(|(_, at)| at.min_element() >= 0.0 && at.cmplt(shot.view.viewport.size()).all());
        for (kind, at) in inside.take(MOST_SIGNS) {
            let sign = ArtCell {
                symbol: Symbol::narrow(kind.sign()),
                foreground: Some(Rgb::BLACK),
                background: Some(kind.color()),
            };
            pen.put(at.as_ivec2(), sign, f32::MAX);
        }
    }
}
