//! Measures how far the files on a stage lie from their reference.

use std::sync::Arc;

use super::measured_field::percentile;
use super::together::is_reference;
use super::{MeasuredField, Pose, REFERENCE, Stage, ViewState};
use crate::analysis::{
    Deviation, DistanceTarget, InsideTest, Inspection, PlacedGeometry, probe_each,
};
use crate::color::Colormap;
use crate::job::{Cancellation, Cancelled};

/// The name of the field that holds the distance from the reference.
pub const DISTANCE: &str = "distance";

/// The files of a comparison, and their reference.
pub struct Comparison {
    pub deviation: Deviation,
    file: DistanceTarget,
    reference: DistanceTarget,
}

impl Stage {
    /// Compares the parts that `state` shows. There is no result where either side has no geometry.
    pub fn compare(
        &self,
        state: &ViewState,
        cancellation: &Cancellation,
    ) -> Result<Option<Comparison>, Cancelled> {
        let [file, reference] = self.sides(state);
        let (Some(file), Some(reference)) =
            rayon::join(|| DistanceTarget::of(&file), || DistanceTarget::of(&reference))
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
            sides[usize::from(is_reference(object))].push(part);
        }
        sides
    }
}
