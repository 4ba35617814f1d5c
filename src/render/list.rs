//! What the renderer is asked for.

use super::Density;
use crate::analysis::Flaws;
use crate::asset::Asset;
use crate::camera::View;
use crate::choice::choices;
use crate::color::Rgb;

/// What to draw: a scene, seen through a view at a moment.
#[derive(Clone, Copy, Debug)]
pub struct DrawList<'a> {
    pub scene: &'a Asset,
    pub view: View,
    /// Seconds into the scene's own motion.
    pub time: f64,
}

impl DrawList<'_> {
    /// `color` as it looks at `depth`; `None` where the fog hides everything.
    #[inline]
    pub(super) fn fogged(&self, color: Rgb, depth: f32) -> Option<Rgb> {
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
    /// Whether only the weight of ink can make something stand out.
    pub is_monochrome: bool,
    /// Only the content: no guides or markers.
    pub is_plain: bool,
    pub finish: ShadingMode,
    /// Whether levels of detail may stand in for meshes.
    pub may_simplify: bool,
    /// Whether [`Framebuffer::normals`] is wanted.
    pub keeps_normals: bool,
}

impl Settings {
    /// Whether ink is dark on a light background, and so stands for shadow.
    #[inline]
    pub(super) fn is_on_light(&self) -> bool {
        self.background.is_light()
    }

    /// Those that are to be shown.
    #[inline]
    pub(super) fn flaws<'a>(&self, scene: &'a Asset) -> Option<&'a Flaws> {
        scene.flaws.as_deref().filter(|_| self.finish == ShadingMode::Flaws)
    }
}

choices! {
    /// What a mesh's surface shows.
    #[derive(Default)]
    pub enum ShadingMode {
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
    Pixels,
}
