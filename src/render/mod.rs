//! A scene and a view in; samples and authored characters out.
//!
//! Meshes are culled, rasterized to the nearest triangle at each sample, and only then shaded.
//! Art is a second layer, tested against the samples' depths. Every buffer is reused.

mod art;
mod cards;
mod clip_plane;
mod cull;
mod figures;
mod findings;
mod floor;
mod framebuffer;
mod ground;
mod guides;
mod hotspots;
mod layers;
mod lines;
mod list;
mod marks;
mod overlay;
mod raster;
mod shade;
mod stages;
pub mod stroke;
mod wall;

use glam::Affine3A;

pub use framebuffer::{Density, Framebuffer};
pub use hotspots::Marker;
pub use list::{DrawList, Settings, ShadingMode, Strokes};
pub use marks::TextLayer;
pub use stages::{Counts, Pass};

use crate::asset::Transparency;
use clip_plane::ClipPlane;
use cull::{Draw, Owner};
use framebuffer::Grid;
use layers::DepthPeeler;
use marks::TextWriter;
use raster::{Batch, Rasterizer};
use shade::{Lighting, Shader};

#[derive(Debug, Default)]
pub struct Picture {
    pub framebuffer: Framebuffer,
    pub marks: TextLayer,
    pub counts: Counts,
}

#[derive(Debug, Default)]
pub struct Renderer {
    picture: Picture,
    poses: Vec<Affine3A>,
    draws: Vec<Draw>,
    rasterizer: Rasterizer,
    lighting: Lighting,
    layers: DepthPeeler,
    clip_plane: ClipPlane,
}

/// The draws that are rasterized together.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Group {
    Opaque,
    /// A section's face, which is not cut as the rest is.
    Cap,
    Translucent,
}

impl Renderer {
    /// `finished` is told of each stage as it ends.
    pub fn render(
        &mut self,
        list: &DrawList,
        settings: &Settings,
        finished: &mut dyn FnMut(Pass),
    ) -> &Picture {
        let Picture { framebuffer, marks, counts } = &mut self.picture;
        framebuffer.grid =
            Grid::new(list.view.viewport.cols, list.view.viewport.rows, settings.density);

        list.scene.pose(list.time, &mut self.poses);
        cull::list_draws(list, settings, &self.poses, framebuffer.grid, &mut self.draws);
        finished(Pass::Cull);

        let focal = list.view.focal * settings.density.as_vec2();
        let batches = |wanted: Group| {
            self.draws.iter().filter_map(move |draw| {
                let (mesh, material) = draw.surface(list.scene);
                let is_translucent = material.transparency != Transparency::None
                    && settings.finish == ShadingMode::Shaded
                    && !mesh.is_cloud();
                let group = match draw.owner {
                    Owner::Section => Group::Cap,
                    _ if is_translucent => Group::Translucent,
                    _ => Group::Opaque,
                };
                let point_radius =
                    focal * mesh.point_spacing * draw.to_camera.x_axis.length() * 0.75;
                let batch = Batch::of(mesh, draw.ids.start, draw.to_samples, list.view.near);
                (group == wanted).then_some(Batch { point_radius, sides: draw.sides, ..batch })
            })
        };
        let owners = self.draws.chunk_by(|one, next| one.owner == next.owner);
        counts.objects = owners.filter(|draws| matches!(draws[0].owner, Owner::Object(_))).count();
        let (opaque, translucent) = (batches(Group::Opaque), batches(Group::Translucent));
        counts.triangles =
            opaque.clone().chain(translucent.clone()).map(|batch| batch.triangles.len()).sum();
        let clouds = opaque.clone().filter(|batch| batch.triangles.is_empty());
        counts.points = clouds.map(|batch| batch.positions.len()).sum();

        let Framebuffer { grid, visibility, .. } = framebuffer;
        visibility.clear(*grid);
        self.clip_plane.set_up(list, *grid);
        counts.filled = self.rasterizer.draw(opaque, *grid, self.clip_plane.front(), visibility);
        self.clip_plane.trim(visibility);
        self.rasterizer.draw(batches(Group::Cap), *grid, None, visibility);
        finished(Pass::Rasterize);

        self.lighting.set_up(list, settings);
        let shader = Shader::new(list, settings, &self.draws, &self.lighting, framebuffer.grid);
        counts.shaded = shader.shade(framebuffer);
        counts.shaded += self.layers.blend(
            translucent,
            &mut self.rasterizer,
            &self.clip_plane,
            &shader,
            framebuffer,
        );
        finished(Pass::Shade);

        marks.clear(list.view.viewport.cols, list.view.viewport.rows);
        counts.objects +=
            overlay::draw(list, settings, &self.poses, &mut TextWriter { marks, framebuffer });
        finished(Pass::Art);
        &self.picture
    }
}
