//! The lines that the tools add to a model: a section's open outlines, and flawed edges.

use glam::Vec3;

use super::layer::TextWriter;
use super::lines::{self, DepthTest};
use crate::analysis::FlawKind;
use crate::asset::ArtCell;
use crate::color::Rgb;
use crate::render::RenderTarget;
use crate::render::draw_call::CAP_COLOR;
use crate::text::Symbol;
use crate::view::DrawList;

/// At most this many regions of one kind get a sign, since more would hide the model.
const MAX_SIGNS: usize = 40;

pub fn draw(list: &DrawList, target: &RenderTarget, writer: &mut TextWriter) {
    let mut outline = |edges: &[[Vec3; 2]], color, depth| {
        for ends in edges.iter().filter_map(|&ends| list.clip(ends)) {
            lines::draw_line(list, target, writer, ends, color, depth);
        }
    };
    if let Some(section) = &list.section {
        outline(&section.open_outline, CAP_COLOR, DepthTest::On);
    }
    let Some(flaws) = &list.flaws else { return };
    outline(&flaws.open_edges, FlawKind::Open.color(), DepthTest::Off);
    outline(&flaws.non_manifold_edges, FlawKind::NonManifold.color(), DepthTest::Off);

    // A flaw may be far smaller than a cell, so each region gets a sign too.
    for regions in flaws.regions.chunk_by(|one, next| one.kind == next.kind) {
        let kept = regions.iter().filter(|region| !list.is_cut_away(region.bounds.centre()));
        let projected = kept.filter_map(|region| {
            Some((region.kind, list.view.project(region.bounds.centre())?.at))
        });
        let inside = projected
            .filter(|(_, at)| at.min_element() >= 0.0 && at.cmplt(list.view.viewport.size()).all());
        for (kind, at) in inside.take(MAX_SIGNS) {
            let sign = ArtCell {
                symbol: Symbol::narrow(kind.sign()),
                foreground: Some(Rgb::BLACK),
                background: Some(kind.color()),
            };
            writer.put(at.as_ivec2(), sign, f32::MAX);
        }
    }
}
