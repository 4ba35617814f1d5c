//! The passes of a frame, in order. Every buffer is reused, so only the first frame allocates.

use glam::Vec2;

use super::cap_mask::CapMask;
use super::clip_plane::ClipPlane;
use super::cull;
use super::depth_peeling::DepthPeeler;
use super::draw_call::{DrawCall, Owner};
use super::framebuffer::Framebuffer;
use super::pixel_camera::PixelCamera;
use super::raster::{AlphaTest, Batch, PointSize, Rasterizer};
use super::shade::{Lighting, Shader};
use super::shadow_map::ShadowCache;
use super::splats::SplatRenderer;
use super::supersampling::{AccumulationBuffer, JITTERS, Sample};
use super::text::{self, TextLayer, TextWriter};
use super::{Counts, Pass, RenderTarget};
use crate::asset::{ArtCell, Transparency};
use crate::color::Rgb;
use crate::geometry::Primitives;
use crate::job::Cancellation;
use crate::view::{DrawList, ShadingMode};

/// The output of a frame.
#[derive(Debug, Default)]
pub struct Picture {
    pub framebuffer: Framebuffer,
    pub text: TextLayer,
    pub counts: Counts,
}

impl Picture {
    /// Returns the colour of the surface under a label's cell, unless that has a background.
    pub fn surface_under_label(&self, col: usize, row: usize, cell: &ArtCell) -> Option<Rgb> {
        if !self.text.is_label(col, row) || cell.background.is_some() {
            return None;
        }
        self.framebuffer.solid_color(col, row)
    }
}

/// Text that a caller adds in front of the scene, such as a gallery's cards.
pub trait Overlay {
    /// Draws into the text layer, and returns how many objects it drew.
    fn draw(&self, writer: &mut TextWriter) -> usize;
}

#[derive(Debug, Default)]
pub struct Renderer {
    picture: Picture,
    calls: Vec<DrawCall>,
    rasterizer: Rasterizer,
    lighting: Lighting,
    peeler: DepthPeeler,
    clip_plane: ClipPlane,
    cap_mask: CapMask,
    shadow: ShadowCache,
    accumulation: AccumulationBuffer,
    splats: SplatRenderer,
}

/// The draw calls that are rasterized together.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum RenderQueue {
    Opaque,
    /// A section's cap lies in the clip plane, and so must not be clipped by it.
    Cap,
    Translucent,
}

impl Renderer {
    /// Makes the frames from now on end early, in rubbish, once `cancellation` is cancelled.
    pub fn stop_on(&mut self, cancellation: &Cancellation) {
        self.rasterizer.cancellation = cancellation.clone();
    }

    /// Renders one frame, and calls `finished` as each pass ends.
    pub fn render(
        &mut self,
        list: &DrawList,
        overlay: Option<&dyn Overlay>,
        target: &RenderTarget,
        finished: &mut dyn FnMut(Pass),
    ) -> &Picture {
        let camera = PixelCamera::new(list.view, target.resolution.pixels_per_cell());
        if target.is_supersampled() {
            for (index, jitter) in JITTERS.into_iter().enumerate() {
                if self.rasterizer.cancellation.is_cancelled() && index > 0 {
                    break;
                }
                let sample = Sample { index, count: JITTERS.len() };
                self.draw_pixels(list, target, &camera.jittered(jitter), sample, finished);
                self.accumulation.add(sample, &mut self.picture.framebuffer.pixels);
            }
        } else {
            self.draw_pixels(list, target, &camera, Sample::ONLY, finished);
        }

        let Picture { framebuffer, text, counts } = &mut self.picture;
        // Gaussians are smooth already, so they are drawn once, over the mean of the samples.
        self.splats.draw(
            &self.calls,
            list,
            target,
            &camera,
            &self.rasterizer.cancellation,
            framebuffer,
        );
        finished(Pass::Shade);
        text.clear(list.view.viewport.cols, list.view.viewport.rows);
        let writer = &mut TextWriter { layer: text, framebuffer };
        counts.objects += text::draw(list, target, writer);
        if let Some(overlay) = overlay {
            counts.objects += overlay.draw(writer);
        }
        finished(Pass::Text);
        &self.picture
    }

    fn draw_pixels(
        &mut self,
        list: &DrawList,
        target: &RenderTarget,
        camera: &PixelCamera,
        sample: Sample,
        finished: &mut dyn FnMut(Pass),
    ) {
        let Picture { framebuffer, counts, .. } = &mut self.picture;
        let resolution = target.resolution;
        framebuffer.resolution = resolution;
        framebuffer.is_wireframe = list.shading == ShadingMode::Wireframe;
        framebuffer.is_dimmed = target.dims(list);

        cull::cull(list, target, camera, &mut self.calls);
        *counts = count(list, &self.calls);
        finished(Pass::Cull);

        let batches = |queue| {
            self.calls.iter().filter_map(move |call| batch(call, queue, list, target, camera))
        };
        let visibility = &mut framebuffer.visibility;
        visibility.clear(resolution);
        self.clip_plane.set_up(list.section.as_deref(), camera, resolution);
        counts.rasterized = self.rasterizer.draw(
            batches(RenderQueue::Opaque),
            resolution,
            self.clip_plane.front(),
            visibility,
        );
        self.clip_plane.trim(visibility);
        if let Some(section) = &list.section {
            let mask = self.cap_mask.fill(section, camera, resolution);
            self.rasterizer.draw(batches(RenderQueue::Cap), resolution, Some(mask), visibility);
        }
        finished(Pass::Rasterize);

        self.lighting.set_up(list, target, camera);
        let ground_grid =
            if target.shades_ground_grid() { list.ground_grid.as_ref() } else { None };
        let shadow = self.shadow.get(ground_grid, target.uses_lod);
        let shader = Shader::new(list, target, camera, &self.calls, &self.lighting, shadow, sample);
        counts.shaded = shader.shade(framebuffer);
        let translucent = batches(RenderQueue::Translucent);
        counts.shaded += self.peeler.blend(
            translucent,
            &mut self.rasterizer,
            &self.clip_plane,
            &shader,
            framebuffer,
        );
        if sample.index + 1 < sample.count {
            finished(Pass::Shade);
        }
    }
}

/// Returns the rasterizer's input for a draw call, if the call belongs in `queue`.
fn batch<'a>(
    call: &DrawCall,
    queue: RenderQueue,
    list: &'a DrawList,
    target: &RenderTarget,
    camera: &PixelCamera,
) -> Option<Batch<'a>> {
    let (primitives, material) = call.resolve(list);
    let transparency = if list.shading == ShadingMode::Shaded {
        material.transparency
    } else {
        Transparency::None
    };
    let own_queue = match primitives {
        _ if call.owner == Owner::Section => RenderQueue::Cap,
        Primitives::Points(_) => RenderQueue::Opaque,
        Primitives::Splats(_) => return None,
        _ if transparency == Transparency::Blend => RenderQueue::Translucent,
        _ => RenderQueue::Opaque,
    };
    if own_queue != queue {
        return None;
    }
    let (first_id, to_pixels) = (call.ids.start, call.to_pixels);
    let alpha_test = match (primitives, transparency) {
        (Primitives::Mesh(mesh), Transparency::Cutout(_)) => {
            Some(AlphaTest { mesh, material, to_pixels, first_id })
        }
        _ => None,
    };
    // Discs with a radius of three quarters of the spacing just close the gaps of a square grid.
    let [least, greatest] =
        target.point_radii().map(|it| camera.pixel_ratio() * it * list.point_size);
    let point_size = |spacing: f32| PointSize {
        radius: camera.focal() * spacing * call.to_camera.x_axis.length() * 0.75 * list.point_size,
        min_radius: least.max(Vec2::splat(0.5)),
        max_radius: greatest,
    };
    let batch = Batch::of(primitives, to_pixels, call.sides, point_size);
    Some(Batch { first_id, near: camera.view.near, alpha_test, ..batch })
}

fn count(list: &DrawList, calls: &[DrawCall]) -> Counts {
    let by_owner = calls.chunk_by(|one, next| one.owner == next.owner);
    let objects = by_owner.filter(|calls| matches!(calls[0].owner, Owner::Object(_))).count();
    let mut counts = Counts { objects, ..Counts::default() };
    for call in calls.iter().filter(|call| call.owner != Owner::Section) {
        counts.objects += call.group(list).map_or(0, |(group, _)| group.members.len());
        *match call.resolve(list).0 {
            Primitives::Mesh(_) => &mut counts.triangles,
            Primitives::Points(_) | Primitives::Splats(_) => &mut counts.points,
            Primitives::Surfels(_) => &mut counts.surfels,
        } += call.ids.len();
    }
    counts
}
