//! The library's public interface. It uses arrays and ratatui's types, and hides all others.

mod camera;
mod error;
mod hit;
mod object;
mod scene;
mod viewer;

pub use camera::Camera;
pub use error::Error;
pub use hit::Hit;
pub use object::Object;
pub use scene::Scene;
pub use viewer::Viewer;
