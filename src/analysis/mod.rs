//! Questions about geometry, each answered by a pure function: inspection, sections and picking.

mod flaws;
mod inspection;
mod pick;
mod section;

pub use flaws::{FlawKind, FlawRegion, Flaws};
pub use inspection::{Extent, Inspection, PlacedGeometry};
pub use pick::{Feature, Hit, PickTarget, Snap, pick};
pub use section::{Plane, Section};
