//! Times `info --against` on meshes, and on clouds beside SciPy's k-d tree.

use std::path::Path;
use std::process::Command;
use std::time::Instant;

use anyhow::{Result, ensure};

/// Prints a row for each pair that `distances.py` writes.
pub fn compare(program: &str) -> Result<()> {
    let folder = tempfile::tempdir()?;
    let script = Path::new(env!("CARGO_MANIFEST_DIR")).join("benches/peers/distances.py");
    let python = |arguments: &[&str]| {
        run(Command::new("python3").arg(&script).args(arguments).current_dir(&folder))
    };
    println!(
        "| a million against a million | seconds | SciPy | hausdorff | SciPy |\n|---|--:|--:|--:|--:|"
    );
    for line in python(&["write"])?.0.lines() {
        let [name, file, reference] = line.split('\t').collect::<Vec<_>>()[..] else { continue };
        let (report, seconds) = run(Command::new(program)
            .args(["info", "--json", file, "--against", reference])
            .current_dir(&folder))?;
        let hausdorff =
            &serde_json::from_str::<serde_json::Value>(&report)?["distance"]["hausdorff"];
        let peer = if file.ends_with(".npy") {
            python(&["measure", file, reference])?.0
        } else {
            String::new()
        };
        let (peer_seconds, peer_hausdorff) = peer.trim().split_once(' ').unwrap_or_default();
        println!("| {name} | {seconds:.2} | {peer_seconds} | {hausdorff} | {peer_hausdorff} |");
    }
    Ok(())
}

/// Returns what the command prints, and the seconds that it takes.
fn run(command: &mut Command) -> Result<(String, f64)> {
    let start = Instant::now();
    let output = command.output()?;
    ensure!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    Ok((String::from_utf8(output.stdout)?, start.elapsed().as_secs_f64()))
}
