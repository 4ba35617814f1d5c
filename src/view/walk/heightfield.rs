//! A multi-layer heightfield of a model's floors and the headroom above them.
//!
//! Each triangle is rasterized from above onto a grid of vertical rays, like the first stage of
//! building a navigation mesh in Recast. That takes one pass over the model, and finds every
//! storey.

use glam::{DVec3, IVec2, Vec2, Vec3, Vec3Swizzles, ivec2};

use super::solids::Solids;
use super::triangle::Triangle;
use crate::geometry::Bounds;

/// The approximate number of rays, 64 by 64 on a square model. It is set by hand: with fewer,
/// corridors are missed, and with more, the walk starts later.
const RAYS: f32 = 4096.0;
/// The most hits kept for one ray, which bounds memory on a model of very many layers.
const MAX_HITS: usize = 256;
/// A ray's position in its cell. It is arbitrary but off centre, to miss the round coordinates that
/// a model's edges lie on.
const OFFSET: Vec2 = Vec2::new(0.4871, 0.5173);

#[derive(Clone, Copy, Debug)]
pub struct Floor {
    pub cell: IVec2,
    pub at: Vec3,
    /// The height up to the next surface, which is infinite under the open sky.
    pub headroom: f32,
}

pub struct Heightfield {
    corner: Vec2,
    pub spacing: f32,
    size: IVec2,
    /// Each cell's floors from the top down, with the cells in row-major order.
    floors: Vec<Vec<Floor>>,
    /// The number of rays that hit the model.
    pub footprint: usize,
}

impl Heightfield {
    pub fn of(solids: &Solids, bounds: Bounds) -> Self {
        let extent = bounds.size().xz();
        let spacing = (extent.element_product() / RAYS).sqrt().max(extent.max_element() / 512.0);
        let size = (extent / spacing).ceil().as_ivec2();
        let mut heightfield =
            Self { corner: bounds.min.xz(), spacing, size, floors: Vec::new(), footprint: 0 };
        let mut rays = vec![Vec::new(); size.element_product() as usize];
        let mut volume = SignedVolume::new(bounds);
        for triangle in solids.all_triangles() {
            volume.add(triangle);
            heightfield.rasterize(triangle, &mut rays);
        }
        let length = bounds.size().length();
        let topology = if volume.is_closed() { Topology::Closed } else { Topology::Unknown };
        heightfield.footprint = rays.iter().filter(|hits| !hits.is_empty()).count();
        heightfield.floors = rays.into_iter().map(|hits| floors(hits, topology, length)).collect();
        heightfield
    }

    pub fn floors(&self) -> impl Iterator<Item = &Floor> {
        self.floors.iter().flatten()
    }

    pub fn floors_in(&self, cell: IVec2) -> &[Floor] {
        let is_inside = cell.cmpge(IVec2::ZERO).all() && cell.cmplt(self.size).all();
        if is_inside { &self.floors[self.index(cell)] } else { &[] }
    }

    pub fn cell_at(&self, point: Vec2) -> IVec2 {
        ((point - self.corner) / self.spacing).floor().as_ivec2()
    }

    fn index(&self, cell: IVec2) -> usize {
        (cell.y * self.size.x + cell.x) as usize
    }

    /// Records the triangle's hit on each ray that passes through it.
    fn rasterize(&self, triangle: Triangle, rays: &mut [Vec<Hit>]) {
        let Bounds { min, max } = triangle.bounds();
        let [low, high] =
            [min, max].map(|at| (at.xz() - self.corner) / self.spacing - OFFSET + 1.0);
        let (first, end) = (low.as_ivec2().max(IVec2::ZERO), high.as_ivec2().min(self.size));
        for z in first.y..end.y {
            for x in first.x..end.x {
                let cell = ivec2(x, z);
                let point = self.corner + (cell.as_vec2() + OFFSET) * self.spacing;
                let hits = &mut rays[self.index(cell)];
                if hits.len() < MAX_HITS
                    && let Some(height) = triangle.height_at(point)
                {
                    hits.push(Hit { cell, at: Vec3::new(point.x, height, point.y), triangle });
                }
            }
        }
    }
}

#[derive(Clone, Copy)]
struct Hit {
    cell: IVec2,
    at: Vec3,
    triangle: Triangle,
}

/// What is known of which side of a model's triangles is solid.
#[derive(Clone, Copy)]
enum Topology {
    /// The surface is closed and faces outwards, as a printed part's does.
    Closed,
    /// The triangles may be the walls of rooms, whichever way they face.
    Unknown,
}

/// Picks out the hits along one ray that can be stood on. `length` is the model's diagonal.
fn floors(mut hits: Vec<Hit>, topology: Topology, length: f32) -> Vec<Floor> {
    hits.sort_by(|a, b| b.at.y.total_cmp(&a.at.y));
    let mut floors = Vec::new();
    let mut ceiling = f32::INFINITY;
    // The winding number is zero outside a closed surface.
    let mut winding_number = 0;
    for Hit { cell, at, triangle } in hits {
        let headroom = ceiling - at.y;
        ceiling = at.y;
        let is_open = match topology {
            Topology::Closed => winding_number == 0 && headroom > length / 1000.0,
            // A low space under an odd number of surfaces is the inside of a slab.
            Topology::Unknown => {
                headroom > length / if winding_number % 2 == 0 { 200.0 } else { 50.0 }
            }
        };
        if is_open && triangle.is_floor() {
            floors.push(Floor { cell, at, headroom });
        }
        winding_number += if triangle.normal().y > 0.0 { 1 } else { -1 };
    }
    floors
}

/// A surface's signed volume by the divergence theorem, summed separately along each axis. The
/// three sums agree, and are positive, if the surface is closed and faces outwards.
struct SignedVolume {
    origin: DVec3,
    sums: DVec3,
}

impl SignedVolume {
    /// Puts the origin outside the bounds, since a hole level with the origin would go unnoticed.
    fn new(bounds: Bounds) -> Self {
        let origin = bounds.min - bounds.size() * Vec3::new(0.3, 0.7, 1.3);
        Self { origin: origin.as_dvec3(), sums: DVec3::ZERO }
    }

    fn add(&mut self, triangle: Triangle) {
        let centre = triangle.0.iter().sum::<Vec3>().as_dvec3() / 3.0;
        self.sums += (centre - self.origin) * triangle.normal().as_dvec3();
    }

    fn is_closed(&self) -> bool {
        self.sums.min_element() > self.sums.max_element().abs() * 0.999
    }
}
