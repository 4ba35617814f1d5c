//! `cyclorama info`: a file's measurements, for people or as JSON.

use std::io::{self, Write};
use std::path::Path;

use anyhow::{Result, ensure};
use glam::DVec3;
use ratatui::layout::Size;
use serde::Serialize;

use super::arguments::ViewFlags;
use super::{open, output};
use crate::analysis::{Extent, FlawKind, Inspection};
use crate::app::loading::Loaded;
use crate::asset::AssetKind;
use crate::camera::Viewport;
use crate::geometry::{Field, Geometry};
use crate::import::{Diagnostic, Source, TextureSize};
use crate::job::JobRunner;
use crate::number::Rounded;
use crate::text::printable;
use crate::view::{Evaluator, Thoroughness, ViewState};

/// The fields' names are the JSON keys.
#[derive(Serialize)]
struct Report {
    title: String,
    kind: &'static str,
    parts: usize,
    part_names: Vec<String>,
    triangles: usize,
    lines: usize,
    points: usize,
    splats: usize,
    cameras: usize,
    fields: Vec<FieldRange>,
    unit: Option<&'static str>,
    bounds: Option<Corners>,
    size: Option<[f64; 3]>,
    area: f64,
    volume: Option<f64>,
    watertight: bool,
    shells: usize,
    open_edges: usize,
    non_manifold_edges: usize,
    flipped_faces: usize,
    warnings: Vec<String>,
}

#[derive(Serialize)]
struct FieldRange {
    name: String,
    min: f64,
    max: f64,
}

#[derive(Serialize)]
struct Corners {
    min: [f64; 3],
    max: [f64; 3],
}

pub fn info(path: &Path, flags: &ViewFlags, is_json: bool) -> Result<()> {
    ensure!(
        !Source::find(path).is_gallery(),
        "{}: it is a folder",
        printable(&path.to_string_lossy())
    );
    let Loaded { stage, warnings } = open::load(&[path.to_owned()], flags, TextureSize::Unread)?;
    let state = flags.startup(Size::ZERO, Viewport::DEFAULT_CELL_ASPECT).state;
    let evaluator = Evaluator::new(stage, JobRunner::default());
    let inspection = evaluator.measure(&state, Thoroughness::Inspection).inspection;
    let inspection = inspection.expect("a job that runs inline has ended");
    let report = Report::new(&evaluator, &state, &inspection, &warnings);
    output::write(|out| {
        if is_json {
            serde_json::to_writer_pretty(&mut *out, &report)?;
            writeln!(out)
        } else {
            report.describe(out)
        }
    })
}

impl Report {
    fn new(
        evaluator: &Evaluator,
        state: &ViewState,
        inspection: &Inspection,
        warnings: &[Diagnostic],
    ) -> Self {
        let stage = evaluator.stage();
        let shown = stage.parts(&state.parts).into_iter().filter(|part| !part.is_hidden);
        let part_names: Vec<String> = shown.map(|part| part.name.to_string()).collect();
        let in_file = |point| (shortest(point) + stage.origin).map(without_noise).to_array();
        let corners = |Extent { min, max }| Corners { min: in_file(min), max: in_file(max) };
        Self {
            title: printable(&stage.main().title),
            kind: match stage.main().kind {
                AssetKind::Model => "model",
                AssetKind::World => "scene",
                AssetKind::Panorama => "panorama",
            },
            parts: part_names.len(),
            part_names,
            triangles: (evaluator.pose(state).objects.iter())
                .filter_map(|object| object.content.geometry())
                .map(|geometry| geometry.as_modelled().triangles().len())
                .sum(),
            lines: evaluator.pose(state).segment_count(),
            points: inspection.points,
            splats: (evaluator.pose(state).instances())
                .filter(|it| matches!(**it.geometry, Geometry::Splats(_)))
                .map(|it| it.geometry.primitive_count())
                .sum(),
            cameras: stage.viewpoint_count(),
            fields: stage.fields().iter().map(|fields| FieldRange::of(fields)).collect(),
            unit: stage.main().unit,
            bounds: inspection.extent.map(corners),
            size: inspection.extent.map(|Extent { min, max }| shortest(max - min).to_array()),
            area: inspection.area,
            volume: inspection.volume,
            watertight: inspection.is_watertight,
            shells: inspection.shells,
            open_edges: inspection.flaws.count(FlawKind::Open),
            non_manifold_edges: inspection.flaws.count(FlawKind::NonManifold),
            flipped_faces: inspection.flaws.count(FlawKind::Flipped),
            warnings: warnings.iter().map(Diagnostic::to_string).collect(),
        }
    }

    /// Leaves out what does not apply. The warnings have gone to standard error.
    fn describe(&self, out: &mut dyn Write) -> io::Result<()> {
        let counts = |counts: &[(&'static str, usize)]| {
            let stated = counts.iter().filter(|(_, count)| *count > 0);
            stated.map(|(label, count)| (*label, count.to_string())).collect::<Vec<_>>()
        };
        let mut rows = vec![("kind", self.kind.to_owned())];
        rows.extend(counts(&[
            ("parts", self.parts),
            ("triangles", self.triangles),
            ("lines", self.lines),
            ("points", self.points - self.splats),
            ("splats", self.splats),
            ("cameras", self.cameras),
        ]));
        if let (Some(Corners { min, max }), Some(size)) = (&self.bounds, self.size) {
            let longest = DVec3::from(size).max_element();
            let list = |values: [f64; 3], gap| values.map(|it| rounded(it, longest)).join(gap);
            rows.extend([
                ("size", list(size, " x ")),
                ("min", list(*min, ", ")),
                ("max", list(*max, ", ")),
            ]);
        }
        if self.triangles > 0 {
            rows.push(("area", rounded(self.area, self.area)));
            rows.extend(self.volume.map(|volume| ("volume", rounded(volume, volume))));
            rows.push(("watertight", if self.watertight { "yes" } else { "no" }.into()));
            rows.extend(counts(&[
                ("shells", self.shells),
                ("open edges", self.open_edges),
                ("non-manifold edges", self.non_manifold_edges),
                ("flipped faces", self.flipped_faces),
            ]));
        }
        for (index, FieldRange { name, min, max }) in self.fields.iter().enumerate() {
            let [min, max] =
                [*min, *max].map(|end| rounded(end, if min < max { max - min } else { end.abs() }));
            rows.push((if index == 0 { "fields" } else { "" }, format!("{name}: {min} to {max}")));
        }
        // The width is the same whichever rows there are, so that a diff of two reports shows only
        // what changed.
        let width = "non-manifold edges".len();
        writeln!(out, "{}", self.title)?;
        for (label, value) in &rows {
            writeln!(out, "  {label:width$}  {value}")?;
        }
        Ok(())
    }
}

impl FieldRange {
    fn of(fields: &[&Field]) -> Self {
        let ends = || fields.iter().flat_map(|field| field.range);
        let [min, max] =
            [ends().fold(f64::MAX, f64::min), ends().fold(f64::MIN, f64::max)].map(|end| {
                let is_single = f64::from(end as f32) == end && end.fract() != 0.0;
                if is_single { shortest(DVec3::splat(end)).x } else { end }
            });
        Self { name: fields[0].name.to_string(), min, max }
    }
}

/// Returns the shortest decimals that give the same `f32`, or a file's 0.1 would come back as
/// 0.10000000149.
fn shortest(point: DVec3) -> DVec3 {
    point.map(|value| (value as f32).to_string().parse().unwrap_or(value))
}

/// Rounds to the 15 digits that a sum of two `f64` keeps.
fn without_noise(value: f64) -> f64 {
    format!("{value:.14e}").parse().unwrap_or(value)
}

fn rounded(value: f64, scale: f64) -> String {
    Rounded::new(value, scale, 6).to_string()
}
