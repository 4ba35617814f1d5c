//! What lies inside a card's frame.
//!
//! It is set level, however the card is turned: rows of characters that slope would tear.

use glam::{IVec2, Vec2, ivec2};

use super::brush::Brush;
use super::captions::{Line, wrap};
use crate::asset::{Art, ArtCell, Item};
use crate::color::Rgb;
use crate::gallery::layout::Card;
use crate::text::Symbol;

/// What a thumbnail shows.
pub enum Face {
    /// A picture that fills the card, painted for the centre and again for the sides.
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
    face: Option<&'a Face>,
    /// The picture's cell at which it starts, and how many it covers.
    corner: IVec2,
    size: IVec2,
    /// The place in the art that lies at that corner, and the art's cells to one of the picture's.
    origin: Vec2,
    step: Vec2,
    art: Option<&'a Art>,
}

impl<'a> Interior<'a> {
    /// `natural` is the size of the selected card's face.
    pub fn new(card: &'a Card, item: &'a Item, face: Option<&'a Face>, natural: IVec2) -> Self {
        let cells = |art: &Art| ivec2(art.width() as i32, art.height() as i32).as_vec2();
        let (corner, size) = card.face();
        let (art, origin, span) = match (&item.art, face) {
            (Some(art), _) => {
                let natural = natural.as_vec2();
                let span = natural * (cells(art) / natural).max_element().max(1.0);
                // Margins of whole cells keep each character in one cell of the card.
                (Some(&**art), -((span - cells(art)) / 2.0).floor(), span)
            }
            (None, Some(Face::View { front, side })) => {
                let art = if card.place.abs() < 0.5 { front } else { side };
                (Some(art), Vec2::ZERO, cells(art))
            }
            _ => (None, Vec2::ZERO, Vec2::ZERO),
        };
        Self { card, item, face, corner, size, origin, step: span / size.as_vec2(), art }
    }

    pub fn draw(&self, brush: &mut Brush) {
        let (left, right) = self.card.columns().into_inner();
        // From the right, so that a wide symbol can take the cell that its tail left blank.
        for x in (left + 1..right).rev() {
            let [top, bottom] = self.card.rows(x);
            for y in top + 1..bottom {
                let mut cell = self.cell(ivec2(x, y));
                if cell.symbol.width() == 0 || x + cell.symbol.width() as i32 > right {
                    cell.symbol = Symbol::SPACE;
                }
                cell.foreground = cell.foreground.or(self.item.color);
                cell.background = cell.background.or(brush.style.paper);
                brush.put(ivec2(x, y), cell);
            }
        }
        match self.face {
            None if self.item.preview.is_some() => self.write(brush, &["..."], brush.faint()),
            Some(Face::Listing(names)) => self.write(brush, names, brush.text()),
            Some(Face::Failure(why)) => {
                self.write(brush, &wrap(why, self.size.x - 2), brush.warning())
            }
            _ => {}
        }
    }

    /// What shows at a cell of the picture. Beyond the face, the colour at its edge goes on.
    pub fn cell(&self, at: IVec2) -> ArtCell {
        let Some(art) = self.art else { return ArtCell::BLANK };
        let within = (at - self.corner).clamp(IVec2::ZERO, self.size - 1);
        let centre = self.origin + (within.as_vec2() + 0.5) * self.step;
        let reach = (self.step - 1.0).max(Vec2::ZERO) / 2.0;
        // Rather than lose a thin line, a blank gives way to a cell that shrinking passes over.
        let cells = [Vec2::ZERO, Vec2::NEG_X, Vec2::X, Vec2::NEG_Y, Vec2::Y].map(|offset| {
            let at = (centre + offset * reach).floor().as_ivec2();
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
    fn write(&self, brush: &mut Brush, lines: &[impl AsRef<str>], color: Rgb) {
        let (first, end) = (self.corner, self.corner + self.size);
        let top = first.y + (self.size.y - lines.len() as i32).max(0) / 2;
        for (row, text) in (top..end.y).zip(lines) {
            let line = Line { row, columns: first.x..end.x, color, background: brush.style.paper };
            line.write(brush, text.as_ref());
        }
    }
}
