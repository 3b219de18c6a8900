//! Builds observations for tests.

use super::*;

pub fn element(role: Role, label: &str) -> Element {
    Element { role, label: label.to_owned(), ..Element::default() }
}

/// A window of these elements. Those with no handle get their number.
pub fn screen(mut elements: Vec<Element>) -> Observation {
    for (number, element) in (1..).zip(&mut elements).filter(|(_, it)| it.handle == Handle(0)) {
        element.handle = Handle(number);
    }
    let app = App { id: "notes".to_owned(), name: "Notes".to_owned(), ..App::default() };
    let window = Window { id: WindowId(1), title: "Untitled".to_owned(), ..Window::default() };
    Observation { app: RunningApp { app, pid: 7 }, window: Some(window), elements, ..Observation::default() }
}

/// A command by its path, as in `File > Save`, and its shortcut if it has one.
pub fn command(path: &str, keys: &str) -> MenuCommand {
    let shortcut = Shortcut::parse(keys, crate::ids::Platform::Linux).ok();
    MenuCommand { path: path.split(" > ").map(str::to_owned).collect(), shortcut, ..MenuCommand::default() }
}

impl Element {
    pub(crate) fn valued(self, value: &str) -> Self {
        Self { value: Some(Excerpt::whole(value)), ..self }
    }

    pub(crate) fn flagged(self, flags: Flags) -> Self {
        Self { flags: self.flags | flags, ..self }
    }

    pub(crate) fn grouped(self, group: &str) -> Self {
        Self { group: group.to_owned(), ..self }
    }

    pub(crate) fn handled(self, handle: u32) -> Self {
        Self { handle: Handle(handle), ..self }
    }
}
