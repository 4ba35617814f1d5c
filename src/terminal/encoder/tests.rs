use std::num::NonZeroU16;

use ratatui::buffer::Cell;
use ratatui::style::{Color, Modifier};
use unicode_width::UnicodeWidthStr;

use super::*;

const SYMBOLS: [&str; 12] = [" ", " ", " ", "a", "#", "▀", "▚", "▂", "│", "e\u{301}", "🬗", "山"];

fn random_color(random: &mut fastrand::Rng) -> Color {
    [Color::Reset, Color::Indexed(random.u8(..)), Color::Rgb(random.u8(..), random.u8(..4), 9)]
        [random.usize(..3)]
}

/// Changes about `share` of the cells, to the first `symbols` of the list.
fn scribble(buffer: &mut Buffer, share: f32, symbols: usize, random: &mut fastrand::Rng) {
    for row in buffer.content.chunks_mut(buffer.area.width.into()) {
        for cell in row.iter_mut() {
            if random.f32() < share {
                cell.set_symbol(SYMBOLS[random.usize(..symbols)])
                    .set_fg(random_color(random))
                    .set_bg(random_color(random));
                cell.modifier = [Modifier::empty(), Modifier::BOLD, Modifier::REVERSED]
                    [random.usize(..12).saturating_sub(9)];
            }
        }
        if let Some(last) = row.last_mut().filter(|last| last.symbol().width() > 1) {
            *last = Cell::EMPTY;
        }
    }
}

fn emulator(area: Rect) -> vt100::Parser {
    let side = |cells| NonZeroU16::new(cells).unwrap();
    let mut emulator = vt100::Parser::new(side(area.height), side(area.width), 0);
    emulator.process(b"\x1b[?7l");
    emulator
}

fn assert_shows(emulator: &vt100::Parser, buffer: &Buffer) {
    let color = |color| match color {
        Color::Indexed(index) => vt100::Color::Idx(index),
        Color::Rgb(red, green, blue) => vt100::Color::Rgb(red, green, blue),
        _ => vt100::Color::Default,
    };
    for y in 0..buffer.area.height {
        let mut x = 0;
        while let Some(wanted) = buffer.cell((x, y)) {
            let shown = emulator.screen().cell(y, x).unwrap();
            let found = (
                if shown.has_contents() { shown.contents() } else { " " },
                shown.bgcolor(),
                shown.inverse(),
            );
            assert_eq!(
                found,
                (wanted.symbol(), color(wanted.bg), wanted.modifier == Modifier::REVERSED),
                "at {x}, {y}"
            );
            assert!(
                script::is_blank(wanted)
                    || (shown.fgcolor(), shown.bold())
                        == (color(wanted.fg), wanted.modifier == Modifier::BOLD)
            );
            x += wanted.symbol().width() as u16;
        }
    }
}

#[test]
fn an_independent_emulator_ends_up_showing_the_buffer_whatever_was_skimped_on_the_way() {
    let mut random = fastrand::Rng::with_seed(11);
    for _ in 0..60 {
        let area = Rect::new(0, 0, random.u16(2..40), random.u16(2..12));
        let (mut buffer, mut encoder, mut emulator) =
            (Buffer::empty(area), Encoder::default(), emulator(area));
        let symbols = SYMBOLS.len() - random.usize(..2);
        for _ in 0..8 {
            scribble(&mut buffer, random.f32(), symbols, &mut random);
            let moving =
                Some(Rect { width: random.u16(..=area.width), height: area.height - 1, ..area });
            let budget = [usize::MAX, random.usize(100..3000)][random.usize(..2)];
            let mut plans = std::iter::once(moving)
                .chain(std::iter::repeat_n(None, if random.bool() { 400 } else { 0 }));
            let is_exact = plans.any(|moving| {
                let mut bytes = Vec::new();
                encoder.encode(&buffer, Plan { budget, moving, ..Plan::UNLIMITED }, &mut bytes);
                assert!(
                    bytes.len() <= budget.saturating_add(1400)
                        && (moving.is_some() || bytes.len() <= budget.saturating_add(64))
                );
                emulator.process(&bytes);
                encoder.is_exact()
            });
            if is_exact {
                assert_shows(&emulator, &buffer);
            } else {
                assert_eq!(plans.size_hint().0, 0);
            }
        }
        while !encoder.is_exact() {
            let mut bytes = Vec::new();
            encoder.encode(&buffer, Plan { budget: 200, ..Plan::UNLIMITED }, &mut bytes);
            assert!(!bytes.is_empty() || encoder.is_exact());
            emulator.process(&bytes);
        }
        assert_shows(&emulator, &buffer);
    }
}

#[test]
fn a_small_budget_buys_the_whole_picture_roughly_and_not_its_top_exactly() {
    let area = Rect::new(0, 0, 60, 20);
    let mut buffer = Buffer::empty(area);
    for at in area.positions() {
        let level = if at.x < 30 { 200 } else { 90 } + (at.x + at.y) as u8 % 7;
        buffer[at].set_bg(Color::Rgb(level, level, level));
    }
    let (mut emulator, mut bytes) = (emulator(area), Vec::new());
    Encoder::default().encode(
        &buffer,
        Plan { budget: 2000, moving: Some(area), ..Plan::UNLIMITED },
        &mut bytes,
    );
    emulator.process(&bytes);
    assert!(bytes.len() <= 2010);
    for at in area.positions() {
        let level = match emulator.screen().cell(at.y, at.x).unwrap().bgcolor() {
            vt100::Color::Idx(index) => crate::color::indexed(index).0[0],
            vt100::Color::Rgb(level, ..) => level,
            vt100::Color::Default => 0,
        };
        assert!(level.abs_diff(if at.x < 30 { 203 } else { 93 }) < 12, "{level} at {at}");
    }
}
