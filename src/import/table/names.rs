//! Names the columns of a table that people have made: by the words of its header, or by its values.

use glam::DVec3;

/// Each standard name, with others that mean the same. All are without spaces and punctuation.
const SYNONYMS: [(&str, &[&str]); 9] = [
    ("x", &["easting", "east", "posx", "positionx", "pointx", "points0", "xcoord", "xm"]),
    ("y", &["northing", "north", "posy", "positiony", "pointy", "points1", "ycoord", "ym"]),
    (
        "z",
        &[
            "elevation",
            "elev",
            "altitude",
            "posz",
            "positionz",
            "pointz",
            "points2",
            "zcoord",
            "zm",
        ],
    ),
    ("red", &["rf", "colorr"]),
    ("green", &["gf", "colorg"]),
    ("blue", &["bf", "colorb"]),
    ("nx", &["normalx", "normals0"]),
    ("ny", &["normaly", "normals1"]),
    ("nz", &["normalz", "normals2"]),
];

/// Returns the standard name for a header's word, or else that word in lower case.
pub fn standard_name(written: &str) -> String {
    let name = written.trim().to_lowercase();
    let bare: String = name.chars().filter(char::is_ascii_alphanumeric).collect();
    let standard = SYNONYMS.iter().find(|(own, others)| *own == bare || others.contains(&&*bare));
    standard.map_or(name, |(name, _)| (*name).into())
}

/// Names `width` columns from a sample of their rows. The first three are the position. Three in a
/// row may be a normal or a colour, and a fourth column that is neither is the intensity.
pub fn guess_columns(width: usize, sample: &[Vec<f64>]) -> Vec<String> {
    let triples = |first: usize| {
        let all = sample
            .iter()
            .filter_map(move |row| Some(DVec3::from(*row.get(first..)?.first_chunk()?)));
        all.filter(|triple| triple.is_finite())
    };
    let is_normal = |first| {
        triples(first).any(|it| it != DVec3::ZERO)
            && triples(first).all(|it| it == DVec3::ZERO || (it.length() - 1.0).abs() < 0.02)
            // Pure red, green and blue have unit length too.
            && triples(first).any(|it| it.min_element() < 0.0 || it.fract() != DVec3::ZERO)
    };
    let is_color = |first| {
        let is_within =
            |most| triples(first).all(|it| it.min_element() >= 0.0 && it.max_element() <= most);
        triples(first).next().is_some()
            && (is_within(1.0)
                || is_within(65_535.0) && triples(first).all(|it| it.fract() == DVec3::ZERO))
    };
    // The channels of a colour are more alike than an intensity or a label is to any of them.
    let spread = |first| triples(first).map(|it| it.max_element() - it.min_element()).sum::<f64>();

    let mut names: Vec<String> = ["x", "y", "z"].map(String::from).into();
    while names.len() < width {
        let (at, has) = (names.len(), |name| names.iter().any(|it| it == name));
        let is_better_next = at == 3 && is_color(4) && !is_normal(4) && spread(4) < spread(3);
        if !has("nx") && is_normal(at) {
            names.extend(["nx", "ny", "nz"].map(String::from));
        } else if !has("red") && is_color(at) && !is_better_next {
            names.extend(["red", "green", "blue"].map(String::from));
        } else {
            names.push(if at == 3 { "intensity".into() } else { format!("column{}", at + 1) });
        }
    }
    names.truncate(width);
    names
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn columns_are_known_by_their_values() {
        for (rest, expected) in [
            (&[0.3][..], "intensity"),
            (&[12.0, 31.0], "intensity column5"),
            (&[0.6, 0.0, 0.8], "nx ny nz"),
            (&[0.6, 0.5, 0.8], "red green blue"),
            (&[-1035.0, 97.0, 59.0, 38.0], "intensity red green blue"),
            (&[250.0, 97.0, 79.0, 68.0], "intensity red green blue"),
            (&[97.0, 79.0, 68.0, 3.0], "red green blue column7"),
            (&[97.0, 79.0, 68.0, 0.0, -1.0, 0.0], "red green blue nx ny nz"),
        ] {
            let row = [&[1.5, 2.0, 3.0], rest].concat();
            assert_eq!(guess_columns(row.len(), &[row])[3..].join(" "), expected);
        }
    }
}
