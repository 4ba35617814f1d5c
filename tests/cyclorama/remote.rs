//! The real program through a real sshd on loopback, through tmux and through screen.
//!
//! These need programs that cargo does not bring, so they run only with `--ignored`.

use std::net::{TcpListener, TcpStream};
use std::process::{Child, Command};
use std::time::Duration;

use crate::pty::Pty;
use crate::support::{Folder, PROGRAM};

/// A server with throwaway keys, which lets only this test in.
struct Sshd {
    folder: Folder,
    server: Child,
    port: u16,
}

impl Sshd {
    fn start() -> Self {
        Self::start_with("")
    }

    fn start_with(rules: &str) -> Self {
        let folder = Folder::with(&[]);
        for key in ["host", "user"] {
            shell(&format!("ssh-keygen -q -t ed25519 -N '' -f {}", folder.path(key)));
        }
        let port = TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().port();
        let (host, user) = (folder.path("host"), folder.path("user.pub"));
        let settings = "PasswordAuthentication no\nKbdInteractiveAuthentication no\nStrictModes no\nPidFile none";
        folder.write("config", format!("ListenAddress 127.0.0.1:{port}\nHostKey {host}\nAuthorizedKeysFile {user}\n{settings}\n{rules}\n"));
        let server = Command::new("/usr/sbin/sshd")
            .args(["-D", "-f", &folder.path("config")])
            .spawn()
            .unwrap();
        eventually(|| TcpStream::connect(("127.0.0.1", port)).is_ok());
        Self { folder, server, port }
    }

    fn run(&self, command: &str) -> Pty {
        let (key, known) = (self.folder.path("user"), self.folder.path("known"));
        let options = format!(
            "-F none -i {key} -o UserKnownHostsFile={known} -o StrictHostKeyChecking=accept-new"
        );
        Pty::run(&format!("exec ssh -qt {options} -p {} 127.0.0.1 '{command}'", self.port))
    }
}

impl Drop for Sshd {
    fn drop(&mut self) {
        _ = self.server.kill();
        _ = self.server.wait();
    }
}

fn shell(command: &str) -> String {
    String::from_utf8(Command::new("sh").args(["-c", command]).output().unwrap().stdout).unwrap()
}

fn eventually(holds: impl Fn() -> bool) {
    assert!((0..300).any(|_| {
        std::thread::sleep(Duration::from_millis(100));
        holds()
    }));
}

/// Whether the sidebar shows a delay, which only a reply from the far end gives.
fn is_measured(screen: &str) -> bool {
    screen.lines().any(|line| line.contains("delay") && line.trim_end().ends_with("ms"))
}

#[test]
#[ignore = "needs sshd"]
fn over_ssh_it_measures_the_link_finds_unicode_and_restores_the_terminal() {
    let sshd = Sshd::start();
    let mut pty = sshd.run(&format!("unset LANG LC_ALL; {PROGRAM} avenue"));
    pty.wait_until(is_measured).wait_for("blocks 256").send("\x1b[C").wait_for("4.3°");
    assert_eq!(pty.send("q").finish(), 0);
}

#[test]
#[ignore = "needs sshd"]
fn a_dropped_connection_ends_the_process_even_if_hangups_are_ignored() {
    let sshd = Sshd::start();
    let pid = sshd.folder.path("pid");
    let mut pty = sshd.run(&format!("trap \"\" HUP; echo $$ > {pid}; exec {PROGRAM} avenue"));
    let is_running = || {
        shell(&format!("ps -o stat= -p $(cat {pid})"))
            .trim()
            .chars()
            .next()
            .is_some_and(|state| state != 'Z')
    };
    pty.wait_for("triangles");
    assert!(is_running());
    pty.signal("KILL");
    eventually(|| !is_running());
}

#[test]
#[ignore = "needs tmux"]
fn through_tmux_replies_come_from_the_far_end_and_the_pane_is_left_as_it_was() {
    let folder = Folder::with(&[]);
    let tmux = format!("tmux -f /dev/null -S {}", folder.path("socket"));
    let script = "$PROGRAM avenue; echo \"option [$(tmux show-options -p allow-passthrough)]\"; read line; echo \"typed [$line]\"; read line";
    let mut pty = Pty::run(&format!("exec {tmux} new-session '{script}'"));
    pty.wait_for("triangles").send("l").wait_for("4.3°").wait_until(is_measured);
    assert!(
        pty.has_written("\x1b[6n")
            && shell(&format!("{tmux} show-options -g allow-passthrough")).contains("off")
    );
    pty.send("q").wait_for("option []").send("\r").wait_for("typed []").send("\r").finish();
}

#[test]
#[ignore = "needs tmux"]
fn no_reply_is_typed_into_another_pane() {
    let folder = Folder::with(&[]);
    let tmux = format!("tmux -f /dev/null -S {}", folder.path("socket"));
    let mut pty = Pty::run(&format!(
        "exec {tmux} new-session 'read line; echo \"typed [$line]\"; read line' ';' split-window -d '$PROGRAM avenue --spin'"
    ));
    pty.wait_until(|screen| screen.contains("yaw") && crate::support::figure(screen, "yaw") > 60.0);
    pty.send("\r").wait_for("typed []");
    shell(&format!("{tmux} kill-server"));
}

#[test]
#[ignore = "needs tmux and screen"]
fn the_prefix_key_works_while_the_picture_moves() {
    let folder = Folder::with(&[("screenrc", "msgminwait 0\nbind y stuff g\n")]);
    let [socket, sockets, screenrc] = ["socket", "sockets", "screenrc"].map(|it| folder.path(it));
    let program = "$PROGRAM avenue --spin";
    let tmux = format!("exec tmux -f /dev/null -S {socket} bind y send g ';' new '{program}'");
    let screen =
        format!("SCREENDIR={sockets} exec screen -c {screenrc} -T screen-256color {program}");
    for (script, prefix) in [(tmux, "\x02"), (screen, "\x01")] {
        let mut pty = Pty::run(&script);
        pty.wait_for("blocks 256").wait_until(is_measured);
        pty.send(prefix).read_for(Duration::from_secs(1));
        pty.send("y").wait_until(|screen| screen.contains(" 256") && !screen.contains("blocks"));
        assert_eq!(pty.send("q").finish(), 0);
    }
}

#[test]
#[ignore = "needs screen"]
fn through_screen_replies_come_from_the_far_end() {
    let folder = Folder::with(&[]);
    let mut pty = Pty::run(&format!(
        "SCREENDIR={} COLORTERM=truecolor exec screen -c /dev/null -T screen-256color $PROGRAM avenue",
        folder.path("sockets")
    ));
    pty.wait_for("blocks 256").send("l").wait_for("4.3°").wait_until(is_measured);
    assert!(pty.has_written("\x1b[6n"));
    pty.send("q").finish();
}

#[test]
#[ignore = "needs sshd"]
fn a_guest_gets_the_world_whatever_he_asks_for_and_leaves_no_file() {
    let home = Folder::with(&[]);
    let command = format!("cd {} && exec {PROGRAM} --guest museum", home.path(""));
    let sshd = Sshd::start_with(&format!("ForceCommand {command}\nDisableForwarding yes"));
    let mut pty = sshd.run("sh");
    pty.wait_for("Hall of doors")
        .send("t\x1ari")
        .wait_for("pitch")
        .read_for(Duration::from_secs(1));
    assert_eq!(pty.send("q").finish(), 0);
    assert_eq!(std::fs::read_dir(home.0.path()).unwrap().count(), 0);
    assert!(!pty.has_written("cyclorama render"));
}
