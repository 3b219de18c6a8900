//! Which windows are Ploy's own: this process's, the app's, and the one that it was started from.

use ploy_ports::WINDOW_CLASS;
use ploy_ports::platform::TopLevel;
use ploy_runtime::screen::WindowId;

const MAX_ANCESTORS: usize = 64;

pub struct Host {
    /// The nearest first.
    ancestors: Vec<u32>,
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
        let ancestors = std::iter::successors(parent(&std::process::id()), parent);
        Self { ancestors: ancestors.take(MAX_ANCESTORS).collect() }
    }

    /// `announced` is the window that a terminal says it runs Ploy in, and those around it.
    pub fn mark_own(&self, windows: &mut [TopLevel], announced: &[WindowId]) {
        let announced = windows.iter().find(|window| announced.contains(&window.id));
        let announced = announced.map(|window| (window.id, window.pid));
        // Beyond the nearest ancestor with a window are the launcher and the desktop's shell.
        let host = self.ancestors.iter().copied().find(|&pid| windows.iter().any(|window| window.pid == pid));
        // One process may hold many terminal windows, and if it says which is Ploy's, the others aren't.
        let host = host.filter(|&pid| announced.is_none_or(|(_, announcer)| announcer != pid));
        let mut own: Vec<WindowId> = announced.map(|(id, _)| id).into_iter().collect();
        // From the bottom, so that a window comes before its dialogs.
        for window in windows.iter_mut().rev() {
            window.own |= window.pid == std::process::id()
                || window.class.class == WINDOW_CLASS
                || Some(window.pid) == host
                || own.iter().any(|&id| id == window.id || Some(id) == window.parent);
            if window.own {
                own.push(window.id);
            }
        }
    }
}
