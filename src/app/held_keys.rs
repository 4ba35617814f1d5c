//! Smooth motion from keys that are held.
//!
//! Where the terminal reports releases, a control moves for as long as its key is down.
//!
//! Most terminals report no releases, and repeat only the last key pressed. So each key earns its
//! control some seconds of motion: a tap a fixed step, a repeat the time since the one before.
//! Walking carries on for as long as the turn keys that interrupted it keep arriving.

use crate::input::Key;
use crate::view::{Control, MotionInput};

/// The seconds of motion that one tap is worth.
pub const TAP: f32 = 0.05;
/// Keys that come closer together than this are a held key's repeats.
const REPEAT: f32 = 0.1;
/// Keys that come closer together than this were delivered together.
const BURST: f32 = 0.004;
/// About how long a keyboard waits before it starts to repeat.
const REPEAT_DELAY: f32 = 0.5;
/// Motion that has piled up is worked off within this time.
const CATCH_UP: f32 = 0.1;

/// The last key pressed repeats; if it is silent for this long, its release was lost.
const LOST_RELEASE: f32 = 1.0;

#[derive(Clone, Copy, Debug)]
struct Pushed {
    way: f32,
    /// Seconds since the last key.
    age: f32,
    is_repeating: bool,
    /// Seconds of motion still to make, negative the other way.
    owed: f32,
}

impl Default for Pushed {
    fn default() -> Self {
        Self { way: 0.0, age: f32::INFINITY, is_repeating: false, owed: 0.0 }
    }
}

/// A walk whose key was silenced by a turn key.
#[derive(Clone, Copy, Debug)]
struct Carried {
    way: f32,
    /// Seconds that it goes on for without another key.
    left: f32,
}

#[derive(Clone, Debug, Default)]
pub struct HeldKeys {
    controls: [Pushed; Control::ALL.len()],
    carried: Option<Carried>,
    /// The keys that are known to be down, the latest last.
    down: Vec<(Key, Control, f32)>,
    /// Seconds since the latest of them was heard from, while it should be repeating.
    silence: Option<f32>,
}

impl HeldKeys {
    pub fn typed(&mut self, control: Control, way: f32) {
        let pushed = &mut self.controls[control as usize];
        pushed.is_repeating =
            pushed.way == way && pushed.age < REPEAT && (pushed.is_repeating || pushed.age > BURST);
        pushed.owed += way * if pushed.is_repeating { pushed.age } else { TAP };
        (pushed.way, pushed.age) = (way, 0.0);

        let is_repeating = pushed.is_repeating;
        let walk = self.controls[Control::Advance as usize];
        self.carried = match (control, self.carried) {
            (Control::Turn, Some(carried)) if is_repeating => {
                Some(Carried { left: REPEAT, ..carried })
            }
            (Control::Turn, Some(carried)) if carried.left > 0.0 => {
                Some(Carried { left: REPEAT_DELAY, ..carried })
            }
            (Control::Turn, None) if walk.age < REPEAT => {
                // Two keys pressed together look like two taps, until the second repeats.
                Some(Carried {
                    way: walk.way,
                    left: if walk.is_repeating { REPEAT_DELAY } else { 0.0 },
                })
            }
            (Control::Turn, Some(carried)) if walk.age < REPEAT_DELAY + 2.0 * REPEAT => {
                Some(carried)
            }
            _ => None,
        };
    }

    pub fn pressed(&mut self, key: Key, control: Control, way: f32) {
        if !self.down.iter().any(|&(other, ..)| other == key) {
            self.down.push((key, control, way));
            self.controls[control as usize].owed += way * TAP;
        }
        self.silence = Some(0.0);
    }

    /// Shift may have changed which key it seems to be, so `pushes` says what it does too.
    pub fn released(&mut self, key: Key, pushes: Option<(Control, f32)>) {
        self.down.retain(|&(other, control, way)| other != key && Some((control, way)) != pushes);
        self.interrupted();
    }

    /// Another key has taken over the keyboard's repeating.
    pub fn interrupted(&mut self) {
        self.silence = None;
    }

    /// The motion that the next `seconds` hold.
    pub fn advance(&mut self, seconds: f32) -> MotionInput {
        self.silence = self.silence.map(|silence| silence + seconds);
        if self.silence.take_if(|silence| *silence > LOST_RELEASE).is_some() {
            self.down.clear();
        }
        for &(_, control, way) in &self.down {
            let owed = &mut self.controls[control as usize].owed;
            *owed = (*owed * way).max(seconds) * way;
        }
        let mut input = MotionInput::default();
        for (control, pushed) in Control::ALL.into_iter().zip(&mut self.controls) {
            let most = seconds * (pushed.owed.abs() / CATCH_UP * 3.0 - 2.0).max(1.0);
            input[control] = pushed.owed.clamp(-most, most);
            pushed.owed -= input[control];
            pushed.age += seconds;
        }
        if let Some(carried) = &mut self.carried {
            let walked = carried.left.min(seconds);
            carried.left -= walked;
            if walked > input[Control::Advance].abs() {
                input[Control::Advance] = walked * carried.way;
            }
            if self.controls[Control::Turn as usize].age > REPEAT_DELAY + 2.0 * REPEAT {
                self.carried = None;
            }
        }
        input
    }

    pub fn is_active(&self) -> bool {
        !self.down.is_empty()
            || self.controls.iter().any(|pushed| pushed.owed != 0.0)
            || self.carried.is_some_and(|carried| carried.left > 0.0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Types each key at its millisecond, and sums the turning and walking over `span` of them.
    fn input(keys: &[(u32, Control)], span: std::ops::Range<u32>) -> [f32; 2] {
        let (mut held, mut total) = (HeldKeys::default(), [0.0; 2]);
        for now in 0..span.end {
            keys.iter()
                .filter(|(at, _)| *at == now)
                .for_each(|&(_, control)| held.typed(control, 1.0));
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
        assert_eq!(input(&[(0, Control::Turn), (300, Control::Turn)], 0..1000), [2.0 * TAP, 0.0]);
        assert_eq!(input(&[(0, Control::Turn); 20], 0..1000), [20.0 * TAP, 0.0]);
        assert_eq!(input(&[(0, Control::Advance), (0, Control::Turn)], 0..1000), [TAP, TAP]);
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
            let efforts: Vec<MotionInput> = (0..10).map(|_| held.advance(0.05)).collect();
            [Control::Turn, Control::Advance]
                .map(|control| (efforts.iter().map(|it| it[control]).sum::<f32>() * 100.0).round())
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
