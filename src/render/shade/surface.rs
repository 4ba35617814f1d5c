//! What a triangle is like at one sample: its normal, its colour and its depth.

use glam::{Mat3A, Vec2, Vec3A, Vec4, vec2};

use crate::camera::Projection;
use crate::color::Rgb;
use crate::render::Shot;
use crate::render::cull::Draw;
use crate::render::samples::Grid;
use crate::scene::{Material, Mesh, Shading, Texture};

/// A sample that is ready to be lit.
pub struct Surface {
    /// In the camera's axes, facing the eye, of any length.
    pub normal: Vec3A,
    pub depth: f32,
    /// Linear.
    pub albedo: Vec3A,
    pub shading: Shading,
}

/// Looks triangles up by id. Neighbouring samples mostly share one, so the last is kept.
pub struct Surfaces<'a> {
    shot: &'a Shot<'a>,
    draws: &'a [Draw],
    /// The slopes of the first sample's ray, and their growth from one sample to the next.
    first_ray: Vec2,
    ray_step: Vec2,
    part: Option<Part<'a>>,
    triangle: Triangle,
}

/// What all the triangles of a draw share.
struct Part<'a> {
    draw: &'a Draw,
    mesh: &'a Mesh,
    material: &'a Material,
    albedo: Vec3A,
    normal_to_camera: Mat3A,
}

/// Each vector has a lane for each corner.
#[derive(Default)]
struct Triangle {
    id: u32,
    vertices: [usize; 3],
    x: Vec3A,
    y: Vec3A,
    depth: Vec3A,
    /// What perspective divides `x` and `y` by.
    divisor: Vec3A,
    /// A column for each corner.
    normals: Mat3A,
}

impl<'a> Surfaces<'a> {
    pub fn new(shot: &'a Shot, draws: &'a [Draw], grid: Grid) -> Self {
        let per_cell = vec2(1.0, -1.0) / shot.view.focal;
        let ray_step = per_cell / grid.density.as_vec2();
        let first_ray = ray_step / 2.0 - shot.view.centre() * per_cell;
        Self { shot, draws, first_ray, ray_step, part: None, triangle: Triangle::default() }
    }

    #[inline(always)]
    pub fn at(&mut self, id: u32, column: usize, row: usize) -> Surface {
        let part = match &mut self.part {
            Some(part)
                if (id.wrapping_sub(part.draw.first_id) as usize) < part.mesh.triangles.len() =>
            {
                part
            }
            stale => stale.insert(Part::holding(id, self.draws, self.shot)),
        };
        if self.triangle.id != id {
            self.triangle = part.triangle(id, self.shot);
        }
        let triangle = &self.triangle;
        let ray = self.first_ray + self.ray_step * vec2(column as i32 as f32, row as i32 as f32);
        // Snapping can put a sample just outside its triangle.
        let weights = triangle.weights(ray).max(Vec3A::splat(1e-6));
        let weights = weights / weights.element_sum();

        let mut albedo = part.albedo;
        if !part.mesh.colors.is_empty() {
            let colors = triangle.vertices.map(|vertex| part.mesh.colors[vertex]);
            let [a, b, c] = colors.map(|[red, green, blue, _]| Rgb([red, green, blue]).linear());
            albedo *= Mat3A::from_cols(a, b, c) * weights;
        }
        if let Some(texture) = &part.material.texture
            && !part.mesh.uvs.is_empty()
        {
            let texel = triangle.texel(texture, &part.mesh.uvs, ray, self.ray_step);
            albedo *= Rgb::from_channels(Vec3A::from_vec4(texel)).linear();
        }
        Surface {
            normal: triangle.normals * weights,
            depth: triangle.depth.dot(weights),
            albedo,
            shading: part.material.shading,
        }
    }
}

impl<'a> Part<'a> {
    fn holding(id: u32, draws: &'a [Draw], shot: &Shot<'a>) -> Self {
        let draw = &draws[draws.partition_point(|draw| draw.first_id <= id) - 1];
        let (mesh, material) = draw.surface(shot.scene);
        // The cofactors turn normals as the inverse transpose does, and exist for a flat scale too.
        let Mat3A { x_axis, y_axis, z_axis } = draw.to_camera.matrix3;
        let size = x_axis.abs().max(y_axis.abs()).max(z_axis.abs()).max_element();
        let [x, y, z] = [x_axis, y_axis, z_axis].map(|axis| axis / size);
        let normal_to_camera = Mat3A::from_cols(y.cross(z), z.cross(x), x.cross(y));
        Self { draw, mesh, material, albedo: material.color.linear(), normal_to_camera }
    }

    #[inline(always)]
    fn triangle(&self, id: u32, shot: &Shot) -> Triangle {
        let [a, b, c] = self.mesh.triangles[(id - self.draw.first_id) as usize];
        let vertices = [a as usize, b as usize, c as usize];
        let corner = |index: usize| {
            self.draw.to_camera.transform_point3a(self.mesh.positions[vertices[index]].into())
        };
        let (a, b, c) = (corner(0), corner(1), corner(2));
        let Mat3A { x_axis: x, y_axis: y, z_axis: z } = Mat3A::from_cols(a, b, c).transpose();
        let (divisor, towards_eye) = match shot.view.camera.projection {
            Projection::Perspective => (-z, -a),
            Projection::Orthographic => (Vec3A::splat(shot.view.divisor(0.0)), Vec3A::Z),
        };

        // Both sides are lit: every normal is turned to the side of the face that the eye sees.
        let face = (b - a).cross(c - a);
        let face = face * 1.0_f32.copysign(face.dot(towards_eye)) / face.abs().max_element();
        let normal = |index: usize| match self.mesh.normals.get(vertices[index]) {
            Some(&normal) => {
                let normal = self.normal_to_camera * Vec3A::from(normal);
                normal * 1.0_f32.copysign(normal.dot(face)) + face * 1e-6
            }
            None => face,
        };
        let normals = Mat3A::from_cols(normal(0), normal(1), normal(2));
        Triangle { id, vertices, x, y, depth: -z, divisor, normals }
    }
}

impl Triangle {
    /// The share of each corner in the point that a ray meets, correct in perspective.
    ///
    /// Sheared so that the ray becomes the Z axis, each corner's weight is the area that the other
    /// two span with the origin.
    #[inline(always)]
    fn weights(&self, ray: Vec2) -> Vec3A {
        let areas = (self.x - self.divisor * ray.x).cross(self.y - self.divisor * ray.y);
        areas / areas.element_sum()
    }

    fn texel(&self, texture: &Texture, uvs: &[Vec2], ray: Vec2, step: Vec2) -> Vec4 {
        let [a, b, c] = self.vertices.map(|vertex| uvs[vertex]);
        let uv_along = |ray| {
            let weights = self.weights(ray);
            a * weights.x + b * weights.y + c * weights.z
        };
        let uv = uv_along(ray);
        let stretch = |step| ((uv_along(ray + step) - uv) * texture.size()).length_squared();
        texture.sample(uv, stretch(step.with_y(0.0)).max(stretch(step.with_x(0.0))).sqrt())
    }
}
