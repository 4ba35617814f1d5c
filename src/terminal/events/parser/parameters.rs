//! Reads the numbers of a control sequence.

/// Fields are separated by `;`, and the parts of a field by `:`.
#[derive(Clone, Copy, Debug)]
pub struct Parameters<'a>(pub &'a [u8]);

impl Parameters<'_> {
    /// The first part of a field; `None` if it is absent, empty or no number.
    pub fn get(self, field: usize) -> Option<u32> {
        self.part(field, 0)
    }

    pub fn part(self, field: usize, part: usize) -> Option<u32> {
        let field = self.0.split(|&byte| byte == b';').nth(field)?;
        let digits = field.split(|&byte| byte == b':').nth(part)?;
        str::from_utf8(digits).ok()?.parse().ok()
    }

    /// Whether there is no private marker and no intermediate byte.
    pub fn is_plain(self) -> bool {
        self.0.iter().all(|byte| matches!(byte, b'0'..=b';'))
    }
}
