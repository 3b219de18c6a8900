//! Which document, or which record of a form, a window shows.

use super::{Element, Flags, Observation, Role, RunningApp, Window};

/// What apps put beside a name while its document has unsaved changes.
const UNSAVED_MARKS: [char; 3] = ['*', '•', '●'];

/// A window, and all that tells its content from another that it could show.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Document {
    pub app: RunningApp,
    pub window: Window,
    /// Each chosen tab's name, and how many tabs of that name come before it.
    tabs: Vec<(String, usize)>,
    /// The selected rows of its lists, whose details the rest of the window may show.
    rows: Vec<String>,
    pages: Vec<String>,
}

impl Document {
    pub fn of(screen: &Observation) -> Self {
        let pages = screen.elements.iter().filter(|it| it.role == Role::Page);
        Self {
            app: screen.app.clone(),
            window: screen.window.clone().unwrap_or_default(),
            tabs: tabs(screen).filter(|(tab, _)| tab.is(Flags::SELECTED)).map(|(_, name)| name).collect(),
            rows: rows(screen).filter(|it| it.is(Flags::SELECTED)).map(|it| it.label.clone()).collect(),
            pages: pages.filter_map(|page| page.url.clone()).collect(),
        }
    }

    /// The one that an element is part of. A control on a row is that row's, whichever is selected.
    pub fn around(element: &Element, screen: &Observation) -> Self {
        let holds_it =
            |row: &Element| row.bounds.zip(element.bounds).is_some_and(|(row, it)| row.contains(it.centre()));
        let is_on_a_row = element.cell.is_some() || rows(screen).any(holds_it);
        let document = Self::of(screen);
        if is_on_a_row { Self { rows: Vec::new(), ..document } } else { document }
    }

    pub fn is_in_window_of(&self, screen: &Observation) -> bool {
        screen.app.pid == self.app.pid && screen.window.as_ref().is_some_and(|it| it.id == self.window.id)
    }

    pub fn is_shown(&self, screen: &Observation) -> bool {
        let now = Self::of(screen);
        self.is_in_window_of(screen)
            && self.has_title(&now.window.title)
            && self.tabs.iter().all(|tab| now.tabs.contains(tab))
            && self.rows.iter().all(|row| now.rows.contains(row))
            && self.pages == now.pages
    }

    pub fn has_title(&self, title: &str) -> bool {
        name(title) == name(&self.window.title)
    }

    /// Takes the name that a step gave it, if that step is known to have stayed in one document.
    pub fn follow(&mut self, before: &Observation, after: &Observation) {
        if self.is_shown(before) && self.is_in_window_of(after) {
            let renamed = Self::of(after);
            *self = if self.rows.is_empty() { Self { rows: Vec::new(), ..renamed } } else { renamed };
        }
    }

    /// The tabs that it may be behind. With one document, many apps show none.
    pub fn tabs_in<'a>(&'a self, screen: &'a Observation) -> impl Iterator<Item = &'a Element> {
        let title = name(&self.window.title);
        let is_its = move |tab: &(String, usize)| {
            self.tabs.contains(tab) || (self.tabs.is_empty() && !tab.0.is_empty() && title.contains(&tab.0))
        };
        tabs(screen).filter(move |(tab, name)| !tab.is(Flags::SELECTED) && is_its(name)).map(|(tab, _)| tab)
    }
}

impl Window {
    /// Whether its title starts with a mark of unsaved changes.
    pub fn is_marked_unsaved(&self) -> bool {
        self.title.starts_with(UNSAVED_MARKS)
    }
}

fn name(title: &str) -> String {
    title.replace(UNSAVED_MARKS, "").split_whitespace().collect::<Vec<_>>().join(" ")
}

fn tabs(screen: &Observation) -> impl Iterator<Item = (&Element, (String, usize))> {
    let mut names = Vec::new();
    screen.elements.iter().filter(|it| it.role == Role::Tab).map(move |tab| {
        let own = name(&tab.label);
        let earlier = names.iter().filter(|other| **other == own).count();
        names.push(own.clone());
        (tab, (own, earlier))
    })
}

fn rows(screen: &Observation) -> impl Iterator<Item = &Element> {
    let is_row = |it: &&Element| {
        matches!(it.role, Role::Item | Role::Cell) && !it.flags.intersects(Flags::IN_GRID | Flags::IN_POPUP)
    };
    screen.elements.iter().filter(is_row)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::screen::samples::{element, screen};

    /// A `>` marks the tab or the row that is selected.
    fn window(title: &str, role: Role, labels: &[&str]) -> Observation {
        let entry = |label: &&str| match label.strip_prefix('>') {
            Some(label) => element(role, label).flagged(Flags::SELECTED),
            None => element(role, label),
        };
        let mut screen = screen(labels.iter().map(entry).collect());
        screen.window.iter_mut().for_each(|window| window.title = title.into());
        screen
    }

    #[test]
    fn only_the_mark_of_unsaved_changes_may_differ() {
        let document = Document::of(&window("*Untitled 1 - Notes", Role::Tab, &[]));
        let shows = |title| document.is_shown(&window(title, Role::Tab, &[]));
        assert!(shows("Untitled 1 - Notes") && shows("• Untitled 1 - Notes"));
        assert!(!shows("Untitled 2 - Notes") && !shows("untitled 1 - Notes"));
        let mut restarted = window("Untitled 1 - Notes", Role::Tab, &[]);
        restarted.app.pid += 1;
        assert!(!document.is_shown(&restarted));
    }

    #[test]
    fn another_tab_or_record_under_the_same_title_is_another_document() {
        let document = Document::of(&window("Draft", Role::Tab, &["Draft", ">*Draft"]));
        let other = window("Draft", Role::Tab, &[">Draft", "Draft"]);
        assert!(!document.is_shown(&other));
        assert_eq!(Vec::from_iter(document.tabs_in(&other)), [&other.elements[1]]);
        let record = Document::of(&window("Contacts", Role::Item, &[">Ana", "Rui"]));
        assert!(!record.is_shown(&window("Contacts", Role::Item, &["Ana", ">Rui"])));
    }
}
