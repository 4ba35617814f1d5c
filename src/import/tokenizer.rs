//! A tokenizer for lines of words and numbers, as OBJ, MTL, PLY and ASCII STL are written.
//!
//! It is hand-written to work on borrowed bytes: nothing is allocated or checked as UTF-8, so the
//! hot loops stay short and stray bytes in names do no harm. `fast_float2` parses the floats.

use glam::DVec3;
use memchr::memchr2;

use super::diagnostic::Cause;
use super::limits;

/// A cursor in a text. Lines end with LF, CRLF or CR, and a backslash before that continues them.
#[derive(Clone, Copy)]
pub struct Tokenizer<'a> {
    rest: &'a [u8],
    /// How many line breaks have been passed.
    pub line: usize,
}

impl<'a> Tokenizer<'a> {
    pub fn new(text: &'a [u8]) -> Self {
        Self { rest: text, line: 0 }
    }

    /// Moves to the start of the next line, unless the text ends on this one.
    #[inline]
    pub fn next_line(&mut self) -> bool {
        if let [b'\n', rest @ ..] = self.rest {
            self.rest = rest;
        } else {
            self.rest = &self.rest[self.line_length()..];
            let Some(rest) = after_line_break(self.rest) else { return false };
            self.rest = rest;
        }
        self.line += 1;
        true
    }

    pub fn bytes_left(&self) -> usize {
        self.rest.len()
    }

    /// Tests whether the text ends before this line does.
    pub fn is_unfinished(&self) -> bool {
        self.line_length() == self.rest.len()
    }

    /// Moves to the next token, and returns whether this line has one before any comment.
    #[inline]
    pub fn has_more(&mut self) -> bool {
        loop {
            match self.rest {
                [b' ', rest @ ..] => self.rest = rest,
                [] | [b'\n' | b'\r' | b'#', ..] => return false,
                [..b' ', rest @ ..] => self.rest = rest,
                [b'\\', ..] => {
                    if !self.continue_line() {
                        return true;
                    }
                }
                _ => return true,
            }
        }
    }

    /// Reads the next token, which is empty at the end of the line.
    #[inline]
    pub fn token(&mut self) -> &'a [u8] {
        if !self.has_more() {
            return &[];
        }
        let length = self.rest.iter().position(|&byte| byte <= b' ');
        let (token, rest) = self.rest.split_at(length.unwrap_or(self.rest.len()));
        self.rest = rest;
        token
    }

    /// Reads the rest of the line as a name, which may hold spaces and `#`.
    pub fn rest_of_line(&mut self) -> &'a [u8] {
        self.has_more();
        let (name, rest) = self.rest.split_at(self.line_length());
        self.rest = rest;
        &name[..name.iter().rposition(|&byte| byte > b' ').map_or(0, |last| last + 1)]
    }

    /// Reads any number, even an infinite one or NaN. On an error, the token is not consumed.
    #[inline]
    pub fn number(&mut self) -> Result<f64, Cause> {
        self.has_more();
        match fast_float2::parse_partial(self.rest) {
            Ok((number, length)) if ends_token(&self.rest[length..]) => {
                self.rest = &self.rest[length..];
                Ok(number)
            }
            _ => Err(self.not_a_number()),
        }
    }

    /// Reads three coordinates, each finite and within the limit.
    #[inline]
    pub fn point(&mut self) -> Result<DVec3, Cause> {
        check_point(DVec3::new(self.number()?, self.number()?, self.number()?))
    }

    /// Reads the integer that starts exactly at the cursor. One that is too large saturates.
    #[inline]
    pub fn integer(&mut self) -> Option<i64> {
        if let Some((value, length)) = self.rest.first_chunk().and_then(parse_digits_swar) {
            self.rest = &self.rest[length..];
            return Some(value.into());
        }
        let negative = self.skip(b'-');
        if !negative {
            self.skip(b'+');
        }
        let before = self.rest.len();
        let mut value = 0;
        while let [digit @ b'0'..=b'9', rest @ ..] = self.rest {
            value = (value * 10 + i64::from(digit - b'0')).min(1 << 56);
            self.rest = rest;
        }
        if self.rest.len() == before {
            return None;
        }
        Some(if negative { -value } else { value })
    }

    /// Steps over `byte` if it comes next.
    #[inline]
    pub fn skip(&mut self, byte: u8) -> bool {
        let Some(rest) = self.rest.strip_prefix(&[byte]) else { return false };
        self.rest = rest;
        true
    }

    #[inline]
    pub fn at_end_of_token(&self) -> bool {
        ends_token(self.rest)
    }

    fn line_length(&self) -> usize {
        memchr2(b'\n', b'\r', self.rest).unwrap_or(self.rest.len())
    }

    #[cold]
    fn continue_line(&mut self) -> bool {
        let blanks = self.rest[1..].iter().take_while(|byte| b" \t".contains(byte)).count();
        let Some(rest) = after_line_break(&self.rest[1 + blanks..]) else { return false };
        self.rest = rest;
        self.line += 1;
        true
    }

    #[cold]
    fn not_a_number(mut self) -> Cause {
        let token = self.token();
        let shown = quoted(token);
        match token.iter().position(|&byte| byte == b',') {
            _ if token.is_empty() => "a number is missing".into(),
            Some(comma) if !token.contains(&b'.') && comma + 1 < token.len() => {
                format!("{shown} has a decimal comma; numbers need a decimal point")
            }
            Some(_) => format!("{shown} has a comma; numbers are separated by spaces"),
            None if !token.is_ascii() => format!("{shown} is not a number: it is not all ASCII"),
            None => format!("{shown} is not a number"),
        }
    }
}

#[inline]
pub fn check_point(point: DVec3) -> Result<DVec3, Cause> {
    if point.abs().cmple(DVec3::splat(limits::COORDINATE)).all() {
        Ok(point)
    } else if point.is_finite() {
        Err(format!("a coordinate is beyond the limit of {:e}", limits::COORDINATE))
    } else {
        Err("a coordinate is NaN or infinite".into())
    }
}

/// Tests whether a word is NaN or infinity, in any spelling that the tokenizer reads.
#[cfg(any(feature = "images", feature = "gltf", feature = "3mf"))]
pub fn is_non_finite(word: &str) -> bool {
    Tokenizer::new(word.as_bytes()).number().is_ok_and(|number| !number.is_finite())
}

/// Quotes the start of a token from a file, for a message.
pub fn quoted(token: &[u8]) -> String {
    /// A longer token is cut short, so that binary data does not flood the message.
    const MAX_BYTES: usize = 60;
    let ellipsis = if token.len() > MAX_BYTES { "..." } else { "" };
    format!("\"{}{ellipsis}\"", String::from_utf8_lossy(&token[..token.len().min(MAX_BYTES)]))
}

#[inline]
fn ends_token(rest: &[u8]) -> bool {
    // Windows prints NaN as `1.#QNAN`, which must not be read as a number and a comment.
    matches!(rest, [] | [..=b' ' | b'\\', ..] | [b'#'] | [b'#', ..=b' ', ..])
}

fn after_line_break(text: &[u8]) -> Option<&[u8]> {
    match text {
        [b'\r', b'\n', rest @ ..] | [b'\n' | b'\r', rest @ ..] => Some(rest),
        _ => None,
    }
}

/// Parses a run of one to seven digits within one machine word (SWAR), and returns its value and
/// its length.
#[inline]
fn parse_digits_swar(bytes: &[u8; 8]) -> Option<(u32, usize)> {
    const ONES: u64 = u64::from_le_bytes([1; 8]);
    let values = u64::from_le_bytes(*bytes) ^ (ONES * b'0' as u64);
    // A byte of ten or more ends up with its top bit set.
    let non_digits = (values | values.wrapping_add(ONES * (128 - 10))) & (ONES * 128);
    let length = non_digits.trailing_zeros() / 8;
    if !(1..8).contains(&length) {
        return None;
    }
    // Neighbouring digits are joined into numbers of two digits, then four, then eight.
    let digits = values << (64 - 8 * length);
    let pairs = (digits * 10 + (digits >> 8)) & 0x00ff_00ff_00ff_00ff;
    let fours = (pairs * 100 + (pairs >> 16)) & 0x0000_ffff_0000_ffff;
    Some((fours as u32 * 10_000 + (fours >> 32) as u32, length as usize))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_integer_of_any_length_ends_at_any_other_byte() {
        let mut random = fastrand::Rng::with_seed(4);
        for end in (0..=u8::MAX).filter(|end| !end.is_ascii_digit()) {
            for length in 1..12 {
                let digits: String = (0..length).map(|_| random.digit(10)).collect();
                let text = [digits.as_bytes(), &[end], b"99999999"].concat();
                let mut tokens = Tokenizer::new(&text);
                assert_eq!((tokens.integer(), tokens.rest.len()), (digits.parse().ok(), 9));
            }
        }
    }
}
