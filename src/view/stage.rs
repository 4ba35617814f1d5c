//! The assets on show, each where its placement puts it.
//!
//! Placements are in `f64` and the stage has an origin of its own, so that assets far from zero
//! keep their precision in `f32`.

use std::sync::{Arc, OnceLock};

use glam::{Affine3A, DAffine3, DVec3};
use rustc_hash::FxHashSet;

use super::{LabelEntry, MeasuredField, MergedObjects, PartEntry, PartFilter, ViewState};
use crate::asset::{Asset, AssetKind, Object, Toolpath, Viewpoint};
use crate::geometry::{Axes, Bounds};

/// The first asset is the main one: it gives the title, the up axis, the environment, the hotspots,
/// the rigs and the first view. The others add their objects. Clones share the assets.
#[derive(Clone, Debug)]
pub struct Stage {
    /// There is always at least one.
    placements: Vec<Placement>,
    /// The point, in file coordinates, that lies at the world's zero.
    pub origin: DVec3,
    /// These two are asked for in every frame, and an assembly has too many objects to visit.
    triangle_count: usize,
    has_fields: bool,
    /// Where several files are shown together, these name them. Each is the first group of its parts.
    pub(super) file_names: Vec<Arc<str>>,
    pub(super) measured_fields: Vec<Arc<MeasuredField>>,
    /// The objects that stand still are merged, where there are many, and every clone finds them here.
    pub(super) merged: Arc<OnceLock<MergedObjects>>,
}

#[derive(Clone, Debug)]
struct Placement {
    asset: Arc<Asset>,
    /// Where the zero of the asset's nodes lies, in file coordinates.
    position: DVec3,
}

impl Stage {
    pub fn new(asset: Asset) -> Self {
        let mut stage = Self {
            placements: Vec::new(),
            origin: asset.axes.origin,
            triangle_count: 0,
            has_fields: false,
            file_names: Vec::new(),
            measured_fields: Vec::new(),
            merged: Arc::default(),
        };
        stage.add(asset, DVec3::ZERO);
        stage
    }

    /// Adds an asset, moved by `offset` from where its own coordinates put it.
    pub fn add(&mut self, asset: Asset, offset: DVec3) {
        let position = asset.axes.origin + offset;
        self.merged = Arc::default();
        self.triangle_count += asset.triangle_count();
        self.has_fields |= has_fields(&asset);
        self.placements.push(Placement { asset: Arc::new(asset), position });
    }

    pub fn main(&self) -> &Asset {
        &self.placements[0].asset
    }

    pub fn toolpath(&self) -> Option<&Toolpath> {
        self.assets().find_map(|asset| asset.toolpath.as_deref())
    }

    pub fn file_names(&self) -> &[Arc<str>] {
        &self.file_names
    }

    pub fn set_title(&mut self, title: String) {
        Arc::make_mut(&mut self.placements[0].asset).title = title;
    }

    /// Changes every asset, in order.
    pub(super) fn edit_assets(&mut self, mut edit: impl FnMut(&mut Asset)) {
        self.merged = Arc::default();
        for placement in &mut self.placements {
            edit(Arc::make_mut(&mut placement.asset));
        }
        self.has_fields = self.placements.iter().any(|it| has_fields(&it.asset));
    }

    pub fn assets(&self) -> impl Iterator<Item = &Asset> {
        self.placements.iter().map(|placement| &*placement.asset)
    }

    pub fn objects(&self) -> impl Iterator<Item = &Object> {
        self.assets().flat_map(|asset| &asset.objects)
    }

    pub fn is_model(&self) -> bool {
        self.main().kind == AssetKind::Model
    }

    pub fn triangle_count(&self) -> usize {
        self.triangle_count
    }

    pub fn has_fields(&self) -> bool {
        self.has_fields
    }

    /// Returns how file coordinates lie in the world. Only a model's up axis can be overridden.
    pub fn axes(&self, state: &ViewState) -> Axes {
        let up = match state.up {
            Some(up) if self.is_model() => up,
            _ => self.main().axes.up,
        };
        Axes { origin: self.origin, up }
    }

    /// Returns the box in the world around all assets without their far outliers, if any has some.
    pub(super) fn bulk(&self, state: &ViewState) -> Option<Bounds> {
        self.assets().find_map(|asset| asset.bulk)?;
        let axes = self.axes(state);
        let placed = |Placement { asset, position }: &Placement| {
            let Bounds { min, max } =
                asset.upright_bulk(axes.up).unwrap_or_else(|| asset.upright_bounds(axes.up));
            Bounds { min: min + axes.to_world(*position), max: max + axes.to_world(*position) }
        };
        Some(Bounds::union(self.placements.iter().map(placed)))
    }

    pub fn has_parts(&self) -> bool {
        self.assets().any(|asset| asset.objects.iter().any(|object| asset.is_part(object)))
    }

    /// Lists the parts in the order of their files.
    pub fn parts(&self, filter: &PartFilter) -> Vec<PartEntry> {
        let mut seen = FxHashSet::default();
        let mut parts = Vec::new();
        for asset in self.assets() {
            for object @ Object { name, groups, .. } in &asset.objects {
                if asset.is_part(object) && seen.insert(name) {
                    let is_hidden = !filter.shows_object(object);
                    parts.push(PartEntry {
                        name: Arc::clone(name),
                        groups: Arc::clone(groups),
                        is_hidden,
                    });
                }
            }
        }
        parts
    }

    /// Lists the labels of the field that is shown, or else of the first that is named as labels.
    pub fn labels(&self, state: &ViewState) -> Vec<LabelEntry> {
        let groups = self.fields();
        let labelled = || groups.iter().filter(|fields| !fields[0].labels.is_empty());
        let shown =
            state.coloring.by.as_ref().and_then(|by| labelled().find(|it| it[0].is_called(by)));
        let fields = shown.or_else(|| labelled().find(|fields| fields[0].is_named_as_labels()));
        fields.map_or_else(Vec::new, |fields| state.parts.labels(fields))
    }

    /// Gives the cameras that photographed the scene, placed in the world.
    pub fn viewpoints(&self, state: &ViewState) -> impl Iterator<Item = Viewpoint> {
        let axes = self.axes(state);
        self.placements.iter().flat_map(move |Placement { asset, position }| {
            asset.viewpoints.iter().map(move |it| Viewpoint {
                eye: axes.to_world(position + it.eye.as_dvec3()),
                orientation: axes.up.upright() * it.orientation,
                ..it.clone()
            })
        })
    }

    pub fn viewpoint_count(&self) -> usize {
        self.assets().map(|asset| asset.viewpoints.len()).sum()
    }

    /// Fills `transforms` with every node's transform to the world, asset after asset.
    pub(super) fn world_transforms(
        &self,
        state: &ViewState,
        time: f64,
        transforms: &mut Vec<Affine3A>,
    ) {
        self.local_transforms(state, time, transforms);
        let upright = Affine3A::from_quat(self.axes(state).up.upright());
        self.apply_parents(transforms, |offset| Affine3A {
            translation: upright.matrix3 * offset.as_vec3a(),
            ..upright
        });
    }

    /// Returns every node's transform to the file's axes. Measurements use these, since turning a
    /// model upright in `f32` and back would cost precision.
    pub(super) fn file_transforms(&self, state: &ViewState) -> Vec<DAffine3> {
        let mut locals = Vec::new();
        self.local_transforms(state, state.time, &mut locals);
        let mut transforms: Vec<_> = locals.iter().map(Affine3A::as_daffine3).collect();
        self.apply_parents(&mut transforms, DAffine3::from_translation);
        transforms
    }

    fn local_transforms(&self, state: &ViewState, time: f64, transforms: &mut Vec<Affine3A>) {
        transforms.clear();
        for asset in self.assets() {
            transforms.extend(asset.nodes.iter().map(|node| node.transform_at(time)));
        }
        for (rig, pose) in self.main().rigs.iter().zip(&state.rigs) {
            rig.place_nodes(pose, |node, transform| transforms[node.0] = transform);
        }
    }

    /// `root` gives the transform above an asset that lies so far from the stage's origin.
    fn apply_parents<T>(&self, transforms: &mut [T], root: impl Fn(DVec3) -> T)
    where
        T: Copy + std::ops::Mul<Output = T>,
    {
        let mut first = 0;
        for Placement { asset, position } in &self.placements {
            asset.apply_parents(root(position - self.origin), &mut transforms[first..]);
            first += asset.nodes.len();
        }
    }
}

fn has_fields(asset: &Asset) -> bool {
    asset.objects.iter().filter_map(|it| it.content.geometry()).any(|it| !it.fields().is_empty())
}
