//! Reads property resources: base materials, colour groups and textures. Each entry is reduced to a
//! colour or a texel, so that triangles look all kinds up in one way.

use glam::{Vec2, vec2};
use rustc_hash::FxHashMap;

use super::xml::{self, Tag};
use crate::asset::Wrap;
use crate::color::Rgb;
use crate::import::diagnostic::Cause;

/// The source of a triangle's colour.
#[derive(Clone, Copy, Default)]
pub enum Paint {
    #[default]
    None,
    /// A property group's id, and each corner's index in it.
    Group(u32, [u32; 3]),
    /// A slicer's filament, counted from 1.
    Filament(u32),
}

#[derive(Clone, Copy)]
pub enum Property {
    Color(Rgb),
    Texel { texture: u32, uv: Vec2 },
}

pub struct TextureResource {
    pub part: String,
    pub wrap: [Wrap; 2],
}

#[derive(Default)]
pub struct Properties {
    pub textures: FxHashMap<u32, TextureResource>,
    /// The property groups, by id. An entry that cannot be read is `None`, so that indices hold.
    groups: FxHashMap<u32, Vec<Option<Property>>>,
    /// The id of the group that is being read. `sources` lists the resources that it refers to.
    group: u32,
    sources: Vec<u32>,
}

impl Paint {
    pub fn group(self) -> Option<u32> {
        if let Self::Group(group, _) = self { Some(group) } else { None }
    }
}

impl Properties {
    pub fn get(&self, group: u32, index: u32) -> Option<Property> {
        *self.groups.get(&group)?.get(index as usize)?
    }

    /// Reads an XML element if it describes a property, and ignores any other.
    pub fn visit(&mut self, name: &str, tag: Tag) -> Result<(), Cause> {
        let property = match name {
            "texture2d" => {
                let wrap = |style: String| match style.as_str() {
                    "clamp" | "none" => Wrap::Clamp,
                    _ => Wrap::Repeat,
                };
                let wrap = [tag.text("tilestyleu")?, tag.text("tilestylev")?].map(wrap);
                self.textures
                    .insert(tag.number("id")?, TextureResource { part: tag.text("path")?, wrap });
                return Ok(());
            }
            "basematerials" | "colorgroup" | "texture2dgroup" | "multiproperties" => {
                let sources = if name == "multiproperties" { "pids" } else { "texid" };
                self.group = tag.number("id")?;
                self.sources = xml::numbers(sources, &tag.text(sources)?)?;
                return Ok(());
            }
            "base" => color(&tag.text("displaycolor")?).map(Property::Color),
            "color" => color(&tag.text("color")?).map(Property::Color),
            "tex2coord" => {
                let uv = vec2(tag.number("u")?, 1.0 - tag.number::<f32>("v")?);
                match self.sources.first() {
                    Some(&texture) if uv.is_finite() => Some(Property::Texel { texture, uv }),
                    _ => None,
                }
            }
            // Of several layers, the top one shows.
            "multi" => {
                let indices: Vec<u32> = xml::numbers("pindices", &tag.text("pindices")?)?;
                let index = indices.get(self.sources.len().wrapping_sub(1)).copied().unwrap_or(0);
                self.sources.last().and_then(|&group| self.get(group, index))
            }
            _ => return Ok(()),
        };
        self.groups.entry(self.group).or_default().push(property);
        Ok(())
    }
}

/// Parses `#rrggbb`, or `#rrggbbaa` without its alpha.
pub fn color(text: &str) -> Option<Rgb> {
    u32::from_str_radix(text.trim().strip_prefix('#')?.get(..6)?, 16).ok().map(Rgb::hex)
}
