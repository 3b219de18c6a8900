//! Which app, and which of its windows, a look or a gesture is about.

use ploy_desktop::find_window;
use ploy_runtime::apps::App;
use ploy_runtime::screen::{RunningApp, Subject, WhichWindow, WindowId};
use ploy_runtime::text::Fault;
use ploy_runtime::words::fold;

use crate::apps::Installed;
use crate::x11::TopLevel;

impl TopLevel {
    pub(crate) fn is_dialog(&self) -> bool {
        self.dialog || self.transient_for.is_some()
    }
}

/// The app that a window belongs to, told by the app's main window: a dialog's class may differ.
pub(super) fn owner(window: &TopLevel, windows: &[TopLevel], installed: &Installed) -> RunningApp {
    let is_main = |other: &&TopLevel| other.pid == window.pid && !other.is_dialog();
    let is_dialog = window.pid != 0 && window.is_dialog();
    let main = windows.iter().find(is_main).filter(|_| is_dialog).unwrap_or(window);
    RunningApp { app: installed.identify(main.pid, &main.class), pid: window.pid }
}

/// The topmost window of an app, and rather one that is within reach.
pub(super) fn window_of<'a>(
    app: &App,
    windows: &'a [TopLevel],
    installed: &Installed,
) -> Option<&'a TopLevel> {
    topmost(windows.iter().filter(|window| installed.is_app(app, window.pid, &window.class)))
}

fn topmost<'a>(windows: impl Iterator<Item = &'a TopLevel>) -> Option<&'a TopLevel> {
    let mut out_of_reach = None;
    for window in windows {
        if !window.out_of_reach {
            return Some(window);
        }
        out_of_reach = out_of_reach.or(Some(window));
    }
    out_of_reach
}

/// The running app that a subject means, if it has a window, and the window that it was found by.
pub(super) fn find(
    subject: &Subject,
    windows: &[TopLevel],
    installed: &Installed,
) -> Option<(RunningApp, WindowId)> {
    let as_app = |app: &App, window: &TopLevel| (RunningApp { app: app.clone(), pid: window.pid }, window.id);
    let identified = |window: &TopLevel| (owner(window, windows, installed), window.id);
    let declared = |app: &App| window_of(app, windows, installed).map(|window| as_app(app, window));
    match subject {
        Subject::Front => windows.iter().find(|window| !window.out_of_reach).map(identified),
        Subject::Opened(app) => declared(app),
        Subject::Running(RunningApp { app, pid: 0 }) => declared(app),
        Subject::Running(RunningApp { app, pid }) => {
            topmost(windows.iter().filter(|window| window.pid == *pid)).map(|window| as_app(app, window))
        }
        Subject::Named { name, installed: declaration } => {
            declaration.as_ref().and_then(declared).or_else(|| {
                let wanted = fold(name);
                let answers_to = |window: &&TopLevel| {
                    let app = owner(window, windows, installed).app;
                    [&app.name, &app.id, &window.class.class, &window.class.instance]
                        .iter()
                        .any(|name| fold(name) == wanted)
                };
                let titled = |window: &&TopLevel| fold(&window.title) == wanted;
                topmost(windows.iter().filter(answers_to))
                    .or_else(|| topmost(windows.iter().filter(titled)))
                    .map(identified)
            })
        }
    }
}

/// The windows of the app that one of them belongs to, the topmost first.
pub(super) fn siblings(windows: &[TopLevel], of: WindowId) -> Vec<TopLevel> {
    let Some(one) = windows.iter().find(|window| window.id == of) else { return Vec::new() };
    let same_app = |window: &&TopLevel| window.pid == one.pid && (one.pid != 0 || window.class == one.class);
    windows.iter().filter(same_app).cloned().collect()
}

pub(super) fn titles<'a>(windows: impl IntoIterator<Item = &'a TopLevel>) -> Vec<&'a str> {
    windows.into_iter().map(|window| window.title.as_str()).collect()
}

/// Which of an app's windows is meant. `found_by` is the one to fall back on.
pub(super) fn choose(which: &WhichWindow, own: &[TopLevel], found_by: WindowId) -> Result<WindowId, Fault> {
    match which {
        WhichWindow::Same(id) if own.iter().any(|window| window.id == *id) => Ok(*id),
        WhichWindow::Same(_) | WhichWindow::Topmost => Ok(found_by),
        WhichWindow::Titled(title) => Ok(own[find_window(&titles(own), title)?].id),
    }
}

/// A window with the dialogs over it and the windows under it that it belongs to, the topmost first.
pub(super) fn stack(own: &[TopLevel], id: WindowId) -> Vec<TopLevel> {
    let find = |id: WindowId| own.iter().find(|window| window.id == id);
    let mut stack: Vec<&TopLevel> = Vec::new();
    let is_new = |stack: &[&TopLevel], window: &TopLevel| stack.iter().all(|listed| listed.id != window.id);
    let mut under = find(id);
    while let Some(window) = under.filter(|window| is_new(&stack, window)) {
        stack.push(window);
        under = window.transient_for.and_then(find);
    }
    while let Some(top) = stack.first() {
        // A modal dialog with no parent blocks the whole app.
        let covers = |window: &TopLevel| {
            window.transient_for.map_or(window.modal && !top.modal, |parent| parent == top.id)
        };
        match own.iter().find(|window| !window.out_of_reach && covers(window) && is_new(&stack, window)) {
            Some(dialog) => stack.insert(0, dialog),
            None => break,
        }
    }
    stack.into_iter().cloned().collect()
}

/// Whether a process still runs. One that has ended may stay listed until its parent notices.
pub(super) fn is_running(pid: u32) -> bool {
    std::fs::read(format!("/proc/{pid}/cmdline")).is_ok_and(|command| !command.is_empty())
}

/// Whether a signal has stopped a process.
pub(super) fn is_suspended(pid: u32) -> bool {
    std::fs::read_to_string(format!("/proc/{pid}/status")).is_ok_and(|status| status.contains("\nState:\tT"))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn window(id: u64, title: &str, parent: Option<u64>) -> TopLevel {
        TopLevel {
            id: WindowId(id),
            title: title.to_owned(),
            transient_for: parent.map(WindowId),
            ..TopLevel::default()
        }
    }

    fn ids(windows: &[TopLevel]) -> Vec<u64> {
        windows.iter().map(|window| window.id.0).collect()
    }

    #[test]
    fn the_dialog_on_top_wins_whichever_of_its_windows_is_asked_for() {
        let own = [
            window(4, "Replace?", Some(3)),
            window(3, "Save", Some(1)),
            window(2, "b", None),
            window(1, "a", None),
        ];
        assert_eq!(ids(&stack(&own, WindowId(1))), [4, 3, 1]);
        assert_eq!(ids(&stack(&own, WindowId(3))), [4, 3, 1]);
        assert_eq!(ids(&stack(&own, WindowId(2))), [2]);
    }

    #[test]
    fn windows_that_claim_each_other_end_the_stack() {
        assert_eq!(ids(&stack(&[window(1, "", Some(2)), window(2, "", Some(1))], WindowId(1))), [1, 2]);
    }

    #[test]
    fn a_whole_title_beats_a_part_and_a_missing_one_names_the_rest() {
        let own = [window(1, "Notas antigas", None), window(2, "Notas", None)];
        let titled = |title: &str| choose(&WhichWindow::Titled(title.to_owned()), &own, WindowId(1));
        assert_eq!(titled("NOTAS"), Ok(WindowId(2)));
        assert_eq!(titled("antigas"), Ok(WindowId(1)));
        assert!(titled("x").unwrap_err().0.en.ends_with(r#""Notas antigas", "Notas"."#));
    }
}
