//! What the URI of a buffer or an image leads to: never the network.

use base64::Engine;
use base64::engine::general_purpose::STANDARD_PAD_INDIFFERENT;
use percent_encoding::percent_decode_str;

use super::Fault;
use crate::import::Source;

pub enum Target {
    Embedded(Vec<u8>),
    File(Source),
}

pub fn follow(uri: &str, from: &Source) -> Result<Target, Fault> {
    match uri.split_once(':') {
        Some((scheme, data)) if scheme.eq_ignore_ascii_case("data") => {
            embedded(data).map(Target::Embedded).ok_or_else(|| "the data URI is damaged".into())
        }
        Some((scheme, path)) if scheme.eq_ignore_ascii_case("file") => {
            Ok(file(path.strip_prefix("//").unwrap_or(path), from))
        }
        // One letter is a drive.
        Some((scheme, rest)) if scheme.len() > 1 && rest.starts_with("//") => {
            Err(format!("{uri:.120} is not fetched: only local files are read"))
        }
        _ => Ok(file(uri, from)),
    }
}

fn embedded(data: &str) -> Option<Vec<u8>> {
    let (kind, payload) = data.split_once(',')?;
    let mut bytes = std::borrow::Cow::from(percent_decode_str(payload)).into_owned();
    if !kind.ends_with(";base64") {
        return Some(bytes);
    }
    bytes.retain(|byte| !byte.is_ascii_whitespace());
    STANDARD_PAD_INDIFFERENT.decode(bytes).ok()
}

/// Some exporters write a name as it is, even one with a percent sign.
fn file(path: &str, from: &Source) -> Target {
    let decoded = from.sibling(&percent_decode_str(path).decode_utf8_lossy());
    let as_written = decoded.open().is_err().then(|| from.sibling(path));
    Target::File(as_written.filter(|file| file.open().is_ok()).unwrap_or(decoded))
}
