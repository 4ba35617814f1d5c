//! Ends the process within a second of Ctrl-C or a signal, whatever the main thread is doing.
//!
//! The main loop gets the request as an event, and normally ends at once. It cannot while it draws a
//! heavy frame, blocks on a write, or waits for replies or for a picture to be saved.

use std::sync::Once;
use std::time::Duration;
use std::{process, thread};

use super::modes;

/// How long the main thread has to end the process. With the time that [`modes::force_restore`]
/// takes, it leaves about a fifth of the second to spare.
const GRACE_PERIOD: Duration = Duration::from_millis(450);

/// Starts the countdown for Ctrl-C, which exits with status 0 as quitting does.
pub fn on_interrupt_key() {
    static STARTED: Once = Once::new();
    STARTED.call_once(|| {
        thread::spawn(|| {
            restore_when_overdue();
            process::exit(0)
        });
    });
}

/// Returns only if the main thread has not ended the process in time. The caller must then end it.
pub fn restore_when_overdue() {
    thread::sleep(GRACE_PERIOD);
    modes::force_restore();
}
