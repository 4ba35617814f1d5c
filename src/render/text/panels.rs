//! Panels of art, which lie flat in space and are drawn in perspective.

use glam::{Vec2, Vec3, vec2};

use super::art::{ArtProjection, ArtRegion, ArtStyle, Backing, ScaleAndOffset};
use super::layer::TextWriter;
use crate::asset::Art;
use crate::camera::View;
use crate::color::Rgb;
use crate::view::DrawList;

struct PanelProjection<'a> {
    view: &'a View,
    /// The top left corner in the world, and the steps from there to the next column and row.
    origin: Vec3,
    right: Vec3,
    down: Vec3,
}

impl ArtProjection for PanelProjection<'_> {
    fn project(&self, in_art: Vec2) -> Option<Vec2> {
        Some(self.view.project(self.origin + self.right * in_art.x + self.down * in_art.y)?.at)
    }
}

impl PanelProjection<'_> {
    /// Returns the reverse-Z of the panel's plane at a position in the picture.
    fn reverse_z(&self, at: Vec2) -> f32 {
        let (ray, normal) = (self.view.ray(at), self.right.cross(self.down));
        self.view.reverse_z(normal.dot(self.origin - ray.origin) / normal.dot(ray.direction))
    }
}

/// Draws art between its corners in the world, and returns whether any of it may lie in the picture.
pub fn draw(
    list: &DrawList,
    writer: &mut TextWriter,
    art: &Art,
    corners: [Vec3; 4],
    color: Option<Rgb>,
) -> bool {
    let view = &list.view;
    let seen = corners.map(|corner| view.project(corner).map(|it| it.at));
    let outcode = |at: &Option<Vec2>| match at {
        Some(at) => at.cmplt(Vec2::ZERO).bitmask() | at.cmpgt(view.viewport.size()).bitmask() << 2,
        None => 1 << 4,
    };
    let [origin, top_right, bottom_left, _] = corners;
    let depth = (top_right.midpoint(bottom_left) - view.eye).dot(view.forward);
    let Some(style) = ArtStyle::at_depth(list, color, depth) else { return false };
    if seen.iter().map(outcode).fold(!0, |all, one| all & one) != 0 {
        return false;
    }
    let projection = PanelProjection {
        view,
        origin,
        right: (top_right - origin) / art.width() as f32,
        down: (bottom_left - origin) / art.height() as f32,
    };
    let [first, right, below] =
        [vec2(0.5, 0.5), vec2(1.5, 0.5), vec2(0.5, 1.5)].map(|at| projection.reverse_z(at));
    let gradient = vec2(right - first, below - first);
    // A panel that is seen edge on has no plane in the picture.
    if !gradient.is_finite() {
        return false;
    }
    // The bias keeps a whole cell in front of a wall that lies in the same plane.
    let bias = gradient.abs().element_sum() / 2.0 + view.reverse_z(depth).abs() * 1e-3;
    let region = ArtRegion {
        art,
        columns: 0..art.width() as i32,
        rows: 0..art.height() as i32,
        wraps: false,
        backing: Backing::Rectangle,
        style: style.on_plane(first + bias, gradient),
    };
    match verbatim_corner(seen, vec2(art.width() as f32, art.height() as f32)) {
        Some(corner) => region.draw(writer, &ScaleAndOffset { corner, scale: 1.0 }),
        None => region.draw(writer, &projection),
    }
    true
}

/// Returns where to put art exactly as written, if each corner then lies about where it should. A
/// column more or less would drop or double characters.
fn verbatim_corner(seen: [Option<Vec2>; 4], size: Vec2) -> Option<Vec2> {
    let [Some(a), Some(b), Some(c), Some(d)] = seen else { return None };
    let corner = (a + b + c + d) / 4.0 - size / 2.0;
    let offsets = [a, b - size.with_y(0.0), c - size.with_x(0.0), d - size].map(|it| it - corner);
    offsets.iter().all(|offset| offset.abs().cmple(size * 0.15).all()).then(|| corner.round())
}
