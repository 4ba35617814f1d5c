//! Reads property resources: base and composite materials, colour groups, textures and layers. Each
//! entry of a plain group is reduced to a colour or a texel, so that triangles look all kinds up in
//! one way.

use glam::{Vec2, Vec3A, vec2};
use rustc_hash::FxHashMap;

use super::xml::{self, Tag};
use crate::asset::{Filter, Wrap};
use crate::color::Rgb;
use crate::import::diagnostic::Cause;

/// The most layers of a multi-property group, and the most materials in a composite. Each use goes
/// through them all, so the limit bounds the time for a triangle.
const MAX_CONSTITUENTS: usize = 64;

/// The source of a triangle's colour.
#[derive(Clone, Copy, Default)]
pub enum Paint {
    #[default]
    None,
    /// A property group's id, and each corner's index in it.
    Group(u32, [u32; 3]),
    /// A slicer's filament, counted from 1.
    Filament(u32),
    /// The index of a tree of filaments among those of the triangle's object.
    Partial(u32),
}

#[derive(Clone, Copy)]
pub enum Property {
    /// A colour and its alpha, which counts only in an upper layer.
    Color(Rgb, u8),
    Texel {
        texture: u32,
        uv: Vec2,
    },
}

pub struct TextureResource {
    pub part: String,
    pub tiles: [TileStyle; 2],
    pub filter: Filter,
}

#[derive(Clone, Copy, PartialEq)]
pub enum TileStyle {
    Wrapped(Wrap),
    /// Beyond the texture's edge an upper layer is transparent, and any other is clamped.
    None,
}

/// How a layer combines with those under it.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum BlendMethod {
    Mix,
    Multiply,
}

/// A multi-property group.
pub struct LayerGroup {
    /// Each layer's property group and blend method, from the lowest up.
    pub layers: Vec<(u32, BlendMethod)>,
    /// Whether the lowest layer is a base or composite material.
    pub starts_with_material: bool,
    entries: Vec<Box<[u32]>>,
}

/// A property group.
enum Group {
    /// An entry that cannot be read is `None`, so that indices hold.
    Plain(GroupKind, Vec<Option<Property>>),
    Layered(LayerGroup),
}

enum GroupKind {
    BaseMaterials,
    /// It holds the colours of the materials that are mixed.
    Composites(Option<Vec<Rgb>>),
    Colors,
    /// It holds the texture's id.
    Texels(Option<u32>),
}

#[derive(Default)]
pub struct Properties {
    pub textures: FxHashMap<u32, TextureResource>,
    groups: FxHashMap<u32, Group>,
    /// The id of the group that is being read.
    open_group: u32,
}

impl Paint {
    pub fn group(self) -> Option<u32> {
        if let Self::Group(group, _) = self { Some(group) } else { None }
    }
}

impl TileStyle {
    fn parse(name: &str) -> Self {
        match name.to_ascii_lowercase().as_str() {
            "none" => Self::None,
            "clamp" => Self::Wrapped(Wrap::Clamp),
            "mirror" => Self::Wrapped(Wrap::Mirror),
            _ => Self::Wrapped(Wrap::Repeat),
        }
    }

    pub fn wrap(self) -> Wrap {
        if let Self::Wrapped(wrap) = self { wrap } else { Wrap::Clamp }
    }
}

impl LayerGroup {
    /// Returns the index, in one layer's own group, that an entry gives that layer.
    pub fn index(&self, entry: u32, layer: usize) -> Option<u32> {
        Some(self.entries.get(entry as usize)?.get(layer).copied().unwrap_or(0))
    }
}

impl Properties {
    /// Looks up an entry of a group that has no layers.
    pub fn get(&self, group: u32, index: u32) -> Option<Property> {
        let Group::Plain(_, entries) = self.groups.get(&group)? else { return None };
        *entries.get(index as usize)?
    }

    pub fn layer_group(&self, group: u32) -> Option<&LayerGroup> {
        if let Group::Layered(group) = self.groups.get(&group)? { Some(group) } else { None }
    }

    /// Reads an XML element if it describes a property, and ignores any other.
    pub fn visit(&mut self, name: &str, tag: Tag) -> Result<(), Cause> {
        let plain = |kind| Group::Plain(kind, Vec::new());
        let group = match name {
            "texture2d" => {
                let tiles = [tag.text("tilestyleu")?, tag.text("tilestylev")?];
                let tiles = tiles.map(|name| TileStyle::parse(&name));
                let filter =
                    if tag.text("filter")? == "nearest" { Filter::Nearest } else { Filter::Linear };
                self.textures.insert(
                    tag.number("id")?,
                    TextureResource { part: tag.text("path")?, tiles, filter },
                );
                return Ok(());
            }
            "basematerials" => plain(GroupKind::BaseMaterials),
            "compositematerials" => plain(GroupKind::Composites(self.constituents(tag)?)),
            "colorgroup" => plain(GroupKind::Colors),
            "texture2dgroup" => plain(GroupKind::Texels(tag.attributes(["texid"])?[0].optional()?)),
            "multiproperties" => Group::Layered(self.read_layers(tag)?),
            _ => return self.read_entry(name, tag),
        };
        self.open_group = tag.number("id")?;
        self.groups.insert(self.open_group, group);
        Ok(())
    }

    fn constituents(&self, tag: Tag) -> Result<Option<Vec<Rgb>>, Cause> {
        let group = tag.attributes(["matid"])?[0].optional()?;
        let indices: Vec<u32> = xml::numbers("matindices", &tag.text("matindices")?)?;
        if !(1..=MAX_CONSTITUENTS).contains(&indices.len()) {
            return Ok(None);
        }
        let color = |index| match self.get(group?, index)? {
            Property::Color(color, _) => Some(color),
            Property::Texel { .. } => None,
        };
        Ok(indices.into_iter().map(color).collect())
    }

    fn read_layers(&self, tag: Tag) -> Result<LayerGroup, Cause> {
        let mut groups: Vec<u32> = xml::numbers("pids", &tag.text("pids")?)?;
        if groups.len() > MAX_CONSTITUENTS {
            groups.clear();
        }
        let starts_with_material = matches!(
            groups.first().and_then(|id| self.groups.get(id)),
            Some(Group::Plain(GroupKind::BaseMaterials | GroupKind::Composites(_), _))
        );
        let methods = tag.text("blendmethods")?;
        // The list of methods starts at the second layer.
        let mut methods = ["mix"].into_iter().chain(methods.split_whitespace());
        let layer = |group| match methods.next() {
            Some("multiply") => (group, BlendMethod::Multiply),
            _ => (group, BlendMethod::Mix),
        };
        let layers = groups.into_iter().map(layer).collect();
        Ok(LayerGroup { layers, starts_with_material, entries: Vec::new() })
    }

    fn read_entry(&mut self, name: &str, tag: Tag) -> Result<(), Cause> {
        match (name, self.groups.get_mut(&self.open_group)) {
            ("base", Some(Group::Plain(_, entries))) => {
                entries.push(color_property(&tag.text("displaycolor")?));
            }
            ("color", Some(Group::Plain(_, entries))) => {
                entries.push(color_property(&tag.text("color")?));
            }
            ("composite", Some(Group::Plain(GroupKind::Composites(colors), entries))) => {
                let shares = xml::numbers("values", &tag.text("values")?)?;
                let color = colors.as_ref().and_then(|colors| mixture(colors, shares));
                entries.push(color.map(|color| Property::Color(color, u8::MAX)));
            }
            ("tex2coord", Some(Group::Plain(GroupKind::Texels(texture), entries))) => {
                let uv = vec2(tag.number("u")?, 1.0 - tag.number::<f32>("v")?);
                let texture = texture.filter(|_| uv.is_finite());
                entries.push(texture.map(|texture| Property::Texel { texture, uv }));
            }
            ("multi", Some(Group::Layered(group))) => {
                group.entries.push(xml::numbers("pindices", &tag.text("pindices")?)?.into());
            }
            _ => {}
        }
        Ok(())
    }
}

/// Mixes colours in proportion to their shares. A missing share is zero, and where all are zero the
/// colours count alike.
fn mixture(colors: &[Rgb], mut shares: Vec<f32>) -> Option<Rgb> {
    shares.resize(colors.len(), 0.0);
    if shares.iter().all(|&share| share == 0.0) {
        shares.fill(1.0);
    }
    let parts = colors.iter().zip(&shares).map(|(color, &share)| color.channels() * share);
    let channels = parts.sum::<Vec3A>() / shares.iter().sum::<f32>();
    channels.is_finite().then(|| Rgb::from_channels(channels))
}

fn color_property(text: &str) -> Option<Property> {
    let alpha = text.trim().get(7..9).and_then(|digits| u8::from_str_radix(digits, 16).ok());
    Some(Property::Color(color(text)?, alpha.unwrap_or(u8::MAX)))
}

/// Parses `#rrggbb`, or `#rrggbbaa` without its alpha.
pub fn color(text: &str) -> Option<Rgb> {
    u32::from_str_radix(text.trim().strip_prefix('#')?.get(..6)?, 16).ok().map(Rgb::hex)
}
