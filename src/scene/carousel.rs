//! Items to choose among.

#[derive(Clone, Debug, Default)]
pub struct Carousel {}
