//! The markers of hotspots.

use glam::{IVec2, Vec2};

use super::Shot;
use super::marks::Pen;
use super::wall::Wall;
use crate::color::Rgb;
use crate::scene::{Anchor, ArtCell, Hotspot};
use crate::text::Symbol;

const COLOR: Rgb = Rgb::hex(0xffd75f);

/// What a hotspot shows, and where.
pub struct Marker<'a> {
    hotspot: &'a Hotspot,
    /// Its first cell.
    pub start: IVec2,
    nearness: f32,
}

impl<'a> Marker<'a> {
    /// `None` behind the viewer.
    pub fn of(hotspot: &'a Hotspot, shot: &Shot) -> Option<Self> {
        let beyond_everything = shot.view.nearness(1e30);
        let (at, nearness) = match hotspot.anchor {
            Anchor::Point(point) => {
                shot.view.project(point).map(|seen| (seen.at, shot.view.nearness(seen.depth)))?
            }
            Anchor::Direction(direction) => {
                (shot.view.project_direction(direction)?, beyond_everything)
            }
            Anchor::Art(in_art) => {
                (Wall::new(shot, shot.scene.panorama.as_ref()?).locate(in_art)?, beyond_everything)
            }
        };
        let start = (at.clamp(Vec2::splat(-1e6), Vec2::splat(1e6)) - Vec2::X).floor().as_ivec2();
        Some(Self { hotspot, start, nearness })
    }

    fn symbols(&self) -> impl Iterator<Item = Symbol> {
        let label = &self.hotspot.label;
        let parts = [self.hotspot.sign(), if label.is_empty() { "" } else { " " }, label];
        parts.into_iter().flat_map(Symbol::split)
    }

    pub fn width(&self) -> i32 {
        self.symbols().map(|symbol| symbol.width() as i32).sum()
    }

    pub(super) fn draw(&self, pen: &mut Pen) {
        let mut at = self.start;
        for symbol in self.symbols() {
            pen.put(
                at,
                ArtCell { symbol, foreground: Some(COLOR), background: None },
                self.nearness,
            );
            at.x += symbol.width() as i32;
        }
    }
}
