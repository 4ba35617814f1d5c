//! What a mesh is like at one sample: its normal, its colour and its depth.

use glam::{Mat3A, Mat4, Vec2, Vec3, Vec3A, Vec4, vec2};

use super::block::Block;
use super::triangle::Triangle;
use crate::asset::{Material, Shading, Transparency};
use crate::camera::Projection;
use crate::color::Rgb;
use crate::geometry::{Geometry, Mesh, PointCloud};
use crate::render::cull::{DrawCall, Owner};
use crate::render::framebuffer::LANES;
use crate::render::pixel_camera::PixelCamera;
use crate::render::{Emphasis, RenderTarget};
use crate::view::{DrawList, ShadingMode};

/// How many triangles' gradients are remembered; more than one row of samples usually crosses.
const REMEMBERED: usize = 256;
const HIGHLIGHT: Rgb = Rgb::hex(0x40e0e0);
/// Of what has to stand out without colour, on a dark background and on a light one.
const BOLD: [Rgb; 2] = [Rgb::WHITE, Rgb::BLACK];
/// Of what it stands out from, and of a surface under its flaws.
const DIM: [Rgb; 2] = [Rgb::hex(0x808080), Rgb::hex(0xf0f0f0)];

/// A sample that is ready to be lit.
struct Surface {
    /// In the camera's axes, facing the eye, of any length.
    normal: Vec3A,
    /// Linear, with alpha.
    albedo: Vec4,
    shading: Shading,
}

/// A triangle of one colour. Until it is made of unit length, its normal changes evenly across the
/// picture, in perspective too.
#[derive(Clone, Copy, Default)]
struct Gradient {
    /// At `origin`.
    normal: Vec3A,
    per_column: Vec3A,
    per_row: Vec3A,
    albedo: Vec4,
    origin: Vec2,
    id: u32,
    shading: Shading,
}

/// Looks triangles up by id, and remembers those that the next samples will probably want.
pub struct Surfaces<'a> {
    gradients: [Gradient; REMEMBERED],
    list: &'a DrawList,
    target: &'a RenderTarget,
    draws: &'a [DrawCall],
    /// The slopes of the first sample's ray, and their growth from one sample to the next.
    first_ray: Vec2,
    ray_step: Vec2,
    /// The steps, across and down, that span half a line's width.
    half_line: Vec2,
    part: Option<DrawState<'a>>,
    triangle: Triangle,
}

/// What all the triangles of a draw share.
struct DrawState<'a> {
    draw: &'a DrawCall,
    geometry: &'a Geometry,
    material: &'a Material,
    albedo: Vec4,
    normal_to_camera: Mat3A,
    /// Whether that one colour is all there is to it.
    is_plain: bool,
}

impl<'a> Surfaces<'a> {
    pub fn new(
        list: &'a DrawList,
        target: &'a RenderTarget,
        draws: &'a [DrawCall],
        camera: &PixelCamera,
    ) -> Self {
        let (first_ray, ray_step) = camera.ray_slopes();
        let half_line = vec2(0.5, -0.5) / camera.logical_focal();
        Self {
            list,
            target,
            draws,
            first_ray,
            ray_step,
            half_line,
            gradients: [Gradient::default(); _],
            part: None,
            triangle: Triangle::default(),
        }
    }

    /// Fills the lanes that have an id, and returns how many do.
    #[inline(always)]
    pub fn gather(
        &mut self,
        ids: &[u32; LANES],
        column: usize,
        row: usize,
        block: &mut Block,
    ) -> usize {
        let mut count = 0;
        for (lane, &id) in ids.iter().enumerate().filter(|(_, id)| **id != 0) {
            let at = vec2((column + lane) as i32 as f32, row as i32 as f32);
            let known = &self.gradients[id as usize % REMEMBERED];
            let surface = if known.id == id {
                let offset = at - known.origin;
                let normal = known.normal + known.per_column * offset.x + known.per_row * offset.y;
                Surface { normal, albedo: known.albedo, shading: known.shading }
            } else {
                self.look_up(id, at)
            };
            block.normals[lane] = Vec4::from((surface.normal, 0.0)).to_array();
            (block.albedos[lane], block.shadings[lane]) =
                (surface.albedo.to_array(), surface.shading as u32);
            count += 1;
        }
        count
    }

    #[inline(always)]
    fn look_up(&mut self, id: u32, at: Vec2) -> Surface {
        let part = match &mut self.part {
            Some(part) if part.draw.ids.contains(&id) => part,
            stale => stale.insert(DrawState::holding(id, self.draws, self.list, self.target)),
        };
        let mesh = match part.geometry {
            Geometry::Mesh(mesh) => mesh,
            Geometry::Points(cloud) => return part.point(cloud, id),
        };
        if self.triangle.id != id {
            self.triangle = part.triangle(mesh, id, self.list);
        }
        let (triangle, ray) = (&self.triangle, self.first_ray + self.ray_step * at);
        let (areas, [across, down]) = (triangle.areas(ray), triangle.area_slopes(ray));
        let scale = areas.element_sum().recip();
        // Snapping can put a sample just outside its triangle.
        let weights = (areas * scale).max(Vec3A::splat(1e-6));
        let mut surface = Surface {
            normal: triangle.normals * weights,
            albedo: part.albedo,
            shading: part.material.shading,
        };
        if part.is_plain {
            let Surface { normal, albedo, shading } = surface;
            let per_column = triangle.normals * (across * (self.ray_step.x * scale));
            let per_row = triangle.normals * (down * (self.ray_step.y * scale));
            self.gradients[id as usize % REMEMBERED] =
                Gradient { normal, per_column, per_row, albedo, origin: at, id, shading };
            return surface;
        }
        let weights = weights / weights.element_sum();
        match self.list.shading {
            ShadingMode::Shaded | ShadingMode::Flaws => {
                surface.albedo = part.albedo_at(mesh, triangle, weights, ray, self.ray_step)
            }
            ShadingMode::Wireframe => {
                let writer = if self.target.is_on_light() { Rgb::BLACK } else { Rgb::TEXT };
                let color =
                    self.target.background.mix(writer, triangle.edge_coverage(ray, self.half_line));
                (surface.albedo, surface.shading) = (color.linear().extend(1.0), Shading::Glow);
            }
            ShadingMode::Normals => {
                let in_file =
                    self.list.up.upright().inverse() * self.list.view.camera.orientation();
                let color = Rgb::from_channels(
                    (in_file * surface.normal.normalize_or_zero() + 1.0) * 127.5,
                );
                (surface.albedo, surface.shading) = (color.linear().extend(1.0), Shading::Glow);
            }
        }
        surface
    }
}

impl<'a> DrawState<'a> {
    fn holding(id: u32, draws: &'a [DrawCall], list: &'a DrawList, target: &RenderTarget) -> Self {
        let draw = &draws[draws.partition_point(|draw| draw.ids.start <= id) - 1];
        let (geometry, material) = draw.resolve(list);
        // The cofactors turn normals as the inverse transpose does, and exist for a flat scale too.
        let Mat3A { x_axis, y_axis, z_axis } = draw.to_camera.matrix3;
        let size = x_axis.abs().max(y_axis.abs()).max(z_axis.abs()).max_element();
        let [x, y, z] = [x_axis, y_axis, z_axis].map(|axis| axis / size);
        let is_highlighted =
            |object: usize| list.highlight.as_ref() == Some(&list.pose.objects[object].name);
        let light = usize::from(target.is_on_light());
        let by_contrast = target.emphasis == Emphasis::Contrast;
        let bold = by_contrast.then_some(BOLD[light]);
        let has_emphasis = list.section.is_some() || list.highlight.is_some();
        let is_dim = list.shading == ShadingMode::Flaws
            || list.shading == ShadingMode::Shaded && by_contrast && has_emphasis;
        let paint = match draw.owner {
            Owner::Section => bold.or(Some(material.color)),
            Owner::Flaws => Some(material.color),
            Owner::Object(object) if is_highlighted(object) => bold.or(Some(HIGHLIGHT)),
            Owner::Object(_) => is_dim.then_some(DIM[light]),
        };
        Self {
            draw,
            geometry,
            material,
            albedo: paint.unwrap_or(material.color).linear().extend(material.opacity),
            normal_to_camera: Mat3A::from_cols(y.cross(z), z.cross(x), x.cross(y)),
            is_plain: paint.is_some()
                || list.shading == ShadingMode::Shaded
                    && geometry.as_mesh().is_some_and(|mesh| mesh.colors.is_empty())
                    && material.texture.is_none()
                    && material.transparency == Transparency::None,
        }
    }

    #[inline(always)]
    fn triangle(&self, mesh: &Mesh, id: u32, list: &DrawList) -> Triangle {
        let [a, b, c] = mesh.triangles[(id - self.draw.ids.start) as usize];
        let vertices = [a as usize, b as usize, c as usize];
        let (a, b, c) = (
            self.position(mesh, vertices[0]),
            self.position(mesh, vertices[1]),
            self.position(mesh, vertices[2]),
        );
        let Mat3A { x_axis: x, y_axis: y, z_axis: z } = Mat3A::from_cols(a, b, c).transpose();
        let (divisor, towards_eye) = match list.view.camera.projection {
            Projection::Perspective => (-z, -a),
            Projection::Orthographic => (Vec3A::splat(list.view.divisor(0.0)), Vec3A::Z),
        };
        let face = (b - a).cross(c - a);
        let face = face * 1.0_f32.copysign(face.dot(towards_eye)) / face.abs().max_element();
        let normals = Mat3A::from_cols(
            self.normal(&mesh.normals, vertices[0], face),
            self.normal(&mesh.normals, vertices[1], face),
            self.normal(&mesh.normals, vertices[2], face),
        );
        Triangle { id, vertices, x, y, divisor, normals }
    }

    /// A point without a normal faces the key light, and so shows its own colour.
    fn point(&self, cloud: &PointCloud, id: u32) -> Surface {
        let vertex = (id - self.draw.ids.start) as usize;
        let color = match &self.material.height_colors {
            Some(colors) => colors.color_at(cloud.positions[vertex]).linear().extend(1.0),
            None => cloud.colors.get(vertex).map_or(Vec4::ONE, |&color| linear(color)),
        };
        let normal = self.normal(&cloud.normals, vertex, Vec3A::new(-0.3, 0.7, 0.5));
        Surface { normal, albedo: self.albedo * color, shading: self.material.shading }
    }

    #[inline(always)]
    fn position(&self, mesh: &Mesh, vertex: usize) -> Vec3A {
        self.draw.to_camera.transform_point3a(mesh.positions[vertex].into())
    }

    /// Both sides are lit: every normal is turned to the side of `face`, which the eye sees.
    #[inline(always)]
    fn normal(&self, normals: &[Vec3], vertex: usize, face: Vec3A) -> Vec3A {
        let Some(&normal) = normals.get(vertex) else { return face };
        let normal = self.normal_to_camera * Vec3A::from(normal);
        normal * 1.0_f32.copysign(normal.dot(face)) + face * 1e-6
    }

    fn albedo_at(
        &self,
        mesh: &Mesh,
        triangle: &Triangle,
        weights: Vec3A,
        ray: Vec2,
        ray_step: Vec2,
    ) -> Vec4 {
        let mut albedo = self.albedo;
        if !mesh.colors.is_empty() {
            let [a, b, c] = triangle.vertices.map(|vertex| linear(mesh.colors[vertex]));
            albedo *= Mat4::from_cols(a, b, c, Vec4::ZERO) * weights.extend(0.0);
        }
        if let Some(texture) = self.material.texture.as_ref().filter(|_| !mesh.uvs.is_empty()) {
            albedo *= linear(
                (triangle.texel(texture, &mesh.uvs, ray, ray_step) + 0.5)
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
