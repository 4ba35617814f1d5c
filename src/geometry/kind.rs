//! The kinds of geometry that the rasterizer draws.

use glam::Vec3;

use super::{Bounds, Fields, Mesh, PointCloud, SplatCloud};

#[derive(Clone, Debug)]
pub enum Geometry {
    Mesh(Mesh),
    Points(PointCloud),
    Splats(SplatCloud),
}

/// Evaluates the body with `it` bound to the mesh or the points. Splats count as their centres.
macro_rules! with_vertices {
    ($geometry:expr, $it:ident => $body:expr) => {
        match $geometry {
            Geometry::Mesh($it) => $body,
            Geometry::Points($it) | Geometry::Splats(SplatCloud { centres: $it, .. }) => $body,
        }
    };
}

impl Geometry {
    /// Formats store a point cloud as vertices without faces, and here it becomes its own kind. Its
    /// points may change their order.
    pub fn from_vertices(mesh: Mesh) -> Self {
        match Self::from_ordered_vertices(mesh) {
            Self::Points(cloud) => Self::Points(cloud.sorted()),
            mesh => mesh,
        }
    }

    /// Keeps the order of the vertices, which a skin needs. A cloud then has no levels of detail.
    pub fn from_ordered_vertices(mesh: Mesh) -> Self {
        if mesh.triangles.is_empty() {
            Self::Points(PointCloud::of_vertices(mesh))
        } else {
            Self::Mesh(mesh)
        }
    }

    #[inline]
    pub fn as_mesh(&self) -> Option<&Mesh> {
        match self {
            Self::Mesh(mesh) => Some(mesh),
            Self::Points(_) | Self::Splats(_) => None,
        }
    }

    /// Returns a cloud's points, or the centres of splats.
    #[inline]
    pub fn as_points(&self) -> Option<&PointCloud> {
        match self {
            Self::Mesh(_) => None,
            Self::Points(cloud) | Self::Splats(SplatCloud { centres: cloud, .. }) => Some(cloud),
        }
    }

    #[inline]
    pub fn positions(&self) -> &[Vec3] {
        with_vertices!(self, it => &it.positions)
    }

    #[inline]
    pub fn normals(&self) -> &[Vec3] {
        with_vertices!(self, it => &it.normals)
    }

    pub fn colors(&self) -> &[[u8; 4]] {
        with_vertices!(self, it => &it.colors)
    }

    #[inline]
    pub fn fields(&self) -> &Fields {
        with_vertices!(self, it => &it.fields)
    }

    pub fn fields_mut(&mut self) -> &mut Fields {
        with_vertices!(self, it => &mut it.fields)
    }

    #[inline]
    pub fn triangles(&self) -> &[[u32; 3]] {
        self.as_mesh().map_or(&[], |mesh| &mesh.triangles)
    }

    #[inline]
    pub fn bounds(&self) -> Bounds {
        with_vertices!(self, it => it.bounds)
    }

    /// Counts a mesh's triangles or a cloud's points.
    #[inline]
    pub fn primitive_count(&self) -> usize {
        self.as_mesh().map_or(self.positions().len(), |mesh| mesh.triangles.len())
    }

    /// Returns the vertices of a triangle, or a point's index three times.
    #[inline]
    pub fn vertices_of(&self, primitive: usize) -> [usize; 3] {
        self.as_mesh()
            .map_or([primitive; 3], |mesh| mesh.triangles[primitive].map(|it| it as usize))
    }

    /// Returns the box around one triangle or point.
    #[inline]
    pub fn bounds_of(&self, primitive: usize) -> Bounds {
        Bounds::of(self.vertices_of(primitive).map(|vertex| self.positions()[vertex]))
    }

    /// Copies the points that are wanted, or the triangles of which most corners are.
    pub fn filtered(&self, is_wanted: impl Fn(usize) -> bool) -> Self {
        let is_kept = |&primitive: &u32| match self {
            Self::Mesh(_) => {
                self.vertices_of(primitive as usize).into_iter().filter(|&it| is_wanted(it)).count()
                    > 1
            }
            _ => is_wanted(primitive as usize),
        };
        let kept: Vec<u32> = (0..self.primitive_count() as u32).filter(is_kept).collect();
        match self {
            Self::Mesh(mesh) => Self::Mesh(mesh.extract(&kept)),
            Self::Points(cloud) => Self::Points(cloud.subset(&kept)),
            Self::Splats(splats) => Self::Splats(splats.subset(&kept)),
        }
    }

    /// Lets `edit` move the positions and the normals, and then updates the bounds.
    pub fn edit_vertices(&mut self, edit: impl FnOnce(&mut [Vec3], &mut [Vec3])) {
        with_vertices!(self, it => {
            edit(&mut it.positions, &mut it.normals);
            it.bounds = Bounds::of(it.positions.iter().copied());
        });
    }
}
