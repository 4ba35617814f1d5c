//! The state that one import carries through all the files that it touches.
//!
//! It stands apart from the table of formats, so that each format can use it without depending on
//! the others.

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::Arc;

use super::diagnostic::Diagnostic;
use super::source::Source;
use super::texture_size::TextureSize;
use crate::analysis::Extent;
use crate::asset::{Art, Asset, Encoding};
use crate::geometry::Bounds;

/// What the user has said about files that do not say it themselves, and how much of them is needed.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct ImportOptions {
    /// The encoding of art files. With `None`, each file's own marks decide.
    pub encoding: Option<Encoding>,
    /// What a panorama's picture holds. With `None`, its metadata and its shape decide.
    pub layout: Option<PanoramaLayout>,
    pub textures: TextureSize,
    pub audience: Audience,
    /// The box, in the file's coordinates, outside which a model is left out.
    pub crop: Option<Extent>,
}

/// Who sees what is imported.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Audience {
    #[default]
    Owner,
    /// A visitor, who must learn no path of the host.
    Guest,
}

impl Audience {
    /// A guest is told nothing of the cause, since that may quote a path or a file's text.
    pub fn tell(self, diagnostic: Diagnostic) -> Diagnostic {
        match self {
            Self::Owner => diagnostic,
            Self::Guest => Diagnostic::new("sorry", "this cannot be shown now"),
        }
    }
}

/// What a picture holds, where its shape would suggest something else.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PanoramaLayout {
    /// The six faces of a cube map.
    Cube,
    /// An ordinary picture, whose ends are not joined.
    Flat,
}

impl PanoramaLayout {
    /// Returns the value of `--panorama` that asks for it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Cube => "cube",
            Self::Flat => "flat",
        }
    }
}

/// One import: its options, its warnings, and the files that it has read for scene files.
#[derive(Debug, Default)]
pub struct Importer {
    pub warnings: Vec<Diagnostic>,
    pub options: ImportOptions,
    pub(super) includes: Includes,
}

impl Importer {
    /// Whether the file that is being read is all that will be shown, and is shown whole.
    pub(super) fn shows_one_whole_file(&self) -> bool {
        self.includes.stack.is_empty() && self.options.crop.is_none()
    }

    /// Records a warning, unless the same one has been recorded already.
    pub(super) fn warn(&mut self, warning: Diagnostic) {
        if !self.warnings.contains(&warning) {
            self.warnings.push(warning);
        }
    }

    /// Warns that the layout in the options, if there is one, does not apply to `source`.
    pub(super) fn ignore_layout(&mut self, source: &Source, reason: &str) {
        if let Some(name) = self.options.layout.map(PanoramaLayout::name) {
            self.warn(source.diagnostic(format_args!("--panorama {name} is ignored: {reason}")));
        }
    }

    /// Turns an error into a warning, for something that an asset can do without.
    pub(super) fn ok_or_warn<T>(&mut self, result: Result<T, Diagnostic>) -> Option<T> {
        match result {
            Ok(value) => Some(value),
            Err(warning) => {
                self.warn(warning);
                None
            }
        }
    }
}

/// The files that scene files have included so far, by canonical path.
#[derive(Debug, Default)]
pub struct Includes {
    /// The scene files that are being read, outermost first.
    pub stack: Vec<PathBuf>,
    pub models: HashMap<PathBuf, Arc<IncludedModel>>,
    pub art: HashMap<PathBuf, Arc<Art>>,
    /// How many cells of art are held in memory.
    pub cells: usize,
}

/// An asset that a scene file includes as a model.
#[derive(Debug)]
pub struct IncludedModel {
    pub asset: Asset,
    /// The asset's bounds when it stands upright, computed once for all its copies.
    pub bounds: Bounds,
}
