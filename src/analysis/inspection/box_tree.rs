//! Finds the boxes around a box, the last of a list first.
//!
//! It is a k-d tree over the six coordinates of the boxes' corners. Nested boxes have one centre,
//! so a tree over centres could not tell them apart.

use std::ops::Range;

use super::extent::Extent;

pub struct BoxTree {
    /// The tree is implicit: the median of each slice is the node that splits it.
    nodes: Vec<Node>,
}

#[derive(Clone)]
struct Node {
    own: Extent,
    index: usize,
    /// The box around the whole slice, and the range of its indices.
    all: Extent,
    indices: Range<usize>,
}

impl BoxTree {
    pub fn new(boxes: impl Iterator<Item = Extent>) -> Self {
        let node = |(index, own)| Node { own, index, all: own, indices: index..index + 1 };
        let mut nodes: Vec<Node> = boxes.enumerate().map(node).collect();
        build(&mut nodes, 0);
        Self { nodes }
    }

    /// Returns the greatest index below `limit` whose box holds `inner`.
    pub fn last_around(&self, inner: Extent, limit: usize) -> Option<usize> {
        let mut wanted = 0..limit;
        search(&self.nodes, inner, &mut wanted);
        wanted.start.checked_sub(1)
    }
}

/// Returns the slice's own node.
fn build(nodes: &mut [Node], depth: usize) -> Option<Node> {
    let middle = nodes.len() / 2;
    nodes.get(middle)?;
    let key = |node: &Node| [node.own.min, node.own.max][depth / 3 % 2][depth % 3];
    let (low, node, high) = nodes.select_nth_unstable_by(middle, |a, b| {
        key(a).total_cmp(&key(b)).then(a.index.cmp(&b.index))
    });
    for child in [build(low, depth + 1), build(high, depth + 1)].into_iter().flatten() {
        node.all =
            Extent { min: node.all.min.min(child.all.min), max: node.all.max.max(child.all.max) };
        node.indices =
            node.indices.start.min(child.indices.start)..node.indices.end.max(child.indices.end);
    }
    Some(node.clone())
}

/// Moves the start of `wanted` past each index that it finds.
fn search(nodes: &[Node], inner: Extent, wanted: &mut Range<usize>) {
    let (low, [node, high @ ..]) = nodes.split_at(nodes.len() / 2) else { return };
    let holds = |outer: Extent| outer.contains(inner.min) && outer.contains(inner.max);
    if node.indices.end <= wanted.start || wanted.end <= node.indices.start || !holds(node.all) {
        return;
    }
    if wanted.contains(&node.index) && holds(node.own) {
        wanted.start = node.index + 1;
    }
    let end = |half: &[Node]| half.get(half.len() / 2).map(|it| it.indices.end);
    for half in if end(low) > end(high) { [low, high] } else { [high, low] } {
        search(half, inner, wanted);
    }
}
