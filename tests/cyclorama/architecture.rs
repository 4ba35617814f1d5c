//! The source keeps to `docs/architecture.md`.

use std::fs;
use std::path::{Path, PathBuf};

const PAGE: &str = include_str!("../../docs/architecture.md");

fn source() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("src")
}

fn quoted(text: &str) -> impl Iterator<Item = &str> {
    text.split('`').skip(1).step_by(2)
}

fn files_under(path: PathBuf) -> Vec<PathBuf> {
    match fs::read_dir(&path) {
        Ok(entries) => entries.flat_map(|entry| files_under(entry.unwrap().path())).collect(),
        Err(_) => vec![path],
    }
}

/// Lists the table's modules in its order.
fn modules() -> Vec<&'static str> {
    let table = PAGE.lines().skip_while(|line| !line.starts_with("| module"));
    let rows = table.take_while(|line| line.starts_with('|'));
    rows.flat_map(|row| quoted(row.split('|').nth(1).unwrap())).collect()
}

#[test]
fn a_module_imports_only_from_those_before_it() {
    let modules = modules();
    let mut imports = 0;
    for file in files_under(source()) {
        let name = file.strip_prefix(source()).unwrap().to_string_lossy().into_owned();
        if name.contains("test") || ["lib.rs", "main.rs"].contains(&&*name) {
            continue;
        }
        let own = name.split(['/', '\\', '.']).next().unwrap();
        let rank = modules.iter().position(|&it| it == own).expect(&name);
        let text = fs::read_to_string(&file).unwrap();
        let code = text.split("mod tests {").next().unwrap();
        for path in code.split("crate::").skip(1) {
            let used = path.split(|it: char| !it.is_alphanumeric()).next().unwrap();
            assert!(!modules[rank + 1..].contains(&used), "{name} imports {used}");
            imports += usize::from(modules.contains(&used));
        }
    }
    assert!(imports > 100, "only {imports} imports were found");
}

#[test]
fn every_path_on_the_page_exists() {
    let paths = quoted(PAGE).filter(|it| it.contains('/') && !it.contains("name"));
    for path in paths {
        let exists = ["", ".rs"].iter().any(|end| source().join(format!("{path}{end}")).exists());
        assert!(exists || source().join("..").join(path).exists(), "{path}");
    }
}
