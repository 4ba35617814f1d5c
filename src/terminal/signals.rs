//! Turns signals into events, and implements job control.
//!
//! The main loop handles each signal, so that it can restore the terminal before the signal's
//! default action is taken.

use std::sync::mpsc::Sender;
use std::time::Duration;
use std::{io, thread};

use rustix::process::{Signal, getpgrp, getsid, kill_current_process_group};
use signal_hook::consts::{SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGTSTP, SIGWINCH};
use signal_hook::iterator::Signals;
use signal_hook::low_level::emulate_default_handler;

use super::events::Event;

/// How long the main loop has to exit before the signal is enforced, as it must be if a write
/// blocks. It is longer than the 3 s for which leaving waits for replies.
const GRACE_PERIOD: Duration = Duration::from_secs(4);

pub fn listen(sender: Sender<Event>) -> io::Result<()> {
    let mut signals = Signals::new([SIGWINCH, SIGTSTP, SIGINT, SIGQUIT, SIGTERM, SIGHUP])?;
    thread::spawn(move || {
        for signal in signals.forever() {
            // Once the main loop has gone, a signal takes its default action.
            let is_handled = match signal {
                SIGWINCH => sender.send(Event::Resized).is_ok(),
                SIGTSTP => sender.send(Event::Stopped).is_ok(),
                _ => {
                    if sender.send(Event::Ended(signal)).is_ok() {
                        thread::sleep(GRACE_PERIOD);
                        let _ = crossterm::terminal::disable_raw_mode();
                    }
                    false
                }
            };
            if !is_handled {
                raise_default(signal);
            }
        }
    });
    Ok(())
}

/// Does what the signal would have done had it not been caught.
pub fn raise_default(signal: i32) {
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
    raise_default(SIGTSTP);
}
