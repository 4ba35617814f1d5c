//! Names files for a list, and orders them.

use std::path::{Path, PathBuf};

use rustc_hash::FxHashMap;

use crate::text::printable;

/// Names each path by as much of its end as tells it from the others.
pub fn distinct_names(paths: &[&Path]) -> Vec<String> {
    let ending = |path: &Path, length: usize| -> PathBuf {
        path.components().skip(path.components().count().saturating_sub(length)).collect()
    };
    let mut names: Vec<PathBuf> = paths.iter().map(|path| ending(path, 1)).collect();
    for length in 2..=paths.iter().map(|path| path.components().count()).max().unwrap_or(0) {
        // A path that is given twice needs no more than if it were given once.
        let mut owners = FxHashMap::<PathBuf, Option<&Path>>::default();
        for (name, &path) in names.iter().zip(paths) {
            owners.entry(name.clone()).or_insert(Some(path)).take_if(|owner| *owner != path);
        }
        if owners.values().all(Option::is_some) {
            break;
        }
        for (name, path) in names.iter_mut().zip(paths).filter(|(name, _)| owners[*name].is_none())
        {
            *name = ending(path, length);
        }
    }
    names.iter().map(|name| printable(&name.to_string_lossy())).collect()
}

/// Makes a key for natural sort order: case is ignored, and each number is prefixed with its length
/// so that numbers sort by value.
pub fn natural_key(name: &str) -> Vec<u8> {
    let mut key = Vec::new();
    let name = name.to_lowercase();
    for run in name.as_bytes().chunk_by(|a, b| a.is_ascii_digit() == b.is_ascii_digit()) {
        let zeros = run.iter().take_while(|&&byte| byte == b'0').count();
        if run[0].is_ascii_digit() {
            key.extend([b'0', (run.len() - zeros) as u8]);
        }
        key.extend(&run[zeros..]);
    }
    key
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_has_as_much_of_its_path_as_tells_it_from_the_others() {
        let paths = [
            "runs/a/7000/cloud.ply",
            "runs/b/7000/cloud.ply",
            "runs/b/30000/cloud.ply",
            "/data/truth.ply",
            "/data/truth.ply",
        ];
        assert_eq!(
            distinct_names(&paths.map(Path::new)),
            ["a/7000/cloud.ply", "b/7000/cloud.ply", "30000/cloud.ply", "truth.ply", "truth.ply"]
        );
    }
}
