//! Reads cube maps, from six files or from one image of the faces unfolded as a cross. The faces
//! are stacked in one bitmap, so that they share one chain of mipmaps.

use crate::asset::{Bitmap, Mipmaps, Photo, Texel};
use crate::import::diagnostic::Diagnostic;
use crate::import::source::Source;
use crate::import::{images, limits};

/// The column and row of each face in a horizontal cross.
const CROSS: [(u32, u32); 6] = [(1, 1), (2, 1), (3, 1), (0, 1), (1, 0), (1, 2)];

/// Reads a cube map's faces: front, right, back, left, up and down. A face that is `None` is black.
pub fn read_faces(faces: &[Option<Source>; 6]) -> Result<Photo, Diagnostic> {
    let mut stack: Option<Bitmap> = None;
    for (index, source) in (0..).zip(faces) {
        let Some(source) = source else { continue };
        let (face, _) = images::read_upright(source)?;
        let (width, height) = face.dimensions();
        let side = stack.as_ref().map_or(width, Bitmap::width);
        if (width, height) != (side, side) {
            let cause =
                format!("a cube's faces are squares of one size, and this is {width}x{height}");
            return Err(source.diagnostic(cause));
        }
        if 6 * u64::from(side).pow(2) > limits::IMAGE_PIXELS {
            let limit = limits::IMAGE_PIXELS;
            return Err(
                source.diagnostic(format!("six such faces are past the limit of {limit} pixels"))
            );
        }
        let stack = stack.get_or_insert_with(|| Bitmap::clear(side, 6 * side)).pixels_mut();
        let face = face.pixels();
        stack[index * face.len()..][..face.len()].copy_from_slice(face);
    }
    Ok(Photo::cube(Mipmaps::new(stack.unwrap_or_else(|| Bitmap::clear(1, 6)), 6)))
}

/// Cuts a cube map out of a cross. The image must be four squares by three, and blank in exactly
/// the squares outside the cross; otherwise this returns `None`.
pub fn from_cross(bitmap: &Bitmap) -> Option<Photo> {
    let side = bitmap.width() / 4;
    if side < 8 || bitmap.dimensions() != (4 * side, 3 * side) {
        return None;
    }
    let blank = bitmap.pixel(0, 0);
    // Each square is probed on a 7x7 grid that avoids its edges, where JPEG smears one into the
    // next.
    let blanks = |(column, row): (u32, u32)| {
        let probe = |at: u32| {
            bitmap.pixel(
                column * side + side * (1 + at % 7) / 8,
                row * side + side * (1 + at / 7) / 8,
            )
        };
        let is_blank = |pixel: &Texel| pixel.iter().zip(blank).all(|(a, b)| a.abs_diff(b) < 6);
        (0..49).map(probe).filter(is_blank).count()
    };
    for row in 0..3 {
        for column in 0..4 {
            let blanks = blanks((column, row));
            // A face must be less than half blank, and any other square wholly blank.
            let fits = if CROSS.contains(&(column, row)) { blanks < 25 } else { blanks == 49 };
            if !fits {
                return None;
            }
        }
    }
    let stack = Bitmap::from_fn(side, 6 * side, |x, y| {
        let (column, row) = CROSS[(y / side) as usize];
        bitmap.pixel(column * side + x, row * side + y % side)
    });
    Some(Photo::cube(Mipmaps::new(stack, 6)))
}
