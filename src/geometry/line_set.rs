//! Indexed line segments.

use glam::Vec3;

use super::{Bounds, Mesh};

/// Every position is finite, and every index is in range.
#[derive(Clone, Debug, Default)]
pub struct LineSet {
    pub positions: Vec<Vec3>,
    pub segments: Vec<[u32; 2]>,
    /// Vertex colours are sRGB, and their alpha is not used. There is one for each position, or none.
    pub colors: Vec<[u8; 4]>,
    pub bounds: Bounds,
}

impl LineSet {
    pub fn of_polylines<P: IntoIterator<Item = Vec3>>(polylines: impl Iterator<Item = P>) -> Self {
        let (mut positions, mut segments) = (Vec::new(), Vec::new());
        for polyline in polylines {
            let first = positions.len() as u32;
            positions.extend(polyline);
            segments.extend((first + 1..positions.len() as u32).map(|end| [end - 1, end]));
        }
        Self::over(Mesh::new(positions, Vec::new()), segments)
    }

    /// Joins each point to the next.
    pub fn polyline(positions: Vec<Vec3>) -> Self {
        let segments = (1..positions.len() as u32).map(|end| [end - 1, end]).collect();
        Self::over(Mesh::new(positions, Vec::new()), segments)
    }

    /// Makes segments between the vertices of a mesh, in their colours.
    pub fn over(vertices: Mesh, segments: Vec<[u32; 2]>) -> Self {
        let Mesh { positions, colors, bounds, .. } = vertices;
        Self { positions, segments, colors, bounds }
    }

    #[inline]
    pub fn ends(&self, segment: [u32; 2]) -> [Vec3; 2] {
        segment.map(|index| self.positions[index as usize])
    }
}
