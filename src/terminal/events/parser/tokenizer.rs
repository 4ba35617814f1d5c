//! Splits the terminal's bytes into characters and the sequences of ECMA-48.
//!
//! Three rules keep an unfinished sequence from swallowing the keys after it:
//!
//! - A control character ends any sequence and is then read as itself, so Ctrl-C always arrives.
//! - A byte that no terminal sends after an introducer shows that the introducer was a key with Alt.
//! - The caller gives a sequence up when its rest is overdue.

const ESC: u8 = 0x1b;
const BEL: u8 = 0x07;
const DEL: u8 = 0x7f;

/// The most bytes of a sequence that are kept. The longest reply that is read, the device
/// attributes, has about 60. A longer sequence is skipped to its end.
pub const MAX_LENGTH: usize = 256;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Token<'a> {
    /// Text or a control character. The Escape key is one too.
    Char(char),
    /// A control sequence (CSI): its parameter and intermediate bytes, and its final byte.
    Csi(&'a [u8], u8),
    /// The byte after a single shift (SS3).
    Ss3(u8),
    /// The button, column and row of an X10 mouse report, each plus 32.
    X10Mouse([u8; 3]),
    /// A control string, without its introducer and terminator.
    String(StringKind, &'a [u8]),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum StringKind {
    /// An operating system command, such as a colour.
    Osc,
    /// A device control string, such as a setting.
    Dcs,
    /// An application program command, such as a reply of the kitty graphics protocol.
    Apc,
}

/// What the bytes of an unfinished sequence may be.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pending {
    /// They are a whole key, such as Escape or Alt+], unless more follows.
    KeyOrPrefix,
    /// They can only be the start of something longer.
    Prefix,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
enum State {
    #[default]
    Ground,
    Utf8,
    Escape,
    Csi,
    Ss3,
    X10Mouse,
    /// After `CSI [`, which starts F1 to F5 on the Linux console.
    ConsoleFunctionKey,
    String(StringKind),
    /// After the ESC that ended a string. rxvt-unicode sends no backslash after it.
    StringEnd,
}

#[derive(Debug, Default)]
pub struct Tokenizer {
    state: State,
    /// The sequence's bytes after its introducer. One more than [`MAX_LENGTH`] marks an overflow.
    body: Vec<u8>,
}

impl Tokenizer {
    pub fn pending(&self) -> Option<Pending> {
        match self.state {
            State::Ground => None,
            _ if self.body.is_empty() && self.state != State::X10Mouse => {
                Some(Pending::KeyOrPrefix)
            }
            _ => Some(Pending::Prefix),
        }
    }

    /// Whether the last byte was the first of a sequence, if one is pending.
    pub fn has_just_started(&self) -> bool {
        matches!(self.state, State::Escape | State::StringEnd)
            || self.state == State::Utf8 && self.body.len() == 1
    }

    /// Gives up the pending sequence. A lone ESC was the Escape key, and anything else is dropped.
    pub fn give_up(&mut self, emit: &mut impl FnMut(Token)) {
        if self.state == State::Escape {
            emit(Token::Char(ESC.into()));
        }
        self.enter(State::Ground);
    }

    pub fn push(&mut self, byte: u8, emit: &mut impl FnMut(Token)) {
        if !self.continue_sequence(byte, emit) {
            self.give_up(emit);
            match byte {
                ESC => self.enter(State::Escape),
                ..=DEL => emit(Token::Char(byte.into())),
                // These are the bytes that start a character in UTF-8.
                0xc2..=0xf4 => {
                    self.enter(State::Utf8);
                    self.keep(byte);
                }
                _ => {}
            }
        }
    }

    /// Returns whether `byte` belongs to the pending sequence.
    fn continue_sequence(&mut self, byte: u8, emit: &mut impl FnMut(Token)) -> bool {
        let is_first = self.body.is_empty();
        match (self.state, byte) {
            (State::Escape | State::StringEnd, b'[') => self.enter(State::Csi),
            (State::Escape | State::StringEnd, b'O') => self.enter(State::Ss3),
            (State::Escape | State::StringEnd, b']') => self.enter(State::String(StringKind::Osc)),
            (State::Escape | State::StringEnd, b'P') => self.enter(State::String(StringKind::Dcs)),
            (State::Escape | State::StringEnd, b'_') => self.enter(State::String(StringKind::Apc)),
            (State::Escape | State::StringEnd, b'\\') => self.enter(State::Ground),

            (State::Utf8, 0x80..=0xbf) => {
                self.keep(byte);
                match str::from_utf8(&self.body) {
                    Ok(text) => text.chars().map(Token::Char).for_each(emit),
                    Err(error) if error.error_len().is_none() => return true,
                    Err(_) => {}
                }
                self.enter(State::Ground);
            }

            (State::Csi, b'M') if is_first => self.enter(State::X10Mouse),
            (State::Csi, b'[') if is_first => self.enter(State::ConsoleFunctionKey),
            // Without parameters, keys end in a capital, or in `a` to `d` on rxvt.
            (State::Csi, _) if is_first && !matches!(byte, b'0'..=b'Z' | b'a'..=b'd') => {
                return false;
            }
            // rxvt ends a shifted key with `$`, which is otherwise an intermediate byte.
            (State::Csi, b'$') if self.body.iter().all(u8::is_ascii_digit) => {
                self.enter(State::Ground);
            }
            (State::Csi, b' '..=b'?') => self.keep(byte),
            (State::Csi, b'@'..=b'~') => {
                if self.body.len() <= MAX_LENGTH {
                    emit(Token::Csi(&self.body, byte));
                }
                self.enter(State::Ground);
            }

            // Some terminals put a function key's modifiers before its letter.
            (State::Ss3, b'0'..=b'9' | b';') => self.keep(byte),
            (State::Ss3, b'A'..=b'Z' | b'a'..=b'd') => {
                emit(Token::Ss3(byte));
                self.enter(State::Ground);
            }
            (State::ConsoleFunctionKey, b'A'..=b'E') => self.enter(State::Ground),

            // xterm sends NUL for a position that does not fit in a byte.
            (State::X10Mouse, 0 | b' '..) => {
                self.keep(byte);
                if let Ok(report) = self.body[..].try_into() {
                    emit(Token::X10Mouse(report));
                    self.enter(State::Ground);
                }
            }

            (State::String(kind), _) if is_first && !kind.can_start_with(byte) => return false,
            (State::String(kind), BEL | ESC) => {
                if self.body.len() <= MAX_LENGTH {
                    emit(Token::String(kind, &self.body));
                }
                self.enter(if byte == ESC { State::StringEnd } else { State::Ground });
            }
            (State::String(_), b' '..) => self.keep(byte),

            _ => return false,
        }
        true
    }

    fn enter(&mut self, state: State) {
        self.state = state;
        self.body.clear();
    }

    fn keep(&mut self, byte: u8) {
        if self.body.len() <= MAX_LENGTH {
            self.body.push(byte);
        }
    }
}

impl StringKind {
    /// Whether any terminal's reply of this kind starts with `byte`.
    fn can_start_with(self, byte: u8) -> bool {
        match self {
            Self::Osc => byte.is_ascii_digit(),
            Self::Dcs => byte.is_ascii_digit() || b">!$".contains(&byte),
            Self::Apc => byte == b'G',
        }
    }
}
