//! Signals as events, and job control.

use std::sync::mpsc::Sender;
use std::time::Duration;
use std::{io, thread};

use rustix::process::{Signal, getpgrp, getsid, kill_current_process_group};
use signal_hook::consts::{SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGTSTP, SIGWINCH};
use signal_hook::iterator::Signals;
use signal_hook::low_level::emulate_default_handler;

use super::events::Event;

/// How long the program has to end by itself, which it cannot while a write blocks.
const GRACE: Duration = Duration::from_secs(4);

pub fn listen(sender: Sender<Event>) -> io::Result<()> {
    let mut signals = Signals::new([SIGWINCH, SIGTSTP, SIGINT, SIGQUIT, SIGTERM, SIGHUP])?;
    thread::spawn(move || {
        for signal in signals.forever() {
            // Once nobody listens, a signal does what it would have done anyway.
            let is_heard = match signal {
                SIGWINCH => sender.send(Event::Resized).is_ok(),
                SIGTSTP => sender.send(Event::Stopped).is_ok(),
                _ => {
                    if sender.send(Event::Ended(signal)).is_ok() {
                        thread::sleep(GRACE);
                        let _ = crossterm::terminal::disable_raw_mode();
                    }
                    false
                }
            };
            if !is_heard {
                obey(signal);
            }
        }
    });
    Ok(())
}

/// Does what the signal would have done had it not been caught.
pub fn obey(signal: i32) {
    // Only an unknown signal fails.
    let _ = emulate_default_handler(signal);
}

/// Whether a shell is there to continue the process if it stops.
pub fn has_job_control() -> bool {
    getsid(None).is_ok_and(|session| session != getpgrp())
}

/// Asks the whole job to stop, as the terminal does for Ctrl-Z when it is not raw.
pub fn stop_job() -> io::Result<()> {
    Ok(kill_current_process_group(Signal::TSTP)?)
}

/// Returns when the process is continued.
pub fn stop() {
    obey(SIGTSTP);
}
