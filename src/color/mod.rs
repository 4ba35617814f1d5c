//! sRGB colours, and their quantization to a terminal's palette.

mod colormap;
mod depth;
mod palette;
mod quantizer;
mod rgb;

pub use colormap::{Colormap, label_colors};
pub use depth::ColorDepth;
pub use palette::{Blend, indexed};
pub use quantizer::{IndexedImage, Quantizer};
pub use rgb::{NAMED, Rgb};
