//! Spells a command so that sh, bash and zsh read back exactly its words, whatever bytes they hold.
//!
//! What a terminal cannot show is written as `"$(printf '\033')"`, since not every sh has `$'\033'`.

use std::fmt::{self, Display};

use unicode_segmentation::UnicodeSegmentation;
use unicode_width::UnicodeWidthStr;

use crate::text::Symbol;

#[derive(Clone, Default)]
pub struct ShellCommand {
    /// Each phrase is a word, or a flag and its value, which stay on one line where they fit.
    phrases: Vec<Vec<Vec<u8>>>,
}

/// The characters that a terminal shows as they are.
#[derive(Clone, Copy, PartialEq)]
pub enum Repertoire {
    Ascii,
    Unicode,
}

/// A piece of a word, within which a line cannot break.
enum Piece<'a> {
    Literal(&'a str),
    Escaped(&'a [u8]),
}

impl ShellCommand {
    pub fn push(&mut self, phrase: &[&[u8]]) {
        self.phrases.push(phrase.iter().map(|word| word.to_vec()).collect());
    }

    pub fn is_empty(&self) -> bool {
        self.phrases.is_empty()
    }

    /// Breaks the command into lines that end in a backslash. A line is wider than `width` only
    /// where one piece is.
    pub fn lines(&self, width: usize, repertoire: Repertoire) -> Vec<String> {
        const CONTINUATION: &str = " \\";
        let room = width.saturating_sub(CONTINUATION.len());
        let (mut lines, mut line) = (Vec::new(), String::new());
        for phrase in &self.phrases {
            let words: Vec<_> = phrase.iter().map(|word| pieces(word, repertoire)).collect();
            let mut needed: usize = words.iter().map(|word| 1 + quote(word).width()).sum();
            for word in &words {
                if !line.is_empty() {
                    if line.width() + needed <= room {
                        line.push(' ');
                    } else {
                        lines.push(std::mem::take(&mut line) + CONTINUATION);
                    }
                }
                needed -= 1 + quote(word).width();
                // A backslash with no space before it continues the word on the next line.
                let mut rest = &word[..];
                while rest.len() > 1 && quote(rest).width() > room {
                    let fits = |count: &usize| quote(&rest[..*count]).width() <= room;
                    let count = (2..rest.len()).take_while(fits).last().unwrap_or(1);
                    lines.push(std::mem::take(&mut line) + &quote(&rest[..count]) + "\\");
                    rest = &rest[count..];
                }
                line += &quote(rest);
            }
        }
        lines.push(line);
        lines.iter().flat_map(|line| line.split('\n')).map(str::to_owned).collect()
    }
}

impl Display for ShellCommand {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let words = self.phrases.iter().flatten();
        let quoted: Vec<_> = words.map(|word| quote(&pieces(word, Repertoire::Unicode))).collect();
        formatter.write_str(&quoted.join(" "))
    }
}

fn pieces(word: &[u8], repertoire: Repertoire) -> Vec<Piece<'_>> {
    let is_shown = |cluster: &str| {
        (cluster.is_ascii() || repertoire == Repertoire::Unicode)
            && Symbol::split(cluster).next().is_some_and(|symbol| symbol.as_str() == cluster)
    };
    let (mut pieces, mut start, mut end) = (Vec::new(), 0, 0);
    for chunk in word.utf8_chunks() {
        let clusters = chunk.valid().graphemes(true).map(|it| (it.len(), Some(it)));
        for (length, cluster) in clusters.chain(chunk.invalid().iter().map(|_| (1, None))) {
            let follows_newline = start < end;
            end += length;
            // A command substitution drops the newlines at its end, so they join what follows.
            if word[end - 1] == b'\n' && end < word.len() {
                continue;
            }
            pieces.push(match cluster {
                Some(cluster) if !follows_newline && is_shown(cluster) => Piece::Literal(cluster),
                _ => Piece::Escaped(&word[start..end]),
            });
            start = end;
        }
    }
    pieces
}

fn quote(pieces: &[Piece]) -> String {
    let is_literal = |piece: &Piece| matches!(piece, Piece::Literal(_));
    let mut quoted = String::new();
    for run in pieces.chunk_by(|a, b| is_literal(a) == is_literal(b)) {
        let (mut text, mut bytes) = (String::new(), Vec::new());
        for piece in run {
            match piece {
                Piece::Literal(literal) => text += literal,
                Piece::Escaped(escaped) => bytes.extend_from_slice(escaped),
            }
        }
        // Newlines that end a word can only be written as they are.
        while bytes.pop_if(|byte| *byte == b'\n').is_some() {
            text.push('\n');
        }
        if !bytes.is_empty() {
            let octal: String = bytes.iter().map(|byte| format!("\\{byte:03o}")).collect();
            quoted += &format!("\"$(printf '{octal}')\"");
        }
        quoted += &quote_text(&text);
    }
    if quoted.is_empty() { "''".into() } else { quoted }
}

fn quote_text(text: &str) -> String {
    let is_plain = |it: char| it.is_ascii_alphanumeric() || "_-+.,/:=".contains(it);
    // zsh expands a word that starts with an equals sign.
    if text.chars().all(is_plain) && !text.starts_with('=') {
        return text.into();
    }
    format!("'{}'", text.replace('\'', r"'\''"))
}

#[cfg(all(test, unix))]
mod tests {
    use std::process::Command;

    use super::*;

    #[test]
    fn every_shell_reads_back_the_words_at_any_width() {
        let odd: [&[u8]; 9] = [
            b"\n",
            b"\r\n",
            b"\xff\x81",
            "e\u{301}山".as_bytes(),
            "\u{200b}\u{202e}".as_bytes(),
            b"'",
            b"=ls",
            b"!!",
            b"\\",
        ];
        let mut random = fastrand::Rng::with_seed(6);
        let mut command = ShellCommand::default();
        command.push(&[b"printf", b"%s\\0"]);
        let mut expected = Vec::new();
        for _ in 0..100 {
            let mut word = Vec::new();
            for _ in 0..random.usize(..12) {
                word.extend_from_slice(random.choice(odd).unwrap());
                word.push(random.u8(1..128));
                word.truncate(word.len() - random.usize(..2));
            }
            command.push(&[&word]);
            expected.extend(word.into_iter().chain([0]));
        }
        let narrow = command.lines(80, Repertoire::Ascii);
        assert!(narrow.iter().all(|line| line.is_ascii() && line.len() <= 80));
        let narrowest = command.lines(1, Repertoire::Unicode);
        for script in [command.to_string(), narrow.join("\n"), narrowest.join("\n")] {
            assert!(!script.contains(|it: char| it.is_control() && it != '\n'));
            for shell in ["sh", "bash", "zsh"] {
                match Command::new(shell).args(["-c", &script]).output() {
                    Ok(output) => assert!(output.stdout == expected, "{shell}: {script}"),
                    Err(_) => assert_ne!(shell, "sh", "only the other shells may be missing"),
                }
            }
        }
    }
}
