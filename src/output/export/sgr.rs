//! Encodes changes of colour and style as SGR (Select Graphic Rendition) escape codes.
//!
//! It is written by hand because colour codes are most of a frame's bytes. ratatui's backend sets
//! both colours whenever one changes, and writes the basic sixteen as `38;5;N`. This writes one
//! code, with only the parameters that changed, each in its shortest form.

use ratatui::style::{Color, Modifier};

/// The colours and style that a terminal applies to the text that follows.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Attributes {
    pub foreground: Color,
    pub background: Color,
    pub modifier: Modifier,
}

const MODIFIERS: [(Modifier, u8); 3] =
    [(Modifier::BOLD, 1), (Modifier::DIM, 2), (Modifier::REVERSED, 7)];

impl Attributes {
    /// Appends the one code, if any, that changes these attributes to `wanted`.
    pub fn change_to(&mut self, wanted: Self, out: &mut Vec<u8>) {
        if *self == wanted {
            return;
        }
        out.extend(b"\x1b[");
        // A modifier is turned off by a full reset.
        if wanted == Self::default() || !wanted.modifier.contains(self.modifier) {
            *self = Self::default();
            out.extend(if wanted == Self::default() { &b";"[..] } else { b"0;" });
        }
        for (modifier, code) in MODIFIERS {
            if wanted.modifier.difference(self.modifier).contains(modifier) {
                parameter(code, out);
            }
        }
        if wanted.foreground != self.foreground {
            color(wanted.foreground, 30, out);
        }
        if wanted.background != self.background {
            color(wanted.background, 40, out);
        }
        // The final `m` takes the place of the last semicolon.
        out.pop();
        out.push(b'm');
        *self = wanted;
    }
}

/// Appends a colour's parameters. `base` is 30 for the foreground and 40 for the background.
fn color(color: Color, base: u8, out: &mut Vec<u8>) {
    let mut write = |parameters: &[u8]| {
        for &value in parameters {
            parameter(value, out);
        }
    };
    match color {
        Color::Indexed(index @ ..8) => write(&[base + index]),
        Color::Indexed(index @ ..16) => write(&[base + 52 + index]),
        Color::Indexed(index) => write(&[base + 8, 5, index]),
        Color::Rgb(red, green, blue) => write(&[base + 8, 2, red, green, blue]),
        _ => write(&[base + 9]),
    }
}

/// Appends a decimal number and a semicolon.
#[inline(always)]
fn parameter(value: u8, out: &mut Vec<u8>) {
    /// Each value's digits and semicolon, and how many bytes those are.
    const DECIMALS: [([u8; 4], usize); 256] = {
        let mut table = [([0; 4], 0); 256];
        let mut value = 0;
        while value < 256 {
            let all = u32::from_le_bytes([
                b'0' + (value / 100) as u8,
                b'0' + (value / 10 % 10) as u8,
                b'0' + (value % 10) as u8,
                b';',
            ]);
            let zeros = (value < 100) as usize + (value < 10) as usize;
            table[value] = ((all >> (8 * zeros)).to_le_bytes(), 4 - zeros);
            value += 1;
        }
        table
    };
    // Four bytes are copied whatever the length, which takes no call and no branch.
    let (bytes, length) = &DECIMALS[usize::from(value)];
    out.extend_from_slice(bytes);
    out.truncate(out.len() - 4 + length);
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_what_changes_is_written() {
        let red = Attributes { foreground: Color::Indexed(9), ..Attributes::default() };
        let on_blue = Attributes { background: Color::Rgb(0, 1, 200), ..red };
        let bold = Attributes { modifier: Modifier::BOLD, ..on_blue };
        let mut attributes = Attributes::default();
        let mut out = Vec::new();
        for wanted in [red, red, on_blue, bold, red, Attributes::default()] {
            attributes.change_to(wanted, &mut out);
        }
        assert_eq!(out, b"\x1b[91m\x1b[48;2;0;1;200m\x1b[1m\x1b[0;91m\x1b[m");
    }
}
