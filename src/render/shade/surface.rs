//! What a mesh is like at one sample: its normal, its colour and its depth.

use glam::{Mat3A, Mat4, Vec2, Vec3A, Vec4, vec2};

use crate::camera::Projection;
use crate::color::Rgb;
use crate::render::cull::Draw;
use crate::render::samples::Grid;
use crate::render::{Finish, Settings, Shot};
use crate::scene::{Material, Mesh, Shading, Texture, Transparency};

/// A sample that is ready to be lit.
pub struct Surface {
    /// In the camera's axes, facing the eye, of any length.
    pub normal: Vec3A,
    pub depth: f32,
    /// Linear, with alpha.
    pub albedo: Vec4,
    pub shading: Shading,
}

/// Looks triangles up by id. Neighbouring samples mostly share one, so the last is kept.
pub struct Surfaces<'a> {
    shot: &'a Shot<'a>,
    settings: &'a Settings,
    draws: &'a [Draw],
    /// The slopes of the first sample's ray, and their growth from one sample to the next.
    first_ray: Vec2,
    ray_step: Vec2,
    /// The steps, across and down, that span half a line's width.
    half_line: Vec2,
    part: Option<Part<'a>>,
    triangle: Triangle,
}

/// What all the triangles of a draw share.
struct Part<'a> {
    draw: &'a Draw,
    mesh: &'a Mesh,
    material: &'a Material,
    albedo: Vec4,
    normal_to_camera: Mat3A,
    /// Whether the material's own colour is all there is to it.
    is_plain: bool,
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
    pub fn new(shot: &'a Shot, settings: &'a Settings, draws: &'a [Draw], grid: Grid) -> Self {
        let per_cell = vec2(1.0, -1.0) / shot.view.focal;
        let ray_step = per_cell / grid.density.as_vec2();
        let first_ray = ray_step / 2.0 - shot.view.centre() * per_cell;
        let half_line = per_cell * vec2(0.25, 0.125);
        Self {
            shot,
            settings,
            draws,
            first_ray,
            ray_step,
            half_line,
            part: None,
            triangle: Triangle::default(),
        }
    }

    #[inline(always)]
    pub fn at(&mut self, id: u32, column: usize, row: usize) -> Surface {
        let part = match &mut self.part {
            Some(part) if part.draw.ids().contains(&id) => part,
            stale => stale.insert(Part::holding(id, self.draws, self.shot, self.settings)),
        };
        if part.mesh.is_cloud() {
            return part.point(id);
        }
        if self.triangle.id != id {
            self.triangle = part.triangle(id, self.shot);
        }
        let triangle = &self.triangle;
        let ray = self.first_ray + self.ray_step * vec2(column as i32 as f32, row as i32 as f32);
        // Snapping can put a sample just outside its triangle.
        let weights = triangle.weights(ray).max(Vec3A::splat(1e-6));
        let weights = weights / weights.element_sum();
        let mut surface = Surface {
            normal: triangle.normals * weights,
            depth: triangle.depth.dot(weights),
            albedo: part.albedo,
            shading: part.material.shading,
        };
        if part.is_plain {
            return surface;
        }
        match self.settings.finish {
            Finish::Shaded => {
                surface.albedo = part.albedo_at(triangle, weights, ray, self.ray_step)
            }
            Finish::Wireframe => {
                let pen = if self.settings.is_on_light() { Rgb::BLACK } else { Rgb::TEXT };
                let color =
                    self.settings.background.mix(pen, triangle.edge_coverage(ray, self.half_line));
                (surface.albedo, surface.shading) = (color.linear().extend(1.0), Shading::Glow);
            }
            Finish::Normals => {
                let in_file = self.shot.scene.axes.up.upright().inverse()
                    * self.shot.view.camera.orientation();
                let color = Rgb::from_channels(
                    (in_file * surface.normal.normalize_or_zero() + 1.0) * 127.5,
                );
                (surface.albedo, surface.shading) = (color.linear().extend(1.0), Shading::Glow);
            }
        }
        surface
    }
}

impl<'a> Part<'a> {
    fn holding(id: u32, draws: &'a [Draw], shot: &Shot<'a>, settings: &Settings) -> Self {
        let draw = &draws[draws.partition_point(|draw| draw.first_id <= id) - 1];
        let (mesh, material) = draw.surface(shot.scene);
        // The cofactors turn normals as the inverse transpose does, and exist for a flat scale too.
        let Mat3A { x_axis, y_axis, z_axis } = draw.to_camera.matrix3;
        let size = x_axis.abs().max(y_axis.abs()).max(z_axis.abs()).max_element();
        let [x, y, z] = [x_axis, y_axis, z_axis].map(|axis| axis / size);
        Self {
            draw,
            mesh,
            material,
            albedo: material.color.linear().extend(material.opacity),
            normal_to_camera: Mat3A::from_cols(y.cross(z), z.cross(x), x.cross(y)),
            is_plain: settings.finish == Finish::Shaded
                && mesh.colors.is_empty()
                && material.texture.is_none()
                && material.transparency == Transparency::None,
        }
    }

    #[inline(always)]
    fn triangle(&self, id: u32, shot: &Shot) -> Triangle {
        let [a, b, c] = self.mesh.triangles[(id - self.draw.first_id) as usize];
        let vertices = [a as usize, b as usize, c as usize];
        let (a, b, c) =
            (self.position(vertices[0]), self.position(vertices[1]), self.position(vertices[2]));
        let Mat3A { x_axis: x, y_axis: y, z_axis: z } = Mat3A::from_cols(a, b, c).transpose();
        let (divisor, towards_eye) = match shot.view.camera.projection {
            Projection::Perspective => (-z, -a),
            Projection::Orthographic => (Vec3A::splat(shot.view.divisor(0.0)), Vec3A::Z),
        };
        let face = (b - a).cross(c - a);
        let face = face * 1.0_f32.copysign(face.dot(towards_eye)) / face.abs().max_element();
        let normals = Mat3A::from_cols(
            self.normal(vertices[0], face),
            self.normal(vertices[1], face),
            self.normal(vertices[2], face),
        );
        Triangle { id, vertices, x, y, depth: -z, divisor, normals }
    }

    /// A point without a normal faces the key light, and so shows its own colour.
    fn point(&self, id: u32) -> Surface {
        let vertex = (id - self.draw.first_id) as usize;
        let color = self.mesh.colors.get(vertex).map_or(Vec4::ONE, |&color| linear(color));
        let normal = self.normal(vertex, Vec3A::new(-0.3, 0.7, 0.5));
        Surface {
            normal,
            depth: -self.position(vertex).z,
            albedo: self.albedo * color,
            shading: self.material.shading,
        }
    }

    #[inline(always)]
    fn position(&self, vertex: usize) -> Vec3A {
        self.draw.to_camera.transform_point3a(self.mesh.positions[vertex].into())
    }

    /// Both sides are lit: every normal is turned to the side of `face`, which the eye sees.
    #[inline(always)]
    fn normal(&self, vertex: usize, face: Vec3A) -> Vec3A {
        let Some(&normal) = self.mesh.normals.get(vertex) else { return face };
        let normal = self.normal_to_camera * Vec3A::from(normal);
        normal * 1.0_f32.copysign(normal.dot(face)) + face * 1e-6
    }

    fn albedo_at(&self, triangle: &Triangle, weights: Vec3A, ray: Vec2, ray_step: Vec2) -> Vec4 {
        let mut albedo = self.albedo;
        if !self.mesh.colors.is_empty() {
            let [a, b, c] = triangle.vertices.map(|vertex| linear(self.mesh.colors[vertex]));
            albedo *= Mat4::from_cols(a, b, c, Vec4::ZERO) * weights.extend(0.0);
        }
        if let Some(texture) = self.material.texture.as_ref().filter(|_| !self.mesh.uvs.is_empty())
        {
            albedo *= linear(
                (triangle.texel(texture, &self.mesh.uvs, ray, ray_step) + 0.5)
                    .to_array()
                    .map(|channel| channel as u8),
            );
        }
        match self.material.transparency {
            Transparency::Cutout(threshold) => albedo.with_w(f32::from(albedo.w >= threshold)),
            Transparency::None | Transparency::Blend => albedo,
        }
    }
}

fn linear([red, green, blue, alpha]: [u8; 4]) -> Vec4 {
    Rgb([red, green, blue]).linear().extend(f32::from(alpha) / 255.0)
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

    /// 1 on an edge, falling to 0 a little more than `half_line` away.
    fn edge_coverage(&self, ray: Vec2, half_line: Vec2) -> f32 {
        let weights = self.weights(ray);
        let change = |step| (self.weights(ray + step) - weights).abs();
        let distances = weights / change(half_line.with_y(0.0)).max(change(half_line.with_x(0.0)));
        (2.0 - distances.min_element() * 1.3).clamp(0.0, 1.0)
    }
}
