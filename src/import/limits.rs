//! The limits that several formats share. They make a hostile or damaged file fail with a message
//! before it exhausts memory. `docs/formats.md` states the same figures.

/// The most triangles in one model: ten times the largest model in `docs/performance.md`.
pub const TRIANGLES: usize = 100_000_000;
/// The most line segments in one model. One costs about as much as a triangle.
pub const SEGMENTS: usize = TRIANGLES;
/// The most positions, normals or texture coordinates in one model: enough for the most triangles
/// with no vertex shared.
pub const VERTICES: usize = 3 * TRIANGLES;
/// The most Gaussian splats in one model. A city block has about ten million.
pub const SPLATS: usize = 100_000_000;
/// The largest file that is held whole in memory, and the most that a compressed one may unpack to.
pub const WHOLE_FILE_BYTES: u64 = 8 << 30;
/// The most corners of one polygon. The outline of a country on a detailed map has fewer.
pub const POLYGON_CORNERS: usize = 100_000;
/// The largest magnitude of a coordinate. The square of any distance then fits an `f32`.
pub const COORDINATE: f64 = 1e18;
/// The longest line of a model, with its continuations. A polygon of the most corners fits, with
/// over 160 bytes to each.
pub const LINE_BYTES: usize = 16 << 20;
/// The longest PLY header, which is read in one piece. 1 MiB holds some 50,000 property lines.
pub const PLY_HEADER_BYTES: usize = 1 << 20;
/// The largest MTL file, which is read in one piece. It holds a million materials of 256 bytes.
pub const MATERIAL_LIBRARY_BYTES: u64 = 256 << 20;
/// The largest image file: the size of the largest image as uncompressed RGBA.
pub const IMAGE_BYTES: u64 = 1 << 30;
/// The most pixels in an image. 16,384 is the usual limit on the side of a GPU's texture.
pub const IMAGE_PIXELS: u64 = 16_384 * 16_384;
/// The most pixels that are kept of a photo, or of all a model's textures. With mipmaps they take
/// 680 MiB. Larger images are halved.
pub const KEPT_PIXELS: u64 = 16_384 * 8192;

/// Checks a model's size, and names the limit that it is past.
#[inline]
pub fn check_model(triangles: usize, vertices: usize) -> Result<(), String> {
    check(triangles, TRIANGLES, "triangles")?;
    check(vertices, VERTICES, "vertices")
}

pub fn check_segments(segments: usize) -> Result<(), String> {
    check(segments, SEGMENTS, "line segments")
}

pub fn check_splats(splats: usize) -> Result<(), String> {
    check(splats, SPLATS, "splats")
}

#[inline]
fn check(count: usize, limit: usize, name: &str) -> Result<(), String> {
    if count > limit {
        return Err(format!("past the limit of {} million {name}", limit / 1_000_000));
    }
    Ok(())
}
