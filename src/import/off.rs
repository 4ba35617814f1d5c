//! Imports the Object File Format as text, with the colours and normals of COFF and NOFF.

use glam::DVec3;

use super::binary::CUT_OFF;
use super::diagnostic::{Cause, Diagnostic};
use super::importer::Importer;
use super::limits;
use super::non_finite::{NonFinite, Omitted};
use super::source::{Source, decode};
use super::table::{self, Column, VertexReader, Vertices, to_index};
use super::tokenizer::Tokenizer;
use super::triangulate::Triangulator;
use crate::asset::Asset;
use crate::geometry::{Axes, Up};

/// Each keyword comes before those that it ends with.
const KEYWORDS: [&str; 8] =
    ["STCNOFF", "STCOFF", "STNOFF", "STOFF", "CNOFF", "COFF", "NOFF", "OFF"];

pub fn recognises(start: &[u8], _length: u64) -> bool {
    let text = decode(start);
    let mut tokens = Tokenizer::new(text.as_bytes());
    keyword(&mut tokens).is_some()
        && next_filled_line(&mut tokens).is_ok()
        && tokens.number().is_ok()
}

pub fn load(source: &Source, importer: &mut Importer) -> Result<Asset, Diagnostic> {
    let bytes = source.read(limits::WHOLE_FILE_BYTES)?;
    let text = decode(&bytes);
    let (mut tokens, mut non_finite) = (Tokenizer::new(text.as_bytes()), NonFinite::default());
    let Vertices { mesh, origin, .. } = read(&mut tokens, &mut non_finite)
        .map_err(|cause| source.diagnostic(cause).on_line(tokens.line + 1))?;
    if mesh.positions.is_empty() {
        return Err(non_finite
            .nothing_left(source)
            .unwrap_or_else(|| source.diagnostic("the file has no points")));
    }
    non_finite.warn(source, importer);
    // ModelNet is where most files come from, and has Z up.
    let mut asset = Asset::model(Axes { origin, up: Up::Z });
    table::add_vertices(&mut asset, mesh, source);
    Ok(asset)
}

/// Reads the keyword. ModelNet often has no line break between it and the counts.
fn keyword(tokens: &mut Tokenizer) -> Option<&'static [u8]> {
    next_filled_line(tokens).ok()?;
    let token = tokens.token();
    let whole = KEYWORDS.into_iter().map(str::as_bytes).find(|it| it.eq_ignore_ascii_case(token));
    whole.or_else(|| tokens.split_keyword(token, &KEYWORDS, |rest| rest[0].is_ascii_digit()))
}

/// Stays on this line if it has more, and otherwise goes to the next that has anything.
fn next_filled_line(tokens: &mut Tokenizer) -> Result<(), Cause> {
    while !tokens.has_more() {
        if !tokens.next_line() {
            return Err(CUT_OFF.into());
        }
    }
    Ok(())
}

/// Reads the next line that has anything.
fn next_row(tokens: &mut Tokenizer, row: &mut Vec<f64>) -> Result<(), Cause> {
    next_filled_line(tokens)?;
    row.clear();
    while tokens.has_more() {
        row.push(tokens.number()?);
    }
    Ok(())
}

fn read(tokens: &mut Tokenizer, non_finite: &mut NonFinite) -> Result<Vertices, Cause> {
    let keyword = keyword(tokens).ok_or("not an OFF file: it does not start with \"OFF\"")?;
    let mut row = Vec::new();
    next_row(tokens, &mut row)?;
    let &[vertex_count, face_count] =
        row.first_chunk().ok_or("the counts of vertices and faces are missing")?;
    let (vertex_count, face_count) = (vertex_count as usize, face_count as usize);
    limits::check_model(face_count, vertex_count)?;

    let mut names = vec!["x", "y", "z"];
    names.extend(keyword.contains(&b'N').then_some(["nx", "ny", "nz"]).into_iter().flatten());
    names.extend(keyword.contains(&b'C').then_some(["red", "green", "blue"]).into_iter().flatten());
    let columns: Vec<Column> = names.iter().map(|name| Column::new(name, true)).collect();
    let mut reader = VertexReader::indexed(&columns)?;
    for _ in 0..vertex_count {
        next_row(tokens, &mut row)?;
        reader.push(row.get(..columns.len()).ok_or("a number is missing")?, non_finite)?;
    }
    let mut vertices = reader.finish();

    let (mut triangulator, mut corners) = (Triangulator::default(), Vec::new());
    for _ in 0..face_count {
        next_row(tokens, &mut row)?;
        let count = Some(row[0] as usize).filter(|&it| it <= limits::POLYGON_CORNERS);
        corners.clear();
        for &index in
            count.and_then(|it| row.get(1..=it)).ok_or("the face lacks corners, or has too many")?
        {
            corners.push(to_index(index, vertex_count)?);
        }
        if !vertices.gaps.renumber(&mut corners) {
            non_finite.add(Omitted::Face, 1);
            continue;
        }
        let mesh = &mut vertices.mesh;
        let outline = || {
            corners.iter().map(|&it| mesh.positions[it as usize].as_dvec3()).collect::<Vec<DVec3>>()
        };
        match (corners.len() > 3).then(|| triangulator.triangulate(&outline())).flatten() {
            Some(triangles) => {
                mesh.triangles.extend(triangles.iter().map(|it| it.map(|at| corners[at as usize])))
            }
            None => mesh
                .triangles
                .extend((2..corners.len()).map(|at| [corners[0], corners[at - 1], corners[at]])),
        }
        limits::check_model(mesh.triangles.len(), 0)?;
    }
    Ok(vertices)
}

#[cfg(test)]
mod tests {
    use crate::import::testing::{as_saved, bounds, error, load, memory, survives_damage};

    const PYRAMID: &str = "5 2 0\n0 0 0\n2 0 0\n2 2 0\n0 2 0\n1 1 3\n4 0 1 2 3 255 0 0\n3 0 1 4\n";

    #[test]
    fn the_counts_may_follow_the_keyword_on_its_line_or_be_joined_to_it() {
        for start in ["OFF\n", "OFF ", "OFF", "# a comment\nOFF\n# another\n"] {
            for bytes in as_saved(&format!("{start}{PYRAMID}")) {
                let asset = load(&memory("a.off", bytes));
                assert_eq!(
                    (asset.triangle_count(), bounds(&asset)[1].to_array()),
                    (3, [2.0, 2.0, 3.0])
                );
            }
        }
        let wrong = format!("OFF\n{}", PYRAMID.replace("1 4", "1 5"));
        assert_eq!(
            error(&memory("a.off", wrong)),
            "a.off:9: index 5 is out of range: there are 5 vertices"
        );
        survives_damage("a.off", format!("OFF{PYRAMID}").as_bytes());
    }
}
