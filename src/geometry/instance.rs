//! Geometry placed in the world, and range queries on it.

use glam::{Affine3A, Vec3};

use super::{Bounds, Field, Nearest, Primitives, SharedGeometry, SplatRun};

#[derive(Clone, Copy, Debug)]
pub struct Instance<'a> {
    pub geometry: &'a SharedGeometry,
    /// Takes the geometry's own coordinates to the world's.
    pub transform: Affine3A,
}

/// A triangle or a point, in world coordinates.
#[derive(Clone, Copy, Debug)]
pub enum Element {
    Triangle([Vec3; 3]),
    Point(Vec3),
}

impl<'a> Instance<'a> {
    pub fn new(geometry: &'a SharedGeometry, transform: Affine3A) -> Self {
        Self { geometry, transform }
    }

    /// Returns a box in the world that holds it, without visiting its vertices.
    pub fn loose_bounds(self) -> Bounds {
        let bounds = self.geometry.bounds();
        if bounds.is_empty() { bounds } else { bounds.transformed(self.transform) }
    }

    /// Returns the greatest factor by which it is enlarged along one of its own axes.
    pub fn scale(self) -> f32 {
        let axes = [self.transform.x_axis, self.transform.y_axis, self.transform.z_axis];
        axes.map(|axis| axis.length()).into_iter().fold(0.0, f32::max)
    }

    /// Visits what lies in the boxes that are `wanted`, and a little more.
    ///
    /// Boxes are in the world, and one that holds a wanted box must be wanted too.
    pub fn query(self, wanted: impl Fn(Bounds) -> bool, visit: impl FnMut(Element)) {
        self.search(|bounds| wanted(bounds).then_some(0.0), visit);
    }

    /// Like [`Self::query`], with boxes ranked as for [`Bvh::search`](super::Bvh::search).
    pub fn search(self, rank: impl Fn(Bounds) -> Option<f32>, mut visit: impl FnMut(Element)) {
        if self.geometry.bounds().is_empty() || rank(self.loose_bounds()).is_none() {
            return;
        }
        let all = self.geometry.in_patch(None);
        let mut visit = |index| self.visit_element(all, index, &mut visit);
        self.geometry.search(&|it| rank(it.transformed(self.transform)), &mut visit);
    }

    /// Returns the normal of the triangle that is nearest to `point`.
    pub fn normal_at(self, point: Vec3) -> Option<Vec3> {
        let nearest = self
            .geometry
            .nearest(self.transform.inverse().transform_point3(point), f32::INFINITY)?;
        let [a, b, c] = self.geometry.as_mesh()?.corners(nearest.primitive);
        self.transform
            .transform_vector3(b - a)
            .cross(self.transform.transform_vector3(c - a))
            .try_normalize()
    }

    /// Returns the value of each field at a point in the world that lies on the geometry.
    pub fn values_at(self, point: Vec3) -> Vec<(&'a Field, f64)> {
        let (geometry, fields) = (self.geometry, self.geometry.fields());
        let point = self.transform.inverse().transform_point3(point);
        let Some(Nearest { primitive, weights, .. }) = geometry.nearest(point, f32::INFINITY)
        else {
            return Vec::new();
        };
        let vertices = geometry.vertices_of(primitive);
        let value = |index| fields.interpolate(index, vertices, weights);
        fields.all().iter().enumerate().map(|(index, field)| (field, value(index))).collect()
    }

    /// Like [`Self::query`], but it takes the coarsest levels of detail that lie within about
    /// `tolerance` of the truth. A large region of a fine mesh then costs little.
    pub fn query_coarsely(
        self,
        wanted: impl Fn(Bounds) -> bool,
        tolerance: f32,
        mut visit: impl FnMut(Element),
    ) {
        if self.geometry.lod().is_none() && self.geometry.point_tree().is_none() {
            return self.query(wanted, visit);
        }
        let allowed = tolerance / self.scale();
        let tolerance =
            |bounds: Bounds| wanted(bounds.transformed(self.transform)).then_some(allowed);
        self.geometry.choose_detail(&tolerance, &mut |detail| {
            let primitives = self.geometry.primitives(detail);
            (0..primitives.count()).for_each(|it| self.visit_element(primitives, it, &mut visit));
        });
    }

    /// Gives a mesh's triangles in world coordinates.
    pub fn triangles(self) -> impl Iterator<Item = [Vec3; 3]> {
        let positions = self.geometry.positions();
        let corner = move |vertex: u32| self.transform.transform_point3(positions[vertex as usize]);
        self.geometry.triangles().iter().map(move |triangle| triangle.map(corner))
    }

    #[inline]
    fn visit_element(self, primitives: Primitives, index: usize, visit: &mut impl FnMut(Element)) {
        let placed = |point: Vec3| self.transform.transform_point3(point);
        match primitives {
            Primitives::Mesh(mesh) => visit(Element::Triangle(mesh.corners(index).map(placed))),
            Primitives::Points(run) | Primitives::Splats(SplatRun { centres: run, .. }) => {
                visit(Element::Point(placed(run.positions[index])))
            }
            Primitives::Surfels(surfels) => {
                let [a, b, c, d] = surfels.corners(index).map(placed);
                visit(Element::Triangle([a, b, c]));
                visit(Element::Triangle([a, c, d]));
            }
        }
    }
}
