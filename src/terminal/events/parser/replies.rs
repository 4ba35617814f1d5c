//! Decodes the terminal's answers to queries. Those that nothing uses are dropped.

use ratatui::layout::Size;

use super::parameters::Parameters;
use super::tokenizer::StringKind;
use crate::color::Rgb;

/// The kitty keyboard protocol's flag for reporting repeats and releases.
const REPORT_EVENT_TYPES: u32 = 0b10;

/// The terminal's answer to a query.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reply {
    /// A cursor position report (CPR). Columns count from 1.
    Cursor {
        column: u16,
    },
    TrueColor,
    Background(Rgb),
    SynchronizedOutput,
    /// The terminal has the kitty keyboard protocol, and these are its current flags.
    KittyKeyboard {
        reports_releases: bool,
    },
    /// The primary device attributes (DA1), which mark the end of the probe.
    Attributes {
        has_sixel: bool,
    },
    /// The terminal has the kitty graphics protocol.
    KittyGraphics,
    /// The terminal can report the mouse in pixels.
    PixelMouse,
    /// A cell's size in pixels.
    CellSize(Size),
    SixelColors(u16),
    /// The greatest sixel image, in pixels.
    SixelSize(Size),
    Name(TerminalName),
}

/// What a terminal's name (XTVERSION) says that no other reply does.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TerminalName {
    /// It has iTerm2's inline images, and shows them better than it does the other protocols.
    WithInlineImages,
    Multiplexer,
}

pub fn from_csi(body: &[u8], last: u8) -> Option<Reply> {
    let number = |body, field| Some(Parameters(body).get(field)?.min(u16::MAX.into()) as u16);
    match (body, last) {
        ([b'?', attributes @ ..], b'c') => {
            let mut features = attributes.split(|&byte| byte == b';').skip(1);
            Some(Reply::Attributes { has_sixel: features.any(|feature| feature == b"4") })
        }
        (b"?1016;1$" | b"?1016;2$", b'y') => Some(Reply::PixelMouse),
        ([b'6', b';', ..], b't') => {
            Some(Reply::CellSize(Size::new(number(body, 2)?, number(body, 1)?)))
        }
        ([b'?', b'1', b';', b'0', b';', ..], b'S') => number(body, 2).map(Reply::SixelColors),
        ([b'?', b'2', b';', b'0', b';', ..], b'S') => {
            Some(Reply::SixelSize(Size::new(number(body, 2)?, number(body, 3)?)))
        }
        ([b'?', flags @ ..], b'u') => {
            let flags = Parameters(flags).get(0).unwrap_or(0);
            Some(Reply::KittyKeyboard { reports_releases: flags & REPORT_EVENT_TYPES != 0 })
        }
        // The mode is usable only if it is reported as set (1) or reset (2).
        (b"?2026;1$" | b"?2026;2$", b'y') => Some(Reply::SynchronizedOutput),
        ([b'0'..=b'9', ..], b'R') => {
            Some(Reply::Cursor { column: Parameters(body).get(1)?.try_into().ok()? })
        }
        _ => None,
    }
}

pub fn from_string(kind: StringKind, body: &[u8]) -> Option<Reply> {
    match kind {
        StringKind::Osc => color(body.strip_prefix(b"11;")?).map(Reply::Background),
        // Terminals repeat the probe's colour with either separator, and with various prefixes.
        StringKind::Dcs if body.ends_with(b"1:2:3m") || body.ends_with(b"1;2;3m") => {
            Some(Reply::TrueColor)
        }
        StringKind::Dcs => name(body.strip_prefix(b">|")?).map(Reply::Name),
        StringKind::Apc => (body == b"Gi=31;OK").then_some(Reply::KittyGraphics),
    }
}

fn name(text: &[u8]) -> Option<TerminalName> {
    let is_any = |names: &[&str]| names.iter().any(|name| text.starts_with(name.as_bytes()));
    // Konsole has inline images too, but text does not erase them.
    if is_any(&["iTerm2", "WezTerm", "mintty"]) {
        Some(TerminalName::WithInlineImages)
    } else {
        is_any(&["tmux", "Zellij"]).then_some(TerminalName::Multiplexer)
    }
}

/// Reads X11's `rgb:R/G/B`, or rxvt-unicode's `rgba:R/G/B/A` without its opacity.
fn color(text: &[u8]) -> Option<Rgb> {
    let text = str::from_utf8(text).ok()?;
    let channels = text.strip_prefix("rgb:").or_else(|| text.strip_prefix("rgba:"))?;
    let mut channels = channels.split('/').map(channel);
    Some(Rgb([channels.next()??, channels.next()??, channels.next()??]))
}

/// Scales one to four hexadecimal digits to a byte.
fn channel(digits: &str) -> Option<u8> {
    if digits.len() > 4 {
        return None;
    }
    let value = u32::from_str_radix(digits, 16).ok()?;
    let max = (1 << (4 * digits.len())) - 1;
    u8::try_from((value * 255 + max / 2) / max).ok()
}
