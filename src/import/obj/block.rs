//! Parses one block of whole lines without knowing the lines before it, so that blocks can be
//! parsed in parallel. Negative indices and range checks depend on earlier blocks, so they are
//! recorded here and settled when the blocks are joined.

use std::ops::Range;

use glam::{DVec3, Vec2, Vec3};

use super::indices::{Index, Indices};
use crate::import::diagnostic::Cause;
use crate::import::limits;
use crate::import::non_finite::{NonFinite, Omitted};
use crate::import::tokenizer::{Tokenizer, is_numeric, quoted};

/// The placeholder for a vertex without a colour, in a file where others have one.
pub const NO_COLOR: Vec3 = Vec3::INFINITY;
const ZERO_INDEX: &str = "index 0 is out of range: they start at 1";

/// A kind of primitive. Its number indexes arrays that have an entry for each kind.
#[derive(Clone, Copy, Debug)]
pub enum Primitive {
    Triangle,
    Segment,
    Point,
}

impl Primitive {
    pub const ALL: [Self; 3] = [Self::Triangle, Self::Segment, Self::Point];
}

/// A number for each kind of [`Primitive`].
pub type Counts = [usize; Primitive::ALL.len()];

#[derive(Debug, Default)]
pub struct Elements {
    /// A vertex that is left out is NaN here, so that later ones keep their indices.
    pub positions: Vec<DVec3>,
    /// The vertex colours as written. The list ends with the last position that has one.
    pub colors: Vec<Vec3>,
    pub uvs: Vec<Vec2>,
    pub normals: Vec<Vec3>,
    /// The triangles' indices into `positions`, `uvs` and `normals`.
    pub indices: [Indices<3>; 3],
    /// The range of triangles in the fan of each face of more than three corners.
    pub polygons: Vec<Range<u32>>,
    /// The segments of `l` statements, as indices into `positions`.
    pub segments: Indices<2>,
    /// The points of `p` statements, as indices into `positions`.
    pub points: Indices<1>,
}

impl Elements {
    pub fn triangle_count(&self) -> usize {
        self.indices[0].primitives.len()
    }

    pub fn counts(&self) -> Counts {
        [self.triangle_count(), self.segments.primitives.len(), self.points.primitives.len()]
    }

    /// Returns the position indices of all the primitives of one kind, corner after corner.
    pub fn corners(&self, kind: Primitive) -> &[u32] {
        match kind {
            Primitive::Triangle => self.indices[0].primitives.as_flattened(),
            Primitive::Segment => self.segments.primitives.as_flattened(),
            Primitive::Point => self.points.primitives.as_flattened(),
        }
    }

    /// Tests whether there is a position that no primitive of these `kinds` uses.
    pub fn has_unused_positions(&self, kinds: &[Primitive]) -> bool {
        let mut used = vec![false; self.positions.len()];
        for &kind in kinds {
            for &index in self.corners(kind) {
                used[index as usize] = true;
            }
        }
        used.contains(&false)
    }

    /// Returns the lengths of the three lists that `indices` point into.
    pub fn lengths(&self) -> [usize; 3] {
        [self.positions.len(), self.uvs.len(), self.normals.len()]
    }
}

/// A statement, such as `usemtl`, that applies to the primitives after it.
#[derive(Debug)]
pub struct Marker {
    pub kind: MarkerKind,
    pub name: Box<[u8]>,
    /// How many primitives come before it.
    pub start: Counts,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MarkerKind {
    Object,
    Group,
    Material,
    Library,
}

/// A kind of statement that is skipped, with a warning the first time.
#[derive(Clone, Copy, Debug)]
pub enum Skipped {
    Curve,
    ShortFace,
    ShortLine,
    Unknown,
}

impl Skipped {
    pub const ALL: [Self; 4] = [Self::Curve, Self::ShortFace, Self::ShortLine, Self::Unknown];

    pub fn cause(self) -> &'static str {
        match self {
            Self::Curve => "curves and free-form surfaces are not drawn",
            Self::ShortFace => "faces of fewer than three corners are left out",
            Self::ShortLine => "lines of fewer than two vertices are left out",
            Self::Unknown => "lines that start with no OBJ keyword are ignored",
        }
    }
}

/// The result of parsing one block. Its lines count from 0, at the block's start.
#[derive(Debug, Default)]
pub struct Block {
    pub geometry: Elements,
    pub markers: Vec<Marker>,
    /// The first line on which each kind of [`Skipped`] statement occurs.
    pub skipped_lines: [Option<usize>; Skipped::ALL.len()],
    pub non_finite: NonFinite,
    /// The number of line breaks up to the block's end, or up to the error.
    pub lines: usize,
    pub error: Option<Cause>,
    /// Whether the last line has a statement but no line break.
    pub unfinished: bool,
}

impl Block {
    pub fn parse(text: &[u8]) -> Self {
        let mut block = Self::default();
        let mut tokens = Tokenizer::new(text);
        loop {
            let keyword = tokens.token();
            if let Err(cause) = block.statement(keyword, &mut tokens) {
                let cut_off =
                    if tokens.is_unfinished() { "the file ends in mid-line: " } else { "" };
                block.error = Some(format!("{cut_off}{cause}"));
                break;
            }
            if !tokens.next_line() {
                block.unfinished = !keyword.is_empty();
                break;
            }
        }
        block.lines = tokens.line;
        block
    }

    #[inline]
    fn statement(&mut self, keyword: &[u8], tokens: &mut Tokenizer) -> Result<(), Cause> {
        match keyword {
            b"v" => self.vertex(tokens)?,
            b"f" => {
                if self.plain_triangle(tokens).is_none() {
                    self.face(tokens)?;
                }
            }
            b"vt" => {
                let u = tokens.first_of_pair()?;
                let v = if tokens.has_more() { tokens.number()? } else { 0.0 };
                let uv = self.finite(DVec3::new(u, v, 0.0), Omitted::Uv, tokens);
                self.geometry.uvs.push(uv.truncate());
            }
            b"vn" => {
                let normal = DVec3::new(tokens.number()?, tokens.number()?, tokens.number()?);
                let normal = self.finite(normal, Omitted::Normal, tokens);
                self.geometry.normals.push(normal.normalize_or_zero());
            }
            b"o" => self.mark(MarkerKind::Object, tokens),
            b"g" => self.mark(MarkerKind::Group, tokens),
            b"usemtl" => self.mark(MarkerKind::Material, tokens),
            b"mtllib" => self.mark(MarkerKind::Library, tokens),
            b"l" => self.polyline(tokens)?,
            b"p" => self.points(tokens)?,
            b"curv" | b"curv2" | b"surf" => self.skip_statement(Skipped::Curve, tokens),
            b"" | b"s" | b"vp" | b"mg" | b"cstype" | b"deg" | b"bmat" | b"step" | b"parm"
            | b"trim" | b"hole" | b"scrv" | b"sp" | b"end" | b"con" | b"bevel" | b"c_interp"
            | b"d_interp" | b"lod" | b"usemap" | b"maplib" | b"shadow_obj" | b"trace_obj"
            | b"ctech" | b"stech" => {}
            _ => return self.unusual_statement(keyword, tokens),
        }
        Ok(())
    }

    #[cold]
    fn unusual_statement(&mut self, keyword: &[u8], tokens: &mut Tokenizer) -> Result<(), Cause> {
        // Digits alone may number the statement, as in `v1 0 0 0`, so they are not split off.
        let is_operand = |rest: &[u8]| is_numeric(rest) && !rest.iter().all(u8::is_ascii_digit);
        let split = (tokens.split_keyword(keyword, &["v", "vt", "vn", "f"], is_operand))
            .or_else(|| tokens.split_keyword(keyword, &["usemtl", "mtllib"], |_| true));
        if let Some(keyword) = split {
            return self.statement(keyword, tokens);
        }
        if keyword.iter().any(u8::is_ascii_uppercase) {
            return self.statement(&keyword.to_ascii_lowercase(), tokens);
        }
        // Skipping what was meant as a vertex would shift every later index.
        let garbled = matches!(keyword, [b'v' | b'f', next, ..] if !next.is_ascii_alphabetic());
        if garbled || tokens.is_unfinished() {
            return Err(format!("{} is not an OBJ keyword", quoted(keyword)));
        }
        self.skip_statement(Skipped::Unknown, tokens);
        Ok(())
    }

    fn vertex(&mut self, tokens: &mut Tokenizer) -> Result<(), Cause> {
        let Elements { positions, colors, .. } = &mut self.geometry;
        let Some(position) = tokens.point()? else {
            self.non_finite.add_on_line(Omitted::Vertex, tokens.line);
            positions.push(DVec3::NAN);
            return Ok(());
        };
        // A position may be followed by a weight, a colour, or a colour and its alpha.
        let mut extras = [0.0; 3];
        let mut count = 0;
        while count < extras.len() && tokens.has_more() {
            extras[count] = tokens.number()? as f32;
            count += 1;
        }
        if count == extras.len() {
            let color = Vec3::from_array(extras);
            if color.is_finite() {
                colors.resize(positions.len(), NO_COLOR);
                colors.push(color);
            } else {
                self.non_finite.add_on_line(Omitted::Color, tokens.line);
            }
        }
        positions.push(position);
        Ok(())
    }

    /// The fast path for a face of three positive indices and nothing else, as most faces of large
    /// files are. For any other face it consumes nothing and returns `None`.
    #[inline]
    fn plain_triangle(&mut self, tokens: &mut Tokenizer) -> Option<()> {
        let mut ahead = *tokens;
        let mut index = || {
            if !ahead.has_more() {
                return None;
            }
            let index = ahead.integer()?;
            if index > 0 && ahead.at_end_of_token() { Some(index) } else { None }
        };
        let corners = [index()?, index()?, index()?];
        if ahead.has_more() || ahead.line != tokens.line {
            return None;
        }
        let triangle = self.geometry.triangle_count();
        let length = self.geometry.positions.len();
        let indices = &mut self.geometry.indices[0];
        let corners = corners.map(|index| indices.resolve(index, length, tokens.line));
        indices.push(triangle, corners);
        *tokens = ahead;
        Some(())
    }

    /// Adds a face as a fan, since the positions needed to triangulate it may be in another block.
    fn face(&mut self, tokens: &mut Tokenizer) -> Result<(), Cause> {
        let start = self.geometry.triangle_count();
        let [mut first, mut previous] = [[Index::NONE; 3]; 2];
        let mut count = 0;
        while tokens.has_more() {
            let corner = self.corner(tokens)?;
            if count == 0 {
                first = corner;
            } else if count >= 2 {
                for (list, indices) in self.geometry.indices.iter_mut().enumerate() {
                    if list == 0 || first[list].is_given() {
                        indices
                            .push(start + count - 2, [first[list], previous[list], corner[list]]);
                    }
                }
            }
            previous = corner;
            count += 1;
            if count > limits::POLYGON_CORNERS {
                return Err(format!("a face is past the limit of {} corners", count - 1));
            }
        }
        let lacks = |list: usize| first[list].is_given() && !previous[list].is_given();
        if (count < 3 || lacks(1) || lacks(2)) && tokens.is_unfinished() {
            return Err("the face is incomplete".into());
        }
        match count {
            ..3 => self.skip_statement(Skipped::ShortFace, tokens),
            3 => {}
            _ => self.geometry.polygons.push(start as u32..(start + count - 2) as u32),
        }
        Ok(())
    }

    /// Parses a corner: `1`, `1/2`, `1//3` or `1/2/3`.
    #[inline]
    fn corner(&mut self, tokens: &mut Tokenizer) -> Result<[Index; 3], Cause> {
        let mut start = *tokens;
        let mut corner = [Index::NONE; 3];
        let lengths = self.geometry.lengths();
        for (list, indices) in self.geometry.indices.iter_mut().enumerate() {
            match tokens.integer() {
                Some(0) if list == 0 => return Err(ZERO_INDEX.into()),
                None if list == 0 => break,
                // Some exporters write 0 for "none".
                None | Some(0) => {}
                Some(index) => corner[list] = indices.resolve(index, lengths[list], tokens.line),
            }
            if tokens.at_end_of_token() {
                return Ok(corner);
            }
            if !tokens.skip(b'/') {
                break;
            }
        }
        Err(format!("{} is not a corner such as 1, 1/2, 1//3 or 1/2/3", quoted(start.token())))
    }

    fn polyline(&mut self, tokens: &mut Tokenizer) -> Result<(), Cause> {
        let Elements { positions, segments, .. } = &mut self.geometry;
        let start = segments.primitives.len();
        let mut previous = None;
        while tokens.has_more() {
            let index = segments.resolve(position_index(tokens)?, positions.len(), tokens.line);
            if let Some(previous) = previous.replace(index) {
                segments.push(segments.primitives.len(), [previous, index]);
            }
        }
        if segments.primitives.len() == start {
            if tokens.is_unfinished() {
                return Err("the line is incomplete".into());
            }
            self.skip_statement(Skipped::ShortLine, tokens);
        }
        Ok(())
    }

    fn points(&mut self, tokens: &mut Tokenizer) -> Result<(), Cause> {
        let Elements { positions, points, .. } = &mut self.geometry;
        while tokens.has_more() {
            let index = points.resolve(position_index(tokens)?, positions.len(), tokens.line);
            points.push(points.primitives.len(), [index]);
        }
        Ok(())
    }

    fn finite(&mut self, vector: DVec3, kind: Omitted, tokens: &Tokenizer) -> Vec3 {
        if vector.as_vec3().is_finite() {
            return vector.as_vec3();
        }
        self.non_finite.add_on_line(kind, tokens.line);
        Vec3::ZERO
    }

    fn mark(&mut self, kind: MarkerKind, tokens: &mut Tokenizer) {
        let start = self.geometry.counts();
        self.markers.push(Marker { kind, name: tokens.rest_of_line().into(), start });
    }

    fn skip_statement(&mut self, skipped: Skipped, tokens: &Tokenizer) {
        self.skipped_lines[skipped as usize].get_or_insert(tokens.line);
    }
}

/// Parses a vertex of a line or a point. Its texture coordinates and normal are not used.
fn position_index(tokens: &mut Tokenizer) -> Result<i64, Cause> {
    let mut start = *tokens;
    let index = tokens.integer();
    while tokens.skip(b'/') {
        tokens.integer();
    }
    match index {
        Some(0) => Err(ZERO_INDEX.into()),
        Some(index) if tokens.at_end_of_token() => Ok(index),
        _ => Err(format!("{} is not a vertex such as 1 or 1/2", quoted(start.token()))),
    }
}
