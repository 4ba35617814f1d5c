//! Sixel: an image in bands of six rows, each painted once for every colour that it has.
//!
//! It is written by hand so that the tiles of one image share a palette, and show no seam, while
//! each defines only the colours that it uses.

use std::io::{self, Write};

use crate::color::Rgb;

const BAND: usize = 6;

/// It keeps its buffers from image to image.
#[derive(Default)]
pub struct SixelEncoder {
    /// One for each colour of the palette.
    lines: Vec<Line>,
}

/// One colour's pass over a band, encoded as far as it has come.
#[derive(Clone, Default)]
struct Line {
    bytes: Vec<u8>,
    /// The six bits that are repeated up to `end`, and have yet to be written.
    pending: u8,
    count: usize,
    end: usize,
}

impl SixelEncoder {
    /// Writes rows of palette indices. What lies below the last row is left unpainted.
    pub fn send(
        &mut self,
        palette: &[Rgb],
        indices: &[u8],
        width: usize,
        out: &mut Vec<u8>,
    ) -> io::Result<()> {
        write!(out, "\x1bP0;1;0q\"1;1;{width};{}", indices.len() / width)?;
        self.lines.resize(palette.len(), Line::default());
        // Registers are numbered as they are needed. tmux writes a gap out in a way that xterm refuses.
        let (mut registers, mut count) = ([None; 256], 0);
        for (band, indices) in indices.chunks(BAND * width).enumerate() {
            self.split_by_color(indices, width);
            let mut separator = if band == 0 { "" } else { "-" };
            for (color, line) in self.lines.iter_mut().enumerate().filter(|it| it.1.end > 0) {
                out.extend(std::mem::replace(&mut separator, "$").as_bytes());
                if registers[color].is_none() {
                    let [red, green, blue] =
                        palette[color].0.map(|it| (u16::from(it) * 100 + 127) / 255);
                    write!(out, "#{count};2;{red};{green};{blue}")?;
                    count += 1;
                }
                // In xterm, defining a colour does not select it.
                let register = *registers[color].get_or_insert(count - 1);
                out.push(b'#');
                out.extend(itoa::Buffer::new().format(register).as_bytes());
                line.flush();
                out.append(&mut line.bytes);
                line.end = 0;
            }
        }
        out.write_all(b"\x1b\\")
    }

    fn split_by_color(&mut self, band: &[u8], width: usize) {
        const LOW_BITS: u64 = 0x0101_0101_0101_0101;
        let rows = band.len() / width;
        let column =
            |x: usize| (0..rows).fold(0, |it, y| it | u64::from(band[y * width + x]) << (8 * y));
        let (mut start, mut next) = (0, column(0));
        while start < width {
            let (colors, mut end) = (next, start + 1);
            while end < width {
                next = column(end);
                if next != colors {
                    break;
                }
                end += 1;
            }
            let mut unpainted = (1_u8 << rows) - 1;
            while unpainted != 0 {
                let color = (colors >> (8 * unpainted.trailing_zeros())) as u8;
                let differences = (colors ^ (u64::from(color) * LOW_BITS)).to_le_bytes();
                let bits = (0..BAND).fold(0, |it, y| it | u8::from(differences[y] == 0) << y);
                self.lines[usize::from(color)].paint(bits & unpainted, start, end);
                unpainted &= !bits;
            }
            start = end;
        }
    }
}

impl Line {
    fn paint(&mut self, bits: u8, start: usize, end: usize) {
        if start > self.end {
            self.flush();
            (self.pending, self.count) = (0, start - self.end);
        }
        if bits != self.pending {
            self.flush();
        }
        (self.pending, self.count, self.end) = (bits, self.count + end - start, end);
    }

    fn flush(&mut self) {
        let character = b'?' + self.pending;
        match std::mem::take(&mut self.count) {
            count @ 0..=3 => self.bytes.extend(std::iter::repeat_n(character, count)),
            count => {
                self.bytes.push(b'!');
                self.bytes.extend(itoa::Buffer::new().format(count).as_bytes());
                self.bytes.push(character);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_colour_paints_its_own_bits_and_runs_are_counted() {
        // Seven rows of five: red, with one blue pixel in the second row and a blue last row.
        let mut indices = [0; 35];
        indices[9] = 2;
        indices[30..].fill(2);
        let palette = [0xff0000, 0x00ff00, 0x000080].map(Rgb::hex);
        let mut out = Vec::new();
        SixelEncoder::default().send(&palette, &indices, 5, &mut out).unwrap();
        assert_eq!(
            String::from_utf8(out).unwrap(),
            "\x1bP0;1;0q\"1;1;5;7#0;2;100;0;0#0!4~|$#1;2;0;0;50#1!4?A-#1!5@\x1b\\"
        );
    }
}
