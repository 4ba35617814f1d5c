//! Turns object tables into prototypes: checked, sized and counted, but not yet repeated. Counting
//! multiplies the repeats without making a copy, so the limits hold before memory is spent.

use std::collections::HashMap;
use std::ops::Range;
use std::sync::Arc;

use glam::{Quat, Vec3, vec3};
use toml::Spanned;

use super::document::Document;
use super::includes;
use super::object::{Kind, MAX_OBJECTS, ObjectTable, Repeat};
use super::values::{Key, Number, OneOrMore, Within, spanned_values};
use crate::asset::{Art, ArtCell, Content, Material, Node, Shading, Sprite};
use crate::color::Rgb;
use crate::geometry::Bounds;
use crate::import::diagnostic::Diagnostic;
use crate::import::importer::{Importer, IncludedModel};
use crate::import::{art, limits};
use crate::text::{Symbol, printable};

/// How deep groups may lie within groups. It bounds the recursion, and `docs/scenes.md` promises
/// it.
const MAX_DEPTH: usize = 16;
/// The most nodes in a scene. It allows each object ten, for its groups and its scale.
const MAX_NODES: u64 = 10 * MAX_OBJECTS as u64;

/// A checked object, from which any number of copies can be made.
pub struct Prototype {
    pub body: Body,
    /// The name that is used when neither the object nor a group round it has one.
    pub kind: &'static str,
    pub name: Option<Arc<str>>,
    pub position: Vec3,
    pub rotation: Quat,
    pub spin: Vec3,
    /// The colours that successive copies take in turn.
    pub colors: Vec<Rgb>,
    pub shading: Option<Shading>,
    pub opacity: Option<f32>,
    pub is_solid: Option<bool>,
    pub repeat: Option<Repeat>,
}

pub enum Body {
    Single { content: Content, scale: Vec3 },
    Model { model: Arc<IncludedModel>, scale: Vec3 },
    Group(Vec<Prototype>),
}

/// Checks a file's objects, imports the files that they name, and refuses more than a scene may
/// hold.
pub fn check(
    tables: &[Spanned<ObjectTable>],
    document: Document,
    importer: &mut Importer,
) -> Result<Vec<Prototype>, Diagnostic> {
    let mut checker =
        Checker { document, importer, sprites: HashMap::new(), total: Totals::default() };
    checker.prototypes(tables, Nesting { depth: 0, copies: 1, repeated: false })
}

struct Checker<'a> {
    document: Document<'a>,
    importer: &'a mut Importer,
    /// The sprites that have been made from files, by their paths.
    sprites: HashMap<(Vec<&'a String>, Gaps), Arc<Sprite>>,
    total: Totals,
}

#[derive(Default)]
struct Totals {
    nodes: u64,
    objects: u64,
    triangles: u64,
    points: u64,
}

/// An object's depth in the tree of groups, and the repeats that enclose it.
#[derive(Clone, Copy)]
struct Nesting {
    depth: usize,
    copies: u64,
    repeated: bool,
}

impl<'a> Checker<'a> {
    fn prototypes(
        &mut self,
        tables: &'a [Spanned<ObjectTable>],
        nesting: Nesting,
    ) -> Result<Vec<Prototype>, Diagnostic> {
        tables.iter().map(|table| self.prototype(table.get_ref(), table.span(), nesting)).collect()
    }

    fn prototype(
        &mut self,
        table: &'a ObjectTable,
        span: Range<usize>,
        nesting: Nesting,
    ) -> Result<Prototype, Diagnostic> {
        let kind = table.kind(self.document, span.clone())?;
        let repeat = table.repeat(self.document)?;
        let count = repeat.as_ref().map_or(1, |repeat| repeat.get_ref().count());
        let nesting = Nesting {
            depth: nesting.depth + 1,
            copies: nesting.copies.saturating_mul(count.into()),
            repeated: nesting.repeated || repeat.is_some(),
        };
        let colors = table.color.as_ref().map(spanned_values).unwrap_or_default();
        if !nesting.repeated
            && let Some((second, _)) = colors.get(1)
        {
            let cause = "a list of colours needs a `row`, `ring` or `arc`";
            return Err(self.document.diagnostic(second.clone(), cause));
        }
        let body = self.body(table, kind, nesting)?;
        self.count(&body, nesting.copies, repeat.as_ref().map_or(span, Spanned::span))?;
        Ok(Prototype {
            body,
            kind: kind.name(),
            name: table.name.as_deref().map(|name| printable(name).into()),
            position: table.position.0,
            rotation: Node::rotation(table.rotation.0),
            spin: table.spin.0,
            colors: colors.iter().map(|(_, color)| color.0).collect(),
            shading: table.shading.as_ref().map(|shading| shading.get_ref().0),
            opacity: table.opacity.as_ref().map(|opacity| opacity.get_ref().0),
            is_solid: table.solid.as_ref().map(|solid| *solid.get_ref()),
            repeat: repeat.map(Spanned::into_inner),
        })
    }

    fn body(
        &mut self,
        table: &'a ObjectTable,
        kind: Kind<'a>,
        nesting: Nesting,
    ) -> Result<Body, Diagnostic> {
        let document = self.document;
        let unscaled = |content| Body::Single { content, scale: Vec3::ONE };
        let opaque = table.opaque.as_ref().is_some_and(|opaque| *opaque.get_ref());
        let gaps = if opaque { Gaps::Opaque } else { Gaps::Clear };
        let sprite_body = |sprite| {
            let height = sprite_height(document, &table.size)?;
            Ok(unscaled(Content::Sprite { sprite, height, color: None }))
        };
        match kind {
            Kind::Shape(shape) => {
                let geometry = shape.geometry();
                let scale = scale_to_size(document, &table.size, geometry.bounds())?;
                Ok(Body::Single {
                    content: Content::Geometry { geometry, material: Material::default() },
                    scale,
                })
            }
            Kind::Model(path) => {
                let model = includes::model(document, path.span(), path.get_ref(), self.importer)?;
                Ok(Body::Model { scale: model_scale(document, &table.size, &model)?, model })
            }
            Kind::Sprite(paths) => sprite_body(self.sprite_from_files(paths, gaps)?),
            Kind::Drawing(texts) => {
                let drawings = spanned_values(texts)
                    .into_iter()
                    .map(|(span, text)| self.inline_art(span, text, gaps));
                sprite_body(sprite(drawings.collect::<Result<_, _>>()?))
            }
            Kind::Label(text) => {
                let text = Arc::new(self.inline_art(text.span(), text.get_ref(), Gaps::Clear)?);
                Ok(unscaled(Content::Label { text, color: None }))
            }
            Kind::Line(points) if points.get_ref().len() < 2 => {
                Err(document.diagnostic(points.span(), "a line needs at least two points"))
            }
            Kind::Line(points) => {
                let points = points.get_ref().iter().map(|point| point.0).collect();
                Ok(unscaled(Content::polyline(points, Material::default().color)))
            }
            Kind::Group(members) if nesting.depth > MAX_DEPTH => {
                let cause = format!("groups are nested more than {MAX_DEPTH} deep");
                Err(document.diagnostic(members.span(), cause))
            }
            Kind::Group(members) => Ok(Body::Group(self.prototypes(members.get_ref(), nesting)?)),
        }
    }

    fn sprite_from_files(
        &mut self,
        paths: &'a Spanned<OneOrMore<String>>,
        gaps: Gaps,
    ) -> Result<Arc<Sprite>, Diagnostic> {
        let key = (spanned_values(paths).into_iter().map(|(_, path)| path).collect(), gaps);
        if let Some(sprite) = self.sprites.get(&key) {
            return Ok(Arc::clone(sprite));
        }
        let mut drawings = Vec::new();
        for (span, path) in spanned_values(paths) {
            let art = includes::art(self.document, span.clone(), path, self.importer)?;
            includes::count_cells(self.document, span, &art, self.importer)?;
            drawings.push(trim_margins(&art, gaps));
        }
        Ok(Arc::clone(self.sprites.entry(key).or_insert(sprite(drawings))))
    }

    /// Parses art that is written in the scene file itself.
    fn inline_art(
        &mut self,
        span: Range<usize>,
        text: &str,
        gaps: Gaps,
    ) -> Result<Art, Diagnostic> {
        let art =
            art::parse(text).map_err(|error| self.document.diagnostic(span.clone(), error))?;
        includes::count_cells(self.document, span, &art, self.importer)?;
        Ok(trim_margins(&art, gaps))
    }

    /// Counts `copies` of `body` against the scene's limits. A group's members count themselves.
    fn count(&mut self, body: &Body, copies: u64, span: Range<usize>) -> Result<(), Diagnostic> {
        let weight = |content: &Content| match content {
            Content::Geometry { geometry, .. } => geometry.triangles().len(),
            Content::Line { lines, .. } => lines.positions.len().max(lines.segments.len()),
            _ => 0,
        };
        let cloud = |content: &Content| Some(content.geometry()?.as_points()?.positions.len());
        let points = match body {
            Body::Model { model, .. } => {
                model.asset.objects.iter().filter_map(|it| cloud(&it.content)).sum()
            }
            Body::Single { .. } | Body::Group(_) => 0,
        };
        let (inner_nodes, objects, triangles) = match body {
            Body::Single { content, .. } => (0, 1, weight(content)),
            Body::Model { model, .. } => {
                let (nodes, objects) = (&model.asset.nodes, &model.asset.objects);
                (nodes.len(), objects.len(), objects.iter().map(|it| weight(&it.content)).sum())
            }
            Body::Group(_) => (0, 0, 0),
        };
        for (total, per_copy, limit, what) in [
            (&mut self.total.objects, objects, MAX_OBJECTS.into(), "objects"),
            (&mut self.total.triangles, triangles, limits::TRIANGLES as u64, "triangles"),
            (&mut self.total.points, points, limits::VERTICES as u64, "points"),
            (&mut self.total.nodes, inner_nodes + 1, MAX_NODES, "groups and objects"),
        ] {
            *total = total.saturating_add(copies.saturating_mul(per_copy as u64));
            if *total > limit {
                let cause = format!("the scene grows past the limit of {limit} {what}");
                return Err(self.document.diagnostic(span, cause));
            }
        }
        Ok(())
    }
}

fn sprite(drawings: Vec<Art>) -> Arc<Sprite> {
    Arc::new(Sprite::new(drawings).expect("empty lists and blank art are refused as they are read"))
}

type Size = Key<OneOrMore<Number>>;

const NOT_POSITIVE: &str = "a size must be greater than 0";

/// Reads `size` as a sprite's height.
fn sprite_height(document: Document, size: &Size) -> Result<f32, Diagnostic> {
    let Some(size) = size else { return Ok(1.0) };
    match *size.get_ref() {
        OneOrMore::One(Within(height)) if height > 0.0 => Ok(height),
        OneOrMore::One(_) => Err(NOT_POSITIVE),
        OneOrMore::More(_) => Err("a sprite's size is one number, its height"),
    }
    .map_err(|cause| document.diagnostic(size.span(), cause))
}

/// Returns the scale that brings `bounds` to `size`: one number is the longest side, and three are
/// all the sides.
fn scale_to_size(document: Document, size: &Size, bounds: Bounds) -> Result<Vec3, Diagnostic> {
    let Some(size) = size else { return Ok(Vec3::ONE) };
    let diagnostic = |cause| document.diagnostic(size.span(), cause);
    let natural = bounds.size();
    let (wanted, natural) = match size.get_ref() {
        OneOrMore::One(side) => (Vec3::splat(side.0), Vec3::splat(natural.max_element())),
        OneOrMore::More(sides) => match &sides[..] {
            [x, y, z] => (vec3(x.get_ref().0, y.get_ref().0, z.get_ref().0), natural),
            _ => return Err(diagnostic("expected one number, or three: [x, y, z]")),
        },
    };
    // A flat thing stays flat, whatever thickness it is given.
    let is_flat = natural.cmpeq(Vec3::ZERO);
    let scale = Vec3::select(is_flat, Vec3::ONE, wanted / natural);
    if wanted.min_element() < 0.0 || scale.min_element() <= 0.0 {
        Err(diagnostic(NOT_POSITIVE))
    } else if !scale.is_finite() {
        Err(diagnostic("the model is too small to scale to this size"))
    } else {
        Ok(scale)
    }
}

/// Returns a model's scale. An animated model may only be scaled uniformly, since its moving parts
/// would shear.
fn model_scale(document: Document, size: &Size, model: &IncludedModel) -> Result<Vec3, Diagnostic> {
    match size {
        Some(size) if matches!(size.get_ref(), OneOrMore::More(_)) && model.asset.is_animated() => {
            Err(document.diagnostic(size.span(), "a model that moves takes one number as its size"))
        }
        _ => scale_to_size(document, size, model.bounds),
    }
}

/// A no-break space, which looks like a space but hides what is behind it.
const OPAQUE_BLANK: Symbol = Symbol::narrow('\u{a0}');

/// Whether the blanks between a row's first and last character hide what is behind them.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Gaps {
    Clear,
    Opaque,
}

/// Removes the margins to the left of and above `art`, so that indenting it does not move it.
fn trim_margins(art: &Art, gaps: Gaps) -> Art {
    let is_ink = |cell: &ArtCell| !cell.is_blank();
    let rows = (0..art.height()).map(|y| art.row(y)).skip_while(|row| !row.iter().any(is_ink));
    let margin = rows.clone().filter_map(|row| row.iter().position(is_ink)).min().unwrap_or(0);
    let cut = |row: &[ArtCell]| {
        let mut row = row[margin..].to_vec();
        let ends = row.iter().position(is_ink).zip(row.iter().rposition(is_ink));
        if gaps == Gaps::Opaque
            && let Some((first, last)) = ends
        {
            for cell in row[first..last].iter_mut().filter(|cell| cell.is_blank()) {
                cell.symbol = OPAQUE_BLANK;
            }
        }
        row
    };
    Art::from_rows(rows.map(cut).collect())
}
