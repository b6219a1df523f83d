//! A program that runs beside a test, and ends with it.

use std::{
    fs,
    process::{Child, Command, ExitStatus, Stdio},
    thread::sleep,
    time::{Duration, Instant},
};
use tempfile::NamedTempFile;

/// Not a measure of speed: it only keeps a failing test from waiting for ever.
const PATIENCE: Duration = Duration::from_secs(120);

pub struct Process {
    child: Child,
    output: NamedTempFile,
}

impl Process {
    #[track_caller]
    pub fn start(command: &mut Command) -> Self {
        let output = NamedTempFile::new().unwrap();
        let stream = || output.as_file().try_clone().unwrap();
        match command.stdin(Stdio::null()).stdout(stream()).stderr(stream()).spawn() {
            Ok(child) => Self { child, output },
            Err(error) => panic!("cannot start {command:?}: {error}; `scripts/setup --tests` installs it"),
        }
    }

    pub fn printed(&self) -> String {
        String::from_utf8_lossy(&fs::read(self.output.path()).unwrap()).into_owned()
    }

    /// The kernel's account of the process, which lasts until it is waited for.
    fn status_field(&self, name: &str) -> String {
        let status = fs::read_to_string(format!("/proc/{}/status", self.child.id())).unwrap();
        status.lines().find_map(|line| line.strip_prefix(name)?.split_whitespace().next()).unwrap().into()
    }

    pub fn resident_megabytes(&self) -> u32 {
        self.status_field("VmRSS:").parse::<u32>().unwrap() / 1024
    }

    fn has_ended(&self) -> bool {
        self.status_field("State:") == "Z"
    }

    /// Fails, with all that the process printed, if it ends first.
    #[track_caller]
    pub fn wait_for<T>(&self, what: &str, mut look: impl FnMut() -> Option<T>) -> T {
        let started = Instant::now();
        loop {
            let is_last_look = self.has_ended() || started.elapsed() > PATIENCE;
            if let Some(found) = look() {
                return found;
            }
            assert!(!is_last_look, "waited in vain for {what}\n{}", self.printed());
            sleep(Duration::from_millis(15));
        }
    }

    #[track_caller]
    pub fn wait_until(&self, what: &str, mut holds: impl FnMut() -> bool) {
        self.wait_for(what, || holds().then_some(()));
    }

    /// Does `action`, then waits until `text` has been printed once more.
    #[track_caller]
    pub fn prints_after(&self, text: &str, action: impl FnOnce()) {
        let count = || self.printed().matches(text).count();
        let before = count();
        action();
        self.wait_until(text, || count() > before);
    }

    pub fn signal(&self, name: &str) {
        Command::new("sh").args(["-c", &format!("kill -s {name} {}", self.child.id())]).status().unwrap();
    }

    /// Stops it where it is, until it gets SIGCONT.
    #[allow(dead_code, reason = "the tests of the tools use it")]
    pub fn freeze(&self) {
        self.signal("STOP");
        self.wait_until("the stop", || self.status_field("State:") == "T");
    }

    /// Waits for the end.
    #[track_caller]
    pub fn status(&mut self) -> ExitStatus {
        self.wait_until("the end", || self.has_ended());
        self.child.wait().unwrap()
    }

    /// Waits for status 0, which also means that validation found nothing. Returns all that was printed.
    #[track_caller]
    pub fn succeeds(mut self) -> String {
        assert_eq!(self.status().code(), Some(0), "{}", self.printed());
        self.printed()
    }
}

impl Drop for Process {
    /// Asks first, so that a server can remove its socket.
    fn drop(&mut self) {
        if self.child.try_wait().is_ok_and(|status| status.is_none()) {
            self.signal("TERM");
            let asked = Instant::now();
            while !self.has_ended() && asked.elapsed() < Duration::from_secs(5) {
                sleep(Duration::from_millis(5));
            }
            let _ = self.child.kill();
            let _ = self.child.wait();
        }
    }
}
