//! Splits a line of G-code into its words and its comment.

/// The words of one line. A letter without a number, as in `G28 X`, has the value 0.
#[derive(Default)]
pub struct Block {
    /// The G codes in tenths, so that G90.1 is 901.
    pub g_codes: Vec<u16>,
    values: [Option<f64>; 26],
}

/// The line has a G code, and then something that only a controller or a slicer could work out.
pub struct Unreadable;

impl Block {
    pub fn get(&self, letter: u8) -> Option<f64> {
        self.values[usize::from(letter - b'A')]
    }

    /// Reads `line`, and returns what follows its semicolon. A macro's name makes an empty block.
    pub fn read<'a>(&mut self, line: &'a [u8]) -> Result<&'a [u8], Unreadable> {
        self.g_codes.clear();
        self.values = [None; 26];
        let mut rest = line;
        while let Some((&first, after)) = rest.split_first() {
            rest = after;
            match first.to_ascii_uppercase() {
                b';' => return Ok(rest),
                b'(' => rest = memchr::memchr(b')', rest).map_or(&[], |end| &rest[end + 1..]),
                // A checksum ends the line.
                b'*' => break,
                b' ' | b'\t' | b'%' | b'/' => {}
                letter @ b'A'..=b'Z' => match (letter, number(&mut rest)) {
                    (b'G', Some(code)) => self.g_codes.push((code * 10.0).round() as u16),
                    // What follows these are settings and messages.
                    (b'M', Some(code)) if code >= 10.0 && self.g_codes.is_empty() => {
                        self.values[usize::from(b'M' - b'A')] = Some(code);
                        break;
                    }
                    (_, value @ Some(_)) => self.values[usize::from(letter - b'A')] = value,
                    (_, None) if self.g_codes.first().is_some_and(|&code| code > 30) => {
                        self.values[usize::from(letter - b'A')] = Some(0.0)
                    }
                    (_, None) => return self.give_up(),
                },
                _ => return self.give_up(),
            }
        }
        Ok(&[])
    }

    fn give_up<'a>(&mut self) -> Result<&'a [u8], Unreadable> {
        let is_move = self.g_codes.iter().any(|&code| code <= 30);
        self.g_codes.clear();
        self.values = [None; 26];
        if is_move { Err(Unreadable) } else { Ok(&[]) }
    }
}

/// Takes a number from the start of `text`. It has no exponent, since E is the extruder's letter.
fn number(text: &mut &[u8]) -> Option<f64> {
    let (sign, unsigned) = match text.trim_ascii_start() {
        [b'-', rest @ ..] => (-1.0, rest),
        [b'+', rest @ ..] | rest => (1.0, rest),
    };
    let (mut value, mut divisor, mut digits, mut length) = (0.0, None, 0, 0);
    for &byte in unsigned {
        match byte {
            b'0'..=b'9' => {
                value = value * 10.0 + f64::from(byte - b'0');
                divisor = divisor.map(|it: f64| it * 10.0);
                digits += 1;
            }
            b'.' | b',' if divisor.is_none() => divisor = Some(1.0),
            _ => break,
        }
        length += 1;
    }
    (1..=40).contains(&digits).then(|| {
        *text = &unsigned[length..];
        sign * value / divisor.unwrap_or(1.0)
    })
}
