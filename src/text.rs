//! Splits text into grapheme clusters one or two cells wide, and removes control codes.
//!
//! Text from files reaches the terminal, where a control code would be executed. A [`Symbol`]
//! cannot hold one, and stores its bytes inline so that cells are `Copy` and need no allocation.

use std::fmt;

use unicode_normalization::char::decompose_compatible;
use unicode_segmentation::UnicodeSegmentation;
use unicode_width::UnicodeWidthStr;

/// What one cell shows: a printable character with any marks that combine with it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Symbol {
    /// The cluster in UTF-8, padded with zeros.
    bytes: [u8; Self::CAPACITY],
    width: u8,
}

impl Symbol {
    /// With the width, this many bytes make a symbol 16 bytes long.
    const CAPACITY: usize = 15;

    pub const SPACE: Self = Self::narrow(' ');
    /// The placeholder for the second cell of a wide symbol.
    pub const TAIL: Self = Self { bytes: [0; Self::CAPACITY], width: 0 };

    /// Wraps one of the program's own glyphs, which are known to be printable and one cell wide.
    pub const fn narrow(glyph: char) -> Self {
        let mut bytes = [0; Self::CAPACITY];
        glyph.encode_utf8(&mut bytes);
        Self { bytes, width: 1 }
    }

    /// The visible symbols of a line of text. A very long cluster keeps its first characters.
    pub fn split(text: &str) -> impl Iterator<Item = Self> {
        text.graphemes(true).filter(|cluster| !cluster.contains(is_control)).filter_map(|cluster| {
            let kept = &cluster[..cluster.floor_char_boundary(Self::CAPACITY)];
            let kept = kept.trim_end_matches('\u{200d}');
            let mut bytes = [0; Self::CAPACITY];
            bytes[..kept.len()].copy_from_slice(kept.as_bytes());
            let width = kept.width().min(2) as u8;
            if width > 0 { Some(Self { bytes, width }) } else { None }
        })
    }

    pub fn as_str(&self) -> &str {
        let mut padded = [0; 16];
        padded[..Self::CAPACITY].copy_from_slice(&self.bytes);
        let length = 16 - u128::from_le_bytes(padded).leading_zeros() as usize / 8;
        str::from_utf8(&self.bytes[..length]).unwrap_or_default()
    }

    /// The character without its marks; a space for [`Self::TAIL`].
    pub fn base(&self) -> char {
        match self.bytes[0] {
            byte @ 1..0x80 => byte.into(),
            _ => self.as_str().chars().next().unwrap_or(' '),
        }
    }

    /// Transliterates the symbol to one ASCII character, or to `?` if none is like it.
    pub fn to_ascii(self) -> Self {
        // The first character of the compatibility decomposition (NFKD) is the unaccented letter.
        let mut plain = None;
        decompose_compatible(self.base(), |part| _ = plain.get_or_insert(part));
        Self::narrow(match plain.unwrap_or(' ') {
            _ if self == Self::TAIL => '?',
            plain if plain.is_ascii() => plain,
            '─' | '━' | '‐'..='―' => '-',
            '═' => '=',
            '│' | '┃' | '║' => '|',
            '╱' => '/',
            '╲' => '\\',
            '\u{2500}'..='\u{257f}' => '+',
            '▀' => '"',
            '▁'..='▄' | '·' | '•' => '.',
            '░' | '▒' => ':',
            '\u{2580}'..='\u{259f}' => '#',
            '‘' | '’' => '\'',
            _ => '?',
        })
    }

    /// The width in cells: 1 or 2, and 0 for [`Self::TAIL`].
    pub fn width(&self) -> usize {
        self.width.into()
    }
}

impl Default for Symbol {
    fn default() -> Self {
        Self::SPACE
    }
}

impl fmt::Debug for Symbol {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        self.as_str().fmt(formatter)
    }
}

/// Makes `text` safe to print on one line: a tab becomes a space, and other control codes `?`.
pub fn printable(text: &str) -> String {
    let shown = |character| match character {
        '\t' => ' ',
        _ if is_control(character) => '?',
        _ => character,
    };
    text.chars().map(shown).collect()
}

/// Whether a character is a control code, breaks or reorders a line, or is forbidden in XML.
fn is_control(character: char) -> bool {
    character.is_control()
        || matches!(character, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
        || matches!(character, '\u{fffe}' | '\u{ffff}')
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn symbols_keep_marks_know_their_width_and_drop_controls() {
        let symbols: Vec<Symbol> = Symbol::split("e\u{301}山\x1b\u{9b}\u{200b}!").collect();
        let seen: Vec<_> = symbols.iter().map(|symbol| (symbol.as_str(), symbol.width())).collect();
        assert_eq!(seen, [("e\u{301}", 1), ("山", 2), ("!", 1)]);
    }

    #[test]
    fn printable_text_cannot_steer_a_terminal() {
        assert_eq!(printable("a\x1b[2J\tb\u{202e}\n"), "a?[2J b??");
    }
}
