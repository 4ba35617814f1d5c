//! Streams the records that follow the header through a sliding window, so that the file is never
//! held whole. Every value is widened to `f64`, so that one consumer serves all types and
//! encodings.

use std::io::Read;

use memchr::memrchr2;

use super::header::{Element, Encoding, Header};
use crate::import::binary::{ByteOrder, CUT_OFF, Scalar};
use crate::import::diagnostic::{Cause, Diagnostic};
use crate::import::resolver::Stream;
use crate::import::source::Source;
use crate::import::tokenizer::Tokenizer;
use crate::import::{blocks, limits};

/// How many bytes are read at a time. They fit a core's L2 cache, and are parsed while still there.
const WINDOW_BYTES: usize = 128 << 10;

pub struct Body<'a> {
    source: &'a Source,
    reader: Box<dyn Read + 'a>,
    encoding: Encoding,
    window: Vec<u8>,
    /// How many bytes of the window have been consumed.
    consumed: usize,
    /// The line number of the window's first unconsumed byte, in an ASCII file.
    line: usize,
}

/// One row of an element. Each property has a slot in both `values` and `lists`, and uses the one
/// of its kind.
pub struct Record {
    pub values: Vec<f64>,
    pub lists: Vec<Vec<f64>>,
}

impl<'a> Body<'a> {
    pub fn open(source: &'a Source) -> Result<(Header, Self), Diagnostic> {
        let Stream { reader, length } = source.open()?;
        let reader = Box::new(blocks::decoding(reader));
        let mut body = Self {
            source,
            reader,
            encoding: Encoding::Ascii,
            window: Vec::new(),
            consumed: 0,
            line: 0,
        };
        body.refill(limits::PLY_HEADER_BYTES).map_err(|cause| source.diagnostic(cause))?;
        let header = Header::parse(&body.window, length, source)?;
        body.encoding = header.encoding;
        body.consumed = header.bytes;
        body.line = header.lines + 1;
        Ok((header, body))
    }

    /// Hands each record of `element`, which must come next, to `visit`.
    pub fn read(
        &mut self,
        element: &Element,
        mut visit: impl FnMut(&Record) -> Result<(), Cause>,
    ) -> Result<(), Diagnostic> {
        let columns = element.properties.len();
        if columns == 0 {
            return Ok(());
        }
        let mut record = Record { values: vec![0.0; columns], lists: vec![Vec::new(); columns] };
        let mut done = 0;
        let visit = |record: &Record| {
            visit(record)?;
            done += 1;
            Ok(())
        };
        let outcome = match self.encoding {
            Encoding::Ascii => self.read_lines(element, &mut record, visit),
            _ => self.read_binary(element, &mut record, visit),
        };
        outcome.map_err(|cause| {
            let Element { name, count, .. } = element;
            let diagnostic = self.diagnostic(format!("{name} {} of {count}: {cause}", done + 1));
            if self.encoding == Encoding::Ascii {
                diagnostic.on_line(self.line)
            } else {
                diagnostic
            }
        })
    }

    /// Tests whether only padding follows.
    pub fn is_finished(&mut self) -> Result<bool, Diagnostic> {
        self.refill(WINDOW_BYTES).map_err(|cause| self.diagnostic(cause))?;
        Ok(self.window.iter().all(|&byte| byte <= b' '))
    }

    pub fn diagnostic(&self, cause: impl std::fmt::Display) -> Diagnostic {
        self.source.diagnostic(cause)
    }

    fn read_binary(
        &mut self,
        element: &Element,
        record: &mut Record,
        mut visit: impl FnMut(&Record) -> Result<(), Cause>,
    ) -> Result<(), Cause> {
        let scalars: Vec<Scalar> = element.properties.iter().map(|it| it.scalar).collect();
        let has_lists = element.properties.iter().any(|it| it.length.is_some());
        let (size, order) = (scalars.iter().map(|it| it.bytes()).sum(), self.byte_order());
        for _ in 0..element.count {
            if has_lists {
                record.fill(element, |scalar| self.binary_value(scalar))?;
            } else {
                // A record of a fixed size needs only one check, which counts in a large cloud.
                self.ensure(size)?;
                let mut rest = &self.window[self.consumed..];
                for (value, scalar) in record.values.iter_mut().zip(&scalars) {
                    *value = scalar.read(rest, order);
                    rest = &rest[scalar.bytes()..];
                }
                self.consumed += size;
            }
            visit(record)?;
        }
        Ok(())
    }

    fn read_lines(
        &mut self,
        element: &Element,
        record: &mut Record,
        mut visit: impl FnMut(&Record) -> Result<(), Cause>,
    ) -> Result<(), Cause> {
        let mut unread = element.count;
        while unread > 0 {
            let end = self.end_of_whole_lines()?;
            let mut tokens = Tokenizer::new(&self.window[self.consumed..end]);
            let first_line = self.line;
            loop {
                self.line = first_line + tokens.line;
                if tokens.has_more() {
                    record.fill(element, |_| tokens.number())?;
                    if tokens.has_more() {
                        return Err("the line has more numbers than the header declares".into());
                    }
                    visit(record)?;
                    unread -= 1;
                }
                if !tokens.next_line() || unread == 0 {
                    break;
                }
            }
            self.consumed = end - tokens.bytes_left();
            self.line = first_line + tokens.line;
        }
        Ok(())
    }

    /// Refills the window until it holds a whole line, and returns the offset past the last one.
    fn end_of_whole_lines(&mut self) -> Result<usize, Cause> {
        loop {
            let unused = &self.window[self.consumed..];
            // A CR at the very end may be half of a CRLF.
            if let Some(at) = memrchr2(b'\n', b'\r', unused.strip_suffix(b"\r").unwrap_or(unused)) {
                return Ok(self.consumed + at + 1);
            }
            if unused.len() > limits::LINE_BYTES {
                let limit = limits::LINE_BYTES >> 20;
                return Err(format!("a line is longer than the limit of {limit} MiB"));
            }
            if !self.refill(WINDOW_BYTES.max(unused.len()))? {
                return if self.window.is_empty() {
                    Err(CUT_OFF.into())
                } else {
                    Ok(self.window.len())
                };
            }
        }
    }

    #[inline(always)]
    fn binary_value(&mut self, scalar: Scalar) -> Result<f64, Cause> {
        self.ensure(scalar.bytes())?;
        let value = scalar.read(&self.window[self.consumed..], self.byte_order());
        self.consumed += scalar.bytes();
        Ok(value)
    }

    #[inline(always)]
    fn byte_order(&self) -> ByteOrder {
        if self.encoding == Encoding::BigEndian { ByteOrder::Big } else { ByteOrder::Little }
    }

    /// Makes sure that the window holds so many more bytes.
    #[inline(always)]
    fn ensure(&mut self, bytes: usize) -> Result<(), Cause> {
        if self.window.len() < self.consumed + bytes {
            self.refill(WINDOW_BYTES.max(bytes))?;
            if self.window.len() < bytes {
                return Err(CUT_OFF.into());
            }
        }
        Ok(())
    }

    /// Drops the consumed bytes, reads up to `wanted` more, and returns whether there were any.
    #[cold]
    fn refill(&mut self, wanted: usize) -> Result<bool, Cause> {
        self.window.drain(..self.consumed);
        self.consumed = 0;
        let read = self.reader.by_ref().take(wanted as u64).read_to_end(&mut self.window);
        read.map(|count| count > 0).map_err(|error| error.to_string())
    }
}

impl Record {
    #[inline]
    pub fn at<const N: usize>(&self, columns: [usize; N]) -> [f64; N] {
        std::array::from_fn(|index| self.values[columns[index]])
    }

    #[inline]
    fn fill(
        &mut self,
        element: &Element,
        mut next: impl FnMut(Scalar) -> Result<f64, Cause>,
    ) -> Result<(), Cause> {
        for (column, property) in element.properties.iter().enumerate() {
            let value = next(property.length.unwrap_or(property.scalar))?;
            self.values[column] = value;
            if property.length.is_some() {
                if f64::from(value as u32) != value {
                    return Err(format!("{value} is not the length of a list"));
                }
                let list = &mut self.lists[column];
                list.clear();
                for _ in 0..value as u32 {
                    list.push(next(property.scalar)?);
                }
            }
        }
        Ok(())
    }
}
