//! Which app, and which of its windows, a look or a gesture is about.

use ploy_ports::faults;
use ploy_ports::platform::{Answer, Apps, DesktopPorts, ProcessState, TopLevel};
use ploy_runtime::apps::{App, name_key};
use ploy_runtime::fault;
use ploy_runtime::screen::{RunningApp, Subject, WhichWindow, WindowId};
use ploy_runtime::text::Fault;
use ploy_runtime::words::{fold, quote};

/// Every window but Ploy's own, the topmost first.
pub fn other_windows(ports: &DesktopPorts) -> Answer<Vec<TopLevel>> {
    Ok(ports.windows.list()?.into_iter().filter(|window| !window.own).collect())
}

/// The app that a window belongs to, told by the app's main window: a dialog's class may differ.
pub fn owner(window: &TopLevel, windows: &[TopLevel], apps: &dyn Apps) -> RunningApp {
    let is_main = |other: &&TopLevel| other.pid == window.pid && !other.is_dialog();
    let is_dialog = window.pid != 0 && window.is_dialog();
    let main = windows.iter().find(is_main).filter(|_| is_dialog).unwrap_or(window);
    RunningApp { app: apps.identify(main.pid, &main.class), pid: window.pid }
}

/// The topmost window of an app, and rather one that is within reach.
pub fn window_of<'a>(app: &App, windows: &'a [TopLevel], apps: &dyn Apps) -> Option<&'a TopLevel> {
    topmost(windows.iter().filter(|window| apps.is_app(app, window.pid, &window.class)))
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
pub fn find<'a>(
    subject: &Subject,
    windows: &'a [TopLevel],
    apps: &dyn Apps,
) -> Option<(RunningApp, &'a TopLevel)> {
    let as_app = |app: &App, window: &'a TopLevel| (RunningApp { app: app.clone(), pid: window.pid }, window);
    let identified = |window: &'a TopLevel| (owner(window, windows, apps), window);
    let declared = |app: &App| window_of(app, windows, apps).map(|window| as_app(app, window));
    match subject {
        Subject::Front => windows.iter().find(|window| !window.out_of_reach).map(identified),
        Subject::Opened(app) | Subject::Running(RunningApp { app, pid: 0 }) => declared(app),
        Subject::Running(running) => topmost(windows.iter().filter(|window| window.pid == running.pid))
            .filter(|_| apps.process_state(running) != ProcessState::Replaced)
            .map(|window| as_app(&running.app, window)),
        Subject::Named { name, installed } => installed.as_ref().and_then(declared).or_else(|| {
            let (key, title) = (name_key(name), fold(name));
            let is_wanted =
                |name: &String| if key.is_empty() { fold(name) == title } else { name_key(name) == key };
            let answers_to = |window: &&TopLevel| {
                let app = owner(window, windows, apps).app;
                [&app.name, &app.id, &window.class.class, &window.class.instance].into_iter().any(is_wanted)
            };
            topmost(windows.iter().filter(answers_to))
                .or_else(|| topmost(windows.iter().filter(|window| fold(&window.title) == title)))
                .map(identified)
        }),
    }
}

pub fn titles(windows: &[TopLevel]) -> Vec<&str> {
    windows.iter().map(|window| window.title.as_str()).collect()
}

/// Which of an app's windows is meant, of which there is at least one. `found_by` is the one to fall back on.
pub fn choose(which: &WhichWindow, own: &[TopLevel], found_by: WindowId) -> Result<WindowId, Fault> {
    let with_id = |id: WindowId| own.iter().find(|window| window.id == id);
    let chosen = match which {
        WhichWindow::Topmost => None,
        WhichWindow::Same(id) => with_id(*id),
        WhichWindow::Titled(title) => Some(&own[find_window(&titles(own), title)?]),
    };
    Ok(chosen.or(with_id(found_by)).unwrap_or(&own[0]).id)
}

/// Which of an app's windows has this title, or else a title that holds it.
fn find_window(titles: &[&str], title: &str) -> Result<usize, Fault> {
    let wanted = fold(title);
    let exact = titles.iter().position(|title| fold(title) == wanted);
    exact.or_else(|| titles.iter().position(|title| fold(title).contains(&wanted))).ok_or_else(|| {
        let (title, titles) = (quote(title), faults::listed(titles));
        fault!(
            "The app has no window {title}. Its windows are: {titles}.",
            "A aplicação não tem a janela {title}. As suas janelas são: {titles}."
        )
    })
}

/// A window with the dialogs over it and the windows under it that it belongs to, the topmost first.
pub fn stack(own: &[TopLevel], id: WindowId) -> Vec<TopLevel> {
    let find = |id: WindowId| own.iter().find(|window| window.id == id);
    let mut stack: Vec<&TopLevel> = Vec::new();
    let is_new = |stack: &[&TopLevel], window: &TopLevel| stack.iter().all(|listed| listed.id != window.id);
    let mut under = find(id);
    while let Some(window) = under.filter(|window| is_new(&stack, window)) {
        stack.push(window);
        under = window.parent.and_then(find);
    }
    while let Some(top) = stack.first() {
        // A modal dialog with no parent blocks the whole app, but for another that has opened over it.
        let is_over =
            |window: &TopLevel| own.iter().take_while(|it| it.id != top.id).any(|it| it.id == window.id);
        let covers = |window: &TopLevel| {
            window.parent.map_or(window.modal && (!top.modal || is_over(window)), |parent| parent == top.id)
        };
        match own.iter().find(|window| !window.out_of_reach && covers(window) && is_new(&stack, window)) {
            Some(dialog) => stack.insert(0, dialog),
            None => break,
        }
    }
    stack.into_iter().cloned().collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn window(id: u64, title: &str, parent: Option<u64>) -> TopLevel {
        TopLevel {
            id: WindowId(id),
            title: title.to_owned(),
            parent: parent.map(WindowId),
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
    fn of_two_modal_dialogs_the_upper_one_wins() {
        let modal = |window| TopLevel { modal: true, ..window };
        let (alert, sheet) = (modal(window(3, "Alert", None)), modal(window(2, "Save", Some(1))));
        let mut own = [alert, sheet, window(1, "a", None)];
        assert_eq!(ids(&stack(&own, WindowId(2))), [3, 2, 1]);
        own.swap(0, 1);
        assert_eq!(ids(&stack(&own, WindowId(2))), [2, 1]);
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
