//! Parses ASCII STL. Blocks of lines become statements in parallel; a state machine then assembles
//! them into facets and solids in order, since a facet may span two blocks.

use glam::DVec3;

use super::weld::{CHUNK_TRIANGLES, Solid};
use crate::import::diagnostic::{Cause, Diagnostic};
use crate::import::source::Source;
use crate::import::tokenizer::{Tokenizer, quoted};
use crate::import::triangulate::Triangulator;
use crate::import::{blocks, limits};

const CUT_OFF: &str = "the file is cut off before \"endsolid\"";

pub fn read(source: &Source) -> Result<Vec<Solid<DVec3>>, Diagnostic> {
    let mut reader = Reader::default();
    let mut lines = 0;
    let mut last_line = 1;
    blocks::stream_lines(source, parse, |(statements, line_breaks)| {
        for (line, statement) in statements {
            last_line = lines + line + 1;
            let outcome = statement.and_then(|statement| reader.apply(statement));
            outcome.map_err(|cause| source.diagnostic(cause).on_line(last_line))?;
        }
        lines += line_breaks;
        Ok(())
    })?;
    if reader.is_open {
        return Err(source.diagnostic(CUT_OFF).on_line(last_line));
    }
    Ok(reader.solids)
}

enum Statement {
    Solid(Box<[u8]>),
    Vertex(DVec3),
    EndFacet,
    EndSolid,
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
        match statement(&mut tokens) {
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

fn statement(tokens: &mut Tokenizer) -> Result<Option<Statement>, Cause> {
    let token = tokens.token();
    let is = |keyword: &str| token.eq_ignore_ascii_case(keyword.as_bytes());
    Ok(if is("vertex") {
        Some(Statement::Vertex(tokens.point()?))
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
    } else if is("endsolid") || is("end") && tokens.token().eq_ignore_ascii_case(b"solid") {
        tokens.rest_of_line();
        Some(Statement::EndSolid)
    } else if is("end") {
        Some(Statement::EndFacet)
    } else {
        return Err(format!("{} is not an STL keyword", quoted(token)));
    })
}

#[derive(Default)]
struct Reader {
    solids: Vec<Solid<DVec3>>,
    /// Whether the last solid has yet to end.
    is_open: bool,
    outline: Vec<DVec3>,
    unwelded: Vec<[DVec3; 3]>,
    triangle_count: usize,
    triangulator: Triangulator,
}

impl Reader {
    fn apply(&mut self, statement: Statement) -> Result<(), Cause> {
        match statement {
            Statement::Solid(name) => {
                self.end_solid()?;
                self.solids.push(Solid { name, ..Solid::default() });
                self.is_open = true;
            }
            Statement::Vertex(_) if !self.is_open => return Err("a vertex outside a solid".into()),
            Statement::Vertex(_) if self.outline.len() == limits::POLYGON_CORNERS => {
                return Err(format!("a facet is past the limit of {} corners", self.outline.len()));
            }
            Statement::Vertex(point) => self.outline.push(point),
            Statement::EndFacet => self.end_facet()?,
            Statement::EndSolid => self.end_solid()?,
        }
        Ok(())
    }

    fn end_facet(&mut self) -> Result<(), Cause> {
        let outline = &self.outline;
        match outline.len() {
            0 => return Ok(()),
            count @ (1 | 2) => return Err(format!("a facet has only {count} of its 3 vertices")),
            count => self.triangle_count += count - 2,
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
