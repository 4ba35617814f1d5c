//! A floor plan: the walls at the walker's height, and the floors that could be stepped onto.

use glam::{IVec2, Vec2, Vec3, Vec3Swizzles, ivec2, vec3};

use crate::geometry::Bounds;
use crate::view::walk::{BodySize, Solids};

/// A cell's quadrants, across and down.
const DOTS: Vec2 = Vec2::splat(2.0);

/// How the world's x and z lie on the map's cells.
#[derive(Clone, Copy)]
pub struct Sheet {
    pub size: Vec2,
    pub centre: Vec2,
    /// Columns and rows to a unit.
    pub scale: Vec2,
}

impl Sheet {
    pub fn place_of(self, spot: Vec2) -> Vec2 {
        self.middle() + (spot - self.centre) * self.scale
    }

    pub fn holds(self, place: Vec2) -> bool {
        place.cmpge(Vec2::ZERO).all() && place.cmplt(self.size).all()
    }

    fn spot_at(self, place: Vec2) -> Vec2 {
        self.centre + (place - self.middle()) / self.scale
    }

    fn middle(self) -> Vec2 {
        (self.size / 2.0).floor() + 0.5
    }

    fn index(self, cell: IVec2) -> usize {
        cell.y as usize * self.size.x as usize + cell.x as usize
    }
}

#[derive(Clone, Copy, Default)]
pub struct Tile {
    /// A bit for each quadrant, in reading order.
    pub walls: u8,
    pub has_floor: bool,
}

#[derive(Default)]
pub struct Plan {
    /// Row after row.
    pub tiles: Vec<Tile>,
}

impl Plan {
    pub fn trace(&mut self, solids: &Solids, body_size: BodySize, eye: Vec3, sheet: Sheet) {
        self.tiles.clear();
        self.tiles.resize(sheet.size.element_product() as usize, Tile::default());
        let feet = eye.y - body_size.eye;
        // Stairs go on being floor for a while, above and below.
        let floors = feet - body_size.eye..feet + body_size.eye;
        let walls = feet + body_size.eye * 0.7..eye.y;
        let [low, high] = [Vec2::ZERO, sheet.size].map(|place| sheet.spot_at(place));
        let region =
            Bounds { min: vec3(low.x, floors.start, low.y), max: vec3(high.x, walls.end, high.y) };
        let tolerance = (0.1 / sheet.scale.x).min(body_size.eye / 8.0);

        solids.triangles(region, tolerance, |facet| {
            if !facet.is_floor() {
                for side in facet.slice(&walls).into_iter().flat_map(|slice| slice.sides()) {
                    self.line(sheet, side.map(|end| sheet.place_of(end)));
                }
                return;
            }
            let Bounds { min, max } = facet.bounds();
            let [first, end] = [min, max]
                .map(|at| (sheet.place_of(at.xz()) + 0.5).clamp(Vec2::ZERO, sheet.size).as_ivec2());
            for cell in (first.y..end.y).flat_map(|y| (first.x..end.x).map(move |x| ivec2(x, y))) {
                let height = facet.height_at(sheet.spot_at(cell.as_vec2() + 0.5));
                self.tiles[sheet.index(cell)].has_floor |=
                    height.is_some_and(|height| floors.contains(&height));
            }
        });
        solids.points(region, tolerance, |point| {
            let place = sheet.place_of(point.xz());
            if walls.contains(&point.y) {
                self.dot(sheet, place);
            } else if sheet.holds(place) {
                self.tiles[sheet.index(place.as_ivec2())].has_floor = true;
            }
        });
    }

    /// One dot for each of the sheet's columns or rows of dots that it crosses.
    fn line(&mut self, sheet: Sheet, ends: [Vec2; 2]) {
        let [from, to] = ends.map(|end| end * DOTS);
        let axis = (to - from).abs().max_position();
        let (low, high) = (from[axis].min(to[axis]), from[axis].max(to[axis]));
        for along in low.max(0.0) as u32..high.ceil().min((sheet.size * DOTS)[axis]) as u32 {
            let share = (along as f32 + 0.5 - from[axis]) / (to[axis] - from[axis]);
            self.dot(sheet, from.lerp(to, share.clamp(0.0, 1.0)) / DOTS);
        }
    }

    fn dot(&mut self, sheet: Sheet, place: Vec2) {
        if sheet.holds(place) {
            let dot = (place.fract() * DOTS).as_uvec2();
            self.tiles[sheet.index(place.as_ivec2())].walls |= 1 << (dot.y * 2 + dot.x);
        }
    }
}
