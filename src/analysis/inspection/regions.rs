//! Groups flaws that share vertices into connected regions, so that a hole is one thing to look at.

use glam::Vec3;
use rustc_hash::FxHashMap;

use crate::analysis::{FlawKind, FlawRegion};
use crate::geometry::Bounds;

/// Returns the regions, largest first. `flaws` are edges or faces as vertex indices, and `position`
/// gives a vertex's position.
pub fn regions<const N: usize>(
    kind: FlawKind,
    flaws: &[[u32; N]],
    position: impl Fn(u32) -> Vec3,
) -> Vec<FlawRegion> {
    let mut neighbours = FxHashMap::<u32, Vec<u32>>::default();
    for &[one, next] in flaws.iter().flat_map(|flaw| flaw.array_windows()) {
        neighbours.entry(one).or_default().push(next);
        neighbours.entry(next).or_default().push(one);
    }
    let mut regions = Vec::new();
    for flaw in flaws {
        let mut stack = vec![flaw[0]];
        let reached = std::iter::from_fn(|| {
            loop {
                let vertex = stack.pop()?;
                if let Some(more) = neighbours.remove(&vertex) {
                    stack.extend(more);
                    return Some(position(vertex));
                }
            }
        });
        let bounds = Bounds::of(reached);
        if !bounds.is_empty() {
            regions.push(FlawRegion { kind, bounds });
        }
    }
    regions.sort_by(|a, b| b.bounds.size().length().total_cmp(&a.bounds.size().length()));
    regions
}
