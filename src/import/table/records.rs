//! Reads rows from binary data in which each column lies at a fixed offset and stride.

use std::io::Read;

use super::{CloudReader, Column};
use crate::import::binary::{ByteOrder, CUT_OFF, Scalar};
use crate::import::diagnostic::Cause;

/// A block of records fits a core's L2 cache.
const BLOCK_BYTES: usize = 128 << 10;

/// Where one column's values lie.
#[derive(Clone, Debug)]
pub struct Slot {
    pub name: String,
    pub scalar: Scalar,
    pub order: ByteOrder,
    /// The offset of the first value, and the distance from each to the next.
    pub offset: usize,
    pub stride: usize,
    pub conversion: Conversion,
}

#[derive(Clone, Copy, Debug)]
pub enum Conversion {
    None,
    Linear {
        scale: f64,
        offset: f64,
    },
    /// So many bits of a byte, from the `first`.
    Bits {
        first: u8,
        count: u8,
    },
}

impl Slot {
    pub fn new(name: &str, scalar: Scalar, offset: usize, stride: usize) -> Self {
        let (order, conversion) = (ByteOrder::Little, Conversion::None);
        Self { name: name.into(), scalar, order, offset, stride, conversion }
    }

    pub fn columns(slots: &[Self]) -> Vec<Column> {
        slots.iter().map(|slot| Column::new(&slot.name, slot.scalar.is_float())).collect()
    }

    /// Reads the value of a row that `bytes` is known to hold.
    #[inline(always)]
    pub fn read(&self, bytes: &[u8], row: usize) -> f64 {
        let value = self.scalar.read(&bytes[self.offset + row * self.stride..], self.order);
        match self.conversion {
            Conversion::None => value,
            Conversion::Linear { scale, offset } => value * scale + offset,
            Conversion::Bits { first, count } => {
                f64::from(value as u8 >> first & ((1 << count) - 1))
            }
        }
    }

    pub fn fits(&self, bytes: &[u8], rows: usize) -> bool {
        let last = self.stride.saturating_mul(rows.saturating_sub(1)).saturating_add(self.offset);
        rows == 0 || last.saturating_add(self.scalar.bytes()) <= bytes.len()
    }
}

/// Reads so many rows from bytes that are in memory.
pub fn read_slots(
    bytes: &[u8],
    slots: &[Slot],
    rows: usize,
    cloud: &mut CloudReader,
) -> Result<(), Cause> {
    if !slots.iter().all(|slot| slot.fits(bytes, rows)) {
        return Err(CUT_OFF.into());
    }
    let mut values = vec![0.0; slots.len()];
    for row in 0..rows {
        for (value, slot) in values.iter_mut().zip(slots) {
            *value = slot.read(bytes, row);
        }
        cloud.push(&values)?;
    }
    Ok(())
}

/// Reads so many records from a stream. All the slots have the record's size as their stride.
pub fn read_records(
    mut reader: impl Read,
    slots: &[Slot],
    count: usize,
    cloud: &mut CloudReader,
) -> Result<(), Cause> {
    let size = slots.first().map_or(1, |slot| slot.stride.max(1));
    let mut block = Vec::new();
    for done in (0..count).step_by(BLOCK_BYTES.div_ceil(size)) {
        let rows = BLOCK_BYTES.div_ceil(size).min(count - done);
        block.clear();
        let wanted = rows * size;
        let read = reader
            .by_ref()
            .take(wanted as u64)
            .read_to_end(&mut block)
            .map_err(|it| it.to_string())?;
        if read < wanted {
            return Err(format!("{CUT_OFF}: it holds {} of {count} points", done + read / size));
        }
        read_slots(&block, slots, rows, cloud)?;
    }
    Ok(())
}
