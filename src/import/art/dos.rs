//! Decodes art from DOS and the Amiga: their character sets, and the SAUCE metadata record at a
//! file's end.
//!
//! Only the width, the iCE flag and the font are needed from SAUCE, so they are read at their fixed
//! offsets.

use oem_cp::code_table::DECODING_TABLE_CP437;

/// The length of a SAUCE record, by its specification.
const RECORD_BYTES: usize = 128;
const END_OF_FILE: u8 = 0x1a;
/// The glyphs that a PC shows for bytes 0 to 31. The control codes that it obeys map to themselves.
const LOW_GLYPHS: [char; 32] = [
    ' ', '☺', '☻', '♥', '♦', '♣', '♠', '•', '◘', '\t', '\n', '♂', '♀', '\r', '♫', '☼', //
    '►', '◄', '↕', '‼', '¶', '§', '▬', '↨', '↑', '↓', '\x1a', '\x1b', '∟', '↔', '▲', '▼',
];

/// The computer whose font a piece of art was drawn in.
#[derive(Clone, Copy, Default)]
pub enum Platform {
    /// Its fonts are in code page 437.
    #[default]
    Dos,
    /// Its fonts are in Latin-1.
    Amiga,
}

#[derive(Clone, Copy, Default)]
pub struct Sauce {
    pub platform: Platform,
    pub width: Option<usize>,
    /// Whether the blink attribute selects a bright background instead (iCE colours).
    pub has_ice_colors: bool,
}

/// Splits a file into its art and the SAUCE record that follows, if there is one.
pub fn split(bytes: &[u8]) -> (&[u8], Option<Sauce>) {
    // An editor may have added a line end, or trimmed the record's last blanks.
    let tail = bytes.len().saturating_sub(RECORD_BYTES + 2);
    let Some(start) = memchr::memmem::find(&bytes[tail..], b"SAUCE00") else {
        return (bytes, None);
    };
    let (art, record) = bytes.split_at(tail + start);
    let Some(&[kind, _, low, high, .., comments, flags]) = record.get(94..106) else {
        return (bytes, None);
    };
    let is_text = kind == 1;
    let width = usize::from(u16::from_le_bytes([low, high]));
    let width = if is_text && width > 0 { Some(width) } else { None };
    let before_comments = art.len().saturating_sub(5 + 64 * usize::from(comments));
    let art =
        if art[before_comments..].starts_with(b"COMNT") { &art[..before_comments] } else { art };
    let font = &record[106..];
    let is_amiga = font.get(..5).is_some_and(|name| name.eq_ignore_ascii_case(b"Amiga"));
    let platform = if is_amiga { Platform::Amiga } else { Platform::Dos };
    (art, Some(Sauce { platform, width, has_ice_colors: flags & 1 == 1 }))
}

pub fn decode(bytes: &[u8], platform: Platform) -> String {
    let mut text = String::with_capacity(bytes.len());
    for &byte in bytes.iter().take_while(|&&byte| byte != END_OF_FILE) {
        match (platform, byte) {
            (_, 32..127) => text.push(byte.into()),
            (Platform::Dos, 0..32) => text.push(LOW_GLYPHS[usize::from(byte)]),
            (Platform::Dos, 127) => text.push('⌂'),
            (Platform::Dos, 128..) => text.push(DECODING_TABLE_CP437[usize::from(byte - 128)]),
            // This is the one-byte form of the control sequence introducer.
            (Platform::Amiga, 0x9b) => text.push_str("\x1b["),
            // A terminal gives these bytes no cell, which would shift the rest of the line.
            (Platform::Amiga, 0 | 0x7f..=0xa0) => text.push(' '),
            (Platform::Amiga, 0xad) => text.push('-'),
            (Platform::Amiga, _) => text.push(byte.into()),
        }
    }
    text
}
