//! The real program on a pseudo-terminal.

use crate::pty::{Pty, XTERM};
use crate::support::Folder;

#[test]
fn keys_mouse_and_resizing_work_and_quitting_restores_the_terminal() {
    let mut pty = Pty::run("exec $PROGRAM avenue");
    pty.wait_for("The avenue");
    assert!(pty.emulator.screen().alternate_screen());
    pty.send("\x1b[C").wait_for("4.3°");
    pty.send("\x1b[<64;5;5M").wait_for("62.7°");
    pty.send("?").wait_for("walk keys");
    pty.resize(60, 20)
        .wait_until(|screen| !screen.contains("triangles") && screen.contains("q quit"));
    assert_eq!(pty.send("q").finish(), 0);
}

#[test]
fn a_piped_model_still_takes_keys() {
    let folder = Folder::with_knot();
    let mut pty = Pty::run(&format!("cat '{}' | $PROGRAM -", folder.path("knot.obj")));
    assert_eq!(pty.wait_for("6000").send("\x03").finish(), 0);
}

#[test]
fn signals_end_it_on_a_restored_terminal() {
    for signal in ["INT", "TERM", "HUP"] {
        assert_ne!(
            Pty::run("exec $PROGRAM arches").wait_for("triangles").signal(signal).finish(),
            0,
            "{signal}"
        );
    }
}

#[test]
fn it_is_suspended_and_continued_and_no_reply_reaches_the_shell() {
    let mut pty = Pty::run("PS1='ready> ' exec sh -i");
    pty.wait_for("ready>").send("$PROGRAM arches\n").wait_for("triangles");
    pty.send("\x1a")
        .wait_until(|screen| screen.contains("Stopped") && screen.trim_end().ends_with("ready>"))
        .assert_restored();
    pty.send("fg\n").wait_for("triangles");
    pty.send("q").wait_until(|screen| screen.trim_end().ends_with("ready>"));
    pty.send("echo status $?; exit\n").wait_for("status 0");
    assert!(pty.finish() == 0 && !pty.text().contains(";2R"), "{}", pty.text());
}

#[test]
fn a_silent_terminal_gets_its_picture_and_its_keys() {
    let mut pty = Pty::answering(&[], "SSH_TTY=x exec $PROGRAM avenue");
    assert_eq!(
        pty.wait_for("no reply")
            .wait_for("30 KB/s")
            .send("\x1b[C")
            .wait_for("4.3°")
            .send("q")
            .finish(),
        0
    );
}

#[test]
fn rapid_resizing_ends_fitted_and_loses_no_key() {
    let mut pty = Pty::run("exec $PROGRAM avenue");
    pty.wait_for("triangles");
    for step in 0..40 {
        pty.resize(20 + step * 7 % 90, 3 + step * 5 % 30).send("m");
    }
    pty.resize(90, 26).wait_until(|screen| {
        screen.contains("fly ")
            && screen.lines().nth(25).is_some_and(|line| line.contains("q quit"))
    });
    assert_eq!(pty.send("q").finish(), 0);
}

#[test]
fn what_ssh_drops_is_found_by_asking_and_held_keys_are_real_where_they_can_be() {
    const MODERN: &[(&str, &str)] = &[
        ("\x1bP$qm\x1b\\", "\x1bP1$r0;48:2::1:2:3m\x1b\\"),
        ("\x1b[?2026$p", "\x1b[?2026;2$y"),
        ("\x1b[>15u\x1b[?u", "\x1b[?15u"),
        ("\x1b[?u", "\x1b[?0u"),
        XTERM[0],
        XTERM[1],
    ];
    let mut pty = Pty::answering(MODERN, "unset LANG; exec $PROGRAM avenue");
    pty.wait_for("blocks rgb").wait_for("triangles").send("\x1b[C");
    pty.wait_until(|screen| screen.contains("yaw") && crate::support::figure(screen, "yaw") > 30.0);
    assert_eq!(pty.send("\x1b[1;1:3C\x1b[113u").finish(), 0);
    assert!(["\x1b[?2026h", "\x1b[>15u", "\x1b[<u"].iter().all(|code| pty.has_written(code)));
}

#[test]
fn modest_terminals_get_nothing_that_they_cannot_show() {
    let folder = Folder::with(&[("art.txt", "╔═é山▀")]);
    for (variables, forbidden) in [
        ("TERM=linux", "8;5;"),
        ("TERM=vt100", "\x1b[3"),
        ("LANG=C", "8;2;"),
        ("LANG=C NO_COLOR=1", "8;5;"),
    ] {
        for path in ["", "avenue", &folder.path("art.txt")] {
            let mut pty = Pty::run(&format!("{variables} exec $PROGRAM {path}"));
            pty.wait_for("q quit").send("?").wait_for("next glyphs").send("q").finish();
            let colors = String::from_utf8(pty.written.clone()).unwrap();
            let mut colors = colors.split('\x1b').filter_map(|code| {
                code.split_once(char::is_alphabetic)
                    .filter(|(before, _)| code[before.len()..].starts_with('m'))
            });
            assert!(
                pty.written.is_ascii()
                    && !colors.any(|(code, _)| format!("\x1b{code}").contains(forbidden)),
                "{variables} {path}"
            );
        }
    }
}

#[test]
fn a_dumb_terminal_gets_one_frame_of_text() {
    let mut pty = Pty::run("TERM=dumb exec $PROGRAM avenue");
    assert!(pty.finish() == 0 && pty.text().contains("___") && !pty.has_written("\x1b"));
}

#[test]
fn a_reader_that_stops_early_is_no_error() {
    let mut pty = Pty::run(
        "($PROGRAM render avenue --format ansi --size 300x100; echo status $? >&2) | head -c 1",
    );
    assert!(
        pty.finish() == 0 && pty.text().contains("tatus 0") && !pty.text().contains("cyclorama"),
        "{}",
        pty.text()
    );
}

#[test]
fn a_long_load_shows_its_progress_can_be_given_up_and_reports_a_late_error() {
    let folder = Folder::with(&[]);
    let lines = "v 0.12345678 0.12345678 0.12345678\n".repeat(6_000_000);
    folder.write("long.obj", lines + "f 1 2 wrong\n");
    let script = format!("RAYON_NUM_THREADS=1 exec $PROGRAM '{}'", folder.path("long.obj"));
    assert_eq!(Pty::run(&script).wait_for("Esc cancel").send("\x1b").finish(), 0);

    let mut pty = Pty::run(&script);
    assert_eq!(pty.wait_for("%").finish(), 1);
    assert!(pty.text().contains("long.obj:6000001"), "{}", pty.text());
}

#[test]
fn an_error_leaves_the_terminal_alone() {
    let mut pty = Pty::run("exec $PROGRAM gone.stl");
    assert_eq!(pty.finish(), 1);
    assert!(pty.text().contains("gone.stl: no such file"));
}
