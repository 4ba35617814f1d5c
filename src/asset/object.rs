//! The things that an asset's nodes carry.

use std::sync::Arc;

use glam::{Affine3A, Vec3, Vec3A};

use super::{Art, Material, NodeId, Sprite};
use crate::color::Rgb;
use crate::geometry::{Bounds, LineSet, SharedGeometry};

/// Something to draw, and the node that places it.
#[derive(Clone, Debug)]
pub struct Object {
    pub name: Arc<str>,
    /// Further names by which it is hidden or shown, together with other parts.
    pub groups: Arc<[Arc<str>]>,
    pub node: NodeId,
    pub content: Content,
    /// Whether a walker collides with it.
    pub is_solid: bool,
    /// It shows only where the user asks for it by name.
    pub starts_hidden: bool,
}

impl Object {
    pub fn new(name: impl Into<Arc<str>>, node: NodeId, content: Content) -> Self {
        Self {
            name: name.into(),
            groups: Arc::default(),
            node,
            content,
            is_solid: false,
            starts_hidden: false,
        }
    }
}

#[derive(Clone, Debug)]
pub enum Content {
    /// A mesh or a point cloud.
    Geometry { geometry: SharedGeometry, material: Material },
    /// A billboard: a figure that faces the camera, with its feet at the node.
    Sprite { sprite: Arc<Sprite>, height: f32, color: Option<Rgb> },
    /// Art that lies flat in the node's XY plane, between these corners: top left, top right, bottom
    /// left and bottom right.
    Panel { art: Arc<Art>, corners: [Vec3; 4], color: Option<Rgb> },
    /// Text centred on the node, the same size at any distance.
    Label { text: Arc<Art>, color: Option<Rgb> },
    /// Thin lines. Their vertex colours multiply `color`.
    Line { lines: Arc<LineSet>, color: Rgb, role: LineRole },
}

/// Where lines come from, which decides how they are treated.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LineRole {
    /// The geometry of a model's file, which is kept visible whatever its colour and size.
    Model,
    /// A line that a scene or a program placed, which is drawn exactly as it was given.
    Authored,
}

impl Content {
    pub fn model_lines(lines: impl Into<Arc<LineSet>>, color: Rgb) -> Self {
        Self::Line { lines: lines.into(), color, role: LineRole::Model }
    }

    pub fn polyline(points: Vec<Vec3>, color: Rgb) -> Self {
        Self::Line { lines: Arc::new(LineSet::polyline(points)), color, role: LineRole::Authored }
    }

    pub fn lines(&self) -> Option<&Arc<LineSet>> {
        match self {
            Self::Line { lines, .. } => Some(lines),
            _ => None,
        }
    }

    #[inline]
    pub fn geometry(&self) -> Option<&SharedGeometry> {
        match self {
            Self::Geometry { geometry, .. } => Some(geometry),
            _ => None,
        }
    }

    /// Returns its vertices in its node's space.
    pub fn positions(&self) -> &[Vec3] {
        match self {
            Self::Geometry { geometry, .. } => geometry.positions(),
            Self::Line { lines, .. } => &lines.positions,
            Self::Panel { corners, .. } => corners,
            Self::Sprite { .. } | Self::Label { .. } => &[Vec3::ZERO],
        }
    }

    pub fn triangle_count(&self) -> usize {
        self.geometry().map_or(0, |geometry| geometry.triangles().len())
    }

    /// Gives the transformed vertices. A sprite or a label has one, at its node.
    pub fn vertices(&self, transform: Affine3A) -> impl Iterator<Item = Vec3> + Clone {
        let positions = self.positions();
        positions.iter().map(move |&position| transform.transform_point3(position))
    }

    /// Returns the top of a sprite.
    pub fn head(&self, transform: Affine3A) -> Option<Vec3> {
        let Self::Sprite { height, .. } = self else { return None };
        Some(Vec3::from(transform.translation) + Vec3::Y * height)
    }

    /// Returns the tight box around [`Self::vertices`].
    pub fn bounds(&self, transform: Affine3A) -> Bounds {
        let is_axis =
            |axis: Vec3A| axis.abs().element_sum() <= axis.abs().max_element() * (1.0 + 1e-6);
        let keeps_axes =
            [transform.x_axis, transform.y_axis, transform.z_axis].into_iter().all(is_axis);
        let own = self.geometry().map(|geometry| geometry.bounds());
        match own.or(self.lines().map(|lines| lines.bounds)) {
            // The geometry's own box is then tight too, which spares a pass over its vertices.
            Some(bounds) if keeps_axes && !bounds.is_empty() => bounds.transformed(transform),
            _ => Bounds::of(self.vertices(transform)),
        }
    }
}
