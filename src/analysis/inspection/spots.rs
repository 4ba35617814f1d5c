//! Gathering flaws that touch into spots, so that a hole is one thing to look at.

use glam::Vec3;
use rustc_hash::FxHashMap;

use crate::analysis::{FlawKind, FlawRegion};
use crate::geometry::Bounds;

/// `flaws` are edges or faces by their vertices, which `place` finds. The largest spot comes first.
pub fn spots<const N: usize>(
    kind: FlawKind,
    flaws: &[[u32; N]],
    place: impl Fn(u32) -> Vec3,
) -> Vec<FlawRegion> {
    let mut neighbours = FxHashMap::<u32, Vec<u32>>::default();
    for &[one, next] in flaws.iter().flat_map(|flaw| flaw.array_windows()) {
        neighbours.entry(one).or_default().push(next);
        neighbours.entry(next).or_default().push(one);
    }
    let mut spots = Vec::new();
    for flaw in flaws {
        let mut waiting = vec![flaw[0]];
        let reached = std::iter::from_fn(|| {
            loop {
                let vertex = waiting.pop()?;
                if let Some(more) = neighbours.remove(&vertex) {
                    waiting.extend(more);
                    return Some(place(vertex));
                }
            }
        });
        let bounds = Bounds::of(reached);
        spots.extend((!bounds.is_empty()).then_some(FlawRegion { kind, bounds }));
    }
    spots.sort_by(|a, b| b.bounds.size().length().total_cmp(&a.bounds.size().length()));
    spots
}
