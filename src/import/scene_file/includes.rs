//! Imports the models and art that scene files include. Each file is cached by its canonical path,
//! so it is read once, and a stack of the open scene files detects cycles.

use std::ops::Range;
use std::sync::Arc;

use super::document::Document;
use crate::asset::{Art, Asset, AssetKind};
use crate::geometry::Bounds;
use crate::import::art;
use crate::import::diagnostic::Diagnostic;
use crate::import::importer::{Importer, IncludedModel};
use crate::import::source::Source;
use crate::import::texture_size::TextureSize;

/// How deep scene files may include scene files. It bounds the recursion, and equals the limit on
/// groups.
const MAX_DEPTH: usize = 16;
/// The most cells of art that one import may hold: four of the largest pieces.
const MAX_CELLS: usize = 16_000_000;

pub const IS_A_PICTURE: &str = "this is a picture; show it with `panel`";

/// Runs `work` with `scene_file` on the stack of includes, by which cycles are detected.
pub fn while_including<T>(
    scene_file: &Source,
    importer: &mut Importer,
    work: impl FnOnce(&mut Importer) -> T,
) -> T {
    importer.includes.stack.push(scene_file.canonical_path());
    let result = work(importer);
    importer.includes.stack.pop();
    result
}

pub fn model(
    document: Document,
    span: Range<usize>,
    path: &str,
    importer: &mut Importer,
) -> Result<Arc<IncludedModel>, Diagnostic> {
    let source = document.source.sibling(path);
    let identity = source.canonical_path();
    if let Some(model) = importer.includes.models.get(&identity) {
        return Ok(Arc::clone(model));
    }
    let asset = if importer.includes.stack.contains(&identity) {
        Err(source.diagnostic("the scene includes itself"))
    } else if importer.includes.stack.len() >= MAX_DEPTH {
        Err(source.diagnostic(format_args!("scenes are nested more than {MAX_DEPTH} deep")))
    } else {
        // A world's camera may stand close to any of its models.
        if importer.options.textures != TextureSize::Unread {
            importer.options.textures = TextureSize::default();
        }
        importer.load(&source)
    };
    let asset = asset.map_err(|diagnostic| at_reference(document, span.clone(), diagnostic))?;
    if asset.objects.is_empty() {
        let is_picture = asset.kind == AssetKind::Panorama;
        let cause = if is_picture { IS_A_PICTURE } else { "it has no objects" };
        return Err(document.diagnostic(span, source.diagnostic(cause)));
    }
    let model = Arc::new(IncludedModel { bounds: bounds(&asset), asset });
    importer.includes.models.insert(identity, Arc::clone(&model));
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
    if let Some(art) = importer.includes.art.get(&identity) {
        return Ok(Arc::clone(art));
    }
    let art = art::read(&source, importer);
    let art = Arc::new(art.map_err(|diagnostic| at_reference(document, span.clone(), diagnostic))?);
    count_cells(document, span, &art, importer)?;
    importer.includes.art.insert(identity, Arc::clone(&art));
    Ok(art)
}

/// Parses art that is written in the scene file itself.
pub fn inline_art(
    document: Document,
    span: Range<usize>,
    text: &str,
    importer: &mut Importer,
) -> Result<Art, Diagnostic> {
    let art = art::parse(text).map_err(|error| document.diagnostic(span.clone(), error))?;
    count_cells(document, span, &art, importer)?;
    Ok(art)
}

/// Counts the cells of `art` against the import's limit.
pub fn count_cells(
    document: Document,
    span: Range<usize>,
    art: &Art,
    importer: &mut Importer,
) -> Result<(), Diagnostic> {
    importer.includes.cells += art.width() * art.height();
    if importer.includes.cells > MAX_CELLS {
        return Err(document.diagnostic(span, format!("more than {MAX_CELLS} cells of art in all")));
    }
    Ok(())
}

/// Points a diagnostic that has no excerpt of its own at the place where its file is named.
pub fn at_reference(document: Document, span: Range<usize>, diagnostic: Diagnostic) -> Diagnostic {
    if diagnostic.has_excerpt() { diagnostic } else { document.diagnostic(span, diagnostic) }
}

/// Computes the bounds of an asset's objects, with its sprites at their full height.
fn bounds(asset: &Asset) -> Bounds {
    let poses = asset.node_transforms();
    let heads = asset.objects.iter().filter_map(|it| it.content.head(poses[it.node.0]));
    Bounds::of(asset.vertices().chain(heads))
}
