//! Parses the header, which declares the layout of the rest of the file. Its counts are checked
//! against the file's length, so that a false count fails before any record is read.

use memchr::memchr2;

use crate::import::binary::Scalar;
use crate::import::diagnostic::{Cause, Diagnostic};
use crate::import::limits;
use crate::import::source::{self, Source};
use crate::import::table::Column;
use crate::import::tokenizer::{Tokenizer, quoted};

pub fn recognises(start: &[u8], _length: u64) -> bool {
    let text = source::decode(start);
    text.split_whitespace().next().is_some_and(|token| token.eq_ignore_ascii_case("ply"))
}

#[derive(Default)]
pub struct Header {
    pub encoding: Encoding,
    pub elements: Vec<Element>,
    /// The image files that `TextureFile` comments name.
    pub textures: Vec<String>,
    pub lines: usize,
    pub bytes: usize,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Encoding {
    #[default]
    Ascii,
    LittleEndian,
    BigEndian,
}

/// A table of `count` records. Its name and its properties' names are in lower case.
pub struct Element {
    pub name: String,
    pub count: usize,
    pub properties: Vec<Property>,
}

pub struct Property {
    pub name: String,
    pub scalar: Scalar,
    /// The type in which a list's length is stored, or `None` if the property is not a list.
    pub length: Option<Scalar>,
}

impl Header {
    /// Parses the header of a file of `length` bytes. `start` must hold all of the header.
    pub fn parse(start: &[u8], length: u64, source: &Source) -> Result<Self, Diagnostic> {
        if !recognises(&start[..start.len().min(256)], length) {
            return Err(source.diagnostic("not a PLY file: it does not start with \"ply\""));
        }
        let mut header = Self::default();
        let mut ends_lines_with_cr = false;
        loop {
            let rest = &start[header.bytes..];
            let Some(end) = memchr2(b'\n', b'\r', rest) else {
                let limit = limits::PLY_HEADER_BYTES >> 20;
                return Err(source.diagnostic(format_args!(
                    "the header is cut off, or longer than the limit of {limit} MiB"
                )));
            };
            header.lines += 1;
            let is_last = (header.parse_line(Tokenizer::new(&rest[..end])))
                .map_err(|cause| source.diagnostic(cause).on_line(header.lines))?;
            // Where lines end with a bare CR, an LF after the last is the first byte of the data.
            let is_crlf = rest[end..].starts_with(b"\r\n") && !(is_last && ends_lines_with_cr);
            ends_lines_with_cr = rest[end] == b'\r' && !is_crlf;
            header.bytes += end + 1 + usize::from(is_crlf);
            if is_last {
                header.check_counts(length).map_err(|cause| source.diagnostic(cause))?;
                return Ok(header);
            }
        }
    }

    pub fn count_of(&self, name: &str) -> usize {
        self.elements.iter().find(|element| element.name == name).map_or(0, |it| it.count)
    }

    /// Parses one line, and returns whether it was the last.
    fn parse_line(&mut self, mut tokens: Tokenizer) -> Result<bool, Cause> {
        match lower_case(tokens.token()).as_str() {
            "end_header" => return Ok(true),
            "format" => self.encoding = Encoding::parse(tokens.token())?,
            "comment" if tokens.token().eq_ignore_ascii_case(b"TextureFile") => {
                self.textures
                    .push(String::from_utf8_lossy(tokens.rest_of_line()).trim_matches('"').into());
            }
            "element" => {
                let name = lower_case(tokens.token());
                let count = tokens.token();
                let count = (lower_case(count).parse())
                    .map_err(|_| format!("{} is not a count", quoted(count)))?;
                if matches!(name.as_str(), "vertex" | "face" | "tristrips" | "edge")
                    && self.elements.iter().any(|element| element.name == name)
                {
                    return Err(format!("there is a second {name} element"));
                }
                self.elements.push(Element { name, count, properties: Vec::new() });
            }
            "property" => {
                let element = self.elements.last_mut().ok_or("a property belongs to no element")?;
                element.properties.push(Property::parse(tokens)?);
            }
            _ => {}
        }
        Ok(false)
    }

    fn check_counts(&self, length: u64) -> Result<(), Cause> {
        let mut remaining = length.saturating_sub(self.bytes as u64);
        for Element { name, count, properties } in &self.elements {
            let min_bytes = |property: &Property| match self.encoding {
                Encoding::Ascii => 1,
                _ => property.length.unwrap_or(property.scalar).bytes(),
            };
            let needed = count.saturating_mul(properties.iter().map(min_bytes).sum());
            remaining = remaining.checked_sub(needed as u64).ok_or_else(|| {
                let name = quoted(name.as_bytes());
                format!("the file is cut off: it has no room for {count} of {name}")
            })?;
        }
        limits::check_segments(self.count_of("edge"))?;
        limits::check_model(self.count_of("face"), self.count_of("vertex"))
    }
}

impl Encoding {
    fn parse(token: &[u8]) -> Result<Self, Cause> {
        match lower_case(token).as_str() {
            "ascii" => Ok(Self::Ascii),
            "binary_little_endian" => Ok(Self::LittleEndian),
            "binary_big_endian" => Ok(Self::BigEndian),
            _ => Err(format!("{} is not a PLY format", quoted(token))),
        }
    }
}

impl Element {
    /// Finds the columns of the scalar properties called `names`, if the element has them all.
    pub fn columns<const N: usize>(&self, names: [&str; N]) -> Option<[usize; N]> {
        let mut columns = [0; N];
        for (column, name) in columns.iter_mut().zip(names) {
            *column =
                self.properties.iter().position(|it| it.name == name && it.length.is_none())?;
        }
        Some(columns)
    }

    /// Describes its records as the rows of a table, in which a list has no name.
    pub fn table(&self) -> Vec<Column> {
        let column = |it: &Property| {
            Column::new(if it.length.is_some() { "" } else { &it.name }, it.scalar.is_float())
        };
        self.properties.iter().map(column).collect()
    }

    /// Finds the column of a list property that has one of `names`.
    pub fn list(&self, names: &[&str]) -> Option<usize> {
        self.properties.iter().position(|it| it.length.is_some() && names.contains(&&*it.name))
    }
}

impl Property {
    fn parse(mut tokens: Tokenizer) -> Result<Self, Cause> {
        let mut kind = tokens.token();
        let mut length = None;
        if kind.eq_ignore_ascii_case(b"list") {
            length = Some(parse_scalar(tokens.token())?);
            kind = tokens.token();
        }
        Ok(Self { scalar: parse_scalar(kind)?, length, name: lower_case(tokens.token()) })
    }
}

fn parse_scalar(token: &[u8]) -> Result<Scalar, Cause> {
    Ok(match lower_case(token).as_str() {
        "char" | "int8" => Scalar::I8,
        "uchar" | "uint8" => Scalar::U8,
        "short" | "int16" => Scalar::I16,
        "ushort" | "uint16" => Scalar::U16,
        "int" | "int32" => Scalar::I32,
        "uint" | "uint32" => Scalar::U32,
        "int64" => Scalar::I64,
        "uint64" => Scalar::U64,
        "float" | "float32" => Scalar::F32,
        "double" | "float64" => Scalar::F64,
        _ => return Err(format!("{} is not a PLY type", quoted(token))),
    })
}

fn lower_case(token: &[u8]) -> String {
    String::from_utf8_lossy(token).to_ascii_lowercase()
}
