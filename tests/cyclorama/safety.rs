//! No output destroys a file, and no name steers the terminal.

use std::ffi::OsStr;
use std::fs::{self, File, Permissions};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::{PermissionsExt, symlink};
use std::process::{Command, Output};
use std::thread;
use std::time::Duration;

use crate::pty::Pty;
use crate::support::{CUBE, Folder, PROGRAM};

const QUIRKS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/quirks");

/// The names and contents of the folder's files.
fn contents(folder: &Folder) -> Vec<(std::path::PathBuf, Vec<u8>)> {
    let paths = fs::read_dir(folder.0.path()).unwrap().map(|entry| entry.unwrap().path());
    let mut files: Vec<_> =
        paths.map(|it| (it.clone(), fs::read(it).unwrap_or_default())).collect();
    files.sort();
    files
}

/// Runs a script in the folder, in which `cyclorama` is the program.
fn shell(folder: &Folder, shell: &str, script: &str) -> Output {
    let script = format!("cyclorama() {{ '{PROGRAM}' \"$@\"; }}\n{script}");
    Command::new(shell).args(["-c", &script]).current_dir(folder.0.path()).output().unwrap()
}

#[track_caller]
fn assert_refused(folder: &Folder, script: &str, cause: &str) {
    let before = contents(folder);
    let output = shell(folder, "sh", script);
    let message = String::from_utf8_lossy(&output.stderr);
    assert!(output.status.code() == Some(1) && message.contains(cause), "{script}: {message}");
    assert!(contents(folder) == before, "{script}");
}

#[test]
fn the_name_of_another_format_is_refused_and_any_other_is_written() {
    let folder = Folder::with(&[("a.obj", CUBE), ("b.stl", "mine"), ("bare", CUBE)]);
    symlink("b.stl", folder.path("link")).unwrap();
    for format in ["", "--format png"] {
        for name in
            ["b.stl", "b.GLB", "b.toml", "b.json", "b.mtl", "b.step", "b.mp4", "b.html", "link"]
        {
            let script = format!("cyclorama render a.obj {format} -o {name}");
            assert_refused(&folder, &script, "cannot write .");
        }
    }
    assert_refused(&folder, "cyclorama render a.obj -o bare", "a model");
    for name in ["out", "out.txt", "out.asc", "out.log", "frame.001", "tmp.Xk3Fq9"] {
        for format in ["cast --frames 1", "svg", "png", "ansi", "text", "text"] {
            folder.bytes(&format!("render a.obj --size 9x4 --format {format} -o {name}"));
        }
        assert_eq!(
            fs::read_to_string(folder.path(name)).unwrap(),
            folder.render("a.obj --size 9x4")
        );
    }
}

#[test]
fn no_file_that_was_read_is_overwritten_under_any_name() {
    let scene =
        "version = 1\n[[object]]\nsprite = 'art.txt'\n[[object]]\nmodel = 'map_options.obj'";
    let folder = Folder::with(&[("a.toml", scene), ("art.txt", "ART")]);
    for entry in fs::read_dir(QUIRKS).unwrap().map(Result::unwrap) {
        if entry.path().is_file() {
            folder.write(entry.file_name().to_str().unwrap(), fs::read(entry.path()).unwrap());
        }
    }
    for (input, read) in [
        ("a.toml", "art.txt"),
        ("a.toml", "map_options.mtl"),
        ("spaces_in_names.obj", "four tiles.png"),
        ("percent_uri.gltf", "quad däta.bin"),
        ("percent_uri.gltf", "four tiles.png"),
        ("art.txt spaces_in_names.obj", "four tiles.png"),
        (".", "art.txt"),
        ("- < art.txt", "art.txt"),
    ] {
        if input.ends_with(".gltf") && !cfg!(feature = "gltf") {
            continue;
        }
        fs::hard_link(folder.path(read), folder.path("hard")).unwrap();
        symlink("hard", folder.path("soft")).unwrap();
        for name in ["hard", "soft"] {
            assert_refused(&folder, &format!("cyclorama render {input} -o {name}"), "overwrite");
        }
        ["hard", "soft"].iter().for_each(|name| fs::remove_file(folder.path(name)).unwrap());
    }
}

#[test]
fn a_map_that_is_not_drawn_is_not_overwritten() {
    let gltf = r#"{"asset":{"version":"2.0"},"nodes":[{"mesh":0}],"images":[{"uri":"bumps.png"}],
        "meshes":[{"primitives":[{"attributes":{"POSITION":0},"mode":0}]}],
        "accessors":[{"componentType":5126,"count":1,"type":"VEC3"}]}"#;
    let folder = Folder::with(&[
        ("a.obj", &format!("mtllib a.mtl\n{CUBE}")),
        ("a.mtl", "newmtl a\nmap_Bump -bm 2 bumps.png\n"),
        ("a.gltf", gltf),
        ("bumps.png", "earlier"),
    ]);
    for model in ["a.obj", "a.gltf"] {
        if model.ends_with(".gltf") && !cfg!(feature = "gltf") {
            continue;
        }
        assert_refused(&folder, &format!("cyclorama render {model} -o bumps.png"), "overwrite");
    }
}

#[test]
fn a_write_that_fails_or_is_killed_leaves_everything_as_it_was() {
    let folder = Folder::with(&[("a.obj", CUBE), ("old.cast", "earlier")]);
    let before = contents(&folder);
    for name in ["old.cast", "new.cast"] {
        let limited = format!("trap '' XFSZ; ulimit -f 1; cyclorama render a.obj -o {name}");
        assert_refused(&folder, &limited, name);

        let mut child =
            folder.command(&format!("render a.obj --frames 72000 -o {name}")).spawn().unwrap();
        thread::sleep(Duration::from_millis(500));
        child.kill().unwrap();
        child.wait().unwrap();
        assert!(contents(&folder) == before);
    }
}

#[test]
fn links_and_permissions_are_kept() {
    let folder = Folder::with(&[("a.obj", CUBE), ("private", "earlier"), ("locked", "earlier")]);
    let mode = |name| fs::metadata(folder.path(name)).unwrap().permissions().mode() & 0o777;
    fs::set_permissions(folder.path("private"), Permissions::from_mode(0o640)).unwrap();
    fs::set_permissions(folder.path("locked"), Permissions::from_mode(0o444)).unwrap();
    for target in ["private", "new"] {
        let link = format!("to-{target}");
        symlink(target, folder.path(&link)).unwrap();
        folder.bytes(&format!("render a.obj -o {link}"));
        assert!(fs::read_link(folder.path(&link)).is_ok());
        assert_eq!(fs::read_to_string(folder.path(target)).unwrap(), folder.render("a.obj"));
    }
    assert_eq!([mode("private"), mode("new")], [0o640, mode("a.obj")]);
    assert_refused(&folder, "cyclorama render a.obj -o locked", "read-only");
}

#[test]
fn devices_pipes_and_descriptors_are_written_in_place() {
    let folder = Folder::with(&[("a.obj", CUBE)]);
    let picture = folder.render("a.obj");
    for script in [
        "cyclorama render a.obj -o /dev/null && cyclorama render a.obj -o /dev/stdout",
        "cyclorama render a.obj -o >(cat)",
        "mkfifo pipe; cat pipe & cyclorama render a.obj -o pipe; wait",
    ] {
        assert_eq!(shell(&folder, "bash", script).stdout, picture.as_bytes(), "{script}");
    }
    folder.write("log", "earlier\n");
    let log = File::options().append(true).open(folder.path("log")).unwrap();
    assert!(folder.command("render a.obj -o /dev/stdout").stdout(log).status().unwrap().success());
    assert_eq!(fs::read_to_string(folder.path("log")).unwrap(), format!("earlier\n{picture}"));
}

#[test]
fn no_error_repeats_a_control_code() {
    let folder = Folder::with(&[("a.obj", CUBE)]);
    for arguments in [
        "info a.obj @",
        "--@",
        "-@",
        "render --@",
        "render a.obj --glyphs @",
        "--yaw=@",
        "--spin=@",
        "render a.obj --frames @",
        "render @",
        "render a.obj --hide @",
        "render a.obj -o @/@.stl",
        "render a.obj -o @/a",
    ] {
        let arguments = arguments.replace('@', "\x1b]0;x\x07\u{9b}2J");
        let output = folder.command(&arguments).env("CLICOLOR_FORCE", "1").output().unwrap();
        let message = String::from_utf8(output.stderr).unwrap();
        let is_raw = message.contains("\x1b]") || message.contains(['\x07', '\u{9b}']);
        assert!(!output.status.success() && !message.is_empty() && !is_raw, "{message:?}");
    }
}

#[test]
fn the_render_command_runs_in_a_shell_whatever_the_names() {
    let long = "it's a long name ".repeat(12);
    let names: [&[u8]; 7] = [
        b"render",
        b"-o a.obj",
        b"=$HOME `x` !! \"*\".obj",
        b"\x1b]0;x\x07\n\t.obj",
        b"caf\xe9.obj",
        "gr\u{fc}n \u{200b}.obj".as_bytes(),
        long.as_bytes(),
    ];
    for (name, part) in names.into_iter().zip(["--", "-x", "it's $5!", "=a", "~", "info", "\u{fc}"])
    {
        let folder = Folder::with(&[("name", ""), ("part", part)]);
        let model = format!("o {part}\n{CUBE}o other\nf 1 2 7\no third\nf 1 2 8\n");
        // Some file systems refuse names that are not UTF-8.
        if fs::write(folder.0.path().join(OsStr::from_bytes(name)), model).is_err() {
            continue;
        }
        folder.write("name", name);
        let open = r#"$PROGRAM --glyphs ascii --colors none --hide="$(cat part)" -- "$(cat name)""#;
        let mut pty = Pty::run(&format!("cd '{}' && exec {open}", folder.path("")));
        pty.wait_for("q quit").send("r").wait_until(|it| it.contains("--hide"));
        let screen = pty.text();
        let shown = screen.lines().skip_while(|line| !line.starts_with("cyclorama render"));
        let shown: Vec<&str> = shown.map(str::trim_end).collect();
        let last = shown.iter().position(|line| !line.ends_with('\\')).unwrap();
        assert_eq!(pty.send("q").finish(), 0);
        assert!(!pty.has_written("\x1b]0;x"));
        let printed = pty.emulator.screen().contents();

        for command in [shown[..=last].join("\n"), printed] {
            for name in ["sh", "bash"] {
                let output = shell(&folder, name, &command);
                assert!(
                    output.status.success() && output.stdout.len() > 500,
                    "{command}: {output:?}"
                );
            }
        }
    }
}
