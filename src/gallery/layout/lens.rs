//! A lens that shows things at exactly their natural size at one depth.
//!
//! At depth `z` sizes are multiplied by `p = focus * zoom / (focus + z)`. Each solver gives the one
//! value that makes `p = 1`, where art appears character for character.

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Lens {
    pub focus: f32,
    pub zoom: f32,
}

pub fn exact_zoom(focus: f32, depth: f32) -> f32 {
    (focus + depth) / focus
}

/// `None` at a zoom of 1, where no focus will do.
pub fn exact_focus(zoom: f32, depth: f32) -> Option<f32> {
    (zoom != 1.0).then(|| depth / (zoom - 1.0))
}

pub fn exact_depth(focus: f32, zoom: f32) -> f32 {
    focus * (zoom - 1.0)
}

impl Lens {
    /// `p`.
    pub fn scale(self, depth: f32) -> f32 {
        self.zoom / exact_zoom(self.focus, depth)
    }

    /// The depth at which `p` is `scale`.
    pub fn depth_for(self, scale: f32) -> f32 {
        exact_depth(self.focus, self.zoom / scale)
    }

    /// How far the centres of items may spread, for them to fill `area` of the screen.
    pub fn spread(self, area: f32, depth: f32, item_width: f32) -> f32 {
        let scale = self.scale(depth);
        (area - scale * item_width / 2.0) / scale
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const LENS: Lens = Lens { focus: 100.0, zoom: 11.0 };

    #[test]
    fn each_solver_gives_the_natural_size() {
        assert_eq!(exact_zoom(100.0, 1000.0), 11.0);
        assert_eq!(exact_focus(11.0, 1000.0), Some(100.0));
        assert_eq!(exact_depth(100.0, 11.0), 1000.0);
        assert_eq!(LENS.scale(1000.0), 1.0);
    }

    #[test]
    fn a_zoom_of_one_has_no_focus() {
        assert_eq!(exact_focus(1.0, 1000.0), None);
    }

    #[test]
    fn what_is_pushed_back_shrinks_and_spreads_wider() {
        for (found, expected) in [
            (LENS.scale(1300.0) * 1000.0, 785.714),
            (LENS.scale(1300.0) * 100.0, 78.571),
            (LENS.spread(100.0, 1300.0, 0.0), 127.273),
            (LENS.spread(100.0, 1300.0, 40.0), 107.273),
            (LENS.depth_for(11.0 / 14.0), 1300.0),
        ] {
            assert!((found - expected).abs() < 1e-3, "{found} for {expected}");
        }
    }
}
