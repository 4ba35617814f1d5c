//! The most that a file may ask for, where formats share a limit. `docs/formats.md` states the
//! same figures.

/// In one model.
pub const TRIANGLES: usize = 100_000_000;
/// In one model, of each kind: positions, normals, texture coordinates.
pub const VERTICES: usize = 3 * TRIANGLES;
/// Of one polygon. Cutting a concave one can take time by the square of this.
pub const POLYGON_CORNERS: usize = 100_000;
/// From zero. The square of any distance then fits an `f32`.
pub const COORDINATE: f64 = 1e18;
/// Of one line of a model, with its continuations.
pub const LINE_BYTES: usize = 16 << 20;
pub const PLY_HEADER_BYTES: usize = 1 << 20;
pub const MATERIAL_LIBRARY_BYTES: u64 = 256 << 20;
pub const IMAGE_BYTES: u64 = 1 << 30;
pub const IMAGE_PIXELS: u64 = 16_384 * 16_384;

/// Names the limit that a model of this size is past.
pub fn check_model(triangles: usize, vertices: usize) -> Result<(), String> {
    for (count, limit, name) in
        [(triangles, TRIANGLES, "triangles"), (vertices, VERTICES, "vertices")]
    {
        if count > limit {
            return Err(format!("past the limit of {} million {name}", limit / 1_000_000));
        }
    }
    Ok(())
}
