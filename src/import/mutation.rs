//! Mutation fuzzing for tests: damaged copies of a file, from a fixed seed so that a failure
//! repeats.

use fastrand::Rng;

/// Byte strings that tend to upset a parser.
#[rustfmt::skip]
const TOKENS: [&[u8]; 22] = [
    b"-", b"0", b"9999999", b"99999999999999999999", b"e38", b"1e38", b"nan", b"\xff\xff\x7f\x7f",
    b"/", b"#", b",", b"[", b"]", b"\"", b" ", b"\n", b"\r", b"\\\n",
    b"\0", b"\x1b[", "山".as_bytes(), "\u{301}".as_bytes(),
];

/// Returns a copy of `bytes` with one to three random mutations.
pub fn mutated(bytes: &[u8], random: &mut Rng) -> Vec<u8> {
    let mut bytes = bytes.to_vec();
    for _ in 0..random.usize(1..=3) {
        let start = random.usize(..=bytes.len());
        let end = bytes.len().min(start + random.usize(..6));
        match random.u8(..12) {
            0 => bytes.truncate(start),
            1 => bytes[start..end].reverse(),
            2..4 => drop(bytes.drain(start..end)),
            4..6 => drop(bytes.splice(start..start, bytes[start..end].to_vec())),
            6..9 => bytes[start..end].fill_with(|| random.u8(..)),
            _ => drop(bytes.splice(start..end, random.choice(TOKENS).unwrap().to_vec())),
        }
    }
    bytes
}

/// Yields endless damaged copies of `original`, the same on every run.
pub fn damaged(original: &[u8]) -> impl Iterator<Item = Vec<u8>> {
    let mut random = Rng::with_seed(7);
    std::iter::repeat_with(move || mutated(original, &mut random))
}
