//! Parses JSON as exporters write it: of a repeated key the last counts, and NaN and Infinity do no
//! harm where their value is not needed.
//!
//! `serde_json` refuses both. Only a text that it has refused is repaired and parsed again, so a
//! clean file costs nothing more. Repairs keep every byte's offset, so errors keep their positions.

use std::borrow::Cow;
use std::ops::Range;

use serde::de::DeserializeOwned;

use super::tokenizer::is_non_finite;

/// Repairs stop at this depth, which is also where `serde_json` stops.
const MAX_NESTING: usize = 128;

#[derive(Debug, PartialEq)]
pub struct Error {
    pub cause: String,
    /// Counted from 1.
    pub line: usize,
    /// How many bytes of the line had been read.
    pub column: usize,
    pub is_cut_off: bool,
}

pub fn parse<T: DeserializeOwned>(text: &str) -> Result<T, Error> {
    let parsed = serde_json::from_str(text).or_else(|_| serde_json::from_slice(&repaired(text)));
    parsed.map_err(|error| {
        let (message, line, column) = (error.to_string(), error.line(), error.column());
        let mut cause = message.rsplit_once(" at line ").map_or(&*message, |(cause, _)| cause);
        let written = text.split('\n').nth(line.saturating_sub(1)).unwrap_or_default();
        let is_repair = written.as_bytes().get(column.saturating_sub(1)) != Some(&b'"');
        if is_repair && cause.starts_with("invalid type: string \"\"") {
            cause = "a number is NaN or infinite";
        }
        Error { cause: cause.to_owned(), line, column, is_cut_off: error.is_eof() }
    })
}

/// A member of an object.
struct Member<'a> {
    key: Cow<'a, str>,
    /// The bytes from its key to the next member's key.
    span: Range<usize>,
}

/// Blanks each member whose key comes again in its object, and turns each number that is not finite
/// into an empty string.
fn repaired(text: &str) -> Vec<u8> {
    let bytes = text.as_bytes();
    let mut repaired = bytes.to_vec();
    // Each object that is open has a list of its members so far.
    let mut objects: Vec<Vec<Member>> = Vec::new();
    let mut latest_string = 0..0;
    let mut at = 0;
    while at < bytes.len() && objects.len() <= MAX_NESTING {
        let mut end = at + 1;
        match bytes[at] {
            b'{' => objects.push(Vec::new()),
            b'}' => blank_superseded(objects.pop().unwrap_or_default(), &mut repaired),
            b'"' => {
                let Some(after) = end_of_string(bytes, at) else { break };
                end = after;
                latest_string = at..end;
            }
            b':' if let Some(members) = objects.last_mut() => {
                let start = latest_string.start;
                if let Some(previous) = members.last_mut() {
                    previous.span.end = start;
                }
                let key = unquoted(&text[std::mem::take(&mut latest_string)]);
                members.push(Member { key, span: start..start });
            }
            byte if is_in_word(byte) => {
                end = at + bytes[at..].iter().take_while(|&&byte| is_in_word(byte)).count();
                if is_non_finite(&text[at..end]) {
                    repaired[at..end].fill(b' ');
                    repaired[at..at + 2].fill(b'"');
                }
            }
            _ => {}
        }
        at = end;
    }
    repaired
}

fn blank_superseded(mut members: Vec<Member>, text: &mut [u8]) {
    // The sort is stable, so members with one key stay in the file's order.
    members.sort_by(|a, b| a.key.cmp(&b.key));
    for pair in members.windows(2).filter(|pair| pair[0].key == pair[1].key) {
        // A span runs backwards only in broken JSON, which is left for the parser to refuse.
        for byte in text.get_mut(pair[0].span.clone()).unwrap_or_default() {
            if *byte != b'\n' {
                *byte = b' ';
            }
        }
    }
}

/// Returns the offset after the quote that closes the string that opens at `start`.
fn end_of_string(bytes: &[u8], start: usize) -> Option<usize> {
    let mut at = start + 1;
    loop {
        at += memchr::memchr2(b'"', b'\\', bytes.get(at..)?)?;
        if bytes[at] == b'"' {
            return Some(at + 1);
        }
        at += 2;
    }
}

fn unquoted(string: &str) -> Cow<'_, str> {
    if string.contains('\\') {
        serde_json::from_str::<String>(string).map_or(string.into(), Cow::Owned)
    } else {
        string.trim_matches('"').into()
    }
}

fn is_in_word(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || b"+-.#()_".contains(&byte)
}

#[cfg(test)]
mod tests {
    use serde::Deserialize;
    use serde_json::Value;

    use super::*;
    use crate::import::mutation::damaged;

    #[derive(Debug, Deserialize, PartialEq)]
    struct Point {
        x: f64,
        next: Option<Box<Point>>,
    }

    const ODD: &str = r#"{"x": "wrong", "min": [NaN, -Infinity, inf],
        "next": {"x": 1, "note": "é \"x\": {", "\u0078": 2}, "x": {"x": 0},
        "x" : 3}"#;

    #[test]
    fn the_last_of_a_repeated_key_counts_and_unused_nan_is_harmless() {
        let next = Some(Box::new(Point { x: 2.0, next: None }));
        assert_eq!(parse(ODD), Ok(Point { x: 3.0, next }));
    }

    #[test]
    fn errors_keep_their_positions() {
        let error = |text| {
            let Error { cause, line, column, .. } = parse::<Point>(text).unwrap_err();
            format!("{line}:{column}: {cause}")
        };
        assert_eq!(error("{\"x\":\n1, \"x\": 2,\n  ?}"), "3:3: key must be a string");
        assert_eq!(error("{\n\"x\": NaN}"), "2:7: a number is NaN or infinite");
        assert_eq!(error("{\"x\": \"\"}"), "1:8: invalid type: string \"\", expected f64");
        assert_eq!(error("{\"y\": info}"), "1:7: expected value");
    }

    #[test]
    fn repairs_keep_the_lines_and_the_meaning() {
        let lines = |bytes: &[u8]| memchr::memchr_iter(b'\n', bytes).collect::<Vec<_>>();
        let valid = ODD.replace("NaN, -Infinity, inf", "");
        let mut compared = 0;
        for bytes in damaged(valid.as_bytes()).take(4000) {
            let text = String::from_utf8_lossy(&bytes);
            let repaired = repaired(&text);
            assert_eq!(lines(&repaired), lines(text.as_bytes()));
            // An untyped value takes the last of a repeated key by itself.
            if let Ok(expected) = serde_json::from_str::<Value>(&text) {
                assert_eq!(serde_json::from_slice::<Value>(&repaired).unwrap(), expected);
                compared += 1;
            }
        }
        assert!(compared > 50, "{compared}");
    }
}
