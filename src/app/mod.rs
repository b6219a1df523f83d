//! The command line, the window and the headless commands.

mod bench;
mod cli;
mod document;
mod headless;
mod info;
mod inspector;
mod new;
mod pictures;
mod render;
mod window;

use crate::vulkan::{Capturer, ValidationLog};
use clap::Parser;
use cli::{Cli, Command};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use miette::{GraphicalReportHandler, GraphicalTheme, Report};
use std::{
    io::{IsTerminal, Write},
    process::ExitCode,
    sync::Arc,
    time::{Duration, Instant},
};

/// Clap itself exits with 2 for wrong usage.
#[derive(Clone, Copy, PartialEq)]
enum Status {
    Done = 0,
    Failed = 1,
    NotValid = 3,
    NotExpected = 4,
}

pub fn main() -> ExitCode {
    let started = Instant::now();
    let Cli { command, window, options } = Cli::parse();
    if options.capture.is_some() {
        Capturer::request();
    }
    let log = Arc::new(ValidationLog::default());
    let result = match command.unwrap_or(Command::View(window)) {
        Command::View(arguments) => window::run(&arguments, &options, &log).map(|()| Status::Done),
        Command::Render(arguments) => render::run(&arguments, &options, &log),
        Command::Bench(arguments) => bench::run(&arguments, &options, &log, started).map(|()| Status::Done),
        Command::Info => info::run(&options, &log).map(|()| Status::Done),
        Command::New(arguments) => new::run(&arguments).map(|()| Status::Done),
    };
    let mut status = result.unwrap_or_else(|error| {
        print_error(&error);
        Status::Failed
    });
    // Every Vulkan object is gone by now, so this counts messages about teardown too.
    if log.messages() > 0 {
        eprintln!("validation reported {} errors and warnings", log.messages());
        status = if status == Status::Failed { status } else { Status::NotValid };
    }
    ExitCode::from(status as u8)
}

fn print_error(error: &Report) {
    let theme = if std::io::stderr().is_terminal() { GraphicalTheme::unicode() } else { GraphicalTheme::none() };
    let mut text = String::new();
    // Wrapping would break a long path in two, and then neither an editor nor grep could find it.
    let _ = GraphicalReportHandler::new_themed(theme).with_wrap_lines(false).render_report(&mut text, error.as_ref());
    eprint!("{text}");
}

/// Unlike `println!`, this does not panic when a reader such as `head` has had enough.
fn print(line: impl std::fmt::Display) {
    let _ = writeln!(std::io::stdout(), "{line}");
}

/// A bar of `steps`, or else a spinner. It shows only on a terminal, and clears itself when dropped.
fn progress(what: String, steps: Option<usize>) -> ProgressBar {
    let template = if steps.is_some() { "{msg} {wide_bar} {pos}/{len} {eta}" } else { "{spinner} {msg} {elapsed}" };
    let style = ProgressStyle::with_template(template).expect("the templates are constant");
    let bar = steps.map_or_else(ProgressBar::no_length, |steps| ProgressBar::new(steps as u64));
    let bar = bar.with_style(style).with_message(what).with_finish(ProgressFinish::AndClear);
    if !bar.is_hidden() {
        bar.enable_steady_tick(Duration::from_millis(120));
    }
    bar
}
