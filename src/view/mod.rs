//! What is being looked at and how: the [`Stage`], the [`ViewState`], the controllers that change
//! that state, and the [`Evaluator`] that turns both into a [`DrawList`].
//!
//! Nothing here reads a clock or a device. Time comes in as a number of seconds.

mod coloring;
mod comparison;
mod cutter;
mod draw_list;
mod evaluator;
mod facing;
mod ground_grid;
mod inspector;
mod lod_builder;
mod measured_field;
mod merged;
mod navigation;
mod outline;
mod overrides;
mod part_filter;
mod pose;
mod rig;
mod scene_view;
mod stage;
mod state;
mod steering;
mod subject;
mod together;
mod turntable;
pub mod walk;

pub use coloring::{Coloring, Colors, Derived, Legend, Scale, Tint};
pub use comparison::{Comparison, DISTANCE};
pub use draw_list::DrawList;
pub use evaluator::Evaluator;
pub use ground_grid::{GroundGrid, Ruling};
pub use inspector::{Measurements, Thoroughness};
pub use lod_builder::{FRAME_BUDGET, build_stand_ins};
pub use measured_field::MeasuredField;
pub use merged::{MergedObjects, ObjectGroup};
pub use overrides::{CameraOverrides, StandardView};
pub use part_filter::{LabelEntry, PartEntry, PartFilter};
pub use pose::{LOD_TOLERANCE, Pose, PosedObject};
pub use scene_view::{Bookmark, SceneView};
pub use stage::Stage;
pub use state::{CarouselPosition, PointId, Selection, ShadingMode, ViewState};
pub use steering::{Control, MotionInput, Steering};
pub use subject::Subject;
pub use together::REFERENCE;
pub use turntable::Turntable;
