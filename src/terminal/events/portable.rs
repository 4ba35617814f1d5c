//! Input through crossterm's reader, which carries no replies.

use std::io;
use std::sync::mpsc::Sender;
use std::thread;

use crossterm::event::{
    self, KeyCode, KeyEvent, KeyEventKind, KeyModifiers as Modifiers, MouseButton, MouseEvent,
    MouseEventKind,
};

use super::Event;

super::translations!(Esc);

pub fn listen(sender: Sender<Event>) -> io::Result<()> {
    thread::spawn(move || {
        loop {
            let event = match event::read() {
                Ok(event::Event::Key(event)) => key(event).map(Event::Input),
                Ok(event::Event::Mouse(event)) => mouse(event).map(Event::Input),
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
    });
    Ok(())
}
