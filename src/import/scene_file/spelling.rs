//! Messages for words that a scene file does not know.

/// Names the known word that is nearest to `word` or, where none is near, all of them.
pub fn unknown<'a>(kind: &str, word: &str, known: impl Iterator<Item = &'a str>) -> String {
    let word: String = word.chars().take(40).collect();
    let known: Vec<&str> = known.collect();
    let likeness =
        |other: &str| strsim::normalized_damerau_levenshtein(&word.to_lowercase(), other);
    let nearest = known.iter().rev().max_by(|a, b| likeness(a).total_cmp(&likeness(b)));
    match nearest.filter(|nearest| likeness(nearest) >= 0.5 || word.starts_with(**nearest)) {
        Some(nearest) => format!("unknown {kind} `{word}`; did you mean `{nearest}`?"),
        None => format!("unknown {kind} `{word}`; expected one of {}", known.join(", ")),
    }
}

/// One of serde's messages in the words of TOML. Its text is the only place that lists the keys.
pub fn reword(message: &str) -> String {
    let unknown_key = message.strip_prefix("unknown field `");
    if let Some((key, known)) = unknown_key.and_then(|rest| rest.rsplit_once("`, expected ")) {
        return unknown("key", key, known.split('`').skip(1).step_by(2));
    }
    let words = [
        ("missing field", "missing key"),
        ("invalid type: map, expected a sequence", "expected a list; its heading is [[doubled]]"),
        ("invalid type: map", "found a table"),
        ("invalid type: sequence", "found a list"),
        ("invalid type:", "found"),
        ("expected a sequence", "expected a list"),
        ("expected f64", "expected a number"),
    ];
    words.iter().fold(message.to_owned(), |text, (serde, toml)| text.replace(serde, toml))
}
