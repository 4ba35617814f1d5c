//! Turns key events into smooth motion, whether or not the terminal reports releases.
//!
//! Where it does, an axis moves for as long as its key is down.
//!
//! Most terminals report no releases, and repeat only the last key pressed. So each key event
//! queues some seconds of motion: a tap a fixed step, and a repeat the time since the one before. A
//! walk is latched, and goes on for as long as the turn keys that interrupted it keep arriving.
//!
//! The times are set by hand to span usual keyboard settings. A test covers repeats every 16 to 83
//! ms.

use crate::input::Key;
use crate::view::{Control, MotionInput};

/// The seconds of motion that one tap is worth.
pub const TAP_SECONDS: f32 = 0.05;
/// Keys that come within this many seconds of each other are a held key's repeats.
const MAX_REPEAT_INTERVAL: f32 = 0.1;
/// Keys that come within this many seconds of each other were delivered in one burst.
const BURST_INTERVAL: f32 = 0.004;
/// About how long a keyboard waits before it starts to repeat.
const REPEAT_DELAY: f32 = 0.5;
/// Queued motion speeds up when it exceeds this many seconds, so that it never lags far behind.
const MAX_BACKLOG: f32 = 0.1;
/// The last key pressed repeats; if it is silent for this long, its release was lost.
const RELEASE_TIMEOUT: f32 = 1.0;

/// The key events of one axis of motion.
#[derive(Clone, Copy, Debug)]
struct AxisState {
    /// The direction of the last key, 1 or -1.
    sign: f32,
    /// The seconds since the last key.
    age: f32,
    is_repeating: bool,
    /// The seconds of motion that are queued, negative for the opposite direction.
    pending: f32,
}

impl Default for AxisState {
    fn default() -> Self {
        Self { sign: 0.0, age: f32::INFINITY, is_repeating: false, pending: 0.0 }
    }
}

/// A walk that goes on although a turn key has stopped its key from repeating.
#[derive(Clone, Copy, Debug)]
struct LatchedWalk {
    sign: f32,
    /// The seconds for which the walk goes on without another key.
    remaining: f32,
}

#[derive(Clone, Debug, Default)]
pub struct HeldKeys {
    axes: [AxisState; Control::ALL.len()],
    latched: Option<LatchedWalk>,
    /// The keys that are known to be down, the latest last.
    down: Vec<(Key, Control, f32)>,
    /// The seconds since the latest pressed key sent an event, while it should be repeating.
    silence: Option<f32>,
}

impl HeldKeys {
    /// Takes a press or a repeat from a terminal that reports no releases.
    pub fn typed(&mut self, control: Control, sign: f32) {
        let axis = &mut self.axes[control as usize];
        axis.is_repeating = axis.sign == sign
            && axis.age < MAX_REPEAT_INTERVAL
            && (axis.is_repeating || axis.age > BURST_INTERVAL);
        axis.pending += sign * if axis.is_repeating { axis.age } else { TAP_SECONDS };
        axis.sign = sign;
        axis.age = 0.0;

        let is_repeating = axis.is_repeating;
        let walk = self.axes[Control::Advance as usize];
        self.latched = match (control, self.latched) {
            (Control::Turn, Some(latched)) if is_repeating => {
                Some(LatchedWalk { remaining: MAX_REPEAT_INTERVAL, ..latched })
            }
            (Control::Turn, Some(latched)) if latched.remaining > 0.0 => {
                Some(LatchedWalk { remaining: REPEAT_DELAY, ..latched })
            }
            (Control::Turn, None) if walk.age < MAX_REPEAT_INTERVAL => {
                // Two keys pressed together look like two taps, until the second repeats.
                Some(LatchedWalk {
                    sign: walk.sign,
                    remaining: if walk.is_repeating { REPEAT_DELAY } else { 0.0 },
                })
            }
            (Control::Turn, Some(latched))
                if walk.age < REPEAT_DELAY + 2.0 * MAX_REPEAT_INTERVAL =>
            {
                Some(latched)
            }
            _ => None,
        };
    }

    /// Takes a press or a repeat from a terminal that will report the release.
    pub fn pressed(&mut self, key: Key, control: Control, sign: f32) {
        if !self.down.iter().any(|&(other, ..)| other == key) {
            self.down.push((key, control, sign));
            self.axes[control as usize].pending += sign * TAP_SECONDS;
        }
        self.silence = Some(0.0);
    }

    /// Takes a release. Shift may have changed which key it seems to be, so it is matched by its
    /// `motion` too.
    pub fn released(&mut self, key: Key, motion: Option<(Control, f32)>) {
        self.down.retain(|&(other, control, sign)| other != key && Some((control, sign)) != motion);
        self.interrupted();
    }

    /// Notes that another key has taken over the keyboard's repeating.
    pub fn interrupted(&mut self) {
        self.silence = None;
    }

    /// Returns the motion for the next `seconds`.
    pub fn advance(&mut self, seconds: f32) -> MotionInput {
        if let Some(silence) = &mut self.silence {
            *silence += seconds;
            if *silence > RELEASE_TIMEOUT {
                self.silence = None;
                self.down.clear();
            }
        }
        for &(_, control, sign) in &self.down {
            let pending = &mut self.axes[control as usize].pending;
            *pending = (*pending * sign).max(seconds) * sign;
        }
        let mut input = MotionInput::default();
        for (control, axis) in Control::ALL.into_iter().zip(&mut self.axes) {
            let limit = seconds * (axis.pending.abs() / MAX_BACKLOG * 3.0 - 2.0).max(1.0);
            input[control] = axis.pending.clamp(-limit, limit);
            axis.pending -= input[control];
            axis.age += seconds;
        }
        if let Some(latched) = &mut self.latched {
            let walked = latched.remaining.min(seconds);
            latched.remaining -= walked;
            if walked > input[Control::Advance].abs() {
                input[Control::Advance] = walked * latched.sign;
            }
            if self.axes[Control::Turn as usize].age > REPEAT_DELAY + 2.0 * MAX_REPEAT_INTERVAL {
                self.latched = None;
            }
        }
        input
    }

    pub fn is_active(&self) -> bool {
        !self.down.is_empty()
            || self.axes.iter().any(|axis| axis.pending != 0.0)
            || self.latched.is_some_and(|latched| latched.remaining > 0.0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Types each key at its millisecond, and sums the turning and walking over `span` of them.
    fn input(keys: &[(u32, Control)], span: std::ops::Range<u32>) -> [f32; 2] {
        let (mut held, mut total) = (HeldKeys::default(), [0.0; 2]);
        for now in 0..span.end {
            for &(at, control) in keys {
                if at == now {
                    held.typed(control, 1.0);
                }
            }
            let input = held.advance(0.001);
            if span.contains(&now) {
                total = [total[0] + input[Control::Turn], total[1] + input[Control::Advance]];
            }
        }
        total.map(|seconds| (seconds * 100.0).round() / 100.0)
    }

    fn hold(control: Control, from: u32, to: u32, every: usize) -> Vec<(u32, Control)> {
        std::iter::once(from)
            .chain((from + 400..to).step_by(every))
            .map(|at| (at, control))
            .collect()
    }

    #[test]
    fn each_tap_is_one_exact_step_however_they_arrive() {
        assert_eq!(
            input(&[(0, Control::Turn), (300, Control::Turn)], 0..1000),
            [2.0 * TAP_SECONDS, 0.0]
        );
        assert_eq!(input(&[(0, Control::Turn); 20], 0..1000), [20.0 * TAP_SECONDS, 0.0]);
        assert_eq!(
            input(&[(0, Control::Advance), (0, Control::Turn)], 0..1000),
            [TAP_SECONDS, TAP_SECONDS]
        );
    }

    #[test]
    fn a_held_key_moves_at_one_speed_whatever_its_repeat_rate_and_stops_promptly() {
        for every in [16, 33, 83] {
            let keys = hold(Control::Advance, 0, 3000, every);
            assert_eq!(input(&keys, 1000..2000), [0.0, 1.0], "every {every} ms");
            assert_eq!(input(&keys, 3090..4000), [0.0, 0.0], "every {every} ms");
        }
    }

    #[test]
    fn walking_carries_on_while_a_turn_key_is_held() {
        let keys =
            [hold(Control::Advance, 0, 1000, 33), hold(Control::Turn, 1000, 3000, 33)].concat();
        assert_eq!(input(&keys, 1000..1400)[1], 0.4);
        assert_eq!(input(&keys, 1500..2500), [1.0, 1.0]);
        assert_eq!(input(&keys, 3100..4000), [0.0, 0.0]);
    }

    #[test]
    fn keys_that_report_releases_move_together_for_just_as_long_as_they_are_down() {
        let mut held = HeldKeys::default();
        let second = |held: &mut HeldKeys| {
            let inputs: Vec<MotionInput> = (0..10).map(|_| held.advance(0.05)).collect();
            [Control::Turn, Control::Advance]
                .map(|control| (inputs.iter().map(|it| it[control]).sum::<f32>() * 100.0).round())
        };
        held.pressed(Key::Up, Control::Advance, 1.0);
        held.pressed(Key::Left, Control::Turn, -1.0);
        assert_eq!(second(&mut held), [-50.0, 50.0]);
        held.released(Key::Left, None);
        assert_eq!([(); 4].map(|()| second(&mut held)), [[0.0, 50.0]; 4]);
        held.released(Key::Up, None);
        assert!(!held.is_active());
    }

    #[test]
    fn two_keys_pressed_together_turn_and_walk() {
        let keys = [vec![(0, Control::Advance)], hold(Control::Turn, 20, 3000, 33)].concat();
        assert_eq!(input(&keys, 1500..2500), [1.0, 1.0]);
    }

    #[test]
    fn a_turn_after_a_walk_has_ended_is_only_a_turn() {
        let keys =
            [hold(Control::Advance, 0, 1000, 33), hold(Control::Turn, 1300, 3000, 33)].concat();
        assert_eq!(input(&keys, 1900..2900), [1.0, 0.0]);
    }
}
