//! The kinds of geometry that the rasterizer draws.

use glam::Vec3;

use super::point_cloud::spacing;
use super::{Bounds, Mesh, PointCloud};

#[derive(Clone, Debug)]
pub enum Geometry {
    Mesh(Mesh),
    Points(PointCloud),
}

impl Geometry {
    /// Formats store a point cloud as vertices without faces, and here it becomes its own kind.
    pub fn from_vertices(mesh: Mesh) -> Self {
        if !mesh.triangles.is_empty() {
            return Self::Mesh(mesh);
        }
        let Mesh { positions, normals, colors, bounds, .. } = mesh;
        Self::Points(PointCloud {
            spacing: spacing(&positions),
            positions,
            normals,
            colors,
            bounds,
        })
    }

    #[inline]
    pub fn as_mesh(&self) -> Option<&Mesh> {
        match self {
            Self::Mesh(mesh) => Some(mesh),
            Self::Points(_) => None,
        }
    }

    #[inline]
    pub fn as_points(&self) -> Option<&PointCloud> {
        match self {
            Self::Mesh(_) => None,
            Self::Points(cloud) => Some(cloud),
        }
    }

    #[inline]
    pub fn positions(&self) -> &[Vec3] {
        match self {
            Self::Mesh(Mesh { positions, .. }) | Self::Points(PointCloud { positions, .. }) => {
                positions
            }
        }
    }

    #[inline]
    pub fn normals(&self) -> &[Vec3] {
        match self {
            Self::Mesh(Mesh { normals, .. }) | Self::Points(PointCloud { normals, .. }) => normals,
        }
    }

    #[inline]
    pub fn triangles(&self) -> &[[u32; 3]] {
        self.as_mesh().map_or(&[], |mesh| &mesh.triangles)
    }

    #[inline]
    pub fn bounds(&self) -> Bounds {
        match self {
            Self::Mesh(Mesh { bounds, .. }) | Self::Points(PointCloud { bounds, .. }) => *bounds,
        }
    }

    /// Counts a mesh's triangles or a cloud's points.
    #[inline]
    pub fn primitive_count(&self) -> usize {
        match self {
            Self::Mesh(mesh) => mesh.triangles.len(),
            Self::Points(cloud) => cloud.positions.len(),
        }
    }

    /// Returns the box around one triangle or point.
    #[inline]
    pub fn bounds_of(&self, primitive: usize) -> Bounds {
        match self {
            Self::Mesh(mesh) => {
                Bounds::of(mesh.triangles[primitive].map(|vertex| mesh.positions[vertex as usize]))
            }
            Self::Points(cloud) => Bounds::of([cloud.positions[primitive]]),
        }
    }

    /// Returns a triangle's centroid, or a point.
    #[inline]
    pub fn centre_of(&self, primitive: usize) -> Vec3 {
        match self {
            Self::Mesh(mesh) => {
                let [a, b, c] = mesh.triangles[primitive].map(|it| mesh.positions[it as usize]);
                (a + b + c) * (1.0 / 3.0)
            }
            Self::Points(cloud) => cloud.positions[primitive],
        }
    }

    /// Lets `edit` move the positions and the normals, and then updates the bounds.
    pub fn edit_vertices(&mut self, edit: impl FnOnce(&mut [Vec3], &mut [Vec3])) {
        let (Self::Mesh(Mesh { positions, normals, bounds, .. })
        | Self::Points(PointCloud { positions, normals, bounds, .. })) = self;
        edit(positions, normals);
        *bounds = Bounds::of(positions.iter().copied());
    }
}
