//! The commands.

mod arguments;
mod checks;
mod coloring;
mod destination;
mod generate;
mod headless;
mod info;
mod open;
mod output;
mod parts;
mod render;
mod render_plan;
mod report;
mod values;

use std::io::{self, IsTerminal};
use std::process::ExitCode;

use anyhow::{Context, Result};

pub use headless::Headless;

use super::event_loop::{EventLoop, TerminalOverrides};
use crate::job::JobRunner;
use crate::terminal::{Capabilities, EventQueue, GraphicsChoice};
use arguments::{Arguments, Command, OutputFlags};

/// Runs the whole program.
pub fn main() -> ExitCode {
    super::allocator::return_large_blocks();
    let arguments = Arguments::read();
    let paths = &arguments.paths;
    let result = match &arguments.command {
        Some(Command::Render { paths, output }) => render::render(paths, &arguments.flags, output),
        Some(Command::Info { paths, checks, json }) => {
            return info::info(paths, &arguments.flags, checks, *json);
        }
        None if let Some(document) = arguments.generate => {
            output::write(|out| generate::generate(document, out))
        }
        None if io::stdout().is_terminal() && !Capabilities::is_dumb() => explore(&arguments),
        None if arguments.follow => arguments::refuse("--follow needs a terminal"),
        None => render::render(paths, &arguments.flags, &OutputFlags::default()),
    };
    let Err(error) = result else { return ExitCode::SUCCESS };
    output::report_error(&error);
    ExitCode::FAILURE
}

fn explore(Arguments { paths, flags, bandwidth, follow, .. }: &Arguments) -> Result<()> {
    if flags.background == Some(values::Background::Transparent) {
        arguments::refuse("only a PNG can be transparent; use render with -o FILE.png");
    }
    let queue = EventQueue::new();
    let mut explorer = open::explorer(
        paths,
        *follow,
        flags,
        EventLoop::size(),
        Capabilities::of_terminal(),
        JobRunner::background(queue.waker()),
    )?;
    let overrides = TerminalOverrides {
        bandwidth: bandwidth.map(f64::from),
        cell_aspect: flags.cell_aspect,
        graphics: flags.graphics.unwrap_or(GraphicsChoice::Auto),
    };
    EventLoop::open(queue, overrides)
        .and_then(|event_loop| event_loop.run(&mut explorer))
        .context("the terminal")?;
    open::report_warnings(&explorer.outcome.transpose()?.unwrap_or_default(), flags);
    let command = &explorer.tools.render_command.command;
    if !command.is_empty() {
        output::write(|out| writeln!(out, "{command}"))?;
    }
    Ok(())
}
