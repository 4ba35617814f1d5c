//! The characters that show a pattern of tiles or dots. Bits run row by row from the top left.

use std::sync::LazyLock;

pub const HALVES: [char; 4] = [' ', '▀', '▄', '█'];
pub const QUADRANTS: [char; 16] =
    [' ', '▘', '▝', '▀', '▖', '▌', '▞', '▛', '▗', '▚', '▐', '▜', '▄', '▙', '▟', '█'];

pub static SEXTANTS: LazyLock<[char; 64]> = LazyLock::new(|| {
    let older = [(0, ' '), (0b01_01_01, '▌'), (0b10_10_10, '▐'), (0b11_11_11, '█')];
    numbered('\u{1fb00}', older.into_iter())
});

pub static OCTANTS: LazyLock<[char; 256]> = LazyLock::new(|| {
    let doubled = |row: usize| row << 2 | row;
    let quadrants =
        (0..16).map(|bits| (doubled(bits >> 2) << 4 | doubled(bits & 3), QUADRANTS[bits]));
    let corners =
        [(0x01, '\u{1cea8}'), (0x02, '\u{1ceab}'), (0x40, '\u{1cea3}'), (0x80, '\u{1cea0}')];
    let bars = [(0x03, '\u{1fb82}'), (0x3f, '\u{1fb85}'), (0xc0, '▂'), (0xfc, '▆')];
    let middles = [(0x14, '\u{1fbe6}'), (0x28, '\u{1fbe7}')];
    numbered('\u{1cd00}', quadrants.chain(corners).chain(bars).chain(middles))
});

/// Unicode numbers patterns in order from `first`, passing over those that it already had.
fn numbered<const COUNT: usize>(
    first: char,
    older: impl Iterator<Item = (usize, char)> + Clone,
) -> [char; COUNT] {
    let mut fresh = first..;
    std::array::from_fn(|bits| {
        let known = older.clone().find(|&(pattern, _)| pattern == bits).map(|(_, glyph)| glyph);
        known.or_else(|| fresh.next()).unwrap_or(' ')
    })
}

/// Braille numbers its dots down each column of three, and then along the bottom row.
pub fn braille(bits: u8) -> char {
    let places = [0, 3, 1, 4, 2, 5, 6, 7].into_iter().enumerate();
    let dots: u32 = places.map(|(bit, place)| u32::from(bits >> bit & 1) << place).sum();
    char::from_u32(0x2800 + dots).filter(|_| bits != 0).unwrap_or(' ')
}

#[cfg(test)]
mod tests {
    use ratatui::symbols::{braille::BRAILLE, pixel};

    use super::*;

    #[test]
    fn the_rules_agree_with_an_independent_listing() {
        assert_eq!(QUADRANTS, pixel::QUADRANTS);
        assert_eq!(*SEXTANTS, pixel::SEXTANTS);
        assert_eq!(*OCTANTS, pixel::OCTANTS);
        assert!((1..=255).all(|bits| braille(bits) == BRAILLE[usize::from(bits)]));
    }
}
