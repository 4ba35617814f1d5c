//! The environment variables that apply without a terminal.

use crate::support::{Folder, color_depth, stdout};

#[test]
fn no_color_drops_colour_unless_a_flag_asks_for_it() {
    let folder = Folder::new();
    for (value, flag, depth) in [("1", "", "none"), ("", "", "true"), ("1", "--colors 256", "256")]
    {
        let mut command = folder.command(&format!("render model.obj --format ansi {flag}"));
        assert_eq!(color_depth(&stdout(command.env("NO_COLOR", value))), depth);
    }
}

#[test]
fn the_preview_window_of_fzf_sets_the_size_unless_a_flag_does() {
    let folder = Folder::new();
    let window = [("FZF_PREVIEW_COLUMNS", "31"), ("FZF_PREVIEW_LINES", "9")];
    for (flag, size) in [("", "31x9"), ("--size 20x5", "20x5")] {
        let picture = stdout(folder.command(&format!("render model.obj {flag}")).envs(window));
        assert_eq!(picture, folder.text(&format!("render model.obj --size {size}")));
    }
}
