//! Reads one model part from its XML events: its objects and its build items, in millimetres.

use std::mem;
use std::ops::Range;

use glam::{DAffine3, DVec3};
use rustc_hash::FxHashMap;

use super::package::Package;
use super::properties::{Paint, Properties};
use super::segmentation::{Dialect, PaintedTriangle, Tree};
use super::slicer;
use super::xml::{self, MAX_NESTING, Tag, XmlEvent};
use crate::import::diagnostic::{Cause, Diagnostic};
use crate::import::importer::Importer;
use crate::import::limits;
use crate::import::tokenizer::{check_point, quoted};

#[derive(Default)]
pub struct Model {
    pub objects: FxHashMap<u32, Object>,
    pub properties: Properties,
    pub build: Vec<Reference>,
    pub left_out: LeftOut,
}

/// Counts of what could not be used.
#[derive(Default)]
pub struct LeftOut {
    triangles: usize,
    references: usize,
    paintings: usize,
}

#[derive(Default)]
pub struct Object {
    pub name: String,
    /// Whether the object only guides the slicer, and is not printed.
    pub is_hidden: bool,
    /// A point that is not finite stays here, so that indices hold.
    pub points: Vec<DVec3>,
    pub has_non_finite_points: bool,
    pub triangles: Vec<[u32; 3]>,
    /// The paint of the triangles that have none of their own.
    pub paint: Paint,
    /// The paint of each triangle, up to the last that has its own.
    pub paints: Vec<Paint>,
    /// The trees of the triangles that are partly painted.
    pub trees: Vec<Tree>,
    pub components: Vec<Reference>,
}

/// A build item or a component.
pub struct Reference {
    /// The model part that defines the object, or empty for the referring part itself.
    pub part: String,
    pub object: u32,
    pub transform: DAffine3,
}

#[derive(Default)]
struct Reader {
    model: Model,
    millimetres_per_unit: f64,
    id: u32,
    object: Object,
    is_in_hiding_setting: bool,
    unknown_extensions: Vec<String>,
}

impl LeftOut {
    pub fn add(&mut self, other: &Self) {
        self.triangles += other.triangles;
        self.references += other.references;
        self.paintings += other.paintings;
    }

    pub fn describe(&self) -> impl Iterator<Item = String> {
        let kinds = [
            (self.triangles, "triangles: a coordinate is NaN or infinite"),
            (self.references, "items or components: a transform is NaN or infinite"),
            (self.paintings, "triangles' paint codes: they are damaged or too deep"),
        ];
        let stated = kinds.into_iter().filter(|&(count, _)| count > 0);
        stated.map(|(count, kind)| format!("left out {count} of its {kind}"))
    }
}

impl Object {
    /// Lists a run of the triangles with their paint, leaving out those that are not finite.
    pub fn painted_triangles(&self, run: Range<usize>) -> impl Iterator<Item = PaintedTriangle> {
        run.map(|at| (self.triangles[at], self.paints.get(at).copied().unwrap_or(self.paint)))
            .filter(|&(corners, _)| self.is_finite(corners))
    }

    fn is_finite(&self, corners: [u32; 3]) -> bool {
        !self.has_non_finite_points
            || corners.iter().all(|&at| self.points[at as usize].is_finite())
    }

    /// Decodes a slicer's paint code, and keeps its tree if it splits the triangle.
    fn decode_paint(&mut self, code: &str, dialect: Dialect) -> Option<Paint> {
        let tree = Tree::decode(code, dialect)?;
        Some(match tree.uniform_paint() {
            Some(Paint::None) => self.paint,
            Some(paint) => paint,
            None => {
                self.trees.push(tree);
                Paint::Partial(self.trees.len() as u32 - 1)
            }
        })
    }
}

impl Model {
    pub fn read(
        name: &str,
        package: &Package,
        importer: &mut Importer,
    ) -> Result<Self, Diagnostic> {
        let mut reader = Reader { millimetres_per_unit: 1.0, ..Reader::default() };
        package.walk(name, |event| reader.visit(event))?;
        if !reader.unknown_extensions.is_empty() {
            let names = reader.unknown_extensions.join(", ");
            importer.warn(package.source.diagnostic(format_args!(
                "only the meshes are shown: the required extension {names} is not supported"
            )));
        }
        Ok(reader.model)
    }
}

impl Reader {
    fn visit(&mut self, event: XmlEvent) -> Result<(), Cause> {
        match event {
            XmlEvent::Open("vertex", tag) => {
                let [x, y, z] = tag.attributes(["x", "y", "z"])?;
                let point = DVec3::new(x.number()?, y.number()?, z.number()?);
                let point = check_point(point * self.millimetres_per_unit).or_else(|cause| {
                    self.object.has_non_finite_points = true;
                    if point.is_finite() { Err(cause) } else { Ok(point) }
                })?;
                self.object.points.push(point);
            }
            XmlEvent::Open("triangle", tag) => self.triangle(tag)?,
            XmlEvent::Open("model", tag) => self.start(tag)?,
            XmlEvent::Open("object", tag) => {
                let [id, group, index] = tag.attributes(["id", "pid", "pindex"])?;
                let indices = [index.optional()?.unwrap_or(0); 3];
                self.id = id.number()?;
                self.object = Object {
                    name: tag.text("name")?,
                    is_hidden: matches!(&*tag.text("type")?, "support" | "solidsupport" | "other"),
                    paint: group
                        .optional()?
                        .map_or(Paint::None, |group| Paint::Group(group, indices)),
                    ..Object::default()
                };
            }
            XmlEvent::Close("object") => {
                if self.model.objects.contains_key(&self.id) {
                    return Err(format!("there is a second object {}", self.id));
                }
                self.model.objects.insert(self.id, mem::take(&mut self.object));
            }
            XmlEvent::Open("component", tag) => {
                let component = self.reference(tag)?;
                self.object.components.extend(component);
            }
            XmlEvent::Open("item", tag) => {
                let item = self.reference(tag)?;
                self.model.build.extend(item);
            }
            XmlEvent::Open("metadata", tag) => {
                self.is_in_hiding_setting = slicer::is_hiding_setting(&tag.text("name")?);
            }
            XmlEvent::Text(text) if self.is_in_hiding_setting => {
                self.object.is_hidden |= text.trim().eq_ignore_ascii_case("true");
            }
            XmlEvent::Close("metadata") => self.is_in_hiding_setting = false,
            XmlEvent::Open(name, tag) => self.model.properties.visit(name, tag)?,
            XmlEvent::Text(_) | XmlEvent::Close(_) => {}
        }
        Ok(())
    }

    fn start(&mut self, tag: Tag) -> Result<(), Cause> {
        self.millimetres_per_unit = match tag.text("unit")?.to_ascii_lowercase().as_str() {
            "micron" => 0.001,
            "millimeter" | "" => 1.0,
            "centimeter" => 10.0,
            "inch" => 25.4,
            "foot" => 304.8,
            "meter" => 1000.0,
            unit => return Err(format!("{} is not a unit of 3MF", quoted(unit.as_bytes()))),
        };
        for prefix in tag.text("requiredextensions")?.split_whitespace().take(MAX_NESTING) {
            let namespace = tag.namespace(prefix)?;
            if !xml::is_supported(&namespace) {
                let name = namespace.split_once("manufacturing/").map_or(prefix, |(_, name)| name);
                self.unknown_extensions.push(quoted(name.as_bytes()));
            }
        }
        Ok(())
    }

    fn triangle(&mut self, tag: Tag) -> Result<(), Cause> {
        let names = ["v1", "v2", "v3", "pid", "p1", "p2", "p3", "paint_color", "mmu_segmentation"];
        let [v1, v2, v3, group, p1, p2, p3, bambu, prusa] = tag.attributes(names)?;
        let (object, left_out) = (&mut self.object, &mut self.model.left_out);
        let points = &object.points;
        let corners: [u32; 3] = [v1.number()?, v2.number()?, v3.number()?];
        if let Some(index) = corners.iter().find(|&&index| index as usize >= points.len()) {
            return Err(format!(
                "index {index} is out of range: there are {} vertices",
                points.len()
            ));
        }
        let paint = match (group.optional()?.or(object.paint.group()), p1.optional()?) {
            (Some(group), Some(first)) => {
                let indices =
                    [first, p2.optional()?.unwrap_or(first), p3.optional()?.unwrap_or(first)];
                Some(Paint::Group(group, indices))
            }
            _ => match (bambu.value.map(|code| (code, Dialect::Bambu)))
                .or(prusa.value.map(|code| (code, Dialect::Prusa)))
            {
                Some((code, dialect)) if !code.is_empty() => {
                    let paint = object.decode_paint(&code, dialect);
                    left_out.paintings += usize::from(paint.is_none());
                    paint
                }
                _ => None,
            },
        };
        if let Some(paint) = paint {
            object.paints.resize(object.triangles.len(), object.paint);
            object.paints.push(paint);
        }
        // A triangle that is not finite keeps its place, since a slicer's volumes count it.
        left_out.triangles += usize::from(!object.is_finite(corners));
        object.triangles.push(corners);
        limits::check_model(object.triangles.len(), object.points.len())
    }

    /// Reads an item or a component, or returns `None` if its transform is not finite.
    fn reference(&mut self, tag: Tag) -> Result<Option<Reference>, Cause> {
        // 3MF lists the rows of a matrix for row vectors, which are the columns of one for column
        // vectors.
        let mut transform = match &xml::numbers("transform", &tag.text("transform")?)?[..] {
            [] => DAffine3::IDENTITY,
            numbers if numbers.len() == 12 => DAffine3::from_cols_slice(numbers),
            numbers => return Err(format!("a transform has {} numbers, not 12", numbers.len())),
        };
        if !transform.is_finite() {
            self.model.left_out.references += 1;
            return Ok(None);
        }
        transform.translation *= self.millimetres_per_unit;
        Ok(Some(Reference { part: tag.text("path")?, object: tag.number("objectid")?, transform }))
    }
}
