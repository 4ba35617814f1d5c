//! Running the program in a scratch folder with an empty environment.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};

use serde_json::Value;
use tempfile::TempDir;

pub const PROGRAM: &str = env!("CARGO_BIN_EXE_cyclorama");

/// Two parts without symmetry: a closed tetrahedron, and one triangle beside it.
pub const MODEL: &str = "\
o solid\nv 0 0 0\nv 3 0 0\nv 0 4 0\nv 0 0 6\nf 1 3 2\nf 1 2 4\nf 1 4 3\nf 2 3 4
o sheet\nv 4 0 0\nv 6 0 1\nv 4 2 3\nf 5 6 7\n";

pub fn frozen(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/release-1").join(name)
}

pub struct Folder(pub TempDir);

impl Folder {
    /// Holds `model.obj`, `art.txt`, and `warns.obj`, whose material file is missing.
    pub fn new() -> Self {
        let folder = Self(tempfile::tempdir().unwrap());
        folder.write("model.obj", MODEL);
        folder.write("warns.obj", format!("mtllib absent.mtl\n{MODEL}"));
        folder.write("art.txt", fs::read(frozen("scenes/art/harbour.txt")).unwrap());
        folder
    }

    pub fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        fs::write(self.0.path().join(name), bytes).unwrap();
    }

    pub fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.0.path().join(name)).unwrap()
    }

    /// `arguments` are split at spaces.
    pub fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(PROGRAM);
        command.args(arguments.split_whitespace()).current_dir(self.0.path()).env_clear();
        command
    }

    pub fn run(&self, arguments: &str) -> Output {
        self.command(arguments).output().unwrap()
    }

    pub fn text(&self, arguments: &str) -> String {
        stdout(&mut self.command(arguments))
    }

    pub fn info(&self, arguments: &str) -> Value {
        serde_json::from_str(&self.text(&format!("info --json {arguments}"))).unwrap()
    }
}

/// Runs a command that must succeed.
pub fn stdout(command: &mut Command) -> String {
    let output = command.output().unwrap();
    assert!(output.status.success(), "{command:?}: {}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

/// The colour depth that ANSI text needs, by its name in `--colors`.
pub fn color_depth(ansi: &str) -> &'static str {
    let mut depth = "none";
    for escape in ansi.split("\x1b[").skip(1) {
        let Some((parameters, _)) = escape.split_once('m') else { continue };
        let codes: Vec<u32> = parameters.split(';').filter_map(|code| code.parse().ok()).collect();
        for (index, code) in codes.iter().enumerate() {
            match (code, codes.get(index + 1)) {
                (38 | 48, Some(2)) => return "true",
                (38 | 48, Some(5)) => return "256",
                (30..=37 | 40..=47 | 90..=97 | 100..=107, _) => depth = "16",
                _ => {}
            }
        }
    }
    depth
}

/// Checks that `found` has all of `expected`. Objects may have more keys, and a float may differ
/// in its last digits. An integer must stay an integer.
#[track_caller]
pub fn assert_includes(found: &Value, expected: &Value, path: &str) {
    match expected {
        Value::Object(keys) => {
            for (key, value) in keys {
                let path = format!("{path}.{key}");
                assert!(found.get(key).is_some(), "{path} is missing from {found}");
                assert_includes(&found[key], value, &path);
            }
        }
        Value::Array(items) => {
            assert_eq!(found.as_array().map(Vec::len), Some(items.len()), "{path} is {found}");
            for (index, item) in items.iter().enumerate() {
                assert_includes(&found[index], item, &format!("{path}[{index}]"));
            }
        }
        Value::Number(number) if number.is_f64() => {
            let number = number.as_f64().unwrap();
            let tolerance = 1e-4 * number.abs().max(1.0);
            let is_near = found.as_f64().is_some_and(|found| (found - number).abs() < tolerance);
            assert!(is_near, "{path} is {found}, not {number}");
        }
        _ => assert_eq!(found, expected, "{path}"),
    }
}
