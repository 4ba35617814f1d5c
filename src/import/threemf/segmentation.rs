//! Reads the multi-material painting of PrusaSlicer, Bambu Studio and OrcaSlicer.
//!
//! A painted triangle holds a tree: each node is a leaf with a filament, or splits its triangle at
//! the midpoints of one, two or three sides. The tree is written in pre-order, last child first, in
//! hexadecimal digits that are read from right to left. The slicers' `TriangleSelector` defines it.

use glam::DVec3;
use rustc_hash::FxHashMap;

use super::properties::Paint;

/// The deepest tree. It is enough to halve every side 16 times, one side at a time, which takes a
/// metre down to 0.015 mm.
const MAX_DEPTH: usize = 48;

/// The slicers agree on filaments 1 to 16, and write higher ones differently.
#[derive(Clone, Copy)]
pub enum Dialect {
    Prusa,
    Bambu,
}

#[derive(Clone, Copy)]
enum Node {
    /// A filament's number, or 0 for the volume's own.
    Leaf(u8),
    /// Splits the side opposite this corner.
    OneSide(u8),
    /// Splits the two sides that meet at this corner.
    TwoSides(u8),
    ThreeSides,
}

/// A whole tree, in the file's order.
pub struct Tree(Box<[Node]>);

impl Tree {
    /// Returns `None` if the code is damaged or too deep.
    pub fn decode(code: &str, dialect: Dialect) -> Option<Self> {
        let mut digits = code.trim_ascii().chars().rev();
        let mut next = || digits.next()?.to_digit(16).map(|digit| digit as u8);
        let mut nodes = Vec::new();
        // Each node that is still to be read has its depth here.
        let mut pending = vec![0];
        while let Some(depth) = pending.pop() {
            let digit = next()?;
            let (split_sides, rest) = (digit & 3, digit >> 2);
            nodes.push(match (split_sides, rest) {
                (0, 3) => Node::Leaf(high_filament(&mut next, dialect)?),
                (0, filament) => Node::Leaf(filament),
                _ if rest == 3 || depth == MAX_DEPTH => return None,
                (1, corner) => Node::OneSide(corner),
                (2, corner) => Node::TwoSides(corner),
                _ => Node::ThreeSides,
            });
            if split_sides > 0 {
                pending.resize(pending.len() + usize::from(split_sides) + 1, depth + 1);
            }
        }
        Some(Self(nodes.into()))
    }

    /// Returns the paint of a triangle that is not split.
    pub fn uniform_paint(&self) -> Option<Paint> {
        if let [Node::Leaf(filament)] = *self.0 { Some(paint_of(filament)) } else { None }
    }
}

/// Reads the number of a filament above 2, which takes further digits.
fn high_filament(mut next: impl FnMut() -> Option<u8>, dialect: Dialect) -> Option<u8> {
    let mut base = 3_u8;
    loop {
        match (next()?, dialect) {
            (14, Dialect::Prusa) => return (next()? | next()? << 4).checked_add(17),
            (15, Dialect::Bambu) => base = base.checked_add(15)?,
            (digit, _) => return base.checked_add(digit),
        }
    }
}

fn paint_of(filament: u8) -> Paint {
    if filament == 0 { Paint::None } else { Paint::Filament(filament.into()) }
}

pub type PaintedTriangle = ([u32; 3], Paint);

/// Triangles that have been split as their trees say.
#[derive(Default)]
pub struct Subdivision {
    pub triangles: Vec<PaintedTriangle>,
    /// The new vertices, whose indices follow those of the object's own.
    midpoints: Vec<DVec3>,
    /// The index of each split edge's midpoint, by the edge's ends in ascending order.
    split_edges: FxHashMap<[u32; 2], u32>,
}

impl Subdivision {
    /// Splits `triangles`, and takes the number that this adds from `budget`. Returns `None` if
    /// the budget runs out.
    pub fn new(
        points: &[DVec3],
        triangles: impl Iterator<Item = PaintedTriangle>,
        trees: &[Tree],
        budget: &mut usize,
    ) -> Option<Self> {
        let mut subdivision = Self::default();
        for (corners, paint) in triangles {
            let Paint::Partial(tree) = paint else {
                subdivision.triangles.push((corners, paint));
                continue;
            };
            let mut pending = vec![corners];
            for &node in &trees[tree as usize].0 {
                let corners = pending.pop()?;
                let before = pending.len();
                subdivision.split(node, corners, points, &mut pending);
                *budget = budget.checked_sub((pending.len() - before).saturating_sub(1))?;
            }
        }
        subdivision.remove_t_junctions(budget)?;
        Some(subdivision)
    }

    /// Returns the position of one of the object's `points`, or of a midpoint.
    pub fn point(&self, points: &[DVec3], index: u32) -> DVec3 {
        let index = index as usize;
        points.get(index).copied().unwrap_or_else(|| self.midpoints[index - points.len()])
    }

    /// Keeps a leaf, or pushes the children of any other node onto `pending`.
    fn split(
        &mut self,
        node: Node,
        mut corners: [u32; 3],
        points: &[DVec3],
        pending: &mut Vec<[u32; 3]>,
    ) {
        if let Node::OneSide(first) | Node::TwoSides(first) = node {
            corners.rotate_left(first.into());
        }
        let [a, b, c] = corners;
        match node {
            Node::Leaf(filament) => self.triangles.push((corners, paint_of(filament))),
            Node::OneSide(_) => {
                let bc = self.midpoint(points, b, c);
                pending.extend([[a, b, bc], [bc, c, a]]);
            }
            Node::TwoSides(_) => {
                let [ab, ca] = [b, c].map(|end| self.midpoint(points, a, end));
                pending.extend([[a, ab, ca], [ab, b, ca], [b, c, ca]]);
            }
            Node::ThreeSides => {
                let [ab, bc, ca] =
                    [(a, b), (b, c), (c, a)].map(|(from, to)| self.midpoint(points, from, to));
                pending.extend([[a, ab, ca], [ab, b, bc], [bc, c, ca], [ab, bc, ca]]);
            }
        }
    }

    fn midpoint(&mut self, points: &[DVec3], from: u32, to: u32) -> u32 {
        let point = self.point(points, from).midpoint(self.point(points, to));
        *self.split_edges.entry(edge(from, to)).or_insert_with(|| {
            self.midpoints.push(point);
            (points.len() + self.midpoints.len() - 1) as u32
        })
    }

    /// Bisects each triangle along the edges that a neighbour has split. A T-junction would show as
    /// a crack, and would open the outline of a cross-section.
    fn remove_t_junctions(&mut self, budget: &mut usize) -> Option<()> {
        let mut at = 0;
        while let Some(&([a, b, c], paint)) = self.triangles.get(at) {
            let split = [[a, b, c], [b, c, a], [c, a, b]]
                .into_iter()
                .find_map(|[a, b, c]| Some(([a, b, c], *self.split_edges.get(&edge(a, b))?)));
            // Properties that differ between the corners do not carry over to the halves.
            let has_gradient = matches!(paint, Paint::Group(_, [p, q, r]) if p != q || q != r);
            match split {
                Some(([a, b, c], middle)) if !has_gradient => {
                    *budget = budget.checked_sub(1)?;
                    self.triangles[at].0 = [a, middle, c];
                    self.triangles.push(([middle, b, c], paint));
                }
                _ => at += 1,
            }
        }
        Some(())
    }
}

fn edge(from: u32, to: u32) -> [u32; 2] {
    [from.min(to), from.max(to)]
}
