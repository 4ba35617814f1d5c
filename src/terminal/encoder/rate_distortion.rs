//! Fits a frame into its budget by Lagrangian rate-distortion optimization, as video encoders do.
//!
//! Each cell is skipped, or sent in whichever form minimizes
//!
//! ```text
//! cost = squared error + lambda * bytes
//! ```
//!
//! and a search finds the smallest lambda at which the frame fits. So as a link slows, first faint
//! changes are skipped, then colours come from the palette or from the previous cell, and then
//! shapes give way to runs of colour. Cutting the exact frame off at the budget would update only
//! the top of the picture.
//!
//! The constants here are set by hand. `docs/terminals.md` has the frame rates that result.

use ratatui::buffer::Buffer;
use ratatui::layout::{Position, Rect};
use ratatui::style::Color;

use super::cell_style::{CellStyle, ColorOption};
use super::draft::{CellWrite, Draft, TerminalState, is_wide, row};
use crate::color::Rgb;
use crate::output::IMAGE_CELL;

/// The range of lambda, in squared sRGB levels per byte. The top exceeds the error between black
/// and white, 3 * 255².
const LAMBDA_RANGE: std::ops::RangeInclusive<f32> = 0.25..=1e6;
/// Bisections of lambda once it is bracketed within a factor of two. Three leave it within 9%, and
/// each costs one more draft.
const BISECTIONS: usize = 3;
/// How many of the following cells are credited to a new background colour that serves them too.
const LOOK_AHEAD: usize = 8;
/// The bytes of a short cursor move such as `ESC [ 5 C`, which is the price of skipping cells.
const CURSOR_MOVE_BYTES: f32 = 4.0;
/// The error of leaving a piece of an old image among characters, which no lambda accepts.
const LEFTOVER_IMAGE_ERROR: f32 = 1e9;
/// Cells outside the lossy area are updated in one lossy frame out of this many.
const EXACT_UPDATE_PERIOD: u32 = 4;

/// How many bytes a frame may take, and where it may lose detail to fit.
#[derive(Clone, Copy, Debug)]
pub struct FrameBudget {
    pub max_bytes: usize,
    /// The area that may be approximated. With `None`, cells are sent exactly or left for later.
    pub lossy_area: Option<Rect>,
    /// The terminal's default background, against which errors in unpainted cells are measured.
    pub background: Rgb,
}

impl FrameBudget {
    pub const UNLIMITED: Self =
        Self { max_bytes: usize::MAX, lossy_area: None, background: Rgb::BLACK };
}

/// The facts about one cell that do not depend on lambda, computed once for all drafts.
#[derive(Clone, Copy)]
struct CellCosts {
    style: CellStyle,
    /// The error of leaving the cell as the screen shows it.
    skip_error: f32,
    symbol_bytes: f32,
    /// The candidate colours, as [`CellStyle::colors`] lists them.
    colors: [[ColorOption; 2]; 3],
}

#[derive(Default)]
pub struct RateDistortionEncoder {
    costs: Vec<CellCosts>,
    /// Each row's index and total error, for progressive refinement.
    rows: Vec<(u16, f32)>,
    /// The last frame's lambda, where the next search starts.
    lambda: f32,
    frames: u32,
}

impl RateDistortionEncoder {
    /// Leaves in `draft` the best version of `buffer` that the search finds within the budget.
    pub fn fit(
        &mut self,
        buffer: &Buffer,
        shown: &Buffer,
        budget: FrameBudget,
        state: TerminalState,
        draft: &mut Draft,
    ) {
        self.costs.truncate(buffer.content.len());
        for (index, (cell, old)) in buffer.content.iter().zip(&shown.content).enumerate() {
            let style = CellStyle::of(cell, budget.background);
            let style = self.costs.get(index).map_or(style, |earlier| style.after(&earlier.style));
            let skip_error = if old.symbol() == IMAGE_CELL {
                LEFTOVER_IMAGE_ERROR
            } else {
                style.error(&CellStyle::of(old, budget.background))
            };
            let costs = CellCosts {
                style,
                skip_error,
                symbol_bytes: cell.symbol().len() as f32,
                colors: style.colors(cell),
            };
            match self.costs.get_mut(index) {
                Some(earlier) => *earlier = costs,
                None => self.costs.push(costs),
            }
        }
        let Some(lossy_area) = budget.lossy_area else {
            return self.refine(buffer, shown, budget.max_bytes, state, draft);
        };

        self.frames += 1;
        let mut fits = |lambda| {
            draft.start(state);
            self.encode_at(buffer, shown, budget, lossy_area, lambda, draft)
        };
        // Halve or double lambda until the budget is bracketed, then bisect on a log scale.
        let mut lambda = self.lambda.clamp(*LAMBDA_RANGE.start(), *LAMBDA_RANGE.end());
        let step = if fits(lambda) { 0.5 } else { 2.0 };
        while LAMBDA_RANGE.contains(&(lambda * step)) && fits(lambda * step) == (step < 1.0) {
            lambda *= step;
        }
        let (mut too_low, mut enough) = (lambda.min(lambda * step), lambda.max(lambda * step));
        for _ in 0..BISECTIONS {
            let between = (too_low * enough).sqrt();
            if fits(between) {
                enough = between;
            } else {
                too_low = between;
            }
        }
        // The last draft tried may be one that did not fit.
        fits(enough);
        self.lambda = enough;
    }

    /// Progressive refinement of a still picture: sends whole rows exactly, the worst first, so
    /// that no cell is paid for twice.
    fn refine(
        &mut self,
        buffer: &Buffer,
        shown: &Buffer,
        max_bytes: usize,
        state: TerminalState,
        draft: &mut Draft,
    ) {
        let skip_error = |row: &[CellCosts]| row.iter().map(|cell| cell.skip_error).sum();
        self.rows.clear();
        self.rows.extend((0..).zip(self.costs.chunks(buffer.area.width.into()).map(skip_error)));
        self.rows.sort_unstable_by(|a, b| b.1.total_cmp(&a.1).then(a.0.cmp(&b.0)));
        draft.start(state);
        for &(y, _) in &self.rows {
            draft.diff_row(buffer, shown, y, 0..buffer.area.width, max_bytes);
        }
    }

    /// Drafts the frame at one value of lambda, and returns whether it fits the budget.
    fn encode_at(
        &self,
        buffer: &Buffer,
        shown: &Buffer,
        budget: FrameBudget,
        lossy_area: Rect,
        lambda: f32,
        draft: &mut Draft,
    ) -> bool {
        let width = buffer.area.width;
        for y in 0..buffer.area.height {
            let lossy_width = if y < lossy_area.bottom() { lossy_area.right() } else { 0 };
            let cells = row(buffer, y);
            // A row with wide symbols is sent exactly, since half of one cannot be left stale.
            let has_wide = cells.iter().chain(row(shown, y)).any(is_wide);
            if has_wide {
                draft.diff_row(buffer, shown, y, 0..width, budget.max_bytes);
            } else {
                let costs =
                    &self.costs[usize::from(y) * usize::from(width)..][..lossy_width.into()];
                for x in 0..lossy_width {
                    let at = Position { x, y };
                    if let Some(cell_write) =
                        choose_mode(&costs[x.into()..], at, draft.state, budget, lambda)
                    {
                        draft.write(&cells[usize::from(x)], at, cell_write);
                    }
                }
                if self.frames.is_multiple_of(EXACT_UPDATE_PERIOD) {
                    draft.diff_row(buffer, shown, y, lossy_width..width, budget.max_bytes);
                }
            }
            if draft.len() > budget.max_bytes {
                return false;
            }
        }
        true
    }
}

/// The mode decision: the cheapest form for the first of `cells`, or `None` to skip it.
fn choose_mode(
    cells: &[CellCosts],
    at: Position,
    state: TerminalState,
    budget: FrameBudget,
    lambda: f32,
) -> Option<CellWrite> {
    let CellCosts {
        style,
        skip_error,
        symbol_bytes,
        colors: [fg_options, bg_options, mean_options],
    } = cells[0];
    let is_at_cursor = state.cursor == Some(at);
    if skip_error < lambda && !is_at_cursor {
        return None;
    }
    let fg = ColorOption::foreground(state.attributes.foreground).free();
    let bg = ColorOption::background(state.attributes.background, budget.background).free();
    let flat_cost = |cell: &CellCosts, option: ColorOption| {
        cell.style.error(&CellStyle::flat(option.rgb)) + lambda
    };
    // A new background is credited with what it saves the following cells, up to most of its cost.
    let saving = |option: ColorOption| {
        let savings = cells[1..]
            .iter()
            .take(LOOK_AHEAD)
            .map(|cell| cell.skip_error.min(flat_cost(cell, bg)) - flat_cost(cell, option));
        savings.take_while(|&saving| saving > 0.0).sum::<f32>().min(option.bytes * lambda * 0.85)
    };
    let cheapest = |colors: [ColorOption; 3], cost: &dyn Fn(ColorOption) -> f32| {
        colors
            .map(|option| (option, cost(option) + option.bytes * lambda))
            .into_iter()
            .reduce(|best, next| if next.1 < best.1 { next } else { best })
    };

    let (option, mut cost) = cheapest([bg, mean_options[0], mean_options[1]], &|option| {
        flat_cost(&cells[0], option) - saving(option)
    })?;
    let mut cell_write =
        CellWrite { is_blank: true, foreground: Color::Reset, background: option.color };
    if style.has_foreground() {
        // A colour tends to serve several glyphs, so 40% of its cost is refunded to the first.
        let (fg, fg_cost) = cheapest([fg, fg_options[0], fg_options[1]], &|option| {
            style.fg_error(option.rgb) - option.bytes * lambda * 0.4
        })?;
        let (bg, bg_cost) = cheapest([bg, bg_options[0], bg_options[1]], &|option| {
            style.bg_error(option.rgb) - option.bytes * lambda * 0.4
        })?;
        let glyph_cost = fg_cost + bg_cost + symbol_bytes * lambda;
        if glyph_cost < cost {
            cell_write = CellWrite { is_blank: false, foreground: fg.color, background: bg.color };
            cost = glyph_cost;
        }
    }
    // Continuing a run avoids a cursor move, and starting one needs a move that later cells share.
    let move_cost = if is_at_cursor { -0.2 } else { 0.6 } * CURSOR_MOVE_BYTES * lambda;
    if skip_error > 0.0 && cost + move_cost < skip_error { Some(cell_write) } else { None }
}
