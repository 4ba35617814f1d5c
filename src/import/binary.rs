//! Numbers in binary files: their types, and a cursor that reads them.

use super::diagnostic::Cause;

pub const CUT_OFF: &str = "the file is cut off";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scalar {
    I8,
    U8,
    I16,
    U16,
    I32,
    U32,
    I64,
    U64,
    F16,
    F32,
    F64,
}

impl Scalar {
    /// Finds a type by its size and by `i`, `u` or `f` in either case, as NumPy and PCD name it.
    pub fn of(kind: char, bytes: usize) -> Option<Self> {
        let sizes: &[Self] = match kind.to_ascii_lowercase() {
            'i' => &[Self::I8, Self::I16, Self::I32, Self::I64],
            'u' => &[Self::U8, Self::U16, Self::U32, Self::U64],
            'f' => &[Self::F16, Self::F32, Self::F64],
            _ => &[],
        };
        sizes.iter().copied().find(|scalar| scalar.bytes() == bytes)
    }

    pub fn bytes(self) -> usize {
        match self {
            Self::I8 | Self::U8 => 1,
            Self::I16 | Self::U16 | Self::F16 => 2,
            Self::I32 | Self::U32 | Self::F32 => 4,
            Self::I64 | Self::U64 | Self::F64 => 8,
        }
    }

    pub fn is_float(self) -> bool {
        matches!(self, Self::F16 | Self::F32 | Self::F64)
    }

    /// Reads the value at the start of `bytes`, which must hold one.
    #[inline(always)]
    pub fn read(self, bytes: &[u8], order: ByteOrder) -> f64 {
        match self {
            Self::I8 => i8::from_le_bytes(order.first(bytes)).into(),
            Self::U8 => u8::from_le_bytes(order.first(bytes)).into(),
            Self::I16 => i16::from_le_bytes(order.first(bytes)).into(),
            Self::U16 => u16::from_le_bytes(order.first(bytes)).into(),
            Self::I32 => i32::from_le_bytes(order.first(bytes)).into(),
            Self::U32 => u32::from_le_bytes(order.first(bytes)).into(),
            Self::I64 => i64::from_le_bytes(order.first(bytes)) as f64,
            Self::U64 => u64::from_le_bytes(order.first(bytes)) as f64,
            Self::F16 => half_float(u16::from_le_bytes(order.first(bytes))),
            Self::F32 => f32::from_le_bytes(order.first(bytes)).into(),
            Self::F64 => f64::from_le_bytes(order.first(bytes)),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ByteOrder {
    Little,
    Big,
}

impl ByteOrder {
    /// Returns the first bytes in little-endian order.
    #[inline(always)]
    fn first<const N: usize>(self, bytes: &[u8]) -> [u8; N] {
        let mut first = *bytes.first_chunk().expect("the caller has checked the length");
        if self == Self::Big {
            first.reverse();
        }
        first
    }
}

fn half_float(bits: u16) -> f64 {
    let (exponent, fraction) = (i32::from(bits >> 10 & 31), f64::from(bits & 1023) / 1024.0);
    let size = match exponent {
        0 => fraction * 2_f64.powi(-14),
        31 if fraction == 0.0 => f64::INFINITY,
        31 => f64::NAN,
        _ => (1.0 + fraction) * 2_f64.powi(exponent - 15),
    };
    if bits >> 15 == 1 { -size } else { size }
}

/// Reads little-endian values one after another.
#[derive(Clone, Copy)]
pub struct Cursor<'a>(pub &'a [u8]);

impl<'a> Cursor<'a> {
    pub fn at(bytes: &'a [u8], offset: usize) -> Self {
        Self(bytes.get(offset..).unwrap_or_default())
    }

    pub fn take(&mut self, count: usize) -> Result<&'a [u8], Cause> {
        self.0.split_off(..count).ok_or_else(|| CUT_OFF.into())
    }

    pub fn number(&mut self, scalar: Scalar) -> Result<f64, Cause> {
        Ok(scalar.read(self.take(scalar.bytes())?, ByteOrder::Little))
    }

    pub fn numbers<const N: usize>(&mut self, scalar: Scalar) -> Result<[f64; N], Cause> {
        let bytes = self.take(N * scalar.bytes())?;
        Ok(std::array::from_fn(|at| scalar.read(&bytes[at * scalar.bytes()..], ByteOrder::Little)))
    }

    /// Reads a count or an offset. One that is too large saturates.
    pub fn size(&mut self, scalar: Scalar) -> Result<usize, Cause> {
        self.number(scalar).map(|size| size as usize)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn half_floats_have_the_values_of_the_standard() {
        let values = [0x3c00, 0xc000, 0x7bff, 0x0001, 0x7c00].map(half_float);
        assert_eq!(values, [1.0, -2.0, 65_504.0, 2_f64.powi(-24), f64::INFINITY]);
    }
}
