//! Follows the build's items through their components, and places a shared mesh for each.

use std::iter;
use std::rc::Rc;
use std::sync::Arc;

use glam::{DAffine3, DVec3};
use rustc_hash::FxHashMap;

use super::model::{Model, Object, Reference};
use super::package::Package;
use super::pieces::{Painter, Submesh};
use super::slicer::{ObjectSettings, Project, Settings};
use super::{PLACEMENTS, XML_NESTING};
use crate::asset::{Asset, Content, Material, Node, Texture};
use crate::geometry::{Axes, Axis, Mesh};
use crate::import::words::check_point;
use crate::import::{Diagnostic, Importer, Source, limits, origin, picture};

/// A mesh in its object's space.
#[derive(Clone)]
struct Shape {
    /// Of its volume, if that has one.
    name: Option<Arc<str>>,
    mesh: Arc<Mesh>,
    material: Material,
    origin: DVec3,
}

struct Placed {
    name: Arc<str>,
    shape: Shape,
    transform: DAffine3,
}

/// What an object takes from those that it is a component of.
#[derive(Clone, Copy)]
struct Context<'a> {
    part: usize,
    transform: DAffine3,
    name: &'a str,
    filament: u32,
    depth: usize,
}

struct Assembly<'a> {
    package: Package<'a>,
    importer: &'a mut Importer,
    project: &'a Project,
    root: usize,
    models: FxHashMap<usize, Rc<Model>>,
    /// By part, object and filament.
    shapes: FxHashMap<(usize, u32, u32), Rc<[Shape]>>,
    /// By part and id.
    textures: FxHashMap<(usize, u32), Option<Arc<Texture>>>,
    placed: Vec<Placed>,
    instances: usize,
    triangles: usize,
}

pub fn assemble<'a>(package: Package<'a>, importer: &'a mut Importer) -> Result<Asset, Diagnostic> {
    let (source, root_name) = (package.source, package.root()?);
    let project = Project::read(&package, importer)?;
    let mut assembly = Assembly {
        root: package.part_id(&root_name)?,
        package,
        importer,
        project: &project,
        models: FxHashMap::default(),
        shapes: FxHashMap::default(),
        textures: FxHashMap::default(),
        placed: Vec::new(),
        instances: 0,
        triangles: 0,
    };
    let part = assembly.open(&root_name)?;
    let context = Context { part, transform: DAffine3::IDENTITY, name: "", filament: 1, depth: 0 };
    for item in &Rc::clone(&assembly.models[&part]).build {
        assembly.place(item, None, context)?;
    }
    scene(assembly.placed, source)
}

impl Assembly<'_> {
    /// Reads a model part, unless that is done.
    fn open(&mut self, name: &str) -> Result<usize, Diagnostic> {
        let part = self.package.part_id(name)?;
        if !self.models.contains_key(&part) {
            self.models.insert(part, Rc::new(Model::read(name, &self.package, self.importer)?));
        }
        Ok(part)
    }

    /// `as_part` is what the slicer says of this use of the object.
    fn place(
        &mut self,
        reference: &Reference,
        as_part: Option<&Settings>,
        outer: Context,
    ) -> Result<(), Diagnostic> {
        let (source, id) = (self.package.source, reference.object);
        self.count(1, 0)?;
        if outer.depth == XML_NESTING {
            let limit = XML_NESTING;
            return Err(source.problem(format_args!(
                "object {id} contains itself, or is nested past the limit of {limit}"
            )));
        }
        let part = if reference.part.is_empty() { outer.part } else { self.open(&reference.part)? };
        let model = Rc::clone(&self.models[&part]);
        let object = (model.objects.get(&id))
            .ok_or_else(|| source.problem(format_args!("object {id} is used but not defined")))?;
        let settings = self.project.objects.get(&id).filter(|_| part == self.root);
        let stated = || as_part.into_iter().chain(settings.map(|settings| &settings.own));
        if object.is_hidden || stated().any(|settings| settings.is_hidden) {
            return Ok(());
        }
        let mut names = stated().map(|it| it.name.as_str()).chain([&*object.name, outer.name]);
        let context = Context {
            part,
            transform: outer.transform * reference.transform,
            name: names.find(|name| !name.is_empty()).unwrap_or_default(),
            filament: stated().find_map(|settings| settings.filament).unwrap_or(outer.filament),
            depth: outer.depth + 1,
        };

        let key = (part, id, context.filament);
        if !self.shapes.contains_key(&key) {
            let shapes = self.shapes_of(object, settings, &model, context)?;
            self.shapes.insert(key, shapes.into());
        }
        for shape in &*Rc::clone(&self.shapes[&key]) {
            self.count(1, shape.mesh.triangles.len())?;
            let name = shape.name.clone().unwrap_or_else(|| self.name(context.name));
            let transform = context.transform * DAffine3::from_translation(shape.origin);
            self.placed.push(Placed { name, shape: shape.clone(), transform });
        }

        let mut uses = FxHashMap::<u32, usize>::default();
        for component in &object.components {
            let parts = settings.and_then(|settings| settings.parts.get(&component.object));
            let earlier = uses.entry(component.object).and_modify(|count| *count += 1).or_default();
            self.place(component, parts.and_then(|parts| parts.get(*earlier)), context)?;
        }
        Ok(())
    }

    fn shapes_of(
        &mut self,
        object: &Object,
        settings: Option<&ObjectSettings>,
        model: &Model,
        context: Context,
    ) -> Result<Vec<Shape>, Diagnostic> {
        let (source, count) = (self.package.source, object.triangles.len());
        if count == 0 {
            return Ok(Vec::new());
        }
        let whole = [(0..count, Settings::default())];
        let volumes =
            settings.map(|it| &it.volumes[..]).filter(|it| !it.is_empty()).unwrap_or(&whole);
        if volumes.iter().any(|(run, _)| run.end > count)
            || volumes.iter().map(|(run, _)| run.len()).sum::<usize>() != count
        {
            return Err(
                source.problem("the slicer's volumes do not match their object's triangles")
            );
        }
        let origin = origin::choose(object.points.iter().copied());
        let mut shapes = Vec::new();
        for (run, volume) in volumes.iter().filter(|(_, volume)| !volume.is_hidden) {
            let filament = self.project.color_of(volume.filament.unwrap_or(context.filament));
            let bare = filament.unwrap_or(Material::default().color);
            let mut painter = Painter {
                properties: &model.properties,
                project: self.project,
                bare,
                has_missed: false,
            };
            for Submesh { mesh, color, texture: id } in painter.pieces(object, run.clone(), origin)
            {
                let texture = id.and_then(|id| self.texture(context.part, id, model));
                let color = if id.is_some() && texture.is_none() { bare } else { color };
                let material = Material { texture, ..Material::colored(color) };
                let name = (!volume.name.is_empty()).then(|| self.name(&volume.name));
                shapes.push(Shape { name, mesh: Arc::new(mesh), material, origin });
            }
            if painter.has_missed {
                self.importer
                    .warn(source.problem("a colour or material is missing or not supported"));
            }
        }
        Ok(shapes)
    }

    fn texture(&mut self, part: usize, id: u32, model: &Model) -> Option<Arc<Texture>> {
        let Self { package, importer, textures, .. } = self;
        let read = || {
            let stated = (model.properties.pictures.get(&id))
                .ok_or_else(|| package.source.problem("a texture is used but not defined"))?;
            let picture = picture::read(&package.part(&stated.part))?;
            Ok(Arc::new(Texture::new(picture).wrapped(stated.wrap)))
        };
        let read = || read().map_err(|problem| importer.warn(problem)).ok();
        textures.entry((part, id)).or_insert_with(read).clone()
    }

    fn name(&self, written: &str) -> Arc<str> {
        self.package.source.name_of_part(written.as_bytes()).into()
    }

    fn count(&mut self, instances: usize, triangles: usize) -> Result<(), Diagnostic> {
        let source = self.package.source;
        self.instances += instances;
        self.triangles += triangles;
        if self.instances > PLACEMENTS {
            return Err(source.problem(format_args!("past the limit of {PLACEMENTS} instances")));
        }
        limits::check_model(self.triangles, 0).map_err(|cause| source.problem(cause))
    }
}

fn scene(placed: Vec<Placed>, source: &Source) -> Result<Asset, Diagnostic> {
    if placed.is_empty() {
        return Err(source.problem("the file has no triangles to print"));
    }
    let corners = |Placed { shape, transform, .. }: &Placed| {
        shape.mesh.bounds.corners().map(|corner| transform.transform_point3(corner.as_dvec3()))
    };
    for part in &placed {
        let axes = iter::once(part.transform.translation)
            .chain([0, 1, 2].map(|at| part.transform.matrix3.col(at)));
        for point in axes.chain(corners(part)) {
            check_point(point).map_err(|cause| source.problem(cause))?;
        }
    }
    let origin = origin::choose(placed.iter().flat_map(corners));
    let mut scene = Asset::model(Axes { origin, up: Axis::Z });
    for Placed { name, shape: Shape { mesh, material, .. }, transform } in placed {
        let transform = (DAffine3::from_translation(-origin) * transform).as_affine3a();
        scene.add(name, Node { transform, ..Node::default() }, Content::Mesh { mesh, material });
    }
    Ok(scene)
}
