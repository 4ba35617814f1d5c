//! Imports the Point Cloud Library's PCD, as text, binary or compressed.

use std::io::{self, Read};

use crate::asset::Asset;
use crate::geometry::Up;
use crate::import::binary::{CUT_OFF, Cursor, Scalar};
use crate::import::diagnostic::{Cause, Diagnostic};
use crate::import::importer::Importer;
use crate::import::source::{Source, decode};
use crate::import::table::{self, CloudReader, Slot, UpRule, read_records, read_slots};
use crate::import::tokenizer::{Tokenizer, quoted};
use crate::import::{blocks, limits};

const MAX_HEADER_BYTES: usize = 1 << 16;
/// LZF copies at most 264 bytes for three.
const MAX_RATIO: usize = 88;

#[derive(Default)]
struct Header {
    names: Vec<String>,
    sizes: Vec<usize>,
    kinds: Vec<char>,
    counts: Vec<usize>,
    width: usize,
    height: usize,
    points: Option<usize>,
    encoding: Encoding,
    lines: usize,
    bytes: usize,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Encoding {
    #[default]
    Ascii,
    Binary,
    /// Each field's values lie together, and all are compressed by LZF.
    Compressed,
}

pub fn recognises(start: &[u8], _length: u64) -> bool {
    let text = decode(start).to_ascii_uppercase();
    let first =
        text.split(['\n', '\r']).map(str::trim).find(|it| !it.is_empty() && !it.starts_with('#'));
    first.is_some_and(|line| line.starts_with("VERSION") || line.starts_with("FIELDS"))
        && text.contains("FIELDS")
}

pub fn load(source: &Source, importer: &mut Importer) -> Result<Asset, Diagnostic> {
    let mut reader = blocks::decoding(source.open()?.reader);
    let mut start = Vec::new();
    let read = reader.by_ref().take(MAX_HEADER_BYTES as u64).read_to_end(&mut start);
    read.map_err(|error| source.io_diagnostic(&error))?;
    let header = Header::parse(&start, source)?;
    let count = header.points.unwrap_or(header.width.saturating_mul(header.height.max(1)));
    let stored = limits::check_model(0, count)
        .and_then(|()| header.slots(count))
        .map_err(|it| source.diagnostic(it))?;
    let slots: Vec<Slot> = stored.iter().flat_map(unpacked).collect();
    // An organized cloud is a camera's picture, in which Y runs downwards.
    let is_from_camera =
        header.height > 1 && !header.names.iter().any(|it| it == "intensity" || it == "ring");
    let up = UpRule::Is(if is_from_camera { Up::NegativeY } else { Up::Z });
    let mut cloud = CloudReader::new(&Slot::columns(&slots), up, source, importer)?;
    let body = io::Cursor::new(&start[header.bytes..]).chain(reader);
    match header.encoding {
        Encoding::Ascii => read_text(&header, &stored, count, source, &mut cloud)?,
        Encoding::Binary => {
            read_records(body, &slots, count, &mut cloud).map_err(|it| source.diagnostic(it))?
        }
        Encoding::Compressed => (unpack(body))
            .and_then(|bytes| read_slots(&bytes, &slots, count, &mut cloud))
            .map_err(|cause| source.diagnostic(cause))?,
    }
    if header.height > 1 {
        cloud.forget_missing_points();
    }
    cloud.finish(importer)
}

fn is_packed_color(slot: &Slot) -> bool {
    matches!(&*slot.name, "rgb" | "rgba") && slot.scalar.bytes() == 4
}

/// Splits a packed colour into its channels, and leaves any other slot as it is.
fn unpacked(slot: &Slot) -> Vec<Slot> {
    if !is_packed_color(slot) {
        return vec![slot.clone()];
    }
    let channel = |(name, byte)| Slot::new(name, Scalar::U8, slot.offset + byte, slot.stride);
    [("red", 2), ("green", 1), ("blue", 0)].map(channel).into()
}

fn unpack(mut body: impl Read) -> Result<Vec<u8>, Cause> {
    let mut bytes = Vec::new();
    body.read_to_end(&mut bytes).map_err(|error| error.to_string())?;
    let mut cursor = Cursor(&bytes);
    let (packed, size) = (cursor.size(Scalar::U32)?, cursor.size(Scalar::U32)?);
    let packed = cursor.take(packed)?;
    lzf::decompress(packed, size.min(packed.len() * MAX_RATIO))
        .map_err(|_| "the compressed points are damaged".into())
}

fn read_text(
    header: &Header,
    slots: &[Slot],
    count: usize,
    source: &Source,
    cloud: &mut CloudReader,
) -> Result<(), Diagnostic> {
    let read_row = |tokens: &mut Tokenizer, row: &mut Vec<f64>| {
        for slot in slots {
            let value = tokens.number()?;
            if is_packed_color(slot) {
                // A colour is written as its four bytes, read either as an integer or as a float.
                let word = if (1.0..=u32::MAX.into()).contains(&value) {
                    value as u32
                } else {
                    (value as f32).to_bits()
                };
                row.extend([16, 8, 0].map(|shift| f64::from((word >> shift) as u8)));
            } else {
                row.push(value);
            }
        }
        if tokens.has_more() {
            Err("the line has more numbers than the header declares".into())
        } else {
            Ok(())
        }
    };
    let (mut lines, mut done, mut row) = (0, 0, Vec::new());
    blocks::stream_lines(source, <[u8]>::to_vec, |block| {
        let mut tokens = Tokenizer::new(&block);
        loop {
            let line = lines + tokens.line + 1;
            if line > header.lines && tokens.has_more() {
                row.clear();
                let outcome: Result<(), Cause> = read_row(&mut tokens, &mut row);
                outcome
                    .and_then(|()| cloud.push(&row))
                    .map_err(|it| source.diagnostic(it).on_line(line))?;
                done += 1;
            }
            if !tokens.next_line() {
                lines += tokens.line;
                return Ok(());
            }
        }
    })?;
    if done < count {
        return Err(source.diagnostic(format_args!("{CUT_OFF}: it holds {done} of {count} points")));
    }
    Ok(())
}

impl Header {
    fn parse(start: &[u8], source: &Source) -> Result<Self, Diagnostic> {
        let (mut header, mut tokens) = (Self::default(), Tokenizer::new(start));
        loop {
            let line = tokens.line + 1;
            let is_last =
                header.parse_line(&mut tokens).map_err(|it| source.diagnostic(it).on_line(line))?;
            if !tokens.next_line() && !is_last {
                return Err(
                    source.diagnostic("not a PCD file, or cut off: the header has no DATA line")
                );
            }
            if is_last {
                return Ok(Self {
                    lines: line,
                    bytes: start.len() - tokens.bytes_left(),
                    ..header
                });
            }
        }
    }

    /// Parses one line, and returns whether it was the last.
    fn parse_line(&mut self, tokens: &mut Tokenizer) -> Result<bool, Cause> {
        let words = std::iter::from_fn(|| Some(tokens.token()).filter(|token| !token.is_empty()));
        let words: Vec<String> =
            words.map(|word| String::from_utf8_lossy(word).to_lowercase()).collect();
        let Some((keyword, words)) = words.split_first() else { return Ok(false) };
        let number = |word: &String| {
            word.parse().map_err(|_| format!("{} is not a count", quoted(word.as_bytes())))
        };
        let numbers = || words.iter().map(number).collect::<Result<Vec<usize>, _>>();
        let first = || words.first().map_or(Err("a number is missing".into()), number);
        match &**keyword {
            "fields" | "columns" => self.names = words.to_vec(),
            "size" => self.sizes = numbers()?,
            "type" => self.kinds = words.iter().filter_map(|word| word.chars().next()).collect(),
            "count" => self.counts = numbers()?,
            "width" => self.width = first()?,
            "height" => self.height = first()?,
            "points" => self.points = Some(first()?),
            "data" => {
                self.encoding = match words.first().map(String::as_str) {
                    Some("ascii") => Encoding::Ascii,
                    Some("binary") => Encoding::Binary,
                    Some("binary_compressed") => Encoding::Compressed,
                    _ => return Err("DATA is none of ascii, binary and binary_compressed".into()),
                };
                return Ok(true);
            }
            _ => {}
        }
        Ok(false)
    }

    /// Lays out each value of a point. Padding, which is called `_`, gets no name.
    fn slots(&self, points: usize) -> Result<Vec<Slot>, Cause> {
        let (mut slots, mut offset) = (Vec::new(), 0);
        let is_by_field = self.encoding == Encoding::Compressed;
        for (index, name) in self.names.iter().enumerate() {
            let (kind, size) =
                (*self.kinds.get(index).unwrap_or(&'f'), *self.sizes.get(index).unwrap_or(&4));
            let scalar = Scalar::of(kind, size)
                .ok_or_else(|| format!("{} has no known TYPE and SIZE", quoted(name.as_bytes())))?;
            let count = *self.counts.get(index).unwrap_or(&1);
            table::check_width(slots.len().saturating_add(count))?;
            slots.extend((0..count).map(|nth| {
                let name = if name == "_" {
                    String::new()
                } else if count == 1 {
                    name.clone()
                } else {
                    format!("{name}_{nth}")
                };
                Slot::new(&name, scalar, offset + nth * size, count * size)
            }));
            offset += count * size * if is_by_field { points } else { 1 };
        }
        if !is_by_field {
            slots.iter_mut().for_each(|slot| slot.stride = offset);
        }
        Ok(slots)
    }
}
