//! A parallel parsing pipeline: a file is streamed in blocks, which are parsed on all cores and
//! gathered in order. A large model thus opens quickly, and is never held whole as text.
//!
//! Where a block ends depends on the file alone, so no result depends on the number of threads.

use std::io::Read;
use std::mem;

use encoding_rs_io::DecodeReaderBytesBuilder;
use memchr::memrchr2;
use rayon::prelude::*;

use super::diagnostic::Diagnostic;
use super::limits;
use super::resolver::Stream;
use super::source::Source;

/// The size of a block of text. It fits a core's L2 cache, so it is parsed while it is still there.
const TEXT_BLOCK_BYTES: usize = 128 << 10;
/// How many blocks are parsed at once. With two batches alive, 2 MiB of text is in memory.
const BLOCKS_PER_BATCH: usize = 8;
/// The length from which a file is parsed in parallel: one full batch of text blocks. A shorter
/// file is parsed sooner than threads are woken.
const PARALLEL_FROM_BYTES: u64 = 1 << 20;

/// Runs `parse` on each block that `fill` appends to an empty buffer, until it appends nothing.
pub fn stream<T: Send>(
    length: u64,
    mut fill: impl FnMut(&mut Vec<u8>) -> Result<(), Diagnostic> + Send,
    parse: impl Fn(&[u8]) -> T + Sync,
    mut gather: impl FnMut(T) -> Result<(), Diagnostic> + Send,
) -> Result<(), Diagnostic> {
    let mut refill = |block: &mut Vec<u8>| -> Result<bool, Diagnostic> {
        block.clear();
        fill(block)?;
        Ok(!block.is_empty())
    };
    if length < PARALLEL_FROM_BYTES {
        let mut block = Vec::new();
        while refill(&mut block)? {
            gather(parse(&block))?;
        }
        return Ok(());
    }
    // While one batch is parsed, the one before is gathered and the one after is read.
    let [mut current, mut next] = [const { [const { Vec::new() }; BLOCKS_PER_BATCH] }; 2];
    let mut parsed = Vec::new();
    rayon::scope(|_| {
        loop {
            let earlier = mem::take(&mut parsed);
            let exchange = || -> Result<(), Diagnostic> {
                for result in earlier {
                    gather(result)?;
                }
                for block in &mut next {
                    refill(block)?;
                }
                Ok(())
            };
            let filled = current.par_iter().filter(|block| !block.is_empty());
            let (outcome, results) = rayon::join(exchange, || filled.map(|it| parse(it)).collect());
            outcome?;
            parsed = results;
            if next[0].is_empty() {
                for result in parsed {
                    gather(result)?;
                }
                return Ok(());
            }
            mem::swap(&mut current, &mut next);
        }
    })
}

/// Streams a text file through `parse` and `gather` in blocks of whole lines.
pub fn stream_lines<T: Send>(
    source: &Source,
    parse: impl Fn(&[u8]) -> T + Sync,
    gather: impl FnMut(T) -> Result<(), Diagnostic> + Send,
) -> Result<(), Diagnostic> {
    let Stream { reader, length } = source.open()?;
    let mut reader = decoding(reader);
    let mut unfinished = Vec::new();
    let fill = |block: &mut Vec<u8>| {
        block.append(&mut unfinished);
        while block.len() <= limits::LINE_BYTES {
            let wanted = TEXT_BLOCK_BYTES.max(block.len());
            block.reserve(wanted);
            let read = reader.by_ref().take(wanted as u64).read_to_end(block);
            if read.map_err(|error| source.io_diagnostic(&error))? < wanted {
                return Ok(());
            }
            if let Some(end) = end_of_whole_lines(block) {
                unfinished.extend(block.drain(end..));
                return Ok(());
            }
        }
        let limit = limits::LINE_BYTES >> 20;
        Err(source.diagnostic(format_args!("a line is longer than the limit of {limit} MiB")))
    };
    stream(length, fill, parse, gather)
}

/// Drops a byte-order mark, and turns the UTF-16 that one announces into UTF-8. Other bytes pass
/// as they are, so that names in any encoding stay distinct.
pub fn decoding(reader: impl Read) -> impl Read {
    DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(reader)
}

/// Finds the offset just past the last line break that is complete and that no backslash continues.
fn end_of_whole_lines(text: &[u8]) -> Option<usize> {
    let mut text = text.strip_suffix(b"\r").unwrap_or(text);
    loop {
        let line_break = memrchr2(b'\n', b'\r', text)?;
        text = text[..line_break].trim_ascii_end();
        if !text.ends_with(b"\\") {
            return Some(line_break + 1);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn blocks_end_neither_inside_a_line_break_nor_after_a_backslash() {
        assert_eq!(end_of_whole_lines(b"a\nb\nc"), Some(4));
        assert_eq!(end_of_whole_lines(b"a\r\nb\r"), Some(3));
        assert_eq!(end_of_whole_lines(b"a\rb \\ \r\nc"), Some(2));
        assert_eq!(end_of_whole_lines(b"a \\\nb"), None);
    }
}
