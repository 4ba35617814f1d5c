//! Everything that decides the picture, apart from the assets.
//!
//! Keys, the pointer, tools and controllers change nothing but this. It is plain data, so a saved
//! picture, a reload and the `render` command for a view each come down to copying or reading it.

use std::sync::Arc;

use glam::Vec3;

use super::{Coloring, PartFilter};
use crate::analysis::Plane;
use crate::asset::Wrapping;
use crate::asset::rig::PointPose;
use crate::camera::{Camera, View, Viewport};
use crate::choice::choices;
use crate::geometry::Up;

#[derive(Clone, Debug, Default)]
pub struct ViewState {
    pub camera: Camera,
    pub viewport: Viewport,
    /// Overrides the up axis of a model.
    pub up: Option<Up>,
    /// The seconds into the assets' own animation.
    pub time: f64,
    /// The pose of each rig. A rig without one stands as its file says.
    pub rigs: Vec<Vec<PointPose>>,
    /// The filter is shared, so that the evaluator can tell cheaply that it has not changed.
    pub parts: Arc<PartFilter>,
    /// The name of a part that is drawn to stand out from the others.
    pub highlight: Option<Arc<str>>,
    pub selection: Option<Selection>,
    pub clip_plane: Option<Plane>,
    pub shading: ShadingMode,
    pub coloring: Coloring,
    /// Multiplies the size at which points are drawn.
    pub point_size: Option<f32>,
    /// Whether only the content is shown, on black, without guides or markers.
    pub is_plain: bool,
    /// Overrides how a panorama or a photo is bent round the viewer.
    pub wrapping: Option<Wrapping>,
    pub carousel: CarouselPosition,
}

impl ViewState {
    pub fn view(&self) -> View {
        View::new(self.camera, self.viewport)
    }

    pub fn position_of(&self, point: PointId) -> Vec3 {
        self.rigs[point.rig][point.point].position
    }

    pub fn shows_flaws(&self) -> bool {
        self.shading == ShadingMode::Flaws
    }
}

choices! {
    /// What a mesh's surface shows.
    #[derive(Default)]
    pub enum ShadingMode {
        #[default]
        Shaded = "shaded",
        /// The edges of the triangles that can be seen.
        Wireframe = "wireframe",
        /// The way it faces, with the file's x, y and z as red, green and blue.
        Normals = "normals",
        /// A dim surface under its open and non-manifold edges and its flipped faces.
        Flaws = "flaws",
    }
}

/// What Tab or a click has selected.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Selection {
    Hotspot(usize),
    RigPoint(PointId),
}

/// The indices of a rig and of one of its points.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct PointId {
    pub rig: usize,
    pub point: usize,
}

/// How far a carousel has turned.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct CarouselPosition {
    pub selected: usize,
    /// How many places right of the centre the selected item still is.
    pub offset: f32,
}
