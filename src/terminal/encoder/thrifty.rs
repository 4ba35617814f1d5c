//! Spending too few bytes where they show most.
//!
//! In motion each byte has a price, in squared error. A cell is left alone, or written in whichever
//! form costs least in error and bytes together, and the price rises until the frame fits. So as a
//! link slows, first faint changes are skipped, then colours come from the palette or from the cell
//! before, and then shapes give way to plain runs of colour.

use ratatui::buffer::Buffer;
use ratatui::layout::{Position, Rect};
use ratatui::style::Color;

use super::Plan;
use super::script::{Head, Script, Stroke, is_wide, row};
use super::swatch::{Ink, Swatch};

const PRICES: std::ops::RangeInclusive<f32> = 0.25..=1e6;
/// Drafts that narrow down the price, once one fits and one does not.
const REFINEMENTS: usize = 3;
/// A new colour is also worth what it does for so many cells after it.
const LOOK_AHEAD: usize = 8;
/// About the bytes that skipping costs in moving the cursor.
const MOVE: f32 = 4.0;
/// In motion on a slow link, the panes are brought up to date in one frame of so many.
const PANES_EVERY: u32 = 4;

/// A cell of the buffer, as far as prices go.
#[derive(Clone, Copy)]
struct Wanted {
    swatch: Swatch,
    /// What leaving the screen as it is costs.
    staleness: f32,
    symbol_bytes: f32,
    /// For the foreground, the background, and a space in their mean: exactly, and from the palette.
    inks: [[Ink; 2]; 3],
}

#[derive(Default)]
pub struct Thrifty {
    wanted: Vec<Wanted>,
    rows: Vec<(u16, f32)>,
    price: f32,
    frames: u32,
}

impl Thrifty {
    pub fn fit(
        &mut self,
        buffer: &Buffer,
        shown: &Buffer,
        plan: Plan,
        head: Head,
        script: &mut Script,
    ) {
        self.wanted.truncate(buffer.content.len());
        for (index, (cell, old)) in buffer.content.iter().zip(&shown.content).enumerate() {
            let swatch = Swatch::of(cell, plan.background);
            let swatch =
                self.wanted.get(index).map_or(swatch, |earlier| swatch.after(&earlier.swatch));
            let staleness = swatch.error(&Swatch::of(old, plan.background));
            let wanted = Wanted {
                swatch,
                staleness,
                symbol_bytes: cell.symbol().len() as f32,
                inks: swatch.inks(cell),
            };
            match self.wanted.get_mut(index) {
                Some(earlier) => *earlier = wanted,
                None => self.wanted.push(wanted),
            }
        }
        let Some(picture) = plan.moving else {
            return self.sharpen(buffer, shown, plan.budget, head, script);
        };

        self.frames += 1;
        let mut fits = |price| {
            script.start(head);
            self.draft(buffer, shown, plan, picture, price, script)
        };
        let mut price = self.price.clamp(*PRICES.start(), *PRICES.end());
        let step = if fits(price) { 0.5 } else { 2.0 };
        while PRICES.contains(&(price * step)) && fits(price * step) == (step < 1.0) {
            price *= step;
        }
        let (mut too_low, mut enough) = (price.min(price * step), price.max(price * step));
        for _ in 0..REFINEMENTS {
            let between = (too_low * enough).sqrt();
            *(if fits(between) { &mut enough } else { &mut too_low }) = between;
        }
        fits(enough);
        self.price = enough;
    }

    /// Whole rows, exactly and the worst first, so that no cell is paid for twice.
    fn sharpen(
        &mut self,
        buffer: &Buffer,
        shown: &Buffer,
        budget: usize,
        head: Head,
        script: &mut Script,
    ) {
        let staleness = |row: &[Wanted]| row.iter().map(|cell| cell.staleness).sum();
        self.rows.clear();
        self.rows.extend((0..).zip(self.wanted.chunks(buffer.area.width.into()).map(staleness)));
        self.rows.sort_unstable_by(|a, b| b.1.total_cmp(&a.1).then(a.0.cmp(&b.0)));
        script.start(head);
        for &(y, _) in &self.rows {
            script.copy_row(buffer, shown, y, 0..buffer.area.width, budget);
        }
    }

    /// Returns whether it fits.
    fn draft(
        &self,
        buffer: &Buffer,
        shown: &Buffer,
        plan: Plan,
        picture: Rect,
        price: f32,
        script: &mut Script,
    ) -> bool {
        let width = buffer.area.width;
        for y in 0..buffer.area.height {
            let rough = if y < picture.bottom() { picture.right() } else { 0 };
            let cells = row(buffer, y);
            // Half a wide symbol cannot be left for later.
            let has_wide = cells.iter().chain(row(shown, y)).any(is_wide);
            let wanted = &self.wanted[usize::from(y) * usize::from(width)..][..rough.into()];
            for x in (0..rough).filter(|_| !has_wide) {
                let at = Position { x, y };
                if let Some(stroke) = choose(&wanted[x.into()..], at, script.head, plan, price) {
                    script.write(&cells[usize::from(x)], at, stroke);
                }
            }
            if has_wide || self.frames.is_multiple_of(PANES_EVERY) {
                script.copy_row(
                    buffer,
                    shown,
                    y,
                    if has_wide { 0 } else { rough }..width,
                    plan.budget,
                );
            }
            if script.len() > plan.budget {
                return false;
            }
        }
        true
    }
}

/// What to write for the first of `cells`, if anything.
fn choose(cells: &[Wanted], at: Position, head: Head, plan: Plan, price: f32) -> Option<Stroke> {
    let Wanted { swatch, staleness, symbol_bytes, inks: [fronts, backs, means] } = cells[0];
    let is_in_place = head.cursor == Some(at);
    if staleness < price && !is_in_place {
        return None;
    }
    let (front, back) = (
        Ink::front(head.brush.foreground).free(),
        Ink::back(head.brush.background, plan.background).free(),
    );
    let flat_cost = |cell: &Wanted, ink: Ink| cell.swatch.error(&Swatch::flat(ink.light)) + price;
    // What the cells that follow would save with this background, over doing without it.
    let saving = |ink: Ink| {
        let savings = cells[1..]
            .iter()
            .take(LOOK_AHEAD)
            .map(|cell| cell.staleness.min(flat_cost(cell, back)) - flat_cost(cell, ink));
        savings.take_while(|&saving| saving > 0.0).sum::<f32>().min(ink.bytes * price * 0.85)
    };
    let cheapest = |inks: [Ink; 3], cost: &dyn Fn(Ink) -> f32| {
        inks.map(|ink| (ink, cost(ink) + ink.bytes * price))
            .into_iter()
            .reduce(|best, next| if next.1 < best.1 { next } else { best })
    };

    let (ink, mut cost) =
        cheapest([back, means[0], means[1]], &|ink| flat_cost(&cells[0], ink) - saving(ink))?;
    let mut stroke = Stroke { is_blank: true, foreground: Color::Reset, background: ink.color };
    if swatch.has_shape() {
        // A colour tends to serve more than one glyph, so it is not charged to one alone.
        let (front, front_cost) = cheapest([front, fronts[0], fronts[1]], &|ink| {
            swatch.front_error(ink.light) - ink.bytes * price * 0.4
        })?;
        let (back, back_cost) = cheapest([back, backs[0], backs[1]], &|ink| {
            swatch.back_error(ink.light) - ink.bytes * price * 0.4
        })?;
        let shaped_cost = front_cost + back_cost + symbol_bytes * price;
        if shaped_cost < cost {
            (stroke, cost) = (
                Stroke { is_blank: false, foreground: front.color, background: back.color },
                shaped_cost,
            );
        }
    }
    let moving = if is_in_place { -0.2 } else { 0.6 } * MOVE * price;
    (staleness > 0.0 && cost + moving < staleness).then_some(stroke)
}
