//! Decodes keys, in the encodings of xterm, rxvt and the kitty keyboard protocol.

use super::parameters::Parameters;
use crate::input::{Input, Key, Phase};

// A sequence carries these bits plus one.
const SHIFT: u32 = 1;
const CONTROL: u32 = 4;

/// The kitty protocol numbers keys that have no character within Unicode's private use area.
const FUNCTIONAL_KEYS: std::ops::RangeInclusive<char> = '\u{e000}'..='\u{f8ff}';
/// The kitty protocol's number for the first key of [`KEYPAD`].
const KEYPAD_START: u32 = 57399;
#[rustfmt::skip]
const KEYPAD: [Key; 24] = {
    use Key::*;
    [
        Char('0'), Char('1'), Char('2'), Char('3'), Char('4'), Char('5'), Char('6'), Char('7'),
        Char('8'), Char('9'), Char('.'), Char('/'), Char('*'), Char('-'), Char('+'), Enter,
        Char('='), Char(','), Left, Right, Up, Down, PageUp, PageDown,
    ]
};

/// The letters of the Russian layout, and those in which the Ukrainian one differs.
const CYRILLIC_LETTERS: &str = "йцукенгшщзхъфывапролджэячсмитьбюіїє";
/// The keys of the US layout that are in the same places as [`CYRILLIC_LETTERS`].
const US_KEYS: &str = "qwertyuiop[]asdfghjkl;'zxcvbnm,.s]'";

/// Decodes a character that came as itself, and so will have no release.
pub fn from_char(character: char) -> Option<Input> {
    let key = match character {
        '\t' | '\r' | '\x1b' | '\x7f' => named(character.into(), 0)?,
        '\x01'..='\x1a' => Key::Control(char::from(character as u8 - 1 + b'a')),
        _ if character.is_control() => return None,
        _ => Key::Char(latin(character, None, character.is_uppercase())),
    };
    Some(Input::Key(key, Phase::Typed))
}

pub fn from_ss3(letter: u8) -> Option<Input> {
    let key = if letter == b'M' { Key::Enter } else { arrow(letter)? };
    Some(Input::Key(key, Phase::Typed))
}

/// Decodes a control sequence. `press` is the phase of a key that is no repeat or release.
pub fn from_csi(parameters: Parameters, last: u8, press: Phase) -> Option<Input> {
    let modifiers = parameters.get(1).unwrap_or(1).saturating_sub(1);
    let key = match (last, parameters.get(0)) {
        (b'u', Some(code)) => {
            let [shifted, base] = [1, 2].map(|part| parameters.part(0, part));
            named(code, modifiers).or_else(|| text_key(code, shifted, base, modifiers))?
        }
        // xterm's modifyOtherKeys, which an earlier program may have left on.
        (b'~', Some(27)) => {
            let code = parameters.get(2)?;
            named(code, modifiers).or_else(|| text_key(code, None, None, modifiers))?
        }
        (b'~', Some(5)) => Key::PageUp,
        (b'~', Some(6)) => Key::PageDown,
        (b'~', Some(1 | 7)) => Key::Home,
        (b'~', Some(4 | 8)) => Key::End,
        (b'Z', _) => Key::BackTab,
        _ => arrow(last)?,
    };
    let phase = match parameters.part(1, 1) {
        Some(2) => Phase::Repeated,
        Some(3) => Phase::Released,
        _ => press,
    };
    Some(Input::Key(key, phase))
}

/// rxvt sends the small letters for arrows with Shift or Ctrl.
fn arrow(letter: u8) -> Option<Key> {
    match letter.to_ascii_uppercase() {
        b'H' => Some(Key::Home),
        b'F' => Some(Key::End),
        b'A' => Some(Key::Up),
        b'B' => Some(Key::Down),
        b'C' => Some(Key::Right),
        b'D' => Some(Key::Left),
        _ => None,
    }
}

fn named(code: u32, modifiers: u32) -> Option<Key> {
    match code {
        9 if modifiers & SHIFT != 0 => Some(Key::BackTab),
        9 => Some(Key::Tab),
        13 => Some(Key::Enter),
        27 => Some(Key::Escape),
        127 => Some(Key::Backspace),
        _ => KEYPAD.get(code.checked_sub(KEYPAD_START)? as usize).copied(),
    }
}

fn text_key(code: u32, shifted: Option<u32>, base: Option<u32>, modifiers: u32) -> Option<Key> {
    let has_shift = modifiers & SHIFT != 0;
    let character = char::from_u32(shifted.filter(|_| has_shift).unwrap_or(code))?;
    if character.is_control() || FUNCTIONAL_KEYS.contains(&character) {
        return None;
    }
    let character = latin(character, base.and_then(char::from_u32), has_shift);
    Some(match (modifiers & CONTROL != 0, has_shift) {
        // Ctrl+Shift+C means copy, and must not quit.
        (true, true) => Key::Control(character.to_ascii_uppercase()),
        (true, false) => Key::Control(character.to_ascii_lowercase()),
        (false, true) => Key::Char(character.to_ascii_uppercase()),
        (false, false) => Key::Char(character),
    })
}

/// Replaces a character outside ASCII by the key in its place on the US layout, which is `base` if
/// the terminal says so. ASCII stays, so that keys go by their labels on Dvorak and AZERTY.
fn latin(character: char, base: Option<char>, has_shift: bool) -> char {
    if character.is_ascii() {
        return character;
    }
    let by_place = || {
        let small = character.to_lowercase().next()?;
        US_KEYS.chars().nth(CYRILLIC_LETTERS.chars().position(|letter| letter == small)?)
    };
    match base.or_else(by_place) {
        Some(',') if has_shift => '<',
        Some('.') if has_shift => '>',
        Some('/') if has_shift => '?',
        key => key.unwrap_or(character),
    }
}
