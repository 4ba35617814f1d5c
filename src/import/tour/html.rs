//! The words in a piece of HTML.

use crate::text::printable;

const BREAKS: [&str; 10] = ["br", "p", "div", "li", "tr", "hr", "h1", "h2", "h3", "h4"];

/// Printable lines, none of them empty.
pub fn lines(html: &str) -> Vec<String> {
    let mut pieces = html.split('<');
    let mut lines = vec![pieces.next().unwrap_or_default().to_owned()];
    for piece in pieces {
        let is_tag =
            piece.starts_with(|first: char| first.is_ascii_alphabetic() || "/!".contains(first));
        let text = match piece.split_once('>').filter(|_| is_tag) {
            Some((tag, text)) => {
                let name = tag.trim_start_matches('/').split([' ', '/']).next().unwrap_or_default();
                if BREAKS.iter().any(|known| name.eq_ignore_ascii_case(known)) {
                    lines.push(String::new());
                }
                ["", text]
            }
            None => ["<", piece],
        };
        lines.last_mut().expect("there is a first line").extend(text);
    }
    let words = |line: &String| {
        let line = html_escape::decode_html_entities(line);
        printable(&line.split_whitespace().collect::<Vec<_>>().join(" "))
    };
    lines.iter().map(words).filter(|line| !line.is_empty()).collect()
}
