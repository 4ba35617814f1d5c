//! Decodes art from DOS: code page 437, and the SAUCE metadata record at a file's end.
//!
//! Only the width and the iCE flag are needed from SAUCE, so they are read at their fixed offsets.

use oem_cp::code_table::DECODING_TABLE_CP437;

/// The length of a SAUCE record, by its specification.
const RECORD_BYTES: usize = 128;
const END_OF_FILE: u8 = 0x1a;
/// The glyphs that a PC shows for bytes 0 to 31. The control codes that it obeys map to themselves.
const LOW_GLYPHS: [char; 32] = [
    ' ', '☺', '☻', '♥', '♦', '♣', '♠', '•', '◘', '\t', '\n', '♂', '♀', '\r', '♫', '☼', //
    '►', '◄', '↕', '‼', '¶', '§', '▬', '↨', '↑', '↓', '\x1a', '\x1b', '∟', '↔', '▲', '▼',
];

#[derive(Clone, Copy, Default)]
pub struct Sauce {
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
    (art, Some(Sauce { width, has_ice_colors: flags & 1 == 1 }))
}

pub fn decode(bytes: &[u8]) -> String {
    let glyph = |&byte: &u8| match byte {
        0..32 => LOW_GLYPHS[usize::from(byte)],
        32..127 => byte.into(),
        127 => '⌂',
        128.. => DECODING_TABLE_CP437[usize::from(byte - 128)],
    };
    bytes.iter().take_while(|&&byte| byte != END_OF_FILE).map(glyph).collect()
}
