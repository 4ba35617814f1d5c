//! The real program, while its files change and while it writes its own.

use std::fs;
use std::os::unix::fs::symlink;
use std::time::Duration;

use crate::pty::Pty;
use crate::support::{CUBE, Folder, figure};

fn explore(folder: &Folder, name: &str) -> Pty {
    let here = folder.path("");
    let mut pty = Pty::run(&format!("cd '{here}' && exec $PROGRAM {name} --glyphs ascii"));
    pty.wait_for("q quit");
    pty
}

fn labelled(text: &str) -> String {
    format!("version = 1\n[[object]]\nlabel = '{text}'\nposition = [0, 1.7, -5]\n")
}

#[test]
fn a_save_is_followed_in_place_or_by_rename_and_the_camera_stays() {
    let folder = Folder::with(&[("a.obj", CUBE)]);
    let mut pty = explore(&folder, "a.obj");
    pty.wait_for("8000").send("3").wait_for("-90.0");
    folder.write("a.obj", CUBE.replace("20", "10"));
    pty.wait_for(" 1000");
    let eye = figure(&pty.text(), "camera x");
    for (side, volume) in [("30", " 27000"), ("40", " 64000")] {
        folder.write("a.obj.new", CUBE.replace("20", side));
        fs::rename(folder.path("a.obj.new"), folder.path("a.obj")).unwrap();
        pty.wait_for(volume);
    }
    assert_eq!(["yaw", "camera x"].map(|label| figure(&pty.text(), label)), [-90.0, eye]);
    assert_eq!(pty.send("q").finish(), 0);
}

#[test]
fn a_broken_save_leaves_the_last_picture_up_until_the_next() {
    let folder = Folder::with(&[("a.toml", &labelled("FIRST"))]);
    let mut pty = explore(&folder, "a.toml");
    for (broken, error) in [("version = 1\n[[objec", "a.toml:2"), ("", "the file is empty")] {
        folder.write("a.toml", broken);
        assert!(pty.wait_for(error).text().contains("FIRST"));
    }
    folder.write("a.toml", labelled("SECOND"));
    pty.wait_until(|screen| screen.contains("SECOND") && !screen.contains("empty"));
}

#[test]
fn a_wrapping_chosen_by_key_gives_way_when_the_file_changes_its_own() {
    let scene = |title: &str, projection: &str| {
        format!(
            "version = 1\ntitle = '{title}'\n[panorama]\nsource = 'a.txt'\nprojection = '{projection}'"
        )
    };
    let folder = Folder::with(&[("a.toml", &scene("FIRST", "cylinder")), ("a.txt", "/\\")]);
    let mut pty = explore(&folder, "a.toml");
    pty.send("p").wait_for("curvature");
    folder.write("a.toml", scene("SECOND", "cylinder"));
    pty.wait_for("SECOND").wait_for("curvature");
    folder.write("a.toml", scene("THIRD", "sphere"));
    pty.wait_until(|screen| screen.contains("THIRD") && !screen.contains("curvature"));
}

#[test]
fn quiet_and_only_hold_after_a_save() {
    let model = format!("mtllib none.mtl\nusemtl red\no one\n{CUBE}");
    let folder = Folder::with(&[("a.obj", &model)]);
    let json = folder.bytes("info a.obj --json --quiet");
    let report: serde_json::Value = serde_json::from_slice(&json).unwrap();
    assert_eq!(report["warnings"].as_array().unwrap().len(), 1);
    let part = report["part_names"][0].as_str().unwrap();

    let mut pty = explore(&folder, &format!("a.obj --quiet --only '{part}'"));
    folder.write("a.obj", model.replace("20", "10") + "o two\nf 1 2 7");
    pty.wait_for(" 1000").wait_for("parts shown 1 of 2");
    assert!(!pty.text().contains("none.mtl"));
}

#[test]
fn a_model_that_is_cut_short_is_not_shown() {
    let folder = Folder::with(&[("a.obj", CUBE)]);
    let mut pty = explore(&folder, "a.obj");
    pty.wait_for("8000");
    folder.write("a.obj", &CUBE[..CUBE.find('f').unwrap()]);
    assert!(pty.wait_for("no faces").text().contains("8000"));
}

#[test]
fn a_file_that_is_referred_to_is_followed_even_if_it_was_missing() {
    let scene = |art| format!("version = 1\n[[object]]\nsprite = '{art}'\nposition = [0, 1, -30]");
    let folder = Folder::with(&[("a.toml", &scene("one.txt")), ("one.txt", "OLD")]);
    let mut pty = explore(&folder, "a.toml");
    pty.wait_for("OLD");
    folder.write("one.txt", "NEW");
    pty.wait_for("NEW");
    folder.write("a.toml", scene("two.txt"));
    pty.wait_for("no such file");
    folder.write("two.txt", "TWO");
    pty.wait_for("TWO");
}

#[test]
fn a_picture_is_saved_beside_earlier_ones_and_the_command_is_left_in_the_shell() {
    let folder = Folder::with(&[("a.obj", CUBE), ("a-1.png", "mine")]);
    let mut pty = explore(&folder, "a.obj");
    pty.send("t").wait_for("saved a-2.png").send("r").wait_for("cyclorama render");
    assert_eq!(pty.send("q").finish(), 0);
    assert!(pty.text().starts_with("cyclorama render a.obj --size 78x29"), "{}", pty.text());
    assert_eq!(fs::read(folder.path("a-1.png")).unwrap(), b"mine");
    assert_eq!(image::image_dimensions(folder.path("a-2.png")).unwrap(), (78 * 12, 29 * 24));
}

#[test]
fn a_write_that_the_system_does_not_report_is_followed_and_rest_is_silent() {
    let (folder, elsewhere) = (Folder::with(&[("a.obj", CUBE)]), Folder::with(&[]));
    fs::hard_link(folder.path("a.obj"), elsewhere.path("b.obj")).unwrap();
    let mut pty = explore(&folder, "a.obj");
    pty.wait_for("8000").read_for(Duration::from_secs(2));
    assert_eq!(pty.read_for(Duration::from_millis(2500)), 0);

    // The length and the modification time stay, as they may after a copy.
    let modified = fs::metadata(folder.path("a.obj")).unwrap().modified().unwrap();
    elsewhere.write("b.obj", CUBE.replace("20", "10"));
    fs::File::open(elsewhere.path("b.obj")).unwrap().set_modified(modified).unwrap();
    pty.wait_for(" 1000");
}

#[test]
fn a_deleted_file_is_reported_and_a_link_in_its_place_is_followed() {
    let folder = Folder::with(&[("a.obj", CUBE), ("b.obj", &CUBE.replace("20", "10"))]);
    let mut pty = explore(&folder, "a.obj");
    pty.wait_for("8000");
    fs::remove_file(folder.path("a.obj")).unwrap();
    assert!(pty.wait_for("a.obj: no such file").text().contains("8000"));
    fs::hard_link(folder.path("b.obj"), folder.path("a.obj")).unwrap();
    pty.wait_until(|screen| screen.contains(" 1000") && !screen.contains("no such file"));
}

#[test]
fn a_link_to_a_folder_is_followed_when_it_is_pointed_elsewhere() {
    let runs = ["20", "10"].map(|side| Folder::with(&[("a.obj", &CUBE.replace("20", side))]));
    let folder = Folder::with(&[]);
    symlink(runs[0].path(""), folder.path("latest")).unwrap();
    let mut pty = explore(&folder, "latest/a.obj");
    pty.wait_for("8000").read_for(Duration::from_millis(500));
    symlink(runs[1].path(""), folder.path("next")).unwrap();
    fs::rename(folder.path("next"), folder.path("latest")).unwrap();
    pty.wait_for(" 1000");
}

#[test]
fn a_held_key_saves_one_picture() {
    let folder = Folder::with(&[("a.obj", CUBE)]);
    let mut pty = explore(&folder, "a.obj");
    assert_eq!(pty.send(&"t".repeat(30)).wait_for("saved a-1.png").send("q").finish(), 0);
    assert_eq!(fs::read_dir(folder.path("")).unwrap().count(), 2);
}

#[test]
fn picks_cuts_and_the_still_frame_arrive_from_their_jobs() {
    let folder = Folder::with(&[]);
    crate::knot::write(folder.0.path(), 2500, 100).unwrap();
    let mut pty = explore(&folder, "knot.obj");
    // The marks are asked for before the first pick has ended.
    pty.send("7xjjjjjj\rj\r").wait_for("distance").send("x3/").wait_for("cut x");
    // The cap is flat, and so has a run of one glyph in several rows.
    pty.wait_until(|screen| screen.contains("500000") && screen.matches("8888888").count() > 8);
    assert_eq!(pty.send("q").finish(), 0);
}

#[test]
fn a_mark_that_comes_with_a_move_of_the_cut_lies_on_the_new_cut() {
    let folder = Folder::with(&[]);
    crate::shapes::onion(folder.0.path(), 20_001).unwrap();
    let mut pty = explore(&folder, "onion.stl");
    pty.send("/").wait_for("cut x").send("x").wait_for("cut face");
    pty.send(",,,,\r").wait_for("distance").read_for(Duration::from_secs(1));
    assert!(pty.text().contains(" dx 0 "), "{}", pty.text());
}

#[test]
fn following_shows_each_new_file_once_it_is_whole() {
    use std::io::Write;

    let folder = Folder::with(&[("run/log.txt", "")]);
    let mut pty = explore(&folder, "--follow run");
    pty.wait_for("waiting for a file");
    folder.write("run/100/mesh.obj", CUBE);
    pty.wait_for("following 100/mesh.obj");
    let mut slow = fs::File::create(folder.path("run/100/next.obj")).unwrap();
    slow.write_all(b"v 0 0 0\nv 77 0 0\n").unwrap();
    folder.write("run/log.txt", "step 200");
    std::thread::sleep(Duration::from_secs(1));
    pty.wait_for("following 100/mesh.obj");
    slow.write_all(b"v 0 55 0\nf 1 2 3\n").unwrap();
    drop(slow);
    pty.wait_for("following 100/next.obj").wait_for("55");
    pty.send("N").wait_for("following 100/mesh.obj");
    folder.write("run/200/mesh.obj", CUBE);
    pty.wait_for("following 200/mesh.obj");
}

#[test]
fn a_gallery_notices_a_new_file() {
    let folder = Folder::with(&[("parts/b.obj", CUBE)]);
    let mut pty = explore(&folder, "parts");
    folder.write("parts/a.obj", CUBE);
    pty.wait_for("a.obj").send("\r").wait_for("2 of 2 b.obj").send("N").wait_for("1 of 2 a.obj");
}
