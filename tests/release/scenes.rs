//! The frozen scene files open whole and without warnings.

use std::fs;
use std::path::Path;

use cyclorama::Scene;
use serde_json::json;

use crate::support::{Folder, assert_includes, frozen};

/// What `info` says of a file. Shells are counted, not triangles, so that a sphere may become finer.
struct Expected {
    file: &'static str,
    title: &'static str,
    parts: &'static [&'static str],
    shells: usize,
    size: Option<[f64; 3]>,
}

const fn without_meshes(file: &'static str, title: &'static str) -> Expected {
    Expected { file, title, parts: &[], shells: 0, size: None }
}

const FILES: [Expected; 17] = [
    Expected {
        file: "examples/camera.toml",
        title: "camera.toml",
        parts: &["torus"],
        shells: 1,
        size: Some([3.0, 0.75, 3.0]),
    },
    without_meshes("examples/carousel.toml", "Things to see"),
    Expected {
        file: "examples/groups.toml",
        title: "groups.toml",
        parts: &["mushroom"],
        shells: 2,
        size: Some([2.46, 2.51, 2.5]),
    },
    without_meshes("examples/hotspots.toml", "hotspots.toml"),
    Expected {
        file: "examples/objects.toml",
        title: "objects.toml",
        parts: &["part"],
        shells: 1,
        size: Some([0.67, 2.0, 1.33]),
    },
    Expected {
        file: "examples/park.toml",
        title: "A small park",
        parts: &["sphere"],
        shells: 1,
        size: Some([2.0, 2.0, 2.0]),
    },
    Expected {
        file: "examples/repeats.toml",
        title: "repeats.toml",
        parts: &["sphere", "box"],
        shells: 68,
        size: Some([8.8, 4.8, 18.8]),
    },
    Expected {
        file: "examples/rigs.toml",
        title: "rigs.toml",
        parts: &["back", "front", "back-front", "terrain", "base", "elbow", "hand", "ball"],
        shells: 9,
        size: Some([7.6, 3.4, 0.6]),
    },
    Expected {
        file: "examples/rope.toml",
        title: "rope.toml",
        parts: &["hook", "weight"],
        shells: 2,
        size: Some([2.4, 0.9, 0.6]),
    },
    Expected {
        file: "examples/solids.toml",
        title: "solids.toml",
        parts: &["box"],
        shells: 6,
        size: Some([3.0, 1.8, 3.6]),
    },
    without_meshes("examples/sprites.toml", "sprites.toml"),
    without_meshes("examples/surroundings.toml", "surroundings.toml"),
    Expected {
        file: "scenes/arches.toml",
        title: "The balloon arches",
        parts: &["path", "balloon", "merry-go-round", "tumbler"],
        shells: 146,
        size: Some([16.3, 17.09, 30.15]),
    },
    Expected {
        file: "scenes/avenue.toml",
        title: "The avenue",
        parts: &["road", "gate", "obelisk", "globe"],
        shells: 11,
        size: Some([14.6, 9.6, 70.0]),
    },
    without_meshes("scenes/carousel.toml", "A rack of postcards"),
    Expected {
        file: "scenes/ragdoll.toml",
        title: "Ropes and ragdolls",
        parts: &[
            "red",
            "blue",
            "weight",
            "head",
            "left hand",
            "right hand",
            "left foot",
            "right foot",
            "neck-hip",
            "back wheel",
            "front wheel",
            "terrain",
            "base",
            "elbow",
            "wrist",
            "ball",
        ],
        shells: 16,
        size: Some([15.0, 6.55, 1.0]),
    },
    without_meshes("scenes/skyline.toml", "The harbour by night"),
];

#[test]
fn every_file_opens_without_warnings_and_has_all_its_meshes() {
    let folder = copy_of_the_files();
    for Expected { file, title, parts, shells, size } in FILES {
        let scene = Scene::open(frozen(file)).unwrap();
        assert!(scene.warnings().is_empty(), "{file}: {:?}", scene.warnings());

        let report = folder.info(file);
        let kind = if file == "scenes/skyline.toml" { "panorama" } else { "scene" };
        let expected = json!({"title": title, "kind": kind, "part_names": parts, "shells": shells,
            "warnings": []});
        assert_includes(&report, &expected, file);
        let found: Option<[f64; 3]> = serde_json::from_value(report["size"].clone()).unwrap();
        assert_eq!(found.is_some(), size.is_some(), "{file}");
        if let (Some(found), Some(size)) = (found, size) {
            assert!((0..3).all(|axis| (found[axis] - size[axis]).abs() < 0.1), "{file}: {found:?}");
        }
    }
}

/// `info` does not count sprites, labels, hotspots, cards or surroundings. This test shows that
/// they are read, whatever glyphs draw them: without any one table, some view changes.
#[test]
fn every_table_shows_in_some_view() {
    let folder = copy_of_the_files();
    let mut views = vec![String::new()];
    views.extend((0..360).step_by(45).map(|yaw| format!("--yaw {yaw} --pitch 0")));
    views.push("--mode fly --eye 0,20,10 --pitch -30".to_owned());
    let render = |file, view| folder.text(&format!("render {file} --format ansi {view}"));

    for Expected { file, .. } in FILES {
        let text = fs::read_to_string(frozen(file)).unwrap();
        let tables = tables(&text);
        assert!(tables.len() > 1, "{file}");
        let mut pictures = vec![None; views.len()];
        for (index, table) in tables.iter().enumerate().skip(1) {
            // The first has nothing to light, and the second's hotspots need their panorama.
            let heading = table.lines().next().unwrap();
            if let ("examples/surroundings.toml", "[[light]]")
            | ("scenes/skyline.toml", "[panorama]") = (file, heading)
            {
                continue;
            }
            let shows = views.iter().zip(&mut pictures).any(|(view, picture)| {
                folder.write(file, &text);
                let whole = picture.get_or_insert_with(|| render(file, view));
                folder.write(file, tables[..index].concat() + &tables[index + 1..].concat());
                render(file, view) != *whole
            });
            assert!(shows, "{file} looks the same without\n{table}");
        }
        folder.write(file, &text);
    }
}

#[test]
fn labels_notes_and_art_are_shown_as_written() {
    let folder = copy_of_the_files();
    for (file, texts) in [
        ("examples/objects.toml", &["Mind the gap"][..]),
        ("examples/hotspots.toml", &["(?) The well", "(>) To town"]),
        (
            "examples/carousel.toml",
            &["(oo)", "A walker", "Enter follows him to the avenue", "part"],
        ),
        ("scenes/carousel.toml", &["The galloper", "1 of 8"]),
        ("scenes/skyline.toml", &["The rotunda"]),
    ] {
        let picture = folder.text(&format!("render {file} --size 120x36"));
        for text in texts {
            assert!(picture.contains(text), "{file} lacks {text}:\n{picture}");
        }
    }
}

/// Splits a scene file before each heading, but keeps the members of a group with their object.
/// The first piece holds the keys that stand before any table.
fn tables(text: &str) -> Vec<String> {
    let mut tables = vec![String::new()];
    for line in text.split_inclusive('\n') {
        if line.starts_with('[') && !line.starts_with("[[object.") {
            tables.push(String::new());
        }
        tables.last_mut().unwrap().push_str(line);
    }
    tables
}

fn copy_of_the_files() -> Folder {
    let folder = Folder::new();
    copy_folder(&frozen(""), folder.0.path());
    folder
}

fn copy_folder(from: &Path, to: &Path) {
    fs::create_dir_all(to).unwrap();
    for entry in fs::read_dir(from).unwrap() {
        let source = entry.unwrap().path();
        let target = to.join(source.file_name().unwrap());
        if source.is_dir() {
            copy_folder(&source, &target);
        } else {
            fs::copy(source, target).unwrap();
        }
    }
}
