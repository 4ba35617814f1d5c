//! The tables for what surrounds the objects: panorama, ground, sky, fog and lights.

use serde::Deserialize;
use toml::Spanned;

use super::document::Document;
use super::files;
use super::schema::Key;
use super::values::{Choice, Color, Count, Name, Number, Positive, Vector, Within};
use crate::color::Rgb;
use crate::load::{Loader, Problem};
use crate::scene::{Fog, Ground, GroundPattern, Light, Panorama, Sky, Wrapping};

type Curvature =
    Within<{ *Wrapping::CURVATURES.start() as i32 }, { *Wrapping::CURVATURES.end() as i32 }>;

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a [panorama] table")]
pub struct PanoramaTable {
    source: Spanned<String>,
    #[serde(default)]
    projection: Name<Projection>,
    curvature: Key<Curvature>,
    strip_width: Key<Count<1000>>,
    color: Option<Color>,
    horizon: Option<Number>,
}

#[derive(Clone, Copy, Default)]
enum Projection {
    #[default]
    Cylinder,
    Strips,
}

impl PanoramaTable {
    pub fn build(self, document: Document, loader: &mut Loader) -> Result<Panorama, Problem> {
        let bend = self.curvature.as_ref().map(Spanned::span);
        let wrapping =
            match (self.projection.0, bend.or(self.strip_width.as_ref().map(Spanned::span))) {
                (Projection::Cylinder, None) => Wrapping::Cylinder,
                (Projection::Cylinder, Some(span)) => {
                    return Err(document.problem(span, "this needs `projection = \"strips\"`"));
                }
                (Projection::Strips, _) => Wrapping::Strips {
                    curvature: self
                        .curvature
                        .map_or(Wrapping::NATURAL_CURVATURE, |it| it.get_ref().0),
                    strip_width: self
                        .strip_width
                        .map_or(Wrapping::USUAL_STRIP_WIDTH, |it| it.get_ref().0 as u16),
                },
            };
        let art = files::art(document, self.source.span(), self.source.get_ref(), loader)?;
        let horizon = self.horizon.map_or(art.height() as f32, |rows| rows.0);
        Ok(Panorama { art, wrapping, color: self.color.map(|color| color.0), horizon })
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
    pub fn build(self, document: Document, sky: Option<Sky>) -> Result<Fog, Problem> {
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
    pub fn build(&self, document: Document) -> Result<Light, Problem> {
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

impl Choice for Projection {
    const KIND: &str = "projection";

    fn choices() -> Vec<(&'static str, Self)> {
        vec![("cylinder", Self::Cylinder), ("strips", Self::Strips)]
    }
}

impl Choice for GroundPattern {
    const KIND: &str = "pattern";

    fn choices() -> Vec<(&'static str, Self)> {
        vec![
            ("plain", Self::Plain),
            ("grid", Self::Grid),
            ("checker", Self::Checker),
            ("grass", Self::Grass),
        ]
    }
}
