//! Damaged copies of a text file, for tests.

use fastrand::Rng;

const INSERTS: [&str; 14] =
    ["-", "0", "9999999", "e38", "nan", "[", "]", "\"", "\n", "\r", "山", "\u{301}", "\x1b[", ","];

/// `bytes` after one to three slips: a cut, a doubled stretch, a stray byte or a stray token.
pub fn mutated(bytes: &[u8], random: &mut Rng) -> Vec<u8> {
    let mut bytes = bytes.to_vec();
    for _ in 0..random.usize(1..=3) {
        let start = random.usize(..=bytes.len());
        let end = (start + random.usize(..12)).min(bytes.len());
        let (place, replacement) = match random.u8(..4) {
            0 => (start..end, Vec::new()),
            1 => (start..start, bytes[start..end].to_vec()),
            2 => (start..start, vec![random.u8(..)]),
            _ => (start..start, INSERTS[random.usize(..INSERTS.len())].into()),
        };
        bytes.splice(place, replacement);
    }
    bytes
}
