//! Parses a run of whole lines, knowing nothing of the lines before them.

use std::ops::Range;

use glam::{DVec3, Vec2, Vec3};

use super::indices::{Index, Indices};
use crate::import::limits;
use crate::import::words::{Cause, Words, quoted};

/// The colour of a vertex that has none, among others that have.
pub const UNCOLORED: Vec3 = Vec3::INFINITY;

#[derive(Debug, Default)]
pub struct Elements {
    pub positions: Vec<DVec3>,
    /// As written. Ends with the last position that has one.
    pub colors: Vec<Vec3>,
    pub uvs: Vec<Vec2>,
    pub normals: Vec<Vec3>,
    /// Into `positions`, `uvs` and `normals`.
    pub indices: [Indices; 3],
    /// The fans of triangles that stand for faces of more than three corners.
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

    /// The lengths of the lists that `indices` point into.
    pub fn listed(&self) -> [usize; 3] {
        [self.positions.len(), self.uvs.len(), self.normals.len()]
    }
}

/// A statement that holds from some triangle on.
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

/// Something that is left out, with a warning the first time.
#[derive(Clone, Copy, Debug)]
pub enum Omission {
    Curve,
    ShortFace,
    NotFinite,
    Unknown,
}

impl Omission {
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

/// Lines count from 0, at the block's start.
#[derive(Debug, Default)]
pub struct Block {
    pub geometry: Elements,
    pub markers: Vec<Marker>,
    /// The first line of each kind of [`Omission`].
    pub omissions: [Option<usize>; Omission::ALL.len()],
    /// The line breaks up to the end, or up to the fault.
    pub lines: usize,
    pub fault: Option<Cause>,
    /// Whether the last line has a statement but no line break.
    pub unfinished: bool,
}

impl Block {
    pub fn parse(text: &[u8]) -> Self {
        let mut block = Self::default();
        let mut words = Words::new(text);
        loop {
            let keyword = words.word();
            if let Err(cause) = block.statement(keyword, &mut words) {
                let cut_off =
                    if words.is_unfinished() { "the file ends in mid-line: " } else { "" };
                block.fault = Some(format!("{cut_off}{cause}"));
                break;
            }
            if !words.next_line() {
                block.unfinished = !keyword.is_empty();
                break;
            }
        }
        block.lines = words.line;
        block
    }

    #[inline]
    fn statement(&mut self, keyword: &[u8], words: &mut Words) -> Result<(), Cause> {
        match keyword {
            b"v" => self.vertex(words)?,
            b"f" if self.plain_triangle(words).is_some() => {}
            b"f" => self.face(words)?,
            b"vt" => {
                let u = words.number()?;
                let v = if words.has_more() { words.number()? } else { 0.0 };
                let uv = self.finite(DVec3::new(u, v, 0.0), words);
                self.geometry.uvs.push(uv.truncate());
            }
            b"vn" => {
                let normal = DVec3::new(words.number()?, words.number()?, words.number()?);
                let normal = self.finite(normal, words);
                self.geometry.normals.push(normal.normalize_or_zero());
            }
            b"o" => self.mark(MarkerKind::Object, words),
            b"g" => self.mark(MarkerKind::Group, words),
            b"usemtl" => self.mark(MarkerKind::Material, words),
            b"mtllib" => self.mark(MarkerKind::Library, words),
            b"l" | b"curv" | b"curv2" | b"surf" => self.omit(Omission::Curve, words),
            b"" | b"s" | b"p" | b"vp" | b"mg" | b"cstype" | b"deg" | b"bmat" | b"step"
            | b"parm" | b"trim" | b"hole" | b"scrv" | b"sp" | b"end" | b"con" | b"bevel"
            | b"c_interp" | b"d_interp" | b"lod" | b"usemap" | b"maplib" | b"shadow_obj"
            | b"trace_obj" | b"ctech" | b"stech" => {}
            _ => return self.unusual_statement(keyword, words),
        }
        Ok(())
    }

    #[cold]
    fn unusual_statement(&mut self, keyword: &[u8], words: &mut Words) -> Result<(), Cause> {
        if keyword.iter().any(u8::is_ascii_uppercase) {
            return self.statement(&keyword.to_ascii_lowercase(), words);
        }
        // Skipping what was meant as a vertex would shift every later index.
        let garbled = matches!(keyword, [b'v' | b'f', next, ..] if !next.is_ascii_alphabetic());
        if garbled || words.is_unfinished() {
            return Err(format!("{} is not an OBJ keyword", quoted(keyword)));
        }
        self.omit(Omission::Unknown, words);
        Ok(())
    }

    fn vertex(&mut self, words: &mut Words) -> Result<(), Cause> {
        let Elements { positions, colors, .. } = &mut self.geometry;
        let position = words.point()?;
        // A weight, a colour, or a colour and its alpha.
        let (mut extras, mut count) = ([0.0; 3], 0);
        while count < extras.len() && words.has_more() {
            extras[count] = words.number()? as f32;
            count += 1;
        }
        if count == extras.len() {
            let color = Vec3::from_array(extras);
            if !color.is_finite() {
                return Err("a colour is NaN or infinite".into());
            }
            colors.resize(positions.len(), UNCOLORED);
            colors.push(color);
        }
        positions.push(position);
        Ok(())
    }

    /// Takes three positive indices and nothing else, which is what most faces of large files are.
    #[inline]
    fn plain_triangle(&mut self, words: &mut Words) -> Option<()> {
        let mut ahead = *words;
        let mut index = || {
            let index = ahead.has_more().then(|| ahead.integer())??;
            (index > 0 && ahead.at_end_of_word()).then_some(index)
        };
        let corners = [index()?, index()?, index()?];
        if ahead.has_more() || ahead.line != words.line {
            return None;
        }
        let (triangle, listed) = (self.geometry.triangle_count(), self.geometry.positions.len());
        let indices = &mut self.geometry.indices[0];
        let corners = corners.map(|index| indices.resolve(index, listed, words.line));
        indices.push(triangle, corners);
        *words = ahead;
        Some(())
    }

    /// Adds a fan, since the positions that decide how to cut the face may be in another block.
    fn face(&mut self, words: &mut Words) -> Result<(), Cause> {
        let start = self.geometry.triangle_count();
        let [mut first, mut previous] = [[Index::ABSENT; 3]; 2];
        let mut count = 0;
        while words.has_more() {
            let corner = self.corner(words)?;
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
        if (count < 3 || lacks(1) || lacks(2)) && words.is_unfinished() {
            return Err("the face is incomplete".into());
        }
        match count {
            ..3 => self.omit(Omission::ShortFace, words),
            3 => {}
            _ => self.geometry.polygons.push(start as u32..(start + count - 2) as u32),
        }
        Ok(())
    }

    /// `1`, `1/2`, `1//3` or `1/2/3`.
    #[inline]
    fn corner(&mut self, words: &mut Words) -> Result<[Index; 3], Cause> {
        let mut start = *words;
        let mut corner = [Index::ABSENT; 3];
        let listed = self.geometry.listed();
        for (list, indices) in self.geometry.indices.iter_mut().enumerate() {
            match words.integer() {
                Some(0) if list == 0 => {
                    return Err("index 0 is out of range: they start at 1".into());
                }
                None if list == 0 => break,
                // Some exporters write 0 for "none".
                None | Some(0) => {}
                Some(index) => corner[list] = indices.resolve(index, listed[list], words.line),
            }
            if words.at_end_of_word() {
                return Ok(corner);
            }
            if !words.skip(b'/') {
                break;
            }
        }
        Err(format!("{} is not a corner such as 1, 1/2, 1//3 or 1/2/3", quoted(start.word())))
    }

    fn finite(&mut self, vector: DVec3, words: &Words) -> Vec3 {
        if vector.as_vec3().is_finite() {
            return vector.as_vec3();
        }
        self.omit(Omission::NotFinite, words);
        Vec3::ZERO
    }

    fn mark(&mut self, kind: MarkerKind, words: &mut Words) {
        let triangle = self.geometry.triangle_count();
        self.markers.push(Marker { kind, name: words.name().into(), triangle });
    }

    fn omit(&mut self, omission: Omission, words: &Words) {
        self.omissions[omission as usize].get_or_insert(words.line);
    }
}
