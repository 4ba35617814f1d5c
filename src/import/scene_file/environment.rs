//! Reads the tables for what surrounds the objects: panorama, ground, sky, fog and lights.

use serde::Deserialize;
use toml::Spanned;

use super::document::Document;
use super::includes;
use super::values::{
    Color, Count, Key, Name, Number, OneOrMore, Positive, Projection, Vector, Within,
    spanned_values,
};
use crate::asset::{
    Asset, Fog, Ground, GroundPattern, Light, Panorama, PhotoProjection, Sky, Wrapping,
};
use crate::color::Rgb;
use crate::import::diagnostic::Diagnostic;
use crate::import::importer::{Importer, PanoramaLayout};
use crate::import::photo;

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

impl PanoramaTable {
    pub fn add_to(
        self,
        asset: &mut Asset,
        document: Document,
        importer: &mut Importer,
    ) -> Result<(), Diagnostic> {
        let wrapping = self.wrapping(document)?;
        let span = self.source.span();
        let paths = spanned_values(&self.source);
        let photo = match paths[..] {
            [(_, path)] if !photo::is_image(&document.source.sibling(path)) => {
                let art = includes::art(document, span, path, importer)?;
                let horizon = self.horizon.map_or(art.height() as f32, |rows| rows.0);
                let wrapping = wrapping.unwrap_or_default();
                let color = self.color.map(|it| it.0);
                importer.ignore_layout(document.source, "its backdrop is art");
                asset.environment.panorama =
                    Some(Panorama { art, wrapping, color, horizon, is_flat: false });
                return Ok(());
            }
            _ if self.color.is_some() || self.horizon.is_some() => {
                return Err(
                    document.diagnostic(span, "`color` and `horizon` are for art, not images")
                );
            }
            [(_, path)] => photo::read(&document.source.sibling(path), importer),
            _ if paths.len() == 6 => {
                if importer.options.layout == Some(PanoramaLayout::Flat) {
                    importer.ignore_layout(document.source, "its backdrop is six files");
                }
                photo::read_faces(&std::array::from_fn(|face| {
                    Some(document.source.sibling(paths[face].1))
                }))
            }
            _ => return Err(document.diagnostic(span, "expected one file, or a cube's six faces")),
        };
        let photo = asset.environment.photo.insert(
            photo.map_err(|diagnostic| includes::at_reference(document, span, diagnostic))?,
        );
        // What the user asks for overrides the scene's projection.
        if importer.options.layout.is_some() {
            return Ok(());
        }
        if let Some(wrapping) = wrapping {
            photo.wrap(wrapping);
        } else if photo.projection == PhotoProjection::Flat {
            // A backdrop goes round the viewer, even if it is an ordinary photo.
            photo.wrap(Wrapping::Cylinder);
        }
        Ok(())
    }

    fn wrapping(&self, document: Document) -> Result<Option<Wrapping>, Diagnostic> {
        let (curvature, strip_width) = (self.curvature.as_ref(), self.strip_width.as_ref());
        let bend = curvature.map(Spanned::span).or(strip_width.map(Spanned::span));
        match (self.projection.as_ref().map(|name| name.0), bend) {
            (Some(Projection::Strips), _) => Ok(Some(Wrapping::Strips {
                curvature: curvature.map_or(Wrapping::DEFAULT_CURVATURE, |it| it.get_ref().0),
                strip_width: strip_width
                    .map_or(Wrapping::DEFAULT_STRIP_WIDTH, |it| it.get_ref().0 as u16),
            })),
            (_, Some(span)) => {
                Err(document.diagnostic(span, "this needs `projection = \"strips\"`"))
            }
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
                return Err(document.diagnostic(end.span(), cause));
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
            let no_direction =
                || document.diagnostic(from.span(), "a direction cannot be all zeros");
            from.get_ref().0.try_normalize().ok_or_else(no_direction)
        };
        Ok(Light {
            from: self.from.as_ref().map(direction).transpose()?,
            color: self.color.map_or(Rgb::WHITE, |color| color.0),
            intensity: self.intensity.map_or(1.0, |intensity| intensity.0),
        })
    }
}
