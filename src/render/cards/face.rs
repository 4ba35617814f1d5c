//! What lies inside a card's frame.

use glam::{IVec2, Vec2, ivec2, vec2};

use super::Brush;
use super::captions::{Line, wrap};
use crate::color::Rgb;
use crate::motion::carousel::Card;
use crate::scene::{Art, ArtCell, Face, Item};
use crate::text::Symbol;

/// `size` is the face's, in the card's own cells.
pub fn draw(brush: &mut Brush, card: &Card, size: IVec2, item: &Item) {
    let cells = |art: &Art| ivec2(art.width() as i32, art.height() as i32);
    let print = match &item.face {
        Face::Art(art) => {
            let step = (cells(art).as_vec2() / size.as_vec2()).max_element().max(1.0);
            // Margins of whole cells keep each character in one cell of the card.
            let margin = ((size.as_vec2() * step - cells(art).as_vec2()) / 2.0).floor();
            Print { art, middle: size.as_vec2() * step / 2.0 - margin, step: Vec2::splat(step) }
        }
        Face::View { front, side } => {
            let art = if card.place.abs() < 0.5 { front } else { side };
            let cells = cells(art).as_vec2();
            Print { art, middle: cells / 2.0, step: cells / size.as_vec2() }
        }
        _ => Print { art: &Art::default(), middle: Vec2::ZERO, step: Vec2::ZERO },
    };
    print.draw(brush, card, item.color);

    let (left, right) = card.columns().into_inner();
    match &item.face {
        Face::Blank if item.preview.is_some() => write(brush, card, &["..."], brush.faint()),
        Face::Listing(names) => write(brush, card, names, brush.text()),
        Face::Failure(why) => write(brush, card, &wrap(why, right - left - 3), brush.warning()),
        _ => {}
    }
}

/// Art laid on a card.
struct Print<'a> {
    art: &'a Art,
    /// The place in the art that lies at the card's middle.
    middle: Vec2,
    /// The art's cells to one of the card's.
    step: Vec2,
}

impl Print<'_> {
    fn draw(&self, brush: &mut Brush, card: &Card, color: Option<Rgb>) {
        let (left, right) = card.columns().into_inner();
        // From the right, so that a wide symbol can take the cell that its tail left blank.
        for x in (left + 1..right).rev() {
            let [from, to] = [x, x + 1].map(|x| card.across(x as f32));
            let ([top, bottom], scale) = (card.edges(x), card.scale(x));
            let footprint = vec2(to - from, scale.recip()) * self.step;
            for y in top.floor() as i32 + 1..bottom.floor() as i32 {
                let on_card =
                    vec2(from.midpoint(to), (y as f32 + 0.5 - top.midpoint(bottom)) / scale);
                let mut cell = *self.sample(self.middle + on_card * self.step, footprint);
                if cell.symbol.width() == 0 || x + cell.symbol.width() as i32 > right {
                    cell.symbol = Symbol::SPACE;
                }
                cell.foreground = cell.foreground.or(color);
                cell.background = cell.background.or(brush.trim.paper);
                brush.put(ivec2(x, y), cell);
            }
        }
    }

    /// The cell at `centre` or, rather than lose a thin line, one that shrinking passes over.
    fn sample(&self, centre: Vec2, footprint: Vec2) -> &ArtCell {
        let reach = (footprint - 1.0).max(Vec2::ZERO) / 2.0;
        let offsets = [Vec2::ZERO, Vec2::NEG_X, Vec2::X, Vec2::NEG_Y, Vec2::Y];
        let cells = offsets.map(|offset| {
            let at = (centre + offset * reach).floor().as_ivec2();
            self.art.get(at.x, at.y)
        });
        cells.into_iter().find(|cell| !cell.is_blank()).unwrap_or(cells[0])
    }
}

/// Centres as many of the lines as fit. They are set level, to stay legible on a turned card.
fn write(brush: &mut Brush, card: &Card, lines: &[impl AsRef<str>], color: Rgb) {
    let (left, right) = card.columns().into_inner();
    let [top, bottom] = card.rows(if card.place < 0.0 { right } else { left });
    let first = top + 1 + (bottom - top - 1 - lines.len() as i32).max(0) / 2;
    for (row, text) in (first..bottom).zip(lines) {
        let line = Line { row, columns: left + 1..right, color, background: brush.trim.paper };
        line.write(brush, text.as_ref());
    }
}
