//! The lines that the tools add to a model: a section's open outlines, and flawed edges.

use glam::Vec3;

use super::layer::TextWriter;
use super::lines::{self, Depth};
use crate::analysis::FlawKind;
use crate::asset::ArtCell;
use crate::color::Rgb;
use crate::render::RenderTarget;
use crate::render::cull::CAP_COLOR;
use crate::text::Symbol;
use crate::view::DrawList;

/// More signs than this would hide the model.
const MOST_SIGNS: usize = 40;

pub fn draw(list: &DrawList, target: &RenderTarget, writer: &mut TextWriter) {
    let mut outline = |edges: &[[Vec3; 2]], color, depth| {
        for ends in edges.iter().filter_map(|&ends| list.clip(ends)) {
            lines::draw_line(list, target.line_mode, writer, ends, color, depth);
        }
    };
    if let Some(section) = &list.section {
        outline(&section.loose_ends, CAP_COLOR, Depth::Own);
    }
    let Some(flaws) = &list.flaws else { return };
    outline(&flaws.open_edges, FlawKind::Open.color(), Depth::Foremost);
    outline(&flaws.non_manifold_edges, FlawKind::NonManifold.color(), Depth::Foremost);

    // A flaw may be far smaller than a cell, so each spot gets a sign too.
    for spots in flaws.regions.chunk_by(|one, next| one.kind == next.kind) {
        let kept = spots.iter().filter(|spot| !list.is_cut_away(spot.bounds.centre()));
        let seen =
            kept.filter_map(|spot| Some((spot.kind, list.view.project(spot.bounds.centre())?.at)));
        let inside = seen
            .filter(|(_, at)| at.min_element() >= 0.0 && at.cmplt(list.view.viewport.size()).all());
        for (kind, at) in inside.take(MOST_SIGNS) {
            let sign = ArtCell {
                symbol: Symbol::narrow(kind.sign()),
                foreground: Some(Rgb::BLACK),
                background: Some(kind.color()),
            };
            writer.put(at.as_ivec2(), sign, f32::MAX);
        }
    }
}
