//! What one file holds, as plain data. A model, a panorama, a world and a gallery are all an [`Asset`].
//!
//! An importer builds an asset, and from then on it is shared and never changed. Whatever varies
//! while it is shown belongs to the view state.

// Only glTF has animations and skins.
#![cfg_attr(not(feature = "gltf"), allow(dead_code, unused_imports))]

mod art;
mod bitmap;
mod carousel;
mod contents;
mod darkness;
mod deformation;
mod deformation_lod;
mod environment;
mod glyph_set;
mod hotspot;
mod keyframes;
mod material;
mod node;
mod object;
mod paint;
mod panorama;
mod photo;
pub mod rig;
mod route;
mod texture;
mod toolpath;
mod view_defaults;
mod viewpoint;

pub use art::{Art, ArtCell, Encoding, Sprite};
pub use bitmap::{Bitmap, Texel};
pub use carousel::{Carousel, Item};
pub use contents::{Asset, AssetKind};
pub use darkness::Darkness;
pub use deformation::{Deformation, Influence, Joint, MorphDelta, SkinAndMorphs};
pub use deformation_lod::DeformationLevel;
pub use environment::{Environment, Fog, Ground, GroundPattern, Light, LightSource, Sky};
pub use glyph_set::GlyphSet;
pub use hotspot::{Anchor, Arrival, ArrivalAngle, Door, Hotspot, Location, TourScene};
pub use keyframes::{Interpolate, Interpolation, Keyframes, Period, Track};
pub use material::{Emission, Material, Pbr, Shading, Transparency};
pub use node::{Motion, Node, NodeId};
pub use object::{Content, LineRole, Object};
pub use paint::{Tinted, linear};
pub use panorama::{Panorama, StripLayout, Wrapping};
pub use photo::{AngularRange, MipLevel, Mipmaps, Photo, PhotoProjection};
pub use route::Route;
pub use texture::{Filter, Texture, Wrap};
pub use toolpath::Toolpath;
pub use view_defaults::{CameraPlacement, Controls, Mode, ViewDefaults};
pub use viewpoint::Viewpoint;
