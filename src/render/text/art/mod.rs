//! Authored characters on a surface that may be stretched, shrunk or turned.
//!
//! Resampling ruins characters, so each is carried to the picture instead. At about its natural
//! size it is placed once, as written, and the gaps that stretching opens are closed only by
//! continuing lines and fills. At other sizes its strokes are drawn again. Words are set whole.

mod redrawn;
mod shapes;
mod verbatim;
mod words;

use std::ops::Range;

use glam::{IVec2, Vec2, ivec2, vec2};

use super::layer::{FARTHEST, TextWriter};
use crate::asset::{Art, ArtCell};
use crate::color::Rgb;
use crate::text::Symbol;
use crate::view::DrawList;
use shapes::Kind;

/// Below this scale there is no room for every character.
const SHRUNK: f32 = 0.7;
/// From this scale on, a character spans enough rows to be drawn by its strokes.
const ENLARGED: f32 = 1.9;

/// Where art lands in the picture.
pub trait Surface {
    /// From the art's cells to the picture's; `None` behind the viewer.
    fn place(&self, in_art: Vec2) -> Option<Vec2>;
}

/// Art that is only moved and scaled.
pub struct Flat {
    pub corner: Vec2,
    pub scale: f32,
}

impl Surface for Flat {
    fn place(&self, in_art: Vec2) -> Option<Vec2> {
        Some(self.corner + in_art * self.scale)
    }
}

/// The colour and depth that a piece of art is drawn with.
#[derive(Clone, Copy)]
pub struct Ink {
    /// For characters that bring none.
    color: Option<Rgb>,
    /// The colour that it fades to, and how far.
    fade: Option<(Rgb, f32)>,
    reverse_z: f32,
}

impl Ink {
    /// `None` where the fog hides everything.
    pub fn at_depth(list: &DrawList, color: Option<Rgb>, depth: f32) -> Option<Self> {
        let fade = list
            .environment
            .fog
            .map(|fog| (fog.color, fog.thickness(depth)))
            .filter(|fade| fade.1 > 0.0);
        fade.is_none_or(|fade| fade.1 < 1.0).then(|| Self {
            color,
            fade,
            reverse_z: list.view.reverse_z(depth),
        })
    }

    pub fn farthest(color: Option<Rgb>) -> Self {
        Self { color, fade: None, reverse_z: FARTHEST }
    }

    fn put(&self, writer: &mut TextWriter, at: IVec2, cell: &ArtCell) {
        let mut cell = ArtCell { foreground: cell.foreground.or(self.color), ..*cell };
        if let Some((fog, share)) = self.fade {
            cell.foreground = Some(cell.foreground.unwrap_or(Rgb::TEXT).mix(fog, share));
            cell.background = cell.background.map(|color| color.mix(fog, share));
        }
        writer.put(at, cell, self.reverse_z);
    }

    fn put_as(&self, writer: &mut TextWriter, at: IVec2, cell: &ArtCell, glyph: char) {
        self.put(writer, at, &ArtCell { symbol: Symbol::narrow(glyph), ..*cell });
    }
}

/// The part of some art that may be in view.
pub struct Sheet<'a> {
    pub art: &'a Art,
    pub columns: Range<i32>,
    pub rows: Range<i32>,
    /// Whether its first column follows its last.
    pub wraps: bool,
    pub ink: Ink,
}

impl Sheet<'_> {
    pub fn draw(&self, writer: &mut TextWriter, surface: &impl Surface) {
        // Where characters compete for a cell, lines win over fills and words over both.
        for fills in [true, false] {
            for at in self.rows.clone().flat_map(|y| self.columns.clone().map(move |x| ivec2(x, y)))
            {
                if self.cell(at).is_blank() || (self.kind(at) == Kind::Fill) != fills {
                    continue;
                }
                match self.patch(at, surface) {
                    Some(patch) if patch.is_natural() => {
                        self.place_as_written(writer, surface, patch)
                    }
                    Some(patch) => self.redraw(writer, surface, patch),
                    None => {}
                }
            }
        }
        self.rows.clone().for_each(|y| self.set_words(writer, surface, y));
    }

    /// Where a wall's rows curve, a short run of characters keeps to the row of its middle.
    fn patch(&self, at: IVec2, surface: &impl Surface) -> Option<Patch> {
        const SHORT: i32 = 12;
        let mut patch = Patch::new(at, surface)?;
        if patch.right.y != 0.0 && patch.is_natural() {
            let reach = |way| {
                (1..=SHORT)
                    .take_while(|step| !self.cell(at + IVec2::X * step * way).is_blank())
                    .count() as i32
            };
            let (first, last) = (at.x - reach(-1), at.x + reach(1));
            if let Some(middle) = (last - first < SHORT)
                .then(|| Patch::new(at.with_x((first + last) >> 1), surface))
                .flatten()
            {
                (patch.centre.y, patch.down.y) = (middle.centre.y, middle.down.y);
            }
        }
        Some(patch)
    }

    fn cell(&self, at: IVec2) -> &ArtCell {
        self.art.get(if self.wraps { at.x.rem_euclid(self.art.width() as i32) } else { at.x }, at.y)
    }

    fn character(&self, at: IVec2) -> char {
        self.cell(at).symbol.base()
    }

    fn kind(&self, at: IVec2) -> Kind {
        match Kind::of(self.cell(at).symbol) {
            Kind::Letter if self.is_in_run(at) => Kind::Fill,
            kind => kind,
        }
    }

    /// Whether a letter repeats so often that it is a texture and no word.
    fn is_in_run(&self, at: IVec2) -> bool {
        let symbol = self.cell(at).symbol;
        let repeats = |way: i32| {
            (1..6).take_while(|step| self.cell(at + IVec2::X * step * way).symbol == symbol).count()
        };
        symbol.width() == 1 && repeats(-1) + repeats(1) >= 5
    }
}

/// Where one cell of the art lies in the picture.
#[derive(Clone, Copy)]
struct Patch {
    at: IVec2,
    centre: Vec2,
    /// To the centres of the next cell on the right, and of the next below.
    right: Vec2,
    down: Vec2,
}

impl Patch {
    fn new(at: IVec2, surface: &impl Surface) -> Option<Self> {
        let centre_of = |offset| surface.place(at.as_vec2() + offset + 0.5);
        let centre = centre_of(Vec2::ZERO).filter(|centre| centre.abs().max_element() < 1e5)?;
        Some(Self {
            at,
            centre,
            right: centre_of(Vec2::X)? - centre,
            down: centre_of(Vec2::Y)? - centre,
        })
    }

    fn scale(&self) -> Vec2 {
        // A row is about two columns high, so a turned patch keeps its scale.
        vec2((self.right * vec2(1.0, 2.0)).length(), (self.down * vec2(0.5, 1.0)).length())
    }

    fn is_natural(&self) -> bool {
        let scale = self.scale();
        let is_upright =
            self.down.x.abs() < self.down.y * 0.35 && self.right.y.abs() < self.right.x * 0.22;
        is_upright && scale.min_element() >= SHRUNK && scale.y < ENLARGED
    }

    fn cell(&self) -> IVec2 {
        cell_of(self.centre)
    }
}

fn cell_of(place: Vec2) -> IVec2 {
    place.floor().as_ivec2()
}
