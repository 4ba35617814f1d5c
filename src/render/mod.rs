//! A scene and a view in; samples and authored characters out.
//!
//! Meshes are culled, rasterized to the nearest triangle at each sample, and only then shaded.
//! Art is a second layer, tested against the samples' depths. Every buffer is reused.

mod art;
mod cards;
mod cull;
mod figures;
mod findings;
mod floor;
mod ground;
mod guides;
mod hotspots;
mod knife;
mod layers;
mod lines;
mod marks;
mod overlay;
mod raster;
mod samples;
mod shade;
mod shot;
mod stages;
pub mod stroke;
mod wall;

use glam::Affine3A;

pub use hotspots::Marker;
pub use marks::Marks;
pub use samples::{Density, Samples};
pub use shot::{Finish, Settings, Shot, Strokes};
pub use stages::{Counts, Stage};

use crate::scene::Transparency;
use cull::{Draw, Owner};
use knife::Knife;
use layers::Layers;
use marks::Pen;
use raster::{Batch, Rasterizer};
use samples::Grid;
use shade::{Lighting, Shader};

#[derive(Debug, Default)]
pub struct Picture {
    pub samples: Samples,
    pub marks: Marks,
    pub counts: Counts,
}

#[derive(Debug, Default)]
pub struct Renderer {
    picture: Picture,
    poses: Vec<Affine3A>,
    draws: Vec<Draw>,
    rasterizer: Rasterizer,
    lighting: Lighting,
    layers: Layers,
    knife: Knife,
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
        shot: &Shot,
        settings: &Settings,
        finished: &mut dyn FnMut(Stage),
    ) -> &Picture {
        let Picture { samples, marks, counts } = &mut self.picture;
        samples.grid =
            Grid::new(shot.view.viewport.cols, shot.view.viewport.rows, settings.density);

        shot.scene.pose(shot.time, &mut self.poses);
        cull::list_draws(shot, settings, &self.poses, samples.grid, &mut self.draws);
        finished(Stage::Cull);

        let focal = shot.view.focal * settings.density.as_vec2();
        let batches = |wanted: Group| {
            self.draws.iter().filter_map(move |draw| {
                let (mesh, material) = draw.surface(shot.scene);
                let is_translucent = material.transparency != Transparency::None
                    && settings.finish == Finish::Shaded
                    && !mesh.is_cloud();
                let group = match draw.owner {
                    Owner::Section => Group::Cap,
                    _ if is_translucent => Group::Translucent,
                    _ => Group::Opaque,
                };
                let point_radius =
                    focal * mesh.point_spacing * draw.to_camera.x_axis.length() * 0.75;
                let batch = Batch::of(mesh, draw.ids.start, draw.to_samples, shot.view.near);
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

        let Samples { grid, visibility, .. } = samples;
        visibility.clear(*grid);
        self.knife.set_up(shot, *grid);
        counts.filled = self.rasterizer.draw(opaque, *grid, self.knife.front(), visibility);
        self.knife.trim(visibility);
        self.rasterizer.draw(batches(Group::Cap), *grid, None, visibility);
        finished(Stage::Rasterize);

        self.lighting.set_up(shot, settings);
        let shader = Shader::new(shot, settings, &self.draws, &self.lighting, samples.grid);
        counts.shaded = shader.shade(samples);
        counts.shaded +=
            self.layers.blend(translucent, &mut self.rasterizer, &self.knife, &shader, samples);
        finished(Stage::Shade);

        marks.clear(shot.view.viewport.cols, shot.view.viewport.rows);
        counts.objects += overlay::draw(shot, settings, &self.poses, &mut Pen { marks, samples });
        finished(Stage::Art);
        &self.picture
    }
}
