//! The kitty graphics protocol: PNG files in base64, shown by a placement or by placeholders.

use std::io::{self, Write};

use base64::prelude::{BASE64_STANDARD, Engine};
use ratatui::layout::{Rect, Size};

use super::Protocol;
use crate::output::IMAGE_CELL;
use crate::render::CellSize;
use crate::terminal::multiplexer::Multiplexer;

/// Ends an upload that was cut short, and deletes every image on the screen with its data.
pub const DELETE_ALL: &str = "\x1b_Gm=0,q=2;\x1b\\\x1b_Ga=d,d=A,q=2\x1b\\";
/// Adds a clear pixel and deletes it. Back on the main screen, kitty 0.26 otherwise stretches an image
/// that is there over the places of those that it has just deleted.
pub const REFRESH: &str =
    "\x1b_Ga=T,f=32,s=1,v=1,i=7,C=1,q=2;AAAAAA==\x1b\\\x1b_Ga=d,d=I,i=7,q=2\x1b\\";
/// Ids fit in the 24-bit colour by which a placeholder names its image.
pub const MAX_ID: u32 = 0xff_ffff;
/// A chunk may hold 4096 characters of base64.
const CHUNK_BYTES: usize = 4096 / 4 * 3;
/// The placement that comes with an image, and shows all of it.
pub const WHOLE: u32 = 1;
/// The protocol's combining marks for the first rows of an image. The first also means column 0.
pub const ROW_MARKS: [char; 16] = [
    '\u{305}', '\u{30d}', '\u{30e}', '\u{310}', '\u{312}', '\u{33d}', '\u{33e}', '\u{33f}',
    '\u{346}', '\u{34a}', '\u{34b}', '\u{34c}', '\u{350}', '\u{351}', '\u{352}', '\u{357}',
];

/// Where an image shows once it has arrived.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Placement {
    /// At the cursor, which stays where it is. An image under the text would need no cropping, but
    /// kitty 0.26 then smears the text beside it.
    OverText,
    /// At the cursor, which moves past it as past printed text.
    Inline,
    /// Wherever its placeholders are written. The image is passed through tmux.
    Placeholders,
}

/// Returns an id that another process, on the same terminal, is unlikely to use soon.
pub fn first_id() -> u32 {
    (std::process::id() % 0xf00 + 1) << 12
}

pub fn send(
    png: &[u8],
    id: u32,
    Size { width, height }: Size,
    placement: Placement,
    out: &mut Vec<u8>,
) -> io::Result<()> {
    let placing = match placement {
        Placement::OverText => format!("C=1,p={WHOLE},"),
        Placement::Inline => String::new(),
        Placement::Placeholders => "U=1,".into(),
    };
    let mut command = String::new();
    let count = png.len().div_ceil(CHUNK_BYTES);
    for (index, chunk) in png.chunks(CHUNK_BYTES).enumerate() {
        command.clear();
        command += "\x1b_G";
        if index == 0 {
            command += &format!("a=T,f=100,i={id},c={width},r={height},{placing}");
        }
        command += if index + 1 < count { "q=2,m=1;" } else { "q=2,m=0;" };
        BASE64_STANDARD.encode_string(chunk, &mut command);
        command += "\x1b\\";
        write_command(&command, placement == Placement::Placeholders, out)?;
    }
    Ok(())
}

/// Shows the cells `part` of an image that covers `whole`, with so many of its pixels to a cell.
pub fn place_part(
    [id, placement]: [u32; 2],
    [whole, part]: [Rect; 2],
    cell: CellSize,
    out: &mut Vec<u8>,
) -> io::Result<()> {
    let [x, w] = [part.x - whole.x, part.width].map(|cells| usize::from(cells) * cell.width);
    let [y, h] = [part.y - whole.y, part.height].map(|cells| usize::from(cells) * cell.height);
    let (cols, rows) = (part.width, part.height);
    super::move_to(part.as_position(), out)?;
    write!(
        out,
        "\x1b_Ga=p,i={id},p={placement},x={x},y={y},w={w},h={h},c={cols},r={rows},C=1,q=2\x1b\\"
    )
}

/// Removes one placement, and keeps the image.
pub fn remove([id, placement]: [u32; 2], out: &mut Vec<u8>) -> io::Result<()> {
    write!(out, "\x1b_Ga=d,d=i,i={id},p={placement},q=2\x1b\\")
}

/// Writes one row of an image's placeholders. The cells after the first count on from it.
pub fn write_placeholders(id: u32, row: u16, width: u16, out: &mut Vec<u8>) -> io::Result<()> {
    let ([_, red, green, blue], cell) = (id.to_be_bytes(), IMAGE_CELL);
    let (row, column) = (ROW_MARKS[usize::from(row)], ROW_MARKS[0]);
    let rest = cell.repeat(usize::from(width) - 1);
    write!(out, "\x1b[38;2;{red};{green};{blue}m{cell}{row}{column}{rest}\x1b[m")
}

/// Deletes an image and frees its data, if the protocol is one that keeps images.
pub fn delete(id: u32, protocol: Protocol, out: &mut Vec<u8>) -> io::Result<()> {
    if !matches!(protocol, Protocol::Kitty | Protocol::KittyPlaceholders) {
        return Ok(());
    }
    write_command(&format!("\x1b_Ga=d,d=I,i={id},q=2\x1b\\"), protocol.is_through_tmux(), out)
}

fn write_command(command: &str, is_through_tmux: bool, out: &mut Vec<u8>) -> io::Result<()> {
    if is_through_tmux {
        return out.write_all(Multiplexer::Tmux.wrap(command).as_bytes());
    }
    out.write_all(command.as_bytes())
}
