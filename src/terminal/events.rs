//! Everything that wakes the program, on one channel.

use std::io;
use std::sync::mpsc::Sender;
use std::thread;

use crossterm::event::{
    self, KeyCode, KeyEvent, KeyEventKind, KeyModifiers, MouseButton, MouseEvent, MouseEventKind,
};
use ratatui::layout::Position;

use crate::explorer::{Button, Gesture, Input, Key, Phase};

#[derive(Debug)]
pub enum Event {
    Input(Input),
    Resized,
    /// An errand has ended.
    Woken,
    /// The terminal cannot be read any more.
    Failed(io::Error),
}

pub fn listen(sender: Sender<Event>) {
    thread::spawn(move || {
        loop {
            let event = event::read().map_or_else(|error| Some(Event::Failed(error)), translate);
            if event.is_some_and(|event| {
                matches!(event, Event::Failed(_)) | sender.send(event).is_err()
            }) {
                break;
            }
        }
    });
}

fn translate(event: event::Event) -> Option<Event> {
    match event {
        event::Event::Key(key) => translate_key(key).map(Event::Input),
        event::Event::Mouse(mouse) => translate_mouse(mouse).map(Event::Input),
        event::Event::Resize(..) => Some(Event::Resized),
        _ => None,
    }
}

fn translate_key(event: KeyEvent) -> Option<Input> {
    let key = match event.code {
        KeyCode::Char(letter) if event.modifiers.contains(KeyModifiers::CONTROL) => {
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
        KeyCode::Esc => Key::Escape,
        _ => return None,
    };
    (event.kind != KeyEventKind::Release).then_some(Input::Key(key, Phase::Typed))
}

fn translate_mouse(event: MouseEvent) -> Option<Input> {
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
    Some(Input::Pointer(gesture, Position::new(event.column, event.row)))
}
