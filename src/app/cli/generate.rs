//! Shell completions and the man page, from the definitions of the arguments and the keys.

use std::io::{self, Write};

use clap::builder::PossibleValue;
use clap::{Arg, CommandFactory};
use clap_complete::Shell;
use clap_mangen::Man;
use clap_mangen::roff::{Roff, bold, roman};

use super::arguments::{Arguments, Generated};
use crate::app::keymap;

pub fn generate(document: Generated, out: &mut dyn Write) -> io::Result<()> {
    let shell = match document {
        Generated::Man => return man_page(out),
        Generated::Bash => Shell::Bash,
        Generated::Zsh => Shell::Zsh,
        Generated::Fish => Shell::Fish,
        Generated::Elvish => Shell::Elvish,
        Generated::PowerShell => Shell::PowerShell,
    };
    // clap_complete panics if it cannot write.
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Arguments::command(), "cyclorama", &mut script);
    out.write_all(&script)
}

/// Puts an argument's choices in one sentence, since the man page would give each a line.
fn for_man_page(argument: Arg) -> Arg {
    let choices = argument.get_possible_values();
    let names: Vec<&str> = choices.iter().map(PossibleValue::get_name).collect();
    let help = argument.get_help().map(ToString::to_string).unwrap_or_default();
    if names.is_empty() || !argument.get_action().takes_values() {
        argument.long_help(help)
    } else {
        argument.long_help(format!("{help}: {}", names.join(", "))).hide_possible_values(true)
    }
}

/// One page for all the commands.
fn man_page(out: &mut dyn Write) -> io::Result<()> {
    let command = Arguments::command().mut_args(for_man_page);
    let page = Man::new(command.clone());
    page.render_title(out)?;
    page.render_name_section(out)?;

    let mut roff = Roff::new();
    roff.control("SH", ["SYNOPSIS"]).control("nf", []);
    for usage in Arguments::USAGES {
        roff.text([roman(usage)]);
    }
    roff.control("fi", []).to_writer(out)?;
    page.render_options_section(out)?;

    for subcommand in command.get_subcommands() {
        let title = &*format!("Options of {}", subcommand.get_name()).leak();
        let own = subcommand.get_arguments().filter(|argument| !argument.is_positional());
        let own = own.map(|argument| for_man_page(argument.clone()).help_heading(title));
        let options = clap::Command::new("cyclorama").disable_help_flag(true).args(own);
        Man::new(options).render_options_section(out)?;
    }

    let mut roff = Roff::new();
    roff.control("SH", ["KEYS"]);
    for (context, bindings) in keymap::by_context() {
        roff.control("SS", [context]);
        for binding in bindings {
            roff.control("TP", ["22"]).text([bold(binding.keys)]).text([roman(binding.purpose)]);
        }
    }
    roff.control("SH", ["EXIT STATUS"]);
    roff.text([roman("0 when done, 1 after bad input or failed I/O, 2 after bad usage.")]);
    roff.control("SH", ["EXAMPLES"]).control("nf", []);
    for example in Arguments::EXAMPLES.lines().skip(1) {
        roff.text([roman(example.trim())]);
    }
    roff.control("fi", []).to_writer(out)
}
