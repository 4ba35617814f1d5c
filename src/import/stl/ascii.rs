//! Parses ASCII STL. Blocks of lines become statements in parallel; a state machine then assembles
//! them into facets and solids in order, since a facet may span two blocks.

use glam::DVec3;

use super::weld::{CHUNK_TRIANGLES, Solid};
use crate::import::diagnostic::{Cause, Diagnostic};
use crate::import::non_finite::{NonFinite, Omitted};
use crate::import::source::Source;
use crate::import::tokenizer::{Tokenizer, is_numeric, quoted, strip_keyword};
use crate::import::triangulate::Triangulator;
use crate::import::{blocks, limits};

const CUT_OFF: &str = "the file is cut off before \"endsolid\"";
/// The keywords that a number or another keyword follows.
const FACET_KEYWORDS: [&str; 7] =
    ["vertex", "normal", "facet", "outer", "loop", "endloop", "endfacet"];
/// The keywords that a name follows.
const SOLID_KEYWORDS: [&str; 2] = ["solid", "endsolid"];
/// The longest token that is split into keywords and numbers. A whole vertex takes half of this.
const MAX_JOINED_BYTES: usize = 128;

pub fn read(source: &Source) -> Result<(Vec<Solid<DVec3>>, NonFinite), Diagnostic> {
    let mut reader = Reader::default();
    let mut lines = 0;
    let mut last_line = 1;
    blocks::stream_lines(source, parse, |(statements, line_breaks)| {
        for (line, statement) in statements {
            last_line = lines + line + 1;
            let outcome = statement.and_then(|statement| reader.apply(statement, lines + line));
            outcome.map_err(|cause| source.diagnostic(cause).on_line(last_line))?;
        }
        lines += line_breaks;
        Ok(())
    })?;
    if reader.is_open {
        return Err(source.diagnostic(CUT_OFF).on_line(last_line));
    }
    Ok((reader.solids, reader.non_finite))
}

enum Statement {
    Solid(Box<[u8]>),
    Vertex(DVec3),
    NonFiniteVertex,
    EndFacet,
    /// It holds the rest of its line.
    EndSolid(Box<[u8]>),
}

/// A statement, with its line counted from the block's start.
type LocatedStatement = (usize, Result<Statement, Cause>);

/// Parses a block's statements up to the first error, and counts its line breaks.
fn parse(text: &[u8]) -> (Vec<LocatedStatement>, usize) {
    let mut tokens = Tokenizer::new(text);
    let mut statements = Vec::new();
    loop {
        if !tokens.has_more() {
            if tokens.next_line() {
                continue;
            }
            break;
        }
        match statement(tokens.token(), &mut tokens) {
            Ok(None) => {}
            Ok(Some(statement)) => statements.push((tokens.line, Ok(statement))),
            Err(cause) => {
                let cause =
                    if tokens.is_unfinished() { format!("{CUT_OFF}: {cause}") } else { cause };
                statements.push((tokens.line, Err(cause)));
                break;
            }
        }
    }
    (statements, tokens.line)
}

#[inline]
fn statement(token: &[u8], tokens: &mut Tokenizer) -> Result<Option<Statement>, Cause> {
    let is = |keyword: &str| token.eq_ignore_ascii_case(keyword.as_bytes());
    Ok(if is("vertex") {
        Some(tokens.point()?.map_or(Statement::NonFiniteVertex, Statement::Vertex))
    } else if is("endloop") || is("endfacet") {
        Some(Statement::EndFacet)
    } else if is("facet") || is("outer") || is("loop") {
        None
    } else if is("normal") || is("color") {
        // The numbers are not parsed, since a degenerate facet's normal is NaN in many spellings.
        for _ in 0..3 {
            tokens.token();
        }
        None
    } else if is("solid") {
        Some(Statement::Solid(tokens.rest_of_line().into()))
    } else if is("endsolid") || is("end") && strip_keyword(tokens.token(), "solid").is_some() {
        Some(Statement::EndSolid(tokens.rest_of_line().into()))
    } else if is("end") {
        Some(Statement::EndFacet)
    } else {
        return joined_statement(token, tokens);
    })
}

/// Parses a statement whose keyword has no space after it.
#[cold]
fn joined_statement(token: &[u8], tokens: &mut Tokenizer) -> Result<Option<Statement>, Cause> {
    let may_follow = |rest: &[u8]| {
        let mut keywords = FACET_KEYWORDS.iter().chain(&SOLID_KEYWORDS);
        is_numeric(rest) || keywords.any(|keyword| strip_keyword(rest, keyword).is_some())
    };
    // The rest of a token is scanned again after each split, so its length has to be bounded.
    let is_short = token.len() <= MAX_JOINED_BYTES;
    let keyword = (tokens.split_keyword(token, &SOLID_KEYWORDS, |_| true))
        .or_else(|| tokens.split_keyword(token, &FACET_KEYWORDS, |it| is_short && may_follow(it)))
        .ok_or_else(|| format!("{} is not an STL keyword", quoted(token)))?;
    statement(keyword, tokens)
}

/// Finds the name of a solid that starts in the `rest` of an `endsolid` line, as one does where
/// files without a last line break were concatenated.
fn name_of_joined_solid(rest: &[u8]) -> Option<Box<[u8]>> {
    let name = (0..rest.len()).rev().find_map(|start| strip_keyword(&rest[start..], "solid"))?;
    Some(name.trim_ascii().into())
}

#[derive(Default)]
struct Reader {
    solids: Vec<Solid<DVec3>>,
    /// Whether the last solid has yet to end.
    is_open: bool,
    /// The name of the solid that a vertex opens, if the last `endsolid` line may have begun one.
    joined_solid: Option<Box<[u8]>>,
    outline: Vec<DVec3>,
    /// The line of the first vertex of the outline that is NaN or infinite, counted from 0.
    non_finite_line: Option<usize>,
    non_finite: NonFinite,
    unwelded: Vec<[DVec3; 3]>,
    triangle_count: usize,
    triangulator: Triangulator,
}

impl Reader {
    fn apply(&mut self, statement: Statement, line: usize) -> Result<(), Cause> {
        match statement {
            Statement::Solid(name) => {
                self.end_solid()?;
                self.begin_solid(name);
            }
            Statement::Vertex(point) => self.add_vertex(point)?,
            Statement::NonFiniteVertex => {
                self.add_vertex(DVec3::NAN)?;
                self.non_finite_line.get_or_insert(line);
            }
            Statement::EndFacet => self.end_facet()?,
            Statement::EndSolid(rest) => {
                self.end_solid()?;
                self.joined_solid = name_of_joined_solid(&rest);
            }
        }
        Ok(())
    }

    fn begin_solid(&mut self, name: Box<[u8]>) {
        self.solids.push(Solid { name, ..Solid::default() });
        self.is_open = true;
    }

    #[inline]
    fn add_vertex(&mut self, point: DVec3) -> Result<(), Cause> {
        if !self.is_open {
            let name = self.joined_solid.take().ok_or("a vertex outside a solid")?;
            self.begin_solid(name);
        }
        if self.outline.len() == limits::POLYGON_CORNERS {
            return Err(format!("a facet is past the limit of {} corners", self.outline.len()));
        }
        self.outline.push(point);
        Ok(())
    }

    fn end_facet(&mut self) -> Result<(), Cause> {
        let outline = &self.outline;
        match outline.len() {
            0 => return Ok(()),
            count @ (1 | 2) => return Err(format!("a facet has only {count} of its 3 vertices")),
            count => self.triangle_count += count - 2,
        }
        if let Some(line) = self.non_finite_line.take() {
            self.non_finite.add_on_line(Omitted::Face, line);
            self.outline.clear();
            return Ok(());
        }
        match self.triangulator.triangulate(outline) {
            Some(cut) => {
                self.unwelded.extend(cut.iter().map(|it| it.map(|at| outline[at as usize])))
            }
            None => {
                self.unwelded.extend(outline[1..].windows(2).map(|it| [outline[0], it[0], it[1]]))
            }
        }
        self.outline.clear();
        if self.unwelded.len() >= CHUNK_TRIANGLES {
            self.weld();
        }
        limits::check_model(self.triangle_count, 0)
    }

    fn end_solid(&mut self) -> Result<(), Cause> {
        self.end_facet()?;
        self.weld();
        self.is_open = false;
        Ok(())
    }

    fn weld(&mut self) {
        let Some(solid) = self.solids.last_mut() else { return };
        for chunk in self.unwelded.chunks(CHUNK_TRIANGLES) {
            solid.append(Solid::welded(chunk.iter().copied()));
        }
        self.unwelded.clear();
    }
}
