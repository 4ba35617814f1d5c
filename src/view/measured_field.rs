//! Fields that are measured on a stage's geometry, such as the thickness of its walls.

use std::sync::Arc;

use glam::Vec3;

use super::coloring::Derived;
use super::together::is_reference;
use super::{Coloring, Pose, Stage, ViewState};
use crate::analysis::{PlacedGeometry, Spot, Thickness, peaks};
use crate::asset::Content;
use crate::color::Colormap;
use crate::geometry::{Field, Geometry, SharedGeometry, Values};
use crate::job::{Cancellation, Cancelled};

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
    pub range: [f64; 2],
    pub(super) colormap: Colormap,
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

    /// Gives all geometry but the reference's a field, and returns the sizes of its values.
    ///
    /// `measure` takes a part and a finer copy of it, and returns a value for each vertex of the copy.
    pub(super) fn add_field(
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
            if is_reference(object) {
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

pub(super) fn percentile(values: &mut [f32], share: f32) -> f32 {
    let Some(last) = values.len().checked_sub(1) else { return 0.0 };
    *values.select_nth_unstable_by((last as f32 * share) as usize, f32::total_cmp).1
}
