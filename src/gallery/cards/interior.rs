//! The inside of a card's frame: art or a thumbnail, scaled by nearest-neighbour sampling.
//!
//! Its rows stay horizontal however the card is turned, since rows of characters that slope would
//! tear.

use glam::{IVec2, Vec2, ivec2};

use super::captions::{TextLine, wrap};
use super::writer::CardWriter;
use crate::asset::{Art, ArtCell, Item};
use crate::color::Rgb;
use crate::gallery::layout::Card;
use crate::text::Symbol;

/// What a thumbnail shows.
pub enum ThumbnailContent {
    /// A picture that fills the card, rendered once for the centre and once for the sides.
    View { front: Art, side: Art },
    /// The first few names in a folder.
    Listing(Vec<String>),
    /// Why there is nothing to show.
    Failure(String),
}

/// An item's art or thumbnail, fitted to where its card is in the picture.
pub struct Interior<'a> {
    card: &'a Card,
    item: &'a Item,
    content: Option<&'a ThumbnailContent>,
    /// The interior's first cell in the picture.
    corner: IVec2,
    /// The interior's size in cells.
    size: IVec2,
    /// The position in the art that lies at the first cell.
    origin: Vec2,
    /// How many of the art's cells one of the picture's spans.
    step: Vec2,
    art: Option<&'a Art>,
}

impl<'a> Interior<'a> {
    /// `natural` is the size of the selected card's interior.
    pub fn new(
        card: &'a Card,
        item: &'a Item,
        content: Option<&'a ThumbnailContent>,
        natural: IVec2,
    ) -> Self {
        let cells = |art: &Art| ivec2(art.width() as i32, art.height() as i32).as_vec2();
        let (corner, size) = card.interior();
        let (art, origin, span) = match (&item.art, content) {
            (Some(art), _) => {
                let natural = natural.as_vec2();
                let span = natural * (cells(art) / natural).max_element().max(1.0);
                // Margins of whole cells keep each character in one cell of the card.
                (Some(&**art), -((span - cells(art)) / 2.0).floor(), span)
            }
            (None, Some(ThumbnailContent::View { front, side })) => {
                let art = if card.slot.abs() < 0.5 { front } else { side };
                (Some(art), Vec2::ZERO, cells(art))
            }
            _ => (None, Vec2::ZERO, Vec2::ZERO),
        };
        Self { card, item, content, corner, size, origin, step: span / size.as_vec2(), art }
    }

    pub fn draw(&self, writer: &mut CardWriter) {
        let (left, right) = self.card.columns().into_inner();
        // Columns go from the right, so that a wide symbol can take the cell that its tail left
        // blank.
        for x in (left + 1..right).rev() {
            let [top, bottom] = self.card.rows(x);
            for y in top + 1..bottom {
                let mut cell = self.cell(ivec2(x, y));
                if cell.symbol.width() == 0 || x + cell.symbol.width() as i32 > right {
                    cell.symbol = Symbol::SPACE;
                }
                cell.foreground = cell.foreground.or(self.item.color);
                cell.background = cell.background.or(writer.style.fill_color);
                writer.put(ivec2(x, y), cell);
            }
        }
        match self.content {
            None if self.item.preview.is_some() => self.write(writer, &["..."], writer.faint()),
            Some(ThumbnailContent::Listing(names)) => self.write(writer, names, writer.text()),
            Some(ThumbnailContent::Failure(why)) => {
                self.write(writer, &wrap(why, self.size.x - 2), writer.warning())
            }
            _ => {}
        }
    }

    /// Returns what shows at a cell of the picture. Outside the interior, the colour at its edge
    /// continues.
    pub fn cell(&self, at: IVec2) -> ArtCell {
        let Some(art) = self.art else { return ArtCell::BLANK };
        let within = (at - self.corner).clamp(IVec2::ZERO, self.size - 1);
        let centre = self.origin + (within.as_vec2() + 0.5) * self.step;
        let radius = (self.step - 1.0).max(Vec2::ZERO) / 2.0;
        // So that no thin line is lost, a blank gives way to a cell that shrinking would skip.
        let cells = [Vec2::ZERO, Vec2::NEG_X, Vec2::X, Vec2::NEG_Y, Vec2::Y].map(|offset| {
            let at = (centre + offset * radius).floor().as_ivec2();
            *art.get(at.x, at.y)
        });
        let cell = cells.into_iter().find(|cell| !cell.is_blank()).unwrap_or(cells[0]);
        if within == at - self.corner {
            return cell;
        }
        // A thing on a plain backdrop may touch the edge, and would be drawn out into a streak.
        let [top, bottom] = [0, art.height() as i32 - 1].map(|y| art.get(0, y).background);
        ArtCell { background: if top == bottom { top } else { cell.background }, ..ArtCell::BLANK }
    }

    /// Centres as many of the lines as fit.
    fn write(&self, writer: &mut CardWriter, lines: &[impl AsRef<str>], color: Rgb) {
        let (first, end) = (self.corner, self.corner + self.size);
        let top = first.y + (self.size.y - lines.len() as i32).max(0) / 2;
        for (row, text) in (top..end.y).zip(lines) {
            let line = TextLine {
                row,
                columns: first.x..end.x,
                color,
                background: writer.style.fill_color,
            };
            line.write(writer, text.as_ref());
        }
    }
}
