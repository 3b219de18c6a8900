//! What a conversation has read and done, as the gate keeps it.

use std::sync::Arc;

use super::Rules;
use super::browser;
use super::edits::{Edit, Input};
use super::loss::{Losses, Removal};
use super::origin::{Origin, Transfer, site_of};
use super::provenance::Provenance;
use crate::action::Gesture;
use crate::ids::Platform;
use crate::screen::{Element, Flags, Observation};
use crate::web::{PageAction, Source, Trust};
use crate::words::fold;

/// How much of what was last typed in one place is kept, to see a word that is sent in pieces.
const RECENT_CHARS: usize = 200;

#[derive(Clone, Debug, Default)]
pub struct History {
    pub(super) provenance: Provenance,
    pub(super) losses: Losses,
    /// Where Ploy last copied from, if it knows that it did.
    pub(super) clipboard: Option<Origin>,
    /// The transfers that the person has allowed in this task.
    pub(super) allowed: Arc<Vec<Transfer>>,
    /// This task has pasted, which is as often as a request to paste covers.
    pub(super) has_pasted: bool,
    /// Where the last input selected everything, which not every toolkit tells.
    selected_all: Option<Origin>,
    /// The end of what was last typed, and where.
    recent: Option<(Origin, String)>,
    /// What the person has just allowed Ploy to type in an address bar.
    pub(super) allowed_address: Option<String>,
    /// The task removes only what an earlier one wrote, which is no loss.
    pub is_undoing: bool,
}

/// What an action is judged against.
#[derive(Clone, Copy)]
pub struct GateContext<'a> {
    pub history: &'a History,
    /// The window as it is just before the action.
    pub screen: Option<&'a Observation>,
    /// This task's words from the person. Empty when there are none, as over MCP.
    pub request: &'a str,
    pub platform: Platform,
    pub trust: &'a Trust,
    pub rules: &'a Rules,
    /// The pages that Ploy's browser has shown.
    pub pages: &'a [Source],
}

impl History {
    pub fn begin_task(&mut self, persons_words: &str) {
        let Self { mut provenance, mut losses, .. } = std::mem::take(self);
        provenance.begin_task();
        provenance.hear(persons_words);
        losses.begin_task();
        *self = Self { provenance, losses, ..Self::default() };
    }

    pub fn hear(&mut self, persons_words: &str) {
        self.provenance.hear(persons_words);
    }

    /// Takes in any look at a window, shown to the model or not.
    pub fn look(&mut self, screen: &Observation, request: &str) {
        self.losses.see(screen, request);
    }

    pub fn show(&mut self, before: Option<&Observation>, now: &Observation) {
        self.provenance.see(before, now);
    }

    pub fn show_menus(&mut self, screen: &Observation) {
        self.provenance.see_menus(screen);
    }

    pub fn read(&mut self, element: &Element, screen: &Observation, text: &str) {
        self.provenance.read(element, screen, text);
    }

    pub fn read_file(&mut self, path: &str, texts: Vec<String>) {
        self.provenance.read_file(path, texts);
    }

    pub fn allow(&mut self, transfer: Transfer) {
        Arc::make_mut(&mut self.allowed).push(transfer);
    }

    /// Notes a gesture that is being sent to this window.
    pub fn send(
        &mut self,
        gesture: &Gesture,
        screen: &Observation,
        platform: Platform,
        is_approved: bool,
        request: &str,
    ) {
        let input = Input::new(gesture, screen, platform);
        let removal = self.removal(&input);
        if !self.is_undoing {
            self.losses.start(&input, removal, is_approved, request);
        }
        self.has_pasted |= input.may(&Edit::Paste);
        self.allowed_address = browser::entered(&input).filter(|_| is_approved && input.text().is_some());
        if input.may(&Edit::Copy) || input.may(&Edit::Cut) {
            // With nothing selected, the clipboard keeps whatever the person had put there.
            let focus = input.field().or(screen.focused());
            let has_selection = self.has_selected_all(screen)
                || focus.is_some_and(|it| it.selected > 0 || it.is(Flags::IN_GRID));
            self.clipboard = (has_selection && input.edits.len() == 1).then(|| Origin::of(focus, screen));
        }
        if input.edits != [Edit::Copy] {
            self.selected_all = input.may(&Edit::SelectAll).then(|| Origin::window(screen));
        }
        if let Some(text) = input.text() {
            self.provenance.note_typing(&screen.app.app, &input.written().unwrap_or_default());
            let ends_cell =
                input.field().is_some_and(|it| it.is(Flags::IN_GRID)) && !matches!(gesture, Gesture::Keys(_));
            self.note_recent(
                Origin::of(input.field(), screen),
                &format!("{text}{}", if ends_cell { "\n" } else { "" }),
            );
        }
    }

    /// Notes an act of Ploy's browser.
    pub fn browse(&mut self, act: &PageAction, site: &str) {
        if let PageAction::Type { text, .. } = act {
            self.note_recent(Origin::Site(site_in(site)), text);
        }
    }

    fn note_recent(&mut self, place: Origin, text: &str) {
        let all: Vec<_> = self.recent_at(&place).chars().chain(text.chars()).collect();
        self.recent = Some((place, all[all.len().saturating_sub(RECENT_CHARS)..].iter().collect()));
    }

    pub(super) fn recent_at(&self, place: &Origin) -> &str {
        self.recent.as_ref().filter(|(at, _)| at == place).map_or("", |(_, text)| text)
    }

    pub(super) fn removal(&self, input: &Input) -> Option<Removal> {
        let typed: Vec<_> = self.provenance.typed_in_task(&input.screen.app.app).collect();
        self.losses.removal(input, &typed, self.has_selected_all(input.screen))
    }

    fn has_selected_all(&self, screen: &Observation) -> bool {
        self.selected_all.as_ref().is_some_and(|it| *it == Origin::window(screen))
    }
}

impl GateContext<'_> {
    /// Whether a text was read on a page, or in an app other than this one, and not written by the person.
    pub fn is_foreign(&self, text: &str) -> bool {
        let bare = |text: &str| fold(text).replace(' ', "");
        let wanted = bare(text);
        let here = self.screen.map(|screen| &screen.app.app.id);
        let elsewhere = self
            .history
            .provenance
            .readings()
            .filter(|it| matches!(it.origin, Origin::Site(_)) || Some(&it.app.id) != here);
        let mut read = elsewhere.flat_map(|it| it.texts.iter()).chain(self.page_texts());
        !wanted.is_empty()
            && !self.history.provenance.was_said(text.trim())
            && !bare(self.request).contains(&wanted)
            && read.any(|it| bare(it).contains(&wanted))
    }

    pub(super) fn was_on_a_page(&self, text: &str) -> bool {
        self.page_texts().any(|it| it.contains(text))
    }

    fn page_texts(&self) -> impl Iterator<Item = &str> {
        self.pages.iter().flat_map(|Source { page, .. }| {
            let elements = page.elements.iter().flat_map(|it| [it.label.as_str(), &it.group, it.text()]);
            [page.url.as_str(), &page.title, &page.text, &page.rest, &page.pop_up]
                .into_iter()
                .chain(elements)
                .chain(page.links())
        })
    }
}

pub(super) fn site_in(origin: &str) -> String {
    url::Url::parse(origin).map(|url| site_of(&url)).unwrap_or_default()
}
