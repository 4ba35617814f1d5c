//! Errors and warnings about a file, in a compiler's style: `file:line:column: cause`, with an
//! excerpt. Files are untrusted, so all their text is made printable before it can reach a
//! terminal.

use std::fmt;
use std::ops::Range;

use crate::text::{Symbol, printable};

/// What is wrong, in words. A caller that knows the file and the line makes it a [`Diagnostic`].
pub type Cause = String;

/// An error that stopped an import, or a warning about one that succeeded.
///
/// It displays as `file:line:column: cause`, without control codes. The alternate form, `{:#}`,
/// adds the offending line with a mark under the spot, where that is known.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Diagnostic {
    file: String,
    line: Option<usize>,
    excerpt: Option<Box<Excerpt>>,
    cause: String,
}

#[derive(Clone, Debug, PartialEq, Eq)]
struct Excerpt {
    column: usize,
    text: String,
}

impl Excerpt {
    /// How many symbols of a long line are shown on each side of the mark's start. Twice this, with
    /// the ellipses and a line number, fills 80 columns.
    const CONTEXT: usize = 34;

    /// Quotes `line`, and underlines the range `marked` of its bytes.
    fn new(number: usize, line: &str, marked: Range<usize>) -> Self {
        let symbols = |text: &str| Symbol::split(&printable(text)).collect::<Vec<_>>();
        let width = |symbols: &[Symbol]| symbols.iter().map(Symbol::width).sum::<usize>();
        let text = |symbols: &[Symbol]| symbols.iter().map(Symbol::as_str).collect::<String>();

        let before = symbols(&line[..marked.start]);
        let after = symbols(line[marked.start..].trim_end());
        let (cut_before, shown_before) =
            before.split_at(before.len().saturating_sub(Self::CONTEXT));
        let (shown_after, cut_after) = after.split_at(after.len().min(Self::CONTEXT));
        let [head, tail] =
            [cut_before, cut_after].map(|cut| if cut.is_empty() { "" } else { "..." });

        let shown = format!("{head}{}{}{tail}", text(shown_before), text(shown_after));
        let gutter = " ".repeat(number.to_string().len());
        let indent = " ".repeat(head.len() + width(shown_before));
        let marks = "^".repeat(width(&symbols(&line[marked])).min(width(shown_after)).max(1));
        let lines = format!(" {number} | {}\n {gutter} | {indent}{marks}", shown.trim_end());
        Self { column: before.len() + 1, text: lines }
    }
}

impl Diagnostic {
    pub(crate) fn new(file: &str, cause: impl fmt::Display) -> Self {
        Self {
            file: printable(file),
            line: None,
            excerpt: None,
            cause: printable(&cause.to_string()),
        }
    }

    /// Adds a line number, counted from 1.
    pub(crate) fn on_line(self, line: usize) -> Self {
        Self { line: Some(line), ..self }
    }

    /// Adds an excerpt that points at a byte range of the file's `text`.
    pub(crate) fn at(self, text: &str, span: Range<usize>) -> Self {
        let (before, after) = text.split_at(text.floor_char_boundary(span.start));
        let start = before.rfind('\n').map_or(0, |newline| newline + 1);
        let end = before.len() + after.find('\n').unwrap_or(after.len());
        let marked_end = text.floor_char_boundary(span.end).clamp(before.len(), end);
        let number = before.matches('\n').count() + 1;
        let excerpt =
            Excerpt::new(number, &text[start..end], before.len() - start..marked_end - start);
        Self { line: Some(number), excerpt: Some(Box::new(excerpt)), ..self }
    }

    pub(crate) fn has_excerpt(&self) -> bool {
        self.excerpt.is_some()
    }

    /// Returns what is wrong, without the file and line.
    pub(crate) fn cause(&self) -> &str {
        &self.cause
    }

    /// Formats the diagnostic on one line, with the file's name but not its folder.
    pub(crate) fn brief(&self) -> String {
        let file = self.file.rsplit(['/', '\\']).next().unwrap_or_default().to_owned();
        Self { file, ..self.clone() }.to_string()
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{}", self.file)?;
        if let Some(line) = self.line {
            write!(formatter, ":{line}")?;
        }
        if let Some(excerpt) = &self.excerpt {
            write!(formatter, ":{}", excerpt.column)?;
        }
        write!(formatter, ": {}", self.cause)?;
        match &self.excerpt {
            Some(excerpt) if formatter.alternate() => write!(formatter, "\n{}", excerpt.text),
            _ => Ok(()),
        }
    }
}

impl std::error::Error for Diagnostic {}

#[cfg(test)]
mod tests {
    use super::*;

    fn pointing_at(word: &str, text: &str) -> Diagnostic {
        let start = text.find(word).unwrap();
        Diagnostic::new("a.toml", "wrong").at(text, start..start + word.len())
    }

    #[test]
    fn the_mark_stands_under_the_spot_after_tabs_and_wide_characters() {
        let diagnostic = pointing_at("川x", "first\r\n\t山 = 川x # note\r\nlast");
        assert_eq!(format!("{diagnostic}"), "a.toml:2:6: wrong");
        assert_eq!(
            format!("{diagnostic:#}"),
            "a.toml:2:6: wrong\n 2 |  山 = 川x # note\n   |       ^^^"
        );
    }

    #[test]
    fn a_long_line_is_cut_round_the_spot() {
        let diagnostic = pointing_at("!", &format!("{}!{}", "a".repeat(500), "b".repeat(500)));
        let line = format!(" 1 | ...{}!{}...", "a".repeat(34), "b".repeat(33));
        let mark = format!("   | {}^", " ".repeat(37));
        assert_eq!(format!("{diagnostic:#}"), format!("a.toml:1:501: wrong\n{line}\n{mark}"));
    }

    #[test]
    fn a_span_past_the_end_marks_the_end() {
        let diagnostic = Diagnostic::new("a.toml", "wrong").at("ab", 7..9);
        assert_eq!(format!("{diagnostic:#}"), "a.toml:1:3: wrong\n 1 | ab\n   |   ^");
    }
}
