//! Stops the process for Ctrl-Z and SIGTSTP, and lets a shell's `kill` end it while it is stopped.

use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;
use std::{io, thread};

use rustix::process::{Signal, getpgrp, getsid, kill_current_process_group};
use rustix::termios::tcgetpgrp;
use signal_hook::consts::SIGTSTP;
use signal_hook::low_level::emulate_default_handler;

/// It is set by hand, to far more than the thread that handles signals needs to wake.
const PENDING_SIGNAL_WAIT: Duration = Duration::from_millis(200);

static IS_SUSPENDED: AtomicBool = AtomicBool::new(false);

/// Whether a shell is there to continue the process if it stops.
pub fn is_available() -> bool {
    getsid(None).is_ok_and(|session| session != getpgrp())
}

/// Whether the process has stopped itself, and has not taken the terminal again.
pub fn is_suspended() -> bool {
    IS_SUSPENDED.load(Ordering::SeqCst)
}

/// Asks the whole job to stop, as the terminal does for Ctrl-Z when it is not raw.
pub fn stop_job() -> io::Result<()> {
    Ok(kill_current_process_group(Signal::TSTP)?)
}

/// Returns when the process is continued.
pub fn stop() -> io::Result<()> {
    IS_SUSPENDED.store(true, Ordering::SeqCst);
    let result = emulate_default_handler(SIGTSTP);
    pause_if_in_background();
    IS_SUSPENDED.store(false, Ordering::SeqCst);
    result
}

/// Gives a pending signal time to end the process. A shell's `kill` continues a job in the
/// background, where reading the terminal or setting its mode would stop it again at once.
pub fn pause_if_in_background() {
    if is_in_background() {
        thread::sleep(PENDING_SIGNAL_WAIT);
    }
}

pub fn is_in_background() -> bool {
    tcgetpgrp(io::stdout()).is_ok_and(|foreground| foreground != getpgrp())
}
