//! A tokenizer for lines of words and numbers, as OBJ, MTL, PLY and ASCII STL are written.
//!
//! It is hand-written to work on borrowed bytes: nothing is allocated or checked as UTF-8, so the
//! hot loops stay short and stray bytes in names do no harm. `fast_float2` parses the floats,
//! and [`spelling`] those that it refuses.

mod spelling;

use glam::DVec3;
use memchr::memchr2;

use super::diagnostic::Cause;
use super::limits;

/// A cursor in a text. Lines end with LF, CRLF or CR, and a backslash before that continues them.
#[derive(Clone, Copy)]
pub struct Tokenizer<'a> {
    text: &'a [u8],
    rest: &'a [u8],
    /// How many line breaks have been passed.
    pub line: usize,
}

impl<'a> Tokenizer<'a> {
    pub fn new(text: &'a [u8]) -> Self {
        Self { text, rest: text, line: 0 }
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

    /// Splits the `token` that was just read after the first of `keywords` that it starts with,
    /// where a space is missing. Returns that keyword, and leaves the rest to be read.
    #[cold]
    pub fn split_keyword(
        &mut self,
        token: &[u8],
        keywords: &[&'static str],
        may_follow: impl Fn(&[u8]) -> bool,
    ) -> Option<&'static [u8]> {
        let (keyword, rest) = keywords.iter().find_map(|keyword| {
            let rest = strip_keyword(token, keyword)?;
            (!rest.is_empty() && may_follow(rest)).then_some((keyword, rest))
        })?;
        self.rest = &self.text[self.offset() - rest.len()..];
        Some(keyword.as_bytes())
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
            _ => {
                let (number, length) = self.unusual_number()?;
                self.rest = &self.rest[length..];
                Ok(number)
            }
        }
    }

    /// Reads the first number of a statement that takes one or two. Alone, `0,1` could be either.
    #[inline]
    pub fn first_of_pair(&mut self) -> Result<f64, Cause> {
        let mut start = *self;
        let number = self.number()?;
        if self.has_more() && is_numeric(self.rest) {
            return Ok(number);
        }
        match start.token() {
            token if token.contains(&b',') && number.is_finite() && !self.has_number() => {
                Err(format!("{} may be one number or two; use a point or a space", quoted(token)))
            }
            _ => Ok(number),
        }
    }

    /// Reads three coordinates, or `None` if one is NaN or infinite. The others must be within the
    /// limit.
    #[inline]
    pub fn point(&mut self) -> Result<Option<DVec3>, Cause> {
        finite_point(DVec3::new(self.number()?, self.number()?, self.number()?))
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

    fn has_number(mut self) -> bool {
        self.number().is_ok()
    }

    fn offset(&self) -> usize {
        self.text.len() - self.rest.len()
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

    /// Parses a number that is not in the plain form, and returns it with its length.
    #[cold]
    fn unusual_number(self) -> Result<(f64, usize), Cause> {
        let mut ahead = self;
        let token = ahead.token();
        let token = token.strip_suffix(b"\\").filter(|it| !it.is_empty()).unwrap_or(token);
        if spelling::may_group_thousands(token) && self.is_near_decimal_point() {
            let shown = quoted(token);
            return Err(format!("{shown} has a comma, but its line has decimal points"));
        }
        spelling::parse(token).ok_or_else(|| not_a_number(token))
    }

    /// Tests whether a number near the cursor, on its line, has a decimal point.
    fn is_near_decimal_point(&self) -> bool {
        /// A vertex with a normal and a colour is shorter. The limit keeps long lines linear.
        const REACH: usize = 128;
        let is_on_line = |byte: &&u8| !matches!(byte, b'\n' | b'\r' | b'#');
        let offset = self.offset();
        let before = self.text[..offset].iter().rev().take(REACH).take_while(is_on_line).count();
        let after = self.rest.iter().take(REACH).take_while(is_on_line).count();
        let mut tokens = self.text[offset - before..offset + after].split(|&byte| byte <= b' ');
        tokens.any(|token| token.contains(&b'.') && fast_float2::parse::<f64, _>(token).is_ok())
    }
}

fn not_a_number(token: &[u8]) -> Cause {
    let shown = quoted(token);
    if token.is_empty() {
        "a number is missing".into()
    } else if token.contains(&b',') {
        format!("{shown} has a comma; numbers are separated by spaces")
    } else if !token.is_ascii() {
        format!("{shown} is not a number: it is not all ASCII")
    } else {
        format!("{shown} is not a number")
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

/// Checks a point that can be left out, and returns `None` if it is NaN or infinite.
#[inline]
pub fn finite_point(point: DVec3) -> Result<Option<DVec3>, Cause> {
    match check_point(point) {
        Err(_) if point.to_array().into_iter().any(is_missing) => Ok(None),
        checked => checked.map(Some),
    }
}

/// Scanners mark a missing point with the largest `f32` or `f64`, often rounded, as with infinity.
fn is_missing(coordinate: f64) -> bool {
    let size = coordinate.abs();
    size.is_nan() || (3.4e38..3.41e38).contains(&size) || size >= 1.79e308
}

/// Returns what follows `keyword` at the start of `text`, whatever their case.
pub fn strip_keyword<'a>(text: &'a [u8], keyword: &str) -> Option<&'a [u8]> {
    let (start, rest) = text.split_at_checked(keyword.len())?;
    start.eq_ignore_ascii_case(keyword.as_bytes()).then_some(rest)
}

/// Tests whether `text` starts as a finite number does.
#[inline]
pub fn is_numeric(text: &[u8]) -> bool {
    matches!(text, [b'0'..=b'9' | b'-' | b'+' | b'.', ..])
}

/// Tests whether a word is NaN or infinity, in any spelling that the tokenizer reads.
#[cfg(any(feature = "images", feature = "gltf", feature = "3mf", feature = "scans"))]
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

    fn numbers(line: &str) -> Result<Vec<f64>, Cause> {
        let mut tokens = Tokenizer::new(line.as_bytes());
        std::iter::from_fn(|| tokens.has_more().then(|| tokens.number())).collect()
    }

    #[test]
    fn nan_and_infinity_are_read_in_every_spelling() {
        let line = "nan -NaN -nan(ind) NaN(snan) nan(0x8000) nanq qNaN -sNaN nan0x7fffffff 1.#QNAN \
            -1.#IND00 1.#INF 1.#INF00e+000 -1,#IND 1.#J 1.#QO 1.#SNAN +inf -Infinity -∞ \u{fffd} 1e999";
        let read = numbers(line).unwrap();
        assert_eq!(read.len(), 22);
        assert!(read.iter().all(|number| !number.is_finite()), "{read:?}");
        for word in ["nanny", "nan(", "info", "2.#INF", "1.#note"] {
            assert_eq!(numbers(word), Err(format!("\"{word}\" is not a number")));
        }
    }

    #[test]
    fn a_comma_is_decimal_only_where_it_cannot_part_a_list_or_thousands() {
        let read = numbers("-0,75 +1,5e2 1,250 12,5E-1\\\n 7 # 0.5");
        assert_eq!(read.unwrap(), [-0.75, 150.0, 1.25, 1.25, 7.0]);
        assert_eq!(numbers("0,125 2,5 1.0").unwrap(), [0.125, 2.5, 1.0]);
        for list in
            ["1,2,3", "1, 2, 3", "1 ,2 ,3", "1.5,2", "1,234.5", "1,-2", "0.5 1,234", "1e1,2"]
        {
            assert!(numbers(list).unwrap_err().contains("has a comma"), "{list}");
        }
    }

    #[test]
    fn a_minus_sign_parts_numbers_that_fill_their_columns() {
        assert_eq!(numbers("1.5e+01-2.5e-01-3.0").unwrap(), [15.0, -0.25, -3.0]);
        // Fortran writes 1.5e-100 so.
        assert!(numbers("1.5-100").is_err());
    }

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
