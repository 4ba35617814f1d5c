//! Reads MTL material libraries: the diffuse colour, the opacity, and their texture maps.
//!
//! MTL has OBJ's syntax, so it shares OBJ's hand-written tokenizer. A model is still worth seeing
//! without its materials, so every error here is a warning.

use std::io::Read;
use std::path::PathBuf;
use std::sync::Arc;

use glam::{Affine2, Vec2, Vec3A};
use rustc_hash::{FxHashMap, FxHashSet};

use super::block::{Marker, MarkerKind};
use crate::asset::{Bitmap, Material, Texel, Texture, Transparency, Wrap};
use crate::color::Rgb;
use crate::import::diagnostic::{Cause, Diagnostic};
use crate::import::importer::Importer;
use crate::import::non_finite::{NonFinite, Omitted};
use crate::import::source::Source;
use crate::import::texture_size::{TextureSize, decode_in_batches};
use crate::import::tokenizer::{Tokenizer, is_numeric, quoted};
use crate::import::{blocks, images, limits};

/// The least opacity of a material. Anything fainter would be lost among the characters.
const MIN_OPACITY: f32 = 0.1;

/// A material, and the transform that its texture applies to the file's texture coordinates.
pub struct Appearance {
    pub material: Material,
    pub uv_transform: Option<Affine2>,
}

#[derive(Default)]
struct Definition {
    color: Option<Rgb>,
    map: Option<TextureMap>,
    /// The value of the `d` statement.
    opacity: Option<f32>,
    /// The value of the `Tr` statement.
    transparency: Option<f32>,
    /// The opacity map of the `map_d` statement.
    mask: Option<TextureMap>,
}

/// The paths of a material's colour map and opacity map.
type Paths = [Option<PathBuf>; 2];

struct TextureMap {
    file: Source,
    uv_transform: Affine2,
    wrap: Wrap,
}

/// How a library's colours are to be read.
#[derive(Clone, Copy)]
enum ColorSpace {
    Srgb,
    Linear,
}

impl ColorSpace {
    /// MTL does not say. Blender writes the linear light that it works in, under a comment such as
    /// `# Blender 4.1.0 MTL File`.
    fn of(text: &[u8]) -> Self {
        let comment = text.trim_ascii_start().strip_prefix(b"#").unwrap_or_default();
        let is_blender = Tokenizer::new(comment).token().eq_ignore_ascii_case(b"blender");
        if is_blender { Self::Linear } else { Self::Srgb }
    }
}

/// What the statements of one library file are read with.
struct Parser<'a> {
    tokens: Tokenizer<'a>,
    file: &'a Source,
    model: &'a Source,
    color_space: ColorSpace,
    non_finite: NonFinite,
}

type TextureKey = (Paths, bool);

/// The materials of all the libraries that a model names.
#[derive(Default)]
pub struct Library {
    definitions: FxHashMap<Box<[u8]>, Definition>,
    /// The decoded textures, by their paths and whether they clamp. One that failed is `None`.
    textures: FxHashMap<TextureKey, Option<Arc<Texture>>>,
    /// Whether missing materials have been reported, which is done only once.
    warned: bool,
}

impl Library {
    pub fn read(markers: &[Marker], model: &Source, importer: &mut Importer) -> Self {
        let mut library = Self::default();
        let mut seen = FxHashSet::default();
        let mut files = Vec::new();
        for Marker { kind, name, .. } in markers {
            if *kind == MarkerKind::Library && !name.is_empty() && seen.insert(name) {
                files.extend(files_named(&String::from_utf8_lossy(name), model));
            }
        }
        // A model and its library are often renamed together, which leaves the old name inside.
        if let [file] = &mut files[..]
            && file.open().is_err()
            && let Some(stem) = model.path().file_stem()
        {
            let namesake = model.sibling(&format!("{}.mtl", stem.to_string_lossy()));
            if namesake.kind().is_ok() {
                *file = namesake;
            }
        }
        for file in files {
            if let Err(diagnostic) = library.read_file(&file, model, importer) {
                let cause = format_args!("{}; its materials are left plain", diagnostic.cause());
                importer.warn(file.diagnostic(cause));
                library.warned = true;
            }
        }
        library
    }

    /// Returns the name of the only material, if there is just one.
    pub fn sole_name(&self) -> Option<Box<[u8]>> {
        self.definitions.keys().next().filter(|_| self.definitions.len() == 1).cloned()
    }

    /// Decodes the textures of the materials that are used.
    pub fn read_textures<'a>(
        &mut self,
        used: impl Iterator<Item = &'a [u8]>,
        importer: &mut Importer,
    ) {
        let mut seen = FxHashSet::default();
        let wanted: Vec<(TextureKey, &Definition)> = used
            .filter_map(|name| self.definitions.get(name))
            .filter_map(|definition| Some((definition.texture_key()?, definition)))
            .filter(|(key, _)| seen.insert(key.clone()))
            .collect();
        let size = importer.options.textures.shared_by(wanted.len());
        let decode = |definition: &Definition| {
            let mut warnings = Vec::new();
            (definition.texture(size, &mut warnings), warnings)
        };
        let decoded = decode_in_batches(&wanted, |&(_, definition)| definition, decode);
        for ((key, _), (texture, warnings)) in wanted.iter().zip(decoded) {
            warnings.into_iter().for_each(|warning| importer.warn(warning));
            self.textures.insert(key.clone(), texture);
        }
    }

    pub fn appearance(
        &mut self,
        name: &[u8],
        model: &Source,
        importer: &mut Importer,
    ) -> Option<Appearance> {
        let Some(definition) = self.definitions.get(name) else {
            // Blender writes these names for "no material".
            if !self.warned && !matches!(name, b"(null)" | b"None") {
                importer.warn(
                    model.diagnostic(format_args!("material {} is not defined", quoted(name))),
                );
                self.warned = true;
            }
            return None;
        };
        let Definition { color, map, mask, .. } = definition;
        let texture = definition.texture_key().and_then(|key| self.textures.get(&key)?.clone());
        // Maya writes black where a texture takes the colour's place.
        let color = color.filter(|&color| map.is_none() || color != Rgb::BLACK);
        let color = color.or(texture.as_ref().map(|_| Rgb::WHITE));
        let opacity = definition.opacity();
        let mut material = match color {
            Some(color) => Material::colored(color),
            None if opacity < 1.0 => Material::default(),
            None => return None,
        };
        if let (Some(texture), Some(_)) = (&texture, mask) {
            material.transparency = cutout(texture);
        }
        material.fade(opacity);
        let uv_transform = texture.as_ref().and(definition.layout()).map(|map| map.uv_transform);
        Some(Appearance { material: Material { texture, ..material }, uv_transform })
    }

    fn read_file(
        &mut self,
        file: &Source,
        model: &Source,
        importer: &mut Importer,
    ) -> Result<(), Diagnostic> {
        let bytes = file.read(limits::MATERIAL_LIBRARY_BYTES)?;
        let mut text = Vec::new();
        blocks::decoding(&*bytes)
            .read_to_end(&mut text)
            .map_err(|error| file.io_diagnostic(&error))?;

        let mut parser = Parser {
            tokens: Tokenizer::new(&text),
            file,
            model,
            color_space: ColorSpace::of(&text),
            non_finite: NonFinite::default(),
        };
        let mut current = &mut Definition::default();
        let mut first_error = None;
        loop {
            let keyword = parser.keyword();
            if keyword == b"newmtl" {
                current = self.definitions.entry(parser.tokens.rest_of_line().into()).or_default();
            } else if let Err(cause) = current.set(&keyword, &mut parser) {
                let line = parser.tokens.line + 1;
                first_error.get_or_insert_with(|| file.diagnostic(cause).on_line(line));
            }
            if !parser.tokens.next_line() {
                break;
            }
        }
        if let Some(error) = first_error {
            importer.warn(error);
        }
        parser.non_finite.warn(file, importer);
        Ok(())
    }
}

impl Definition {
    /// Applies one statement. One that does not affect the picture is never an error.
    fn set(&mut self, keyword: &[u8], parser: &mut Parser) -> Result<(), Cause> {
        match keyword {
            b"kd" => self.color = parser.color()?,
            b"map_kd" => self.map = parser.texture_map()?,
            b"d" => self.opacity = parser.fraction()?,
            b"tr" => self.transparency = parser.fraction()?,
            b"map_d" => self.mask = parser.texture_map()?,
            // Looking a file up records it as the model's, so that no output replaces it.
            [b'm', b'a', b'p', b'_', ..] | b"bump" | b"norm" | b"disp" | b"decal" | b"refl" => {
                _ = parser.texture_map();
            }
            _ => {}
        }
        Ok(())
    }

    /// Returns the opacity. Exporters disagree on which end of `d` and `Tr` is clear, so both ends
    /// are opaque.
    fn opacity(&self) -> f32 {
        let opacity = self.opacity.or(self.transparency.map(|clear| 1.0 - clear));
        opacity
            .filter(|&fraction| fraction > 0.0)
            .map_or(1.0, |fraction| fraction.clamp(MIN_OPACITY, 1.0))
    }

    /// Builds a texture from the colour map, with the opacity map as its alpha.
    fn texture(&self, size: TextureSize, warnings: &mut Vec<Diagnostic>) -> Option<Arc<Texture>> {
        let wrap = self.layout()?.wrap;
        let [map_path, mask_path] = self.paths();
        let mut bitmap = self.map.as_ref().and_then(|map| map.read(size, warnings));
        if map_path != mask_path {
            let mask = self.mask.as_ref().and_then(|mask| mask.read(size, warnings));
            bitmap = apply_mask(bitmap, mask);
        }
        Some(Arc::new(Texture::new(opaque_if_invisible(bitmap?)).wrapped([wrap; 2])))
    }

    /// Returns the map that says how the texture lies on the mesh.
    fn layout(&self) -> Option<&TextureMap> {
        self.map.as_ref().or(self.mask.as_ref())
    }

    fn texture_key(&self) -> Option<TextureKey> {
        Some((self.paths(), self.layout()?.wrap == Wrap::Clamp))
    }

    fn paths(&self) -> Paths {
        [&self.map, &self.mask].map(|map| Some(map.as_ref()?.file.path().to_owned()))
    }
}

impl Parser<'_> {
    /// Reads a statement's keyword, in lower case.
    fn keyword(&mut self) -> Vec<u8> {
        let tokens = &mut self.tokens;
        let token = tokens.token();
        let split = (tokens.split_keyword(token, &["kd", "d", "tr"], is_numeric))
            .or_else(|| tokens.split_keyword(token, &["newmtl"], |_| true));
        split.unwrap_or(token).to_ascii_lowercase()
    }

    /// Parses a colour of three numbers, or a grey of one.
    fn color(&mut self) -> Result<Option<Rgb>, Cause> {
        let tokens = &mut self.tokens;
        let red = tokens.number()?;
        let channels =
            if tokens.has_more() { [red, tokens.number()?, tokens.number()?] } else { [red; 3] };
        let channels = self.finite(channels, Omitted::Color).map(Vec3A::from);
        Ok(channels.map(|channels| match self.color_space {
            ColorSpace::Linear => Rgb::from_linear(channels),
            ColorSpace::Srgb if channels.max_element() >= 2.0 => Rgb::from_channels(channels),
            ColorSpace::Srgb => Rgb::from_channels(channels * 255.0),
        }))
    }

    /// Parses an opacity or a transparency: one number, which `-halo` may precede.
    fn fraction(&mut self) -> Result<Option<f32>, Cause> {
        let mut ahead = self.tokens;
        if ahead.token() == b"-halo" {
            self.tokens = ahead;
        }
        let fraction = self.tokens.number()?;
        Ok(self.finite([fraction], Omitted::Opacity).map(|[fraction]| fraction))
    }

    /// Parses a map's options and then its file's name. Returns `None` where there is no name.
    fn texture_map(&mut self) -> Result<Option<TextureMap>, Cause> {
        let mut scale = Vec2::ONE;
        let mut offset = Vec2::ZERO;
        let mut wrap = Wrap::Repeat;
        let name = loop {
            let mut start = self.tokens;
            match self.tokens.token() {
                b"-s" => scale = self.option_vector(1.0)?,
                b"-o" => offset = self.option_vector(0.0)?,
                b"-t" | b"-mm" => _ = self.option_vector(0.0)?,
                b"-clamp" => {
                    wrap = if self.tokens.token() == b"on" { Wrap::Clamp } else { Wrap::Repeat }
                }
                b"-blendu" | b"-blendv" | b"-bm" | b"-boost" | b"-cc" | b"-colorspace"
                | b"-imfchan" | b"-texres" | b"-type" => _ = self.tokens.token(),
                _ => break String::from_utf8_lossy(start.rest_of_line()),
            }
        };
        if name.is_empty() {
            return Ok(None);
        }
        // A library in a folder of its own may give paths that start from the model's.
        let mut file = file_named(&name, self.file);
        if file.kind().is_err() && self.model.path().parent() != self.file.path().parent() {
            let beside_model = file_named(&name, self.model);
            if beside_model.kind().is_ok() {
                file = beside_model;
            }
        }
        let uv_transform = Affine2::from_scale_angle_translation(scale, 0.0, offset);
        Ok(Some(TextureMap { file, uv_transform, wrap }))
    }

    /// Parses an option's one to three numbers, and returns the first two.
    fn option_vector(&mut self, default: f32) -> Result<Vec2, Cause> {
        let vector = [self.tokens.first_of_pair()?, self.tokens.number().unwrap_or(default.into())];
        _ = self.tokens.number();
        Ok(self.finite(vector, Omitted::MapOption).unwrap_or([default; 2]).into())
    }

    /// Returns the numbers, or counts them as left out if one is NaN or infinite.
    fn finite<const N: usize>(&mut self, numbers: [f64; N], kind: Omitted) -> Option<[f32; N]> {
        let numbers = numbers.map(|number| number as f32);
        if numbers.iter().all(|number| number.is_finite()) {
            return Some(numbers);
        }
        self.non_finite.add_on_line(kind, self.tokens.line);
        None
    }
}

impl TextureMap {
    fn read(&self, size: TextureSize, warnings: &mut Vec<Diagnostic>) -> Option<Bitmap> {
        let bitmap = images::read(&self.file, size).map_err(|diagnostic| {
            self.file.diagnostic(format_args!("{}; the texture is left out", diagnostic.cause()))
        });
        bitmap.map_err(|warning| warnings.push(warning)).ok()
    }
}

/// Finds the files of an `mtllib` statement, which gives several names or one that may hold spaces.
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
    referrer.resource(without_comment.map_or(name, |(name, _)| name.trim_end()).trim_matches('"'))
}

/// Gives `colors`, or white, the alpha of `mask`. A mask that is opaque all over gives its luma.
fn apply_mask(colors: Option<Bitmap>, mask: Option<Bitmap>) -> Option<Bitmap> {
    let Some(mask) = mask else { return colors.map(Bitmap::opaque) };
    let has_alpha = mask.pixels().iter().any(|pixel| pixel[3] < u8::MAX);
    let colors = colors.unwrap_or_else(|| Bitmap::new(1, 1, vec![u8::MAX; 4]));
    let larger = if colors.pixels().len() >= mask.pixels().len() { &colors } else { &mask };
    let size = larger.dimensions();
    let mut colors = resize_nearest(colors, size);
    for (pixel, &mask) in colors.pixels_mut().iter_mut().zip(resize_nearest(mask, size).pixels()) {
        pixel[3] = if has_alpha { mask[3] } else { luma(mask) };
    }
    Some(colors)
}

/// Drops an alpha channel that is zero everywhere, since nobody means to hide a whole surface.
fn opaque_if_invisible(bitmap: Bitmap) -> Bitmap {
    if bitmap.pixels().iter().all(|pixel| pixel[3] == 0) { bitmap.opaque() } else { bitmap }
}

/// Chooses the alpha-test threshold. MTL states none, so that of a faint mask lies just below its
/// mean alpha, or it would vanish.
fn cutout(texture: &Texture) -> Transparency {
    Transparency::Cutout((texture.mean_alpha() * 0.9).clamp(0.5 / 255.0, 0.5))
}

/// Computes luma with the weights of Rec. 709.
fn luma(pixel: Texel) -> u8 {
    let [red, green, blue, _] = pixel.map(u32::from);
    ((2126 * red + 7152 * green + 722 * blue) / 10_000) as u8
}

fn resize_nearest(bitmap: Bitmap, (width, height): (u32, u32)) -> Bitmap {
    if bitmap.dimensions() == (width, height) {
        return bitmap;
    }
    let nearest = |at: u32, new: u32, old: u32| {
        ((2 * u64::from(at) + 1) * u64::from(old) / (2 * u64::from(new))) as u32
    };
    Bitmap::from_fn(width, height, |x, y| {
        bitmap.pixel(nearest(x, width, bitmap.width()), nearest(y, height, bitmap.height()))
    })
}
