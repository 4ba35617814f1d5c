//! Labels: text of a fixed size that is there to be read.
//!
//! A label stands for one point. Where that point can be seen, all of the label is drawn, and it is
//! moved in from the picture's edge. A wall that it hangs on thus never cuts it.

use glam::{IVec2, Vec2, Vec3, ivec2};

use super::art::ArtStyle;
use super::layer::TextWriter;
use crate::asset::{Art, ArtCell};
use crate::color::Rgb;
use crate::view::DrawList;

/// A label counts as this share of its depth nearer, so that one on a surface lies in front of it.
const DEPTH_BIAS: f32 = 0.02;

/// Where a label lies in the picture.
#[derive(Clone, Copy)]
pub struct LabelBox {
    pub corner: IVec2,
    pub size: IVec2,
    /// The cell of the point that the label stands for, if that lies in the picture.
    anchor: Option<IVec2>,
    reverse_z: f32,
}

impl LabelBox {
    /// Places `size` cells with their top left corner `offset` from the anchor.
    pub fn new(list: &DrawList, anchor: Vec2, depth: f32, offset: Vec2, size: IVec2) -> Self {
        let picture = list.view.viewport.size();
        let is_in_view = (anchor.cmpge(Vec2::ZERO) & anchor.cmplt(picture)).all();
        let mut corner =
            (anchor.clamp(Vec2::splat(-1e6), Vec2::splat(1e6)) + offset).round().as_ivec2();
        if is_in_view {
            corner = corner.min(picture.as_ivec2() - size).max(IVec2::ZERO);
        }
        let reverse_z = list.view.reverse_z(depth - depth.abs() * DEPTH_BIAS);
        Self { corner, size, anchor: is_in_view.then(|| anchor.as_ivec2()), reverse_z }
    }

    /// Draws the cells, each given by its place in the box. Returns whether the box is in the picture.
    pub fn draw(
        &self,
        writer: &mut TextWriter,
        cells: impl Iterator<Item = (IVec2, ArtCell)>,
    ) -> bool {
        let Some(anchor) = self.anchor else { return false };
        if !writer.shows_point(anchor, self.reverse_z) {
            return true;
        }
        for (place, cell) in cells.filter(|(_, cell)| !cell.is_blank()) {
            let at = self.corner + place;
            writer.put_label(at, cell, self.reverse_z);
            // A mark such as `*` is decoration, and needs no margin.
            if self.size != IVec2::ONE || cell.symbol.base().is_alphanumeric() {
                for side in [-1, cell.symbol.width() as i32] {
                    writer.put_margin(at + IVec2::X * side, self.reverse_z);
                }
            }
        }
        true
    }
}

/// Draws a label object, and returns whether it lies in the picture.
pub fn draw(
    list: &DrawList,
    writer: &mut TextWriter,
    text: &Art,
    centre: Vec3,
    color: Option<Rgb>,
) -> bool {
    let Some(projected) = list.view.project(centre) else { return false };
    let Some(style) = ArtStyle::at_depth(list, color, projected.depth) else { return false };
    let size = ivec2(text.width() as i32, text.height() as i32);
    let shown = size.min(writer.size());
    let places = (0..shown.y).flat_map(|y| (0..shown.x).map(move |x| ivec2(x, y)));
    LabelBox::new(list, projected.at, projected.depth, size.as_vec2() / -2.0, size)
        .draw(writer, places.map(|at| (at, style.colored(text.get(at.x, at.y)))))
}
