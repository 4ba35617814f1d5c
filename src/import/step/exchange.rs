//! Parses the exchange structure of ISO 10303-21 into numbered instances.

use rustc_hash::FxHashMap;

use crate::import::diagnostic::Cause;

/// Lists nest at most this deep. A surface's control points need two levels.
const MAX_DEPTH: usize = 16;

const CUT_OFF: &str = "the file is cut off";

#[derive(Debug, PartialEq)]
pub enum Parameter<'a> {
    Reference(u64),
    Number(f64),
    /// The text between the quotes, with its escapes.
    Text(&'a str),
    Enumeration(&'a str),
    List(Box<[Parameter<'a>]>),
    /// `$`, `*`, or binary data.
    Unset,
}

pub struct Record<'a> {
    pub keyword: &'a str,
    pub parameters: Box<[Parameter<'a>]>,
}

/// A simple instance has one record, and a complex one a record for each of its types.
pub struct Instance<'a> {
    pub id: u64,
    pub records: Box<[Record<'a>]>,
}

pub struct Exchange<'a> {
    /// They are in the order of the file.
    pub instances: Vec<Instance<'a>>,
    indices: FxHashMap<u64, usize>,
}

impl<'a> Exchange<'a> {
    /// `text` must be free of line ends, which the standard allows even within a number.
    pub fn parse(text: &'a str) -> Result<Self, Cause> {
        let (mut parser, mut instances) = (Parser { rest: text }, Vec::<Instance>::new());
        if parser.keyword() != "ISO-10303-21" {
            return Err("not a STEP file: it does not start with ISO-10303-21".into());
        }
        loop {
            parser.skip_statement()?;
            while parser.take('#') {
                let id = parser.id()?;
                let records = parser.records().map_err(|cause| format!("#{id}: {cause}"))?;
                instances.push(Instance { id, records });
            }
            if parser.keyword() == "END-ISO-10303-21" {
                let indices =
                    instances.iter().enumerate().map(|(index, it)| (it.id, index)).collect();
                return Ok(Self { instances, indices });
            }
        }
    }

    pub fn get(&self, id: u64) -> Option<&Instance<'a>> {
        Some(&self.instances[*self.indices.get(&id)?])
    }
}

struct Parser<'a> {
    rest: &'a str,
}

impl<'a> Parser<'a> {
    fn skip_blanks(&mut self) {
        self.rest = self.rest.trim_start();
        while let Some(comment) = self.rest.strip_prefix("/*") {
            self.rest = comment.split_once("*/").map_or("", |(_, rest)| rest.trim_start());
        }
    }

    fn take(&mut self, expected: char) -> bool {
        self.skip_blanks();
        self.rest.strip_prefix(expected).map(|rest| self.rest = rest).is_some()
    }

    fn expect(&mut self, expected: char) -> Result<(), Cause> {
        match self.take(expected) {
            true => Ok(()),
            false if self.rest.is_empty() => Err(CUT_OFF.into()),
            false => Err(format!("a \"{expected}\" is missing")),
        }
    }

    /// `is_wanted` must hold for ASCII only.
    fn take_while(&mut self, is_wanted: impl Fn(u8) -> bool) -> &'a str {
        self.skip_blanks();
        let taken;
        (taken, self.rest) =
            self.rest.split_at(self.rest.bytes().take_while(|&byte| is_wanted(byte)).count());
        taken
    }

    fn keyword(&mut self) -> &'a str {
        self.take_while(|byte| byte.is_ascii_alphanumeric() || b"_-!".contains(&byte))
    }

    fn id(&mut self) -> Result<u64, Cause> {
        let digits = self.take_while(|byte| byte.is_ascii_digit());
        digits.parse().map_err(|_| {
            if self.rest.is_empty() { CUT_OFF } else { "a number is missing after \"#\"" }.into()
        })
    }

    /// Skips the rest of a statement that is no instance, such as one of the header.
    fn skip_statement(&mut self) -> Result<(), Cause> {
        while !self.take(';') {
            if self.take('\'') {
                self.text()?;
            } else {
                self.rest = &self.rest[self.rest.chars().next().ok_or(CUT_OFF)?.len_utf8()..];
            }
        }
        Ok(())
    }

    fn records(&mut self) -> Result<Box<[Record<'a>]>, Cause> {
        self.expect('=')?;
        let is_complex = self.take('(');
        let mut records = Vec::with_capacity(1);
        while records.is_empty() || is_complex && !self.take(')') {
            let keyword = self.keyword();
            self.expect('(')?;
            records.push(Record { keyword, parameters: self.list(0)? });
        }
        self.expect(';')?;
        Ok(records.into())
    }

    /// Reads what follows an opening bracket.
    fn list(&mut self, depth: usize) -> Result<Box<[Parameter<'a>]>, Cause> {
        if depth > MAX_DEPTH {
            return Err(format!("lists nest deeper than the limit of {MAX_DEPTH}"));
        }
        let mut parameters = Vec::new();
        while !self.take(')') {
            if !parameters.is_empty() {
                self.expect(',')?;
            }
            parameters.push(self.parameter(depth)?);
        }
        Ok(parameters.into())
    }

    fn parameter(&mut self, depth: usize) -> Result<Parameter<'a>, Cause> {
        Ok(if self.take('#') {
            Parameter::Reference(self.id()?)
        } else if self.take('\'') {
            Parameter::Text(self.text()?)
        } else if self.take('(') {
            Parameter::List(self.list(depth + 1)?)
        } else if self.take('$') || self.take('*') {
            Parameter::Unset
        } else if self.take('"') {
            self.rest = self.rest.split_once('"').ok_or(CUT_OFF)?.1;
            Parameter::Unset
        } else if let Ok((number, length)) = fast_float2::parse_partial::<f64, _>(self.rest)
            && !self.rest.starts_with(char::is_alphabetic)
        {
            self.rest = &self.rest[length..];
            Parameter::Number(number)
        } else if self.take('.') {
            let name = self.keyword();
            self.expect('.')?;
            Parameter::Enumeration(name)
        } else {
            // Of a typed parameter, such as LENGTH_MEASURE(25.4), only the value matters.
            self.keyword();
            self.expect('(')?;
            self.list(depth + 1)?.into_iter().next().unwrap_or(Parameter::Unset)
        })
    }

    /// Reads what follows an opening quote.
    fn text(&mut self) -> Result<&'a str, Cause> {
        let mut end = 0;
        loop {
            end += self.rest[end..].find('\'').ok_or(CUT_OFF)?;
            if !self.rest[end + 1..].starts_with('\'') {
                let text = &self.rest[..end];
                self.rest = &self.rest[end + 1..];
                return Ok(text);
            }
            end += 2;
        }
    }
}

/// Resolves the escapes of a string.
pub fn unescape(written: &str) -> String {
    let (mut text, mut rest) = (String::new(), written);
    let code = |digits: &[u8]| u32::from_str_radix(str::from_utf8(digits).ok()?, 16).ok();
    while let Some(first) = rest.chars().next() {
        let run = |opening: &str| {
            rest.strip_prefix(opening).map(|it| it.split_once("\\X0\\").unwrap_or((it, "")))
        };
        rest = if let Some((digits, after)) = run("\\X2\\") {
            let units: Vec<u16> =
                digits.as_bytes().chunks(4).filter_map(code).map(|it| it as u16).collect();
            text += &String::from_utf16_lossy(&units);
            after
        } else if let Some((digits, after)) = run("\\X4\\") {
            text.extend(digits.as_bytes().chunks(8).filter_map(code).filter_map(char::from_u32));
            after
        } else if let Some((digits, after)) =
            rest.strip_prefix("\\X\\").and_then(|it| it.split_at_checked(2))
        {
            text.extend(code(digits.as_bytes()).and_then(char::from_u32));
            after
        } else if let Some((low, after)) =
            rest.strip_prefix("\\S\\").and_then(|it| it.split_at_checked(1))
        {
            text.push(char::from(low.as_bytes()[0] | 0x80));
            after
        } else {
            text.push(first);
            rest.strip_prefix("''")
                .or(rest.strip_prefix("\\\\"))
                .unwrap_or(&rest[first.len_utf8()..])
        };
    }
    text
}
