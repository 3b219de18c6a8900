//! The controls on a form's other tabs and in a page's closed sections, which a look doesn't have.

use std::collections::VecDeque;

use ploy_runtime::apps::AppKind;
use ploy_runtime::phrases::Phrases;
use ploy_runtime::screen::{Flags, Role};
use ploy_runtime::words::words;

use super::surface::Surface;
use crate::matching::covers;
use crate::run::{Flow, Run};
use crate::window::{Control, has_dialog};

const MAX_TABS: usize = 12;
static ROW_MENU: Phrases = Phrases::new("more, menu, actions, options, ellipsis, dots, kebab, acoes, opcoes");
static MORE: Phrases = Phrases::new(
    "(manage|more|cookie|privacy|show|advanced|) (settings|preferences|options|choices), customi(s|z)e, let me choose, \
     (gerir|mais|) (definicoes|preferencias|opcoes) (de cookies|avancadas|), personalizar, deix(a|e) me escolher",
);

#[derive(Default)]
pub struct Tabs {
    /// Each control that was seen, after the tabs and the headings that lead to it.
    seen: Vec<(Vec<Control>, Control)>,
    /// Those that showed only once a panel or a dialog was opened.
    pub brought_up: Vec<Control>,
}

/// Whether a page's button only shows more controls, as its markup or its whole label says.
pub fn leads_to_more(button: &Control) -> bool {
    let label = words(&button.element.label);
    let is_a_way = MORE.is_all_of(&label) || button.row().is_some() && ROW_MENU.occurs_in(&label);
    is_closed(button)
        || is_a_way
            && button.element.url.is_none()
            && matches!(button.element.role, Role::Button | Role::Link)
}

fn is_closed(section: &Control) -> bool {
    section.element.is(Flags::COLLAPSED) && section.element.role == Role::Button && section.row().is_none()
}

impl Tabs {
    /// Turns to each tab, starting with those that `asked` names. Only in a window's main form does it go on once
    /// a control that is named has shown. The tabs of a browser, an editor or a chat are documents, and are left alone.
    pub fn go_through(run: &mut Run, surface: Surface, asked: &str) -> Flow<Self> {
        let (mut tabs, mut all, is_a_page) = (surface.listed(run), Self::default(), surface == Surface::Page);
        let is_named = |it: &Control| covers(asked, &it.name);
        let is_a_form =
            is_a_page || has_dialog(&run.screen) || AppKind::of(&run.screen.app.app) == AppKind::Other;
        tabs.retain(|it| {
            (it.element.role == Role::Tab || is_a_page && leads_to_more(it) && it.row().is_none())
                && !it.element.is(Flags::DISABLED)
        });
        if !is_a_form || tabs.len() > MAX_TABS || tabs.len() == 1 && tabs[0].element.role == Role::Tab {
            return Ok(all);
        }
        tabs.sort_by_key(|it| (!it.element.is(Flags::SELECTED), !is_named(it)));
        let mut ways: VecDeque<_> = tabs.into_iter().map(|tab| vec![tab]).collect();
        while let Some(way) = ways.pop_front() {
            let before = surface.listed(run);
            way.iter().try_for_each(|tab| turn_to(run, surface, tab))?;
            let found = surface.listed(run);
            let has_it = found.iter().any(|it| {
                (is_a_page && it.element.role != Role::Tab || it.is_switch() || it.takes_text())
                    && is_named(it)
                    && !is_closed(it)
            });
            let new = found.iter().filter(|it| !before.iter().any(|old| old.is_like(it)));
            match &way[..] {
                [tab] if tab.element.role == Role::Tab => {
                    let sections = new.filter(|it| is_a_page && is_closed(it)).take(MAX_TABS);
                    sections.for_each(|section| ways.push_front(vec![tab.clone(), section.clone()]));
                }
                _ => all.brought_up.extend(new.cloned()),
            }
            all.seen.extend(found.into_iter().map(|it| (way.clone(), it)));
            if surface != Surface::Window && has_it {
                break;
            }
        }
        Ok(all)
    }

    /// The controls in view, with those of the other tabs before them.
    pub fn with(&self, in_view: Vec<Control>) -> Vec<Control> {
        let mut all: Vec<Control> = Vec::new();
        for (_, control) in &self.seen {
            if !in_view.iter().chain(&all).any(|it| it.is_like(control)) {
                all.push(control.clone());
            }
        }
        all.extend(in_view);
        all
    }

    pub fn is_empty(&self) -> bool {
        self.seen.is_empty()
    }

    /// The control as it now is, with its tab turned to. Nothing, if it is gone.
    pub fn show(&self, run: &mut Run, surface: Surface, control: &Control) -> Flow<Option<Control>> {
        let now = |run: &Run| surface.listed(run).into_iter().find(|it| it.is_like(control));
        let Some((way, _)) = self.seen.iter().find(|(_, it)| it.is_like(control)) else {
            return Ok(Some(control.clone()));
        };
        if now(run).is_none() {
            way.iter().try_for_each(|tab| turn_to(run, surface, tab))?;
        }
        Ok(now(run))
    }
}

fn turn_to(run: &mut Run, surface: Surface, tab: &Control) -> Flow<()> {
    let is_shut =
        |it: &Control| leads_to_more(it) || it.element.role == Role::Tab && !it.element.is(Flags::SELECTED);
    match surface.listed(run).into_iter().find(|it| it.is_like(tab)).filter(is_shut) {
        Some(tab) => surface.click(run, &tab),
        None => Ok(()),
    }
}
