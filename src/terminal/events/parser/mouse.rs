//! Decodes xterm's mouse reports: the SGR form, and the X10 form of terminals that lack it.

use super::parameters::Parameters;
use crate::input::{Button, Gesture, Input};

// These are the bits of a report's first number.
const BUTTON: u32 = 0b11;
const MODIFIERS: u32 = 0b1_1100;
const MOTION: u32 = 32;
const WHEEL: u32 = 64;
const EXTRA_BUTTONS: u32 = 128;

/// Decodes `CSI < code ; column ; row`, which ends in `M`, or in `m` for a release.
pub fn from_sgr(parameters: Parameters, last: u8) -> Option<Input> {
    input(parameters.get(0)?, parameters.get(1)?, parameters.get(2)?, last == b'm')
}

pub fn from_x10(report: [u8; 3]) -> Option<Input> {
    let [code, column, row] = report.map(|byte| u32::from(byte).checked_sub(32));
    input(code?, column?, row?, false)
}

/// Columns and rows count from 1.
fn input(code: u32, column: u32, row: u32, is_release: bool) -> Option<Input> {
    let gesture = match code & !MODIFIERS {
        EXTRA_BUTTONS.. => return None,
        WHEEL if !is_release => Gesture::WheelUp,
        wheel if wheel == WHEEL + 1 && !is_release => Gesture::WheelDown,
        WHEEL.. => return None,
        MOTION.. => Gesture::Move,
        // The X10 form has both button bits set for any release.
        button if is_release || button == BUTTON => Gesture::Release,
        _ if code == 0 => Gesture::Press(Button::Primary),
        _ => Gesture::Press(Button::Secondary),
    };
    let [x, y] = [column, row].map(|number| u16::try_from(number.saturating_sub(1)).ok());
    Some(Input::Pointer(gesture, (x?, y?).into()))
}
