//! Parses a scene file's text, and makes errors that point into it. People write these files by
//! hand, so serde's messages are reworded and a misspelt word gets a suggestion.

use std::fmt::Display;
use std::ops::Range;

use serde::de::DeserializeOwned;
use toml::Spanned;
use toml::de::{DeTable, Deserializer};

use crate::asset::Location;
use crate::import::diagnostic::Diagnostic;
use crate::import::source::Source;

const VERSION: u64 = 1;

#[derive(Clone, Copy)]
pub struct Document<'a> {
    pub source: &'a Source,
    pub text: &'a str,
}

impl Document<'_> {
    pub fn diagnostic(self, span: Range<usize>, cause: impl Display) -> Diagnostic {
        self.source.diagnostic(cause).at(self.text, span)
    }

    /// Locates a file that is opened only later, but has to exist now.
    pub fn location(self, path: &Spanned<String>) -> Result<Location, Diagnostic> {
        self.source
            .locate(path.get_ref())
            .map_err(|diagnostic| self.diagnostic(path.span(), diagnostic))
    }

    pub fn parse<T: DeserializeOwned>(self) -> Result<T, Diagnostic> {
        let explain = |error: toml::de::Error| {
            self.diagnostic(error.span().unwrap_or_default(), reword(error.message()))
        };
        let table = DeTable::parse(self.text).map_err(explain)?;
        // The version is checked first, because a newer file's unknown keys are not mistakes.
        self.check_version(table.get_ref())?;
        T::deserialize(Deserializer::from(table)).map_err(explain)
    }

    fn check_version(self, table: &DeTable) -> Result<(), Diagnostic> {
        let Some(version) = table.get("version") else {
            return Err(self.diagnostic(0..0, format!("a scene starts with `version = {VERSION}`")));
        };
        let cause = match version.get_ref().as_integer().and_then(|it| it.as_str().parse().ok()) {
            Some(VERSION) => return Ok(()),
            Some(newer @ VERSION..) => {
                format!("version {newer} needs a newer cyclorama; this one reads version {VERSION}")
            }
            _ => format!("expected `version = {VERSION}`"),
        };
        Err(self.diagnostic(version.span(), cause))
    }
}

/// Describes an unknown word, and suggests the known one that is nearest by Damerau-Levenshtein
/// distance. Where none is at least half alike, it lists them all.
pub fn unknown_word<'a>(kind: &str, word: &str, known: impl Iterator<Item = &'a str>) -> String {
    let word: String = word.chars().take(40).collect();
    let known: Vec<&str> = known.collect();
    let similarity =
        |other: &str| strsim::normalized_damerau_levenshtein(&word.to_lowercase(), other);
    let nearest = known.iter().rev().max_by(|a, b| similarity(a).total_cmp(&similarity(b)));
    match nearest.filter(|nearest| similarity(nearest) >= 0.5 || word.starts_with(**nearest)) {
        Some(nearest) => format!("unknown {kind} `{word}`; did you mean `{nearest}`?"),
        None => format!("unknown {kind} `{word}`; expected one of {}", known.join(", ")),
    }
}

/// Rewords one of serde's messages in TOML's terms. The message is also the only source for the
/// list of known keys.
fn reword(message: &str) -> String {
    let unknown_key = message.strip_prefix("unknown field `");
    if let Some((key, known)) = unknown_key.and_then(|rest| rest.rsplit_once("`, expected ")) {
        let known = known.split('`').skip(1).step_by(2);
        return match key {
            "version" | "title" | "glyphs" | "sidebar" => {
                format!("`{key}` belongs before the first table")
            }
            "lamp" | "lamps" if known.clone().any(|it| it == "light") => {
                "a lamp is a [[light]] with a `position`".into()
            }
            _ => unknown_word("key", key, known),
        };
    }
    let words = [
        ("missing field", "missing key"),
        ("invalid type: map, expected a sequence", "expected a list; its heading is [[doubled]]"),
        ("invalid type: map", "found a table"),
        ("invalid type: sequence", "found a list"),
        ("invalid type:", "found"),
        ("expected a sequence", "expected a list"),
        ("invalid multi-line basic string", "invalid text; art goes between ''' and '''"),
        ("expected f64", "expected a number"),
    ];
    words.iter().fold(message.to_owned(), |text, (serde, toml)| text.replace(serde, toml))
}
