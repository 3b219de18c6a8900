//! An app's "Are you sure?" about the deletion that the person has just approved, which needs no second card.

use std::sync::Arc;

use super::Risk;
use super::desktop::{findings_at, target};
use super::history::GateContext;
use crate::action::{Action, DesktopAction};
use crate::apps::AppKind;
use crate::labels::{self, Effect};
use crate::lexicon::things::{EVERYTHING, TRASH};
use crate::screen::{Element, Flags, Observation, Role, WindowKind};
use crate::web::{Page, PageAction};
use crate::words::{fold, words};

/// An action that the person approved, and what it was done to.
#[derive(Debug)]
pub struct Approved {
    pub action: Action,
    pub screen: Option<Arc<Observation>>,
    pub page: Option<Arc<Page>>,
}

/// What a press would delete.
struct Deletion {
    /// The words of the command, and the names of what is selected.
    label: String,
    things: Vec<String>,
    /// It only moves them to the Trash.
    is_undoable: bool,
    is_for_good: bool,
}

impl Approved {
    /// Whether this action only answers the question that the approved one raised. `page` is the page as it is now.
    pub fn is_confirmed_by(&self, action: &Action, context: &GateContext, page: Option<&Page>) -> bool {
        let asked = match (&self.action, action) {
            (Action::Desktop(first), Action::Desktop(second)) => self.on_desktop(first, second, context),
            (Action::Web(first), Action::Web(second)) if first.site == second.site => {
                self.on_web(&first.act, &second.act, page)
            }
            _ => None,
        };
        asked.is_some_and(|(approved, answer, question)| approved.is_all_that(&answer, &question))
    }

    fn on_desktop(
        &self,
        first: &DesktopAction,
        second: &DesktopAction,
        context: &GateContext,
    ) -> Option<(Deletion, Deletion, String)> {
        let (DesktopAction::Send(one, _), DesktopAction::Send(other, _)) = (first, second) else {
            return None;
        };
        let (before, now) = (self.screen.as_deref()?, context.screen?);
        let question =
            question(now).filter(|it| one.app == other.app && question(before).as_ref() != Some(it))?;
        let approved = Deletion::by(first, before, context, false)?;
        Some((approved, Deletion::by(second, now, context, true)?, question))
    }

    fn on_web(
        &self,
        first: &PageAction,
        second: &PageAction,
        now: Option<&Page>,
    ) -> Option<(Deletion, Deletion, String)> {
        let (PageAction::Click(first), PageAction::Click(second)) = (first, second) else { return None };
        let (before, now) = (self.page.as_deref()?, now?);
        // A link's address and a form's fields are more than was approved.
        let is_plain = second.url.is_none()
            && now.form_of(second).is_none_or(|form| {
                form.members.len() <= form.submitters.len() + 1
                    && form.fields.iter().all(|it| it.kind == "hidden")
            });
        let is_new = second.is(Flags::IN_DIALOG) && before.pop_up != now.pop_up && is_plain;
        let answer = Deletion::of_button(second, &now.pop_up).filter(|_| is_new)?;
        Some((Deletion::of_button(first, "")?, answer, now.pop_up.clone()))
    }
}

impl Deletion {
    fn by(
        act: &DesktopAction,
        screen: &Observation,
        context: &GateContext,
        may_only_confirm: bool,
    ) -> Option<Self> {
        let DesktopAction::Send(place, gesture) = act else { return None };
        let kind = AppKind::of(&place.app.app);
        let findings = findings_at(place, gesture, screen, context.platform);
        let fits = |effect| deletes(effect) || (may_only_confirm && effect == Effect::Confirm);
        if matches!(kind, AppKind::Terminal | AppKind::System) || !findings.iter().all(|it| fits(it.effect)) {
            return None;
        }
        let gravest = findings.iter().min_by_key(|finding| finding.effect)?;
        let label = findings.iter().map(|it| it.label.as_str()).collect::<Vec<_>>().join(" ");
        let is_for_good = gravest.effect == Effect::Erase;
        let to_trash = TRASH.occurs_in(&words(&label))
            || (kind == AppKind::FileManager && gravest.risk == Risk::Shortcut);
        let things =
            target(gravest, place, screen).things.into_iter().filter(|it| !it.is_empty()).map(fold).collect();
        Some(Self { label, things, is_undoable: to_trash && !is_for_good, is_for_good })
    }

    fn of_button(button: &Element, question: &str) -> Option<Self> {
        let effect = labels::effect(&button.label)?;
        let asks_to_delete = labels::effect(question).is_some_and(|it| deletes(it) || it == Effect::Confirm);
        (deletes(effect) || (effect == Effect::Confirm && asks_to_delete)).then(|| Self {
            label: button.label.clone(),
            things: [fold(&button.group)].into_iter().filter(|it| !it.is_empty()).collect(),
            is_undoable: effect == Effect::Delete && TRASH.occurs_in(&words(&button.label)),
            is_for_good: effect == Effect::Erase,
        })
    }

    /// Whether a question and its answer are about this and no more.
    fn is_all_that(&self, answer: &Self, question: &str) -> bool {
        let question = fold(question);
        let parts: Vec<_> = question.split(['"', '“', '”', '«', '»', '„']).map(str::trim).collect();
        let (mut names, prose) = (parts.iter().skip(1).step_by(2), parts.iter().step_by(2));
        let prose = words(&prose.copied().chain([answer.label.as_str()]).collect::<Vec<_>>().join(" "));
        let is_all = EVERYTHING.occurs_in(&words(&self.label))
            || (self.is_for_good && TRASH.occurs_in(&words(&self.label)));
        let is_known =
            |name: &str| self.things.is_empty() || self.things.iter().any(|thing| thing.contains(name));
        let mut counts = prose
            .iter()
            .filter(|word| !self.things.iter().any(|it| it.contains(*word)))
            .filter_map(|it| it.parse::<usize>().ok());
        !(self.is_undoable && answer.is_for_good)
            && names.all(|name| is_known(name))
            && (is_all
                || (!EVERYTHING.occurs_in(&prose) && counts.all(|count| count <= self.things.len().max(1))))
    }
}

fn deletes(effect: Effect) -> bool {
    matches!(effect, Effect::Delete | Effect::Erase)
}

/// The words of the dialog on top.
fn question(screen: &Observation) -> Option<String> {
    let is_dialog = screen.window.as_ref().is_some_and(|window| window.kind == WindowKind::Dialog);
    let has_marks = screen.elements.iter().any(|it| it.is(Flags::IN_DIALOG));
    let texts =
        screen.elements.iter().filter(|it| it.role == Role::Text && (it.is(Flags::IN_DIALOG) || !has_marks));
    (is_dialog || has_marks)
        .then(|| texts.flat_map(|it| [it.label.as_str(), it.text()]).collect::<Vec<_>>().join(" "))
}
