//! What makes a world alive: panels, paths, frames, lamps and doors.

use image::{Rgb, RgbImage};

use crate::support::{CUBE, Folder, explore, figure, find, screen};

const WALL: &str =
    "[[object]]\nshape = 'box'\nposition = [0, 2, -6]\nsize = [10, 4, 0.2]\nsolid = true\n";

fn message(folder: &Folder) -> String {
    String::from_utf8_lossy(&folder.run("render scene.toml").stderr).into_owned()
}

#[test]
fn a_photo_panel_is_upright_and_as_high_as_its_size() {
    let folder = Folder::with_scene("[[object]]\npanel = 'a.png'\nposition = [0, 0, -2]\nsize = 1");
    let colors = [[255, 0, 0], [0, 255, 0], [0, 0, 255], [255; 3]];
    let photo = RgbImage::from_fn(200, 100, |x, y| Rgb(colors[(y / 50 * 2 + x / 100) as usize]));
    photo.save(folder.path("a.png")).unwrap();
    // At 90 degrees, 240 pixels span four units at that distance.
    let picture = folder.png("scene.toml --eye 0,0,0 --fov 90 --size 20x10");
    assert_eq!([(62, 92), (177, 92), (62, 147), (177, 147)].map(|at| picture[at].0), colors);
    assert_eq!([(58, 120), (182, 120), (120, 88), (120, 152)].map(|at| picture[at].0), [[0; 3]; 4]);
}

#[test]
fn art_on_a_wall_is_shown_as_written_and_hidden_from_behind() {
    let panel = "[[object]]\npanel = 'a.txt'\nposition = [0, 1.7, -5.9]\nsize = 0.5";
    let folder = Folder::with_scene(&format!("{WALL}{panel}"));
    folder.write("a.txt", "+-----+\n|(o.o)|\n+-----+\n");
    assert!(folder.render("scene.toml").contains("|(o.o)|"));
    assert!(!folder.render("scene.toml --eye 0,1.7,-12 --yaw 180").contains("o.o"));
}

#[test]
fn a_figure_follows_its_path_and_changes_its_frames() {
    let folder = Folder::with_scene(
        "[[object]]\nframes = [{ drawing = 'A' }, { drawing = 'B' }]\nfps = 1\nsize = 0.25
        position = [-2, 1.7, -10]\npath = { points = [[0, 0, 0], [4, 0, 0]], speed = 2 }",
    );
    // At 90 degrees a unit is four columns at that distance.
    for (time, frame, column) in [(0.0, "A", 32), (1.5, "B", 44), (2.5, "A", 44), (4.0, "A", 32)] {
        let text = folder.render(&format!("scene.toml --fov 90 --time {time}"));
        assert!(
            find(&text, frame).is_some_and(|(at, _)| at.abs_diff(column) <= 1),
            "{time}\n{text}"
        );
    }
}

#[test]
fn a_lamp_lights_what_is_near_it() {
    let folder =
        Folder::with_scene(&format!("{WALL}[[light]]\nposition = [-2, 1.7, -5]\nrange = 1"));
    let picture = folder.png("scene.toml --size 40x12");
    let [near, far] = [100, 380].map(|x| picture[(x, 144)][0]);
    assert!(near > far + 60, "{near} and {far}");
}

#[test]
fn a_door_is_walked_through_and_esc_comes_back() {
    let door = "[[door]]\nposition = [0, 1.5, -3]\nopens = 'b.toml'\narrive = { eye = [7, 1.7, 8], yaw = 90 }";
    let folder = Folder::with_scene(door);
    folder.write("b.toml", "version = 1\ntitle = 'Beyond'\n[ground]");
    let mut headless = folder.explore("scene.toml", 100, 30);
    let has_arrived = (0..30).any(|_| screen(headless.tap("↑")).contains("Beyond"));
    let beyond = screen(&mut headless);
    assert!(
        has_arrived && figure(&beyond, "yaw") == 90.0 && figure(&beyond, "z") == 8.0,
        "{beyond}"
    );
    assert!(!screen(headless.tap("\x1b").wait(1.0)).contains("Beyond"));
}

#[test]
fn every_door_of_the_museum_opens() {
    for (eye, yaw, title) in [
        ("-3.3,1.7,-17", 0, "arches"),
        ("0,1.7,-17", 0, "arbour"),
        ("3.3,1.7,-17", 0, "agdoll"),
        ("-2,1.7,2", 180, "postcards"),
        ("2,1.7,2", 180, "The avenue"),
    ] {
        let arguments = ["museum", "--eye", eye, "--yaw", &yaw.to_string()];
        let mut headless = cyclorama::internal::Headless::start(&arguments, 100, 30).unwrap();
        let opens = (0..20).any(|_| screen(headless.tap("↑")).contains(title));
        assert!(opens, "{title}\n{}", screen(&mut headless));
    }
}

#[test]
fn a_hotspot_behind_a_wall_cannot_be_used() {
    let hotspot = |z| format!("{WALL}[[hotspot]]\nposition = [0, 1.7, {z}]\nnote = 'A secret'");
    let is_read = |z| {
        screen(Folder::with_scene(&hotspot(z)).explore("scene.toml", 100, 30).tap("\t\n"))
            .contains("A secret")
    };
    assert_eq!([-5, -8].map(is_read), [true, false]);
}

#[test]
fn a_model_may_keep_its_own_origin() {
    let lowest = |keys: &str| {
        let folder = Folder::with_scene(&format!(
            "[[object]]\nmodel = 'a.obj'\nposition = [1, 2, 3]\n{keys}"
        ));
        folder.write("a.obj", CUBE);
        let info: serde_json::Value =
            serde_json::from_slice(&folder.bytes("info --json scene.toml")).unwrap();
        [0, 1, 2].map(|axis| info["bounds"]["min"][axis].as_f64().unwrap())
    };
    assert_eq!(["", "centered = false"].map(lowest), [[-9.0, -8.0, -7.0], [1.0, 2.0, 3.0]]);
}

#[test]
fn a_backdrop_may_be_written_in_the_file_and_the_sidebar_folded() {
    let folder = Folder::with_scene("sidebar = false\n[panorama]\ndrawing = '__/^^\\_HILLS_'");
    let mut headless = folder.explore("scene.toml", 100, 30);
    let folded = screen(&mut headless);
    assert!(folded.contains("HILLS") && !folded.contains("pitch"), "{folded}");
    assert!(screen(headless.tap("i")).contains("pitch"));
}

#[test]
fn a_world_can_be_measured_cut_and_taken_apart() {
    let mut headless = explore("museum", 100, 30);
    assert!(screen(headless.tap("x↑↑↑↑↑↑")).contains("wall"));
    assert!(screen(headless.tap("x/")).contains("cut "));
    assert!(screen(headless.tap("p")).contains("sculpture"));
}

#[test]
fn messages_point_to_the_key_that_was_meant() {
    for (keys, advice) in [
        ("shape = 'cube'", "`box`"),
        ("shape = 'box'\npath = [[0, 0, 0], [1, 0, 0]]", "a table like { points"),
        ("shape = 'box'\n[[door]]\nposition = [0, 0, 0]\narrive = [0, 1, 2]", "a table like { eye"),
        ("shape = 'box'\nsidebar = false", "before the first table"),
        ("shape = 'box'\n[[lamp]]", "[[light]]"),
        ("panel = 'scene.toml'", "`model`"),
        ("sprite = 'a.png'", "`panel`"),
        ("model = 'a.png'", "`panel`"),
        ("drawing = 'o'\nrotation = [0, 9, 0]", "`rotation` does nothing for a drawing"),
        ("shape = 'box'\nopaque = true", "`opaque` does nothing for a box"),
    ] {
        let folder = Folder::with_scene(&format!("[[object]]\n{keys}"));
        RgbImage::new(4, 4).save(folder.path("a.png")).unwrap();
        assert!(message(&folder).contains(advice), "{}", message(&folder));
    }
}

#[test]
fn the_map_keeps_a_doorway_open() {
    let arguments = ["museum", "--eye", "0,1.7,-5", "--colors", "none"];
    let map = screen(cyclorama::internal::Headless::start(&arguments, 80, 24).unwrap().tap("i"));
    assert!(map.contains("#### ####"), "{map}");

    let half = |x| WALL.replace("[0, 2, -6]", &format!("[{x}, 2, -3]")).replace("[10,", "[4,");
    let house = Folder::with_scene(&format!("[ground]\n{}{}", half(-2.6), half(2.6)));
    let map = screen(&mut house.explore("scene.toml", 80, 24));
    assert!(map.contains("## ##") || map.contains("#. .#"), "{map}");
}

#[test]
fn a_door_that_fails_says_why_while_the_walk_goes_on() {
    let folder = Folder::with_scene("[[door]]\nposition = [0, 1.5, -2]\nopens = 'b.toml'");
    folder.write("b.toml", "version = 1\n[[object]]\npanel = 'gone.png'");
    let mut pty =
        crate::pty::Pty::run(&format!("cd {} && exec $PROGRAM scene.toml", folder.path("")));
    pty.wait_for("q quit");
    for _ in 0..30 {
        pty.send("k").read_for(std::time::Duration::from_millis(20));
    }
    pty.wait_for("gone.png");
}

#[test]
fn a_cut_leaves_a_photo_as_it_is() {
    let folder = Folder::with_scene("[[object]]\npanel = 'a.png'\nposition = [0, 1.7, -4]");
    RgbImage::from_fn(64, 64, |x, _| Rgb([4 * x as u8; 3])).save(folder.path("a.png")).unwrap();
    let middle =
        |flags| folder.render(&format!("scene.toml {flags}")).lines().nth(12).map(String::from);
    assert_eq!(middle("--section z=5"), middle(""));
}
