//! Turns signals into events.
//!
//! The main loop handles each signal, so that it can restore the terminal before the signal's
//! default action is taken. The watchdog takes over if the loop is too slow.

use std::sync::mpsc::Sender;
use std::{io, thread};

use signal_hook::consts::{SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGTSTP, SIGWINCH};
use signal_hook::iterator::Signals;
use signal_hook::low_level::emulate_default_handler;

use super::events::Event;
use super::{job_control, watchdog};

pub fn listen(sender: Sender<Event>) -> io::Result<()> {
    let mut signals = Signals::new([SIGWINCH, SIGTSTP, SIGINT, SIGQUIT, SIGTERM, SIGHUP])?;
    thread::Builder::new().spawn(move || {
        for signal in signals.forever() {
            // Once the main loop has gone, a signal takes its default action.
            let is_handled = match signal {
                SIGWINCH => sender.send(Event::Resized).is_ok(),
                SIGTSTP => sender.send(Event::Stopped).is_ok(),
                _ if job_control::is_suspended() => false,
                _ => {
                    if sender.send(Event::Ended(signal)).is_ok() {
                        watchdog::restore_when_overdue();
                    }
                    false
                }
            };
            if !is_handled {
                raise_default(signal);
            }
        }
    })?;
    Ok(())
}

/// Does what the signal would have done had it not been caught.
pub fn raise_default(signal: i32) {
    // Only an unknown signal fails.
    let _ = emulate_default_handler(signal);
}
