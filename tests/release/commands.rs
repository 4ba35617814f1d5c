//! Subcommands, paths, output formats and exit statuses.

use std::fs::File;

use crate::support::{Folder, color_depth, stdout};

#[test]
fn without_a_subcommand_a_pipe_gets_the_rendered_picture() {
    let folder = Folder::new();
    let picture = folder.text("render model.obj");
    assert!(!picture.trim().is_empty());
    assert_eq!(folder.text("model.obj"), picture);
    assert!(folder.text("").contains("avenue"));
}

#[test]
fn a_folder_or_several_paths_make_a_gallery() {
    let folder = Folder::new();
    for arguments in [".", "render .", "art.txt model.obj", "render art.txt model.obj"] {
        let picture = folder.text(arguments);
        assert!(picture.contains("art") && picture.contains("model"), "{arguments}:\n{picture}");
    }
}

#[test]
fn built_in_scenes_open_by_name() {
    let folder = Folder::new();
    for name in ["avenue", "arches", "skyline", "carousel", "ragdoll"] {
        assert!(!folder.text(&format!("render {name}")).trim().is_empty(), "{name}");
        assert!(cyclorama::Scene::open(name).unwrap().warnings().is_empty(), "{name}");
    }
}

#[test]
fn a_dash_is_standard_input_or_output() {
    let folder = Folder::new();
    let piped = |arguments| {
        let model = File::open(folder.0.path().join("model.obj")).unwrap();
        stdout(folder.command(arguments).stdin(model))
    };
    let picture = folder.text("render model.obj");
    assert_eq!(piped("-"), picture);
    assert_eq!(piped("render - -o -"), picture);
    assert!(piped("info -").contains("watertight"));
}

#[test]
fn a_format_is_chosen_by_flag_or_by_extension() {
    let folder = Folder::new();
    let render = "render model.obj --size 10x4";
    for (format, extension) in [
        ("text", "txt"),
        ("ansi", "ans"),
        ("ansi", "ansi"),
        ("svg", "svg"),
        ("png", "png"),
        ("png", "PNG"),
        ("cast", "cast"),
    ] {
        assert_eq!(folder.text(&format!("{render} --format {format} --output {format}")), "");
        assert_eq!(folder.text(&format!("{render} -o out.{extension}")), "");
        assert!(folder.read(format) == folder.read(&format!("out.{extension}")), "{extension}");
    }
    let text = |name| String::from_utf8(folder.read(name)).unwrap();
    assert!(text("text").is_ascii() && !text("text").contains('\x1b'));
    assert_eq!(text("text").lines().count(), 4);
    assert_eq!(color_depth(&text("ansi")), "true");
    assert!(roxmltree::Document::parse(&text("svg")).unwrap().root_element().has_tag_name("svg"));
    let png = image::load_from_memory_with_format(&folder.read("png"), image::ImageFormat::Png);
    assert_eq!(png.unwrap().into_rgb8().dimensions(), (120, 96));
}

#[test]
fn help_and_version_succeed() {
    let folder = Folder::new();
    for command in ["", "render", "info"] {
        for flag in ["-h", "--help", "--help-all"] {
            assert!(folder.text(&format!("{command} {flag}")).contains("Usage:"));
        }
    }
    for flag in ["-V", "--version"] {
        assert_eq!(folder.text(flag), format!("cyclorama {}\n", env!("CARGO_PKG_VERSION")));
    }
}

#[test]
fn the_man_page_and_completions_are_generated() {
    let folder = Folder::new();
    for (document, mark) in [
        ("man", ".TH cyclorama 1"),
        ("bash", "complete -F"),
        ("zsh", "#compdef cyclorama"),
        ("fish", "complete -c cyclorama"),
        ("elvish", "edit:completion"),
        ("powershell", "Register-ArgumentCompleter"),
    ] {
        assert!(folder.text(&format!("--generate {document}")).contains(mark), "{document}");
    }
}

#[track_caller]
fn assert_fails(folder: &Folder, arguments: &str, status: i32) {
    let output = folder.run(arguments);
    assert_eq!(output.status.code(), Some(status), "{arguments}");
    assert!(output.stdout.is_empty() && !output.stderr.is_empty(), "{arguments}");
}

#[test]
fn bad_input_and_failed_output_exit_with_1() {
    let folder = Folder::new();
    folder.write("broken.toml", "version = 1\n[[object");
    for arguments in [
        "absent.obj",
        "render absent.obj",
        "info absent.obj",
        "render broken.toml",
        "info broken.toml --json",
        "render model.obj --hide absent",
        "render model.obj -o model.obj/out.txt",
        "render model.obj -o model.obj",
        "render model.obj --format png --size 0x0",
    ] {
        assert_fails(&folder, arguments, 1);
    }
}

#[test]
fn bad_usage_exits_with_2() {
    let folder = Folder::new();
    for arguments in [
        "--no-such-flag",
        "render",
        "info",
        "render model.obj --glyphs no-such-set",
        "render model.obj --size wide",
        "render model.obj --pitch 91",
        "render model.obj --format text --frames 2",
        "info model.obj --glyphs ascii",
    ] {
        assert_fails(&folder, arguments, 2);
    }
}
