//! Finding a model's floors, and the room above them, along a grid of upright lines.

use glam::{DVec3, IVec2, Vec2, Vec3, Vec3Swizzles, ivec2};

use super::facet::Facet;
use super::solids::Solids;
use crate::geometry::Bounds;

/// About how many lines there are.
const LINES: f32 = 4096.0;
const MOST_CROSSINGS: usize = 256;
/// Where a line lies in its cell: off the round numbers that a model's edges lie on.
const OFFSET: Vec2 = Vec2::new(0.4871, 0.5173);

#[derive(Clone, Copy, Debug)]
pub struct Floor {
    pub cell: IVec2,
    pub at: Vec3,
    /// Infinite under the open sky.
    pub headroom: f32,
}

pub struct Survey {
    corner: Vec2,
    pub spacing: f32,
    size: IVec2,
    /// For each cell, row after row, from the top down.
    floors: Vec<Vec<Floor>>,
    /// How many lines meet the model.
    pub footprint: usize,
}

impl Survey {
    pub fn of(solids: &Solids, bounds: Bounds) -> Self {
        let extent = bounds.size().xz();
        let spacing = (extent.element_product() / LINES).sqrt().max(extent.max_element() / 512.0);
        let size = (extent / spacing).ceil().as_ivec2();
        let mut survey =
            Self { corner: bounds.min.xz(), spacing, size, floors: Vec::new(), footprint: 0 };
        let mut lines = vec![Vec::new(); size.element_product() as usize];
        let mut volume = Volume::beside(bounds);
        solids.all_facets().for_each(|facet| {
            volume.add(facet);
            survey.cross(facet, &mut lines);
        });
        let length = bounds.size().length();
        let skin = if volume.is_filled() { Skin::OfMatter } else { Skin::Unknown };
        survey.footprint = lines.iter().filter(|line| !line.is_empty()).count();
        survey.floors = lines.into_iter().map(|line| floors(line, skin, length)).collect();
        survey
    }

    pub fn floors(&self) -> impl Iterator<Item = &Floor> {
        self.floors.iter().flatten()
    }

    pub fn floors_in(&self, cell: IVec2) -> &[Floor] {
        let is_inside = cell.cmpge(IVec2::ZERO).all() && cell.cmplt(self.size).all();
        if is_inside { &self.floors[self.index(cell)] } else { &[] }
    }

    pub fn cell_at(&self, spot: Vec2) -> IVec2 {
        ((spot - self.corner) / self.spacing).floor().as_ivec2()
    }

    fn index(&self, cell: IVec2) -> usize {
        (cell.y * self.size.x + cell.x) as usize
    }

    fn cross(&self, facet: Facet, lines: &mut [Vec<Crossing>]) {
        let Bounds { min, max } = facet.bounds();
        let [low, high] =
            [min, max].map(|at| (at.xz() - self.corner) / self.spacing - OFFSET + 1.0);
        let (first, end) = (low.as_ivec2().max(IVec2::ZERO), high.as_ivec2().min(self.size));
        for cell in (first.y..end.y).flat_map(|z| (first.x..end.x).map(move |x| ivec2(x, z))) {
            let spot = self.corner + (cell.as_vec2() + OFFSET) * self.spacing;
            let line = &mut lines[self.index(cell)];
            if line.len() < MOST_CROSSINGS
                && let Some(height) = facet.height_at(spot)
            {
                line.push(Crossing { cell, at: Vec3::new(spot.x, height, spot.y), facet });
            }
        }
    }
}

#[derive(Clone, Copy)]
struct Crossing {
    cell: IVec2,
    at: Vec3,
    facet: Facet,
}

/// What a model's triangles stand for.
#[derive(Clone, Copy)]
enum Skin {
    /// They are closed and all face outwards, as a printed part's do.
    OfMatter,
    /// They may as well be the walls of rooms, whichever way they face.
    Unknown,
}

/// `length` is the model's.
fn floors(mut line: Vec<Crossing>, skin: Skin, length: f32) -> Vec<Floor> {
    line.sort_by(|a, b| b.at.y.total_cmp(&a.at.y));
    let (mut floors, mut ceiling, mut depth) = (Vec::new(), f32::INFINITY, 0);
    for Crossing { cell, at, facet } in line {
        let headroom = std::mem::replace(&mut ceiling, at.y) - at.y;
        let is_open = match skin {
            Skin::OfMatter => depth == 0 && headroom > length / 1000.0,
            // A low space under an odd number of surfaces is the inside of a slab.
            Skin::Unknown => headroom > length / if depth % 2 == 0 { 200.0 } else { 50.0 },
        };
        if is_open && facet.is_floor() {
            floors.push(Floor { cell, at, headroom });
        }
        depth += if facet.normal().y > 0.0 { 1 } else { -1 };
    }
    floors
}

/// What a surface encloses, measured along each axis. The three agree only if it is closed.
struct Volume {
    origin: DVec3,
    sums: DVec3,
}

impl Volume {
    /// A hole that lay level with the origin would count for nothing.
    fn beside(bounds: Bounds) -> Self {
        let origin = bounds.min - bounds.size() * Vec3::new(0.3, 0.7, 1.3);
        Self { origin: origin.as_dvec3(), sums: DVec3::ZERO }
    }

    fn add(&mut self, facet: Facet) {
        let centre = facet.0.iter().sum::<Vec3>().as_dvec3() / 3.0;
        self.sums += (centre - self.origin) * facet.normal().as_dvec3();
    }

    fn is_filled(&self) -> bool {
        self.sums.min_element() > self.sums.max_element().abs() * 0.999
    }
}
