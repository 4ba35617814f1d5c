//! The markers of hotspots: a sign and a label, at a point, in a direction or on the art strip.

use glam::{IVec2, Vec2};

use super::layer::TextWriter;
use super::panorama::PanoramaView;
use crate::asset::{Anchor, ArtCell, Hotspot};
use crate::color::Rgb;
use crate::text::Symbol;
use crate::view::DrawList;

const COLOR: Rgb = Rgb::hex(0xffd75f);

/// What a hotspot shows, and where.
pub struct HotspotMarker<'a> {
    hotspot: &'a Hotspot,
    /// The marker's first cell.
    pub start: IVec2,
    reverse_z: f32,
}

impl<'a> HotspotMarker<'a> {
    /// Returns `None` if the hotspot is behind the viewer.
    pub fn of(hotspot: &'a Hotspot, list: &DrawList) -> Option<Self> {
        let beyond_everything = list.view.reverse_z(1e30);
        let (at, reverse_z) = match hotspot.anchor {
            Anchor::Point(point) => list
                .view
                .project(point)
                .map(|projected| (projected.at, list.view.reverse_z(projected.depth)))?,
            Anchor::Direction(direction) => {
                (list.view.project_direction(direction)?, beyond_everything)
            }
            Anchor::Art(in_art) => (PanoramaView::of(list)?.locate(in_art)?, beyond_everything),
        };
        let start = (at.clamp(Vec2::splat(-1e6), Vec2::splat(1e6)) - Vec2::X).floor().as_ivec2();
        Some(Self { hotspot, start, reverse_z })
    }

    fn symbols(&self) -> impl Iterator<Item = Symbol> {
        let label = &self.hotspot.label;
        let parts = [self.hotspot.sign(), if label.is_empty() { "" } else { " " }, label];
        parts.into_iter().flat_map(Symbol::split)
    }

    pub fn width(&self) -> i32 {
        self.symbols().map(|symbol| symbol.width() as i32).sum()
    }

    pub(super) fn draw(&self, writer: &mut TextWriter) {
        let mut at = self.start;
        for symbol in self.symbols() {
            writer.put(
                at,
                ArtCell { symbol, foreground: Some(COLOR), background: None },
                self.reverse_z,
            );
            at.x += symbol.width() as i32;
        }
    }
}
