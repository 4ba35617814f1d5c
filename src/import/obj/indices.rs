//! Lists of indices that a block gives without knowing how many entries came before it.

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

/// The indices that primitives of `N` corners give into one list: positions, texture coordinates or
/// normals.
#[derive(Debug, Default)]
pub struct Indices<const N: usize> {
    /// Each primitive's indices. The list ends with the last primitive that has any.
    pub primitives: Vec<[u32; N]>,
    /// The corners whose indices still count from the block's first entry.
    relative: Vec<usize>,
    /// The largest positive index, which must be in range by the end of the file.
    pub forward: Extent,
    /// The furthest negative index, which must be in range of the entries before the block.
    pub backward: Extent,
}

impl<const N: usize> Indices<N> {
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
    pub fn push(&mut self, primitive: usize, corners: [Index; N]) {
        if self.primitives.len() < primitive {
            self.primitives.resize(primitive, [NO_INDEX; N]);
        }
        self.primitives.push(corners.map(|index| index.value));
        for (corner, index) in corners.iter().enumerate() {
            if index.relative {
                self.relative.push(N * primitive + corner);
            }
        }
    }

    /// Appends a block that comes after `primitives` primitives, `length` entries and `lines` lines.
    pub fn append(&mut self, mut block: Self, primitives: usize, length: usize, lines: usize) {
        let corners = block.primitives.as_flattened_mut();
        for &corner in &block.relative {
            corners[corner] = corners[corner].wrapping_add(length as u32);
        }
        if !block.primitives.is_empty() {
            self.primitives.resize(primitives, [NO_INDEX; N]);
            self.primitives.append(&mut block.primitives);
        }
        if block.forward.needed > self.forward.needed {
            self.forward = Extent { line: lines + block.forward.line, ..block.forward };
        }
    }

    pub fn get(&self, primitive: usize) -> [u32; N] {
        self.primitives.get(primitive).copied().unwrap_or([NO_INDEX; N])
    }
}
