//! What `info` says of one file, as text and as JSON.

use std::io::{self, Write};

use glam::DVec3;
use serde::Serialize;

use crate::analysis::{Extent, FlawKind, FlawRegion, Spot};
use crate::asset::AssetKind;
use crate::geometry::{Field, Geometry};
use crate::import::Diagnostic;
use crate::job::{Cancellation, JobRunner};
use crate::number::Rounded;
use crate::text::printable;
use crate::view::{Comparison, Evaluator, Stage, Thoroughness, ViewState};

/// The fields' names are the JSON keys.
#[derive(Serialize)]
pub struct Report {
    pub path: String,
    pub title: String,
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
    pub watertight: bool,
    shells: usize,
    open_edges: usize,
    non_manifold_edges: usize,
    flipped_faces: usize,
    flaws: Vec<Flaw>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub distance: Option<Distance>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub thinnest: Option<Wall>,
    #[serde(skip_serializing_if = "Option::is_none")]
    toolpath: Option<ToolpathCounts>,
    pub failed_checks: Vec<String>,
    warnings: Vec<String>,
}

/// JSON gives the places of this many flaws, and the text those of the first few.
const MAX_FLAWS: usize = 100;
const MAX_FLAWS_IN_TEXT: usize = 5;

#[derive(Serialize)]
struct Flaw {
    kind: &'static str,
    position: [f64; 3],
}

#[derive(Serialize)]
pub struct Distance {
    mean: f64,
    max: f64,
    back_mean: f64,
    back_max: f64,
    pub hausdorff: f64,
    chamfer: f64,
    /// Where the two lie farthest apart.
    position: Option<[f64; 3]>,
}

#[derive(Serialize)]
pub struct Wall {
    pub thickness: f64,
    position: [f64; 3],
}

#[derive(Serialize)]
struct ToolpathCounts {
    moves: usize,
    layers: usize,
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

impl Report {
    pub fn new(
        path: String,
        stage: Stage,
        state: &ViewState,
        measures_walls: bool,
        warnings: &[Diagnostic],
    ) -> Self {
        let never = &Cancellation::default();
        let evaluator = Evaluator::new(stage, JobRunner::default());
        let stage = evaluator.stage();
        let (inspection, comparison) = rayon::join(
            || evaluator.measure(state, Thoroughness::Inspection).inspection,
            || stage.has_reference().then(|| stage.compare(state, never).ok()?).flatten(),
        );
        let inspection = inspection.expect("a job that runs inline has ended");
        let walls = measures_walls
            .then(|| stage.of_shown_parts(state).with_thickness(never).ok())
            .flatten();
        let thinnest =
            walls.and_then(|walls| walls.measured_fields().last()?.spots.first().copied());
        let shown = stage.parts(&state.parts).into_iter().filter(|part| !part.is_hidden);
        let part_names: Vec<String> = shown.map(|part| part.name.to_string()).collect();
        let in_file = |point| (shortest(point) + stage.origin).map(without_noise).to_array();
        let corners = |Extent { min, max }| Corners { min: in_file(min), max: in_file(max) };
        let place = |spot: Spot| in_file(spot.point.as_dvec3());
        let flaw = |region: &FlawRegion| Flaw {
            kind: region.kind.name(),
            position: in_file(stage.axes(state).to_file(region.bounds.centre()) - stage.origin),
        };
        let distance = |Comparison { deviation, .. }: Comparison| {
            let (forward, back) = (&deviation.forward, &deviation.back);
            let [mean, max, back_mean, back_max] =
                [forward.mean, forward.max.into(), back.mean, back.max.into()]
                    .map(|it| Rounded::to_digits(it, 6).value());
            let position =
                if max >= back_max { forward } else { back }.spots.first().copied().map(place);
            Distance {
                mean,
                max,
                back_mean,
                back_max,
                hausdorff: max.max(back_max),
                chamfer: without_noise(mean + back_mean),
                position,
            }
        };
        Self {
            path,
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
            points: if stage.assets().all(|it| it.toolpath.is_some()) {
                0
            } else {
                inspection.points
            },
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
            flaws: inspection.flaws.regions.iter().take(MAX_FLAWS).map(flaw).collect(),
            distance: comparison.map(distance),
            thinnest: thinnest.map(|spot| Wall {
                thickness: Rounded::to_digits(spot.value.into(), 5).value(),
                position: place(spot),
            }),
            toolpath: stage
                .toolpath()
                .map(|it| ToolpathCounts { moves: it.moves, layers: it.layers.len() }),
            failed_checks: Vec::new(),
            warnings: warnings.iter().map(Diagnostic::to_string).collect(),
        }
    }

    /// Leaves out what does not apply. The warnings have gone to standard error.
    pub fn describe(&self, out: &mut dyn Write) -> io::Result<()> {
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
        if let Some(ToolpathCounts { moves, layers }) = self.toolpath {
            rows.extend(counts(&[("moves", moves), ("layers", layers)]));
        }
        let longest = self.size.map_or(1.0, |size| DVec3::from(size).max_element());
        let list = |values: [f64; 3], gap| values.map(|it| rounded(it, longest)).join(gap);
        let unit =
            |power: &str| self.unit.map(|unit| format!(" {unit}{power}")).unwrap_or_default();
        if let (Some(Corners { min, max }), Some(size)) = (&self.bounds, self.size) {
            rows.extend([
                ("size", list(size, " x ") + &unit("")),
                ("min", list(*min, ", ")),
                ("max", list(*max, ", ")),
            ]);
        }
        if self.triangles > 0 {
            rows.push(("area", rounded(self.area, self.area) + &unit("^2")));
            rows.extend(
                self.volume.map(|volume| ("volume", rounded(volume, volume) + &unit("^3"))),
            );
            rows.push(("watertight", if self.watertight { "yes" } else { "no" }.into()));
            rows.extend(counts(&[
                ("shells", self.shells),
                ("open edges", self.open_edges),
                ("non-manifold edges", self.non_manifold_edges),
                ("flipped faces", self.flipped_faces),
            ]));
        }
        for (index, Flaw { kind, position }) in
            self.flaws.iter().take(MAX_FLAWS_IN_TEXT).enumerate()
        {
            rows.push((
                if index == 0 { "flaws" } else { "" },
                format!("{kind} at {}", list(*position, ", ")),
            ));
        }
        rows.extend(
            (self.flaws.len() > MAX_FLAWS_IN_TEXT)
                .then(|| ("", "and more, which --json lists".into())),
        );
        let length = |length: f64| rounded(length, longest / 10.0) + &unit("");
        if let Some(Wall { thickness, position }) = self.thinnest {
            rows.push((
                "thinnest wall",
                format!("{} at {}", length(thickness), list(position, ", ")),
            ));
        }
        if let Some(Distance { mean, max, back_mean, back_max, hausdorff, chamfer, position }) =
            self.distance
        {
            let place = position.map(|it| format!(" at {}", list(it, ", "))).unwrap_or_default();
            rows.extend([
                ("to the reference", format!("mean {}, max {}", length(mean), length(max))),
                (
                    "from the reference",
                    format!("mean {}, max {}", length(back_mean), length(back_max)),
                ),
                ("hausdorff", length(hausdorff) + &place),
                ("chamfer", length(chamfer)),
            ]);
        }
        for (index, FieldRange { name, min, max }) in self.fields.iter().enumerate() {
            let [min, max] =
                [*min, *max].map(|end| rounded(end, if min < max { max - min } else { end.abs() }));
            rows.push((if index == 0 { "fields" } else { "" }, format!("{name}: {min} to {max}")));
        }
        // The width is the same whichever rows there are, so that a diff of two reports shows only
        // what changed.
        let width = "non-manifold edges".len();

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
