//! Starting an app so that it outlives Ploy and holds nothing of Ploy's.

use std::os::fd::{BorrowedFd, RawFd};
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};
use std::{fs, io};

use ploy_ports::faults::uninstalled;
use ploy_ports::platform::lock;
use ploy_runtime::apps::App;
use ploy_runtime::fault;
use ploy_runtime::text::Fault;
use ploy_runtime::words::quote;
use rustix::io::{FdFlags, fcntl_setfd};

use super::entry::Entry;
use super::exec::{file_name, unwrapped};
use super::installed::{Installed, Launch};
use super::keyfile;
use super::process::Process;

const CHROMIUM_TREE: &str = "--force-renderer-accessibility";
/// Words in the names of Chromium-family programs, whose files a sandbox or a wrapper script may hide.
const CHROMIUM_NAMES: &[&str] =
    &["chromium", "chrome", "brave", "vivaldi", "opera", "msedge", "edge", "electron"];
/// A program may end once it has asked a service, or a copy that is running, to show the window.
const HANDOVER: Duration = Duration::from_secs(8);

impl Installed {
    /// Starts an app. It doesn't wait for a window.
    pub fn launch(&self, app: &App) -> Result<(), Fault> {
        let name = quote(&app.name);
        let entries = self.entries();
        let entry = entries
            .iter()
            .find(|entry| entry.declaration.id == app.id)
            .ok_or_else(|| uninstalled(&app.name))?;
        if entry.needs_terminal {
            return Err(fault!(
                "{name} has no window of its own: it runs inside a terminal. Open a terminal, or use another app.",
                "{name} não tem janela própria: corre dentro de um terminal. Abre um terminal, ou usa outra aplicação."
            ));
        }
        let file = entry.file.display();
        let Some(program) = unwrapped(&entry.command).first().map(|program| quote(program)) else {
            return Err(fault!(
                "{name} can't be started: the Exec line of {file} is missing or has an unclosed quotation. \
                 Correct it, or reinstall the app.",
                "Não é possível iniciar {name}: a linha Exec de {file} falta ou tem aspas por fechar. \
                 Corrige-a, ou reinstala a aplicação."
            ));
        };
        let mut child = self.command(entry).spawn().map_err(|error| {
            fault!(
                "{name} can't be started: its program {program} didn't run ({error}). Reinstall the app, or \
                 correct {file}.",
                "Não é possível iniciar {name}: o programa {program} não correu ({error}). Reinstala a \
                 aplicação, ou corrige {file}."
            )
        })?;
        let ended = Arc::new(OnceLock::new());
        let mut launches = lock(&self.launches);
        launches.retain(|launch| launch.id != app.id);
        launches.push(Launch { id: app.id.clone(), pid: child.id(), program, ended: Arc::clone(&ended) });
        std::thread::spawn(move || child.wait().map(|status| ended.set((status, Instant::now()))));
        Ok(())
    }

    /// Why an app's latest launch will show no window, once its program has ended.
    pub fn launch_failure(&self, app: &App) -> Option<Fault> {
        let launches = lock(&self.launches);
        let launch = launches.iter().find(|launch| launch.id == app.id)?;
        let (status, when) = launch.ended.get()?;
        let (name, program) = (quote(&app.name), &launch.program);
        if status.success() {
            return (when.elapsed() > HANDOVER && !Process::any_in_session(launch.pid)).then(|| {
                fault!(
                    "{name} didn't open: its program {program} ended and showed no window.",
                    "{name} não abriu: o programa {program} terminou sem mostrar nenhuma janela."
                )
            });
        }
        Some(fault!(
            "{name} didn't open: its program {program} ended with an error ({status}). Run it in a terminal \
             to see why.",
            "{name} não abriu: o programa {program} terminou com um erro ({status}). Executa-o num terminal \
             para veres porquê."
        ))
    }

    fn command(&self, entry: &Entry) -> Command {
        let mut words = entry.command.clone();
        if self.starts_chromium(entry) {
            let options_end = words.iter().position(|word| word == "--").unwrap_or(words.len());
            words.insert(options_end, CHROMIUM_TREE.to_owned());
        }
        let mut command = Command::new(&words[0]);
        command.args(&words[1..]).stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null());
        command.env("ACCESSIBILITY_ENABLED", "1").env("QT_LINUX_ACCESSIBILITY_ALWAYS_ON", "1");
        // These describe the terminal that Ploy runs in, or would hide the app's tree.
        for variable in ["WINDOWID", "DESKTOP_STARTUP_ID", "NO_AT_BRIDGE", "GTK_A11Y"] {
            command.env_remove(variable);
        }
        if let Some(folder) = entry.working_folder.iter().chain(&self.places.home).find(|path| path.is_dir())
        {
            command.current_dir(folder);
        }
        detach(&mut command);
        command
    }

    fn starts_chromium(&self, entry: &Entry) -> bool {
        let Some(program) = unwrapped(&entry.command).first() else { return false };
        let (name, id) = (file_name(program), &entry.declaration.id);
        let known = |name: &str| {
            name.to_lowercase().split(['-', '.', '_']).any(|word| CHROMIUM_NAMES.contains(&word))
        };
        if name == "flatpak" {
            // An exported entry is a link into the app's own folder, which says what it is built on.
            let file = fs::canonicalize(&entry.file).unwrap_or_default();
            let metadata = file.ancestors().find_map(|folder| keyfile::read(&folder.join("metadata")));
            let base = |text: String| {
                keyfile::group(&text, "Application").any(|(key, on)| key == "base" && on.contains("Electron"))
            };
            return known(id) || metadata.is_some_and(base);
        }
        let real = self.places.find_program(program).and_then(|path| fs::canonicalize(path).ok());
        let beside = real.iter().flat_map(|path| path.ancestors().skip(1).take(2)).map(Path::to_path_buf);
        let usual =
            ["/usr/lib", "/usr/lib64", "/usr/share", "/opt"].map(|folder| PathBuf::from(folder).join(name));
        known(name) || beside.chain(usual).any(|folder| is_chromium_folder(&folder))
    }
}

/// Chromium and Electron keep these files beside their program.
pub(super) fn is_chromium_folder(folder: &Path) -> bool {
    ["chrome_100_percent.pak", "v8_context_snapshot.bin"].iter().any(|file| folder.join(file).is_file())
}

/// Gives the child a session of its own, out of reach of Ctrl-C and of the terminal's closing, and none
/// of the descriptors that Ploy itself inherited.
#[expect(unsafe_code, reason = "only code between fork and exec can do this to the child alone")]
fn detach(command: &mut Command) {
    let open = fs::read_dir("/proc/self/fd").into_iter().flatten().flatten();
    let open = open.filter_map(|item| item.file_name().to_str()?.parse().ok());
    let descriptors: Vec<RawFd> = open.filter(|&descriptor| descriptor > 2).collect();
    let in_child = move || -> io::Result<()> {
        rustix::process::setsid()?;
        for &descriptor in &descriptors {
            // SAFETY: the child has one thread, so nothing closes it during the call. If it was closed
            // since it was listed, the call fails, which leaves nothing to do.
            let _ = fcntl_setfd(unsafe { BorrowedFd::borrow_raw(descriptor) }, FdFlags::CLOEXEC);
        }
        Ok(())
    };
    // SAFETY: the closure only makes system calls that are safe after a fork, and allocates nothing.
    unsafe { command.pre_exec(in_child) };
}
