//! An RGBA bitmap of our own, so that only the decoders depend on the image crate.

/// The sRGB channels and alpha.
pub type Texel = [u8; 4];

/// A rectangle of at least one pixel, row by row from the top left.
#[derive(Clone)]
pub struct Bitmap {
    width: u32,
    height: u32,
    bytes: Vec<u8>,
}

impl Bitmap {
    /// Panics unless `bytes` holds exactly `width` by `height` pixels, and at least one.
    pub fn new(width: u32, height: u32, bytes: Vec<u8>) -> Self {
        assert!(!bytes.is_empty() && bytes.len() == 4 * width as usize * height as usize);
        Self { width, height, bytes }
    }

    /// Makes a bitmap of transparent black.
    pub fn transparent(width: u32, height: u32) -> Self {
        Self::new(width, height, vec![0; 4 * width as usize * height as usize])
    }

    pub fn from_fn(width: u32, height: u32, pixel_at: impl Fn(u32, u32) -> Texel) -> Self {
        let mut bitmap = Self::transparent(width, height);
        for (y, row) in (0..).zip(bitmap.pixels_mut().chunks_mut(width as usize)) {
            for (x, pixel) in (0..).zip(row) {
                *pixel = pixel_at(x, y);
            }
        }
        bitmap
    }

    #[inline]
    pub fn width(&self) -> u32 {
        self.width
    }

    #[inline]
    pub fn height(&self) -> u32 {
        self.height
    }

    pub fn dimensions(&self) -> (u32, u32) {
        (self.width, self.height)
    }

    #[inline]
    pub fn pixel(&self, x: u32, y: u32) -> Texel {
        self.pixels()[y as usize * self.width as usize + x as usize]
    }

    #[inline(always)]
    pub fn pixels(&self) -> &[Texel] {
        self.bytes.as_chunks().0
    }

    pub fn pixels_mut(&mut self) -> &mut [Texel] {
        self.bytes.as_chunks_mut().0
    }

    pub fn into_bytes(self) -> Vec<u8> {
        self.bytes
    }

    pub fn opaque(mut self) -> Self {
        for pixel in self.pixels_mut() {
            pixel[3] = u8::MAX;
        }
        self
    }
}
