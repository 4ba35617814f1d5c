//! Splits a surface into shells, its connected components, and orients each consistently.
//!
//! A breadth-first flood fill across twin half-edges carries the first triangle's orientation to
//! the rest. The same pass sums signed tetrahedra for the volume, which is therefore right even
//! where the file winds some triangles the wrong way.

use std::ops::Range;

use super::half_edges::HalfEdges;
use super::surface::Surface;

pub struct Shells {
    pub list: Vec<Shell>,
    /// The index of every triangle, grouped by shell.
    faces: Vec<u32>,
    /// For each triangle, whether it is wound against the first triangle of its shell.
    is_reversed: Vec<bool>,
}

pub struct Shell {
    /// The shell's range in `Shells::faces`.
    range: Range<usize>,
    /// The signed volume, if the shell is closed and orientable. It is negative where the first
    /// triangle faces inwards.
    volume: Option<f64>,
    /// Whether most of its area is wound against its first triangle.
    is_mostly_reversed: bool,
    pub is_cavity: bool,
}

impl Shells {
    pub fn of(surface: &Surface, edges: &HalfEdges) -> Self {
        let count = surface.triangles.len();
        let mut shells = Self {
            list: Vec::new(),
            faces: Vec::with_capacity(count),
            is_reversed: vec![false; count],
        };
        let mut is_reached = vec![false; count];
        for first in 0..count {
            if !is_reached[first] {
                let shell = shells.flood_fill(first, &mut is_reached, surface, edges);
                shells.list.push(shell);
            }
        }
        shells
    }

    pub fn faces_of(&self, shell: &Shell) -> impl Iterator<Item = usize> + Clone {
        self.faces[shell.range.clone()].iter().map(|&face| face as usize)
    }

    /// The total volume less that of cavities; `None` unless every shell is closed and orientable.
    pub fn volume(&self) -> Option<f64> {
        let signed =
            |shell: &Shell| Some(shell.volume?.abs() * if shell.is_cavity { -1.0 } else { 1.0 });
        self.list.iter().map(signed).sum()
    }

    /// The triangles that face into the solid, or against most of an open shell.
    pub fn flipped(&self) -> impl Iterator<Item = usize> {
        self.list.iter().flat_map(move |shell| {
            let is_first_flipped =
                shell.volume.map_or(shell.is_mostly_reversed, |it| (it < 0.0) != shell.is_cavity);
            self.faces_of(shell).filter(move |&face| self.is_reversed[face] != is_first_flipped)
        })
    }

    /// Collects and measures the shell that contains the triangle `first`.
    fn flood_fill(
        &mut self,
        first: usize,
        is_reached: &mut [bool],
        surface: &Surface,
        edges: &HalfEdges,
    ) -> Shell {
        let start = self.faces.len();
        let apex = surface.corners(first)[0];
        let mut next = start;
        let mut volume = 0.0;
        // Triangles that are wound against the first count as negative area.
        let mut area = 0.0;
        let mut is_solid = true;
        self.faces.push(first as u32);
        is_reached[first] = true;
        while let Some(&face) = self.faces.get(next) {
            next += 1;
            let is_reversed = self.is_reversed[face as usize];
            let sign = if is_reversed { -1.0 } else { 1.0 };
            let [a, b, c] = surface.corners(face as usize).map(|corner| corner - apex);
            volume += sign * a.dot(b.cross(c));
            area += sign * surface.area_of(face as usize);
            for half_edge in 3 * face..3 * face + 3 {
                let Some(twin) = edges.twin(half_edge) else {
                    is_solid = false;
                    continue;
                };
                // Neighbours that are wound alike run along their edge in opposite directions.
                let is_twin_reversed =
                    is_reversed != (surface.endpoints(half_edge) == surface.endpoints(twin));
                let neighbour = twin as usize / 3;
                if is_reached[neighbour] {
                    is_solid &= self.is_reversed[neighbour] == is_twin_reversed;
                } else {
                    is_reached[neighbour] = true;
                    self.is_reversed[neighbour] = is_twin_reversed;
                    self.faces.push(twin / 3);
                }
            }
        }
        let volume = if is_solid { Some(volume / 6.0) } else { None };
        Shell { range: start..next, volume, is_mostly_reversed: area < 0.0, is_cavity: false }
    }
}

impl Shell {
    /// Whether most of the shell's area is wound to face outwards; `None` if it has no volume.
    pub fn faces_out(&self) -> Option<bool> {
        self.volume.map(|volume| (volume < 0.0) == self.is_mostly_reversed)
    }
}
