//! Shows a page in the web browser, or says that it could not.

use std::env;
use std::ffi::OsStr;
use std::io::{self, ErrorKind};
use std::process::{Command, Stdio};
use std::sync::mpsc;
use std::time::Duration;

use crate::cli::console;

/// A launcher that finds no browser gives up at once, but one that does may run until it is closed.
const PATIENCE: Duration = Duration::from_secs(1);

/// The results are there with or without a browser, so lacking one is no failure.
pub fn open(page: &OsStr) {
    let advice = format!("open {} yourself", page.display());
    match launch(page) {
        Ok(true) => {}
        Ok(false) => console::note(format!("If no browser appears, {advice}")),
        Err(error) => console::note(format!(
            "No browser could be started ({error}); {advice}, or name one in the variable BROWSER"
        )),
    }
}

/// Returns whether it is known to have worked. `opener` never learns how a program that it starts
/// ends, so it is left only the systems that need its special knowledge.
fn launch(page: &OsStr) -> io::Result<bool> {
    let by_opener = || opener::open_browser(page).map_err(io::Error::other);
    let is_set = |name| env::var_os(name).is_some_and(|value| !value.is_empty());
    if is_set("WSL_DISTRO_NAME") {
        return by_opener().map(|()| false);
    }
    match env::var_os("BROWSER").filter(|browser| !browser.is_empty()) {
        Some(browser) => run(&browser, page),
        None if cfg!(any(windows, target_os = "macos")) => by_opener().map(|()| true),
        None => match run("xdg-open".as_ref(), page) {
            Err(error) if error.kind() != ErrorKind::NotFound => Err(error),
            // It has a copy of xdg-open.
            Err(_) if is_set("DISPLAY") || is_set("WAYLAND_DISPLAY") => by_opener().map(|()| false),
            Err(_) => Err(io::Error::other("there is no desktop")),
            started => started,
        },
    }
}

fn run(program: &OsStr, page: &OsStr) -> io::Result<bool> {
    let mut command = Command::new(program);
    command.arg(page).stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null());
    let mut child = command.spawn().map_err(|error| {
        io::Error::new(error.kind(), format!("`{}`: {error}", program.display()))
    })?;
    let (sender, ended) = mpsc::channel();
    std::thread::Builder::new().spawn(move || sender.send(child.wait()))?;
    match ended.recv_timeout(PATIENCE) {
        Ok(Ok(status)) if status.success() => Ok(true),
        Ok(Ok(_)) => Err(io::Error::other(format!("`{}` failed", program.display()))),
        _ => Ok(false),
    }
}
