//! What `/proc` says about a process.

use std::fs;
use std::path::PathBuf;

use ploy_runtime::screen::tree::language_tag;

use super::exec::file_name;

/// Programs that are known by the script that they run.
const INTERPRETERS: &[&str] = &["python", "perl", "ruby", "node", "gjs", "wish", "lua", "sh", "bash", "dash"];

#[derive(Default)]
pub(crate) struct Process {
    pub(super) pid: u32,
    pub(super) executable: Option<PathBuf>,
    pub(super) arguments: Vec<String>,
    pub(super) session: Option<u32>,
}

impl Process {
    pub(super) fn read(pid: u32) -> Self {
        let line = fs::read(format!("/proc/{pid}/cmdline")).unwrap_or_default();
        let line = String::from_utf8_lossy(&line);
        let line = line.trim_end_matches('\0');
        // Chromium rewrites its arguments as one string.
        let separator = if !line.contains('\0') && line.contains(" --") { ' ' } else { '\0' };
        Self {
            pid,
            executable: fs::read_link(format!("/proc/{pid}/exe")).ok(),
            arguments: line.split_terminator(separator).map(Into::into).collect(),
            session: status_field(pid, 3),
        }
    }

    pub(super) fn any_in_session(session: u32) -> bool {
        let entries = fs::read_dir("/proc").into_iter().flatten().flatten();
        let mut pids = entries.filter_map(|entry| entry.file_name().to_str()?.parse().ok());
        pids.any(|pid| status_field(pid, 3) == Some(session))
    }

    /// The file names that a command might have started it by.
    pub(super) fn names(&self) -> impl Iterator<Item = &str> {
        let executable = self.executable.as_ref().and_then(|path| path.to_str());
        // An upgrade replaces the file of a program that is running.
        let executable = executable.map(|path| path.trim_end_matches(" (deleted)"));
        [self.script(), executable, self.arguments.first().map(String::as_str)]
            .into_iter()
            .flatten()
            .map(file_name)
    }

    pub(super) fn is_interpreter(&self) -> bool {
        let program = self.arguments.first().map_or("", |program| file_name(program));
        INTERPRETERS.contains(&program.trim_end_matches(|c: char| c.is_ascii_digit() || c == '.'))
    }

    pub(super) fn script(&self) -> Option<&str> {
        let mut arguments = self.arguments.iter().skip(1).take_while(|word| *word != "-c");
        arguments.find(|word| !word.starts_with('-')).map(String::as_str).filter(|_| self.is_interpreter())
    }

    /// The language that its environment asks for, as gettext reads it.
    pub(crate) fn language_of(pid: u32) -> Option<String> {
        let variables = fs::read(format!("/proc/{pid}/environ")).ok()?;
        let variables = String::from_utf8_lossy(&variables);
        let value = |name: &str| {
            let mut values =
                variables.split('\0').filter_map(|one| one.strip_prefix(name)?.strip_prefix('='));
            values.find(|value| !value.is_empty())
        };
        let locale = ["LC_ALL", "LC_MESSAGES", "LANG"].into_iter().find_map(value);
        let locale = locale.filter(|locale| !matches!(*locale, "C" | "POSIX"))?;
        value("LANGUAGE").into_iter().flat_map(|list| list.split(':')).chain([locale]).find_map(language_tag)
    }

    /// Whether it is known to have been started without this `NAME=value`.
    pub(super) fn lacks_variable(&self, setting: &str) -> bool {
        let variables = fs::read(format!("/proc/{}/environ", self.pid));
        variables.is_ok_and(|all| all.split(|&byte| byte == 0).all(|one| one != setting.as_bytes()))
    }
}

/// A number from `stat`, counted from the state, which follows a name that may hold anything.
fn status_field(pid: u32, index: usize) -> Option<u32> {
    let status = fs::read(format!("/proc/{pid}/stat")).ok()?;
    String::from_utf8_lossy(&status).rsplit_once(')')?.1.split_whitespace().nth(index)?.parse().ok()
}
