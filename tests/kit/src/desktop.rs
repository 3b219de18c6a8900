//! A desktop that belongs to one test.

use std::collections::BTreeMap;
use std::fs;
use std::io::{BufRead, BufReader};
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};

use crate::processes::tag;
use crate::wait_for;

const SCRIPT: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../private-desktop");

/// It lasts while this process holds the script's standard input, so it also ends if the test is killed.
pub struct Desktop {
    script: Child,
    env: BTreeMap<String, String>,
}

impl Desktop {
    pub fn start() -> Self {
        Self::start_with(&[])
    }

    /// With variables for all that runs on it, such as `LANGUAGE=pt`, `DESKTOP_A11Y=false` or `DESKTOP_SCREEN`.
    pub fn start_with(variables: &[(&str, &str)]) -> Self {
        let mut script = Command::new(SCRIPT)
            .args(["sh", "-c", r"env -0; printf '\0'; exec cat"])
            .env_clear()
            .envs([("PATH", std::env::var("PATH").unwrap().as_str()), ("LANG", "C.UTF-8")])
            .envs(variables.iter().copied())
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        let env: BTreeMap<_, _> = BufReader::new(script.stdout.take().unwrap())
            .split(0)
            .map_while(|line| {
                let line = String::from_utf8(line.unwrap()).unwrap();
                line.split_once('=').map(|(name, value)| (name.to_owned(), value.to_owned()))
            })
            .collect();
        assert!(env.contains_key("HOME"), "the private desktop did not start");
        Self { script, env }
    }

    /// The whole environment of a program on this desktop.
    pub fn env(&self) -> &BTreeMap<String, String> {
        &self.env
    }

    pub fn home(&self) -> &Path {
        Path::new(&self.env["HOME"])
    }

    /// A program that would run on this desktop, in its home folder.
    pub fn command(&self, program: impl AsRef<std::ffi::OsStr>) -> Command {
        let mut command = Command::new(program);
        command.env_clear().envs(&self.env).current_dir(self.home()).stdin(Stdio::null());
        tag(&mut command);
        command
    }

    /// Starts a program that ends with the desktop, and gives its process id.
    #[track_caller]
    pub fn spawn(&self, program: &str, arguments: &[&str]) -> u32 {
        let mut command = self.command(program);
        command.args(arguments).stdout(Stdio::null()).stderr(Stdio::null()).process_group(0);
        let mut child = command.spawn().unwrap_or_else(|error| panic!("{program} did not start: {error}"));
        let id = child.id();
        std::thread::spawn(move || child.wait());
        id
    }

    /// Runs a program that must succeed, such as `xdotool`, and gives what it printed.
    #[track_caller]
    pub fn output(&self, program: &str, arguments: &[&str]) -> String {
        let output = self.command(program).args(arguments).output();
        let output = output.unwrap_or_else(|error| panic!("{program} did not start: {error}"));
        assert!(
            output.status.success(),
            "{program} {arguments:?}: {}",
            String::from_utf8_lossy(&output.stderr)
        );
        String::from_utf8_lossy(&output.stdout).trim_end().to_owned()
    }

    /// The id and title of each window that the window manager has. Under Wayland the id is its process's.
    pub fn windows(&self) -> Vec<(u64, String)> {
        if self.is_wayland() {
            return self.described_windows().into_iter().map(|(pid, _, title)| (pid.into(), title)).collect();
        }
        // It fails while there is no window, or when one closes under it.
        let list = self.command("wmctrl").arg("-l").output().expect("wmctrl is installed").stdout;
        let window = |line: &str| {
            let (id, mut rest) = line.strip_prefix("0x")?.split_once(' ')?;
            for _workspace_then_host in 0..2 {
                rest = rest.trim_start().split_once(' ')?.1;
            }
            Some((u64::from_str_radix(id, 16).ok()?, rest.to_owned()))
        };
        String::from_utf8_lossy(&list).lines().filter_map(window).collect()
    }

    /// Waits for a window with this in its title, and gives its id.
    #[track_caller]
    pub fn await_window(&self, title: &str) -> u64 {
        wait_for(&format!("a window titled {title:?}"), || {
            self.windows().into_iter().find(|(_, whole)| whole.contains(title)).map(|(id, _)| id)
        })
    }

    /// Saves the whole screen as a PNG.
    pub fn screenshot(&self, path: impl AsRef<Path>) {
        self.output("import", &["-window", "root", std::path::absolute(path).unwrap().to_str().unwrap()]);
    }

    /// Installs an app for this desktop alone. `lines` are its entry's, such as `"Name=Notes\nExec=mousepad"`.
    pub fn add_app(&self, id: &str, lines: &str) {
        let entry = format!("[Desktop Entry]\nType=Application\n{lines}\n");
        self.write(&format!(".local/share/applications/{id}.desktop"), &entry);
    }

    /// Writes a file under the home folder, and gives its path.
    pub fn write(&self, name: &str, text: &str) -> PathBuf {
        let path = self.home().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(&path, text).unwrap();
        path
    }
}

impl Drop for Desktop {
    fn drop(&mut self) {
        // Waiting closes its standard input first.
        let _ = self.script.wait();
    }
}
