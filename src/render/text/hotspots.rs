//! The markers of hotspots: a sign and a label, at a point, in a direction or on the art strip.

use glam::{ivec2, vec2};

use super::labels::LabelBox;
use super::layer::TextWriter;
use super::panorama::PanoramaView;
use crate::asset::{Anchor, ArtCell, Hotspot};
use crate::color::Rgb;
use crate::text::Symbol;
use crate::view::DrawList;

const COLOR: Rgb = Rgb::hex(0xffd75f);

/// The depth of what is infinitely far away, but in front of the backdrop.
const BEYOND_EVERYTHING: f32 = 1e30;
/// A door is marked from no more than this many times its size away, or a hall of them is all labels.
const DOOR_RANGE: f32 = 5.0;

/// What a hotspot shows, and where.
pub struct HotspotMarker<'a> {
    hotspot: &'a Hotspot,
    pub place: LabelBox,
}

impl<'a> HotspotMarker<'a> {
    /// Returns `None` if the hotspot is behind the viewer, or is a distant door.
    pub fn of(hotspot: &'a Hotspot, list: &DrawList) -> Option<Self> {
        let (at, depth) = match hotspot.anchor {
            Anchor::Point(point) => list.view.project(point).map(|it| (it.at, it.depth))?,
            Anchor::Direction(direction) => {
                (list.view.project_direction(direction)?, BEYOND_EVERYTHING)
            }
            Anchor::Art(in_art) => (PanoramaView::of(list)?.locate(in_art)?, BEYOND_EVERYTHING),
        };
        if hotspot
            .door
            .as_ref()
            .is_some_and(|door| depth > DOOR_RANGE * door.bounds.size().max_element())
        {
            return None;
        }
        let width: i32 = symbols(hotspot).map(|symbol| symbol.width() as i32).sum();
        // A door's label is centred on it, and any other has the middle of its sign on the anchor.
        let left = if hotspot.door.is_some() { width as f32 / 2.0 } else { 1.5 };
        let place = LabelBox::new(list, at, depth, vec2(-left, -0.5), ivec2(width, 1));
        Some(Self { hotspot, place })
    }

    pub(super) fn draw(&self, writer: &mut TextWriter) {
        let mut column = 0;
        let cells = symbols(self.hotspot).map(|symbol| {
            let at = ivec2(column, 0);
            column += symbol.width() as i32;
            (at, ArtCell { symbol, foreground: Some(COLOR), background: None })
        });
        self.place.draw(writer, cells);
    }
}

fn symbols(hotspot: &Hotspot) -> impl Iterator<Item = Symbol> {
    let label = &hotspot.label;
    [hotspot.sign(), if label.is_empty() { "" } else { " " }, label]
        .into_iter()
        .flat_map(Symbol::split)
}
