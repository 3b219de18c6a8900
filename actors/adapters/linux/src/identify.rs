//! Telling which app a window belongs to.

use ploy_ports::platform::{WindowClass, lock};
use ploy_runtime::apps::{App, Declaration};

use super::entry::Entry;
use super::exec::{file_name, unwrapped};
use super::installed::Installed;
use super::launch::is_chromium_folder;
use super::process::Process;

/// What ties a window to an entry. A later kind is the stronger.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Evidence {
    /// The same program, but without the entry's options.
    Program,
    /// It comes from the process that Ploy started for the entry, though so would an app that it opened.
    Session,
    /// The entry is a program and nothing else, and that is the one running.
    BareCommand,
    ClassIsId,
    DeclaredClass,
    /// The program runs with every one of the entry's arguments.
    Command(usize),
    /// Ploy started this very process for the entry.
    Started,
}

impl Installed {
    /// The app that a process's window belongs to. One with no entry goes by its program's name.
    pub fn identify(&self, pid: u32, class: &WindowClass) -> App {
        let (process, entries) = (Process::read(pid), self.entries());
        let ties = entries.iter().filter_map(|entry| Some((self.evidence(entry, &process, class)?, entry)));
        // Among equals the first wins, which is the one from the folder that takes precedence.
        match ties.rev().max_by_key(|(evidence, entry)| (evidence.clone(), !entry.declaration.unlisted)) {
            Some((_, entry)) => entry.declaration.describe(self.lang),
            None => {
                // A script's file may be called anything, and its window has the id that it gives itself.
                let declared = process.is_interpreter().then_some(class.instance.as_str());
                let names =
                    declared.into_iter().chain(process.names()).chain([&*class.class, &class.instance]);
                let id = names.into_iter().find(|name| !name.is_empty());
                Declaration { id: id.unwrap_or("?").to_owned(), ..Declaration::default() }.describe(self.lang)
            }
        }
    }

    /// Whether a process's window is this app's. Two entries for one program may both own it.
    pub fn is_app(&self, app: &App, pid: u32, class: &WindowClass) -> bool {
        let entries = self.entries();
        let entry = entries.iter().find(|entry| entry.declaration.id == app.id);
        let evidence = entry.and_then(|entry| self.evidence(entry, &Process::read(pid), class));
        let is_tied = evidence.is_some_and(|evidence| evidence[0] >= Evidence::BareCommand);
        let identified = || self.identify(pid, class).id;
        // Entries that share a program may tell their windows apart by class.
        let is_anothers = || {
            let (process, id) = (Process::read(pid), identified());
            let other = entries.iter().find(|entry| entry.declaration.id == id && id != app.id);
            let evidence = other.and_then(|other| self.evidence(other, &process, class)).unwrap_or_default();
            evidence.contains(&Evidence::DeclaredClass)
                && other.map(|it| &it.window_class) != entry.map(|it| &it.window_class)
        };
        if is_tied { !is_anothers() } else { identified() == app.id }
    }

    /// Whether a process is a Chromium-family browser or an Electron app.
    pub fn is_chromium(&self, pid: u32) -> bool {
        // Seen through the process's own root, so that a Flatpak's files are found too.
        let folder = |executable: std::path::PathBuf| {
            Some(
                std::path::Path::new(&format!("/proc/{pid}/root"))
                    .join(executable.parent()?.strip_prefix("/").ok()?),
            )
        };
        Process::read(pid).executable.and_then(folder).is_some_and(|folder| is_chromium_folder(&folder))
    }

    /// All that ties them, the strongest first, if anything does.
    fn evidence(&self, entry: &Entry, process: &Process, class: &WindowClass) -> Option<Vec<Evidence>> {
        let id = &entry.declaration.id;
        let started = lock(&self.launches).iter().find(|launch| launch.id == *id).map(|launch| launch.pid);
        let is_class =
            |name: &str| [&class.class, &class.instance].iter().any(|half| half.eq_ignore_ascii_case(name));
        let ties = [
            (started == Some(process.pid)).then_some(Evidence::Started),
            entry.window_class.as_deref().is_some_and(is_class).then_some(Evidence::DeclaredClass),
            is_class(id).then_some(Evidence::ClassIsId),
            (started.is_some() && started == process.session).then_some(Evidence::Session),
            command_evidence(&entry.command, process),
        ];
        let mut ties: Vec<_> = ties.into_iter().flatten().collect();
        ties.sort_by(|a, b| b.cmp(a));
        (!ties.is_empty() && !entry.needs_terminal).then_some(ties)
    }
}

fn command_evidence(command: &[String], process: &Process) -> Option<Evidence> {
    let (program, arguments) = unwrapped(command).split_first()?;
    process.names().find(|&name| name == file_name(program))?;
    let settings = &command[..command.len() - arguments.len() - 1];
    if settings.iter().any(|setting| setting.contains('=') && process.lacks_variable(setting)) {
        let is_whole = arguments.iter().all(|argument| process.arguments.contains(argument));
        return is_whole.then_some(Evidence::Program);
    }
    let mut absent = arguments.iter().filter(|argument| !process.arguments.contains(argument)).peekable();
    match absent.peek() {
        // An interpreter's own entry doesn't own the scripts that it runs.
        None if arguments.is_empty() => process
            .script()
            .is_none_or(|script| file_name(script) == file_name(program))
            .then_some(Evidence::BareCommand),
        None => Some(Evidence::Command(arguments.len())),
        Some(_) => absent.all(|argument| argument.starts_with('-')).then_some(Evidence::Program),
    }
}

#[cfg(test)]
mod tests {
    use std::process::{Command, Stdio};

    use ploy_runtime::text::Lang;
    use ploy_testkit::wait_until;

    use super::*;
    use crate::places::Places;

    #[test]
    fn a_process_is_known_by_its_command_or_class_and_else_by_its_program() {
        let data = tempfile::tempdir().unwrap();
        let folder = data.path().join("applications");
        std::fs::create_dir(&folder).unwrap();
        for (id, lines) in [
            ("a-settings", "Exec=cat -n"),
            ("reader", "Exec=env A=1 /bin/cat %U"),
            ("a-variant", "Exec=env A=2 cat"),
            ("shell", "Exec=sh"),
            ("chat", "Exec=sh chat.sh"),
            ("org.example.Sheets", "Exec=office --sheets\nStartupWMClass=office-sheets"),
        ] {
            std::fs::write(folder.join(format!("{id}.desktop")), format!("[Desktop Entry]\nName=N\n{lines}"))
                .unwrap();
        }
        let places = Places::from_variables(|name| (name == "XDG_DATA_DIRS").then(|| data.path().into()));
        let installed = Installed { places, ..Installed::new(Lang::En) };
        for script in ["chat.sh", "other.sh"] {
            std::fs::write(data.path().join(script), "read line").unwrap();
        }
        let catalogue = installed.catalogue();
        for (command, class, expected) in [
            ("cat", "", "reader"),
            ("cat -n", "", "a-settings"),
            ("sh chat.sh", "Sh", "chat"),
            ("sh other.sh", "", "other.sh"),
            ("sort", "Office-Sheets", "org.example.Sheets"),
            ("sort", "Sorter", "sort"),
        ] {
            let words: Vec<_> = command.split(' ').collect();
            let mut child = Command::new(words[0]);
            let mut child = child
                .args(&words[1..])
                .env("A", "1")
                .current_dir(&data)
                .stdin(Stdio::piped())
                .spawn()
                .unwrap();
            wait_until("the program to start", || Process::read(child.id()).arguments == words);
            let class = WindowClass { class: class.into(), ..WindowClass::default() };
            let app = installed.identify(child.id(), &class);
            assert_eq!(app.id, expected, "{command}");
            assert!(installed.is_app(&app, child.id(), &class));
            let settings = catalogue.app("a-settings", Lang::En).unwrap();
            assert_eq!(installed.is_app(&settings, child.id(), &class), expected == "a-settings");
            child.wait().unwrap();
        }
    }
}
