//! Reads cube maps, from six files or from one image of the faces in a cross or a strip. The faces
//! are stacked in one bitmap, so that they share one chain of mipmaps.

use crate::asset::{Bitmap, Mipmaps, Photo, Texel};
use crate::import::diagnostic::{Cause, Diagnostic};
use crate::import::source::Source;
use crate::import::{images, limits};

/// Where a cube's faces lie in a grid of squares.
struct Layout {
    columns: u32,
    rows: u32,
    /// The column and row of the front, right, back, left, up and down faces.
    faces: [(u32, u32); 6],
    /// Whether the back is upside down, as it is where it unfolds from the bottom face.
    is_back_inverted: bool,
}

const WIDE_CROSS: Layout = Layout {
    columns: 4,
    rows: 3,
    faces: [(1, 1), (2, 1), (3, 1), (0, 1), (1, 0), (1, 2)],
    is_back_inverted: false,
};
const TALL_CROSS: Layout = Layout {
    columns: 3,
    rows: 4,
    faces: [(1, 1), (2, 1), (1, 3), (0, 1), (1, 0), (1, 2)],
    is_back_inverted: true,
};
/// A strip has the order of the graphics APIs: +X, -X, +Y, -Y, +Z and -Z, with +Z in front.
const ROW: Layout = Layout {
    columns: 6,
    rows: 1,
    faces: [(4, 0), (0, 0), (5, 0), (1, 0), (2, 0), (3, 0)],
    is_back_inverted: false,
};
const COLUMN: Layout = Layout {
    columns: 1,
    rows: 6,
    faces: [(0, 4), (0, 0), (0, 5), (0, 1), (0, 2), (0, 3)],
    is_back_inverted: false,
};
/// The place of the back among a cube's faces.
const BACK: u32 = 2;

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
        let stack = stack.get_or_insert_with(|| Bitmap::transparent(side, 6 * side)).pixels_mut();
        let face = face.pixels();
        stack[index * face.len()..][..face.len()].copy_from_slice(face);
    }
    Ok(Photo::cube(Mipmaps::new(stack.unwrap_or_else(|| Bitmap::transparent(1, 6)), 6)))
}

/// Cuts a cube map out of an image that is a cross, blank in exactly the squares around it.
///
/// A strip is never guessed, since a sweep on a cylinder can have the same shape.
pub fn from_cross(bitmap: &Bitmap) -> Option<Photo> {
    let mut grids = [&WIDE_CROSS, &TALL_CROSS].into_iter().filter_map(|it| Grid::fit(bitmap, it));
    grids.find(Grid::is_blank_around_faces).map(|grid| grid.cut())
}

/// Cuts a cube map out of an image that is known to be one, by its proportions alone.
pub fn from_any_layout(bitmap: &Bitmap) -> Result<Photo, Cause> {
    let layouts = [&WIDE_CROSS, &TALL_CROSS, &ROW, &COLUMN];
    let grid = layouts.into_iter().find_map(|layout| Grid::fit(bitmap, layout));
    grid.map(|grid| grid.cut()).ok_or_else(|| {
        let (width, height) = bitmap.dimensions();
        format!(
            "{width}x{height} cannot be a cube, which is a 6:1 or 1:6 strip or a 4:3 or 3:4 cross"
        )
    })
}

/// An image that is divided into the squares of a layout.
struct Grid<'a> {
    bitmap: &'a Bitmap,
    layout: &'a Layout,
    side: u32,
}

impl<'a> Grid<'a> {
    /// Returns `None` unless the cells are square to within the pixel that resizing can round off.
    fn fit(bitmap: &'a Bitmap, layout: &'a Layout) -> Option<Self> {
        let width = f64::from(bitmap.width()) / f64::from(layout.columns);
        let height = f64::from(bitmap.height()) / f64::from(layout.rows);
        let side = width.min(height) as u32;
        (side > 0 && (width - height).abs() < 1.0).then_some(Self { bitmap, layout, side })
    }

    fn pixel(&self, (column, row): (u32, u32), x: u32, y: u32) -> Texel {
        let left = column * self.bitmap.width() / self.layout.columns;
        let top = row * self.bitmap.height() / self.layout.rows;
        self.bitmap.pixel(left + x, top + y)
    }

    fn is_blank_around_faces(&self) -> bool {
        let Self { side, layout, .. } = *self;
        let blank = self.bitmap.pixel(0, 0);
        let is_blank = |pixel: &Texel| pixel.iter().zip(blank).all(|(a, b)| a.abs_diff(b) < 6);
        let fits = |square| {
            // Each square is probed on a 7x7 grid that avoids its edges, where JPEG smears one into
            // the next.
            let probe =
                |at: u32| self.pixel(square, side * (1 + at % 7) / 8, side * (1 + at / 7) / 8);
            let blanks = (0..49).map(probe).filter(is_blank).count();
            // A face must be less than half blank, and any other square wholly blank.
            if layout.faces.contains(&square) { blanks < 25 } else { blanks == 49 }
        };
        side >= 8 && (0..layout.rows).all(|row| (0..layout.columns).all(|at| fits((at, row))))
    }

    fn cut(&self) -> Photo {
        let Self { side, layout, .. } = *self;
        let stack = Bitmap::from_fn(side, 6 * side, |x, y| {
            let (face, y) = (y / side, y % side);
            let square = layout.faces[face as usize];
            if face == BACK && layout.is_back_inverted {
                self.pixel(square, side - 1 - x, side - 1 - y)
            } else {
                self.pixel(square, x, y)
            }
        });
        Photo::cube(Mipmaps::new(stack, 6))
    }
}
