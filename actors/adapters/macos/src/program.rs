//! Running one of the system's programs, for a bounded time.

use std::io::Read;
use std::process::{Command, Stdio};
use std::sync::mpsc;
use std::time::{Duration, Instant};

/// Spotlight's list of every app on a full disk is far shorter.
const MAX_OUTPUT_BYTES: u64 = 16 << 20;
const EXIT_CHECK: Duration = Duration::from_millis(5);

/// What the program prints, or else why it failed.
pub fn run(program: &str, arguments: &[&str], limit: Duration) -> Result<String, String> {
    let deadline = Instant::now() + limit;
    let mut command = Command::new(program);
    command.args(arguments).stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut child = command.spawn().map_err(|error| error.to_string())?;
    let (output, errors) = (drain(child.stdout.take()), drain(child.stderr.take()));
    let left = || deadline.saturating_duration_since(Instant::now());
    let late = || format!("{program}: > {limit:?}");
    let status = loop {
        match child.try_wait() {
            Ok(Some(status)) => break status,
            Ok(None) if !left().is_zero() => std::thread::sleep(EXIT_CHECK),
            _ => {
                let _ = child.kill().and_then(|()| child.wait());
                return Err(late());
            }
        }
    };
    if status.success() {
        return output.recv_timeout(left()).map_err(|_| late());
    }
    let said = errors.recv_timeout(left()).ok().filter(|said| !said.trim().is_empty());
    Err(said.map_or_else(|| status.to_string(), |said| said.trim().to_owned()))
}

/// Reads on a thread of its own, since a program stalls once a pipe is full.
fn drain(pipe: Option<impl Read + Send + 'static>) -> mpsc::Receiver<String> {
    let (sender, receiver) = mpsc::channel();
    std::thread::spawn(move || {
        let mut bytes = Vec::new();
        pipe?.take(MAX_OUTPUT_BYTES).read_to_end(&mut bytes).ok()?;
        sender.send(String::from_utf8_lossy(&bytes).into_owned()).ok()
    });
    receiver
}

#[cfg(test)]
mod tests {
    use super::*;

    const LONG: Duration = Duration::from_secs(60);

    #[test]
    fn more_output_than_a_pipe_holds_arrives_whole() {
        assert_eq!(run("/bin/sh", &["-c", "seq 100000"], LONG).unwrap().lines().count(), 100_000);
    }

    #[test]
    fn a_failure_gives_the_programs_own_words() {
        assert_eq!(
            run("/bin/sh", &["-c", "echo No such bundle >&2; exit 64"], LONG).unwrap_err(),
            "No such bundle"
        );
        assert!(run("/nowhere/mdfind", &[], LONG).is_err());
    }

    #[test]
    fn a_program_that_hangs_is_abandoned() {
        assert_eq!(run("/bin/sleep", &["600"], Duration::from_millis(50)).unwrap_err(), "/bin/sleep: > 50ms");
    }
}
