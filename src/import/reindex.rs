//! Renumbers the vertices of indexed primitives, which are triangles or line segments.

use std::hash::Hash;
use std::iter;

use rustc_hash::FxHashMap;

/// Moves an attribute from primitives to vertices, by making a vertex for each value that an old
/// one is used with. Returns the old index and the attribute of each new vertex.
pub fn split_vertices<const N: usize, A: Copy + Eq + Hash>(
    primitives: &mut [[u32; N]],
    attributes: impl IntoIterator<Item = A>,
    vertex_count: usize,
) -> (Vec<u32>, Vec<A>) {
    let (mut originals, mut values) = (Vec::new(), Vec::new());
    let mut first_copies = vec![u32::MAX; vertex_count];
    // Only a vertex on a border between two values has further copies.
    let mut further_copies = FxHashMap::default();
    for (primitive, attribute) in primitives.iter_mut().zip(attributes) {
        for index in primitive {
            let next = originals.len() as u32;
            let first = &mut first_copies[*index as usize];
            let copy = match values.get(*first as usize) {
                None => {
                    *first = next;
                    next
                }
                Some(&value) if value == attribute => *first,
                Some(_) => *further_copies.entry((*index, attribute)).or_insert(next),
            };
            if copy == next {
                originals.push(*index);
                values.push(attribute);
            }
            *index = copy;
        }
    }
    (originals, values)
}

/// Numbers the vertices that are used from zero, and returns the old index of each.
pub fn compact<const N: usize>(primitives: &mut [[u32; N]], vertex_count: usize) -> Vec<u32> {
    split_vertices(primitives, iter::repeat(()), vertex_count).0
}

/// Lists the vertices that form a point cloud in a file that has segments and no faces.
///
/// Where the segments use most vertices, the file is a drawing and the others are leftovers.
/// Otherwise it is a cloud to which lines were added, such as a scanner's path.
pub fn cloud_beside(segments: &[[u32; 2]], vertex_count: usize) -> Vec<u32> {
    let mut is_used = vec![false; vertex_count];
    for &index in segments.as_flattened() {
        is_used[index as usize] = true;
    }
    let unused: Vec<u32> = (0..vertex_count as u32).filter(|&it| !is_used[it as usize]).collect();
    if 2 * unused.len() > vertex_count { unused } else { Vec::new() }
}

/// Keeps the entries of a list whose flags are set. The list may be shorter than the flags.
pub fn retain<T>(list: &mut Vec<T>, is_kept: &[bool]) {
    let mut flags = is_kept.iter();
    list.retain(|_| flags.next() == Some(&true));
}
