//! Art as DOS left it: code page 437, and the SAUCE record at a file's end.

use oem_cp::code_table::DECODING_TABLE_CP437;

const RECORD_BYTES: usize = 128;
const END_OF_FILE: u8 = 0x1a;
/// What a PC shows for the first 32 bytes, but for those that it obeys.
const LOW_GLYPHS: [char; 32] = [
    ' ', '☺', '☻', '♥', '♦', '♣', '♠', '•', '◘', '\t', '\n', '♂', '♀', '\r', '♫', '☼', //
    '►', '◄', '↕', '‼', '¶', '§', '▬', '↨', '↑', '↓', '\x1a', '\x1b', '∟', '↔', '▲', '▼',
];

#[derive(Clone, Copy, Default)]
pub struct Sauce {
    pub width: Option<usize>,
    /// Whether blinking stands for a bright background.
    pub has_ice_colors: bool,
}

/// A file's art, and the record that follows it.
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
