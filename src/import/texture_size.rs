//! How much of a model's textures is decoded. A terminal seldom shows all of their texels.

use rayon::prelude::*;

use super::limits;
use super::progress::Progress;

/// However many textures a model has, each may keep this many pixels.
const MIN_PIXELS: u64 = 1024 * 1024;
/// This many are decoded at once, since each may be held at its full size meanwhile.
const BATCH_SIZE: usize = 4;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TextureSize {
    /// A larger texture is halved until it has at most this many pixels.
    AtMost(u64),
    /// Nothing will be drawn, so a texture's file is checked and one pixel takes its place.
    Unread,
}

impl Default for TextureSize {
    fn default() -> Self {
        Self::AtMost(limits::KEPT_PIXELS)
    }
}

impl TextureSize {
    /// Returns a size that does for a whole model in a picture whose longer side has so many pixels.
    /// It has four texels across each, since an atlas shows only a part of itself.
    pub fn for_picture(side: u32) -> Self {
        Self::AtMost((4 * u64::from(side)).pow(2).clamp(MIN_PIXELS, limits::KEPT_PIXELS))
    }

    /// Returns the size for each of `count` textures, so that all together stay within the limit.
    pub(super) fn shared_by(self, count: usize) -> Self {
        let Self::AtMost(pixels) = self else { return self };
        Self::AtMost(pixels.min(Self::share_of_limit(count)).max(MIN_PIXELS))
    }

    /// Returns how many pixels each of `count` pictures may keep.
    pub(super) fn share_of_limit(count: usize) -> u64 {
        (limits::KEPT_PIXELS / count.max(1) as u64).max(MIN_PIXELS)
    }
}

/// Opens files on this thread and decodes them on several, as the results are asked for. It stops
/// if the import is cancelled.
pub(super) fn decode_in_batches<K, F: Send, T: Send>(
    keys: &[K],
    open: impl Fn(&K) -> F,
    decode: impl Fn(F) -> T + Sync,
) -> impl Iterator<Item = T> {
    keys.chunks(BATCH_SIZE).take_while(|_| !Progress::is_cancelled()).flat_map(move |batch| {
        let files: Vec<F> = batch.iter().map(&open).collect();
        files.into_par_iter().map(&decode).collect::<Vec<T>>()
    })
}
