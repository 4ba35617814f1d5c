//! Remembers what was found for each colour, across threads and without a lock.

use std::sync::atomic::{AtomicU32, Ordering};

use super::Rgb;

/// The results of a search, for each colour searched so far.
pub struct Memo(Vec<AtomicU32>);

impl Memo {
    /// Bits per channel that it tells apart.
    const BITS: u32 = 6;

    pub fn new() -> Self {
        Self((0..1 << (3 * Self::BITS)).map(|_| AtomicU32::new(0)).collect())
    }

    #[inline]
    pub fn recall(&self, color: Rgb, search: impl FnOnce(Rgb) -> [u8; 3]) -> [u8; 3] {
        let coarse = color.0.map(|channel| channel >> (8 - Self::BITS));
        let slot =
            &self.0[coarse.iter().fold(0, |key, &part| key << Self::BITS | usize::from(part))];
        if let [found @ .., 1] = slot.load(Ordering::Relaxed).to_le_bytes() {
            return found;
        }
        let found @ [a, b, c] =
            search(Rgb(coarse.map(|part| part << (8 - Self::BITS) | part >> (2 * Self::BITS - 8))));
        slot.store(u32::from_le_bytes([a, b, c, 1]), Ordering::Relaxed);
        found
    }
}
