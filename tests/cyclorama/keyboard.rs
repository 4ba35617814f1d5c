//! The real program always answers the keyboard, and ends promptly on a restored terminal.

use std::os::unix::fs::PermissionsExt;
use std::thread::sleep;
use std::time::{Duration, Instant};

use crate::pty::{Pty, XTERM};
use crate::support::{Folder, figure};

/// The second that the manual promises, and as much again for a busy machine.
const EXIT_TIMEOUT: Duration = Duration::from_secs(2);

/// Ends a program with Ctrl-C and another with SIGTERM, once `start` has made each busy.
fn assert_ends_promptly(start: impl Fn() -> Pty) {
    for is_key in [true, false] {
        let mut pty = start();
        let asked = Instant::now();
        if is_key { pty.send("\x03") } else { pty.signal("TERM") }.wait_for_exit();
        assert!(asked.elapsed() < EXIT_TIMEOUT, "{:?}", asked.elapsed());
        assert_eq!(pty.finish() == 0, is_key);
    }
}

/// Writes a stand-in for tmux, and returns the variables that put a program inside it.
fn inside_tmux(folder: &Folder, script: &str) -> String {
    folder.write("tmux", format!("#!/bin/sh\n{script}\n"));
    std::fs::set_permissions(folder.path("tmux"), PermissionsExt::from_mode(0o755)).unwrap();
    format!("PATH='{}':$PATH TMUX=1 TMUX_PANE=%1", folder.path(""))
}

#[test]
fn keys_arrive_after_alt_keys_and_unfinished_replies() {
    for start in ["\x1b]", "\x1bP", "\x1b_", "\x1b[", "\x1bO", "\x1b]11;rgb:ff", "\x1b_Gi=1;"] {
        let mut pty = Pty::run("exec $PROGRAM avenue");
        pty.wait_for("triangles").send(start).send("\x1b[C").wait_for("4.3°");
        assert_eq!(pty.send(start).send("\x03").finish(), 0, "{start:?}");
    }
    let mut pty = Pty::run("exec $PROGRAM avenue");
    pty.wait_for("triangles").send("\x1bP1$r");
    sleep(Duration::from_millis(1500));
    assert_eq!(pty.send("q").finish(), 0);
}

#[test]
fn rxvts_reply_without_its_backslash_swallows_nothing() {
    const RXVT: &[(&str, &str)] =
        &[("\x1b]11;?\x1b\\", "\x1b]11;rgb:ffff/ffff/ffff\x1b"), XTERM[0], XTERM[1]];
    let mut pty = Pty::answering(RXVT, "exec $PROGRAM avenue");
    assert_eq!(pty.wait_for("delay").send("l").wait_for("4.3°").send("q").finish(), 0);
}

#[test]
fn a_tap_is_one_step_where_the_kitty_protocol_reports_no_releases() {
    const ZELLIJ: &[(&str, &str)] = &[("\x1b[?u", "\x1b[?1u"), XTERM[0], XTERM[1]];
    let mut pty = Pty::answering(ZELLIJ, "exec $PROGRAM avenue");
    pty.wait_for("triangles").send("\x1b[C").read_for(Duration::from_millis(1500));
    assert_eq!(figure(&pty.text(), "yaw"), 4.3);
    // This is Ctrl-C on a Cyrillic layout.
    assert_eq!(pty.send("\x1b[1089::99;5u").finish(), 0);
}

#[test]
fn under_a_multiplexer_only_two_queries_reach_the_terminal_and_none_if_one_would_fire_a_binding() {
    let (free, bound) = (Folder::with(&[]), Folder::with(&[]));
    let active = "case \"$*\" in *pane_active*) echo 1101;; esac";
    let binding = "case \"$*\" in list-keys*) echo bind-key;; esac";
    for (variables, expected) in [
        ("TERM=screen STY=1".to_owned(), 2),
        (inside_tmux(&free, active), 2),
        (inside_tmux(&bound, &format!("{active}\n{binding}")), 0),
    ] {
        let mut pty = Pty::run(&format!("{variables} exec $PROGRAM avenue --spin"));
        pty.wait_until(|screen| screen.contains("yaw") && figure(screen, "yaw") > 30.0);
        assert_eq!(pty.send("q").finish(), 0);
        let written = String::from_utf8_lossy(&pty.written);
        assert_eq!(written.matches("\x1b[6n").count(), expected, "{variables}");
    }
}

#[test]
fn quitting_does_not_wait_for_a_silent_terminal_behind_a_multiplexer() {
    const ONLY_SCREEN_ANSWERS: &[(&str, &str)] = &[XTERM[1]];
    let mut pty = Pty::answering(ONLY_SCREEN_ANSWERS, "TERM=screen STY=1 exec $PROGRAM avenue");
    pty.wait_for("triangles");
    let asked = Instant::now();
    assert!(pty.send("q").finish() == 0 && asked.elapsed() < EXIT_TIMEOUT);
}

#[test]
fn a_terminal_without_a_size_gets_that_of_the_variables_or_80x24() {
    for (variables, cols, rows) in
        [("", 80, 24), ("COLUMNS=90 LINES=28", 90, 28), ("COLUMNS=0 LINES=many", 80, 24)]
    {
        let run = |arguments: &str| {
            Pty::run(&format!("stty rows 0 cols 0; {variables} exec $PROGRAM {arguments}"))
        };
        let mut pty = run("avenue");
        pty.wait_until(|screen| screen.lines().nth(rows - 1).unwrap().contains("q quit"));
        assert_eq!(pty.send("q").finish(), 0);

        let [mut found, mut sized] = ["".to_owned(), format!("--size {cols}x{rows}")]
            .map(|size| run(&format!("render avenue --format text {size}")));
        assert_eq!((found.finish(), found.text()), (sized.finish(), sized.text()));
    }
}

#[test]
fn it_ends_promptly_while_the_main_thread_is_blocked() {
    let folder = Folder::with(&[]);
    let variables = inside_tmux(&folder, "exec sleep 5 2>&-");
    assert_ends_promptly(|| {
        let mut pty = Pty::run(&format!("{variables} exec $PROGRAM avenue"));
        while !pty.emulator.screen().alternate_screen() {
            pty.read_for(Duration::from_millis(10));
        }
        pty
    });
}

#[test]
fn it_ends_promptly_on_a_terminal_that_has_stopped_answering() {
    assert_ends_promptly(|| {
        let mut pty = Pty::run("exec $PROGRAM avenue --spin");
        pty.wait_for("delay");
        pty
    });
}

#[test]
fn it_ends_promptly_on_a_terminal_that_has_stopped_reading() {
    assert_ends_promptly(|| {
        let mut pty = Pty::answering(&[], "COLORTERM=truecolor exec $PROGRAM avenue --spin");
        pty.wait_for("triangles").stop_reading();
        sleep(Duration::from_secs(2));
        pty
    });
}

#[test]
fn it_ends_promptly_while_pictures_are_being_saved() {
    let folder = Folder::with(&[]);
    assert_ends_promptly(|| {
        let mut pty = Pty::run(&format!("cd '{}'; exec $PROGRAM avenue", folder.path("")));
        pty.wait_for("triangles").send(&"t".repeat(500)).send("?").wait_for("walk keys");
        pty
    });
}

#[test]
fn a_suspended_job_is_ended_by_the_shells_kill() {
    let mut pty = Pty::run("PS1='ready> ' exec sh -i");
    pty.wait_for("ready>").send("$PROGRAM arches\n").wait_for("triangles");
    pty.send("\x1a").wait_for("Stopped").send("kill %1; bg; wait %1; echo status $?\n");
    assert_eq!(pty.wait_for("status 143").send("exit 0\n").finish(), 0);
}

#[test]
#[cfg(target_os = "linux")]
fn running_out_of_memory_is_reported_on_a_restored_terminal() {
    use rustix::process::{Pid, Resource, Rlimit, prlimit};

    let mut pty = Pty::run("ulimit -c 0; exec $PROGRAM arches");
    // A thread that cannot start is a panic. This scene never rests, so it needs none for a still.
    pty.wait_for("triangles").send("l").wait_for("4.3°").read_for(Duration::from_millis(500));
    let pid = Pid::from_raw(pty.process_id().try_into().unwrap());
    prlimit(pid, Resource::As, Rlimit { current: Some(0), maximum: Some(0) }).unwrap();
    assert_ne!(pty.resize(1000, 500).finish(), 0);
    assert!(pty.text().contains("memory ran out"), "{}", pty.text().trim());
}
