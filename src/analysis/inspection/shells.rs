//! Splits a surface into shells, its connected components, and orients each consistently.
//!
//! A breadth-first flood fill across twin half-edges carries the first triangle's orientation to
//! the rest. The same pass sums signed tetrahedra for the volume, which is therefore right even
//! where the file winds some triangles the wrong way.

use std::ops::Range;

use super::half_edges::HalfEdges;
use super::surface::Surface;

/// A closed shell is flat if its volume is less than this share of its area to the power 1.5. For a
/// square sheet that is a thickness of about twice the precision of an `f32`.
const FLATNESS: f64 = 1e-7;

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
    area: f64,
    /// Whether most of its area is wound against its first triangle. Double-sided faces count only
    /// where it has no others.
    pub is_mostly_reversed: bool,
    is_all_double_sided: bool,
    pub role: Role,
}

/// What a closed shell bounds.
#[derive(Clone, Copy)]
pub enum Role {
    Solid,
    Cavity,
    /// A solid whose faces are given once for each side, so that either winding is right.
    TwoSided,
    /// The second set of faces of a two-sided solid.
    OtherSide,
    /// A two-sided surface within another shell, which may bound a solid or a cavity.
    Ambiguous,
}

#[derive(Default)]
struct AreaSum {
    total: f64,
    /// Here the triangles that are wound against the shell's first count as negative.
    signed: f64,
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
        self.face_list(shell).iter().map(|&face| face as usize)
    }

    pub fn face_list(&self, shell: &Shell) -> &[u32] {
        &self.faces[shell.range.clone()]
    }

    pub fn is_against_majority(&self, face: usize, shell: &Shell) -> bool {
        self.is_reversed[face] != shell.is_mostly_reversed
    }

    /// The total volume less that of cavities; `None` unless every shell is closed and orientable.
    pub fn volume(&self) -> Option<f64> {
        let share = |shell: &Shell| {
            let volume = shell.volume?.abs();
            match shell.role {
                Role::Solid | Role::TwoSided => Some(volume),
                Role::Cavity => Some(-volume),
                Role::OtherSide => Some(0.0),
                Role::Ambiguous => None,
            }
        };
        self.list.iter().map(share).sum()
    }

    pub fn area(&self) -> f64 {
        self.list.iter().fold(0.0, |sum, shell| sum + shell.area)
    }

    /// Whether any shell is closed and is more than the two sides of a sheet.
    pub fn enclose_anything(&self) -> bool {
        self.list.iter().any(|shell| shell.signed_volume().is_some())
    }

    /// The triangles that face into the solid, or against most of an open shell.
    pub fn flipped(&self, edges: &HalfEdges) -> impl Iterator<Item = usize> {
        self.list.iter().flat_map(move |shell| {
            let is_first_flipped = match (shell.signed_volume(), shell.role) {
                (Some(volume), Role::Solid) => volume < 0.0,
                (Some(volume), Role::Cavity) => volume > 0.0,
                _ => shell.is_mostly_reversed,
            };
            // Either of two faces that lie back to back may be this shell's, so it is taken to be
            // the one that is wound like the rest.
            let is_inside_out =
                !shell.is_all_double_sided && shell.is_mostly_reversed != is_first_flipped;
            self.faces_of(shell).filter(move |&face| {
                if edges.is_double_sided(face) {
                    is_inside_out
                } else {
                    self.is_reversed[face] != is_first_flipped
                }
            })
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
        let (mut one_sided, mut double_sided) = (AreaSum::default(), AreaSum::default());
        let mut is_solid = true;
        self.faces.push(first as u32);
        is_reached[first] = true;
        while let Some(&face) = self.faces.get(next) {
            next += 1;
            let is_reversed = self.is_reversed[face as usize];
            let sign = if is_reversed { -1.0 } else { 1.0 };
            let [a, b, c] = surface.corners(face as usize).map(|corner| corner - apex);
            volume += sign * a.dot(b.cross(c));
            let area = surface.area_of(face as usize);
            let sum = if edges.is_double_sided(face as usize) {
                &mut double_sided
            } else {
                &mut one_sided
            };
            sum.total += area;
            sum.signed += sign * area;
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
        let is_all_double_sided = one_sided.total == 0.0;
        let area = one_sided.total + double_sided.total;
        let volume = volume / 6.0;
        Shell {
            range: start..next,
            volume: if is_solid { Some(volume) } else { None },
            area,
            is_mostly_reversed: (if is_all_double_sided { double_sided } else { one_sided }).signed
                < 0.0,
            is_all_double_sided,
            role: Role::Solid,
        }
    }
}

impl Shell {
    /// The volume, which is negative where the first triangle faces inwards; `None` unless the
    /// shell encloses one.
    pub fn signed_volume(&self) -> Option<f64> {
        self.volume.filter(|volume| volume.abs() > FLATNESS * self.area * self.area.sqrt())
    }
}
