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
pub mod stroke;
mod wall;

use glam::Affine3A;

pub use hotspots::Marker;
pub use marks::Marks;
pub use samples::{Density, Samples};

use crate::camera::View;
use crate::choice::choices;
use crate::color::Rgb;
use crate::scene::{Flaws, Scene, Transparency};
use cull::{Draw, Owner};
use knife::Knife;
use layers::Layers;
use marks::Pen;
use raster::{Batch, Rasterizer};
use samples::Grid;
use shade::{Lighting, Shader};

/// What to draw: a scene, seen through a view at a moment.
#[derive(Clone, Copy, Debug)]
pub struct Shot<'a> {
    pub scene: &'a Scene,
    pub view: View,
    /// Seconds into the scene's own motion.
    pub time: f64,
}

impl Shot<'_> {
    /// `color` as it looks at `depth`; `None` where the fog hides everything.
    fn fogged(&self, color: Rgb, depth: f32) -> Option<Rgb> {
        let Some(fog) = self.scene.fog else { return Some(color) };
        let thickness = fog.thickness(depth);
        (thickness < 1.0).then(|| color.mix(fog.color, thickness))
    }
}

/// How to draw.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Settings {
    pub density: Density,
    pub strokes: Strokes,
    /// What shows where the scene has nothing.
    pub background: Rgb,
    /// Whether sky and ground are painted. A few harsh colours would only hide the rest.
    pub has_atmosphere: bool,
    /// Only the content: no guides or markers.
    pub is_plain: bool,
    pub finish: Finish,
    /// Whether levels of detail may stand in for meshes.
    pub may_simplify: bool,
    /// Whether [`Samples::normals`] is wanted.
    pub keeps_normals: bool,
}

impl Settings {
    /// Whether ink is dark on a light background, and so stands for shadow.
    fn is_on_light(&self) -> bool {
        self.background.is_light()
    }

    /// Those that are to be shown.
    fn flaws<'a>(&self, scene: &'a Scene) -> Option<&'a Flaws> {
        scene.flaws.as_deref().filter(|_| self.finish == Finish::Flaws)
    }
}

choices! {
    /// What a mesh's surface shows.
    #[derive(Default)]
    pub enum Finish {
        #[default]
        Shaded = "shaded",
        /// The edges of the triangles that can be seen.
        Wireframe = "wireframe",
        /// The way it faces, with the file's x, y and z as red, green and blue.
        Normals = "normals",
        /// Dim, under its open and non-manifold edges and flipped faces.
        Flaws = "flaws",
    }
}

/// Which layer thin lines are drawn in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Strokes {
    Characters,
    Samples,
}

/// The steps from a scene to cells, in order.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stage {
    /// Posing objects, and dropping those out of view.
    Cull,
    /// Finding the nearest triangle at each sample.
    Rasterize,
    /// Colouring each sample.
    Shade,
    /// Placing authored characters.
    Art,
    /// Choosing a glyph for each cell.
    Glyphs,
}

impl Stage {
    pub fn name(self) -> &'static str {
        ["cull", "rasterize", "shade", "art", "glyphs"][self as usize]
    }
}

/// How much work a frame was.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Counts {
    /// Those that reach into the view.
    pub objects: usize,
    pub triangles: usize,
    pub points: usize,
    /// The triangles that came near enough a sample to be filled.
    pub filled: usize,
    pub shaded: usize,
}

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
