//! Numbers as C libraries and locales print them, beyond the plain form.

use super::strip_keyword;

/// The longest number with a decimal comma. `%f` prints the largest coordinate in 27 bytes.
const MAX_BYTES: usize = 64;

/// Parses the number that `token` starts with, and returns it with its length. Infinity comes back
/// as NaN, since no format treats the two differently.
pub fn parse(token: &[u8]) -> Option<(f64, usize)> {
    if let Some(number) = with_decimal_comma(token) {
        return Some((number, token.len()));
    }
    if is_non_finite(unsigned(token)) {
        return Some((f64::NAN, token.len()));
    }
    before_minus_sign(token)
}

/// Tests for a form such as `1,234`, whose comma may be a thousands separator.
pub fn may_group_thousands(token: &[u8]) -> bool {
    match unsigned(token) {
        [b'1'..=b'9', middle @ .., b',', b'0'..=b'9', b'0'..=b'9', b'0'..=b'9'] => middle.len() < 3,
        _ => false,
    }
}

fn unsigned(token: &[u8]) -> &[u8] {
    match token {
        [b'-' | b'+', rest @ ..] => rest,
        _ => token,
    }
}

/// A decimal comma has a digit on each side. One in a list has a space beside it, or stands beside
/// points or further commas, with which the token does not parse.
fn with_decimal_comma(token: &[u8]) -> Option<f64> {
    let before = token.windows(3).position(|it| matches!(it, [b'0'..=b'9', b',', b'0'..=b'9']))?;
    let mut buffer = [0; MAX_BYTES];
    let copy = buffer.get_mut(..token.len())?;
    copy.copy_from_slice(token);
    copy[before + 1] = b'.';
    fast_float2::parse(copy).ok()
}

fn is_non_finite(word: &[u8]) -> bool {
    if let Some(rest) = ["nan", "qnan", "snan"].iter().find_map(|nan| strip_keyword(word, nan)) {
        // C allows a payload in brackets, and some Unix libraries add a letter or the bits.
        return matches!(
            rest,
            [] | [b'(', .., b')'] | [b'q' | b'Q' | b's' | b'S'] | [b'0', b'x' | b'X', ..]
        );
    }
    match word {
        // Older Windows libraries print 1.#INF, 1.#IND, 1.#QNAN and 1.#SNAN, and round those letters
        // like digits, to 1.#J or 1.#R.
        [b'1', b'.' | b',', b'#', letter, ..] => b"IJQRS".contains(&letter.to_ascii_uppercase()),
        // .NET and Java print the infinity sign, and older Java prints U+FFFD for NaN.
        _ => ["∞", "\u{fffd}"].iter().any(|sign| word == sign.as_bytes()),
    }
}

/// In columns of a fixed width, a minus sign takes the place of the space. Both numbers must have a
/// point, because Fortran leaves the `E` out of a long exponent.
fn before_minus_sign(token: &[u8]) -> Option<(f64, usize)> {
    let (number, length) = fast_float2::parse_partial(token).ok()?;
    let (first, rest) = token.split_at(length);
    let next = rest.strip_prefix(b"-")?.iter().find(|byte| !byte.is_ascii_digit());
    (first.contains(&b'.') && next == Some(&b'.')).then_some((number, length))
}
