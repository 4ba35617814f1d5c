//! Merges input, replies, signals and wake-ups into one channel.
//!
//! The program blocks on that channel alone, so it needs no polling and uses no CPU while idle.

#[cfg(not(unix))]
mod portable;
#[cfg(unix)]
mod unix;

use std::io;
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, Sender};
use std::time::Instant;

#[cfg(not(unix))]
pub use portable::listen;
#[cfg(unix)]
pub use unix::listen;

use crate::color::Rgb;
use crate::input::Input;
use crate::job::Waker;

/// Where events wait. It exists before the terminal is taken, so that jobs can start sooner.
pub struct EventQueue(
    pub(in crate::terminal) Sender<Event>,
    pub(in crate::terminal) Receiver<Event>,
);

impl EventQueue {
    pub fn new() -> Self {
        let (sender, receiver) = mpsc::channel();
        Self(sender, receiver)
    }

    /// Returns a function that wakes whoever waits for events, from any thread.
    pub fn waker(&self) -> Waker {
        let sender = self.0.clone();
        Arc::new(move || drop(sender.send(Event::Woken)))
    }
}

#[derive(Debug)]
pub enum Event {
    Input(Input),
    /// The terminal answered a query, at this time.
    Reply(Reply, Instant),
    Resized,
    /// A job has ended, or a watched file has changed.
    Woken,
    /// SIGTSTP asked the process to stop until it is continued.
    Stopped,
    /// This signal asked the process to exit.
    Ended(i32),
    /// The terminal cannot be read any more.
    Failed(io::Error),
}

/// The terminal's answer to a query.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reply {
    /// A cursor position report (CPR). Columns count from 1.
    Cursor {
        column: u16,
    },
    TrueColor,
    Background(Rgb),
    SynchronizedOutput,
    KittyKeyboard,
    /// The primary device attributes (DA1), which mark the end of the probe.
    Attributes,
}

/// Defines `key` and `mouse` over the event types in scope, which crossterm and termina name alike.
macro_rules! translations {
    ($escape:ident) => {
        fn key(event: KeyEvent) -> Option<$crate::input::Input> {
            use $crate::input::{Input, Key, Phase};
            let key = match event.code {
                KeyCode::Char(letter) if event.modifiers.contains(Modifiers::CONTROL) => {
                    Key::Control(letter)
                }
                KeyCode::Char(character) => Key::Char(character.to_ascii_lowercase()),
                KeyCode::Left => Key::Left,
                KeyCode::Right => Key::Right,
                KeyCode::Up => Key::Up,
                KeyCode::Down => Key::Down,
                KeyCode::PageUp => Key::PageUp,
                KeyCode::PageDown => Key::PageDown,
                KeyCode::Tab => Key::Tab,
                KeyCode::BackTab => Key::BackTab,
                KeyCode::Enter => Key::Enter,
                KeyCode::$escape => Key::Escape,
                _ => return None,
            };
            let phase = match event.kind {
                KeyEventKind::Press => Phase::Typed,
                KeyEventKind::Repeat => Phase::Repeated,
                KeyEventKind::Release => Phase::Released,
            };
            Some(Input::Key(key, phase))
        }

        fn mouse(event: MouseEvent) -> Option<$crate::input::Input> {
            use $crate::input::Input;
            use $crate::input::{Button, Gesture};
            let gesture = match event.kind {
                MouseEventKind::Down(MouseButton::Left) if event.modifiers.is_empty() => {
                    Gesture::Press(Button::Primary)
                }
                MouseEventKind::Down(_) => Gesture::Press(Button::Secondary),
                MouseEventKind::Drag(_) | MouseEventKind::Moved => Gesture::Move,
                MouseEventKind::Up(_) => Gesture::Release,
                MouseEventKind::ScrollUp => Gesture::WheelUp,
                MouseEventKind::ScrollDown => Gesture::WheelDown,
                MouseEventKind::ScrollLeft | MouseEventKind::ScrollRight => return None,
            };
            Some(Input::Pointer(gesture, (event.column, event.row).into()))
        }
    };
}
use translations;
