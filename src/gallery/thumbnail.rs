//! From a file to the face of its card.

use glam::IVec2;
use ratatui::style::Color;

use super::layout::Layout;
use crate::asset::{Art, ArtCell, Asset, AssetKind, Encoding, Face, GlyphSet, Location, Trim};
use crate::camera::{View, Viewport};
use crate::color::{Rgb, indexed};
use crate::import::{Importer, Source};
use crate::output::{Cell, Painter, Preferences, Quality, Style};
use crate::render::DrawList;
use crate::view::CameraOverrides;

/// The most names that a folder's card lists.
const LISTED: usize = 12;

/// Everything but the file that a preview depends on.
#[derive(Clone, Copy, PartialEq)]
pub struct Sitting {
    front: Viewport,
    side: Viewport,
    look: Preferences,
    trim: Trim,
}

pub struct Portrait {
    pub face: Face,
    /// A few words on what the file holds.
    pub note: String,
}

impl Sitting {
    pub fn new(layout: &Layout, viewport: Viewport, look: Preferences, trim: Trim) -> Self {
        let shape = |cells: IVec2| cells.x as f32 / cells.y as f32;
        // Both show the same view, which a turned card squeezes into fewer columns.
        let fitted = |cells: IVec2| Viewport {
            cols: cells.x as u16,
            rows: cells.y as u16,
            cell_aspect: viewport.cell_aspect * shape(layout.face()) / shape(cells),
        };
        Self { front: fitted(layout.face()), side: fitted(layout.side_face()), look, trim }
    }

    pub fn portray(&self, location: Location, encoding: Option<Encoding>) -> Portrait {
        let source = Source::from(location);
        let mut importer = Importer::default();
        importer.encoding = encoding;
        let mut scene = match importer.load(&source) {
            Ok(scene) => scene,
            Err(problem) => {
                return Portrait { face: Face::Failure(problem.brief()), note: String::new() };
            }
        };
        if let Some(carousel) = &mut scene.carousel {
            if source.is_folder() {
                let names = carousel.items().iter().take(LISTED).map(|item| item.label.clone());
                let note = counted(carousel.items().len(), "item");
                return Portrait { face: Face::Listing(names.collect()), note };
            }
            // No gallery tends this carousel, so its own previews stay blank.
            carousel.trim = Trim { has_captions: false, ..self.trim };
        }
        let [front, side] = [self.front, self.side].map(|viewport| self.paint(&scene, viewport));
        let note = match (scene.kind, scene.triangle_count()) {
            (AssetKind::Model, triangles @ 1..) => counted(triangles, "triangle"),
            _ => scene.title,
        };
        Portrait { face: Face::View { front, side }, note }
    }

    fn paint(&self, scene: &Asset, viewport: Viewport) -> Art {
        let mut style = self.look.style(scene);
        if self.trim.is_ascii && !style.glyphs.is_ascii() {
            style.glyphs = GlyphSet::Ascii;
        }
        let background = self.trim.paper.unwrap_or(style.background);
        let style = Style { background, is_plain: true, ..style };
        let view = View::new(CameraOverrides::default().camera(scene, viewport), viewport);
        let mut painter = Painter::default();
        let frame = painter.paint(&DrawList { scene, view, time: 0.0 }, &style, Quality::Still);
        Art::from_rows(frame.rows().map(|row| row.iter().map(art_cell).collect()).collect())
    }
}

fn art_cell(cell: &Cell) -> ArtCell {
    let [foreground, background] = [cell.foreground, cell.background].map(|color| match color {
        Color::Rgb(red, green, blue) => Some(Rgb([red, green, blue])),
        Color::Indexed(index) => Some(indexed(index)),
        _ => None,
    });
    ArtCell { symbol: cell.symbol, foreground, background }
}

fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
