//! Streams XML as events with `quick_xml`, so that a mesh's text is never held whole.
//!
//! Names lose their namespace prefixes, since Cura has written its namespaces crosswise.

use std::borrow::Cow;
use std::io::{BufReader, Read};
use std::str::FromStr;

use encoding_rs_io::DecodeReaderBytesBuilder;
use quick_xml::Reader;
use quick_xml::escape::unescape;
use quick_xml::events::{BytesStart, Event};

use crate::import::diagnostic::Cause;
use crate::import::limits;
use crate::import::tokenizer::quoted;

/// The deepest nesting of elements, and of components. It bounds the recursion through
/// components; a 3MF model's own elements nest six deep.
pub const MAX_NESTING: usize = 64;

#[derive(Clone, Copy)]
pub enum XmlEvent<'a> {
    Open(&'a str, Tag<'a>),
    Text(&'a str),
    Close(&'a str),
}

#[derive(Clone, Copy)]
pub struct Tag<'a>(&'a BytesStart<'a>);

pub struct Attribute<'a> {
    name: &'a str,
    pub value: Option<Cow<'a, str>>,
}

/// Calls `visit` with each event of an XML document. An error comes with its line number.
pub fn walk(
    reader: impl Read,
    mut visit: impl FnMut(XmlEvent) -> Result<(), Cause>,
) -> Result<(), (usize, Cause)> {
    let text = DecodeReaderBytesBuilder::new()
        .encoding(Some(encoding_rs::UTF_8))
        .bom_override(true)
        .build(reader);
    let mut reader = Reader::from_reader(BufReader::new(text).take(0));
    let mut buffer = Vec::new();
    let mut line = 1;
    let mut depth = 0_usize;
    loop {
        reader.get_mut().set_limit(limits::LINE_BYTES as u64);
        let event = reader.read_event_into(&mut buffer);
        let outcome = match &event {
            _ if reader.get_ref().limit() == 0 => Err(format!(
                "a tag or text is longer than the limit of {} MiB",
                limits::LINE_BYTES >> 20
            )),
            Ok(Event::Start(_)) if depth == MAX_NESTING => {
                Err(format!("elements are nested past the limit of {MAX_NESTING}"))
            }
            Ok(Event::Start(tag)) => {
                depth += 1;
                visit(XmlEvent::Open(tag.local_name().into_inner(), Tag(tag)))
            }
            Ok(Event::End(tag)) => {
                depth = depth.saturating_sub(1);
                visit(XmlEvent::Close(tag.local_name().into_inner()))
            }
            Ok(Event::Empty(tag)) => {
                let name = tag.local_name().into_inner();
                visit(XmlEvent::Open(name, Tag(tag))).and_then(|()| visit(XmlEvent::Close(name)))
            }
            Ok(Event::Text(text)) => visit(XmlEvent::Text(text)),
            Ok(Event::Eof) if depth == 0 => return Ok(()),
            Ok(Event::Eof) => Err("the part is cut off".into()),
            Ok(_) => Ok(()),
            Err(error) => Err(error.to_string()),
        };
        outcome.map_err(|cause| (line, cause))?;
        line += memchr::memchr_iter(b'\n', &buffer).count();
        buffer.clear();
    }
}

impl<'a> Tag<'a> {
    /// Finds several attributes in one pass.
    pub fn attributes<const N: usize>(
        self,
        names: [&'a str; N],
    ) -> Result<[Attribute<'a>; N], Cause> {
        let mut found = names.map(|name| Attribute { name, value: None });
        for attribute in self.0.attributes().with_checks(false) {
            let attribute = attribute.map_err(|error| error.to_string())?;
            let name = attribute.key.local_name().into_inner();
            if let Some(wanted) = found.iter_mut().find(|wanted| wanted.name == name) {
                wanted.value = Some(attribute.value);
            }
        }
        Ok(found)
    }

    /// Returns an attribute's unescaped text, which is empty where there is no such attribute.
    pub fn text(self, name: &'a str) -> Result<String, Cause> {
        let [Attribute { value, .. }] = self.attributes([name])?;
        let value = value.unwrap_or_default();
        Ok(unescape(&value).map_or_else(|_| value.to_string(), Cow::into_owned))
    }

    pub fn number<T: FromStr>(self, name: &'a str) -> Result<T, Cause> {
        self.attributes([name])?[0].number()
    }
}

impl Attribute<'_> {
    pub fn number<T: FromStr>(&self) -> Result<T, Cause> {
        self.optional()?.ok_or_else(|| format!("{} is missing", self.name))
    }

    pub fn optional<T: FromStr>(&self) -> Result<Option<T>, Cause> {
        let value = self.value.as_deref().filter(|value| !value.is_empty());
        value.map(|value| number(self.name, value)).transpose()
    }
}

pub fn numbers<T: FromStr>(name: &str, list: &str) -> Result<Vec<T>, Cause> {
    list.split_whitespace().map(|word| number(name, word)).collect()
}

fn number<T: FromStr>(name: &str, word: &str) -> Result<T, Cause> {
    word.trim_ascii().parse().map_err(|_| {
        let hint = if word.contains(',') { "; numbers need a decimal point" } else { "" };
        format!("{name} cannot be {}{hint}", quoted(word.as_bytes()))
    })
}
