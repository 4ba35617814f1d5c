//! Input through crossterm's reader, which carries no replies.

use std::io;
use std::sync::mpsc::Sender;
use std::thread;

use crossterm::event::{
    self, KeyCode, KeyEvent, KeyEventKind, KeyModifiers, MouseButton, MouseEvent, MouseEventKind,
};

use super::{Event, ExpectedReplies, input_event};
use crate::input::{Button, Gesture, Input, Key, Phase};

pub fn listen(sender: Sender<Event>, _: ExpectedReplies) -> io::Result<()> {
    thread::Builder::new().spawn(move || {
        loop {
            let event = match event::read() {
                Ok(event::Event::Key(event)) => key(event).map(input_event),
                Ok(event::Event::Mouse(event)) => mouse(event).map(input_event),
                Ok(event::Event::Resize(..)) => Some(Event::Resized),
                Ok(_) => None,
                Err(error) => return drop(sender.send(Event::Failed(error))),
            };
            if let Some(event) = event
                && sender.send(event).is_err()
            {
                return;
            }
        }
    })?;
    Ok(())
}

fn key(event: KeyEvent) -> Option<Input> {
    let key = match event.code {
        KeyCode::Char(letter) if event.modifiers.contains(KeyModifiers::CONTROL) => {
            Key::Control(letter)
        }
        KeyCode::Char(character) => Key::Char(character),
        KeyCode::Home => Key::Home,
        KeyCode::End => Key::End,
        KeyCode::Backspace => Key::Backspace,
        KeyCode::Left => Key::Left,
        KeyCode::Right => Key::Right,
        KeyCode::Up => Key::Up,
        KeyCode::Down => Key::Down,
        KeyCode::PageUp => Key::PageUp,
        KeyCode::PageDown => Key::PageDown,
        KeyCode::Tab => Key::Tab,
        KeyCode::BackTab => Key::BackTab,
        KeyCode::Enter => Key::Enter,
        KeyCode::Esc => Key::Escape,
        _ => return None,
    };
    let phase = match event.kind {
        // The Windows console reports every release.
        KeyEventKind::Press if cfg!(windows) => Phase::Pressed,
        KeyEventKind::Press => Phase::Typed,
        KeyEventKind::Repeat => Phase::Repeated,
        KeyEventKind::Release => Phase::Released,
    };
    Some(Input::Key(key, phase))
}

fn mouse(event: MouseEvent) -> Option<Input> {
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
