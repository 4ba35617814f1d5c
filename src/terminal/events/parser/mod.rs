//! Turns the terminal's bytes into input and replies, and can never be left stuck.
//!
//! It is written by hand because input is ambiguous in a way that output is not: Alt+] sends just
//! the bytes that start a reply. Parsers of output, such as vte and anstyle-parse, then wait for a
//! terminator for ever and swallow Ctrl-C. So does termina 0.4, and both it and crossterm 0.29 pass
//! replies that they do not know on as keys.
//!
//! The parser reads no clock and no file. Its caller says when bytes came, and calls
//! [`Parser::give_up`] once [`Parser::deadline`] has passed.

mod keys;
mod mouse;
mod parameters;
mod replies;
mod tokenizer;

use std::time::{Duration, Instant};

use parameters::Parameters;
pub use replies::{Reply, TerminalName};
use tokenizer::{Pending, Token, Tokenizer};

use crate::input::{Input, Phase};

/// How long Escape, or a key with Alt, waits to see whether it starts a sequence. It is set by
/// hand, below what a user notices.
const KEY_TIMEOUT: Duration = Duration::from_millis(25);
/// The longest gap within a key's sequence. It allows for TCP's shortest retransmission, 200 ms.
const SEQUENCE_TIMEOUT: Duration = Duration::from_millis(300);
/// The longest gap while a reply is due, which allows for two retransmissions. Escape seldom waits
/// that long, because the start of the reply shows that it was a key.
const REPLY_TIMEOUT: Duration = Duration::from_secs(1);
/// The longest that one sequence may take, so that typing cannot keep an unfinished one open. It is
/// set by hand.
const TOTAL_TIMEOUT: Duration = Duration::from_secs(2);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Parsed {
    Input(Input),
    Reply(Reply),
}

#[derive(Debug, Default)]
pub struct Parser {
    tokenizer: Tokenizer,
    decoder: Decoder,
    started_at: Option<Instant>,
    last_byte_at: Option<Instant>,
}

impl Parser {
    /// Parses `bytes`, which arrived at `now`, and appends what they complete to `parsed`.
    pub fn feed(&mut self, bytes: &[u8], now: Instant, parsed: &mut Vec<Parsed>) {
        for &byte in bytes {
            self.tokenizer.push(byte, &mut |token| parsed.extend(self.decoder.decode(token)));
            if self.tokenizer.has_just_started() {
                self.started_at = Some(now);
            }
            self.last_byte_at = Some(now);
        }
    }

    /// When to give up the unfinished sequence, if there is one.
    pub fn deadline(&self, is_reply_due: bool) -> Option<Instant> {
        let gap = match self.tokenizer.pending()? {
            _ if is_reply_due => REPLY_TIMEOUT,
            Pending::KeyOrPrefix => KEY_TIMEOUT,
            Pending::Prefix => SEQUENCE_TIMEOUT,
        };
        Some((self.last_byte_at? + gap).min(self.started_at? + TOTAL_TIMEOUT))
    }

    pub fn give_up(&mut self, parsed: &mut Vec<Parsed>) {
        self.tokenizer.give_up(&mut |token| parsed.extend(self.decoder.decode(token)));
    }
}

#[derive(Debug, Default)]
struct Decoder {
    /// What the terminal last said of itself. Asking for releases is not enough: Zellij 0.43 accepts
    /// the request and sends none.
    reports_releases: bool,
}

impl Decoder {
    fn decode(&mut self, token: Token) -> Option<Parsed> {
        let reply = match token {
            Token::Csi(body, last) => replies::from_csi(body, last),
            Token::String(kind, body) => replies::from_string(kind, body),
            _ => None,
        };
        if let Some(Reply::KittyKeyboard { reports_releases }) = reply {
            self.reports_releases = reports_releases;
        }
        reply.map(Parsed::Reply).or_else(|| self.input(token).map(Parsed::Input))
    }

    fn input(&self, token: Token) -> Option<Input> {
        let press = if self.reports_releases { Phase::Pressed } else { Phase::Typed };
        match token {
            Token::Char(character) => keys::from_char(character),
            Token::Ss3(letter) => keys::from_ss3(letter),
            Token::X10Mouse(report) => mouse::from_x10(report),
            Token::Csi([b'<', numbers @ ..], last @ (b'M' | b'm')) => {
                mouse::from_sgr(Parameters(numbers), last)
            }
            Token::Csi([], b'O') => Some(Input::FocusLost),
            Token::Csi(body, last) if Parameters(body).is_plain() => {
                keys::from_csi(Parameters(body), last, press)
            }
            Token::Csi(..) | Token::String(..) => None,
        }
    }
}

#[cfg(test)]
mod tests;
