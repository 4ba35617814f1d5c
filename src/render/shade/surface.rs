//! Attribute interpolation: from the id at a pixel to its normal and albedo.
//!
//! The visibility buffer holds only ids, so barycentric coordinates are recomputed from each
//! pixel's ray. That is exact in perspective, and also for a triangle that was clipped. Most models
//! are of one colour, and their triangles' normal gradients are cached for the pixels that follow.

use glam::{Mat3A, Mat4, Vec2, Vec3, Vec3A, Vec4, vec2};

use super::maps;
use super::packet::SurfacePacket;
use super::triangle::ShadingTriangle;
use crate::asset::{Emission, Material, Pbr, Shading, Transparency, linear};
use crate::camera::Projection;
use crate::color::Rgb;
use crate::geometry::{Mesh, PointRun, Primitives, SplatRun, SurfelLevel};
use crate::render::draw_call::{DrawCall, Owner};
use crate::render::framebuffer::LANES;
use crate::render::pixel_camera::PixelCamera;
use crate::render::{Emphasis, Medium, RenderTarget};
use crate::view::{DrawList, ShadingMode, Tint};

/// The gradient cache has this many entries, so that few of the triangles that one row of pixels
/// crosses share one.
const CACHE_SIZE: usize = 1024;
const RECENT_CALLS: usize = 256;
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
    /// The fields of `Microfacets`, which are all 0 on a matte surface.
    microfacets: Vec4,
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
    microfacets: Vec4,
    origin: Vec2,
    id: u32,
    shading: Shading,
}

/// Looks triangles up by id, and caches those that the next pixels will probably need.
pub struct SurfaceCache<'a> {
    gradients: [Gradient; CACHE_SIZE],
    /// Among small parts or leaves, nearly every pixel belongs to another call than its neighbour.
    recent_calls: [Option<(&'a DrawCall, Primitives<'a>)>; RECENT_CALLS],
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
    /// The light given off at the pixel that was looked up last, in linear colour.
    emitted: Option<Vec4>,
}

/// What all the triangles of a draw call share.
struct DrawState<'a> {
    call: &'a DrawCall,
    primitives: Primitives<'a>,
    material: &'a Material,
    /// The colours that are shown in place of the material's.
    tint: Option<&'a Tint>,
    albedo: Vec4,
    microfacets: Vec4,
    /// The material's parameters, if it has maps for them and they are shown.
    mapped: Option<&'a Pbr>,
    /// Whether a mesh without normals gets estimated ones. In characters its facets are too small.
    hides_facets: bool,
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
        let thickness = (target.line_thickness() / camera.logical_focal()).max(ray_step.abs());
        let half_line = vec2(0.5, -0.5) * thickness;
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
            emitted: None,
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
        packet.microfacets = None;
        packet.are_points = [0; LANES];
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
                let Gradient { albedo, microfacets, shading, .. } = *cached;
                Attributes { normal, albedo, microfacets, shading }
            } else {
                let surface = self.look_up(id, at);
                let primitives = self.state.as_ref().map(|state| &state.primitives);
                packet.are_points[lane] =
                    u32::from(matches!(primitives, Some(Primitives::Points(_))));
                if let Some(emission) = self.emitted.take() {
                    packet.emissions.get_or_insert_default()[lane] = emission.to_array();
                }
                surface
            };
            packet.normals[lane] = Vec4::from((surface.normal, 0.0)).to_array();
            packet.albedos[lane] = surface.albedo.to_array();
            packet.shadings[lane] = surface.shading as u32;
            if surface.microfacets.w > 0.0 {
                packet.microfacets.get_or_insert_default()[lane] = surface.microfacets.to_array();
            }
            count += 1;
        }
        count
    }

    #[inline(always)]
    fn look_up(&mut self, id: u32, at: Vec2) -> Attributes {
        let state = match &mut self.state {
            Some(state) if state.call.ids.contains(&id) => state,
            stale => {
                let recent =
                    &mut self.recent_calls[(id >> CALL_BLOCK_BITS) as usize % RECENT_CALLS];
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
            Primitives::Mesh(mesh) => mesh,
            Primitives::Points(run) | Primitives::Splats(SplatRun { centres: run, .. }) => {
                return state.point(run, id);
            }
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
            microfacets: state.microfacets,
            shading: state.material.shading,
        };
        if state.is_overridden || state.is_plain && mesh.colors.is_empty() {
            let Attributes { normal, albedo, microfacets, shading } = surface;
            let per_column = triangle.normals * (across * (self.ray_step.x * scale));
            let per_row = triangle.normals * (down * (self.ray_step.y * scale));
            self.gradients[id as usize % CACHE_SIZE] = Gradient {
                normal,
                per_column,
                per_row,
                albedo,
                microfacets,
                origin: at,
                id,
                shading,
            };
            return surface;
        }
        let weights = weights / weights.element_sum();
        if let Some(tint) = state.tint {
            let corners = triangle.vertices.map(|vertex| mesh.positions[vertex]);
            let color = tint.color(corners, weights.into(), &mesh.fields, triangle.vertices);
            surface.albedo = color.linear().extend(state.albedo.w);
        } else if self.list.shading == ShadingMode::Shaded {
            self.emitted = state.paint(&mut surface, mesh, triangle, weights, [ray, self.ray_step]);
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
            target.clear_color.mix(line_color, edge_coverage())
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
        let is_shaded = override_color.is_none() && list.shading == ShadingMode::Shaded;
        // A cloud has no edges or faces to show, and so keeps its colours in every mode.
        let is_cloud = matches!(primitives, Primitives::Points(_)) && override_color.is_none();
        let tint = call.tint(list).filter(|_| is_shaded || is_cloud);
        let shows_material = is_shaded && tint.is_none();
        let pbr = material.pbr.as_deref().filter(|_| shows_material);
        let mapped = pbr.filter(|pbr| pbr.has_maps());
        Self {
            call,
            microfacets: pbr.map_or(Vec4::ZERO, maps::mean_microfacets),
            mapped,
            hides_facets: target.medium == Medium::Pixels,
            emission: material.emission.as_ref().filter(|_| shows_material),
            primitives,
            material,
            tint,
            albedo: override_color.unwrap_or(material.color).linear().extend(material.opacity),
            normal_to_camera: Mat3A::from_cols(y.cross(z), z.cross(x), x.cross(y)),
            is_overridden: override_color.is_some(),
            is_plain: shows_material
                && material.texture.is_none()
                && material.emission.is_none()
                && mapped.is_none()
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
        let normals = if self.hides_facets && mesh.normals.is_empty() {
            self.normals(&mesh.estimated_normals(vertices), [0, 1, 2], face)
        } else {
            self.normals(&mesh.normals, vertices, face)
        };
        ShadingTriangle { id, vertices, x, y, divisor, normals, edges: [b - a, c - a] }
    }

    /// A point without a normal faces the key light, and so shows its own colour.
    #[inline(always)]
    fn point(&self, run: &PointRun, id: u32) -> Attributes {
        let index = (id - self.call.ids.start) as usize;
        let vertex = run.in_cloud(index);
        let albedo = match self.tint {
            Some(tint) => tint
                .color_of_point(run.positions[index], &run.cloud.fields, vertex)
                .linear()
                .extend(1.0),
            None if self.is_overridden => self.albedo,
            None => run.colors.get(index).map_or(self.albedo, |&color| self.albedo * linear(color)),
        };
        let normal = self.normal(&run.cloud.normals, vertex, Vec3A::new(-0.3, 0.7, 0.5));
        Attributes { normal, albedo, microfacets: Vec4::ZERO, shading: self.material.shading }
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
        let albedo = match self.tint {
            Some(tint) => tint.color_of_surfel(surfels, index).linear().extend(self.albedo.w),
            None => color.map_or(self.albedo, |&color| self.albedo * linear(color)),
        };
        Attributes {
            normal: normal * 1.0_f32.copysign(normal.dot(towards_eye)),
            albedo,
            microfacets: self.microfacets,
            shading: self.material.shading,
        }
    }

    #[inline(always)]
    fn position(&self, mesh: &Mesh, vertex: usize) -> Vec3A {
        self.call.to_camera.transform_point3a(mesh.positions[vertex].into())
    }

    #[inline(always)]
    fn normals(&self, normals: &[Vec3], [a, b, c]: [usize; 3], face: Vec3A) -> Mat3A {
        Mat3A::from_cols(
            self.normal(normals, a, face),
            self.normal(normals, b, face),
            self.normal(normals, c, face),
        )
    }

    /// Returns a vertex's normal for two-sided lighting: flipped to the side of `face`, which the
    /// eye sees.
    #[inline(always)]
    fn normal(&self, normals: &[Vec3], vertex: usize, face: Vec3A) -> Vec3A {
        let Some(&normal) = normals.get(vertex) else { return face };
        let normal = self.normal_to_camera * Vec3A::from(normal);
        normal * 1.0_f32.copysign(normal.dot(face)) + face * 1e-6
    }

    /// Applies the vertex colours and the maps, and returns the light given off.
    #[inline(always)]
    fn paint(
        &self,
        surface: &mut Attributes,
        mesh: &Mesh,
        triangle: &ShadingTriangle,
        weights: Vec3A,
        [ray, ray_step]: [Vec2; 2],
    ) -> Option<Vec4> {
        if !mesh.colors.is_empty() {
            let [a, b, c] = triangle.vertices.map(|vertex| linear(mesh.colors[vertex]));
            surface.albedo *= Mat4::from_cols(a, b, c, Vec4::ZERO) * weights.extend(0.0);
        }
        if mesh.uvs.is_empty() {
            return maps::emitted(self.emission?, None);
        }
        let uvs = triangle.vertices.map(|vertex| mesh.uvs[vertex]);
        let at = triangle.tex_coord(uvs, ray, ray_step);
        if let Some(texture) = &self.material.texture {
            surface.albedo *= maps::color(texture, at);
        }
        if let Some(pbr) = self.mapped {
            surface.microfacets = maps::microfacets(pbr, at);
            surface.normal = maps::bumped(surface.normal, pbr, triangle, uvs, at);
        }
        maps::emitted(self.emission?, Some(at))
    }
}
