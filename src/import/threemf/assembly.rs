//! Flattens the build's items and their components into instances. An object's meshes are built
//! once for each filament and then shared, so a plate of copies costs no more vertices than one.

use std::iter;
use std::rc::Rc;
use std::sync::Arc;

use glam::{DAffine3, DVec3};
use rustc_hash::FxHashMap;

use super::layers::Baker;
use super::model::{LeftOut, Model, Object, Reference};
use super::package::Package;
use super::properties::TileStyle;
use super::slicer::{ObjectSettings, Project, Settings};
use super::submesh::SubmeshBuilder;
use super::xml::MAX_NESTING;
use crate::asset::{Asset, Content, Material, Node, Texture};
use crate::geometry::{Axes, SharedGeometry, Up};
use crate::import::TextureSize;
use crate::import::diagnostic::Diagnostic;
use crate::import::importer::Importer;
use crate::import::source::Source;
use crate::import::tokenizer::check_point;
use crate::import::{images, limits, origin};

/// The most uses of objects and of their meshes in one file. Components can double the count at
/// each level of nesting, so the file's size does not bound it. It equals glTF's limit.
const MAX_INSTANCES: usize = 1_000_000;
/// The most triangles that partial painting adds to one file. A byte can add one, so the limit on
/// the archive is too loose a bound. It is a tenth of the limit on a model.
const MAX_ADDED_TRIANGLES: usize = 10_000_000;

/// A mesh in its object's space.
#[derive(Clone)]
struct ObjectMesh {
    /// The name of the slicer's volume that the mesh was made from, if that has one.
    name: Option<Arc<str>>,
    mesh: SharedGeometry,
    material: Material,
    origin: DVec3,
}

struct Instance {
    name: Arc<str>,
    object_mesh: ObjectMesh,
    transform: DAffine3,
}

/// The properties that an object inherits from the objects of which it is a component.
#[derive(Clone, Copy)]
struct Inherited<'a> {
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
    /// The meshes that have been built, by part, object id and filament.
    meshes: FxHashMap<(usize, u32, u32), Rc<[ObjectMesh]>>,
    /// The textures that have been decoded, by part and resource id.
    textures: FxHashMap<(usize, u32), Option<Arc<Texture>>>,
    baker: Baker,
    subdivision_budget: usize,
    placements: Vec<Instance>,
    instances: usize,
    triangles: usize,
}

pub fn assemble<'a>(package: Package<'a>, importer: &'a mut Importer) -> Result<Asset, Diagnostic> {
    let source = package.source;
    let root_name = package.root()?;
    let project = Project::read(&package, importer)?;
    let mut assembly = Assembly {
        root: package.part_id(&root_name)?,
        package,
        importer,
        project: &project,
        models: FxHashMap::default(),
        meshes: FxHashMap::default(),
        textures: FxHashMap::default(),
        baker: Baker::default(),
        subdivision_budget: MAX_ADDED_TRIANGLES,
        placements: Vec::new(),
        instances: 0,
        triangles: 0,
    };
    let part = assembly.open(&root_name)?;
    let inherited =
        Inherited { part, transform: DAffine3::IDENTITY, name: "", filament: 1, depth: 0 };
    for item in &Rc::clone(&assembly.models[&part]).build {
        assembly.place(item, None, inherited)?;
    }
    let mut left_out = LeftOut::default();
    for model in assembly.models.values() {
        left_out.add(&model.left_out);
    }
    if assembly.placements.is_empty() {
        let reasons: String = left_out.describe().map(|reason| format!("; {reason}")).collect();
        return Err(source.diagnostic(format_args!("the file has no triangles to print{reasons}")));
    }
    for warning in left_out.describe() {
        assembly.importer.warn(source.diagnostic(warning));
    }
    build_asset(assembly.placements, source)
}

impl Assembly<'_> {
    /// Reads a model part, unless it has been read already, and returns its id.
    fn open(&mut self, name: &str) -> Result<usize, Diagnostic> {
        let part = self.package.part_id(name)?;
        if !self.models.contains_key(&part) {
            self.models.insert(part, Rc::new(Model::read(name, &self.package, self.importer)?));
        }
        Ok(part)
    }

    /// Instances an object and its components. `as_part` holds the slicer's settings for this use
    /// of it.
    fn place(
        &mut self,
        reference: &Reference,
        as_part: Option<&Settings>,
        outer: Inherited,
    ) -> Result<(), Diagnostic> {
        let source = self.package.source;
        let id = reference.object;
        self.count(1, 0)?;
        if outer.depth == MAX_NESTING {
            let limit = MAX_NESTING;
            return Err(source.diagnostic(format_args!(
                "object {id} contains itself, or is nested past the limit of {limit}"
            )));
        }
        let part = if reference.part.is_empty() { outer.part } else { self.open(&reference.part)? };
        let model = Rc::clone(&self.models[&part]);
        let object = (model.objects.get(&id)).ok_or_else(|| {
            source.diagnostic(format_args!("object {id} is used but not defined"))
        })?;
        let settings = if part == self.root { self.project.objects.get(&id) } else { None };
        let stated = || as_part.into_iter().chain(settings.map(|settings| &settings.own));
        if object.is_hidden || stated().any(|settings| settings.is_hidden) {
            return Ok(());
        }
        let mut names = stated().map(|it| it.name.as_str()).chain([&*object.name, outer.name]);
        let inherited = Inherited {
            part,
            transform: outer.transform * reference.transform,
            name: names.find(|name| !name.is_empty()).unwrap_or_default(),
            filament: stated().find_map(|settings| settings.filament).unwrap_or(outer.filament),
            depth: outer.depth + 1,
        };

        let key = (part, id, inherited.filament);
        if !self.meshes.contains_key(&key) {
            let meshes = self.build_meshes(object, settings, &model, inherited)?;
            self.meshes.insert(key, meshes.into());
        }
        for object_mesh in &*Rc::clone(&self.meshes[&key]) {
            self.count(1, object_mesh.mesh.triangles().len())?;
            let name = object_mesh.name.clone().unwrap_or_else(|| self.name(inherited.name));
            let transform = inherited.transform * DAffine3::from_translation(object_mesh.origin);
            self.placements.push(Instance { name, object_mesh: object_mesh.clone(), transform });
        }

        let mut uses = FxHashMap::<u32, usize>::default();
        for component in &object.components {
            let parts = settings.and_then(|settings| settings.parts.get(&component.object));
            let earlier = uses.entry(component.object).or_default();
            self.place(component, parts.and_then(|parts| parts.get(*earlier)), inherited)?;
            *earlier += 1;
        }
        Ok(())
    }

    fn build_meshes(
        &mut self,
        object: &Object,
        settings: Option<&ObjectSettings>,
        model: &Model,
        inherited: Inherited,
    ) -> Result<Vec<ObjectMesh>, Diagnostic> {
        let source = self.package.source;
        let count = object.triangles.len();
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
                source.diagnostic("the slicer's volumes do not match their object's triangles")
            );
        }
        let origin = origin::choose(object.points.iter().copied().filter(|it| it.is_finite()));
        let mut meshes = Vec::new();
        for (run, volume) in volumes.iter().filter(|(_, volume)| !volume.is_hidden) {
            let filament = self.project.color_of(volume.filament.unwrap_or(inherited.filament));
            let name = if volume.name.is_empty() { None } else { Some(self.name(&volume.name)) };
            let Self { package, importer, textures, .. } = self;
            let mut builder = SubmeshBuilder {
                properties: &model.properties,
                project: self.project,
                textures: &mut |id| {
                    let size = importer.options.textures.shared_by(model.properties.textures.len());
                    let read = || importer.ok_or_warn(read_texture(id, model, package, size));
                    textures.entry((inherited.part, id)).or_insert_with(read).clone()
                },
                baker: &mut self.baker,
                subdivision_budget: &mut self.subdivision_budget,
                default_color: filament.unwrap_or(Material::default().color),
                warning: None,
            };
            for (mesh, material) in builder.build(object, run.clone(), origin) {
                meshes.push(ObjectMesh { name: name.clone(), mesh, material, origin });
            }
            if let Some(warning) = builder.warning {
                self.importer.warn(source.diagnostic(warning));
            }
        }
        Ok(meshes)
    }

    fn name(&self, written: &str) -> Arc<str> {
        self.package.source.object_name(written.as_bytes()).into()
    }

    fn count(&mut self, instances: usize, triangles: usize) -> Result<(), Diagnostic> {
        let source = self.package.source;
        self.instances += instances;
        self.triangles += triangles;
        if self.instances > MAX_INSTANCES {
            return Err(
                source.diagnostic(format_args!("past the limit of {MAX_INSTANCES} instances"))
            );
        }
        limits::check_model(self.triangles, 0).map_err(|cause| source.diagnostic(cause))
    }
}

fn read_texture(
    id: u32,
    model: &Model,
    package: &Package,
    size: TextureSize,
) -> Result<Arc<Texture>, Diagnostic> {
    let stated = (model.properties.textures.get(&id))
        .ok_or_else(|| package.source.diagnostic("a texture is used but not defined"))?;
    let bitmap = images::read(&package.part(&stated.part), size)?;
    let wrap = stated.tiles.map(TileStyle::wrap);
    Ok(Arc::new(Texture::new(bitmap).wrapped(wrap).filtered(stated.filter)))
}

fn build_asset(placements: Vec<Instance>, source: &Source) -> Result<Asset, Diagnostic> {
    let corners = |Instance { object_mesh, transform, .. }: &Instance| {
        object_mesh
            .mesh
            .bounds()
            .corners()
            .map(|corner| transform.transform_point3(corner.as_dvec3()))
    };
    for part in &placements {
        let axes = iter::once(part.transform.translation)
            .chain([0, 1, 2].map(|at| part.transform.matrix3.col(at)));
        for point in axes.chain(corners(part)) {
            check_point(point).map_err(|cause| source.diagnostic(cause))?;
        }
    }
    let origin = origin::choose(placements.iter().flat_map(corners));
    let mut asset = Asset { unit: Some("mm"), ..Asset::model(Axes { origin, up: Up::Z }) };
    for Instance { name, object_mesh: ObjectMesh { mesh, material, .. }, transform } in placements {
        let transform = (DAffine3::from_translation(-origin) * transform).as_affine3a();
        asset.add(
            name,
            Node { transform, ..Node::default() },
            Content::Geometry { geometry: mesh, material },
        );
    }
    Ok(asset)
}
