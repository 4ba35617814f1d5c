//! Union-find with path halving, for connected components.
//!
//! The least member of a set is its root, which lets the sets be numbered in one pass.

/// Disjoint sets of the numbers below a count.
pub struct UnionFind {
    parents: Vec<u32>,
}

impl UnionFind {
    pub fn new(count: usize) -> Self {
        Self { parents: (0..count as u32).collect() }
    }

    pub fn root(&mut self, mut member: usize) -> usize {
        while self.parents[member] as usize != member {
            self.parents[member] = self.parents[self.parents[member] as usize];
            member = self.parents[member] as usize;
        }
        member
    }

    /// Returns each member's set, numbered from zero, and the number of sets.
    pub fn numbered(self) -> (Vec<u32>, usize) {
        let mut numbers = self.parents;
        let mut count = 0;
        // A parent is less than its children, so it has its number before they ask.
        for member in 0..numbers.len() {
            let parent = numbers[member] as usize;
            numbers[member] = if parent == member { count as u32 } else { numbers[parent] };
            count += usize::from(parent == member);
        }
        (numbers, count)
    }

    pub fn join(&mut self, one: usize, other: usize) {
        let (one, other) = (self.root(one), self.root(other));
        self.parents[one.max(other)] = one.min(other) as u32;
    }
}
