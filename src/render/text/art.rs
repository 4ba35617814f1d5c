//! Draws authored characters through a projection that may stretch, shrink or turn them.
//!
//! Resampling ruins characters, so each is forward-mapped to the picture instead. At about its
//! natural size it is placed once, verbatim, and the gaps that stretching opens are closed only by
//! continuing lines and fills. At other sizes it is redrawn from its strokes. Words are placed
//! whole, on one row. The thresholds were chosen by eye.

use std::ops::Range;

use glam::{IVec2, Mat2, Vec2, ivec2, vec2};

use super::char_class::{CharClass, is_horizontal_line, is_vertical_line};
use super::layer::{FAR_Z, TextWriter};
use super::stroke;
use crate::asset::{Art, ArtCell};
use crate::color::Rgb;
use crate::font;
use crate::text::Symbol;
use crate::view::DrawList;

/// Below this scale there is no room for every character.
const MIN_VERBATIM_SCALE: f32 = 0.7;
/// From this scale on, a character spans enough rows to be drawn by its strokes.
const MAX_VERBATIM_SCALE: f32 = 1.9;
/// Within these scales, letters are placed as text.
const LEGIBLE_SCALES: Range<f32> = 0.55..6.0;
/// A word is followed this many columns beyond the visible ones.
const MAX_WORD_LENGTH: i32 = 40;

/// A mapping from art to the picture.
pub trait ArtProjection {
    /// Maps a position in the art's cells to the picture's, or to `None` behind the viewer.
    fn project(&self, in_art: Vec2) -> Option<Vec2>;
}

/// A projection that only moves and scales.
pub struct ScaleAndOffset {
    pub corner: Vec2,
    pub scale: f32,
}

impl ArtProjection for ScaleAndOffset {
    fn project(&self, in_art: Vec2) -> Option<Vec2> {
        Some(self.corner + in_art * self.scale)
    }
}

/// The colour and depth that a piece of art is drawn with.
#[derive(Clone, Copy)]
pub struct ArtStyle {
    /// The colour of characters that have none of their own.
    color: Option<Rgb>,
    /// The fog's colour, and its share in the result.
    fade: Option<(Rgb, f32)>,
    /// The reverse-Z at the picture's first cell, and its change with each column and row.
    reverse_z: f32,
    gradient: Vec2,
}

/// Which cells of some art hide all that is behind them.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Backing {
    None,
    /// Every cell that is not blank.
    Figure,
    Rectangle,
}

impl ArtStyle {
    /// Returns `None` where the fog hides everything.
    pub fn at_depth(list: &DrawList, color: Option<Rgb>, depth: f32) -> Option<Self> {
        let mut fade = None;
        if let Some(fog) = list.environment.fog {
            let share = fog.factor(depth);
            if share >= 1.0 {
                return None;
            }
            if share > 0.0 {
                fade = Some((fog.color, share));
            }
        }
        Some(Self { color, fade, reverse_z: list.view.reverse_z(depth), gradient: Vec2::ZERO })
    }

    pub fn farthest(color: Option<Rgb>) -> Self {
        Self { color, fade: None, reverse_z: FAR_Z, gradient: Vec2::ZERO }
    }

    pub fn on_plane(self, reverse_z: f32, gradient: Vec2) -> Self {
        Self { reverse_z, gradient, ..self }
    }

    pub fn colored(&self, cell: &ArtCell) -> ArtCell {
        let mut cell = ArtCell { foreground: cell.foreground.or(self.color), ..*cell };
        if let Some((fog, share)) = self.fade {
            cell.foreground = Some(cell.foreground.unwrap_or(Rgb::TEXT).mix(fog, share));
            cell.background = cell.background.map(|color| color.mix(fog, share));
        }
        cell
    }

    fn put(&self, writer: &mut TextWriter, at: IVec2, cell: &ArtCell) {
        writer.put(at, self.colored(cell), self.reverse_z + self.gradient.dot(at.as_vec2()));
    }

    fn put_as(&self, writer: &mut TextWriter, at: IVec2, cell: &ArtCell, glyph: char) {
        self.put(writer, at, &ArtCell { symbol: Symbol::narrow(glyph), ..*cell });
    }
}

/// The part of some art that may be in view.
pub struct ArtRegion<'a> {
    pub art: &'a Art,
    pub columns: Range<i32>,
    pub rows: Range<i32>,
    /// Whether the art's first column follows its last.
    pub wraps: bool,
    pub backing: Backing,
    pub style: ArtStyle,
}

impl ArtRegion<'_> {
    pub fn draw(&self, writer: &mut TextWriter, projection: &impl ArtProjection) {
        if self.backing != Backing::None {
            self.draw_backing(writer, projection);
        }
        // Where characters compete for a cell, lines win over fills and words over both.
        for fills in [true, false] {
            for at in self.places() {
                if self.cell(at).is_blank() || (self.class(at) == CharClass::Fill) != fills {
                    continue;
                }
                match self.footprint(at, projection) {
                    Some(footprint) if footprint.is_natural() => {
                        self.draw_verbatim(writer, projection, footprint)
                    }
                    Some(footprint) => self.redraw(writer, projection, footprint),
                    None => {}
                }
            }
        }
        for y in self.rows.clone() {
            self.draw_words(writer, projection, y);
        }
    }

    fn places(&self) -> impl Iterator<Item = IVec2> {
        self.rows.clone().flat_map(|y| self.columns.clone().map(move |x| ivec2(x, y)))
    }

    /// Blanks the area of each cell, since an enlarged character's strokes leave most of it open.
    fn draw_backing(&self, writer: &mut TextWriter, projection: &impl ArtProjection) {
        let is_backed =
            |at: &IVec2| self.backing == Backing::Rectangle || !self.cell(*at).is_blank();
        for footprint in
            self.places().filter(is_backed).filter_map(|at| CellFootprint::new(at, projection))
        {
            let blank = ArtCell { symbol: ArtCell::OPAQUE_BLANK, ..*self.cell(footprint.at) };
            footprint.cover(writer.size(), |at, _| self.style.put(writer, at, &blank));
        }
    }

    /// Projects one cell. Where a panorama's rows curve, a short run of characters keeps to the row
    /// of its middle.
    fn footprint(&self, at: IVec2, projection: &impl ArtProjection) -> Option<CellFootprint> {
        const MAX_SHORT_RUN: i32 = 12;
        let mut footprint = CellFootprint::new(at, projection)?;
        if footprint.right.y != 0.0 && footprint.is_natural() {
            let run_length = |sign| {
                (1..=MAX_SHORT_RUN)
                    .take_while(|step| !self.cell(at + IVec2::X * step * sign).is_blank())
                    .count() as i32
            };
            let (first, last) = (at.x - run_length(-1), at.x + run_length(1));
            if last - first < MAX_SHORT_RUN
                && let Some(middle) = CellFootprint::new(at.with_x((first + last) >> 1), projection)
            {
                footprint.centre.y = middle.centre.y;
                footprint.down.y = middle.down.y;
            }
        }
        Some(footprint)
    }

    fn cell(&self, at: IVec2) -> &ArtCell {
        self.art.get(if self.wraps { at.x.rem_euclid(self.art.width() as i32) } else { at.x }, at.y)
    }

    fn character(&self, at: IVec2) -> char {
        self.cell(at).symbol.base()
    }

    fn class(&self, at: IVec2) -> CharClass {
        match CharClass::of(self.cell(at).symbol) {
            CharClass::Letter if self.is_in_run(at) => CharClass::Fill,
            class => class,
        }
    }

    /// Whether a letter repeats so often that it is a texture and no word.
    fn is_in_run(&self, at: IVec2) -> bool {
        let symbol = self.cell(at).symbol;
        let repeats = |sign: i32| {
            (1..6)
                .take_while(|step| self.cell(at + IVec2::X * step * sign).symbol == symbol)
                .count()
        };
        symbol.width() == 1 && repeats(-1) + repeats(1) >= 5
    }
}

/// Where one cell of the art lies in the picture.
#[derive(Clone, Copy)]
struct CellFootprint {
    at: IVec2,
    centre: Vec2,
    /// The offset to the centre of the next cell on the right.
    right: Vec2,
    /// The offset to the centre of the next cell below.
    down: Vec2,
}

impl CellFootprint {
    fn new(at: IVec2, projection: &impl ArtProjection) -> Option<Self> {
        let centre_of = |offset| projection.project(at.as_vec2() + offset + 0.5);
        let centre = centre_of(Vec2::ZERO).filter(|centre| centre.abs().max_element() < 1e5)?;
        Some(Self {
            at,
            centre,
            right: centre_of(Vec2::X)? - centre,
            down: centre_of(Vec2::Y)? - centre,
        })
    }

    fn scale(&self) -> Vec2 {
        // A row is about two columns high, and allowing for that keeps the scale of a turned cell.
        vec2((self.right * vec2(1.0, 2.0)).length(), (self.down * vec2(0.5, 1.0)).length())
    }

    fn is_natural(&self) -> bool {
        let scale = self.scale();
        let is_upright =
            self.down.x.abs() < self.down.y * 0.35 && self.right.y.abs() < self.right.x * 0.22;
        is_upright && scale.min_element() >= MIN_VERBATIM_SCALE && scale.y < MAX_VERBATIM_SCALE
    }

    fn cell(&self) -> IVec2 {
        cell_of(self.centre)
    }

    /// Calls `visit` with each cell of the picture whose centre this covers, and that centre's
    /// position within it from 0 to 1.
    fn cover(&self, size: IVec2, mut visit: impl FnMut(IVec2, Vec2)) {
        // This is a little over a half, since neighbouring cells on a cylinder do not quite meet.
        const HALF: f32 = 0.52;
        let half_size = (self.right.abs() + self.down.abs()) * HALF;
        let first = (self.centre - half_size - 0.5).ceil().as_ivec2().max(IVec2::ZERO);
        let last = (self.centre + half_size - 0.5).floor().as_ivec2().min(size - 1);
        let Some(to_local) = Mat2::from_cols(self.right, self.down).try_inverse() else { return };
        for at in (first.y..=last.y).flat_map(|y| (first.x..=last.x).map(move |x| ivec2(x, y))) {
            let within = to_local * (at.as_vec2() + 0.5 - self.centre);
            if within.abs().max_element() <= HALF {
                visit(at, within + 0.5);
            }
        }
    }
}

fn cell_of(position: Vec2) -> IVec2 {
    position.floor().as_ivec2()
}

/// Characters at about their natural size: each is placed once, and the gaps between them are
/// bridged.
impl ArtRegion<'_> {
    fn draw_verbatim(
        &self,
        writer: &mut TextWriter,
        projection: &impl ArtProjection,
        footprint: CellFootprint,
    ) {
        let at = footprint.at;
        let mut own = footprint.cell();
        let next = ivec2(
            cell_of(footprint.centre + footprint.right).x,
            cell_of(footprint.centre + footprint.down).y,
        );
        // An underscore is the top edge of what lies below, so a gap opens above it and not under
        // it.
        if self.character(at) == '_' && !is_vertical_line(self.character(at + IVec2::Y)) {
            own.y = own.y.max(next.y - 1);
        }
        if self.class(at) != CharClass::Letter {
            self.style.put(writer, own, self.cell(at));
        }

        let (columns, rows) = (own.x + 1..next.x.min(writer.size().x), own.y + 1..next.y);
        let across = if columns.is_empty() {
            None
        } else {
            self.bridge(at, at + IVec2::X, is_horizontal_line)
        };
        let down =
            if rows.is_empty() { None } else { self.bridge(at, at + IVec2::Y, is_vertical_line) };
        if let Some(source) = across {
            for x in columns.clone() {
                self.style.put(writer, own.with_x(x), self.cell(source));
            }
        }
        for y in rows {
            if let Some(source) = down {
                self.style.put(writer, own.with_y(y), self.cell(source));
                if across.is_some() && self.class(source) == CharClass::Fill && self.is_fill(at + 1)
                {
                    for x in columns.clone() {
                        self.style.put(writer, ivec2(x, y), self.cell(source));
                    }
                }
            } else if let Some(below) =
                self.slope_continues(at).and_then(|below| CellFootprint::new(below, projection))
            {
                let between = (own.x + below.cell().x + 1).div_euclid(2);
                self.style.put(writer, ivec2(between, y), self.cell(at));
            }
        }
    }

    /// Returns which of two neighbours may be repeated to close a gap between them.
    fn bridge(&self, one: IVec2, other: IVec2, is_line: fn(char) -> bool) -> Option<IVec2> {
        if self.cell(one).is_blank() || self.cell(other).is_blank() {
            return None;
        }
        if let Some(line) = [one, other].into_iter().find(|&at| is_line(self.character(at))) {
            return Some(line);
        }
        // Level fills, such as waves, would thicken if they were repeated downwards.
        let covers =
            |at| self.is_fill(at) && (one.y == other.y || !is_horizontal_line(self.character(at)));
        let is_dotted = self.class(one) == CharClass::Dot && self.cell(one) == self.cell(other);
        if covers(one) && covers(other) || is_dotted { Some(one) } else { None }
    }

    fn is_fill(&self, at: IVec2) -> bool {
        !self.cell(at).is_blank() && self.class(at) == CharClass::Fill
    }

    /// Returns the cell in the next row that a slanted line runs on to.
    fn slope_continues(&self, at: IVec2) -> Option<IVec2> {
        let below = match self.character(at) {
            '/' | '╱' => at + ivec2(-1, 1),
            '\\' | '╲' => at + ivec2(1, 1),
            _ => return None,
        };
        (!self.cell(below).is_blank()).then_some(below)
    }
}

/// Characters that are shrunk, much enlarged or turned: each is redrawn from its shape.
impl ArtRegion<'_> {
    fn redraw(
        &self,
        writer: &mut TextWriter,
        projection: &impl ArtProjection,
        footprint: CellFootprint,
    ) {
        let cell = self.cell(footprint.at);
        let scale = footprint.scale();
        let character = cell.symbol.base();
        let class = self.class(footprint.at);
        let is_shrunk = scale.min_element() < MIN_VERBATIM_SCALE;
        let is_enlarged = scale.y >= MAX_VERBATIM_SCALE;
        match class {
            CharClass::Fill if is_horizontal_line(character) && cell.background.is_none() => {
                self.trace(writer, projection, footprint.at, &[[0, 5], [10, 5]], Some(character));
            }
            CharClass::Fill => {
                footprint.cover(writer.size(), |at, _| self.style.put(writer, at, cell))
            }
            CharClass::Strokes(strokes) if is_enlarged || matches!(strokes, [[_, _]]) => {
                for points in strokes {
                    self.trace(writer, projection, footprint.at, points, None);
                }
                // The line runs on to the middle of the next cell, which may be placed verbatim and
                // start only there.
                if is_horizontal_line(character)
                    && self.cell(footprint.at + IVec2::X) == cell
                    && let &[&[_, [x, y]]] = strokes
                {
                    self.trace(writer, projection, footprint.at, &[[x, y], [x + 5, y]], None);
                }
            }
            CharClass::Letter if LEGIBLE_SCALES.contains(&scale.min_element()) => {}
            CharClass::Letter if is_shrunk => {
                footprint.cover(writer.size(), |at, _| self.style.put_as(writer, at, cell, '-'));
            }
            _ if is_shrunk => {
                footprint.cover(writer.size(), |at, _| self.style.put(writer, at, cell))
            }
            _ if scale.min_element() >= LEGIBLE_SCALES.end
                && let Some(shape) = font::ascii_shape(character) =>
            {
                footprint.cover(writer.size(), |at, within| {
                    if let Some(glyph) = sample_font(shape, within, scale) {
                        self.style.put_as(writer, at, cell, glyph);
                    }
                });
            }
            _ => self.style.put(writer, footprint.cell(), cell),
        }
    }

    fn trace(
        &self,
        writer: &mut TextWriter,
        projection: &impl ArtProjection,
        at: IVec2,
        points: &[[u8; 2]],
        fixed_glyph: Option<char>,
    ) {
        let project =
            |[x, y]: [u8; 2]| projection.project(at.as_vec2() + vec2(x.into(), y.into()) / 10.0);
        for pair in points.windows(2) {
            if let (Some(from), Some(to)) = (project(pair[0]), project(pair[1])) {
                stroke::trace(from, to, writer.size(), |to, glyph, _| {
                    self.style.put_as(writer, to, self.cell(at), fixed_glyph.unwrap_or(glyph));
                });
            }
        }
    }
}

/// Samples the font to choose the glyph for one cell of a letter that spans `scale` cells.
fn sample_font(shape: &font::Shape, within: Vec2, scale: Vec2) -> Option<char> {
    let is_covered = |rows_down: f32| {
        let pixel = (within + vec2(0.0, rows_down / scale.y))
            * vec2(font::WIDTH as f32, font::HEIGHT as f32);
        shape[(pixel.y as usize).min(font::HEIGHT - 1)][(pixel.x as usize).min(font::WIDTH - 1)]
            > 64
    };
    match [-0.3, 0.0, 0.3].map(is_covered) {
        [false, false, false] => None,
        [true, false, false] => Some('"'),
        [false, false, true] => Some('_'),
        _ => Some('#'),
    }
}

/// Words: each is placed whole, on one row, with no letter doubled or dropped.
impl ArtRegion<'_> {
    fn draw_words(&self, writer: &mut TextWriter, projection: &impl ArtProjection, y: i32) {
        let in_word = |x: &i32| self.is_in_word(ivec2(*x, y));
        let before = (self.columns.start - MAX_WORD_LENGTH..self.columns.start)
            .rev()
            .take_while(in_word)
            .count();
        let mut x = self.columns.start - before as i32;
        // This is where the last word ended, in the art and in the picture.
        let mut last: Option<(i32, IVec2)> = None;
        while let Some(start) = (x..self.columns.end).find(in_word) {
            x = start
                + (start..self.columns.end + MAX_WORD_LENGTH).take_while(in_word).count() as i32;
            let Some(mut corner) = self.word_corner(projection, start..x, y) else { continue };
            // The words of a phrase keep to one row.
            if let Some((art_end, end)) = last
                && start - art_end == 1
                && end.y.abs_diff(corner.y) == 1
            {
                corner.y = end.y;
            }
            // Where the art is shrunk a little, words shift right rather than overlap.
            if let Some((art_end, end)) = last
                && end.y == corner.y
                && end.x - corner.x < MAX_WORD_LENGTH
            {
                corner.x = corner.x.max(end.x + (start - art_end).min(1));
            }
            for offset in 0..x - start {
                self.style.put(
                    writer,
                    corner + IVec2::X * offset,
                    self.cell(ivec2(start + offset, y)),
                );
            }
            last = Some((x, corner + IVec2::X * (x - start)));
        }
    }

    /// Returns the cell at which a word starts. A short word is anchored at its middle, and a long
    /// one at a letter near the picture's middle.
    fn word_corner(
        &self,
        projection: &impl ArtProjection,
        word: Range<i32>,
        y: i32,
    ) -> Option<IVec2> {
        let margin = ((word.end - word.start - 1) / 2).min(4);
        let anchor = self
            .columns
            .start
            .midpoint(self.columns.end)
            .clamp(word.start + margin, word.end - 1 - margin);
        let footprint = self.footprint(ivec2(anchor, y), projection)?;
        if !LEGIBLE_SCALES.contains(&footprint.scale().min_element()) {
            return None;
        }
        Some(footprint.cell() - IVec2::X * (anchor - word.start))
    }

    fn is_in_word(&self, at: IVec2) -> bool {
        let is_letter = |at| !self.cell(at).is_blank() && self.class(at) == CharClass::Letter;
        let follows_letter = || is_letter(at - IVec2::X);
        match self.character(at) {
            '\'' | '-' | '&' | '.' | ':' | '’' => follows_letter() && is_letter(at + IVec2::X),
            '!' | '?' => follows_letter(),
            _ => is_letter(at),
        }
    }
}
