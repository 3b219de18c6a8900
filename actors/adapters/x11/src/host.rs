//! Which windows are Ploy's own: this process's, the app's, and the one that it was started from.

use ploy_ports::WINDOW_CLASS;
use ploy_ports::platform::TopLevel;
use ploy_runtime::screen::WindowId;
use ploy_runtime::text::Fault;
use x11rb::protocol::xproto::Window;

use super::link::{Link, x_window};

const MAX_ANCESTORS: usize = 64;

pub(super) struct Host {
    /// The nearest first.
    ancestors: Vec<u32>,
    /// The window that a terminal says it runs Ploy in.
    announced: Option<Window>,
}

impl Host {
    pub fn of_this_process() -> Self {
        let parent = |pid: &u32| {
            let status = std::fs::read(format!("/proc/{pid}/status")).ok()?;
            let status = String::from_utf8_lossy(&status);
            status
                .lines()
                .find_map(|line| line.strip_prefix("PPid:")?.trim().parse().ok())
                .filter(|&pid| pid != 0)
        };
        let announced = std::env::var("WINDOWID").ok().and_then(|id| match id.trim().strip_prefix("0x") {
            Some(hex) => Window::from_str_radix(hex, 16).ok(),
            None => id.trim().parse().ok(),
        });
        Self {
            ancestors: std::iter::successors(parent(&std::process::id()), parent)
                .take(MAX_ANCESTORS)
                .collect(),
            announced,
        }
    }

    pub fn mark_own(&self, link: &Link, windows: &mut [TopLevel]) -> Result<(), Fault> {
        // Some terminals announce a widget inside their window.
        let lineage = self.announced.map_or(Ok(Vec::new()), |window| link.lineage(window))?;
        let announced = windows.iter().find(|window| lineage.contains(&x_window(window.id)));
        let announced = announced.map(|window| (window.id, window.pid));
        // Beyond the nearest ancestor with a window are the launcher and the desktop's shell.
        let host = self.ancestors.iter().copied().find(|&pid| windows.iter().any(|window| window.pid == pid));
        // One process may hold many terminal windows, and if it says which is Ploy's, the others aren't.
        let host = host.filter(|&pid| announced.is_none_or(|(_, announcer)| announcer != pid));
        let mut own: Vec<WindowId> = announced.map(|(id, _)| id).into_iter().collect();
        // From the bottom, so that a window comes before its dialogs.
        for window in windows.iter_mut().rev() {
            window.own = window.pid == std::process::id()
                || window.class.class == WINDOW_CLASS
                || Some(window.pid) == host
                || own.iter().any(|&id| id == window.id || Some(id) == window.parent);
            if window.own {
                own.push(window.id);
            }
        }
        Ok(())
    }
}
