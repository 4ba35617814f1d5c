//! A floor plan: the walls at the walker's height, and the floors that could be stepped onto.

use std::ops::Range;

use glam::{IVec2, Vec2, Vec3, Vec3Swizzles, ivec2, vec3};

use crate::geometry::Bounds;
use crate::view::walk::{BodySize, Solids};

/// A cell has this many quadrants across and down.
const DOTS: Vec2 = Vec2::splat(2.0);
/// A plan of a thicket is coarsened until it has so many triangles, which take a few milliseconds.
const TRIANGLES: Range<usize> = 3000..24_000;

/// How the world's x and z lie on the map's cells.
#[derive(Clone, Copy)]
pub struct MapProjection {
    pub size: Vec2,
    pub centre: Vec2,
    /// The columns and rows that one unit of the world spans.
    pub scale: Vec2,
}

impl MapProjection {
    pub fn project(self, point: Vec2) -> Vec2 {
        self.middle() + (point - self.centre) * self.scale
    }

    pub fn contains(self, position: Vec2) -> bool {
        position.cmpge(Vec2::ZERO).all() && position.cmplt(self.size).all()
    }

    fn unproject(self, position: Vec2) -> Vec2 {
        self.centre + (position - self.middle()) / self.scale
    }

    fn middle(self) -> Vec2 {
        (self.size / 2.0).floor() + 0.5
    }

    fn index(self, cell: IVec2) -> usize {
        cell.y as usize * self.size.x as usize + cell.x as usize
    }
}

#[derive(Clone, Copy, Default)]
pub struct MapCell {
    /// The quadrants that hold a wall, with one bit for each in reading order.
    pub walls: u8,
    pub has_floor: bool,
}

#[derive(Default)]
pub struct FloorPlan {
    /// The cells in row-major order.
    pub cells: Vec<MapCell>,
    /// How often the tolerance is doubled, since earlier plans had too many triangles.
    doublings: i32,
}

impl FloorPlan {
    pub fn rasterize(
        &mut self,
        solids: &Solids,
        body_size: BodySize,
        eye: Vec3,
        projection: MapProjection,
    ) {
        self.cells.clear();
        self.cells.resize(projection.size.element_product() as usize, MapCell::default());
        let feet = eye.y - body_size.eye;
        // Stairs count as floor up to one eye height above and below the feet.
        let floors = feet - body_size.eye..feet + body_size.eye;
        let walls = feet + body_size.eye * 0.7..eye.y;
        let [low, high] =
            [Vec2::ZERO, projection.size].map(|position| projection.unproject(position));
        let region =
            Bounds { min: vec3(low.x, floors.start, low.y), max: vec3(high.x, walls.end, high.y) };
        let tolerance =
            (0.1 / projection.scale.x).min(body_size.eye / 8.0) * 2_f32.powi(self.doublings);

        let mut count = 0;
        solids.triangles(region, tolerance, |triangle| {
            count += 1;
            if !triangle.is_floor() {
                for side in triangle.slice(&walls).into_iter().flat_map(|slice| slice.sides()) {
                    self.line(projection, side.map(|end| projection.project(end)));
                }
                return;
            }
            let Bounds { min, max } = triangle.bounds();
            let [first, end] = [min, max].map(|at| {
                (projection.project(at.xz()) + 0.5).clamp(Vec2::ZERO, projection.size).as_ivec2()
            });
            for cell in (first.y..end.y).flat_map(|y| (first.x..end.x).map(move |x| ivec2(x, y))) {
                let height = triangle.height_at(projection.unproject(cell.as_vec2() + 0.5));
                self.cells[projection.index(cell)].has_floor |=
                    height.is_some_and(|height| floors.contains(&height));
            }
        });
        self.doublings += i32::from(count > TRIANGLES.end) - i32::from(count < TRIANGLES.start);
        self.doublings = self.doublings.clamp(0, 4);
        solids.points(region, tolerance, |point| {
            let position = projection.project(point.xz());
            if walls.contains(&point.y) {
                self.dot(projection, position);
            } else if projection.contains(position) {
                self.cells[projection.index(position.as_ivec2())].has_floor = true;
            }
        });
    }

    /// Draws a wall by a DDA, with one quadrant for each step along the major axis.
    fn line(&mut self, projection: MapProjection, ends: [Vec2; 2]) {
        let [from, to] = ends.map(|end| end * DOTS);
        let axis = (to - from).abs().max_position();
        let (low, high) = (from[axis].min(to[axis]), from[axis].max(to[axis]));
        // A wall takes only the quadrants whose middles it passes, so that it ends short of a doorway.
        for along in
            (low + 0.5).max(0.0) as u32..(high + 0.5).min((projection.size * DOTS)[axis]) as u32
        {
            let share = (along as f32 + 0.5 - from[axis]) / (to[axis] - from[axis]);
            self.dot(projection, from.lerp(to, share.clamp(0.0, 1.0)) / DOTS);
        }
    }

    fn dot(&mut self, projection: MapProjection, position: Vec2) {
        if projection.contains(position) {
            let dot = (position.fract() * DOTS).as_uvec2();
            self.cells[projection.index(position.as_ivec2())].walls |= 1 << (dot.y * 2 + dot.x);
        }
    }
}
