//! Fields that are measured on a stage's geometry: the distance from a reference, and thickness.

use std::sync::Arc;

use glam::Vec3;

use super::coloring::Derived;
use super::{Coloring, Pose, REFERENCE, Stage, ViewState};
use crate::analysis::{
    Deviation, InsideTest, Inspection, PlacedGeometry, Shape, Spot, Thickness, peaks, probe_each,
};
use crate::asset::Content;
use crate::color::Colormap;
use crate::geometry::{Field, Geometry, SharedGeometry, Values};
use crate::job::{Cancellation, Cancelled};

/// The name of the field that holds the distance from the reference.
pub const DISTANCE: &str = "distance";

/// Faces are split until this many of their edges span the model, so that colour can vary within one.
const EDGES_ACROSS: f32 = 180.0;

/// Splitting adds at most about this many triangles.
const MAX_SPLITS: usize = 400_000;

#[derive(Debug)]
pub struct MeasuredField {
    pub name: &'static str,
    /// The places most worth a look, the first one most.
    pub spots: Vec<Spot>,
    /// The figures that sum it up, each with its name.
    pub summary: Vec<(&'static str, f64)>,
    range: [f64; 2],
    colormap: Colormap,
}

impl MeasuredField {
    /// Fills in what the user has left open.
    pub(super) fn complete(&self, coloring: &Coloring) -> Coloring {
        Coloring {
            by: coloring.by.clone(),
            range: coloring.range.or(Some(self.range)),
            colormap: coloring.colormap.or(Some(self.colormap)),
        }
    }
}

/// The files of a comparison, and their reference.
pub struct Comparison {
    pub deviation: Deviation,
    file: Shape,
    reference: Shape,
}

impl Stage {
    pub fn measured_fields(&self) -> impl Iterator<Item = &MeasuredField> {
        self.measured_fields.iter().map(|field| &**field)
    }

    /// Returns the measured field that `coloring` shows.
    pub fn measured_field(&self, coloring: &Coloring) -> Option<&MeasuredField> {
        self.measured_fields().find(|field| coloring.is_by(field.name))
    }

    /// Tests whether `coloring` shows a thickness that has yet to be measured.
    pub fn lacks_thickness_for(&self, coloring: &Coloring) -> bool {
        let name = Derived::Thickness.name();
        coloring.is_by(name)
            && self.measured_field(coloring).is_none()
            && !self.fields().iter().any(|fields| fields[0].is_called(name))
    }

    /// Compares the parts that `state` shows. There is no result where either side has no geometry.
    pub fn compare(
        &self,
        state: &ViewState,
        cancellation: &Cancellation,
    ) -> Result<Option<Comparison>, Cancelled> {
        let [file, reference] = self.sides(state);
        let (Some(file), Some(reference)) =
            rayon::join(|| Shape::of(&file), || Shape::of(&reference))
        else {
            return Ok(None);
        };
        Ok(Some(Comparison {
            deviation: Deviation::between(&file, &reference, cancellation)?,
            file,
            reference,
        }))
    }

    /// Adds the distance from the reference, which is negative inside a closed one.
    pub fn with_distances(mut self, cancellation: &Cancellation) -> Result<Self, Cancelled> {
        let state = &ViewState::default();
        let Some(Comparison { deviation, file, reference }) = self.compare(state, cancellation)?
        else {
            return Ok(self);
        };
        let [_, parts] = self.sides(state);
        let inspect = || Inspection::of(&parts, self.main().axes.up, cancellation);
        let inspection = reference.has_triangles().then(inspect).transpose()?;
        let inside_test = inspection.as_ref().and_then(InsideTest::of);
        let mut sizes = self.add_field(DISTANCE, |part, sampled| {
            probe_each(sampled.positions(), &reference, cancellation, |&point, probe| {
                let point = part.place(point).as_vec3();
                match inside_test {
                    Some(test) => probe.signed(point, test),
                    None => probe.estimate(point),
                }
            })
        })?;
        // A scan has stray points, whereas the largest change to a mesh is the one to see.
        let usual =
            if file.has_triangles() { deviation.forward.max } else { percentile(&mut sizes, 0.99) };
        let end = f64::from(usual.max(reference.noise() * 10.0));
        let (range, colormap) = match inside_test {
            Some(_) => ([-end, end], Colormap::Coolwarm),
            None => ([0.0, end], Colormap::Viridis),
        };
        let spots = deviation.spots(file.bounds.size().length());
        let summary = vec![
            ("mean", deviation.forward.mean),
            ("max", deviation.forward.max.into()),
            ("back max", deviation.back.max.into()),
        ];
        self.measured_fields.push(Arc::new(MeasuredField {
            name: DISTANCE,
            spots,
            summary,
            range,
            colormap,
        }));
        Ok(self)
    }

    /// Adds the thickness of the wall behind each point of a surface.
    pub fn with_thickness(mut self, cancellation: &Cancellation) -> Result<Self, Cancelled> {
        let name = Derived::Thickness.name();
        let (mut walls, mut wedges) = (Vec::new(), Vec::new());
        let diagonal = Pose::at_rest(&self, &ViewState::default()).bounds().size().length();
        let mut sizes = self.add_field(name, |part, sampled| {
            let Some(mesh) = sampled.as_mesh() else { return Ok(Vec::new()) };
            let thickness = Thickness::of(part, mesh, cancellation)?;
            walls.extend(thickness.walls);
            wedges.extend(thickness.wedges);
            Ok(thickness.at_vertices)
        })?;
        let samples = if walls.is_empty() { wedges } else { walls };
        let spots = peaks(samples.into_iter(), diagonal, |spot| -spot.value);
        let thinnest = spots.first().map(|spot| spot.value);
        let thick =
            percentile(&mut sizes, 0.9).min((4.0 * thinnest.unwrap_or(0.0)).max(diagonal / 40.0));
        let summary = thinnest.map(|it| ("thinnest", it.into())).into_iter().collect();
        let (range, colormap) = ([thick.into(), 0.0], Colormap::Coolwarm);
        self.measured_fields.push(Arc::new(MeasuredField {
            name,
            spots,
            summary,
            range,
            colormap,
        }));
        Ok(self)
    }

    /// Returns the stage without the parts that `state` hides.
    pub fn of_shown_parts(&self, state: &ViewState) -> Self {
        let mut stage = self.clone();
        stage.edit_assets(|asset| {
            asset.deformations.clear();
            asset.objects.retain(|object| state.parts.shows_object(object));
        });
        stage
    }

    /// Returns the geometry that `state` shows of the files, and of the reference if that were shown.
    fn sides(&self, state: &ViewState) -> [Vec<PlacedGeometry>; 2] {
        let mut state = state.clone();
        Arc::make_mut(&mut state.parts).hidden.remove(REFERENCE);
        let mut sides = [Vec::new(), Vec::new()];
        let objects = self
            .objects()
            .filter(|it| it.content.geometry().is_some() && state.parts.shows_object(it));
        for (object, part) in
            objects.zip(Pose::at_rest(self, &state).in_file_axes(self, &state).geometry)
        {
            sides[usize::from(is_reference(&object.groups))].push(part);
        }
        sides
    }

    /// Gives all geometry but the reference's a field, and returns the sizes of its values.
    ///
    /// `measure` takes a part and a finer copy of it, and returns a value for each vertex of the copy.
    fn add_field(
        &mut self,
        name: &str,
        mut measure: impl FnMut(&PlacedGeometry, &Geometry) -> Result<Vec<f32>, Cancelled>,
    ) -> Result<Vec<f32>, Cancelled> {
        let state = &ViewState::default();
        let pose = Pose::at_rest(self, state);
        let parts = pose.in_file_axes(self, state).geometry;
        let (edge, budget) =
            (pose.bounds().size().length() / EDGES_ACROSS, MAX_SPLITS / parts.len().max(1));
        let objects = self.objects().filter(|object| object.content.geometry().is_some());
        let (mut replacements, mut sizes) = (Vec::new(), Vec::new());
        for ((object, instance), part) in objects.zip(pose.instances()).zip(&parts) {
            if is_reference(&object.groups) {
                replacements.push(instance.geometry.clone());
                continue;
            }
            let mut sampled = match instance.geometry.as_mesh() {
                Some(mesh) => Geometry::Mesh(mesh.subdivided(edge / instance.scale(), budget)),
                None => Geometry::clone(instance.geometry),
            };
            let values = measure(part, &sampled)?;
            sizes.extend(values.iter().map(|value| value.abs()).filter(|size| size.is_finite()));
            if let Some(field) = Field::quantity(name, Values::F32(values)) {
                sampled.fields_mut().insert(field);
            }
            replacements.push(SharedGeometry::from(sampled).drawn_for(&part.geometry));
        }
        let mut replacements = replacements.into_iter();
        self.edit_assets(|asset| {
            // The values hold for one shape only.
            asset.deformations.clear();
            for object in &mut asset.objects {
                if let Content::Geometry { geometry, .. } = &mut object.content
                    && let Some(replacement) = replacements.next()
                {
                    *geometry = replacement;
                }
            }
        });
        Ok(sizes)
    }

    /// Returns where a spot lies in the world.
    pub fn place_of(&self, spot: Spot, state: &ViewState) -> Vec3 {
        self.axes(state).to_world(self.origin + spot.point.as_dvec3())
    }
}

fn is_reference(groups: &[Arc<str>]) -> bool {
    groups.get(1).is_some_and(|group| **group == *REFERENCE)
}

fn percentile(values: &mut [f32], share: f32) -> f32 {
    let Some(last) = values.len().checked_sub(1) else { return 0.0 };
    *values.select_nth_unstable_by((last as f32 * share) as usize, f32::total_cmp).1
}
