//! Offsets that look random, and are the same in every run.

use std::hash::{BuildHasher, Hash};

use glam::{Vec2, vec2};
use rustc_hash::FxBuildHasher;

/// Returns a point of the unit square that depends only on `key`.
pub fn jitter_of(key: impl Hash) -> Vec2 {
    let hash = FxBuildHasher.hash_one(key);
    let hash = (hash ^ hash >> 29).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    vec2(f32::from((hash >> 48) as u16), f32::from((hash >> 32) as u16)) / 65536.0
}
