//! Everything that decides the picture, apart from the assets.
//!
//! Keys, the pointer, tools and controllers change nothing but this. It is plain data, so a saved
//! picture, a reload and the `render` command for a view each come down to copying or reading it.

use std::sync::Arc;

use glam::Vec3;
use rustc_hash::FxHashSet;

use crate::analysis::Plane;
use crate::asset::Wrapping;
use crate::asset::rig::PointPose;
use crate::camera::{Camera, View, Viewport};
use crate::choice::choices;
use crate::geometry::Axis;

#[derive(Clone, Debug, Default)]
pub struct ViewState {
    pub camera: Camera,
    pub viewport: Viewport,
    /// Overrides the up axis of a model.
    pub up: Option<Axis>,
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

/// Which parts are shown. It goes by name, and so holds for a newer version of the file. The name
/// of a group stands for all its parts.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct PartFilter {
    pub hidden: FxHashSet<Arc<str>>,
    /// Unless this is empty, no other part is shown.
    pub only: FxHashSet<Arc<str>>,
}

impl PartFilter {
    /// Hides a part or shows it again, and leaves the others of `parts` as they are where it can.
    pub fn toggle(&mut self, part: &PartEntry, parts: &[PartEntry]) {
        if !part.is_hidden {
            self.hidden.insert(Arc::clone(&part.name));
            return;
        }
        for name in part.groups.iter().chain([&part.name]) {
            self.hidden.remove(name);
        }
        if !self.shows(&part.name, &part.groups) {
            self.only.insert(Arc::clone(&part.name));
        }
        // The other members of its groups stay hidden, by their own names.
        for other in parts.iter().filter(|it| it.is_hidden && it.name != part.name) {
            if self.shows(&other.name, &other.groups) && !part.groups.contains(&other.name) {
                self.hidden.insert(Arc::clone(&other.name));
            }
        }
    }

    pub fn shows(&self, name: &str, groups: &[Arc<str>]) -> bool {
        let is_in = |names: &FxHashSet<Arc<str>>| {
            names.contains(name) || groups.iter().any(|group| names.contains(group))
        };
        !is_in(&self.hidden) && (self.only.is_empty() || is_in(&self.only))
    }
}

/// A part is all the meshes, clouds and lines of one name.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct PartEntry {
    pub name: Arc<str>,
    pub groups: Arc<[Arc<str>]>,
    pub is_hidden: bool,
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn showing_one_part_of_a_hidden_group_leaves_the_others_hidden() {
        let parts = ["car wheel", "car door"].map(|name| PartEntry {
            name: name.into(),
            groups: name.split(' ').map(Arc::from).collect(),
            is_hidden: true,
        });
        let mut filter = PartFilter::default();
        filter.hidden.insert("car".into());
        filter.toggle(&parts[0], &parts);
        assert_eq!(parts.map(|part| filter.shows(&part.name, &part.groups)), [true, false]);
    }
}
