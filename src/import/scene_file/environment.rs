//! The tables for what surrounds the objects: panorama, ground, sky, fog and lights.

use serde::Deserialize;
use toml::Spanned;

use super::document::Document;
use super::files;
use super::schema::Key;
use super::values::{Color, Count, Name, Number, OneOrMore, Positive, Vector, Within, each};
use crate::asset::{
    Asset, Fog, Ground, GroundPattern, Light, Panorama, PhotoProjection, Sky, Wrapping,
};
use crate::choice::choices;
use crate::color::Rgb;
use crate::import::{Diagnostic, Importer, photo};

type Curvature =
    Within<{ *Wrapping::CURVATURES.start() as i32 }, { *Wrapping::CURVATURES.end() as i32 }>;

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a [panorama] table")]
pub struct PanoramaTable {
    source: Spanned<OneOrMore<String>>,
    projection: Option<Name<Projection>>,
    curvature: Key<Curvature>,
    strip_width: Key<Count<1000>>,
    color: Option<Color>,
    horizon: Option<Number>,
}

choices! {
    pub enum Projection {
        Cylinder = "cylinder",
        Strips = "strips",
        Sphere = "sphere",
    }
}

impl PanoramaTable {
    pub fn add_to(
        self,
        scene: &mut Asset,
        document: Document,
        importer: &mut Importer,
    ) -> Result<(), Diagnostic> {
        let (wrapping, span) = (self.wrapping(document)?, self.source.span());
        let paths = each(&self.source);
        let photo = match paths[..] {
            [(_, path)] if !photo::is_picture(&document.source.sibling(path)) => {
                let art = files::art(document, span, path, importer)?;
                let horizon = self.horizon.map_or(art.height() as f32, |rows| rows.0);
                let (wrapping, color) = (wrapping.unwrap_or_default(), self.color.map(|it| it.0));
                scene.environment.panorama = Some(Panorama { art, wrapping, color, horizon });
                return Ok(());
            }
            _ if self.color.is_some() || self.horizon.is_some() => {
                return Err(document.problem(span, "`color` and `horizon` are for art, not images"));
            }
            [(_, path)] => photo::read(&document.source.sibling(path), importer),
            _ if paths.len() == 6 => photo::read_faces(&std::array::from_fn(|face| {
                Some(document.source.sibling(paths[face].1))
            })),
            _ => return Err(document.problem(span, "expected one file, or a cube's six faces")),
        };
        let photo = scene
            .environment
            .photo
            .insert(photo.map_err(|problem| files::blame(document, span, problem))?);
        // A backdrop goes round the viewer, even if it is an ordinary photo.
        let usual = (photo.projection == PhotoProjection::Flat).then_some(Wrapping::Cylinder);
        if let Some(wrapping) = wrapping.or(usual) {
            photo.wrap(wrapping);
        }
        Ok(())
    }

    fn wrapping(&self, document: Document) -> Result<Option<Wrapping>, Diagnostic> {
        let (curvature, strip_width) = (self.curvature.as_ref(), self.strip_width.as_ref());
        let bend = curvature.map(Spanned::span).or(strip_width.map(Spanned::span));
        match (self.projection.as_ref().map(|name| name.0), bend) {
            (Some(Projection::Strips), _) => Ok(Some(Wrapping::Strips {
                curvature: curvature.map_or(Wrapping::NATURAL_CURVATURE, |it| it.get_ref().0),
                strip_width: strip_width
                    .map_or(Wrapping::USUAL_STRIP_WIDTH, |it| it.get_ref().0 as u16),
            })),
            (_, Some(span)) => Err(document.problem(span, "this needs `projection = \"strips\"`")),
            (Some(Projection::Cylinder), None) => Ok(Some(Wrapping::Cylinder)),
            (Some(Projection::Sphere), None) => Ok(Some(Wrapping::Sphere)),
            (None, None) => Ok(None),
        }
    }
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields, expecting = "a [ground] table")]
pub struct GroundTable {
    height: Number,
    color: Option<Color>,
    pattern: Name<GroundPattern>,
    pattern_color: Option<Color>,
    spacing: Option<Positive>,
}

impl GroundTable {
    pub fn build(self) -> Ground {
        let color = self.color.map_or(Rgb::hex(0x1c2420), |color| color.0);
        Ground {
            height: self.height.0,
            color,
            pattern: self.pattern.0,
            pattern_color: self.pattern_color.map_or(color.mix(Rgb::WHITE, 0.3), |color| color.0),
            spacing: self.spacing.map_or(2.0, |spacing| spacing.0),
        }
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a [sky] table")]
pub struct SkyTable {
    color: Option<Color>,
    horizon: Option<Color>,
}

impl SkyTable {
    pub fn build(self) -> Sky {
        let color = self.color.map_or(Rgb::hex(0x101c3c), |color| color.0);
        Sky { color, horizon: self.horizon.map_or(color.mix(Rgb::WHITE, 0.25), |color| color.0) }
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a [fog] table")]
pub struct FogTable {
    color: Option<Color>,
    start: Option<Within<0, 1_000_000_000>>,
    end: Key<Number>,
}

impl FogTable {
    pub fn build(self, document: Document, sky: Option<Sky>) -> Result<Fog, Diagnostic> {
        let color = self.color.map(|color| color.0).or(sky.map(|sky| sky.horizon));
        let start = self.start.map_or(0.0, |start| start.0);
        let end = match self.end {
            Some(end) if end.get_ref().0 <= start => {
                let cause = format!("the fog must end beyond its start, {start}");
                return Err(document.problem(end.span(), cause));
            }
            Some(end) => end.get_ref().0,
            None => start + 100.0,
        };
        Ok(Fog { color: color.unwrap_or(Rgb::BLACK), start, end })
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a [[light]] table")]
pub struct LightTable {
    from: Key<Vector>,
    color: Option<Color>,
    intensity: Option<Within<0, 100>>,
}

impl LightTable {
    pub fn build(&self, document: Document) -> Result<Light, Diagnostic> {
        let direction = |from: &Spanned<Vector>| {
            let no_direction = || document.problem(from.span(), "a direction cannot be all zeros");
            from.get_ref().0.try_normalize().ok_or_else(no_direction)
        };
        Ok(Light {
            from: self.from.as_ref().map(direction).transpose()?,
            color: self.color.map_or(Rgb::WHITE, |color| color.0),
            intensity: self.intensity.map_or(1.0, |intensity| intensity.0),
        })
    }
}
