//! The `lines` glyph set.

use insta::assert_snapshot;

use crate::support::Folder;

/// Across 40 columns, a unit at depth 20 is one column or half a row.
const LENS: &str = "--glyphs lines --size 40x20 --eye 0,0,20 --fov 90 --plain";

fn polygon(corners: &[(f32, f32)]) -> String {
    let vertices: String = corners.iter().map(|(x, y)| format!("v {x} {y} 0\n")).collect();
    let face: String = (1..=corners.len()).map(|corner| format!(" {corner}")).collect();
    format!("{vertices}f{face}\n")
}

fn drawn(model: &str) -> Vec<String> {
    let text = Folder::with(&[("model.obj", model)]).render(&format!("model.obj {LENS}"));
    text.lines().map(|line| format!("{line:40}")).collect()
}

/// The glyphs of a row with their columns, but for the dots that the fill also uses.
fn strokes(row: &str) -> Vec<(usize, char)> {
    row.char_indices().filter(|(_, glyph)| !" .".contains(*glyph)).collect()
}

#[test]
fn a_box_has_straight_sides_and_turned_corners() {
    let rows = drawn(&polygon(&[(-9.5, -7.0), (9.5, -7.0), (9.5, 7.0), (-9.5, 7.0)]));
    assert_eq!(rows[6].trim_end(), "          .------------------.");
    for row in &rows[7..13] {
        assert_eq!(strokes(row), [(10, '|'), (29, '|')], "{rows:#?}");
    }
    assert_eq!(rows[13].trim_end(), "          '------------------'");
}

#[test]
fn a_diamond_has_one_slash_to_each_side_of_a_row() {
    let rows = drawn(&polygon(&[(0.0, 16.0), (-8.0, 0.0), (0.0, -16.0), (8.0, 0.0)]));
    for step in 0..8 {
        let (left, right) = (19 - step, 20 + step);
        assert_eq!(strokes(&rows[2 + step]), [(left, '/'), (right, '\\')], "{rows:#?}");
        assert_eq!(strokes(&rows[17 - step]), [(left, '\\'), (right, '/')], "{rows:#?}");
    }
}

#[test]
fn the_outline_of_a_disc_is_unbroken_and_keeps_to_its_circle() {
    for radius in [7.3, 10.0, 12.6, 15.1, 17.8] {
        let angles = (0..90).map(|step| (step as f32 * 4.0).to_radians());
        let rim: Vec<_> =
            angles.map(|angle| (radius * angle.cos(), radius * angle.sin())).collect();
        let rows = drawn(&polygon(&rim));
        let middle = |col: usize, row: usize| (col as f32 - 19.5, 19.0 - 2.0 * row as f32);
        for (row, text) in rows.iter().enumerate() {
            for (x, y) in strokes(text).into_iter().map(|(col, _)| middle(col, row)) {
                assert!((x.hypot(y) - radius).abs() < 1.6, "{x}, {y} in {rows:#?}");
            }
        }
        for (x, y) in rim {
            let mut cells = (0..rows.len()).flat_map(|row| (0..40).map(move |col| (col, row)));
            let is_drawn = cells.any(|(col, row)| {
                let (across, up) = middle(col, row);
                rows[row].as_bytes()[col] != b' ' && (across - x).hypot(up - y) < 1.7
            });
            assert!(is_drawn, "{x}, {y} in {rows:#?}");
        }
    }
}

#[test]
fn a_step_in_depth_is_drawn_between_faces_that_look_alike() {
    let wall = polygon(&[(-30.0, -30.0), (30.0, -30.0), (30.0, 30.0), (-30.0, 30.0)]);
    let board = "v -2.25 -30 10\nv 2.25 -30 10\nv 2.25 30 10\nv -2.25 30 10\nf 5 6 7 8\n";
    let rows = drawn(&(wall + board));
    for row in &rows[1..19] {
        assert_eq!(strokes(row), [(15, '|'), (24, '|')], "{rows:#?}");
    }
}

#[test]
fn a_fold_is_drawn_and_the_seams_of_flat_faces_are_not() {
    let ridge = "v 0.5 -60 0\nv 0.5 60 0\nv -60 0 -40\nv 60 0 -40\nf 1 2 3\nf 2 1 4\n";
    let sides = "v -60 60 -40\nv 60 60 -40\nf 2 5 3\nf 2 4 6\n";
    let rows = drawn(&format!("{ridge}{sides}"));
    for row in &rows[1..9] {
        assert_eq!(strokes(&row[4..36]), [(16, '|')], "{rows:#?}");
    }
}

#[test]
fn the_knot() {
    let arguments = "knot.obj --size 70x26 --view front --glyphs lines --plain";
    assert_snapshot!(Folder::with_knot().render(arguments));
}
