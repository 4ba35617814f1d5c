//! Formats, flags, exit statuses and messages.

use crate::support::Folder;

const TRIANGLE: &str = "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n";

#[test]
fn a_bad_file_gets_one_line_with_its_name_and_the_cause() {
    let folder = Folder::with(&[
        ("empty.obj", ""),
        ("notes.doc", "Dear all,"),
        ("wrong.obj", "v 0 0 0\nf 1 2 3\n"),
    ]);
    folder.write("cut.stl", [&[0; 80][..], &9_u32.to_le_bytes(), &[0; 70]].concat());
    for (name, cause) in [
        ("gone.stl", "no such file"),
        ("empty.obj", "empty"),
        ("notes.doc", "unknown kind"),
        ("cut.stl", "9 triangles"),
        ("wrong.obj", ":2:"),
    ] {
        let output = folder.run(name);
        let message = String::from_utf8(output.stderr).unwrap();
        assert_eq!(
            (output.status.code(), message.lines().count(), output.stdout.len()),
            (Some(1), 1, 0),
            "{message}"
        );
        assert!(message.contains(name) && message.contains(cause), "{message}");
    }
}

#[test]
fn bad_usage_exits_with_two() {
    for flags in [
        "--size 80",
        "--size 9999x9999",
        "--fov 0",
        "--yaw nan",
        "--eye 1,2",
        "--glyphs runes",
        "--wat",
    ] {
        assert_eq!(
            Folder::with(&[]).run(&format!("render avenue {flags}")).status.code(),
            Some(2),
            "{flags}"
        );
    }
}

#[test]
fn warnings_go_to_stderr_unless_quiet() {
    let folder = Folder::with(&[("a.obj", &format!("mtllib gone.mtl\n{TRIANGLE}"))]);
    assert!(String::from_utf8(folder.run("render a.obj").stderr).unwrap().contains("gone.mtl"));
    assert_eq!(folder.run("render a.obj --quiet").stderr, b"");
}

#[test]
fn text_is_exactly_the_size_asked_for_and_plain_ascii() {
    for (cols, rows) in [(80, 24), (1, 1), (7, 300), (0, 0)] {
        let text = Folder::with(&[]).render(&format!("avenue --size {cols}x{rows} --yaw -30"));
        assert_eq!(text.lines().map(str::len).collect::<Vec<_>>(), vec![cols; rows]);
        assert!(text.bytes().all(|byte| matches!(byte, b' '..=b'~' | b'\n')));
    }
}

#[test]
fn a_pipe_gets_what_render_gives_and_stdin_is_read() {
    let folder = Folder::with(&[("a.obj", TRIANGLE)]);
    assert_eq!(folder.bytes("a.obj"), folder.bytes("render a.obj --format text --size 80x24"));
    let piped = folder
        .command("render -")
        .stdin(std::fs::File::open(folder.path("a.obj")).unwrap())
        .output();
    assert_eq!(piped.unwrap().stdout, folder.bytes("a.obj"));
}

#[test]
fn each_colour_depth_uses_only_its_own_codes() {
    let folder = Folder::with(&[]);
    for glyphs in ["ascii", "depth", "blocks"] {
        for (colors, expected) in [
            ("none", [false; 3]),
            ("16", [true, false, false]),
            ("256", [true, true, false]),
            ("true", [true, false, true]),
        ] {
            let text =
                folder.render(&format!("avenue --format ansi --glyphs {glyphs} --colors {colors}"));
            assert_eq!(
                ["\x1b[", "38;5;", "38;2;"].map(|code| text.contains(code)),
                expected,
                "{glyphs} {colors}"
            );
        }
    }
}

#[test]
fn the_extension_chooses_the_format_and_a_png_has_twelve_by_twenty_four_pixels_a_cell() {
    let folder = Folder::with(&[]);
    folder.bytes("render avenue --size 10x5 -o out.PNG");
    assert_eq!(image::image_dimensions(folder.path("out.PNG")).unwrap(), (120, 120));
}

#[test]
fn the_number_of_threads_does_not_change_a_byte() {
    let folder = Folder::with(&[]);
    crate::knot::write(folder.0.path(), 1500, 100).unwrap();
    let with = |threads| {
        folder
            .command("render knot.obj --format ansi --size 150x40")
            .env("RAYON_NUM_THREADS", threads)
            .output()
            .unwrap()
            .stdout
    };
    let alone = with("1");
    assert!(alone.len() > 10_000 && alone == with("5"));
}

#[test]
fn a_picture_never_replaces_its_model_and_a_dash_is_standard_output() {
    let folder = Folder::with(&[("a.obj", crate::support::CUBE)]);
    assert_eq!(folder.run("render a.obj --output ./a.obj").status.code(), Some(1));
    assert_eq!(std::fs::read_to_string(folder.path("a.obj")).unwrap(), crate::support::CUBE);
    assert_eq!(folder.render("a.obj -o -"), folder.render("a.obj"));
}

#[test]
fn info_refuses_what_it_would_ignore() {
    let folder = Folder::with(&[("a.obj", crate::support::CUBE)]);
    let runs = ["info a.obj --section z=5", "--spin info a.obj", "info .", "info a.obj --up z"];
    assert_eq!(runs.map(|it| folder.run(it).status.code().unwrap()), [2, 2, 1, 0]);
    let help = String::from_utf8(folder.bytes("info --help-all")).unwrap();
    assert!(help.contains("--only") && !help.contains("--glyphs"), "{help}");
}
