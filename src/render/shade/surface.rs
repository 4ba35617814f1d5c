//! Attribute interpolation: from the id at a pixel to its normal and albedo.
//!
//! The visibility buffer holds only ids, so barycentric coordinates are recomputed from each
//! pixel's ray. That is exact in perspective, and also for a triangle that was clipped. Most models
//! are of one colour, and their triangles' normal gradients are cached for the pixels that follow.

use fearless_simd::{f32x8, prelude::*};
use glam::{Mat3A, Mat4, Vec2, Vec3, Vec3A, Vec4, vec2};

use super::lanes::{Vec3x8, select, splat, transpose};
use crate::asset::{Emission, Material, Shading, Texture, Transparency, linear};
use crate::camera::Projection;
use crate::color::Rgb;
use crate::geometry::{Geometry, Mesh, PointCloud, Primitives, SurfelLevel};
use crate::render::draw_call::{DrawCall, Owner};
use crate::render::framebuffer::LANES;
use crate::render::pixel_camera::PixelCamera;
use crate::render::{Emphasis, RenderTarget};
use crate::view::{DrawList, ShadingMode};

/// The gradient cache has this many entries, which is more triangles than one row of pixels usually
/// crosses.
const CACHE_SIZE: usize = 256;
/// Ids that agree but for so many low bits share an entry of the cache of draw calls.
const CALL_BLOCK_BITS: u32 = 8;
pub const HIGHLIGHT: Rgb = Rgb::hex(0x40e0e0);
/// The colours of what has to stand out without hue, on a dark background and on a light one.
const BOLD: [Rgb; 2] = [Rgb::WHITE, Rgb::BLACK];
/// The colours of dimmed surfaces, on a dark background and on a light one.
const DIM: [Rgb; 2] = [Rgb::hex(0x808080), Rgb::hex(0xf0f0f0)];

/// The attributes of one pixel, ready to be lit.
struct Attributes {
    /// The normal is in camera space, faces the eye, and has any length.
    normal: Vec3A,
    /// The albedo is in linear colour, with alpha.
    albedo: Vec4,
    shading: Shading,
}

/// The cached shading inputs of a triangle of one colour. Its unnormalized normal is linear in
/// screen space, in perspective too.
#[derive(Clone, Copy, Default)]
struct Gradient {
    /// The normal at the pixel `origin`.
    normal: Vec3A,
    per_column: Vec3A,
    per_row: Vec3A,
    albedo: Vec4,
    origin: Vec2,
    id: u32,
    shading: Shading,
}

/// Looks triangles up by id, and caches those that the next pixels will probably need.
pub struct SurfaceCache<'a> {
    gradients: [Gradient; CACHE_SIZE],
    /// Among small parts or leaves, nearly every pixel belongs to another call than its neighbour.
    recent_calls: [Option<(&'a DrawCall, Primitives<'a>)>; CACHE_SIZE],
    list: &'a DrawList,
    target: &'a RenderTarget,
    calls: &'a [DrawCall],
    /// The slopes of the first pixel's ray.
    first_ray: Vec2,
    /// The change of a ray's slopes from one pixel to the next.
    ray_step: Vec2,
    /// The changes of slope, across and down, that span half a wireframe line's width.
    half_line: Vec2,
    state: Option<DrawState<'a>>,
    triangle: ShadingTriangle,
}

/// What all the triangles of a draw call share.
struct DrawState<'a> {
    call: &'a DrawCall,
    primitives: Primitives<'a>,
    material: &'a Material,
    albedo: Vec4,
    normal_to_camera: Mat3A,
    /// The material's emission, unless another colour is shown in place of the material.
    emission: Option<&'a Emission>,
    /// Whether `albedo` is shown in place of the material and the shading mode.
    is_overridden: bool,
    /// Whether `albedo` is all that the material shows, so that gradients can be cached.
    is_plain: bool,
}

impl<'a> SurfaceCache<'a> {
    pub fn new(
        list: &'a DrawList,
        target: &'a RenderTarget,
        calls: &'a [DrawCall],
        camera: &PixelCamera,
    ) -> Self {
        let (first_ray, ray_step) = camera.ray_slopes();
        let half_line = vec2(0.5, -0.5) / camera.logical_focal();
        Self {
            list,
            target,
            calls,
            first_ray,
            ray_step,
            half_line,
            gradients: [Gradient::default(); _],
            recent_calls: [None; _],
            state: None,
            triangle: ShadingTriangle::default(),
        }
    }

    /// Fills the lanes that have an id, and returns how many do.
    #[inline(always)]
    pub fn gather(
        &mut self,
        ids: &[u32; LANES],
        column: usize,
        row: usize,
        packet: &mut SurfacePacket,
    ) -> usize {
        let mut count = 0;
        packet.emissions = None;
        for (lane, &id) in ids.iter().enumerate() {
            if id == 0 {
                continue;
            }
            let at = vec2((column + lane) as i32 as f32, row as i32 as f32);
            let cached = &self.gradients[id as usize % CACHE_SIZE];
            let surface = if cached.id == id {
                let offset = at - cached.origin;
                let normal =
                    cached.normal + cached.per_column * offset.x + cached.per_row * offset.y;
                Attributes { normal, albedo: cached.albedo, shading: cached.shading }
            } else {
                let surface = self.look_up(id, at);
                if let Some(emission) = self.emission_at(at) {
                    packet.emissions.get_or_insert_default()[lane] = emission.to_array();
                }
                surface
            };
            packet.normals[lane] = Vec4::from((surface.normal, 0.0)).to_array();
            packet.albedos[lane] = surface.albedo.to_array();
            packet.shadings[lane] = surface.shading as u32;
            count += 1;
        }
        count
    }

    /// Returns the light given off by the triangle that was looked up last, in linear colour.
    #[inline(always)]
    fn emission_at(&self, at: Vec2) -> Option<Vec4> {
        let state = self.state.as_ref()?;
        let emission = state.emission?;
        let Primitives::Geometry(Geometry::Mesh(mesh)) = state.primitives else { return None };
        let color = emission.color.linear().extend(0.0);
        let Some(texture) = &emission.texture else { return Some(color) };
        let ray = self.first_ray + self.ray_step * at;
        (!mesh.uvs.is_empty())
            .then(|| color * self.triangle.texel(texture, &mesh.uvs, ray, self.ray_step))
    }

    #[inline(always)]
    fn look_up(&mut self, id: u32, at: Vec2) -> Attributes {
        let state = match &mut self.state {
            Some(state) if state.call.ids.contains(&id) => state,
            stale => {
                let recent = &mut self.recent_calls[(id >> CALL_BLOCK_BITS) as usize % CACHE_SIZE];
                let (call, primitives) = match recent {
                    Some(known) if known.0.ids.contains(&id) => *known,
                    _ => {
                        let index = self.calls.partition_point(|it| it.ids.start <= id) - 1;
                        let call = &self.calls[index];
                        *recent.insert((call, call.resolve(self.list).0))
                    }
                };
                match stale {
                    // Clusters of one owner differ only in their primitives.
                    Some(state) if state.call.owner == call.owner => {
                        state.call = call;
                        state.primitives = primitives;
                        state
                    }
                    other => other.insert(DrawState::new(call, self.list, self.target)),
                }
            }
        };
        let ray = self.first_ray + self.ray_step * at;
        let mesh = match &state.primitives {
            Primitives::Geometry(Geometry::Mesh(mesh)) => mesh,
            Primitives::Geometry(Geometry::Points(cloud)) => return state.point(cloud, id),
            Primitives::Surfels(surfels) => {
                let surface = state.surfel(surfels, id, ray, self.list);
                if state.is_overridden {
                    return surface;
                }
                return as_diagram(surface, || 1.0, self.list, self.target);
            }
        };
        if self.triangle.id != id {
            self.triangle = state.triangle(mesh, id, self.list);
        }
        let triangle = &self.triangle;
        let areas = triangle.areas(ray);
        let [across, down] = triangle.area_slopes(ray);
        let scale = areas.element_sum().recip();
        // Snapping to subpixels can put a pixel centre just outside its triangle.
        let weights = (areas * scale).max(Vec3A::splat(1e-6));
        let mut surface = Attributes {
            normal: triangle.normals * weights,
            albedo: state.albedo,
            shading: state.material.shading,
        };
        if state.is_overridden || state.is_plain && mesh.colors.is_empty() {
            let Attributes { normal, albedo, shading } = surface;
            let per_column = triangle.normals * (across * (self.ray_step.x * scale));
            let per_row = triangle.normals * (down * (self.ray_step.y * scale));
            self.gradients[id as usize % CACHE_SIZE] =
                Gradient { normal, per_column, per_row, albedo, origin: at, id, shading };
            return surface;
        }
        let weights = weights / weights.element_sum();
        if self.list.shading == ShadingMode::Shaded {
            surface.albedo = state.albedo_at(mesh, triangle, weights, ray, self.ray_step);
        }
        as_diagram(surface, || triangle.edge_coverage(ray, self.half_line), self.list, self.target)
    }
}

/// Replaces a surface by its edges or its normal, in the shading modes that show those.
#[inline(always)]
fn as_diagram(
    surface: Attributes,
    edge_coverage: impl FnOnce() -> f32,
    list: &DrawList,
    target: &RenderTarget,
) -> Attributes {
    let color = match list.shading {
        ShadingMode::Shaded | ShadingMode::Flaws => return surface,
        ShadingMode::Wireframe => {
            let line_color = if target.is_on_light() { Rgb::BLACK } else { Rgb::TEXT };
            target.background.mix(line_color, edge_coverage())
        }
        ShadingMode::Normals => {
            let in_file = list.up.upright().inverse() * list.view.camera.orientation();
            Rgb::from_channels((in_file * surface.normal.normalize_or_zero() + 1.0) * 127.5)
        }
    };
    Attributes { albedo: color.linear().extend(1.0), shading: Shading::Glow, ..surface }
}

impl<'a> DrawState<'a> {
    fn new(call: &'a DrawCall, list: &'a DrawList, target: &RenderTarget) -> Self {
        let (primitives, material) = call.resolve(list);
        // The cofactors turn normals as the inverse transpose does, and exist for a flat scale too.
        let Mat3A { x_axis, y_axis, z_axis } = call.to_camera.matrix3;
        let size = x_axis.abs().max(y_axis.abs()).max(z_axis.abs()).max_element();
        let [x, y, z] = [x_axis, y_axis, z_axis].map(|axis| axis / size);
        let is_highlighted =
            |object: usize| list.highlight.as_ref() == Some(&list.pose.objects[object].name);
        let light = usize::from(target.is_on_light());
        let bold = (target.emphasis == Emphasis::Contrast).then_some(BOLD[light]);
        let is_photo = material.shading == Shading::Glow && material.texture.is_some();
        let override_color = match call.owner {
            Owner::Section => bold.or(Some(material.color)),
            Owner::Flaws => Some(material.color),
            Owner::Object(object) if is_highlighted(object) => bold.or(Some(HIGHLIGHT)),
            // A photo is all texture, and would become a blank sheet.
            Owner::Object(_) if is_photo && list.shading == ShadingMode::Shaded => None,
            Owner::Object(_) | Owner::Merged => target.dims(list).then_some(DIM[light]),
        };
        let shows_material = override_color.is_none() && list.shading == ShadingMode::Shaded;
        Self {
            call,
            emission: material.emission.as_ref().filter(|_| shows_material),
            primitives,
            material,
            albedo: override_color.unwrap_or(material.color).linear().extend(material.opacity),
            normal_to_camera: Mat3A::from_cols(y.cross(z), z.cross(x), x.cross(y)),
            is_overridden: override_color.is_some(),
            is_plain: shows_material
                && material.texture.is_none()
                && material.emission.is_none()
                && material.transparency == Transparency::None,
        }
    }

    #[inline(always)]
    fn triangle(&self, mesh: &Mesh, id: u32, list: &DrawList) -> ShadingTriangle {
        let [a, b, c] = mesh.triangles[(id - self.call.ids.start) as usize];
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
        ShadingTriangle { id, vertices, x, y, divisor, normals }
    }

    /// A point without a normal faces the key light, and so shows its own colour.
    fn point(&self, cloud: &PointCloud, id: u32) -> Attributes {
        let vertex = (id - self.call.ids.start) as usize;
        let color = match &self.material.height_colors {
            Some(colors) => colors.color_at(cloud.positions[vertex]).linear().extend(1.0),
            None => cloud.colors.get(vertex).map_or(Vec4::ONE, |&color| linear(color)),
        };
        let normal = self.normal(&cloud.normals, vertex, Vec3A::new(-0.3, 0.7, 0.5));
        Attributes { normal, albedo: self.albedo * color, shading: self.material.shading }
    }

    #[inline(always)]
    fn surfel(&self, surfels: &SurfelLevel, id: u32, ray: Vec2, list: &DrawList) -> Attributes {
        let index = (id - self.call.ids.start) as usize;
        let towards_eye = match list.view.camera.projection {
            Projection::Perspective => Vec3A::new(-ray.x, -ray.y, 1.0),
            Projection::Orthographic => Vec3A::Z,
        };
        let normal = self.normal_to_camera * surfels.normals[index].unpack();
        let color = surfels.colors.get(index).filter(|_| !self.is_overridden);
        Attributes {
            normal: normal * 1.0_f32.copysign(normal.dot(towards_eye)),
            albedo: color.map_or(self.albedo, |&color| self.albedo * linear(color)),
            shading: self.material.shading,
        }
    }

    #[inline(always)]
    fn position(&self, mesh: &Mesh, vertex: usize) -> Vec3A {
        self.call.to_camera.transform_point3a(mesh.positions[vertex].into())
    }

    /// Returns a vertex's normal for two-sided lighting: flipped to the side of `face`, which the
    /// eye sees.
    #[inline(always)]
    fn normal(&self, normals: &[Vec3], vertex: usize, face: Vec3A) -> Vec3A {
        let Some(&normal) = normals.get(vertex) else { return face };
        let normal = self.normal_to_camera * Vec3A::from(normal);
        normal * 1.0_f32.copysign(normal.dot(face)) + face * 1e-6
    }

    fn albedo_at(
        &self,
        mesh: &Mesh,
        triangle: &ShadingTriangle,
        weights: Vec3A,
        ray: Vec2,
        ray_step: Vec2,
    ) -> Vec4 {
        let mut albedo = self.albedo;
        if !mesh.colors.is_empty() {
            let [a, b, c] = triangle.vertices.map(|vertex| linear(mesh.colors[vertex]));
            albedo *= Mat4::from_cols(a, b, c, Vec4::ZERO) * weights.extend(0.0);
        }
        if let Some(texture) = &self.material.texture
            && !mesh.uvs.is_empty()
        {
            albedo *= triangle.texel(texture, &mesh.uvs, ray, ray_step);
        }
        albedo
    }
}

/// A triangle in camera space, set up to give barycentric coordinates. Each vector has one
/// component for each vertex.
#[derive(Default)]
pub struct ShadingTriangle {
    pub id: u32,
    pub vertices: [usize; 3],
    pub x: Vec3A,
    pub y: Vec3A,
    /// The `w` that perspective divides `x` and `y` by.
    pub divisor: Vec3A,
    /// Each column is the normal of one vertex.
    pub normals: Mat3A,
}

impl ShadingTriangle {
    /// Returns unnormalized barycentric coordinates. With space sheared so that the ray is the Z
    /// axis, each is the area that the opposite edge spans with the origin.
    #[inline(always)]
    pub fn areas(&self, ray: Vec2) -> Vec3A {
        (self.x - self.divisor * ray.x).cross(self.y - self.divisor * ray.y)
    }

    /// Returns the derivatives of [`Self::areas`] by the ray's slope to the right, and upwards.
    #[inline(always)]
    pub fn area_slopes(&self, ray: Vec2) -> [Vec3A; 2] {
        [
            (self.y - self.divisor * ray.y).cross(self.divisor),
            self.divisor.cross(self.x - self.divisor * ray.x),
        ]
    }

    /// Returns the perspective-correct barycentric coordinates of the point that a ray hits.
    #[inline]
    fn barycentric(&self, ray: Vec2) -> Vec3A {
        let areas = self.areas(ray);
        areas / areas.element_sum()
    }

    /// Samples a texture, in linear colour. The texture coordinates of the neighbouring pixels choose the mipmap
    /// level.
    #[inline]
    pub fn texel(&self, texture: &Texture, uvs: &[Vec2], ray: Vec2, step: Vec2) -> Vec4 {
        let [a, b, c] = self.vertices.map(|vertex| uvs[vertex]);
        let uv_along = |ray| {
            let weights = self.barycentric(ray);
            a * weights.x + b * weights.y + c * weights.z
        };
        let uv = uv_along(ray);
        let footprint = |step| ((uv_along(ray + step) - uv) * texture.size()).length_squared();
        let texel =
            texture.sample(uv, footprint(step.with_y(0.0)).max(footprint(step.with_x(0.0))).sqrt());
        linear((texel + 0.5).to_array().map(|channel| channel as u8))
    }

    /// Returns a wireframe's coverage: 1 on an edge, falling to 0 a little more than `half_line`
    /// away.
    #[inline]
    pub fn edge_coverage(&self, ray: Vec2, half_line: Vec2) -> f32 {
        let weights = self.barycentric(ray);
        let change = |step| (self.barycentric(ray + step) - weights).abs();
        let distances = weights / change(half_line.with_y(0.0)).max(change(half_line.with_x(0.0)));
        (2.0 - distances.min_element() * 1.3).clamp(0.0, 1.0)
    }
}

/// The surfaces of eight pixels in a row, gathered one by one to be lit together.
#[derive(Default)]
pub struct SurfacePacket {
    pub normals: [[f32; 4]; LANES],
    pub albedos: [[f32; 4]; LANES],
    pub shadings: [u32; LANES],
    /// Most packets give off no light, and skip this.
    pub emissions: Option<[[f32; 4]; LANES]>,
}

impl SurfacePacket {
    /// Returns unit normals. A sliver of a triangle has no usable normal, and is taken to face the
    /// eye.
    #[inline(always)]
    pub fn normals<S: Simd>(&self, simd: S) -> Vec3x8<S> {
        let [x, y, z, _] = transpose(simd, &self.normals);
        let length = (x * x + y * y + z * z).sqrt();
        let scale = f32x8::splat(simd, 1.0) / length;
        select(
            length.simd_gt(0.0) & length.simd_lt(f32::MAX),
            [x * scale, y * scale, z * scale],
            splat(simd, Vec3A::Z),
        )
    }

    #[inline(always)]
    pub fn albedos<S: Simd>(&self, simd: S) -> [f32x8<S>; 4] {
        transpose(simd, &self.albedos)
    }

    #[inline(always)]
    pub fn emissions<S: Simd>(&self, simd: S) -> Option<Vec3x8<S>> {
        let [red, green, blue, _] = transpose(simd, self.emissions.as_ref()?);
        Some([red, green, blue])
    }
}
