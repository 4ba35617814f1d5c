//! Gathers the XMP metadata of a JPEG or a PNG, wherever in the file it lies.
//!
//! The `image` crate gives one packet, and only from before the pixels. Editors append a packet of
//! their own, put it after the pixels, or continue it as extended XMP.

use std::io::Read;

use flate2::read::ZlibDecoder;

/// These start the APP1 segments of a JPEG that hold XMP.
const STANDARD: &[u8] = b"http://ns.adobe.com/xap/1.0/\0";
const EXTENDED: &[u8] = b"http://ns.adobe.com/xmp/extension/\0";
/// A piece of extended XMP starts with a 32-byte id, the whole's length and the piece's offset. The
/// numbers are big-endian, so pieces sort by these bytes.
const EXTENDED_HEADER_BYTES: usize = 40;
const PNG_KEYWORD: &[u8] = b"XML:com.adobe.xmp\0";
/// The most text that is inflated from one PNG. It is 256 times what a JPEG's packet can hold.
const MAX_INFLATED_BYTES: usize = 16 << 20;

/// Returns all the file's packets, one after another, or `None` if it has none.
pub fn find(file: &[u8]) -> Option<Vec<u8>> {
    let xmp = match file.strip_prefix(b"\x89PNG\r\n\x1a\n") {
        Some(chunks) => in_png(chunks),
        None => in_jpeg(file.strip_prefix(b"\xff\xd8")?),
    };
    (!xmp.is_empty()).then_some(xmp)
}

fn in_jpeg(mut rest: &[u8]) -> Vec<u8> {
    let mut xmp = Vec::new();
    let mut pieces = Vec::new();
    while let Some(at) = memchr::memchr(0xff, rest) {
        rest = &rest[at + 1..];
        match *rest {
            // Any image after the end marker, such as a gain map, has metadata of its own.
            [0xd9, ..] => break,
            // These are the markers that have a length. Compressed pixels hold none of them.
            [marker @ (0xc0..=0xcf | 0xda..=0xfe), high, low, ..] => {
                let length = usize::from(u16::from_be_bytes([high, low]));
                let Some((segment, after)) = rest.split_at_checked(1 + length) else { break };
                if let (0xe1, Some(body)) = (marker, segment.get(3..)) {
                    xmp.extend_from_slice(body.strip_prefix(STANDARD).unwrap_or_default());
                    let piece = body.strip_prefix(EXTENDED);
                    pieces.extend(piece.and_then(|it| it.split_at_checked(EXTENDED_HEADER_BYTES)));
                }
                rest = after;
            }
            _ => {}
        }
    }
    pieces.sort_by_key(|&(header, _)| header);
    for (_, text) in pieces {
        xmp.extend_from_slice(text);
    }
    xmp
}

fn in_png(mut chunks: &[u8]) -> Vec<u8> {
    let mut xmp = Vec::new();
    while let Some((length, rest)) = chunks.split_first_chunk()
        && let Some((kind, rest)) = rest.split_first_chunk::<4>()
        && let Some((data, rest)) = rest.split_at_checked(u32::from_be_bytes(*length) as usize)
    {
        // A checksum follows the data.
        chunks = rest.get(4..).unwrap_or_default();
        let (is_compressed, text) = match (kind, data.strip_prefix(PNG_KEYWORD)) {
            (b"tEXt", Some(text)) => (false, text),
            (b"zTXt", Some([_method, text @ ..])) => (true, text),
            // A language and a translated keyword, each ended by NUL, stand before the text.
            (b"iTXt", Some([flag, _method, fields @ ..])) => {
                (*flag != 0, fields.splitn(3, |&byte| byte == 0).nth(2).unwrap_or_default())
            }
            _ => continue,
        };
        if is_compressed {
            let room = MAX_INFLATED_BYTES.saturating_sub(xmp.len());
            // The text before any damage is kept, since the picture does not depend on it.
            _ = ZlibDecoder::new(text).take(room as u64).read_to_end(&mut xmp);
        } else {
            xmp.extend_from_slice(text);
        }
    }
    xmp
}

#[cfg(test)]
mod tests {
    use std::io::Write;

    use flate2::Compression;
    use flate2::write::ZlibEncoder;

    use super::*;

    fn app1(parts: &[&[u8]]) -> Vec<u8> {
        let body = parts.concat();
        [&[0xff, 0xe1], &(body.len() as u16 + 2).to_be_bytes(), &body[..]].concat()
    }

    fn chunk(kind: &[u8], fields: &[u8], text: &[u8]) -> Vec<u8> {
        let data = [PNG_KEYWORD, fields, text].concat();
        [&(data.len() as u32).to_be_bytes(), kind, &data, b"sum."].concat()
    }

    #[test]
    fn a_jpeg_gives_every_packet_and_then_its_extended_xmp_in_order() {
        let piece =
            |offset, text| app1(&[EXTENDED, &[b'0'; 32], &[0, 0, 0, 2, 0, 0, 0, offset], text]);
        let file = [
            b"\xff\xd8".to_vec(),
            app1(&[b"Exif\0\0\xff\xd9"]),
            app1(&[STANDARD, b"a"]),
            piece(1, b"d"),
            b"\xff\xda\x00\x02 \xff\x00 \xff\xd0 \xff".to_vec(),
            app1(&[STANDARD, b"b"]),
            piece(0, b"c"),
            b"\xff\xd9\xff\xd8".to_vec(),
            app1(&[STANDARD, b"x"]),
        ];
        assert_eq!(find(&file.concat()).unwrap(), b"abcd");
    }

    #[test]
    fn a_png_gives_its_text_chunks_compressed_or_not() {
        let deflated = |text: &[u8]| {
            let mut encoder = ZlibEncoder::new(Vec::new(), Compression::fast());
            encoder.write_all(text).unwrap();
            encoder.finish().unwrap()
        };
        let file = [
            b"\x89PNG\r\n\x1a\n".to_vec(),
            chunk(b"IDAT", b"", b"x"),
            chunk(b"iTXt", b"\0\0en\0\0", b"a"),
            chunk(b"iTXt", b"\x01\0\0\0", &deflated(b"b")),
            chunk(b"zTXt", b"\0", &deflated(b"c")),
            chunk(b"tEXt", b"", b"d"),
        ];
        assert_eq!(find(&file.concat()).unwrap(), b"abcd");
        let bomb = chunk(b"zTXt", b"\0", &deflated(&vec![0; 9 << 20]));
        assert_eq!(find(&[&file[0][..], &bomb, &bomb].concat()).unwrap().len(), 16 << 20);
    }
}
