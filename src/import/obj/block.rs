//! Parses one block of whole lines without knowing the lines before it, so that blocks can be
//! parsed in parallel. Negative indices and range checks depend on earlier blocks, so they are
//! recorded here and settled when the blocks are joined.

use std::ops::Range;

use glam::{DVec3, Vec2, Vec3};

use crate::import::diagnostic::Cause;
use crate::import::limits;
use crate::import::tokenizer::{Tokenizer, quoted};

/// The placeholder for a vertex without a colour, in a file where others have one.
pub const NO_COLOR: Vec3 = Vec3::INFINITY;

#[derive(Debug, Default)]
pub struct Elements {
    pub positions: Vec<DVec3>,
    /// The vertex colours as written. The list ends with the last position that has one.
    pub colors: Vec<Vec3>,
    pub uvs: Vec<Vec2>,
    pub normals: Vec<Vec3>,
    /// The triangles' indices into `positions`, `uvs` and `normals`.
    pub indices: [Indices; 3],
    /// The range of triangles in the fan of each face of more than three corners.
    pub polygons: Vec<Range<u32>>,
}

impl Elements {
    pub fn triangle_count(&self) -> usize {
        self.indices[0].triangles.len()
    }

    pub fn has_unused_positions(&self) -> bool {
        let mut used = vec![false; self.positions.len()];
        for &index in self.indices[0].triangles.as_flattened() {
            used[index as usize] = true;
        }
        used.contains(&false)
    }

    /// Returns the lengths of the three lists that `indices` point into.
    pub fn lengths(&self) -> [usize; 3] {
        [self.positions.len(), self.uvs.len(), self.normals.len()]
    }
}

/// A statement, such as `usemtl`, that applies from some triangle on.
#[derive(Debug)]
pub struct Marker {
    pub kind: MarkerKind,
    pub name: Box<[u8]>,
    pub triangle: usize,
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
    NotFinite,
    Unknown,
}

impl Skipped {
    pub const ALL: [Self; 4] = [Self::Curve, Self::ShortFace, Self::NotFinite, Self::Unknown];

    pub fn cause(self) -> &'static str {
        match self {
            Self::Curve => "lines, curves and free-form surfaces are not drawn",
            Self::ShortFace => "faces of fewer than three corners are left out",
            Self::NotFinite => {
                "normals and texture coordinates that are NaN or infinite are ignored"
            }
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
                let u = tokens.number()?;
                let v = if tokens.has_more() { tokens.number()? } else { 0.0 };
                let uv = self.finite(DVec3::new(u, v, 0.0), tokens);
                self.geometry.uvs.push(uv.truncate());
            }
            b"vn" => {
                let normal = DVec3::new(tokens.number()?, tokens.number()?, tokens.number()?);
                let normal = self.finite(normal, tokens);
                self.geometry.normals.push(normal.normalize_or_zero());
            }
            b"o" => self.mark(MarkerKind::Object, tokens),
            b"g" => self.mark(MarkerKind::Group, tokens),
            b"usemtl" => self.mark(MarkerKind::Material, tokens),
            b"mtllib" => self.mark(MarkerKind::Library, tokens),
            b"l" | b"curv" | b"curv2" | b"surf" => self.skip_statement(Skipped::Curve, tokens),
            b"" | b"s" | b"p" | b"vp" | b"mg" | b"cstype" | b"deg" | b"bmat" | b"step"
            | b"parm" | b"trim" | b"hole" | b"scrv" | b"sp" | b"end" | b"con" | b"bevel"
            | b"c_interp" | b"d_interp" | b"lod" | b"usemap" | b"maplib" | b"shadow_obj"
            | b"trace_obj" | b"ctech" | b"stech" => {}
            _ => return self.unusual_statement(keyword, tokens),
        }
        Ok(())
    }

    #[cold]
    fn unusual_statement(&mut self, keyword: &[u8], tokens: &mut Tokenizer) -> Result<(), Cause> {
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
        let position = tokens.point()?;
        // A position may be followed by a weight, a colour, or a colour and its alpha.
        let mut extras = [0.0; 3];
        let mut count = 0;
        while count < extras.len() && tokens.has_more() {
            extras[count] = tokens.number()? as f32;
            count += 1;
        }
        if count == extras.len() {
            let color = Vec3::from_array(extras);
            if !color.is_finite() {
                return Err("a colour is NaN or infinite".into());
            }
            colors.resize(positions.len(), NO_COLOR);
            colors.push(color);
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
                Some(0) if list == 0 => {
                    return Err("index 0 is out of range: they start at 1".into());
                }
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

    fn finite(&mut self, vector: DVec3, tokens: &Tokenizer) -> Vec3 {
        if vector.as_vec3().is_finite() {
            return vector.as_vec3();
        }
        self.skip_statement(Skipped::NotFinite, tokens);
        Vec3::ZERO
    }

    fn mark(&mut self, kind: MarkerKind, tokens: &mut Tokenizer) {
        let triangle = self.geometry.triangle_count();
        self.markers.push(Marker { kind, name: tokens.rest_of_line().into(), triangle });
    }

    fn skip_statement(&mut self, skipped: Skipped, tokens: &Tokenizer) {
        self.skipped_lines[skipped as usize].get_or_insert(tokens.line);
    }
}

/// The placeholder for an index that a corner does not give.
pub const NO_INDEX: u32 = u32::MAX;

/// The furthest that a block's indices reach in one direction, kept to check their range later.
#[derive(Clone, Copy, Debug, Default)]
pub struct Extent {
    /// How many entries the list must have.
    pub needed: i64,
    pub written: i64,
    pub line: usize,
}

/// A zero-based index into the whole file's list or, if `relative`, from the block's first entry.
#[derive(Clone, Copy, Debug)]
pub struct Index {
    value: u32,
    relative: bool,
}

impl Index {
    pub const NONE: Self = Self { value: NO_INDEX, relative: false };

    pub fn is_given(self) -> bool {
        self.value != NO_INDEX || self.relative
    }
}

/// The indices that faces give into one list: positions, texture coordinates or normals.
#[derive(Debug, Default)]
pub struct Indices {
    /// Each triangle's indices. The list ends with the last triangle that has any.
    pub triangles: Vec<[u32; 3]>,
    /// The corners whose indices still count from the block's first entry.
    relative: Vec<usize>,
    /// The largest positive index, which must be in range by the end of the file.
    pub forward: Extent,
    /// The furthest negative index, which must be in range of the entries before the block.
    pub backward: Extent,
}

impl Indices {
    /// Converts a non-zero index that was `written` when the block had `length` entries.
    #[inline]
    pub fn resolve(&mut self, written: i64, length: usize, line: usize) -> Index {
        let relative = written < 0;
        let (value, needed, extent) = if relative {
            (length as i64 + written, -written - length as i64, &mut self.backward)
        } else {
            (written - 1, written, &mut self.forward)
        };
        if needed > extent.needed {
            *extent = Extent { needed, written, line };
        }
        Index { value: value as u32, relative }
    }

    #[inline]
    pub fn push(&mut self, triangle: usize, corners: [Index; 3]) {
        if self.triangles.len() < triangle {
            self.triangles.resize(triangle, [NO_INDEX; 3]);
        }
        self.triangles.push(corners.map(|index| index.value));
        for (corner, index) in corners.iter().enumerate() {
            if index.relative {
                self.relative.push(3 * triangle + corner);
            }
        }
    }

    /// Appends a block that comes after `triangles` triangles, `length` entries and `lines` lines.
    pub fn append(&mut self, mut block: Self, triangles: usize, length: usize, lines: usize) {
        let corners = block.triangles.as_flattened_mut();
        for &corner in &block.relative {
            corners[corner] = corners[corner].wrapping_add(length as u32);
        }
        if !block.triangles.is_empty() {
            self.triangles.resize(triangles, [NO_INDEX; 3]);
            self.triangles.append(&mut block.triangles);
        }
        if block.forward.needed > self.forward.needed {
            self.forward = Extent { line: lines + block.forward.line, ..block.forward };
        }
    }

    pub fn get(&self, triangle: usize) -> [u32; 3] {
        self.triangles.get(triangle).copied().unwrap_or([NO_INDEX; 3])
    }
}
