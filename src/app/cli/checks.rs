//! The checks that make `info` fail by its exit status.

use clap::{Args, ValueEnum};

use super::report::Report;
use super::values::number;
use crate::number::Rounded;

#[derive(Clone, Debug, Args)]
pub struct Checks {
    /// Exit with status 3 unless the model is this
    #[arg(long, value_name = "WHAT")]
    require: Option<Requirement>,
    /// Exit with status 3 if the model and that of --against lie farther apart anywhere
    #[arg(long, value_name = "D", value_parser = number(0.0..=1e15))]
    pub max_distance: Option<f32>,
    /// Find the thinnest wall, and exit with status 3 if it is thinner than this
    #[arg(long, value_name = "D", value_parser = number(0.0..=1e15))]
    pub min_wall: Option<f32>,
}

#[derive(Clone, Copy, Debug, PartialEq, ValueEnum)]
enum Requirement {
    Watertight,
}

impl Checks {
    /// Says what is wrong, for each check that fails.
    pub fn failures(&self, report: &Report) -> Vec<String> {
        let shown = |length: f64| Rounded::to_digits(length, 5);
        let mut failures = Vec::new();
        if self.require == Some(Requirement::Watertight) && !report.watertight {
            failures.push("it is not watertight".into());
        }
        if let Some(limit) = self.max_distance {
            failures.extend(match &report.distance {
                Some(distance) => (distance.hausdorff as f32 > limit).then(|| {
                    format!(
                        "it lies up to {} from the reference, which is more than {limit}",
                        shown(distance.hausdorff)
                    )
                }),
                None => Some("there is nothing to compare".into()),
            });
        }
        if let Some(limit) = self.min_wall {
            failures.extend(match &report.thinnest {
                Some(wall) => ((wall.thickness as f32) < limit).then(|| {
                    format!("a wall is {} thick, which is less than {limit}", shown(wall.thickness))
                }),
                None => Some("it has no wall to measure".into()),
            });
        }
        failures
    }
}
