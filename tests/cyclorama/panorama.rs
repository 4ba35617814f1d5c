//! Art on the wall stays the author's.

use unicode_width::UnicodeWidthStr;

use crate::support::{Folder, figure, find, screen};

/// Rows of seeded nonsense, with every kind of character in it.
fn nonsense(width: usize, height: usize) -> Vec<String> {
    let mut random = fastrand::Rng::with_seed(7);
    let mut row = || {
        (0..width)
            .map(|_| char::from(*random.choice(b"ab7Z_-|/\\#:.'*() ").unwrap()))
            .collect::<String>()
    };
    (0..height).map(|_| row()).map(|row| format!("+{}+", &row[2..])).collect()
}

#[test]
fn flat_strips_are_character_for_character_everywhere_and_across_the_seam() {
    for (width, cols) in [(360, 80), (361, 79), (200, 61)] {
        let art = nonsense(width, 9);
        let folder = Folder::with(&[("strip.txt", &art.join("\n"))]);
        for yaw in [0, 33, 180] {
            let text = folder.render(&format!(
                "strip.txt --panorama strips --curvature 1 --size {cols}x15 --yaw {yaw}"
            ));
            let shown: Vec<&str> = text.lines().filter(|line| !line.trim().is_empty()).collect();
            let start = art[0]
                .repeat(2)
                .find(shown[0])
                .unwrap_or_else(|| panic!("{width} at {yaw}\n{text}"));
            assert_eq!(
                shown,
                art.iter()
                    .map(|row| row.repeat(2)[start..start + cols].to_owned())
                    .collect::<Vec<_>>()
            );
            assert!((start + cols / 2).abs_diff(width / 2 + yaw * width / 360) <= 1);
        }
    }
}

#[test]
fn a_cylinder_starts_character_for_character_at_the_centre() {
    let art = nonsense(400, 10);
    let text = Folder::with(&[("strip.txt", &art.join("\n"))]).render("strip.txt --size 80x24");
    for (line, row) in text.lines().skip(7).zip(&art) {
        assert_eq!(line[30..50], row[190..210], "{text}");
    }
}

#[test]
fn narrow_art_opens_flat() {
    let art = nonsense(50, 6);
    let text = Folder::with(&[("picture.txt", &art.join("\n"))]).render("picture.txt --size 80x24");
    assert_eq!(
        text.lines().map(str::trim).filter(|line| !line.is_empty()).collect::<Vec<_>>(),
        art
    );
}

#[test]
fn words_stay_whole_and_lines_unbroken_wherever_the_wall_stretches_or_squeezes_them() {
    let art = ["   LOOKOUT  Hello  ==MILL==   ".repeat(10), "_".repeat(300)].join("\n");
    let folder = Folder::with_scene(
        "[panorama]\nsource = 'strip.txt'\n[[object]]\nlabel = '.'\nposition = [0, -99, 0]",
    );
    folder.write("strip.txt", &art);
    for view in [
        "strip.txt",
        "strip.txt --panorama strips --curvature 120",
        "scene.toml",
        "scene.toml --size 66x24",
        "scene.toml --size 120x40",
    ] {
        for yaw in (0..360).step_by(47) {
            let text = folder.render(&format!("{view} --yaw {yaw}"));
            // The picture's edges may cut the first word of a line and the last.
            let words = |line: &str| {
                line.split(|c: char| !c.is_alphabetic())
                    .skip(1)
                    .map(str::to_owned)
                    .collect::<Vec<_>>()
            };
            let whole: Vec<String> = text
                .lines()
                .flat_map(|line| words(line).into_iter().rev().skip(1))
                .filter(|word| !word.is_empty())
                .collect();
            assert!(
                whole.len() >= 3
                    && whole.iter().all(|word| ["LOOKOUT", "Hello", "MILL"].contains(&&**word)),
                "{view} {yaw}\n{text}"
            );
            let cols = text.lines().next().unwrap().len();
            assert!(
                (0..cols)
                    .all(|col| text.lines().any(|line| b"_.-'".contains(&line.as_bytes()[col]))),
                "{view} {yaw}\n{text}"
            );
        }
    }
}

#[test]
fn a_backdrop_repeats_the_nearest_whole_number_of_times() {
    // At 60 degrees across 80 columns the circle is 435 cells round: four times 100, and a third.
    let folder = Folder::with_scene("[panorama]\nsource = 'strip.txt'");
    folder.write("strip.txt", format!("{:>51}\n{}", "X", "_".repeat(100)));
    let column = |yaw| {
        find(&folder.render(&format!("scene.toml --yaw {yaw}")), "X").map(|(column, _)| column)
    };
    assert_eq!([0, 90, 180, 270, 45].map(column), [Some(40), Some(40), Some(40), Some(40), None]);
}

#[test]
fn lines_stay_lines_when_enlarged_and_shrunk() {
    let folder = Folder::with(&[(
        "house.txt",
        "    /\\\n   /  \\\n  /    \\\n /      \\\n/________\\\n|  HOME  |\n|        |\n|________|",
    )]);
    let views = [24, 110].map(|fov| folder.render(&format!("house.txt --size 40x24 --fov {fov}")));
    insta::assert_snapshot!(
        views.concat().lines().map(str::trim_end).collect::<Vec<_>>().join("\n").trim_end()
    );
}

#[test]
fn no_wide_character_is_cut_by_an_edge_a_seam_or_an_object() {
    let folder = Folder::with_scene(
        "[panorama]\nsource = 'strip.txt'\n[[object]]\nshape = 'box'\nposition = [0, 2, -5]\n[[object]]\nlabel = 'abc'\nposition = [1.5, 1.9, -5]",
    );
    folder.write("strip.txt", format!("{}\n", "山e\u{301}川 ".repeat(72)).repeat(4));
    for yaw in (-10..10).chain(175..185) {
        let text = folder.render(&format!("scene.toml --yaw {yaw}"));
        assert!(
            text.contains("山e\u{301}川") && text.lines().all(|line| line.width() == 80),
            "{text}"
        );
    }
}

#[test]
fn horizon_and_wall_follow_pitch_and_roll() {
    let folder =
        Folder::with_scene("[ground]\npattern = 'plain'\n[panorama]\nsource = 'strip.txt'");
    folder.write("strip.txt", format!("{:>218}\n{:>435}", "X", "."));
    // The focal length is 69.3 columns, or 34.6 rows.
    assert_eq!(find(&folder.render("scene.toml --pitch 10"), "____").unwrap().1, 17);
    assert_eq!(find(&folder.render("scene.toml --pitch 10"), "X").unwrap().1, 16);
    let rolled = folder.render("scene.toml --roll 20 --yaw -20");
    let row_of = |col: usize| rolled.lines().position(|line| line.as_bytes()[col] != b' ').unwrap();
    assert_eq!([row_of(0), row_of(79)], [19, 4], "{rolled}");
    assert_eq!(find(&rolled, "X"), Some((62, 6)), "{rolled}");
}

#[test]
fn curvature_and_strip_width_are_adjusted_live() {
    let folder = Folder::with(&[("strip.txt", &nonsense(400, 9).join("\n"))]);
    let mut headless = folder.explore("strip.txt", 100, 30);
    let natural = screen(headless.tap("p"));
    let bent = screen(headless.tap("...>>"));
    assert_eq!(
        [&natural, &bent].map(|text| [figure(text, "curvature"), figure(text, "strip width")]),
        [[70.0, 2.0], [100.0, 4.0]]
    );
    assert_ne!(natural.lines().nth(18), bent.lines().nth(18));
}

#[test]
fn pressing_and_holding_scrolls_by_a_tenth_of_the_offset_each_frame_until_the_pointer_leaves() {
    // One column is one degree.
    let folder = Folder::with(&[("strip.txt", &"_".repeat(360))]);
    let mut headless = folder.explore("strip.txt", 101, 30);
    let start = screen(headless.press((59, 14), true).wait(0.3));
    assert_eq!(find(&start, ">"), Some((59, 14)));
    let later = screen(headless.wait(0.5));
    assert!((figure(&later, "yaw") - figure(&start, "yaw") - 15.0 * 2.0).abs() < 0.2, "{later}");

    let outside = screen(headless.move_to((95, 14)).wait(1.0));
    assert!(
        !outside.contains('>')
            && figure(&outside, "yaw") == figure(&later, "yaw")
            && !headless.is_busy()
    );
}

#[test]
fn dragging_carries_the_wall_with_the_pointer() {
    let folder = Folder::with(&[("strip.txt", &format!("{:>181}\n{}", "X", "_".repeat(360)))]);
    let mut headless = folder.explore("strip.txt", 70, 20);
    assert_eq!(find(&screen(&mut headless), "X").unwrap().0, 35);
    assert_eq!(
        find(&screen(headless.press((35, 9), true).move_to((55, 9)).release((55, 9))), "X")
            .unwrap()
            .0,
        55
    );
}
