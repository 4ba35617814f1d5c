//! The files that scenes name. Each is loaded once, and no scene may come to include itself.

use std::collections::HashMap;
use std::ops::Range;
use std::path::PathBuf;
use std::sync::Arc;

use glam::Vec3;

use super::document::Document;
use crate::asset::{Art, Asset, Content};
use crate::geometry::Bounds;
use crate::import::{self, Diagnostic, Importer, Source};

/// How deep scenes may lie within scenes.
const MAX_DEPTH: usize = 16;
/// The most cells of art that one load may hold.
const MAX_CELLS: usize = 16_000_000;

#[derive(Debug, Default)]
pub struct Files {
    /// The scenes that are being read, outermost first.
    open: Vec<PathBuf>,
    models: HashMap<PathBuf, Arc<Model>>,
    art: HashMap<PathBuf, Arc<Art>>,
    cells: usize,
}

/// Another file's objects, and what is worth working out about them only once.
#[derive(Debug)]
pub struct Model {
    pub scene: Asset,
    /// Standing upright.
    pub bounds: Bounds,
}

/// Does `work` with `scene` marked as being read.
pub fn within<T>(
    scene: &Source,
    importer: &mut Importer,
    work: impl FnOnce(&mut Importer) -> T,
) -> T {
    importer.files.open.push(scene.canonical_path());
    let result = work(importer);
    importer.files.open.pop();
    result
}

pub fn model(
    document: Document,
    span: Range<usize>,
    path: &str,
    importer: &mut Importer,
) -> Result<Arc<Model>, Diagnostic> {
    let source = document.source.sibling(path);
    let identity = source.canonical_path();
    if let Some(model) = importer.files.models.get(&identity) {
        return Ok(Arc::clone(model));
    }
    let scene = if importer.files.open.contains(&identity) {
        Err(source.problem("the scene includes itself"))
    } else if importer.files.open.len() >= MAX_DEPTH {
        Err(source.problem(format_args!("scenes are nested more than {MAX_DEPTH} deep")))
    } else {
        importer.load(&source)
    };
    let scene = scene.map_err(|problem| blame(document, span.clone(), problem))?;
    if scene.objects.is_empty() {
        return Err(document.problem(span, source.problem("it has no objects")));
    }
    let model = Arc::new(Model { bounds: bounds(&scene), scene });
    importer.files.models.insert(identity, Arc::clone(&model));
    Ok(model)
}

pub fn art(
    document: Document,
    span: Range<usize>,
    path: &str,
    importer: &mut Importer,
) -> Result<Arc<Art>, Diagnostic> {
    let source = document.source.sibling(path);
    let identity = source.canonical_path();
    if let Some(art) = importer.files.art.get(&identity) {
        return Ok(Arc::clone(art));
    }
    let art = import::art::read(&source, importer);
    let art = Arc::new(art.map_err(|problem| blame(document, span.clone(), problem))?);
    count_cells(document, span, &art, importer)?;
    importer.files.art.insert(identity, Arc::clone(&art));
    Ok(art)
}

/// Takes note that `art` is kept in memory.
pub fn count_cells(
    document: Document,
    span: Range<usize>,
    art: &Art,
    importer: &mut Importer,
) -> Result<(), Diagnostic> {
    importer.files.cells += art.width() * art.height();
    if importer.files.cells > MAX_CELLS {
        return Err(document.problem(span, format!("more than {MAX_CELLS} cells of art in all")));
    }
    Ok(())
}

/// A problem that shows no spot of its own is shown where its file is named.
pub fn blame(document: Document, span: Range<usize>, problem: Diagnostic) -> Diagnostic {
    if problem.has_spot() { problem } else { document.problem(span, problem) }
}

/// The box round a scene's objects, with its sprites at their full height.
fn bounds(scene: &Asset) -> Bounds {
    let mut poses = Vec::new();
    scene.pose(0.0, &mut poses);
    let heads = scene.objects.iter().filter_map(|object| match object.content {
        Content::Sprite { height, .. } => {
            Some(poses[object.node.0].transform_point3(Vec3::ZERO) + Vec3::Y * height)
        }
        _ => None,
    });
    Bounds::of(scene.points().chain(heads))
}
