//! The help, the man page and the completions.

use crate::support::Folder;

fn printed(arguments: &str) -> String {
    let output = Folder::with(&[]).command(arguments).env("COLUMNS", "80").output().unwrap();
    assert!(output.status.success(), "{arguments}");
    String::from_utf8(output.stdout).unwrap()
}

#[test]
fn the_help_fits_one_screen() {
    let help = printed("--help");
    assert!(help.lines().count() < 24 && help.lines().all(|line| line.len() <= 80), "{help}");
    insta::assert_snapshot!(help);
}

#[test]
fn the_man_page_and_the_completions_have_every_flag() {
    let help = ["", "render", "info"].map(|name| printed(&format!("{name} --help-all"))).concat();
    let starts = help.lines().filter_map(|line| line.split_whitespace().next());
    let flags: Vec<&str> = starts.filter_map(|word| word.strip_prefix("--")).collect();
    assert!(["bandwidth", "frames", "json"].iter().all(|flag| flags.contains(flag)));
    for document in ["man", "bash", "zsh", "fish", "elvish", "powershell"] {
        let text = printed(&format!("--generate {document}")).replace("\\-", "-");
        let is_in =
            |flag| text.contains(&format!("--{flag}")) || text.contains(&format!("-l {flag}"));
        assert_eq!(flags.iter().find(|flag| !is_in(**flag)), None, "{document}");
    }
}
