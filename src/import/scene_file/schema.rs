//! The keys of a scene file and of its objects.

use serde::Deserialize;
use serde::de::IgnoredAny;
use toml::Spanned;

use super::camera::CameraTable;
use super::carousel::CarouselTable;
use super::environment::{FogTable, GroundTable, LightTable, PanoramaTable, SkyTable};
use super::hotspot::HotspotTable;
use super::repeat::{Arch, Ring, Row};
use super::rig::RigTable;
use super::values::{Color, Name, Number, OneOrMore, Vector, Within};
use crate::asset::{GlyphSet, Shading};
use crate::geometry::Shape;

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct World {
    /// Checked before the rest is read.
    #[serde(rename = "version")]
    _version: IgnoredAny,
    pub title: String,
    pub glyphs: Option<Name<GlyphSet>>,
    pub camera: CameraTable,
    pub panorama: Option<PanoramaTable>,
    pub ground: Option<GroundTable>,
    pub sky: Option<SkyTable>,
    pub fog: Option<FogTable>,
    pub light: Vec<LightTable>,
    pub object: Vec<Spanned<ObjectTable>>,
    pub hotspot: Vec<Spanned<HotspotTable>>,
    pub rig: Vec<RigTable>,
    pub carousel: Option<CarouselTable>,
}

/// A key that may be left out, and that later checks can point at.
pub type Key<T> = Option<Spanned<T>>;

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields, expecting = "an object's table")]
pub struct ObjectTable {
    pub shape: Key<Name<Shape>>,
    pub model: Key<String>,
    pub sprite: Key<OneOrMore<String>>,
    pub drawing: Key<OneOrMore<String>>,
    pub label: Key<String>,
    pub line: Key<Vec<Vector>>,
    pub group: Key<Vec<Spanned<ObjectTable>>>,

    pub name: Option<String>,
    pub position: Vector,
    pub rotation: Vector,
    pub spin: Vector,
    pub size: Key<OneOrMore<Number>>,
    pub color: Key<OneOrMore<Color>>,
    pub shading: Key<Name<Shading>>,
    pub opacity: Key<Within<0, 1>>,
    pub solid: Key<bool>,
    pub opaque: Key<bool>,

    pub row: Key<Row>,
    pub ring: Key<Ring>,
    pub arc: Key<Arch>,
}
