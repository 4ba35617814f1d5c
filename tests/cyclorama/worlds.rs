//! Scenes with figures, hotspots and rigs.

use crate::support::{Folder, figure, find, screen};

const HOTSPOTS: &str = "title = 'Hall'
[[hotspot]]
label = 'Plaque'
note = \"Built in \\u001b[31m1911\"
position = [0, 1.7, -5]
[[hotspot]]
label = 'Door'
yaw = 120
opens = 'yard.toml'";

#[test]
fn a_hotspot_shows_its_note_as_plain_text_and_plain_hides_it() {
    let folder = Folder::with_scene(HOTSPOTS);
    folder.write("yard.toml", "version = 1");
    let mut headless = folder.explore("scene.toml", 80, 24);
    assert!(screen(headless.tap("\t\n")).contains("Built in ?[31m1911"));
    assert!(!screen(headless.tap("\x1b\x1b")).contains("1911"));
    let (x, y) = find(&screen(&mut headless), "(?) Plaque").unwrap();
    let at = (x as u16 + 6, y as u16);
    assert!(screen(headless.press(at, true).release(at)).contains("1911"));
    assert_eq!(folder.render("scene.toml --plain").trim(), "");
}

#[test]
fn a_hotspot_leads_on_and_escape_returns_to_the_same_place() {
    let folder = Folder::with_scene(HOTSPOTS);
    folder.write("yard.toml", "version = 1\ntitle = 'Yard'");
    let mut headless = folder.explore("scene.toml", 80, 24);
    let before = screen(headless.tap("↑↑\t\t"));
    assert!(before.contains("(>) Door") && figure(&before, "yaw") == 120.0);
    assert!(screen(headless.tap("\n")).contains("Yard"));
    assert_eq!(
        screen(headless.tap("\x1b")).lines().take(23).collect::<Vec<_>>(),
        before.lines().take(23).collect::<Vec<_>>()
    );

    folder.write("yard.toml", "version = 1\ntitel = 'Yard'");
    let refused = screen(headless.tap("\t\t\n"));
    assert!(refused.contains("Hall") && refused.contains("yard.toml:2:1"), "{refused}");
}

#[test]
fn following_the_pointer_turns_in_proportion_to_its_offset_within_the_limits() {
    let folder = Folder::with_scene("[camera]\nfollow_pointer = true\npitch_limits = [0, 20]");
    let yaw_after =
        |at| figure(&screen(folder.explore("scene.toml", 101, 30).move_to(at).wait(1.0)), "yaw");
    assert_eq!(yaw_after((39, 14)), 0.0);
    assert!(
        yaw_after((49, 14)) > 10.0 && (yaw_after((19, 14)) + 2.0 * yaw_after((49, 14))).abs() < 0.2
    );
    let pitch_after =
        |at| figure(&screen(folder.explore("scene.toml", 101, 30).move_to(at).wait(2.0)), "pitch");
    assert_eq!([(39, 0), (39, 28)].map(pitch_after), [20.0, 0.0]);
}

#[test]
fn sprites_and_meshes_hide_each_other_cell_by_cell() {
    let scene = |depth: i32| {
        let post = "[[object]]\nshape = 'box'\nsize = [0.577, 4, 0.01]\nposition = [0, 0, -10]\nshading = 'glow'\ncolor = 'white'";
        let sign = format!(
            "[[object]]\ndrawing = 'ABCDEFGH IJKLMNO'\nposition = [0, 0, {depth}]\nsize = 0.3"
        );
        let text = Folder::with_scene(&format!("[camera]\neye = [0, 0, 0]\n{post}\n{sign}"))
            .render("scene.toml --glyphs ascii");
        text.lines().nth(11).unwrap().trim().to_owned()
    };
    // The post is four columns wide.
    assert_eq!([-9, -11].map(scene), ["ABCDEFGHBIJKLMNO", "ABCDEFBBBBJKLMNO"]);
}

#[test]
fn far_things_fade_and_then_vanish() {
    let folder = Folder::with_scene(
        "[fog]\nstart = 10\nend = 110\n[[object]]\nlabel = 'x'\ncolor = '#c8c8c8'",
    );
    let from = |distance| folder.render(&format!("scene.toml --format ansi --eye 0,0,{distance}"));
    assert!(
        from(5).contains("200;200;200mx")
            && from(60).contains("100;100;100mx")
            && !from(120).contains('x')
    );
}

#[test]
fn a_rig_is_led_by_keys_and_by_the_mouse_and_then_rests() {
    let rig = "[camera]\neye = [0, 0, 10]\n[[rig]]\ngravity = 0\nlinks = [{ between = ['a', 'b'] }]
points = [{ name = 'a', position = [0, 0, 0], size = 0.4 }, { name = 'b', position = [-2, 0, 0], size = 0.4 }]";
    let folder = Folder::with_scene(rig);
    let span = |text: &str| {
        let row = text.lines().nth(11).unwrap();
        (row.len() - row.trim_start().len(), row.len())
    };
    let mut headless = folder.explore("scene.toml", 70, 24);
    let (left, right) = span(&screen(&mut headless));

    // Four taps are a tenth of the picture's width.
    assert_eq!(span(&screen(headless.tap("\t\n→→→→\n\x1b"))), (left + 7, right + 7));
    headless.press((42, 11), true).move_to((52, 11)).wait(1.0).release((52, 11)).tap("\x1b");
    assert!(span(&screen(&mut headless)).0.abs_diff(left + 17) <= 1 && !headless.is_busy());
}
