//! Opening an app, and sending a gesture to the window that it was meant for. An `Err` means that nothing was sent.

use std::time::Instant;

use ploy_ports::platform::{DesktopPorts, ProcessState};
use ploy_ports::{Stop, faults};
use ploy_runtime::action::{Gesture, MouseButton, Performed, Place};
use ploy_runtime::apps::App;
use ploy_runtime::screen::Element;
use ploy_runtime::text::{Fault, Lang};

use crate::document::Document;
use crate::session::Session;
use crate::subject;

pub fn open(
    ports: &DesktopPorts,
    app: &App,
    launched: &mut Option<Instant>,
    stop: &Stop,
) -> Result<Performed, Fault> {
    let windows = subject::other_windows(ports)?;
    match subject::window_of(app, &windows, &*ports.apps) {
        Some(window) if !ports.conventions.launch_raises => {
            let stack = subject::stack(&ports.windows.of_app(window, &windows, stop)?, window.id);
            ports.windows.raise(stack.first().unwrap_or(window).id, stop)?;
        }
        running => {
            ports.apps.launch(app)?;
            *launched = running.is_none().then(Instant::now);
        }
    }
    ports.accessibility.changes().note();
    Ok(Performed::Sent)
}

/// `judged` is where the gate took the focus to be, and `searched` the text that was read for this gesture.
pub fn send(
    ports: &DesktopPorts,
    lang: Lang,
    Place { app, window }: &Place,
    gesture: &Gesture,
    judged: Option<&Element>,
    searched: Option<Document>,
    stop: &Stop,
) -> Result<Performed, Fault> {
    let windows = subject::other_windows(ports)?;
    let one = windows.iter().find(|it| it.id == window.id).or(windows.iter().find(|it| it.pid == app.pid));
    let own = one.map(|one| ports.windows.of_app(one, &windows, stop)).transpose()?.unwrap_or_default();
    let stack = subject::stack(&own, window.id);
    match stack.first() {
        None => Err(faults::window_closed(&window.title, &subject::titles(&own))),
        Some(top) if top.id != window.id => Err(faults::in_the_way(&top.title)),
        _ if ports.apps.process_state(app) == ProcessState::Suspended => Err(faults::not_responding()),
        _ => {
            let performed = Session::new(ports, lang, app, &stack, stop).send(gesture, judged, searched);
            // A gesture's own waits may have used up the news of its effect.
            if matches!(
                gesture,
                Gesture::Menu(_)
                    | Gesture::SetValue { .. }
                    | Gesture::Type { .. }
                    | Gesture::SelectText { .. }
                    | Gesture::ReplaceText { .. }
            ) {
                ports.accessibility.changes().note();
            }
            performed
        }
    }
}

impl Session<'_> {
    fn send(
        &self,
        gesture: &Gesture,
        judged: Option<&Element>,
        searched: Option<Document>,
    ) -> Result<Performed, Fault> {
        match gesture {
            Gesture::Click { target, button: MouseButton::Left, count: 0 | 1, modifiers }
                if modifiers.is_empty() =>
            {
                self.click(target)
            }
            Gesture::Click { target, button, count, modifiers } => {
                let (window, point) = self.point_on(target)?;
                Ok(self.input.click_holding(window, point, *button, *count, *modifiers, self.stop))
            }
            Gesture::Hover(target) => {
                let (window, point) = self.point_on(target)?;
                Ok(self.input.hover(window, point, self.stop))
            }
            Gesture::ClickAt { point, .. } => {
                Ok(self.input.click(self.top().id, *point, MouseButton::Left, 1, self.stop))
            }
            Gesture::Type { text, target, replace } => self.type_text(text, target.as_ref(), *replace),
            Gesture::SetValue { target, value } => self.set_value(target, value),
            Gesture::Keys(shortcut) => self.press_keys(*shortcut, judged),
            Gesture::Menu(path) => self.choose_menu(path),
            Gesture::Scroll { direction, target } => self.scroll(*direction, target.as_ref()),
            Gesture::Drag { target, onto } => self.drag(target, onto),
            Gesture::SelectText { target, place } => self.select_text(target, place, searched),
            Gesture::ReplaceText { target, replacements } => {
                self.replace_text(target, replacements, searched)
            }
            Gesture::SelectCells { grid, range } => self.select_cells(grid, *range),
            Gesture::WriteCells(writing) => self.write_cells(writing),
        }
    }
}
