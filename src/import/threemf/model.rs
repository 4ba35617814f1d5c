//! Reads one model part from its XML events: its objects and its build items, in millimetres.

use std::mem;

use glam::{DAffine3, DVec3};
use rustc_hash::FxHashMap;

use super::package::Package;
use super::properties::{Paint, Properties};
use super::slicer;
use super::xml::{self, MAX_NESTING, Tag, XmlEvent};
use crate::import::diagnostic::{Cause, Diagnostic};
use crate::import::importer::Importer;
use crate::import::limits;
use crate::import::tokenizer::{check_point, quoted};

/// Substrings of the namespaces of the supported extensions.
const EXTENSIONS: [&str; 3] = ["/core/", "/production/", "/material/"];

#[derive(Default)]
pub struct Model {
    pub objects: FxHashMap<u32, Object>,
    pub properties: Properties,
    pub build: Vec<Reference>,
}

#[derive(Default)]
pub struct Object {
    pub name: String,
    /// Whether the object only guides the slicer, and is not printed.
    pub is_hidden: bool,
    pub points: Vec<DVec3>,
    pub triangles: Vec<[u32; 3]>,
    /// The paint of the triangles that have none of their own.
    pub paint: Paint,
    /// The paint of each triangle, up to the last that has its own.
    pub paints: Vec<Paint>,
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
                self.object.points.push(check_point(point * self.millimetres_per_unit)?);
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
                self.object.components.push(component);
            }
            XmlEvent::Open("item", tag) => {
                let item = self.reference(tag)?;
                self.model.build.push(item);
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
            let namespace = tag.text(prefix)?;
            if !EXTENSIONS.iter().any(|known| namespace.contains(known)) {
                let name = namespace.split_once("manufacturing/").map_or(prefix, |(_, name)| name);
                self.unknown_extensions.push(quoted(name.as_bytes()));
            }
        }
        Ok(())
    }

    fn triangle(&mut self, tag: Tag) -> Result<(), Cause> {
        let names = ["v1", "v2", "v3", "pid", "p1", "p2", "p3", "paint_color", "mmu_segmentation"];
        let [v1, v2, v3, group, p1, p2, p3, bambu, prusa] = tag.attributes(names)?;
        let Object { points, triangles, paint: object_paint, paints, .. } = &mut self.object;
        let corners: [u32; 3] = [v1.number()?, v2.number()?, v3.number()?];
        if let Some(index) = corners.iter().find(|&&index| index as usize >= points.len()) {
            return Err(format!(
                "index {index} is out of range: there are {} vertices",
                points.len()
            ));
        }
        let paint = match (group.optional()?.or(object_paint.group()), p1.optional()?) {
            (Some(group), Some(first)) => {
                let indices =
                    [first, p2.optional()?.unwrap_or(first), p3.optional()?.unwrap_or(first)];
                Some(Paint::Group(group, indices))
            }
            _ => bambu
                .value
                .or(prusa.value)
                .and_then(|code| slicer::painted_filament(&code))
                .map(Paint::Filament),
        };
        if let Some(paint) = paint {
            paints.resize(triangles.len(), *object_paint);
            paints.push(paint);
        }
        triangles.push(corners);
        limits::check_model(triangles.len(), points.len())
    }

    fn reference(&self, tag: Tag) -> Result<Reference, Cause> {
        // 3MF lists the rows of a matrix for row vectors, which are the columns of one for column
        // vectors.
        let mut transform = match &xml::numbers("transform", &tag.text("transform")?)?[..] {
            [] => DAffine3::IDENTITY,
            numbers if numbers.len() == 12 => DAffine3::from_cols_slice(numbers),
            numbers => return Err(format!("a transform has {} numbers, not 12", numbers.len())),
        };
        if !transform.is_finite() {
            return Err("a transform is NaN or infinite".into());
        }
        transform.translation *= self.millimetres_per_unit;
        Ok(Reference { part: tag.text("path")?, object: tag.number("objectid")?, transform })
    }
}
