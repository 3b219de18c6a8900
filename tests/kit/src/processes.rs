//! Finding the processes that a test started, and ending those that it leaves behind.

use std::fs;
use std::path::Path;
use std::process::Command;
use std::time::{Duration, Instant};

use rustix::process::{Pid, Signal, kill_process};
use tempfile::TempDir;

/// How long a process may take to end after its test.
const GRACE: Duration = Duration::from_secs(30);

/// The ids of the processes whose file in /proc, such as `cmdline`, holds all these texts.
pub fn processes_with(file: &str, texts: &[&str]) -> Vec<u32> {
    let ids = fs::read_dir("/proc").into_iter().flatten().flatten();
    let holds_all = |bytes: Vec<u8>| texts.iter().all(|text| String::from_utf8_lossy(&bytes).contains(text));
    ids.filter_map(|entry| entry.file_name().to_str()?.parse().ok())
        .filter(|id| fs::read(format!("/proc/{id}/{file}")).is_ok_and(holds_all))
        .collect()
}

/// Signals each of these that is still there.
pub fn kill_all(ids: &[u32], signal: Signal) {
    for id in ids.iter().filter_map(|id| Pid::from_raw(*id as i32)) {
        kill_process(id, signal).ok();
    }
}

/// Marks a command whose environment is a private desktop's, in the way that tests/private-desktop describes.
#[cfg(target_os = "linux")]
#[allow(unsafe_code)]
pub(crate) fn tag(command: &mut Command) {
    use std::os::unix::process::CommandExt;

    use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};

    let tag = command.get_envs().find(|(name, _)| *name == "PLOY_DESKTOP_TAG");
    if let Some(tag) = tag.and_then(|(_, tag)| tag?.to_str()?.parse().ok()) {
        let limit = Rlimit { current: Some(tag), ..getrlimit(Resource::Locks) };
        // SAFETY: between fork and exec this makes one system call, and neither allocates nor locks.
        unsafe { command.pre_exec(move || Ok(setrlimit(Resource::Locks, limit)?)) };
    }
}

#[cfg(not(target_os = "linux"))]
pub(crate) fn tag(_: &mut Command) {}

/// The folder of one Ploy. With no desktop it is also `TMPDIR`, by which that Ploy's processes are known.
pub(crate) struct TestFolder(TempDir);

impl TestFolder {
    pub fn create() -> Self {
        Self(tempfile::Builder::new().prefix("ploy-test.").tempdir_in("/tmp").unwrap())
    }

    pub fn path(&self) -> &Path {
        self.0.path()
    }

    fn processes(&self) -> Vec<u32> {
        let folder = self.path().display();
        let browser = processes_with("cmdline", &[&format!("{folder}/ploy-browser-")]);
        [processes_with("environ", &[&format!("TMPDIR={folder}\0")]), browser].concat()
    }
}

impl Drop for TestFolder {
    fn drop(&mut self) {
        // A benchmark also runs other programs, whose manners are their own.
        let (started, is_excused) = (Instant::now(), std::thread::panicking() || crate::bench::is_running());
        let mut left = self.processes();
        while !left.is_empty() && !is_excused && started.elapsed() < GRACE {
            std::thread::sleep(Duration::from_millis(50));
            left = self.processes();
        }
        let command = |id| fs::read_to_string(format!("/proc/{id}/cmdline")).unwrap_or_default();
        let names: Vec<_> =
            left.iter().map(|id| format!("{id} {:.200}", command(id).replace('\0', " "))).collect();
        kill_all(&left, Signal::KILL);
        assert!(is_excused || left.is_empty(), "the test left these processes behind: {names:#?}");
    }
}
