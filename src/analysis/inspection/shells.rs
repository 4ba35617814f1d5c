//! Sets of triangles that hang together, and which way each triangle ought to face.

use std::ops::Range;

use super::edges::Edges;
use super::surface::Surface;

pub struct Shells {
    pub list: Vec<Shell>,
    /// Every triangle, shell by shell.
    faces: Vec<u32>,
    /// Of each triangle: whether it is wound against the first of its shell.
    is_contrary: Vec<bool>,
}

pub struct Shell {
    run: Range<usize>,
    /// What it encloses, if it is closed and has two sides; negative where its first triangle faces in.
    volume: Option<f64>,
    /// Whether most of its area is wound against its first triangle.
    is_mostly_contrary: bool,
    pub is_cavity: bool,
}

impl Shells {
    pub fn of(surface: &Surface, edges: &Edges) -> Self {
        let count = surface.triangles.len();
        let mut shells = Self {
            list: Vec::new(),
            faces: Vec::with_capacity(count),
            is_contrary: vec![false; count],
        };
        let mut is_reached = vec![false; count];
        for first in 0..count {
            if !is_reached[first] {
                let shell = shells.spread(first, &mut is_reached, surface, edges);
                shells.list.push(shell);
            }
        }
        shells
    }

    pub fn faces_of(&self, shell: &Shell) -> impl Iterator<Item = usize> + Clone {
        self.faces[shell.run.clone()].iter().map(|&face| face as usize)
    }

    /// `None` unless every shell is solid.
    pub fn volume(&self) -> Option<f64> {
        let signed =
            |shell: &Shell| Some(shell.volume?.abs() * if shell.is_cavity { -1.0 } else { 1.0 });
        self.list.iter().map(signed).sum()
    }

    pub fn flipped(&self) -> impl Iterator<Item = usize> {
        self.list.iter().flat_map(move |shell| {
            let is_first_flipped =
                shell.volume.map_or(shell.is_mostly_contrary, |it| (it < 0.0) != shell.is_cavity);
            self.faces_of(shell).filter(move |&face| self.is_contrary[face] != is_first_flipped)
        })
    }

    /// Gathers all that can be reached from `first`, breadth first.
    fn spread(
        &mut self,
        first: usize,
        is_reached: &mut [bool],
        surface: &Surface,
        edges: &Edges,
    ) -> Shell {
        let (start, apex) = (self.faces.len(), surface.corners(first)[0]);
        let (mut next, mut volume, mut area, mut is_solid) = (start, 0.0, 0.0, true);
        self.faces.push(first as u32);
        is_reached[first] = true;
        while let Some(&face) = self.faces.get(next) {
            next += 1;
            let is_contrary = self.is_contrary[face as usize];
            let sign = if is_contrary { -1.0 } else { 1.0 };
            let [a, b, c] = surface.corners(face as usize).map(|corner| corner - apex);
            volume += sign * a.dot(b.cross(c));
            area += sign * surface.area_of(face as usize);
            for side in 3 * face..3 * face + 3 {
                let Some(other) = edges.across(side) else {
                    is_solid = false;
                    continue;
                };
                // Neighbours that are wound alike run along their edge in opposite directions.
                let is_other_contrary = is_contrary != (surface.ends(side) == surface.ends(other));
                let neighbour = other as usize / 3;
                if is_reached[neighbour] {
                    is_solid &= self.is_contrary[neighbour] == is_other_contrary;
                } else {
                    (is_reached[neighbour], self.is_contrary[neighbour]) =
                        (true, is_other_contrary);
                    self.faces.push(other / 3);
                }
            }
        }
        let volume = is_solid.then_some(volume / 6.0);
        Shell { run: start..next, volume, is_mostly_contrary: area < 0.0, is_cavity: false }
    }
}

impl Shell {
    /// Whether the file winds most of it to face out; `None` unless it is solid.
    pub fn faces_out(&self) -> Option<bool> {
        self.volume.map(|volume| (volume < 0.0) == self.is_mostly_contrary)
    }
}
