//! `cyclorama info`: reports on each file, and sums up its checks in the exit status.

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Result, ensure};
use ratatui::layout::Size;

use super::arguments::{ViewFlags, refuse};
use super::checks::Checks;
use super::report::Report;
use super::{open, output};
use crate::app::loading::{Loaded, Loader};
use crate::camera::Viewport;
use crate::import::{Source, TextureSize, distinct_names};
use crate::text::printable;

/// The exit status where every file was read, and a check failed.
const CHECK_FAILED: u8 = 3;

pub fn info(paths: &[PathBuf], flags: &ViewFlags, checks: &Checks, is_json: bool) -> ExitCode {
    if checks.max_distance.is_some() && flags.against.is_none() {
        refuse("--max-distance needs a reference; add --against PATH");
    }
    let loader = match open::loader(paths, flags, TextureSize::Unread) {
        Ok(loader) => loader,
        Err(error) => {
            output::report_error(&error);
            return ExitCode::FAILURE;
        }
    };
    let subjects = paths.chunks(if flags.together { paths.len() } else { 1 });
    let is_one = subjects.len() == 1;
    let names = distinct_names(&paths.iter().map(PathBuf::as_path).collect::<Vec<_>>());
    let (mut has_error, mut has_failure, mut gap) = (false, false, "");
    for (paths, name) in subjects.zip(&names) {
        let result = measure(paths, flags, loader.clone(), checks).and_then(|report| {
            output::write(|out| match (is_json, is_one) {
                (true, true) => writeln!(out, "{}", serde_json::to_string_pretty(&report)?),
                (true, false) => writeln!(out, "{}", serde_json::to_string(&report)?),
                (false, _) => {
                    writeln!(out, "{gap}{}", if is_one { &report.title } else { name })?;
                    report.describe(out)
                }
            })?;
            Ok(report)
        });
        match result {
            Ok(report) => {
                gap = "\n";
                for failure in &report.failed_checks {
                    has_failure = true;
                    output::report(
                        "check failed: ",
                        format_args!("{}: {failure}", printable(&report.path)),
                    );
                }
            }
            Err(error) => {
                has_error = true;
                output::report_error(&error);
            }
        }
    }
    match (has_error, has_failure) {
        (true, _) => ExitCode::FAILURE,
        (false, true) => CHECK_FAILED.into(),
        (false, false) => ExitCode::SUCCESS,
    }
}

fn measure(
    paths: &[PathBuf],
    flags: &ViewFlags,
    loader: Loader,
    checks: &Checks,
) -> Result<Report> {
    let path = paths[0].to_string_lossy();
    ensure!(
        flags.together || !Source::find(&paths[0]).is_gallery(),
        "{}: it is a folder; name its files, or add --together",
        printable(&path)
    );
    let Loaded { stage, warnings } = open::load(paths, flags, loader)?;
    let state = flags.startup(Size::ZERO, Viewport::DEFAULT_CELL_ASPECT).state;
    let mut report = Report::new(path.into(), stage, &state, checks.min_wall.is_some(), &warnings);
    report.failed_checks = checks.failures(&report);
    Ok(report)
}
