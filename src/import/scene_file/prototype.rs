//! Turns object tables into prototypes: checked, sized and counted, but not yet repeated. Counting
//! multiplies the repeats without making a copy, so the limits hold before memory is spent.

use std::collections::hash_map::Entry;
use std::collections::{HashMap, HashSet};
use std::ops::Range;
use std::sync::Arc;

use glam::{DVec3, Quat, Vec3};
use toml::Spanned;

use super::document::Document;
use super::drawings::{self, Gaps};
use super::object::{FrameTable, Kind, MAX_OBJECTS, ObjectTable, PathTable, Repeat};
use super::values::{
    Key, NOT_POSITIVE, OneOrMore, Size, Table, Vector, Within, sides, spanned_values,
};
use super::{includes, panel};
use crate::asset::{Art, Content, Material, Node, Route, Shading, Sprite};
use crate::color::Rgb;
use crate::geometry::Bounds;
use crate::import::diagnostic::Diagnostic;
use crate::import::importer::{Importer, IncludedModel};
use crate::import::{limits, photo};
use crate::text::printable;

/// The frames a second of a sprite that states none: about the pace of a walk.
const DEFAULT_FPS: f32 = 3.0;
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
    pub route: Option<Arc<Route>>,
    /// The colours that successive copies take in turn.
    pub colors: Vec<Rgb>,
    pub shading: Option<Shading>,
    pub opacity: Option<f32>,
    pub is_solid: Option<bool>,
    pub repeat: Option<Repeat>,
}

pub enum Body {
    Single {
        content: Content,
        scale: Vec3,
    },
    /// The model's point `anchor` lies at the object's position.
    Model {
        model: Arc<IncludedModel>,
        scale: Vec3,
        anchor: Vec3,
    },
    Group(Vec<Prototype>),
}

/// Checks a file's objects, imports the files that they name, and refuses more than a scene may
/// hold.
pub fn check(
    tables: &[Spanned<ObjectTable>],
    document: Document,
    importer: &mut Importer,
) -> Result<Vec<Prototype>, Diagnostic> {
    let mut panels = HashSet::new();
    list_panels(tables, &mut panels);
    let mut checker = Checker {
        document,
        importer,
        sprites: HashMap::new(),
        panels: HashMap::new(),
        panel_count: panels.len(),
        total: Totals::default(),
    };
    checker.prototypes(tables, Nesting { depth: 0, copies: 1, repeated: false })
}

struct Checker<'a> {
    document: Document<'a>,
    importer: &'a mut Importer,
    /// The sprites that have been made from files, by their paths.
    sprites: HashMap<(Vec<&'a String>, Gaps), Arc<Sprite>>,
    /// The panels that have been made, by their paths, and how many there will be.
    panels: HashMap<&'a String, Content>,
    panel_count: usize,
    total: Totals,
}

/// Where the drawings of one frame of a sprite are.
#[derive(Clone, Copy)]
enum Frame<'a> {
    Files(&'a Spanned<OneOrMore<String>>),
    Written(&'a Spanned<OneOrMore<String>>),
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
        let content = if let Body::Single { content, .. } = &body { Some(content) } else { None };
        for key in table.idle_keys(kind, content) {
            self.warn_of_idle_key(&key, kind);
        }
        let angles = |key: &Key<Vector>| {
            key.as_ref().filter(|_| !kind.is_billboard()).map_or(Vec3::ZERO, |it| it.get_ref().0)
        };
        Ok(Prototype {
            body,
            kind: kind.name(),
            name: table.name.as_deref().map(|name| printable(name).into()),
            position: table.position.0,
            rotation: Node::rotation(angles(&table.rotation)),
            spin: angles(&table.spin),
            route: table.path.as_ref().map(|path| route(self.document, path)).transpose()?,
            colors: colors.iter().map(|(_, color)| color.0).collect(),
            shading: table.shading.as_ref().map(|shading| shading.get_ref().0),
            opacity: table.opacity.as_ref().map(|opacity| opacity.get_ref().0),
            is_solid: table.solid.as_ref().map(|solid| *solid.get_ref()),
            repeat: repeat.map(Spanned::into_inner),
        })
    }

    fn warn_of_idle_key(&mut self, key: &Spanned<&str>, kind: Kind) {
        /// Finding a warning's line takes a pass over the file, and a generated one may repeat a key.
        const MAX_WARNINGS: usize = 20;
        let advice = match (*key.get_ref(), kind) {
            ("rotation" | "spin", _) => "; it always faces the camera, but a `panel` can be turned",
            ("solid", Kind::Panel(_)) => " of art",
            _ => "",
        };
        if self.importer.warnings.len() < MAX_WARNINGS {
            let cause = format!("`{}` does nothing for a {}{advice}", key.get_ref(), kind.name());
            self.importer.warn(self.document.diagnostic(key.span(), cause));
        }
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
        let fps = table.fps.as_ref().map_or(DEFAULT_FPS, |fps| fps.get_ref().0);
        let mut sprite_body = |frames: &[Frame<'a>]| {
            let sprite = self.sprite(frames, fps, gaps)?;
            let height = height(document, &table.size, kind)?;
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
                let is_centred = table.centered.as_ref().is_none_or(|it| *it.get_ref());
                let scale = model_scale(document, &table.size, &model)?;
                let anchor = if is_centred {
                    model.bounds.centre()
                } else {
                    model.asset.axes.to_world(DVec3::ZERO)
                };
                Ok(Body::Model { model, scale, anchor })
            }
            Kind::Sprite(paths) => sprite_body(&[Frame::Files(paths)]),
            Kind::Drawing(texts) => sprite_body(&[Frame::Written(texts)]),
            Kind::Frames(tables) => sprite_body(&frames(document, tables)?),
            Kind::Panel(path) => {
                let scale = Vec3::splat(height(document, &table.size, kind)?);
                let content = match self.panels.entry(path.get_ref()) {
                    Entry::Occupied(known) => known.into_mut(),
                    Entry::Vacant(new) => {
                        new.insert(panel::read(document, path, self.panel_count, self.importer)?)
                    }
                };
                Ok(Body::Single { content: content.clone(), scale })
            }
            Kind::Label(text) => {
                let art =
                    includes::inline_art(document, text.span(), text.get_ref(), self.importer)?;
                let text = Arc::new(drawings::trimmed(&art, Gaps::Opaque));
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

    fn sprite(
        &mut self,
        frames: &[Frame<'a>],
        fps: f32,
        gaps: Gaps,
    ) -> Result<Arc<Sprite>, Diagnostic> {
        let key = match frames {
            [Frame::Files(paths)] => {
                Some((spanned_values(paths).into_iter().map(|(_, path)| path).collect(), gaps))
            }
            _ => None,
        };
        if let Some(sprite) = key.as_ref().and_then(|key| self.sprites.get(key)) {
            return Ok(Arc::clone(sprite));
        }
        let read: Vec<_> =
            frames.iter().map(|&frame| self.drawings(frame)).collect::<Result<_, _>>()?;
        let read: Vec<Vec<&Art>> =
            read.iter().map(|frame| frame.iter().map(Arc::as_ref).collect()).collect();
        let sprite = Sprite::new(drawings::aligned(&read, gaps), fps, gaps == Gaps::Opaque);
        let sprite =
            Arc::new(sprite.expect("empty lists and blank art are refused as they are read"));
        self.sprites.extend(key.map(|key| (key, Arc::clone(&sprite))));
        Ok(sprite)
    }

    fn drawings(&mut self, frame: Frame) -> Result<Vec<Arc<Art>>, Diagnostic> {
        let Self { document, ref mut importer, .. } = *self;
        let (Frame::Files(values) | Frame::Written(values)) = frame;
        let read = |(span, value): (Range<usize>, &String)| {
            if let Frame::Written(_) = frame {
                return includes::inline_art(document, span, value, importer).map(Arc::new);
            }
            let source = document.source.sibling(value);
            let art = includes::art(document, span.clone(), value, importer).map_err(|error| {
                if photo::is_image(&source) {
                    document.diagnostic(span.clone(), source.diagnostic(includes::IS_A_PICTURE))
                } else {
                    error
                }
            })?;
            includes::count_cells(document, span, &art, importer)?;
            Ok(art)
        };
        spanned_values(values).into_iter().map(read).collect()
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

fn frames<'a>(
    document: Document,
    tables: &'a Spanned<Vec<Spanned<FrameTable>>>,
) -> Result<Vec<Frame<'a>>, Diagnostic> {
    if tables.get_ref().is_empty() {
        return Err(document.diagnostic(tables.span(), "the list is empty"));
    }
    let frame = |table: &'a Spanned<FrameTable>| match table.get_ref() {
        FrameTable { sprite: Some(paths), drawing: None } => Ok(Frame::Files(paths)),
        FrameTable { sprite: None, drawing: Some(texts) } => Ok(Frame::Written(texts)),
        _ => Err(document.diagnostic(table.span(), "a frame has either `sprite` or `drawing`")),
    };
    tables.get_ref().iter().map(frame).collect()
}

fn route(document: Document, table: &Spanned<Table<PathTable>>) -> Result<Arc<Route>, Diagnostic> {
    let Table(PathTable { points, speed }) = table.get_ref();
    let points: Vec<Vec3> = points.iter().map(|point| point.0).collect();
    let route = Route::new(&points, speed.map_or(1.0, |speed| speed.0)).map(Arc::new);
    route.ok_or_else(|| document.diagnostic(table.span(), "a path needs two different points"))
}

/// Adds the paths of the panels among `tables`, at any depth.
fn list_panels<'a>(tables: &'a [Spanned<ObjectTable>], paths: &mut HashSet<&'a String>) {
    for table in tables.iter().map(Spanned::get_ref) {
        paths.extend(table.panel.as_ref().map(Spanned::get_ref));
        list_panels(table.group.as_ref().map_or(&[], |group| group.get_ref()), paths);
    }
}

/// Reads `size` as the height of a sprite or a panel.
fn height(document: Document, size: &Size, kind: Kind) -> Result<f32, Diagnostic> {
    let Some(size) = size else { return Ok(1.0) };
    match *size.get_ref() {
        OneOrMore::One(Within(height)) if height > 0.0 => Ok(height),
        OneOrMore::One(_) => Err(NOT_POSITIVE.to_owned()),
        OneOrMore::More(_) => Err(format!("a {}'s size is one number, its height", kind.name())),
    }
    .map_err(|cause| document.diagnostic(size.span(), cause))
}

/// Returns the scale that brings `bounds` to `size`: one number is the longest side, and three are
/// all the sides.
fn scale_to_size(document: Document, size: &Size, bounds: Bounds) -> Result<Vec3, Diagnostic> {
    let Some(size) = size else { return Ok(Vec3::ONE) };
    let diagnostic = |cause| document.diagnostic(size.span(), cause);
    let wanted = sides(size).map_err(diagnostic)?;
    let natural = match size.get_ref() {
        OneOrMore::One(_) => Vec3::splat(bounds.size().max_element()),
        OneOrMore::More(_) => bounds.size(),
    };
    // A flat thing stays flat, whatever thickness it is given.
    let is_flat = natural.cmpeq(Vec3::ZERO);
    let scale = Vec3::select(is_flat, Vec3::ONE, wanted / natural);
    if scale.min_element() <= 0.0 {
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
