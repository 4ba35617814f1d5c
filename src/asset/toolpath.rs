//! What a G-code file holds besides the geometry that shows it.

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Toolpath {
    /// The number of moves that extrude or cut.
    pub moves: usize,
    /// The Z of each layer's top, in the file's coordinates, from the lowest up.
    pub layers: Vec<f64>,
}
