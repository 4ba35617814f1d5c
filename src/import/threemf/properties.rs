//! Base materials, colour groups and textures.

use glam::{Vec2, vec2};
use rustc_hash::FxHashMap;

use super::xml::{self, Tag};
use crate::asset::Wrap;
use crate::color::Rgb;
use crate::import::diagnostic::Cause;

/// What a triangle says of its colour.
#[derive(Clone, Copy, Default)]
pub enum Paint {
    #[default]
    None,
    /// A group of properties, and each corner's place in it.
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
    /// An entry that cannot be read keeps its place.
    groups: FxHashMap<u32, Vec<Option<Property>>>,
    /// The group that is being read, and the resources that it draws on.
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

    /// Takes in an element, if it is one of the properties'.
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

/// From `#rrggbb`, or `#rrggbbaa` without its alpha.
pub fn color(text: &str) -> Option<Rgb> {
    u32::from_str_radix(text.trim().strip_prefix('#')?.get(..6)?, 16).ok().map(Rgb::hex)
}
