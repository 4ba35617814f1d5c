//! Reads input and replies from the terminal, since crossterm's reader cannot carry replies.

use std::convert::Infallible;
use std::fs::File;
use std::io::{self, IsTerminal, Read, Write};
use std::os::fd::AsFd;
use std::sync::mpsc::Sender;
use std::thread;
use std::time::{Duration, Instant};

use crossterm::terminal::{disable_raw_mode, enable_raw_mode};
use rustix::event::{PollFd, PollFlags, poll};
use rustix::io::retry_on_intr;

use super::parser::{Parsed, Parser};
use super::{Event, ExpectedReplies, Reply, input_event};
use crate::terminal::job_control;

pub fn listen(sender: Sender<Event>, expected: ExpectedReplies) -> io::Result<()> {
    let stdin = io::stdin();
    let terminal = if stdin.is_terminal() {
        stdin.as_fd().try_clone_to_owned()?.into()
    } else {
        File::open("/dev/tty")?
    };
    thread::Builder::new().spawn(move || {
        let Err(error) = read_all(terminal, &sender, &expected);
        sender.send(Event::Failed(error))
    })?;
    Ok(())
}

/// Sends queries, and collects replies up to the device attributes. Keys typed meanwhile are lost.
pub fn ask(queries: &str, timeout: Duration) -> io::Result<Vec<Reply>> {
    let mut terminal = File::options().read(true).write(true).open("/dev/tty")?;
    let (mut parser, mut buffer, mut parsed) = (Parser::default(), [0; 4096], Vec::new());
    let mut exchange = || {
        terminal.write_all(queries.as_bytes())?;
        let deadline = Instant::now() + timeout;
        while !parsed.iter().any(|it| matches!(it, Parsed::Reply(Reply::Attributes { .. })))
            && !is_silent_until(&terminal, Some(deadline))?
            && let count @ 1.. = terminal.read(&mut buffer)?
        {
            parser.feed(&buffer[..count], Instant::now(), &mut parsed);
        }
        io::Result::Ok(())
    };
    enable_raw_mode()?;
    exchange().and(disable_raw_mode())?;
    let reply = |item| if let Parsed::Reply(reply) = item { Some(reply) } else { None };
    Ok(parsed.into_iter().filter_map(reply).collect())
}

fn read_all(
    mut terminal: File,
    sender: &Sender<Event>,
    expected: &ExpectedReplies,
) -> io::Result<Infallible> {
    let (mut parser, mut buffer, mut parsed) = (Parser::default(), [0; 4096], Vec::new());
    loop {
        // Whether a reply is due is asked only after the short wait, when the answer is current.
        if is_silent_until(&terminal, parser.deadline(false))?
            && is_silent_until(&terminal, parser.deadline(expected.is_any_due()))?
        {
            parser.give_up(&mut parsed);
        } else {
            job_control::pause_if_in_background();
            match terminal.read(&mut buffer) {
                Ok(0) => return Err(io::ErrorKind::UnexpectedEof.into()),
                Err(error) if error.kind() == io::ErrorKind::Interrupted => continue,
                count => parser.feed(&buffer[..count?], Instant::now(), &mut parsed),
            }
        }
        let now = Instant::now();
        for item in parsed.drain(..) {
            let event = match item {
                Parsed::Input(input) => input_event(input),
                Parsed::Reply(reply) => Event::Reply(reply, now),
            };
            sender.send(event).map_err(io::Error::other)?;
        }
    }
}

/// Waits for input, and returns whether `deadline` came first.
fn is_silent_until(terminal: &File, deadline: Option<Instant>) -> io::Result<bool> {
    let ready = retry_on_intr(|| {
        let timeout = deadline.and_then(|deadline| (deadline - Instant::now()).try_into().ok());
        poll(&mut [PollFd::new(terminal, PollFlags::IN)], timeout.as_ref())
    })?;
    Ok(ready == 0)
}
