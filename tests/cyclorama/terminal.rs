//! The real program on a pseudo-terminal.

use crate::pty::Pty;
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
fn an_error_leaves_the_terminal_alone() {
    let mut pty = Pty::run("exec $PROGRAM gone.stl");
    assert_eq!(pty.finish(), 1);
    assert!(pty.text().contains("gone.stl: no such file"));
}
