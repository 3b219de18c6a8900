//! Starts a command, follows its output, and ends all of it.

use std::ffi::OsString;
use std::io::{self, Read};
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::{Duration, Instant};

use ploy_ports::FileJob;
use ploy_runtime::files::{Exit, Ran};
use rustix::process::{Pid, Signal, WaitId, WaitIdOptions};

use super::WIND_DOWN;
use super::confines::Confines;
use super::output::Output;

const STOP_CHECK: Duration = Duration::from_millis(20);
/// Its standard input is a pipe from Ploy, which closes however Ploy ends. Then the whole process group is killed.
const LAUNCHER: &str = r#"exec 3<&0 </dev/null
{ read -r _ <&3; kill -KILL 0; } >/dev/null 2>&1 &
exec 3<&- 4<"$1"; shift; exec "$@""#;

/// What goes before a command to put it in a sandbox.
pub struct Wrapper {
    pub words: Vec<OsString>,
    /// The file that it reads on descriptor 4.
    pub fourth: PathBuf,
    /// The temporary folder, as it is seen inside.
    pub temporary: PathBuf,
}

enum News {
    Printed(Vec<u8>),
    Exited,
}

pub fn run(
    line: &str,
    wrapper: Option<Wrapper>,
    confines: &Confines,
    limit: Duration,
    job: &mut FileJob,
) -> io::Result<Ran> {
    let bare =
        || Wrapper { words: Vec::new(), fourth: "/dev/null".into(), temporary: confines.temporary.clone() };
    let Wrapper { words, fourth, temporary } = wrapper.unwrap_or_else(bare);
    // Models write for bash.
    let shell =
        ["/bin/bash", "/bin/sh"].into_iter().find(|it| std::path::Path::new(it).exists()).unwrap_or_default();
    let (mut reader, writer) = io::pipe()?;
    let mut child = Command::new("/bin/sh")
        .args(["-c", LAUNCHER, "sh"])
        .arg(fourth)
        .args(words)
        .args([shell, "-c", "--", line])
        .env_clear()
        .envs(confines.variables(&temporary))
        .current_dir(&confines.working)
        .stdin(Stdio::piped())
        .stdout(writer.try_clone()?)
        .stderr(writer)
        .process_group(0)
        .spawn()?;
    let (group, (exits, news)) = (Pid::from_child(&child), mpsc::sync_channel(16));
    let prints = exits.clone();
    thread::spawn(move || {
        let mut buffer = vec![0; 1 << 16];
        while let Ok(count @ 1..) = reader.read(&mut buffer)
            && prints.send(News::Printed(buffer[..count].to_vec())).is_ok()
        {}
    });
    // It is not reaped yet, so its number can't go to another process before its group is killed.
    thread::spawn(move || {
        let _ = rustix::io::retry_on_intr(|| {
            rustix::process::waitid(WaitId::Pid(group), WaitIdOptions::EXITED | WaitIdOptions::NOWAIT)
        });
        exits.send(News::Exited)
    });

    let (mut output, mut deadline, mut cut_short, mut is_ending) =
        (Output::default(), Instant::now() + limit, None, false);
    loop {
        let mut has_exited = false;
        match news.recv_timeout(STOP_CHECK) {
            Ok(News::Printed(bytes)) => output.take(&bytes, job.progress),
            Ok(News::Exited) => has_exited = true,
            Err(RecvTimeoutError::Timeout) => {}
            Err(RecvTimeoutError::Disconnected) => break,
        }
        let is_late = Instant::now() > deadline;
        if is_ending && is_late {
            break;
        } else if !is_ending && (has_exited || is_late || job.stop.is_cancelled()) {
            cut_short = (!has_exited).then_some(if is_late { Exit::TimedOut } else { Exit::Stopped });
            (is_ending, deadline) = (true, Instant::now() + WIND_DOWN);
            let _ = rustix::process::kill_process_group(group, Signal::KILL);
        }
    }
    let status = child.wait()?;
    let status = status.code().unwrap_or_else(|| 128 + status.signal().unwrap_or_default());
    Ok(Ran { exit: cut_short.unwrap_or(Exit::Status(status)), output: output.finish(job) })
}
