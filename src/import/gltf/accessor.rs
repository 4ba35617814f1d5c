//! Accessors: typed, strided and possibly sparse elements within a buffer view.
//!
//! An accessor's extent is checked once, when it is opened, so that reading an element cannot fail.

use std::borrow::Cow;

use rustc_hash::FxHashMap;

use super::reader::Reader;
use super::schema::{Sparse, SparsePart, Uint};
use crate::import::diagnostic::Cause;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Component {
    I8,
    U8,
    I16,
    U16,
    I32,
    U32,
    F32,
}

impl Component {
    fn from_code(code: Uint) -> Result<Self, Cause> {
        Ok(match code.0 {
            5120 => Self::I8,
            5121 => Self::U8,
            5122 => Self::I16,
            5123 => Self::U16,
            5124 => Self::I32,
            5125 => Self::U32,
            5126 => Self::F32,
            _ => return Err(format!("unknown component type {code}")),
        })
    }

    pub fn size(self) -> usize {
        match self {
            Self::I8 | Self::U8 => 1,
            Self::I16 | Self::U16 => 2,
            Self::I32 | Self::U32 | Self::F32 => 4,
        }
    }

    /// Returns the stored value that means 1 in a normalised accessor.
    fn full_scale(self) -> f64 {
        match self {
            Self::I8 => i8::MAX.into(),
            Self::U8 => u8::MAX.into(),
            Self::I16 => i16::MAX.into(),
            Self::U16 => u16::MAX.into(),
            Self::I32 => i32::MAX.into(),
            Self::U32 => u32::MAX.into(),
            Self::F32 => 1.0,
        }
    }

    fn read(self, bytes: &[u8]) -> f64 {
        let short = || [bytes[0], bytes[1]];
        let long = || [bytes[0], bytes[1], bytes[2], bytes[3]];
        match self {
            Self::I8 => bytes[0].cast_signed().into(),
            Self::U8 => bytes[0].into(),
            Self::I16 => i16::from_le_bytes(short()).into(),
            Self::U16 => u16::from_le_bytes(short()).into(),
            Self::I32 => i32::from_le_bytes(long()).into(),
            Self::U32 => u32::from_le_bytes(long()).into(),
            Self::F32 => f32::from_le_bytes(long()).into(),
        }
    }
}

pub struct Accessor<'a> {
    reader: &'a Reader<'a>,
    index: Uint,
    pub count: usize,
    /// The number of components in an element.
    pub width: usize,
    component: Component,
    pub is_normalized: bool,
    /// The elements' bytes. With `None`, every element is zero.
    bytes: Option<Cow<'a, [u8]>>,
    stride: usize,
    /// The bytes of each element that a sparse accessor replaces, by its index.
    replaced: FxHashMap<usize, &'a [u8]>,
}

/// Elements that Draco decompressed, which take the place of an accessor's buffer view.
pub struct Decompressed {
    pub bytes: Vec<u8>,
    pub component: Component,
    pub width: usize,
}

impl<'a> Accessor<'a> {
    pub fn open(reader: &'a Reader<'a>, index: Uint) -> Result<Self, Cause> {
        Self::open_with(reader, index, None)
    }

    pub fn open_with(
        reader: &'a Reader,
        index: Uint,
        data: Option<Decompressed>,
    ) -> Result<Self, Cause> {
        let declared = index.lookup(&reader.document.accessors, "accessor")?;
        let in_context = |cause| format!("accessor {index}: {cause}");
        let component = Component::from_code(declared.component_type).map_err(in_context)?;
        let width = match declared.shape.as_str() {
            "SCALAR" => 1,
            "VEC2" => 2,
            "VEC3" => 3,
            "VEC4" => 4,
            "MAT4" => 16,
            shape => return Err(in_context(format!("unexpected type {shape:.20}"))),
        };
        let mut accessor = Self {
            reader,
            index,
            count: declared.count.0,
            width,
            component,
            is_normalized: declared.normalized,
            bytes: None,
            stride: width * component.size(),
            replaced: FxHashMap::default(),
        };
        if let Some(Decompressed { bytes, component, width }) = data {
            let stride = width * component.size();
            let count = bytes.len() / stride;
            let bytes = Some(bytes.into());
            accessor = Self { count, width, component, bytes, stride, ..accessor };
        } else if let Some(view) = declared.buffer_view {
            let bytes = reader.view(view)?;
            let size = accessor.stride;
            accessor.stride = reader.document.buffer_views[view.0].byte_stride.0.max(size);
            let bytes = span(bytes, declared.byte_offset, accessor.count, size, accessor.stride);
            accessor.bytes = Some(bytes.map_err(in_context)?.into());
        }
        if let Some(sparse) = &declared.sparse {
            accessor.replace(sparse).map_err(in_context)?;
        }
        Ok(accessor)
    }

    fn replace(&mut self, Sparse { count, indices, values }: &Sparse) -> Result<(), Cause> {
        let reader = self.reader;
        let elements = |array: &SparsePart, size| {
            let bytes =
                span(reader.view(array.buffer_view)?, array.byte_offset, count.0, size, size)?;
            Ok::<_, Cause>(bytes.chunks_exact(size))
        };
        let kind = Component::from_code(indices.component_type)?;
        let values = elements(values, self.width * self.component.size())?;
        let indices = elements(indices, kind.size())?;
        reader.charge_elements(count.0)?;
        for (index, value) in indices.zip(values) {
            self.replaced.insert(check_index(kind.read(index), self.count)? as usize, value);
        }
        Ok(())
    }

    /// Reads one element. Components that the accessor lacks are zero.
    fn element<const N: usize>(&self, at: usize) -> [f64; N] {
        let own = || self.bytes.as_ref().map(|bytes| &bytes[at * self.stride..]);
        let mut element = [0.0; N];
        if let Some(bytes) = self.replaced.get(&at).copied().or_else(own) {
            for (lane, value) in element.iter_mut().enumerate().take(self.width) {
                *value = self.component.read(&bytes[lane * self.component.size()..]);
            }
        }
        element
    }

    /// Reads the elements at `indices`, without checking their width or that they are finite.
    pub fn gather_unchecked<const N: usize>(
        &self,
        indices: impl ExactSizeIterator<Item = usize>,
    ) -> Result<Vec<[f32; N]>, Cause> {
        self.reader.charge_elements(indices.len())?;
        let is_scaled = self.is_normalized && self.component != Component::F32;
        let scale = self.component.full_scale();
        let real = |value: f64| if is_scaled { (value / scale).max(-1.0) } else { value } as f32;
        let mut elements = Vec::with_capacity(indices.len());
        for at in indices {
            if at >= self.count {
                return Err(format!("accessor {} has only {} elements", self.index, self.count));
            }
            elements.push(self.element(at).map(real));
        }
        Ok(elements)
    }

    /// Reads the elements at `indices`, which must have `N` components but need not be finite.
    pub fn gather_any<const N: usize>(
        &self,
        indices: impl ExactSizeIterator<Item = usize>,
    ) -> Result<Vec<[f32; N]>, Cause> {
        if self.width != N {
            return Err(format!("accessor {} has {} components, not {N}", self.index, self.width));
        }
        self.gather_unchecked(indices)
    }

    pub fn gather<const N: usize>(
        &self,
        indices: impl ExactSizeIterator<Item = usize>,
    ) -> Result<Vec<[f32; N]>, Cause> {
        let elements = self.gather_any(indices)?;
        match elements.as_flattened().iter().find(|value| !value.is_finite()) {
            Some(value) => Err(format!("accessor {}: {value} is not a finite number", self.index)),
            None => Ok(elements),
        }
    }

    pub fn all<const N: usize>(&self) -> Result<Vec<[f32; N]>, Cause> {
        self.gather(0..self.count)
    }

    /// Reads all elements as vertex indices, each of which must be less than `vertices`.
    pub fn indices(&self, vertices: usize) -> Result<Vec<u32>, Cause> {
        self.reader.charge_elements(self.count)?;
        let index = |at| check_index(self.element::<1>(at)[0], vertices);
        let indices: Result<_, _> = (0..self.count).map(index).collect();
        indices.map_err(|cause| format!("accessor {}: {cause}", self.index))
    }
}

pub fn check_index(index: f64, count: usize) -> Result<u32, Cause> {
    if (0.0..count as f64).contains(&index) {
        Ok(index as u32)
    } else {
        Err(format!("index {index} is out of range: there are {count}"))
    }
}

/// Returns the bytes from the start of the first of `count` strided elements to the end of the
/// last.
fn span(
    view: &[u8],
    offset: Uint,
    count: usize,
    size: usize,
    stride: usize,
) -> Result<&[u8], Cause> {
    let length =
        count.checked_sub(1).map_or(0, |last| last.saturating_mul(stride).saturating_add(size));
    view.get(offset.0..).and_then(|rest| rest.get(..length)).ok_or_else(|| {
        format!("a count of {count} does not fit in a buffer view of {} bytes", view.len())
    })
}
