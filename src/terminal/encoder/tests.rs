use std::num::NonZeroU16;

use ratatui::buffer::Cell;
use ratatui::layout::Rect;
use ratatui::style::{Color, Modifier};
use unicode_width::UnicodeWidthStr;

use super::*;

const SYMBOLS: [&str; 12] = [" ", " ", " ", "a", "#", "▀", "▚", "▂", "│", "e\u{301}", "🬗", "山"];

fn random_color(random: &mut fastrand::Rng) -> Color {
    [Color::Reset, Color::Indexed(random.u8(..)), Color::Rgb(random.u8(..), random.u8(..4), 9)]
        [random.usize(..3)]
}

/// Randomizes about `fraction` of the cells, using the first `symbols` entries of [`SYMBOLS`].
fn randomize(buffer: &mut Buffer, fraction: f32, symbols: usize, random: &mut fastrand::Rng) {
    for row in buffer.content.chunks_mut(buffer.area.width.into()) {
        for cell in row.iter_mut() {
            if random.f32() < fraction {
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
                draft::is_blank(wanted)
                    || (shown.fgcolor(), shown.bold())
                        == (color(wanted.fg), wanted.modifier == Modifier::BOLD)
            );
            x += wanted.symbol().width() as u16;
        }
    }
}

#[test]
fn an_independent_emulator_ends_up_showing_the_buffer_after_any_lossy_frames() {
    let mut random = fastrand::Rng::with_seed(11);
    for _ in 0..60 {
        let area = Rect::new(0, 0, random.u16(2..40), random.u16(2..12));
        let mut buffer = Buffer::empty(area);
        let mut encoder = Encoder::default();
        let mut emulator = emulator(area);
        let symbols = SYMBOLS.len() - random.usize(..2);
        for _ in 0..8 {
            randomize(&mut buffer, random.f32(), symbols, &mut random);
            let lossy_area =
                Some(Rect { width: random.u16(..=area.width), height: area.height - 1, ..area });
            let max_bytes = [usize::MAX, random.usize(100..3000)][random.usize(..2)];
            let still_frames = if random.bool() { 400 } else { 0 };
            for lossy_area in
                std::iter::once(lossy_area).chain(std::iter::repeat_n(None, still_frames))
            {
                let mut bytes = Vec::new();
                encoder.encode(
                    &buffer,
                    FrameBudget { max_bytes, lossy_area, ..FrameBudget::UNLIMITED },
                    &mut bytes,
                );
                assert!(
                    bytes.len() <= max_bytes.saturating_add(1400)
                        && (lossy_area.is_some() || bytes.len() <= max_bytes.saturating_add(64))
                );
                emulator.process(&bytes);
                if encoder.is_exact() {
                    assert_shows(&emulator, &buffer);
                    break;
                }
            }
        }
        while !encoder.is_exact() {
            let mut bytes = Vec::new();
            encoder.encode(
                &buffer,
                FrameBudget { max_bytes: 200, ..FrameBudget::UNLIMITED },
                &mut bytes,
            );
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
    let mut emulator = emulator(area);
    let mut bytes = Vec::new();
    Encoder::default().encode(
        &buffer,
        FrameBudget { max_bytes: 2000, lossy_area: Some(area), ..FrameBudget::UNLIMITED },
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
