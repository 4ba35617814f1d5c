//! Streams XML as events with `quick_xml`, so that a mesh's text is never held whole.
//!
//! An element of a foreign namespace is skipped with all that it holds, and so is such an attribute.
//! Other names lose their prefixes. The root element's namespace is never foreign, since Cura has
//! written its own there in place of 3MF's.

use std::borrow::Cow;
use std::io::{BufReader, Read};
use std::str::FromStr;

use encoding_rs_io::DecodeReaderBytesBuilder;
use quick_xml::Reader;
use quick_xml::escape::unescape;
use quick_xml::events::{BytesStart, Event};
use quick_xml::name::{Namespace, NamespaceResolver, QName, ResolveResult};

use crate::import::diagnostic::Cause;
use crate::import::limits;
use crate::import::tokenizer::{is_non_finite, quoted};

/// The deepest nesting of elements, and of components. It bounds the recursion through
/// components; a 3MF model's own elements nest six deep.
pub const MAX_NESTING: usize = 64;

/// How the namespaces that are read start: 3MF's core, two extensions, and PrusaSlicer's own.
const SUPPORTED_NAMESPACES: [&str; 4] = [
    "http://schemas.microsoft.com/3dmanufacturing/core/",
    "http://schemas.microsoft.com/3dmanufacturing/material/",
    "http://schemas.microsoft.com/3dmanufacturing/production/",
    "http://schemas.slic3r.org/3mf/",
];
/// This extension's vertices and triangles take the place of the core's, so they are read although
/// they are not displaced.
const DISPLACEMENT: &str = "/displacement/";

#[derive(Clone, Copy)]
pub enum XmlEvent<'a> {
    Open(&'a str, Tag<'a>),
    Text(&'a str),
    Close(&'a str),
}

#[derive(Clone, Copy)]
pub struct Tag<'a> {
    start: &'a BytesStart<'a>,
    scope: &'a Scope,
}

/// The elements that are open, and the namespaces that they declare.
#[derive(Default)]
struct Scope {
    resolver: NamespaceResolver,
    root_namespace: String,
    depth: usize,
    /// The depth of the outermost foreign element that is open.
    foreign_depth: Option<usize>,
}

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
    let mut scope = Scope::default();
    loop {
        reader.get_mut().set_limit(limits::LINE_BYTES as u64);
        let event = reader.read_event_into(&mut buffer);
        let outcome = match &event {
            _ if reader.get_ref().limit() == 0 => Err(format!(
                "a tag or text is longer than the limit of {} MiB",
                limits::LINE_BYTES >> 20
            )),
            Ok(Event::Start(_)) if scope.depth == MAX_NESTING => {
                Err(format!("elements are nested past the limit of {MAX_NESTING}"))
            }
            Ok(Event::Start(tag)) => scope.open(tag, &mut visit),
            Ok(Event::End(tag)) => scope.close(tag.name(), &mut visit),
            Ok(Event::Empty(tag)) => {
                scope.open(tag, &mut visit).and_then(|()| scope.close(tag.name(), &mut visit))
            }
            Ok(Event::Text(text)) if scope.foreign_depth.is_none() => visit(XmlEvent::Text(text)),
            Ok(Event::Eof) if scope.depth == 0 => return Ok(()),
            Ok(Event::Eof) => Err("the part is cut off".into()),
            Ok(_) => Ok(()),
            Err(error) => Err(error.to_string()),
        };
        outcome.map_err(|cause| (line, cause))?;
        line += memchr::memchr_iter(b'\n', &buffer).count();
        buffer.clear();
    }
}

pub fn is_supported(namespace: &str) -> bool {
    SUPPORTED_NAMESPACES.iter().any(|known| namespace.starts_with(known))
}

impl Scope {
    fn open(
        &mut self,
        start: &BytesStart,
        visit: impl FnOnce(XmlEvent) -> Result<(), Cause>,
    ) -> Result<(), Cause> {
        // A faulty declaration only leaves its prefix undeclared, and such names are still read.
        _ = self.resolver.push(start);
        self.depth += 1;
        let (namespace, name) = self.resolver.resolve_element(start.name());
        if let (1, ResolveResult::Bound(Namespace(root))) = (self.depth, &namespace) {
            self.root_namespace = (*root).to_owned();
        }
        if self.foreign_depth.is_some() || self.is_foreign(&namespace) {
            self.foreign_depth.get_or_insert(self.depth);
            return Ok(());
        }
        visit(XmlEvent::Open(name.into_inner(), Tag { start, scope: self }))
    }

    fn close(
        &mut self,
        name: QName,
        visit: impl FnOnce(XmlEvent) -> Result<(), Cause>,
    ) -> Result<(), Cause> {
        let is_skipped = self.foreign_depth.is_some();
        self.foreign_depth.take_if(|depth| *depth == self.depth);
        self.resolver.pop();
        self.depth = self.depth.saturating_sub(1);
        if is_skipped { Ok(()) } else { visit(XmlEvent::Close(name.local_name().into_inner())) }
    }

    fn is_foreign(&self, namespace: &ResolveResult) -> bool {
        let ResolveResult::Bound(Namespace(name)) = *namespace else { return false };
        name != self.root_namespace && !is_supported(name) && !name.contains(DISPLACEMENT)
    }
}

impl<'a> Tag<'a> {
    /// Finds several attributes in one pass. One without a prefix wins over one with a prefix.
    pub fn attributes<const N: usize>(
        self,
        names: [&'a str; N],
    ) -> Result<[Attribute<'a>; N], Cause> {
        let mut found = names.map(|name| Attribute { name, value: None });
        for attribute in self.start.attributes().with_checks(false) {
            let attribute = attribute.map_err(|error| error.to_string())?;
            let QName(name) = attribute.key;
            if let Some(wanted) = found.iter_mut().find(|wanted| wanted.name == name) {
                wanted.value = Some(attribute.value);
            } else if let Some((_, name)) = name.split_once(':')
                && let Some(wanted) = found.iter_mut().find(|wanted| wanted.name == name)
                && !self.scope.is_foreign(&self.scope.resolver.resolve_attribute(attribute.key).0)
            {
                wanted.value.get_or_insert(attribute.value);
            }
        }
        Ok(found)
    }

    /// Returns the namespace that this element declares for a prefix, or else an empty one.
    pub fn namespace(self, prefix: &str) -> Result<String, Cause> {
        self.text(&format!("xmlns:{prefix}"))
    }

    /// Returns an attribute's unescaped text, which is empty where there is no such attribute.
    pub fn text(self, name: &str) -> Result<String, Cause> {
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
    word.trim_ascii().parse().or_else(|_| odd_number(name, word))
}

/// Reads a number as a program prints it in another locale, or NaN as Windows prints it.
#[cold]
fn odd_number<T: FromStr>(name: &str, word: &str) -> Result<T, Cause> {
    let plain = word.trim_ascii().replace(',', ".");
    let plain = if is_non_finite(&plain) { "NaN" } else { &plain };
    plain.parse().map_err(|_| format!("{name} cannot be {}", quoted(word.as_bytes())))
}
