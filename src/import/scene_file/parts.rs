//! Objects as they are written, checked and counted but not yet repeated.

use std::collections::HashMap;
use std::ops::Range;
use std::sync::Arc;

use glam::{Quat, Vec3};
use toml::Spanned;

use super::document::Document;
use super::figures::{Gaps, cut_out};
use super::files::{self, Model};
use super::kind::Kind;
use super::repeat::{MAX_OBJECTS, Repeat};
use super::schema::ObjectTable;
use super::size;
use super::values::{OneOrMore, each};
use crate::asset::{Art, Content, Material, Node, Shading, Sprite};
use crate::color::Rgb;
use crate::import::{Diagnostic, Importer, art, limits};
use crate::text::printable;

/// How deep groups may lie within groups.
const MAX_DEPTH: usize = 16;
const MAX_NODES: u64 = 10 * MAX_OBJECTS as u64;

pub struct Part {
    pub body: Body,
    /// What it is called when neither it nor a group round it has a name.
    pub kind: &'static str,
    pub name: Option<Arc<str>>,
    pub position: Vec3,
    pub rotation: Quat,
    pub spin: Vec3,
    /// Taken in turn by the copies.
    pub colors: Vec<Rgb>,
    pub shading: Option<Shading>,
    pub opacity: Option<f32>,
    pub is_solid: Option<bool>,
    pub repeat: Option<Repeat>,
}

pub enum Body {
    Single { content: Content, scale: Vec3 },
    Model { model: Arc<Model>, scale: Vec3 },
    Group(Vec<Part>),
}

/// Checks the objects of a file, loads what they name, and refuses more than a scene may hold.
pub fn check(
    tables: &[Spanned<ObjectTable>],
    document: Document,
    importer: &mut Importer,
) -> Result<Vec<Part>, Diagnostic> {
    let mut checker =
        Checker { document, importer, sprites: HashMap::new(), total: Tally::default() };
    checker.parts(tables, Place { depth: 0, copies: 1, repeated: false })
}

struct Checker<'a> {
    document: Document<'a>,
    importer: &'a mut Importer,
    /// The sprites made from files so far.
    sprites: HashMap<(Vec<&'a String>, Gaps), Arc<Sprite>>,
    total: Tally,
}

#[derive(Default)]
struct Tally {
    nodes: u64,
    objects: u64,
    triangles: u64,
}

/// Where in the tree of groups an object stands.
#[derive(Clone, Copy)]
struct Place {
    depth: usize,
    copies: u64,
    repeated: bool,
}

impl<'a> Checker<'a> {
    fn parts(
        &mut self,
        tables: &'a [Spanned<ObjectTable>],
        place: Place,
    ) -> Result<Vec<Part>, Diagnostic> {
        tables.iter().map(|table| self.part(table.get_ref(), table.span(), place)).collect()
    }

    fn part(
        &mut self,
        table: &'a ObjectTable,
        span: Range<usize>,
        place: Place,
    ) -> Result<Part, Diagnostic> {
        let kind = table.kind(self.document, span.clone())?;
        let repeat = table.repeat(self.document)?;
        let count = repeat.as_ref().map_or(1, |repeat| repeat.get_ref().count());
        let place = Place {
            depth: place.depth + 1,
            copies: place.copies.saturating_mul(count.into()),
            repeated: place.repeated || repeat.is_some(),
        };
        let colors = table.color.as_ref().map(each).unwrap_or_default();
        if let (false, Some((second, _))) = (place.repeated, colors.get(1)) {
            let cause = "a list of colours needs a `row`, `ring` or `arc`";
            return Err(self.document.problem(second.clone(), cause));
        }
        let body = self.body(table, kind, place)?;
        self.count(&body, place.copies, repeat.as_ref().map_or(span, Spanned::span))?;
        Ok(Part {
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
        place: Place,
    ) -> Result<Body, Diagnostic> {
        let document = self.document;
        let unscaled = |content| Body::Single { content, scale: Vec3::ONE };
        let opaque = table.opaque.as_ref().is_some_and(|opaque| *opaque.get_ref());
        let gaps = if opaque { Gaps::Opaque } else { Gaps::Clear };
        let figure = |sprite| {
            let height = size::height(document, &table.size)?;
            Ok(unscaled(Content::Sprite { sprite, height, color: None }))
        };
        match kind {
            Kind::Shape(shape) => {
                let geometry = shape.geometry();
                let scale = size::scale(document, &table.size, geometry.bounds())?;
                Ok(Body::Single {
                    content: Content::Geometry { geometry, material: Material::default() },
                    scale,
                })
            }
            Kind::Model(path) => {
                let model = files::model(document, path.span(), path.get_ref(), self.importer)?;
                Ok(Body::Model { scale: size::model_scale(document, &table.size, &model)?, model })
            }
            Kind::Sprite(paths) => figure(self.sprite_from_files(paths, gaps)?),
            Kind::Drawing(texts) => {
                let drawings =
                    each(texts).into_iter().map(|(span, text)| self.drawn(span, text, gaps));
                figure(sprite(drawings.collect::<Result<_, _>>()?))
            }
            Kind::Label(text) => {
                let text = Arc::new(self.drawn(text.span(), text.get_ref(), Gaps::Clear)?);
                Ok(unscaled(Content::Label { text, color: None }))
            }
            Kind::Line(points) if points.get_ref().len() < 2 => {
                Err(document.problem(points.span(), "a line needs at least two points"))
            }
            Kind::Line(points) => {
                let points = points.get_ref().iter().map(|point| point.0).collect();
                Ok(unscaled(Content::Line { points, color: Material::default().color }))
            }
            Kind::Group(members) if place.depth > MAX_DEPTH => {
                let cause = format!("groups are nested more than {MAX_DEPTH} deep");
                Err(document.problem(members.span(), cause))
            }
            Kind::Group(members) => Ok(Body::Group(self.parts(members.get_ref(), place)?)),
        }
    }

    fn sprite_from_files(
        &mut self,
        paths: &'a Spanned<OneOrMore<String>>,
        gaps: Gaps,
    ) -> Result<Arc<Sprite>, Diagnostic> {
        let key = (each(paths).into_iter().map(|(_, path)| path).collect(), gaps);
        if let Some(sprite) = self.sprites.get(&key) {
            return Ok(Arc::clone(sprite));
        }
        let mut drawings = Vec::new();
        for (span, path) in each(paths) {
            let art = files::art(self.document, span.clone(), path, self.importer)?;
            files::count_cells(self.document, span, &art, self.importer)?;
            drawings.push(cut_out(&art, gaps));
        }
        Ok(Arc::clone(self.sprites.entry(key).or_insert(sprite(drawings))))
    }

    /// Art that is written in the scene file itself.
    fn drawn(&mut self, span: Range<usize>, text: &str, gaps: Gaps) -> Result<Art, Diagnostic> {
        let art = art::parse(text).map_err(|unfit| self.document.problem(span.clone(), unfit))?;
        files::count_cells(self.document, span, &art, self.importer)?;
        Ok(cut_out(&art, gaps))
    }

    /// Adds what so many copies of `body` come to. A group's members count themselves.
    fn count(&mut self, body: &Body, copies: u64, span: Range<usize>) -> Result<(), Diagnostic> {
        let weight = |content: &Content| match content {
            Content::Geometry { geometry, .. } => geometry.triangles().len(),
            Content::Line { points, .. } => points.len(),
            _ => 0,
        };
        let (inner_nodes, objects, triangles) = match body {
            Body::Single { content, .. } => (0, 1, weight(content)),
            Body::Model { model, .. } => {
                let (nodes, objects) = (&model.scene.nodes, &model.scene.objects);
                (nodes.len(), objects.len(), objects.iter().map(|it| weight(&it.content)).sum())
            }
            Body::Group(_) => (0, 0, 0),
        };
        for (total, each, limit, what) in [
            (&mut self.total.objects, objects, MAX_OBJECTS.into(), "objects"),
            (&mut self.total.triangles, triangles, limits::TRIANGLES as u64, "triangles"),
            (&mut self.total.nodes, inner_nodes + 1, MAX_NODES, "groups and objects"),
        ] {
            *total = total.saturating_add(copies.saturating_mul(each as u64));
            if *total > limit {
                let cause = format!("the scene grows past the limit of {limit} {what}");
                return Err(self.document.problem(span, cause));
            }
        }
        Ok(())
    }
}

fn sprite(drawings: Vec<Art>) -> Arc<Sprite> {
    Arc::new(Sprite::new(drawings).expect("empty lists and blank art are refused as they are read"))
}
