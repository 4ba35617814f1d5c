//! Leaves out whatever lies outside a box. Points are kept or dropped, and triangles and lines are cut
//! at the box's faces.

use glam::{DAffine3, DVec3, Vec3};

use crate::analysis::Extent;
use crate::asset::{Asset, Content};
use crate::geometry::{Bounds, Geometry, LineSet, Mesh};

/// Crops a model. Whatever deforms is left whole.
pub fn crop(asset: &mut Asset, region: Extent) {
    let mut transforms: Vec<_> =
        asset.nodes.iter().map(|it| it.transform_at(0.0).as_daffine3()).collect();
    asset.apply_parents(DAffine3::from_translation(asset.axes.origin), &mut transforms);
    for index in 0..asset.objects.len() {
        if asset.deformation_of(index).is_some() {
            continue;
        }
        let object = &mut asset.objects[index];
        let cropper = Cropper { region, to_file: transforms[object.node.0] };
        match &mut object.content {
            Content::Geometry { geometry, .. } => {
                let mut cropped = match geometry.as_mesh() {
                    Some(mesh) => Geometry::Mesh(cropper.mesh(mesh)),
                    None => geometry
                        .filtered(|it| region.contains(cropper.place(geometry.positions()[it]))),
                };
                cropped.fields_mut().compact();
                *geometry = cropped.into();
            }
            Content::Line { lines, .. } => *lines = cropper.lines(lines).into(),
            Content::Sprite { .. } | Content::Panel { .. } | Content::Label { .. } => {}
        }
    }
    // Deformations refer to their objects by index.
    if asset.deformations.is_empty() {
        asset.objects.retain(|object| !object.content.positions().is_empty());
    }
    asset.bulk = None;
}

struct Cropper {
    region: Extent,
    to_file: DAffine3,
}

impl Cropper {
    fn place(&self, point: Vec3) -> DVec3 {
        self.to_file.transform_point3(point.as_dvec3())
    }

    /// Clips a triangle by Sutherland and Hodgman's method. Returns the barycentric coordinates of
    /// the corners of what is left.
    fn clip(&self, corners: [Vec3; 3]) -> Vec<DVec3> {
        let [a, b, c] = corners.map(|corner| self.place(corner));
        let mut polygon = DVec3::AXES.to_vec();
        for axis in 0..3 {
            let along = DVec3::new(a[axis], b[axis], c[axis]);
            for depths in [along - self.region.min[axis], self.region.max[axis] - along] {
                let old = std::mem::take(&mut polygon);
                for (&from, &to) in old.iter().zip(old.iter().cycle().skip(1)) {
                    let (start, end) = (from.dot(depths), to.dot(depths));
                    polygon.extend((start >= 0.0).then_some(from));
                    polygon
                        .extend((start * end < 0.0).then(|| from.lerp(to, start / (start - end))));
                }
            }
        }
        polygon
    }

    fn mesh(&self, mesh: &Mesh) -> Mesh {
        let is_inside = |&index: &u32| {
            mesh.corners(index as usize).iter().all(|&it| self.region.contains(self.place(it)))
        };
        let (whole, others): (Vec<u32>, Vec<u32>) =
            (0..mesh.triangles.len() as u32).partition(is_inside);
        let mut cropped = mesh.extract(&whole);
        for triangle in others.into_iter().map(|index| index as usize) {
            let polygon = self.clip(mesh.corners(triangle));
            let first = cropped.positions.len() as u32;
            if polygon.len() >= 3 {
                polygon.iter().for_each(|it| cropped.push_between(mesh, triangle, it.as_vec3()));
                let fan =
                    (first + 2..first + polygon.len() as u32).map(|last| [first, last - 1, last]);
                cropped.triangles.extend(fan);
            }
        }
        Mesh { bounds: Bounds::of(cropped.positions.iter().copied()), ..cropped }
    }

    fn lines(&self, lines: &LineSet) -> LineSet {
        let mut cropped = LineSet::default();
        for &segment in &lines.segments {
            let [from, to] = lines.ends(segment);
            // A segment is a triangle with two corners in one place.
            let shares =
                self.clip([from, to, to]).into_iter().map(|weights| 1.0 - weights.x as f32);
            let [start, end] =
                shares.fold([1.0, 0.0], |[start, end], it| [it.min(start), it.max(end)]);
            if start < end {
                let first = cropped.positions.len() as u32;
                cropped.positions.extend([start, end].map(|share| from.lerp(to, share)));
                cropped
                    .colors
                    .extend(segment.iter().filter_map(|&it| lines.colors.get(it as usize)));
                cropped.segments.push([first, first + 1]);
            }
        }
        LineSet { bounds: Bounds::of(cropped.positions.iter().copied()), ..cropped }
    }
}
