//! Ctrl-C and SIGTERM.

use crate::file::finish_writes;
use miette::{Context, IntoDiagnostic, Result};
use signal_hook::{consts::SIGINT, low_level::emulate_default_handler};

/// Lets a file that is being written land first, so that no scratch file is left behind.
pub fn end_between_writes() -> Result<()> {
    listen(|signal| end(signal))
}

/// The first interrupt only calls `ask_to_quit`. A second does not wait for a slow frame or a long load.
pub fn ask_first(ask_to_quit: impl FnOnce() + Send + 'static) -> Result<()> {
    let mut ask_to_quit = Some(ask_to_quit);
    listen(move |signal| match ask_to_quit.take() {
        Some(ask) => ask(),
        None => end(signal),
    })
}

fn end(signal: i32) -> ! {
    let _no_more_writes = finish_writes();
    // A shell stops its loop only if the program died of the signal. An exit status is not enough.
    if cfg!(unix) {
        let _ = emulate_default_handler(signal);
    }
    std::process::exit(128 + signal)
}

/// SIGHUP is left alone, so that `nohup` works.
#[cfg(unix)]
fn listen(handler: impl FnMut(i32) + Send + 'static) -> Result<()> {
    let signals = signal_hook::iterator::Signals::new([SIGINT, signal_hook::consts::SIGTERM]);
    let mut signals = signals.into_diagnostic().wrap_err("cannot listen for Ctrl-C")?;
    std::thread::spawn(move || signals.forever().for_each(handler));
    Ok(())
}

#[cfg(windows)]
fn listen(mut handler: impl FnMut(i32) + Send + 'static) -> Result<()> {
    ctrlc::set_handler(move || handler(SIGINT)).into_diagnostic().wrap_err("cannot listen for Ctrl-C")
}
