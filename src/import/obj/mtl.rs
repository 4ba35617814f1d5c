//! MTL material libraries: the diffuse colour, the opacity, and their textures.

use std::io::Read;
use std::path::PathBuf;
use std::sync::Arc;

use glam::{Affine2, Vec2, Vec3A};
use rustc_hash::{FxHashMap, FxHashSet};

use super::block::{Marker, MarkerKind};
use super::mask;
use crate::asset::{Bitmap, Material, Texture, Wrap};
use crate::color::Rgb;
use crate::import::words::{Cause, Words, quoted};
use crate::import::{Diagnostic, Importer, Source, blocks, limits, picture};

/// Anything fainter would be lost among the characters.
const LEAST_OPACITY: f32 = 0.1;

/// A material, and how its texture is laid over the file's texture coordinates.
pub struct Appearance {
    pub material: Material,
    pub placement: Option<Affine2>,
}

#[derive(Default)]
struct Definition {
    color: Option<Rgb>,
    map: Option<Map>,
    /// `d`.
    opacity: Option<f32>,
    /// `Tr`.
    transparency: Option<f32>,
    /// `map_d`.
    mask: Option<Map>,
}

/// Of a map and a mask.
type Paths = [Option<PathBuf>; 2];

struct Map {
    picture: Source,
    placement: Affine2,
    wrap: Wrap,
}

/// The materials of all the libraries that a model names.
#[derive(Default)]
pub struct Library {
    definitions: FxHashMap<Box<[u8]>, Definition>,
    /// Each picture is read once, when a part first needs it.
    textures: FxHashMap<(Paths, bool), Option<Arc<Texture>>>,
    /// Once it has been said that materials are missing, it is not said for each.
    warned: bool,
}

impl Library {
    pub fn read(markers: &[Marker], model: &Source, importer: &mut Importer) -> Self {
        let mut library = Self::default();
        let mut seen = FxHashSet::default();
        let statements = markers.iter().filter(|marker| marker.kind == MarkerKind::Library);
        for marker in statements.filter(|it| !it.name.is_empty() && seen.insert(&it.name)) {
            for file in files_named(&String::from_utf8_lossy(&marker.name), model) {
                if let Err(problem) = library.read_file(&file, importer) {
                    let cause = format_args!("{}; its materials are left plain", problem.cause());
                    importer.warn(file.problem(cause));
                    library.warned = true;
                }
            }
        }
        library
    }

    pub fn finish(
        &mut self,
        name: &[u8],
        model: &Source,
        importer: &mut Importer,
    ) -> Option<Appearance> {
        let Some(definition) = self.definitions.get(name) else {
            // Blender's names for no material.
            if !self.warned && !matches!(name, b"(null)" | b"None") {
                importer
                    .warn(model.problem(format_args!("material {} is not defined", quoted(name))));
                self.warned = true;
            }
            return None;
        };
        let Definition { color, map, mask, .. } = definition;
        let layout = map.as_ref().or(mask.as_ref());
        let texture = layout.and_then(|&Map { wrap, .. }| {
            let key = (definition.paths(), wrap == Wrap::Clamp);
            self.textures.entry(key).or_insert_with(|| definition.texture(wrap, importer)).clone()
        });
        // Maya writes black where a texture takes the colour's place.
        let color = color.filter(|&color| map.is_none() || color != Rgb::BLACK);
        let color = color.or(texture.as_ref().map(|_| Rgb::WHITE));
        let opacity = definition.opacity();
        let mut material =
            color.map(Material::colored).or((opacity < 1.0).then(Material::default))?;
        if let (Some(texture), Some(_)) = (&texture, mask) {
            material.transparency = mask::cutout(texture);
        }
        material.fade(opacity);
        let placement = texture.as_ref().and(layout).map(|map| map.placement);
        Some(Appearance { material: Material { texture, ..material }, placement })
    }

    fn read_file(&mut self, file: &Source, importer: &mut Importer) -> Result<(), Diagnostic> {
        let bytes = file.read(limits::MATERIAL_LIBRARY_BYTES)?;
        let mut text = Vec::new();
        blocks::decoding(&*bytes)
            .read_to_end(&mut text)
            .map_err(|error| file.io_problem(&error))?;

        let mut words = Words::new(&text);
        let mut current = &mut Definition::default();
        let mut first_fault = None;
        loop {
            let outcome = match &*words.word().to_ascii_lowercase() {
                b"newmtl" => {
                    current = self.definitions.entry(words.name().into()).or_default();
                    Ok(())
                }
                b"kd" => color(&mut words).map(|color| current.color = Some(color)),
                b"map_kd" => Map::parse(&mut words, file).map(|map| current.map = map),
                b"d" => share(&mut words).map(|share| current.opacity = Some(share)),
                b"tr" => share(&mut words).map(|share| current.transparency = Some(share)),
                b"map_d" => Map::parse(&mut words, file).map(|map| current.mask = map),
                _ => Ok(()),
            };
            if let Err(cause) = outcome {
                first_fault.get_or_insert_with(|| file.problem(cause).on_line(words.line + 1));
            }
            if !words.next_line() {
                break;
            }
        }
        if let Some(fault) = first_fault {
            importer.warn(fault);
        }
        Ok(())
    }
}

impl Definition {
    /// Exporters disagree on which end of `d` and `Tr` is clear, so both ends are opaque.
    fn opacity(&self) -> f32 {
        let opacity = self.opacity.or(self.transparency.map(|clear| 1.0 - clear));
        opacity.filter(|&share| share > 0.0).map_or(1.0, |share| share.clamp(LEAST_OPACITY, 1.0))
    }

    /// The map's colours, with the mask as their alpha.
    fn texture(&self, wrap: Wrap, importer: &mut Importer) -> Option<Arc<Texture>> {
        let [map_path, mask_path] = self.paths();
        let mut picture = self.map.as_ref().and_then(|map| map.read(importer));
        if map_path != mask_path {
            let mask = self.mask.as_ref().and_then(|mask| mask.read(importer));
            picture = mask::combine(picture, mask);
        }
        Some(Arc::new(Texture::new(mask::unless_all_clear(picture?)).wrapped([wrap; 2])))
    }

    fn paths(&self) -> Paths {
        [&self.map, &self.mask].map(|map| Some(map.as_ref()?.picture.path().to_owned()))
    }
}

impl Map {
    /// Options, then a file's name; `None` where there is no name.
    fn parse(words: &mut Words, library: &Source) -> Result<Option<Self>, Cause> {
        let (mut scale, mut offset, mut wrap) = (Vec2::ONE, Vec2::ZERO, Wrap::Repeat);
        loop {
            let mut ahead = *words;
            match ahead.word() {
                b"-s" => scale = option_vector(&mut ahead, 1.0)?,
                b"-o" => offset = option_vector(&mut ahead, 0.0)?,
                b"-t" | b"-mm" => _ = option_vector(&mut ahead, 0.0)?,
                b"-clamp" => wrap = if ahead.word() == b"on" { Wrap::Clamp } else { Wrap::Repeat },
                b"-blendu" | b"-blendv" | b"-bm" | b"-boost" | b"-cc" | b"-colorspace"
                | b"-imfchan" | b"-texres" | b"-type" => _ = ahead.word(),
                _ => break,
            }
            *words = ahead;
        }
        let name = String::from_utf8_lossy(words.name());
        let placement = Affine2::from_scale_angle_translation(scale, 0.0, offset);
        Ok((!name.is_empty()).then(|| Self {
            picture: file_named(&name, library),
            placement,
            wrap,
        }))
    }

    fn read(&self, importer: &mut Importer) -> Option<Bitmap> {
        let picture = picture::read(&self.picture).map_err(|problem| {
            let cause = format_args!("{}; the texture is left out", problem.cause());
            importer.warn(self.picture.problem(cause));
        });
        picture.ok()
    }
}

/// `mtllib` gives either one name that may hold spaces, or several names.
fn files_named(names: &str, model: &Source) -> Vec<Source> {
    let is_library = |name: &str| name.trim_matches('"').to_ascii_lowercase().ends_with(".mtl");
    if names.split_whitespace().all(is_library) {
        names.split_whitespace().map(|name| file_named(name, model)).collect()
    } else {
        vec![file_named(names, model)]
    }
}

fn file_named(name: &str, referrer: &Source) -> Source {
    let without_comment = name.split_once(" #").filter(|(name, _)| name.contains('.'));
    referrer.sibling(without_comment.map_or(name, |(name, _)| name.trim_end()).trim_matches('"'))
}

/// One number is a grey.
fn color(words: &mut Words) -> Result<Rgb, Cause> {
    let red = words.number()?;
    let channels =
        if words.has_more() { [red, words.number()?, words.number()?] } else { [red; 3] };
    let channels = Vec3A::from_array(channels.map(|channel| channel as f32));
    if !channels.is_finite() {
        return Err("a colour is NaN or infinite".into());
    }
    Ok(Rgb::from_channels(channels * if channels.max_element() >= 2.0 { 1.0 } else { 255.0 }))
}

/// One number, which `-halo` may precede.
fn share(words: &mut Words) -> Result<f32, Cause> {
    let mut ahead = *words;
    if ahead.word() == b"-halo" {
        *words = ahead;
    }
    let share = words.number()? as f32;
    if share.is_finite() { Ok(share) } else { Err("an opacity is NaN or infinite".into()) }
}

/// The first two of one to three numbers.
fn option_vector(words: &mut Words, default: f64) -> Result<Vec2, Cause> {
    let vector = Vec2::new(words.number()? as f32, words.number().unwrap_or(default) as f32);
    _ = words.number();
    if vector.is_finite() { Ok(vector) } else { Err("an option is NaN or infinite".into()) }
}
