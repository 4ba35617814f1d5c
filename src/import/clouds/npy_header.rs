//! Parses the header of a NumPy array, which is a Python dictionary of its type, order and shape.

use crate::import::binary::{ByteOrder, Cursor, Scalar};
use crate::import::diagnostic::Cause;
use crate::import::table::check_width;
use crate::import::tokenizer::quoted;

pub const MAGIC: &[u8] = b"\x93NUMPY";
const MAX_NESTING: usize = 8;
const MALFORMED: &str = "the array's header is damaged";

pub struct Header {
    /// The members of one element. A plain array has one, without a name.
    pub members: Vec<Member>,
    pub element_bytes: usize,
    pub is_fortran_order: bool,
    pub shape: Vec<usize>,
    /// Where the data starts in the file.
    pub start: usize,
}

pub struct Member {
    pub name: String,
    pub scalar: Scalar,
    pub order: ByteOrder,
    pub offset: usize,
    pub count: usize,
}

/// A Python literal. Lists, tuples and dictionaries are all lists of what they hold.
enum Literal<'a> {
    Word(&'a str),
    List(Vec<Literal<'a>>),
}

impl Header {
    pub fn parse(bytes: &[u8]) -> Result<Self, Cause> {
        let mut cursor = Cursor(bytes.strip_prefix(MAGIC).ok_or("not a NumPy array")?);
        let length_type = if cursor.take(2)?[0] == 1 { Scalar::U16 } else { Scalar::U32 };
        let length = cursor.size(length_type)?;
        let text = String::from_utf8_lossy(cursor.take(length)?);
        let dictionary = Literal::parse(&mut &*text, 0).ok_or(MALFORMED)?;
        let value = |key| {
            dictionary
                .items()
                .as_chunks()
                .0
                .iter()
                .find(|[name, _]| name.word() == key)
                .map(|[_, value]| value)
                .ok_or(MALFORMED)
        };
        let mut header = Self {
            members: Vec::new(),
            element_bytes: 0,
            is_fortran_order: value("fortran_order")?.word() == "True",
            shape: value("shape")?.sizes()?,
            start: bytes.len() - cursor.0.len(),
        };
        match value("descr")? {
            Literal::Word(kind) => header.add_member("", kind, 1)?,
            Literal::List(members) => {
                for member in members {
                    let [name, kind, shape @ ..] = member.items() else {
                        return Err(MALFORMED.into());
                    };
                    let sizes = shape.first().map_or(Ok(Vec::new()), Literal::sizes)?;
                    header.add_member(
                        name.word(),
                        kind.word(),
                        sizes.into_iter().fold(1, usize::saturating_mul),
                    )?;
                }
            }
        }
        Ok(header)
    }

    /// Adds a member of a type such as `<f4`. One that is not a number only takes up room.
    fn add_member(&mut self, name: &str, kind: &str, count: usize) -> Result<(), Cause> {
        let order = if kind.starts_with('>') { ByteOrder::Big } else { ByteOrder::Little };
        let mut letters = kind.trim_start_matches(['<', '>', '|', '=']).chars();
        let letter = letters.next().unwrap_or('?');
        let size = letters.as_str().split('[').next().and_then(|it| it.parse::<u16>().ok());
        let Some(size) = size.filter(|_| letter != 'O').map(usize::from) else {
            return Err(format!(
                "it holds Python objects or the type {}, and not numbers",
                quoted(kind.as_bytes())
            ));
        };
        check_width(self.members.iter().map(|it| it.count).fold(count, usize::saturating_add))?;
        let scalar = match letter {
            'b' => Some(Scalar::U8),
            'i' | 'u' | 'f' => Scalar::of(letter, size),
            _ => None,
        };
        let offset = self.element_bytes;
        self.members.extend(scalar.map(|scalar| Member {
            name: name.into(),
            scalar,
            order,
            offset,
            count,
        }));
        self.element_bytes += count * if letter == 'U' { 4 * size } else { size };
        Ok(())
    }
}

impl<'a> Literal<'a> {
    fn parse(text: &mut &'a str, depth: usize) -> Option<Self> {
        let is_gap = |it: char| it.is_whitespace() || it == ',' || it == ':';
        let mut letters = text.chars();
        match letters.next()? {
            '(' | '[' | '{' if depth < MAX_NESTING => {
                let mut items = Vec::new();
                *text = letters.as_str();
                loop {
                    *text = text.trim_start_matches(is_gap);
                    if let Some(rest) = text.strip_prefix([')', ']', '}']) {
                        *text = rest;
                        return Some(Self::List(items));
                    }
                    items.push(Self::parse(text, depth + 1)?);
                }
            }
            quote @ ('\'' | '"') => {
                let word;
                (word, *text) = letters.as_str().split_once(quote)?;
                Some(Self::Word(word))
            }
            _ => {
                let word;
                (word, *text) = text.split_at(text.find(|it: char| !it.is_ascii_alphanumeric())?);
                (!word.is_empty()).then_some(Self::Word(word))
            }
        }
    }

    fn word(&self) -> &'a str {
        if let Self::Word(word) = self { word } else { "" }
    }

    fn items(&self) -> &[Self] {
        if let Self::List(items) = self { items } else { &[] }
    }

    fn sizes(&self) -> Result<Vec<usize>, Cause> {
        // Python 2 ends a long integer with L.
        self.items()
            .iter()
            .map(|it| it.word().trim_end_matches('L').parse().map_err(|_| MALFORMED.into()))
            .collect()
    }
}
