//! Classifies characters by what they depict, which decides how they are scaled.

use crate::text::Symbol;

/// A line through points of a cell, in tenths of its width and height from the top left.
pub type Stroke = &'static [[u8; 2]];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CharClass {
    /// The character stands for an area, and repeats to cover more.
    Fill,
    /// The character stands for these lines.
    Strokes(&'static [Stroke]),
    /// The character is part of a word, and appears exactly once.
    Letter,
    /// The character stands for a point, such as a star.
    Dot,
}

impl CharClass {
    pub fn of(symbol: Symbol) -> Self {
        match symbol.base() {
            _ if symbol.width() != 1 => Self::Letter,
            ' ' | '\u{a0}' | '#' | '@' | '%' | '&' | '$' | ':' | ';' | '~' | '=' | '"' | '≈' => {
                Self::Fill
            }
            '\u{2580}'..='\u{259f}' | '\u{2800}'..='\u{28ff}' | '\u{1fb00}'..='\u{1fb3b}' => {
                Self::Fill
            }
            character if character.is_alphanumeric() => Self::Letter,
            character => strokes(character).map_or(Self::Dot, Self::Strokes),
        }
    }
}

/// Whether a character is a level line that a copy beside it would continue.
pub fn is_horizontal_line(character: char) -> bool {
    matches!(character, '_' | '-' | '=' | '~' | '‾' | '¯' | '─' | '━' | '═')
}

/// Whether a character is an upright line that a copy below it would continue.
pub fn is_vertical_line(character: char) -> bool {
    matches!(character, '|' | '│' | '┃' | '║')
}

pub fn strokes(character: char) -> Option<&'static [Stroke]> {
    const ACROSS: Stroke = &[[0, 5], [10, 5]];
    const DOWN: Stroke = &[[5, 0], [5, 10]];
    const RISING: Stroke = &[[0, 10], [10, 0]];
    const FALLING: Stroke = &[[0, 0], [10, 10]];
    Some(match character {
        '_' => &[&[[0, 10], [10, 10]]],
        '‾' | '¯' => &[&[[0, 0], [10, 0]]],
        '-' | '─' | '━' | '═' => &[ACROSS],
        '|' | '│' | '┃' | '║' => &[DOWN],
        '/' | '╱' => &[RISING],
        '\\' | '╲' => &[FALLING],
        '╳' => &[RISING, FALLING],
        '+' | '┼' | '╋' | '╬' => &[ACROSS, DOWN],
        '(' | '{' => &[&[[9, 0], [3, 3], [3, 7], [9, 10]]],
        ')' | '}' => &[&[[1, 0], [7, 3], [7, 7], [1, 10]]],
        '[' => &[&[[10, 0], [3, 0], [3, 10], [10, 10]]],
        ']' => &[&[[0, 0], [7, 0], [7, 10], [0, 10]]],
        '<' => &[&[[10, 1], [0, 5], [10, 9]]],
        '>' => &[&[[0, 1], [10, 5], [0, 9]]],
        '^' => &[&[[0, 6], [5, 1], [10, 6]]],
        '┌' | '╭' | '┏' | '╔' => &[&[[10, 5], [5, 5], [5, 10]]],
        '┐' | '╮' | '┓' | '╗' => &[&[[0, 5], [5, 5], [5, 10]]],
        '└' | '╰' | '┗' | '╚' => &[&[[10, 5], [5, 5], [5, 0]]],
        '┘' | '╯' | '┛' | '╝' => &[&[[0, 5], [5, 5], [5, 0]]],
        '├' | '┣' | '╠' => &[DOWN, &[[5, 5], [10, 5]]],
        '┤' | '┫' | '╣' => &[DOWN, &[[0, 5], [5, 5]]],
        '┬' | '┳' | '╦' => &[ACROSS, &[[5, 5], [5, 10]]],
        '┴' | '┻' | '╩' => &[ACROSS, &[[5, 0], [5, 5]]],
        _ => return None,
    })
}
