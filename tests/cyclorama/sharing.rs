//! Worlds in ZIP archives, and guests.

use std::io::{Cursor, Write};

use cyclorama::internal::Headless;
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use crate::support::{CUBE, Folder, screen};

fn zipped(files: &[(&str, &[u8])]) -> Folder {
    let mut writer = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in files {
        writer.start_file(*name, SimpleFileOptions::default()).unwrap();
        writer.write_all(bytes).unwrap();
    }
    let folder = Folder::with(&[]);
    folder.write("a.zip", writer.finish().unwrap().into_inner());
    folder
}

#[test]
fn a_zipped_world_is_the_same_world_and_its_doors_lead_within_it() {
    let scene = "version = 1\n[[object]]\nmodel = 'parts/a.obj'\nposition = [0, 1, -5]\nsize = 1
        [[hotspot]]\nposition = [1, 2, -3]\nopens = 'b.toml'";
    let beyond = b"version = 1\ntitle = 'Beyond'";
    let folder = zipped(&[
        ("W/scene.toml", scene.as_bytes()),
        ("W/parts/a.obj", CUBE.as_bytes()),
        ("W/b.toml", beyond),
    ]);
    let loose = Folder::with(&[("scene.toml", &scene.replace("parts/", "")), ("a.obj", CUBE)]);
    loose.write("b.toml", beyond);
    assert_eq!(folder.render("a.zip"), loose.render("scene.toml"));
    assert!(screen(folder.explore("a.zip", 100, 30).tap("\t\n")).contains("Beyond"));
}

#[test]
fn nothing_leads_out_of_an_archive() {
    let outside = Folder::with(&[("secret.txt", "PRIVATE")]);
    let absolute = outside.path("secret.txt");
    for path in ["secret.txt", "../secret.txt", &absolute] {
        let sprite = format!("version = 1\n[[object]]\nsprite = '{path}'\nposition = [0, 1, -9]");
        let folder = zipped(&[("scene.toml", sprite.as_bytes())]);
        folder.write("secret.txt", "PRIVATE");
        assert_eq!(folder.run("render a.zip").status.code(), Some(1), "{path}");

        let link = format!("version = 1\n[[hotspot]]\nposition = [0, 1, -9]\nopens = '{path}'");
        let folder = zipped(&[("scene.toml", link.as_bytes())]);
        folder.write("secret.txt", "PRIVATE");
        if let Ok(mut headless) = Headless::start(&[&folder.path("a.zip")], 100, 30) {
            assert!(!screen(headless.tap("\t\n")).contains("PRIVATE"), "{path}");
        }
    }
}

#[test]
fn a_guest_is_shown_no_path_and_no_command() {
    let folder = Folder::with_scene("[[hotspot]]\nposition = [0, 1, -9]\nopens = 'b.toml'");
    folder.write("b.toml", "version = 1\n[[object]]\nmodel = 'gone.obj'");
    let shown = |flags: &[&str]| {
        let path = folder.path("scene.toml");
        let mut headless = Headless::start(&[&[&*path], flags].concat(), 200, 50).unwrap();
        ["r", "\t\n", "?"].map(|keys| screen(headless.tap(keys))).concat()
    };
    let [owner, guest] = [shown(&[]), shown(&["--guest"])];
    for secret in [&folder.path("")[..], "suspend", "save"] {
        assert!(owner.contains(secret) && !guest.contains(secret), "{secret}\n{guest}");
    }
}
