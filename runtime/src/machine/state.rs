//! What is known of a conversation and its latest task.

use std::collections::VecDeque;
use std::sync::Arc;
use std::time::Duration;

use super::attempts::Attempts;
use crate::action::Action;
use crate::card::{Approval, Card};
use crate::event::{Driver, Finish, Input, Need, Outcome, Reply, Status, Steering, StopCause, Submission};
use crate::files::{KeptId, Scope, Work};
use crate::gate::confirmation::Approved;
use crate::gate::history::{GateContext, History};
use crate::gate::{Permission, Rules};
use crate::ids::{CallId, Platform, Ticket, Timestamp};
use crate::model::{ModelInfo, Prompt, Shown, Turn};
use crate::route::Mode;
use crate::screen::Observation;
use crate::screen::readback::ReadBack;
use crate::screen::settle::Expectation;
use crate::tools::{
    Call, CallProgress, Context, Desktop, Done, Families, Inverse, RawCall, expectation, family_of,
};
use crate::web::{Browsing, Page, Visit};

/// Cheap to copy, since whatever is large is shared.
#[derive(Clone, Debug, Default)]
pub struct State {
    pub(super) turns: Vec<Arc<Turn>>,
    pub(super) calls: u32,
    pub(super) last_mode: Option<Mode>,
    /// The conversation has read a screen, a page, a search result, a document or an attachment.
    pub(super) third_party: bool,
    pub(super) desktop: Desktop,
    pub(super) web: Browsing,
    pub(super) files: Work,
    pub(super) history: History,
    pub(super) task: Task,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Task {
    pub submission: Option<Arc<Submission>>,
    pub driver: Option<Driver>,
    pub families: Families,
    pub rules: Rules,
    pub instructions: Arc<str>,
    pub model: ModelInfo,
    pub grants: Vec<Permission>,
    pub actions: u32,
    pub worked: Duration,
    pub last_input: Timestamp,
    pub ticket: Ticket,
    pub need: Option<Need>,
    /// What to ask for again once the system permission is granted.
    pub paused: Option<Need>,
    /// The calls of the model's last reply that are still to come.
    pub queue: VecDeque<RawCall>,
    pub cut_off: bool,
    /// What it wrote beside them, until the first is taken up.
    pub remark: String,
    pub plan: String,
    pub current: Option<Current>,
    pub progress: CallProgress,
    /// The last action with an effect, if the person approved it on a sensitive card.
    pub just_approved: Option<Arc<Approved>>,
    /// The screen may have changed while the task was interrupted.
    pub stale: bool,
    pub stopping: Option<StopCause>,
    /// A mark of each call that was made, with what the model saw before and after it.
    pub trail: Vec<u64>,
    /// How many replies in a row repeated a mark, and whether the latest has.
    pub repeats: u32,
    pub reply_repeats: bool,
    pub read_backs: Vec<Arc<ReadBack>>,
    pub attempts: Attempts,
    /// The latest picture is a file's.
    pub shows_a_file: bool,
    /// How many messages the person has written to it, and those that the model has yet to get.
    pub steered: usize,
    pub unheard: Vec<Steering>,
    /// The turns in which the model got them.
    pub heeded: Vec<Arc<str>>,
    pub is_paused: bool,
    pub end: Option<Status>,
}

impl Task {
    /// Its latest words from the person, who may have taken back with them what they asked for before. An agent's
    /// request is not the person's.
    pub fn persons_words(&self) -> &str {
        let from_person = |it: &&Submission| !matches!(it.driver, Driver::Agent { .. });
        let request = self.submission.as_deref().filter(from_person).map_or("", |it| &it.request);
        self.heeded.last().map_or(request, |words| words)
    }
}

/// The call in hand.
#[derive(Clone, Debug, Default)]
pub(super) struct Current {
    pub id: CallId,
    pub remark: String,
    pub plan: String,
    pub raw: RawCall,
    pub call: Option<Call>,
    /// A mark of what the model saw as it was taken up.
    pub view_mark: u64,
    /// Its approval card, and the screen that the card was about.
    pub asked: Option<(Box<Approval>, Action, Option<Arc<Observation>>)>,
    /// The gate has let its action start, since the last resume.
    pub is_allowed: bool,
    /// Its action was announced, and then had to wait for the person.
    pub was_deferred: bool,
}

impl State {
    pub fn submission(&self) -> Option<&Submission> {
        self.task.submission.as_deref()
    }

    /// Who makes the calls: as submitted, or as last resumed.
    pub fn driver(&self) -> Option<&Driver> {
        self.task.driver.as_ref()
    }

    pub fn families(&self) -> Families {
        self.task.families
    }

    pub fn rules(&self) -> &Rules {
        &self.task.rules
    }

    /// The permissions granted for this task alone.
    pub fn grants(&self) -> &[Permission] {
        &self.task.grants
    }

    pub fn has_read_third_party(&self) -> bool {
        self.third_party || self.files.has_read
    }

    pub fn scope(&self) -> &Arc<Scope> {
        &self.files.scope
    }

    /// The name for the copies that the call in hand keeps.
    pub fn kept_id(&self) -> KeptId {
        KeptId { task: self.submission().map(|it| it.task).unwrap_or_default(), call: CallId(self.calls) }
    }

    /// The task's actions and working time so far.
    pub fn spent(&self) -> (u32, Duration) {
        (self.task.actions, self.task.worked)
    }

    pub fn end(&self) -> Option<Status> {
        self.task.end
    }

    /// What the task waits for. There is nothing once it has ended or been set aside.
    pub fn need(&self) -> Option<(Ticket, &Need)> {
        Some((self.task.ticket, self.task.need.as_ref()?))
    }

    /// Esc is pressed for many reasons, so it doesn't stop a task that only waits for the person.
    pub fn stops_on_escape(&self) -> bool {
        !matches!(self.task.need, None | Some(Need::Answer(_)))
    }

    pub fn latest_observation(&self) -> Option<&Arc<Observation>> {
        self.desktop.latest.as_ref()
    }

    pub fn latest_page(&self) -> Option<&Arc<Page>> {
        self.web.latest.as_ref()
    }

    pub fn prompt(&self) -> Prompt {
        Prompt {
            lang: self.submission().map(|it| it.lang).unwrap_or_default(),
            platform: self.platform(),
            families: self.task.families,
            may_gain_tools: self.may_gain_tools(),
            today: self.today().to_owned(),
            instructions: self.task.instructions.to_string(),
            turns: self.turns.clone(),
            steered: self.task.heeded.len(),
            screen: self.desktop.shown.clone(),
            page: self.web.shown.clone(),
            scope: self.files.scope.clone(),
            named: self.submission().map(|it| it.scope.named.clone()).unwrap_or_default(),
            attached: self.submission().map(|it| it.scope.attached.clone()).unwrap_or_default(),
            shows_a_file: self.task.shows_a_file,
        }
    }

    /// What the observer should wait for, when the need is to settle.
    pub fn expectation(&self) -> Option<Expectation> {
        let call = self.task.current.as_ref()?.call.as_ref()?;
        expectation(&self.task.progress, call.goal(&self.context()).element)
    }

    /// What would put back the changes of the call in hand, as it ends so, or as it stands. None if it has started
    /// no action with an effect.
    pub fn inverse(&self, finish: Option<&Finish>) -> Option<(&Action, Inverse)> {
        let (call, progress) = (self.task.current.as_ref()?.call.as_ref()?, &self.task.progress);
        let action = progress.started.as_ref().filter(|it| it.has_effect())?;
        let (changes, read_back) =
            finish.map_or((&[][..], None), |it| (&it.changes[..], it.read_back.as_ref()));
        let outcome = finish.map_or(Outcome::Unknown, |it| it.outcome);
        let effect = family_of(action).effect(progress, outcome, changes, read_back);
        let after = self.desktop.latest.as_deref().filter(|_| finish.is_some_and(|it| !it.view.0.is_empty()));
        Some((
            action,
            call.inverse(&Done {
                call: CallId(self.calls),
                action,
                progress,
                effect,
                changes,
                read_back,
                after,
            }),
        ))
    }

    pub(super) fn is_undoing(&self) -> bool {
        matches!(self.task.driver, Some(Driver::Undo(_)))
    }

    /// The action whose effect is being checked. Until there is one, the call in hand is being resolved.
    pub(super) fn running(&self) -> Option<&Action> {
        let is_allowed = self.task.current.as_ref()?.is_allowed;
        self.task.progress.started.as_ref().filter(|it| is_allowed || family_of(it).permission().is_none())
    }

    pub(super) fn may_gain_tools(&self) -> bool {
        self.submission().is_some_and(|it| it.mode.is_none())
    }

    pub(super) fn today(&self) -> &str {
        self.submission().map_or("", |it| &it.today)
    }

    pub(super) fn shown(&self) -> Shown {
        let shown = || Shown { screen: self.desktop.shown.clone(), page: self.web.shown.clone() };
        self.is_led().then(shown).unwrap_or_default()
    }

    pub(super) fn platform(&self) -> Platform {
        self.submission().map(|it| it.platform).unwrap_or_default()
    }

    pub(super) fn context(&self) -> Context<'_> {
        let gate = GateContext {
            history: &self.history,
            screen: self.desktop.latest.as_deref(),
            request: self.task.persons_words(),
            platform: self.platform(),
            trust: &self.web.trust,
            rules: &self.task.rules,
            pages: &self.web.sources,
        };
        Context {
            gate,
            grants: &self.task.grants,
            families: self.task.families,
            today: self.today(),
            desktop: &self.desktop,
            web: &self.web,
            progress: &self.task.progress,
            files: &self.files,
            third_party: self.has_read_third_party(),
            has_read_foreign: self.third_party,
            vision: self.task.model.vision,
            menus: self.task.model.menus,
            has_looked: matches!(self.task.need, Some(Need::Look(_) | Need::Settle(_))),
            is_stopping: self.task.stopping.is_some(),
            is_undoing: self.is_undoing(),
        }
    }

    pub(super) fn expects(&self, input: &Input) -> bool {
        let is_open = self.task.submission.is_some() && self.task.end.is_none();
        match input {
            Input::Submitted(new) => self.submission().is_none_or(|old| old.task != new.task),
            Input::Resumed { .. } => is_open,
            Input::RulesChanged(rules) => self.task.need.is_some() && *rules != self.task.rules,
            Input::Paused(is_paused) => {
                self.task.need.is_some() && self.task.stopping.is_none() && *is_paused != self.task.is_paused
            }
            Input::Steered(_) => self.takes_steering(),
            Input::Stop(StopCause::EscapeTwice) if !self.stops_on_escape() => false,
            Input::Stop(_) => self.task.need.is_some() && self.task.stopping.is_none(),
            Input::Replied(ticket, reply) => {
                self.need().is_some_and(|(awaited, need)| awaited == *ticket && self.fits(need, reply))
            }
        }
    }

    fn fits(&self, need: &Need, reply: &Reply) -> bool {
        match (need, reply) {
            (Need::Answer(card), Reply::Answered(answer)) => card.accepts(answer),
            (Need::Look(_) | Need::Settle(_), Reply::SawSame) => self.desktop.latest.is_some(),
            (Need::Perform | Need::Page { .. }, Reply::Visited(visit)) => {
                *visit != Visit::Same || self.web.latest.is_some()
            }
            (_, Reply::Failed(_))
            | (Need::Desktop, Reply::DesktopReady)
            | (Need::Model, Reply::ModelReady(_))
            | (Need::ModelReply, Reply::Said(_))
            | (Need::App(_), Reply::AppFound(_))
            | (Need::Look(_) | Need::Settle(_), Reply::Saw(_))
            | (
                Need::App(_) | Need::Look(_) | Need::Settle(_) | Need::Text { .. },
                Reply::NoAccess | Reply::NoConsent,
            )
            | (Need::Perform, Reply::Performed(_) | Reply::Changed(_))
            | (Need::Files(_), Reply::Files(_))
            | (Need::Cells(_), Reply::Cells(_) | Reply::NoAccess | Reply::NoConsent)
            | (Need::Text { .. }, Reply::Read(_))
            | (Need::Document { .. }, Reply::Document(_) | Reply::NoAccess | Reply::NoConsent)
            | (Need::Answer(Card::Permission(_)), Reply::AccessGranted | Reply::AccessHint(_))
            | (Need::Answer(_), Reply::TimedOut) => true,
            _ => false,
        }
    }
}
