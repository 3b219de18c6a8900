//! What the person sees in front and types, on X11 and under Wayland alike.

use std::process::Child;
use std::sync::LazyLock;
use std::time::Duration;

use crate::apps::{FIXTURES, PYTHON};
use crate::{Desktop, Ploy, wait_until};

/// What a home folder has once Ploy's extension has been added to GNOME, for the next login.
static WITH_EXTENSION: LazyLock<String> = LazyLock::new(|| {
    let desktop = Desktop::start_with(&[("DESKTOP_KIND", "gnome-shell")]);
    Ploy::on(&desktop).output(&["doctor", "--gnome-extension"]).ok();
    let kept = std::env::current_exe().unwrap().with_file_name("gnome-home").to_str().unwrap().to_owned();
    std::fs::create_dir_all(&kept).unwrap();
    desktop
        .output("cp", &["-r", "--parents", ".local/share/gnome-shell/extensions", ".config/glib-2.0", &kept]);
    kept
});

impl Desktop {
    /// One of those that `tests/private-desktop` has. Where a portal asks, the person agrees.
    pub fn of_kind(kind: &str) -> Self {
        let home = (kind == "gnome-shell").then(|| ("DESKTOP_HOME", WITH_EXTENSION.as_str()));
        let desktop = Self::start_with(&[("DESKTOP_KIND", kind)].into_iter().chain(home).collect::<Vec<_>>());
        if !["x11", "sway"].contains(&kind) {
            desktop.spawn_fixture("consent.py", &["Share"]);
        }
        if kind == "gnome-shell" {
            desktop.spawn_fixture("shell_button.py", &["Allow"]);
        }
        desktop
    }

    pub fn spawn_fixture(&self, script: &str, arguments: &[&str]) -> u32 {
        self.spawn(PYTHON, &[&["-B", &format!("{FIXTURES}/{script}")], arguments].concat())
    }

    pub fn is_wayland(&self) -> bool {
        self.env().contains_key("WAYLAND_DISPLAY")
    }

    /// Each window's process, whether it is active, and its title, as its app describes them.
    pub(crate) fn described_windows(&self) -> Vec<(u32, bool, String)> {
        // It fails when a window closes under it.
        let list =
            self.command(PYTHON).args(["-B", &format!("{FIXTURES}/windows.py")]).output().unwrap().stdout;
        let window = |line: &str| {
            let (pid, rest) = line.split_once(' ')?;
            Some((pid.parse().ok()?, rest.starts_with('*'), rest.get(2..)?.to_owned()))
        };
        String::from_utf8_lossy(&list).lines().filter_map(window).collect()
    }

    /// The title of the window that has the keys.
    pub fn front(&self) -> String {
        self.described_windows()
            .into_iter()
            .find(|window| window.1)
            .map(|window| window.2)
            .unwrap_or_default()
    }

    #[track_caller]
    pub fn await_front(&self, title: &str) {
        wait_until(&format!("{title:?} to be in front"), || self.front().contains(title));
    }

    /// Starts typing, as an on-screen keyboard or a remote session would.
    pub fn start_typing(&self, text: &str, per_key: Duration) -> Child {
        let [seat, kwin_seat] = ["seat", "kwin_seat"].map(|name| format!("{FIXTURES}/{name}.py"));
        let millis = per_key.as_millis().to_string();
        let (program, arguments) = match self.env().get("XDG_CURRENT_DESKTOP").map(String::as_str) {
            Some("sway") => ("wtype", vec!["-d", &millis, text]),
            Some("KDE") => (PYTHON, vec!["-B", &kwin_seat, text, &millis]),
            Some(_) => (PYTHON, vec!["-B", &seat, text, &millis]),
            None => ("xdotool", vec!["type", "--delay", &millis, text]),
        };
        self.command(program).args(arguments).spawn().unwrap()
    }
}
