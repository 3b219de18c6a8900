//! What the person sees in front and types, on X11 and under Wayland alike.

use std::process::Child;
use std::time::Duration;

use crate::apps::{FIXTURES, PYTHON};
use crate::{Desktop, wait_until};

impl Desktop {
    /// One of `x11`, `sway` and `mutter`. On the last, the person agrees to each request for the keyboard.
    pub fn of_kind(kind: &str) -> Self {
        let desktop = Self::start_with(&[("DESKTOP_KIND", kind)]);
        if kind == "mutter" {
            desktop.spawn_fixture("consent.py", &["Share"]);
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
        let (millis, seat) = (per_key.as_millis().to_string(), format!("{FIXTURES}/seat.py"));
        let (program, arguments) = match self.env().get("XDG_CURRENT_DESKTOP").map(String::as_str) {
            Some("sway") => ("wtype", vec!["-d", &millis, text]),
            Some(_) => (PYTHON, vec!["-B", &seat, text, &millis]),
            None => ("xdotool", vec!["type", "--delay", &millis, text]),
        };
        self.command(program).args(arguments).spawn().unwrap()
    }
}
