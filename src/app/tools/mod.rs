//! The tools for questions about a model, one module to each. A tool changes only the view state;
//! the evaluator works out what follows from that.

mod cameras;
mod circle_finder;
mod close_up;
mod comparison;
mod crosshair;
mod flaws;
mod measurements;
mod parts;
mod readout;
mod render_command;
mod screenshot;
mod section;
mod spots;
mod tool;
mod toolbox;

pub use crosshair::{Crosshair, Precision};
pub use parts::PartList;
pub use readout::{Readout, ReadoutSink, TextRole};
pub use tool::{Activity, ToolContext};
pub use toolbox::Tools;
