//! The indices that faces give into one list: of positions, texture coordinates or normals.

/// Stands for an index that a corner does not give.
pub const ABSENT: u32 = u32::MAX;

/// The furthest that the indices of a block reach in one direction.
#[derive(Clone, Copy, Debug, Default)]
pub struct Reach {
    /// How many entries the list must have.
    pub needed: i64,
    pub written: i64,
    pub line: usize,
}

/// An index from zero, into the whole file's list or else from the block's first entry on.
#[derive(Clone, Copy, Debug)]
pub struct Index {
    value: u32,
    relative: bool,
}

impl Index {
    pub const ABSENT: Self = Self { value: ABSENT, relative: false };

    pub fn is_given(self) -> bool {
        self.value != ABSENT || self.relative
    }
}

#[derive(Debug, Default)]
pub struct Indices {
    /// Ends with the last triangle that has any.
    pub triangles: Vec<[u32; 3]>,
    /// The corners that count from the block's first entry.
    relative: Vec<usize>,
    /// Positive indices must be met by the end of the file.
    pub forward: Reach,
    /// Negative ones must be met before the block.
    pub backward: Reach,
}

impl Indices {
    /// Notes a non-zero index, `written` when the block had `listed` entries.
    #[inline]
    pub fn resolve(&mut self, written: i64, listed: usize, line: usize) -> Index {
        let relative = written < 0;
        let (value, needed, reach) = if relative {
            (listed as i64 + written, -written - listed as i64, &mut self.backward)
        } else {
            (written - 1, written, &mut self.forward)
        };
        if needed > reach.needed {
            *reach = Reach { needed, written, line };
        }
        Index { value: value as u32, relative }
    }

    #[inline]
    pub fn push(&mut self, triangle: usize, corners: [Index; 3]) {
        if self.triangles.len() < triangle {
            self.triangles.resize(triangle, [ABSENT; 3]);
        }
        self.triangles.push(corners.map(|index| index.value));
        for (corner, index) in corners.iter().enumerate() {
            if index.relative {
                self.relative.push(3 * triangle + corner);
            }
        }
    }

    /// Adds a block that follows so many triangles, entries and lines.
    pub fn append(&mut self, mut block: Self, triangles: usize, listed: usize, lines: usize) {
        let corners = block.triangles.as_flattened_mut();
        for &corner in &block.relative {
            corners[corner] = corners[corner].wrapping_add(listed as u32);
        }
        if !block.triangles.is_empty() {
            self.triangles.resize(triangles, [ABSENT; 3]);
            self.triangles.append(&mut block.triangles);
        }
        if block.forward.needed > self.forward.needed {
            self.forward = Reach { line: lines + block.forward.line, ..block.forward };
        }
    }

    pub fn get(&self, triangle: usize) -> [u32; 3] {
        self.triangles.get(triangle).copied().unwrap_or([ABSENT; 3])
    }
}
