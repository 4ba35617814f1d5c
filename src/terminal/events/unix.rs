//! Input and replies through termina's parser, since crossterm's reader cannot carry replies.

use std::fs::File;
use std::io::{self, IsTerminal, Read};
use std::os::fd::AsFd;
use std::sync::mpsc::Sender;
use std::thread;
use std::time::Instant;

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use termina::escape::csi::{Csi, Cursor, DecModeSetting, Device, Keyboard, Mode};
use termina::escape::osc::{ColorOrQuery, DynamicColorNumber, Osc};
use termina::event::{
    KeyCode, KeyEvent, KeyEventKind, Modifiers, MouseButton, MouseEvent, MouseEventKind,
};

use super::{Event, Reply};
use crate::color::Rgb;
use crate::input::Input;

super::translations!(Escape);

/// How long a lone escape waits for the rest of a sequence that the link has split.
const ESCAPE_WAIT: Timespec = Timespec { tv_sec: 0, tv_nsec: 25_000_000 };

pub fn listen(sender: Sender<Event>) -> io::Result<()> {
    let stdin = io::stdin();
    let terminal = if stdin.is_terminal() {
        stdin.as_fd().try_clone_to_owned()?.into()
    } else {
        File::open("/dev/tty")?
    };
    thread::spawn(move || {
        let Err(error) = read_all(terminal, &sender);
        sender.send(Event::Failed(error))
    });
    Ok(())
}

fn read_all(mut terminal: File, sender: &Sender<Event>) -> io::Result<std::convert::Infallible> {
    let (mut parser, mut buffer) = (termina::Parser::default(), [0; 4096]);
    loop {
        let bytes = match terminal.read(&mut buffer) {
            Ok(0) => return Err(io::ErrorKind::UnexpectedEof.into()),
            Err(error) if error.kind() == io::ErrorKind::Interrupted => continue,
            count => &buffer[..count?],
        };
        let now = Instant::now();
        let is_followed =
            || poll(&mut [PollFd::new(&terminal, PollFlags::IN)], Some(&ESCAPE_WAIT)) == Ok(1);
        for event in events(&mut parser, bytes, bytes.ends_with(b"\x1b") && is_followed(), now) {
            sender.send(event).map_err(io::Error::other)?;
        }
    }
}

fn events(
    parser: &mut termina::Parser,
    bytes: &[u8],
    more_follows: bool,
    now: Instant,
) -> impl Iterator<Item = Event> {
    // The parser would take an escape and the key after it for that key with Alt, or for one escape.
    let is_boundary = |pair: &[u8]| pair[0] == 0x1b && !b"[]OP\\".contains(&pair[1]);
    let mut start = 0;
    for end in (1..bytes.len()).filter(|&end| is_boundary(&bytes[end - 1..])) {
        parser.parse(&bytes[std::mem::replace(&mut start, end)..end], false);
    }
    parser.parse(&bytes[start..], more_follows);

    // Terminals spell the probe's colour in more ways than the parser reads.
    let true_color = [b"1:2:3m\x1b\\", b"1;2;3m\x1b\\"]
        .iter()
        .any(|end| memchr::memmem::find(bytes, *end).is_some());
    let parsed = std::iter::from_fn(|| parser.pop()).filter_map(move |event| match event {
        termina::Event::Key(event) => key(event).map(Event::Input),
        termina::Event::Mouse(event) => mouse(event).map(Event::Input),
        termina::Event::FocusOut => Some(Event::Input(Input::FocusLost)),
        other => reply(other).map(|reply| Event::Reply(reply, now)),
    });
    true_color.then_some(Event::Reply(Reply::TrueColor, now)).into_iter().chain(parsed)
}

fn reply(event: termina::Event) -> Option<Reply> {
    Some(match event {
        termina::Event::Csi(Csi::Cursor(Cursor::ActivePositionReport { col, .. })) => {
            Reply::Cursor { column: col.get() }
        }
        termina::Event::Csi(Csi::Mode(Mode::ReportDecPrivateMode {
            setting: DecModeSetting::Set | DecModeSetting::Reset,
            ..
        })) => Reply::SynchronizedOutput,
        termina::Event::Csi(Csi::Keyboard(Keyboard::ReportFlags(_))) => Reply::KittyKeyboard,
        termina::Event::Csi(Csi::Device(Device::DeviceAttributes(()))) => Reply::Attributes,
        termina::Event::Osc(Osc::ChangeDynamicColors(
            DynamicColorNumber::TextBackgroundColor,
            colors,
        )) => match colors.first()? {
            ColorOrQuery::Color(color) => {
                Reply::Background(Rgb([color.red, color.green, color.blue]))
            }
            ColorOrQuery::Query => return None,
        },
        _ => return None,
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::input::{Key, Phase};

    fn parsed(bytes: &[u8]) -> (Vec<Input>, Vec<Reply>) {
        let (mut inputs, mut replies) = (Vec::new(), Vec::new());
        for event in events(&mut termina::Parser::default(), bytes, false, Instant::now()) {
            match event {
                Event::Input(input) => inputs.push(input),
                Event::Reply(reply, _) => replies.push(reply),
                other => panic!("{other:?}"),
            }
        }
        (inputs, replies)
    }

    #[test]
    fn replies_are_never_taken_for_keys_and_swallow_none() {
        let (inputs, replies) = parsed(b"\x1bP1$r0;48:2::1:2:3m\x1b\\\x1b]11;rgb:ffff/8080/0000\x07\x1b[?2026;2$yq\x1b[?0u\x1b[1;2R\x1b[?62;22c");
        assert_eq!(inputs, [Input::Key(Key::Char('q'), Phase::Typed)]);
        let orange = Reply::Background(Rgb([255, 128, 0]));
        assert_eq!(
            replies,
            [
                Reply::TrueColor,
                orange,
                Reply::SynchronizedOutput,
                Reply::KittyKeyboard,
                Reply::Cursor { column: 2 },
                Reply::Attributes
            ]
        );
        assert_eq!(parsed(b"\x1bP0$r\x1b\\\x1b[?2026;0$y"), (vec![], vec![]));
    }

    #[test]
    fn an_escape_that_arrives_with_a_reply_or_a_key_is_still_an_escape() {
        let [escape, quit] = [Key::Escape, Key::Char('q')].map(|key| Input::Key(key, Phase::Typed));
        assert_eq!(
            parsed(b"\x1b\x1b[5;7R\x1bq"),
            (vec![escape, escape, quit], vec![Reply::Cursor { column: 7 }])
        );
    }

    #[test]
    fn the_kitty_protocol_reports_releases_and_shifted_keys() {
        let expected = [
            (Key::Up, Phase::Repeated),
            (Key::Up, Phase::Released),
            (Key::Char('?'), Phase::Typed),
            (Key::Control('c'), Phase::Typed),
        ];
        assert_eq!(
            parsed(b"\x1b[1;1:2A\x1b[1;1:3A\x1b[47:63;2u\x1b[99;5u").0,
            expected.map(|(key, phase)| Input::Key(key, phase))
        );
    }
}
