//! A scene file's text, and errors that point into it.

use std::fmt::Display;
use std::ops::Range;

use serde::Deserialize;
use toml::Spanned;
use toml::de::{DeTable, Deserializer};

use super::schema::World;
use super::spelling;
use crate::asset::Location;
use crate::import::{Diagnostic, Source};

const VERSION: u64 = 1;

#[derive(Clone, Copy)]
pub struct Document<'a> {
    pub source: &'a Source,
    pub text: &'a str,
}

impl Document<'_> {
    pub fn problem(self, span: Range<usize>, cause: impl Display) -> Diagnostic {
        self.source.problem(cause).at(self.text, span)
    }

    /// Of a file that is opened only later, but has to be there now.
    pub fn location(self, path: &Spanned<String>) -> Result<Location, Diagnostic> {
        self.source.locate(path.get_ref()).map_err(|problem| self.problem(path.span(), problem))
    }

    pub fn parse(self) -> Result<World, Diagnostic> {
        let explain = |error: toml::de::Error| {
            self.problem(error.span().unwrap_or_default(), spelling::reword(error.message()))
        };
        let table = DeTable::parse(self.text).map_err(explain)?;
        // The version comes first: a newer file's keys are not mistakes.
        self.check_version(table.get_ref())?;
        World::deserialize(Deserializer::from(table)).map_err(explain)
    }

    fn check_version(self, table: &DeTable) -> Result<(), Diagnostic> {
        let Some(version) = table.get("version") else {
            return Err(self.problem(0..0, format!("a scene starts with `version = {VERSION}`")));
        };
        let cause = match version.get_ref().as_integer().and_then(|it| it.as_str().parse().ok()) {
            Some(VERSION) => return Ok(()),
            Some(newer @ VERSION..) => {
                format!("version {newer} needs a newer cyclorama; this one reads version {VERSION}")
            }
            _ => format!("expected `version = {VERSION}`"),
        };
        Err(self.problem(version.span(), cause))
    }
}
