//! Decodes the terminal's answers to queries. Those that nothing uses are dropped.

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
    Attributes,
}

pub fn from_csi(body: &[u8], last: u8) -> Option<Reply> {
    match (body, last) {
        ([b'?', ..], b'c') => Some(Reply::Attributes),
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
        StringKind::Dcs | StringKind::Apc => None,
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
