//! Reads materials: colour, emission, opacity, metalness and roughness, and the maps for each.
//! Only the images that are used are decoded.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use glam::{Affine2, Vec2, Vec3, Vec4};

use super::reader::{Reader, Target, resolve_uri};
use super::schema::{self, Factor, TextureUse, Uint};
use crate::asset::{Emission, Filter, Material, Pbr, Shading, Texture, Transparency, Wrap};
use crate::color::Rgb;
use crate::import::diagnostic::{Cause, Diagnostic};
use crate::import::images;
use crate::import::source::Source;
use crate::import::texture_size::{TextureSize, decode_in_batches};

/// The most pixels in all of a model's textures, which is 4 GB of RGBA. Further ones are left out.
const MAX_PIXELS: f32 = 1e9;
/// A base colour whose linear reflectance is below this counts as black. Coal reflects about 0.04.
const BLACK_THRESHOLD: f32 = 0.02;
/// The fraction of its opacity that fully transmissive glass loses. The rest shows its
/// reflections; the value is a matter of taste.
const GLASS_CLARITY: f32 = 0.7;

/// Glossiness is 1 wherever a map supplies it. That map is not read, so the factor is scaled by this.
const MAX_GLOSSINESS: f32 = 0.6;

/// A material, and what it needs from the vertices of a mesh.
#[derive(Clone)]
pub struct Appearance {
    pub material: Material,
    /// The set of texture coordinates that the texture uses, and the transform to apply to them.
    pub mapping: Option<(Uint, Affine2)>,
    /// Whether the alpha of the texture and of the vertex colours is ignored.
    pub is_opaque: bool,
}

impl Appearance {
    pub fn plain(material: Material) -> Self {
        Self { material, mapping: None, is_opaque: true }
    }
}

/// An image's index, and whether its alpha is ignored.
type ImageKey = (Uint, bool);

/// Where a texture goes in a material.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Slot {
    Color,
    Emission,
    MetalRough,
    Normal,
    Occlusion,
}

struct TextureRequest {
    material: Uint,
    slot: Slot,
    image: ImageKey,
    sampler: Sampler,
    mapping: (Uint, Affine2),
}

#[derive(Clone, Copy)]
struct Sampler {
    wrap: [Wrap; 2],
    filter: Filter,
}

/// Converts the materials whose indices are in `used`, and decodes their textures.
pub fn read(reader: &Reader, used: BTreeSet<Uint>) -> BTreeMap<Uint, Appearance> {
    record_image_files(reader);
    let mut appearances = BTreeMap::new();
    let mut requests = Vec::new();
    for index in used {
        let Ok(material) = index.lookup(&reader.document.materials, "material") else {
            reader.warn(format_args!("material {index} is missing"));
            continue;
        };
        let factors = base(material).factor.iter().flatten();
        if factors.chain(material.emissive_factor.iter().flatten()).any(|it| it.0.is_none()) {
            reader.warn(format_args!("material {index}: a colour is left out as NaN or infinite"));
        }
        let (appearance, textures) = simplify(material);
        for (slot, texture) in textures {
            match locate(reader, texture.index) {
                Ok((image, sampler)) => {
                    let image = (image, appearance.is_opaque || slot != Slot::Color);
                    requests.push(TextureRequest {
                        material: index,
                        slot,
                        image,
                        sampler,
                        mapping: mapping(texture),
                    });
                }
                Err(cause) => reader.warn(cause),
            }
        }
        appearances.insert(index, appearance);
    }
    let textures = decode(reader, requests.iter().map(|request| request.image).collect());
    for TextureRequest { material, slot, image, sampler, mapping } in requests {
        if let Some(appearance) = appearances.get_mut(&material)
            && let Some(texture) = textures.get(&image)
        {
            let texture = Some(Arc::new(texture.wrapped(sampler.wrap).filtered(sampler.filter)));
            appearance.mapping = Some(mapping);
            let pbr = appearance.material.pbr.as_mut().map(Arc::make_mut);
            match (slot, pbr) {
                (Slot::Color, _) => appearance.material.texture = texture,
                (Slot::Emission, _) => {
                    let color = to_srgb(emitted(&reader.document.materials[material.0]));
                    appearance.material.emission = Some(Emission { color, texture });
                }
                (Slot::MetalRough, Some(pbr)) => pbr.metal_rough_map = texture,
                (Slot::Normal, Some(pbr)) => pbr.normal_map = texture,
                (Slot::Occlusion, Some(pbr)) => pbr.occlusion_map = texture,
                (_, None) => {}
            }
        }
    }
    for Appearance { material, .. } in appearances.values_mut() {
        material.pbr = material.pbr.take().and_then(|it| Arc::unwrap_or_clone(it).unless_matte());
    }
    appearances
}

/// Looking a file up records it as the model's, so that no output replaces even a map that is not drawn.
fn record_image_files(reader: &Reader) {
    let uris = reader.document.images.iter().filter_map(|image| image.uri.as_deref());
    for uri in uris.filter(|uri| !uri.starts_with("data:")) {
        _ = resolve_uri(uri, reader.source);
    }
}

/// Reduces a material to an untextured appearance, and lists the textures to add to it.
fn simplify(material: &schema::Material) -> (Appearance, Vec<(Slot, &TextureUse)>) {
    let extensions = &material.extensions;
    let base = base(material);
    let factor = finite(base.factor).map_or(Vec4::ONE, Vec4::from).max(Vec4::ZERO).min(Vec4::ONE);
    let reflected = factor.truncate();
    let emitted = emitted(material);
    let (reflects, emits) = (reflected.max_element(), emitted.max_element());
    let (color, texture, shading) = match (&base.texture, &material.emissive_texture) {
        (texture, _) if extensions.unlit.is_some() => (reflected, texture.as_ref(), Shading::Glow),
        (_, texture) if reflects < BLACK_THRESHOLD && emits > reflects => {
            (emitted, texture.as_ref(), Shading::Glow)
        }
        (None, None) if emits > 0.5 => (emitted, None, Shading::Glow),
        (None, None) => (reflected + emitted, None, Shading::Lit),
        (texture, _) => (reflected, texture.as_ref(), Shading::Lit),
    };
    let mut textures = Vec::from_iter(texture.map(|texture| (Slot::Color, texture)));
    let mut emission = None;
    if shading == Shading::Lit && emits > 0.0 {
        match &material.emissive_texture {
            // A mesh has one set of texture coordinates, which both textures have to share.
            Some(emissive) if texture.is_none_or(|it| mapping(it) == mapping(emissive)) => {
                textures.push((Slot::Emission, emissive));
            }
            None if texture.is_some() => {
                emission = Some(Emission { color: to_srgb(emitted), texture: None })
            }
            _ => {}
        }
    }
    let maps = [
        (Slot::MetalRough, &base.metallic_roughness_texture),
        (Slot::Normal, &material.normal_texture),
        (Slot::Occlusion, &material.occlusion_texture),
    ];
    for (slot, map) in maps {
        if let (Some(map), Shading::Lit) = (map, shading)
            && textures.first().is_none_or(|(_, first)| mapping(first) == mapping(map))
        {
            textures.push((slot, map));
        }
    }
    let transparency = match material.alpha_mode.as_deref() {
        Some("MASK") => Transparency::Cutout(material.alpha_cutoff.unwrap_or(0.5)),
        Some("BLEND") => Transparency::Blend,
        _ => Transparency::None,
    };
    let is_opaque = transparency == Transparency::None;
    let mut material = Material {
        shading,
        opacity: if is_opaque { 1.0 } else { factor.w },
        transparency,
        emission,
        pbr: (shading == Shading::Lit).then(|| Arc::new(pbr(material))),
        is_single_sided: !material.double_sided,
        ..Material::colored(to_srgb(color))
    };
    material.fade(1.0 - GLASS_CLARITY * extensions.transmission.transmission_factor.min(1.0));
    (Appearance { material, mapping: None, is_opaque }, textures)
}

/// Reads the factors of the metallic-roughness model, or the nearest to those of the older one.
fn pbr(material: &schema::Material) -> Pbr {
    let or_one = |factor: Option<Factor>| factor.and_then(|it| it.0).unwrap_or(1.0);
    let share = |factor| or_one(factor).clamp(0.0, 1.0);
    let (metalness, roughness) = match &material.extensions.diffuse {
        Some(older) => (0.0, 1.0 - share(older.glossiness_factor) * MAX_GLOSSINESS),
        None => (share(material.base.metallic_factor), share(material.base.roughness_factor)),
    };
    Pbr {
        metalness,
        roughness,
        normal_scale: or_one(material.normal_texture.as_ref().and_then(|it| it.scale)),
        occlusion_strength: share(material.occlusion_texture.as_ref().and_then(|it| it.strength)),
        ..Pbr::default()
    }
}

fn base(material: &schema::Material) -> &schema::Base {
    material.extensions.diffuse.as_ref().unwrap_or(&material.base)
}

/// Returns a colour's channels, unless one is NaN or infinite.
fn finite<const N: usize>(color: Option<[Factor; N]>) -> Option<[f32; N]> {
    let mut channels = [0.0; N];
    for (channel, factor) in channels.iter_mut().zip(color?) {
        *channel = factor.0?;
    }
    Some(channels)
}

/// Returns the emissive colour in linear light. A strong one is scaled and not clamped, so that it
/// keeps its hue.
fn emitted(material: &schema::Material) -> Vec3 {
    let strength = material.extensions.emission.emissive_strength.unwrap_or(1.0);
    let emitted = finite(material.emissive_factor).map_or(Vec3::ZERO, Vec3::from) * strength;
    emitted / emitted.max_element().max(1.0)
}

fn mapping(texture: &TextureUse) -> (Uint, Affine2) {
    let transform = &texture.extensions.transform;
    let scale = transform.scale.map_or(Vec2::ONE, Vec2::from);
    (
        transform.tex_coord.unwrap_or(texture.tex_coord),
        Affine2::from_scale_angle_translation(scale, -transform.rotation, transform.offset.into()),
    )
}

/// Looks up a texture's image and its sampler.
fn locate(reader: &Reader, index: Uint) -> Result<(Uint, Sampler), Cause> {
    let texture = index.lookup(&reader.document.textures, "texture")?;
    let image = (texture.extensions.webp.source.or(texture.source))
        .ok_or("a texture is not shown: it has no PNG, JPEG or WebP picture")?;
    let sampler = texture.sampler.map(|it| it.lookup(&reader.document.samplers, "sampler"));
    let sampler = sampler.transpose()?;
    let codes = sampler.map_or([None; 2], |it| [it.wrap_s, it.wrap_t]);
    let wrap = codes.map(|code| match code {
        Some(Uint(33071)) => Wrap::Clamp,
        Some(Uint(33648)) => Wrap::Mirror,
        _ => Wrap::Repeat,
    });
    let filter = match sampler.and_then(|it| it.mag_filter) {
        Some(Uint(9728)) => Filter::Nearest,
        _ => Filter::Linear,
    };
    Ok((image, Sampler { wrap, filter }))
}

fn decode(reader: &Reader, keys: BTreeSet<ImageKey>) -> BTreeMap<ImageKey, Texture> {
    let mut textures = BTreeMap::new();
    let mut pixels = 0.0;
    let keys = Vec::from_iter(keys);
    let size = reader.texture_size.shared_by(keys.len());
    let open = |&(image, is_opaque): &ImageKey| (image_source(reader, image), is_opaque);
    let decoded =
        decode_in_batches(&keys, open, |(file, is_opaque)| texture(&file?, is_opaque, size));
    for (&key, texture) in keys.iter().zip(decoded) {
        if pixels > MAX_PIXELS {
            reader
                .warn(format_args!("textures past the limit of {MAX_PIXELS} pixels are left out"));
            break;
        }
        match texture {
            Ok(texture) => {
                pixels += texture.size().element_product();
                textures.insert(key, texture);
            }
            Err(diagnostic) => reader.report(diagnostic),
        }
    }
    textures
}

fn image_source(reader: &Reader, index: Uint) -> Result<Source, Diagnostic> {
    let name = format!("{}: image {index}", reader.source.path().display());
    let embedded = |bytes: &[u8]| Source::memory(&name, bytes);
    let file = index.lookup(&reader.document.images, "image").and_then(|image| {
        match (image.buffer_view, &image.uri) {
            (Some(view), _) => reader.view(view).map(embedded),
            (None, Some(uri)) => resolve_uri(uri, reader.source).map(|target| match target {
                Target::Embedded(bytes) => embedded(&bytes),
                Target::File(file) => file,
            }),
            (None, None) => Err("it has no data".into()),
        }
    });
    file.map_err(|cause| Diagnostic::new(&name, cause))
}

fn texture(file: &Source, is_opaque: bool, size: TextureSize) -> Result<Texture, Diagnostic> {
    let bitmap = images::read(file, size)?;
    Ok(Texture::new(if is_opaque { bitmap.opaque() } else { bitmap }))
}

/// Encodes linear light, from 0 to 1, with the sRGB transfer function.
pub fn to_srgb(linear: Vec3) -> Rgb {
    Rgb::from_linear(linear.into())
}
