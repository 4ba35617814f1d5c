//! Reads the tables for what surrounds the objects: panorama, ground, sky, fog and lights.

use std::ops::Range;
use std::sync::Arc;

use serde::Deserialize;
use toml::Spanned;

use super::document::Document;
use super::includes;
use super::values::{
    Color, Count, Key, Name, Number, OneOrMore, Positive, Projection, Vector, Within,
    spanned_values,
};
use crate::asset::{
    Art, Asset, Fog, Ground, GroundPattern, Light, LightSource, Panorama, PhotoProjection, Sky,
    Wrapping,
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
    source: Key<OneOrMore<String>>,
    drawing: Key<String>,
    projection: Option<Name<Projection>>,
    curvature: Key<Curvature>,
    strip_width: Key<Count<1000>>,
    color: Option<Color>,
    horizon: Option<Number>,
}

impl PanoramaTable {
    /// `span` is that of the whole table.
    pub fn add_to(
        &self,
        span: Range<usize>,
        asset: &mut Asset,
        document: Document,
        importer: &mut Importer,
    ) -> Result<(), Diagnostic> {
        let wrapping = self.wrapping(document)?;
        let mut set_art = |art: Arc<Art>, importer: &mut Importer| {
            let horizon = self.horizon.map_or(art.height() as f32, |rows| rows.0);
            let wrapping = wrapping.unwrap_or_default();
            let color = self.color.map(|it| it.0);
            importer.ignore_layout(document.source, "its backdrop is art");
            asset.environment.panorama =
                Some(Panorama { art, wrapping, color, horizon, is_flat: false });
            Ok(())
        };
        let source = match (&self.source, &self.drawing) {
            (Some(source), None) => source,
            (None, Some(text)) => {
                let art = includes::inline_art(document, text.span(), text.get_ref(), importer)?;
                return set_art(Arc::new(art), importer);
            }
            _ => {
                return Err(
                    document.diagnostic(span, "a panorama has either `source` or `drawing`")
                );
            }
        };
        let span = source.span();
        let paths = spanned_values(source);
        let photo = match paths[..] {
            [(_, path)] if !photo::is_image(&document.source.sibling(path)) => {
                return set_art(includes::art(document, span, path, importer)?, importer);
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
    position: Key<Vector>,
    range: Key<Positive>,
    color: Option<Color>,
    intensity: Option<Within<0, 100>>,
}

/// The most lamps in a scene. Each one is evaluated at every pixel.
const MAX_LAMPS: usize = 100;
/// A lamp is half as bright at this distance, which suits a room in metres.
const DEFAULT_RANGE: f32 = 4.0;

pub fn lights(
    tables: &[LightTable],
    document: Document,
    importer: &mut Importer,
) -> Result<Vec<Light>, Diagnostic> {
    if let Some(surplus) = tables.iter().filter_map(|it| it.position.as_ref()).nth(MAX_LAMPS) {
        let cause = format!("the scene grows past the limit of {MAX_LAMPS} lamps");
        return Err(document.diagnostic(surplus.span(), cause));
    }
    tables.iter().map(|table| table.build(document, importer)).collect()
}

impl LightTable {
    fn build(&self, document: Document, importer: &mut Importer) -> Result<Light, Diagnostic> {
        let source = match (&self.from, &self.position) {
            (None, None) => LightSource::Ambient,
            (Some(from), None) => {
                let zero = || document.diagnostic(from.span(), "a direction cannot be all zeros");
                LightSource::Directional(from.get_ref().0.try_normalize().ok_or_else(zero)?)
            }
            (None, Some(position)) => LightSource::Point {
                position: position.get_ref().0,
                range: self.range.as_ref().map_or(DEFAULT_RANGE, |range| range.get_ref().0),
            },
            (Some(from), Some(_)) => {
                let cause = "a light has either `from`, like the sun, or `position`, like a lamp";
                return Err(document.diagnostic(from.span(), cause));
            }
        };
        if let (Some(range), None) = (&self.range, &self.position) {
            let cause = "`range` does nothing for a light without a `position`";
            importer.warn(document.diagnostic(range.span(), cause));
        }
        Ok(Light {
            source,
            color: self.color.map_or(Rgb::WHITE, |color| color.0),
            intensity: self.intensity.map_or(1.0, |intensity| intensity.0),
        })
    }
}
