//! The six faces of a cube, from six files or from one picture of them unfolded.

use image::imageops::{crop_imm, replace};
use image::{Rgba, RgbaImage};

use super::read_upright;
use crate::load::{Problem, Source, limits};
use crate::scene::{Mipmaps, Photo};

/// The column and row of each face in a cross.
const CROSS: [(u32, u32); 6] = [(1, 1), (2, 1), (3, 1), (0, 1), (1, 0), (1, 2)];

/// Front, right, back, left, up and down. A face that is `None` is black.
pub fn read_faces(faces: &[Option<Source>; 6]) -> Result<Photo, Problem> {
    let mut stack: Option<RgbaImage> = None;
    for (index, source) in (0..).zip(faces) {
        let Some(source) = source else { continue };
        let (face, _) = read_upright(source)?;
        let (width, height) = face.dimensions();
        let side = stack.as_ref().map_or(width, RgbaImage::width);
        if (width, height) != (side, side) {
            let cause =
                format!("a cube's faces are squares of one size, and this is {width}x{height}");
            return Err(source.problem(cause));
        }
        if 6 * u64::from(side).pow(2) > limits::PICTURE_PIXELS {
            let limit = limits::PICTURE_PIXELS;
            return Err(
                source.problem(format!("six such faces are past the limit of {limit} pixels"))
            );
        }
        let stack: &mut [u8] = stack.get_or_insert_with(|| RgbaImage::new(side, 6 * side));
        stack[index * face.len()..][..face.len()].copy_from_slice(&face);
    }
    Ok(Photo::cube(Mipmaps::new(stack.unwrap_or_else(|| RgbaImage::new(1, 6)), 6)))
}

/// `None` unless it is four squares by three, of which just those outside the cross are blank.
pub fn of_cross(picture: &RgbaImage) -> Option<Photo> {
    let side = picture.width() / 4;
    if side < 8 || picture.dimensions() != (4 * side, 3 * side) {
        return None;
    }
    let Rgba(blank) = picture[(0, 0)];
    // Probed away from each square's edges, where JPEG smears one into the next.
    let blanks = |(column, row): (u32, u32)| {
        let probe = |at: u32| {
            picture[(column * side + side * (1 + at % 7) / 8, row * side + side * (1 + at / 7) / 8)]
        };
        let is_blank = |pixel: &Rgba<u8>| pixel.0.iter().zip(blank).all(|(a, b)| a.abs_diff(b) < 6);
        (0..49).map(probe).filter(is_blank).count()
    };
    let fits =
        |square| if CROSS.contains(&square) { blanks(square) < 25 } else { blanks(square) == 49 };
    (0..12).map(|at| (at % 4, at / 4)).all(fits).then(|| {
        let mut stack = RgbaImage::new(side, 6 * side);
        for (index, (column, row)) in (0..).zip(CROSS) {
            let face = crop_imm(picture, column * side, row * side, side, side);
            replace(&mut stack, &*face, 0, index * i64::from(side));
        }
        Photo::cube(Mipmaps::new(stack, 6))
    })
}
