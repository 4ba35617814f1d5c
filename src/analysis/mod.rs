//! Questions about geometry, each answered by a pure function: inspection, sections, picking,
//! distances, thickness and round edges.

mod bounding_cylinder;
mod circles;
mod distance;
mod flaws;
mod inspection;
mod overhang;
mod pick;
mod search_tree;
mod section;
mod spots;
mod thickness;
mod triangle_packet;

pub use circles::{Circle, circles};
pub use distance::{Deviation, DistanceTarget, InsideTest, probe_each};
pub use flaws::{FlawKind, FlawRegion, Flaws};
pub use inspection::{Extent, Inspection, PlacedGeometry};
pub use overhang::Overhang;
pub use pick::{Feature, Hit, PickTarget, Snap, pick};
pub use section::{Plane, Section};
pub use spots::{Spot, peaks};
pub use thickness::Thickness;
