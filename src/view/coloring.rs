//! Colour by a field, by height or by part: a quantity, a range and a colour map, applied in shading.

use std::sync::Arc;

use glam::{DVec3, Vec3};
use rustc_hash::{FxHashMap, FxHashSet};

use super::{LabelEntry, PartEntry, PartFilter, Pose, PosedObject, Stage};
use crate::analysis::Overhang;
use crate::asset::Content;
use crate::color::{Colormap, Rgb, label_colors};
use crate::geometry::{Axes, Field, Fields, SurfelLevel, scattered};

/// A range is found from about this many values.
const SAMPLE_SIZE: usize = 4096;
/// This share of the values may lie beyond each end of a range, so that outliers do not set it.
const OUTLIERS: f64 = 0.01;
/// The colour of a missing value, and of a cloud that lacks the field.
const MISSING: Rgb = Rgb::hex(0x6e6e6e);

/// What the user has asked to colour by. Whatever is `None` is chosen to suit the data.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Coloring {
    /// The name of a field, or else of a [`Derived`] quantity.
    pub by: Option<Arc<str>>,
    pub range: Option<[f64; 2]>,
    pub colormap: Option<Colormap>,
}

crate::choice::choices! {
    /// What can be worked out to colour by, besides the fields of a file.
    pub enum Derived {
        /// The degrees by which a face leans out from the vertical.
        Overhang = "overhang",
        /// It has colours once [`Stage::with_thickness`] has made it a field.
        Thickness = "thickness",
        Height = "height",
        Part = "part",
        File = "file",
    }
}

impl Coloring {
    pub fn is_by(&self, name: &str) -> bool {
        self.by.as_deref().is_some_and(|by| by.eq_ignore_ascii_case(name))
    }
}

/// The colours of a pose's objects, where they are not their own.
#[derive(Debug, Default)]
pub struct Colors {
    /// One for each of the pose's objects.
    tints: Vec<Option<Tint>>,
    /// There is a legend if the user has asked for these colours.
    pub legend: Option<Legend>,
}

#[derive(Clone, Debug)]
pub struct Legend {
    pub title: Arc<str>,
    pub unit: Option<&'static str>,
    pub scale: Scale,
}

/// How one object is coloured.
#[derive(Clone, Debug)]
pub enum Tint {
    Flat(Rgb),
    /// The height of a point is `up.dot(point) + offset`, in the object's own coordinates.
    Height {
        up: Vec3,
        offset: f64,
        scale: Scale,
    },
    Field {
        index: usize,
        scale: Scale,
    },
    Overhang(Overhang, Scale),
}

/// Turns a value into a colour.
#[derive(Clone, Debug)]
pub enum Scale {
    Continuous {
        range: [f64; 2],
        colormap: Colormap,
    },
    /// The classes are in the order of their values.
    Classes(Arc<[Class]>),
}

#[derive(Clone, Debug)]
pub struct Class {
    pub value: i64,
    pub name: String,
    pub color: Rgb,
    pub is_shown: bool,
}

impl Scale {
    #[inline]
    fn color(&self, value: f64) -> Rgb {
        match self {
            _ if value.is_nan() => MISSING,
            Self::Continuous { range: [low, high], colormap } if low == high => colormap.at(0.5),
            Self::Continuous { range: [low, high], colormap } => {
                colormap.at(((value - low) / (high - low)) as f32)
            }
            Self::Classes(classes) => {
                let found = classes.binary_search_by_key(&(value as i64), |class| class.value);
                found.map_or(MISSING, |index| classes[index].color)
            }
        }
    }

    fn of_classes(names: impl Iterator<Item = (i64, String, bool)>) -> Self {
        let names: Vec<_> = names.collect();
        let colors = label_colors(&names.iter().map(|it| it.0).collect::<Vec<_>>());
        let class = |((value, name, is_shown), color)| Class { value, name, color, is_shown };
        Self::Classes(names.into_iter().zip(colors).map(class).collect())
    }
}

impl Tint {
    /// Returns the colour at the point that has these weights in a triangle.
    pub fn color(
        &self,
        corners: [Vec3; 3],
        weights: Vec3,
        fields: &Fields,
        vertices: [usize; 3],
    ) -> Rgb {
        let [a, b, c] = corners;
        match self {
            Self::Field { index, scale } => {
                scale.color(fields.interpolate(*index, vertices, weights))
            }
            Self::Overhang(overhang, scale) => {
                scale.color(overhang.degrees((b - a).cross(c - a), &corners))
            }
            _ => self.color_of_point(a * weights.x + b * weights.y + c * weights.z, fields, 0),
        }
    }

    pub fn color_of_surfel(&self, surfels: &SurfelLevel, index: usize) -> Rgb {
        let centre = surfels.centre(index);
        match self {
            Self::Overhang(overhang, scale) => {
                scale.color(overhang.degrees(surfels.normals[index].unpack().into(), &[centre]))
            }
            _ => self.color_of_point(centre, surfels.fields(), index),
        }
    }

    pub fn color_of_point(&self, point: Vec3, fields: &Fields, vertex: usize) -> Rgb {
        match self {
            Self::Flat(color) => *color,
            Self::Overhang(..) => MISSING,
            Self::Height { up, offset, scale } => scale.color(f64::from(up.dot(point)) + offset),
            Self::Field { index, scale } => scale.color(fields.value(*index, vertex)),
        }
    }
}

impl Stage {
    /// Lists the names that `--color-by` takes for this stage, its fields first.
    pub fn color_choices(&self) -> Vec<Arc<str>> {
        let mut names: Vec<Arc<str>> =
            self.fields().into_iter().map(|it| Arc::clone(&it[0].name)).collect();
        let applies = |derived: &Derived| match derived {
            Derived::Height | Derived::Part => true,
            Derived::File => self.file_names().len() > 1,
            Derived::Overhang | Derived::Thickness => {
                self.triangle_count() > 0 && self.toolpath().is_none()
            }
        };
        for derived in Derived::ALL.into_iter().filter(applies).map(Derived::name) {
            if !names.iter().any(|name| **name == *derived) {
                names.push(derived.into());
            }
        }
        names
    }

    /// Lists the colourings that a key goes through: those that would show more than one colour.
    pub fn color_cycle(&self) -> Vec<Arc<str>> {
        let is_constant =
            |fields: &&Vec<&Field>| fields.iter().all(|it| it.range == [fields[0].range[0]; 2]);
        let (fields, mut choices) = (self.fields(), self.color_choices());
        choices.retain(|name| !fields.iter().filter(is_constant).any(|it| it[0].name == *name));
        let shown = self.parts(&PartFilter::default()).iter().filter(|it| !it.is_hidden).count();
        let adds_nothing = shown <= self.file_names().len().max(1);
        choices.retain(|name| !adds_nothing || **name != *Derived::Part.name());
        // Thickness holds for one shape, so measuring it would stop skins and morphs.
        let deforms = self.assets().any(|asset| !asset.deformations.is_empty());
        choices.retain(|name| !deforms || **name != *Derived::Thickness.name());
        choices
    }

    /// Groups the fields of all objects by name, in the order in which they first occur.
    pub fn fields(&self) -> Vec<Vec<&Field>> {
        let (mut groups, mut indices) = (Vec::<Vec<&Field>>::new(), FxHashMap::default());
        let geometries = self.objects().filter_map(|object| object.content.geometry());
        for field in geometries.flat_map(|geometry| geometry.fields().all()) {
            let index = *indices.entry(&field.name).or_insert(groups.len());
            groups.resize_with(groups.len().max(index + 1), Vec::new);
            groups[index].push(field);
        }
        groups
    }
}

impl Colors {
    pub(super) fn of(
        stage: &Stage,
        pose: &Pose,
        axes: Axes,
        coloring: &Coloring,
        filter: &PartFilter,
    ) -> Self {
        let name = coloring.by.as_deref().unwrap_or_default();
        let fields = stage.fields().into_iter().find(|fields| fields[0].is_called(name));
        let derived = Derived::ALL.into_iter().find(|it| it.name().eq_ignore_ascii_case(name));
        let (tints, scale) = match (&fields, derived) {
            (Some(fields), _) => {
                let measured = stage.measured_field(coloring);
                by_field(
                    fields,
                    pose,
                    &measured.map_or_else(|| coloring.clone(), |it| it.complete(coloring)),
                    filter,
                )
            }
            (None, Some(Derived::Height)) => {
                by_height(&pose.objects, axes, coloring, Colormap::Viridis)
            }
            (None, Some(Derived::Part)) => by_part(stage, pose, filter),
            (None, Some(Derived::File)) if !stage.file_names().is_empty() => {
                by_file(stage, pose, filter)
            }
            (None, Some(Derived::Overhang)) => by_overhang(pose, coloring),
            (None, _) => {
                let own = |object: &PosedObject| {
                    let objects = shows_height(object).then_some(std::slice::from_ref(object))?;
                    by_height(objects, axes, coloring, Colormap::Elevation).0.pop()?
                };
                return Self { tints: pose.objects.iter().map(own).collect(), legend: None };
            }
        };
        let unit = match (&fields, derived) {
            (None, Some(Derived::Overhang)) => Some("degrees"),
            (None, Some(Derived::Height)) => stage.main().unit,
            _ => stage.measured_field(coloring).and(stage.main().unit),
        };
        let title =
            fields.map_or_else(|| name.to_lowercase().into(), |fields| Arc::clone(&fields[0].name));
        Self { tints, legend: Some(Legend { title, unit, scale }) }
    }

    #[inline]
    pub fn without_legend(&self) -> Self {
        Self { tints: self.tints.clone(), legend: None }
    }

    pub fn tint(&self, object: usize) -> Option<&Tint> {
        self.tints.get(object)?.as_ref()
    }
}

type Tints = (Vec<Option<Tint>>, Scale);

fn by_field(fields: &[&Field], pose: &Pose, coloring: &Coloring, filter: &PartFilter) -> Tints {
    let name = &fields[0].name;
    let index_in = |object: &PosedObject| object.content.geometry()?.fields().position(name);
    let is_quantity =
        coloring.range.is_some() || coloring.colormap.is_some() && !fields[0].is_named_as_labels();
    let scale = if is_quantity || fields.iter().any(|field| field.labels.is_empty()) {
        let values = sample(&pose.objects, |object, vertex| {
            Some(object.content.geometry()?.fields().value(index_in(object)?, vertex))
        });
        continuous(values, coloring, Colormap::Viridis)
    } else {
        let class = |it: LabelEntry| (it.label.value, it.label.to_string(), !it.part.is_hidden);
        Scale::of_classes(filter.labels(fields).into_iter().map(class))
    };
    let tint = |object: &PosedObject| match index_in(object) {
        Some(index) => Some(Tint::Field { index, scale: scale.clone() }),
        None => shows_height(object).then_some(Tint::Flat(MISSING)),
    };
    (pose.objects.iter().map(tint).collect(), scale)
}

fn by_height(objects: &[PosedObject], axes: Axes, coloring: &Coloring, usual: Colormap) -> Tints {
    let base = axes.origin.dot(DVec3::from(axes.up.vector()));
    let plane = |object: &PosedObject| {
        let up: Vec3 = object.transform.matrix3.row(1).into();
        (up, base + f64::from(object.transform.translation.y))
    };
    let heights = sample(objects, |object, vertex| {
        let (up, offset) = plane(object);
        Some(f64::from(up.dot(object.content.geometry()?.positions()[vertex])) + offset)
    });
    let scale = continuous(heights, coloring, usual);
    let tint = |object: &PosedObject| {
        let (up, offset) = plane(object);
        object.content.geometry().map(|_| Tint::Height { up, offset, scale: scale.clone() })
    };
    (objects.iter().map(tint).collect(), scale)
}

fn by_part(stage: &Stage, pose: &Pose, filter: &PartFilter) -> Tints {
    let parts = stage.parts(filter);
    let numbered = || (1..).zip(&parts);
    let scale =
        Scale::of_classes(numbered().map(|(at, it)| (at, it.name.to_string(), !it.is_hidden)));
    let numbers: FxHashMap<_, _> = numbered().map(|(number, part)| (&part.name, number)).collect();
    let tint =
        |object: &PosedObject| Some(Tint::Flat(scale.color(*numbers.get(&object.name)? as f64)));
    (pose.objects.iter().map(tint).collect(), scale)
}

fn by_file(stage: &Stage, pose: &Pose, filter: &PartFilter) -> Tints {
    let (names, parts) = (stage.file_names(), stage.parts(filter));
    let numbers: FxHashMap<_, _> = names.iter().zip(1..).collect();
    let number = |part: &PartEntry| numbers.get(part.groups.first()?).copied();
    let shown: FxHashSet<i64> =
        parts.iter().filter(|part| !part.is_hidden).filter_map(number).collect();
    let scale = Scale::of_classes(
        (1..).zip(names).map(|(at, name)| (at, name.to_string(), shown.contains(&at))),
    );
    let files: FxHashMap<_, _> = parts.iter().map(|part| (&part.name, number(part))).collect();
    let tint =
        |object: &PosedObject| Some(Tint::Flat(scale.color((*files.get(&object.name)?)? as f64)));
    (pose.objects.iter().map(tint).collect(), scale)
}

fn by_overhang(pose: &Pose, coloring: &Coloring) -> Tints {
    let scale = Scale::Continuous {
        range: coloring.range.unwrap_or([0.0, 90.0]),
        colormap: coloring.colormap.unwrap_or(Colormap::Warning),
    };
    let bounds = pose.bounds();
    let tint = |object: &PosedObject| {
        Some(Tint::Overhang(Overhang::of(object.instance()?, bounds)?, scale.clone()))
    };
    (pose.objects.iter().map(tint).collect(), scale)
}

fn shows_height(object: &PosedObject) -> bool {
    matches!(&object.content, Content::Geometry { material, .. } if material.shows_height)
}

/// Takes the finite values at some vertices of each object, in proportion to their number.
fn sample(objects: &[PosedObject], value: impl Fn(&PosedObject, usize) -> Option<f64>) -> Vec<f64> {
    let count = |object: &PosedObject| object.content.positions().len();
    let stride = objects.iter().map(count).sum::<usize>() / SAMPLE_SIZE + 1;
    let mut values = Vec::new();
    for object in objects {
        let vertices = (0..count(object).div_ceil(stride)).map(|nth| scattered(nth, count(object)));
        values.extend(
            vertices.filter_map(|vertex| value(object, vertex)).filter(|it| it.is_finite()),
        );
    }
    values
}

fn continuous(mut values: Vec<f64>, coloring: &Coloring, usual: Colormap) -> Scale {
    values.sort_unstable_by(f64::total_cmp);
    let without = |share: f64| {
        let skipped = (values.len() as f64 * share) as usize;
        Some([*values.get(skipped)?, values[values.len() - 1 - skipped]])
    };
    // Where nearly all values are equal, the few others are what there is to see.
    let automatic = without(OUTLIERS).filter(|[low, high]| low < high).or(without(0.0));
    Scale::Continuous {
        range: coloring.range.or(automatic).unwrap_or_default(),
        colormap: coloring.colormap.unwrap_or(usual),
    }
}
