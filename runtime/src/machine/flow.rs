//! From each input to the next need.

use super::decider::Decider;
use super::instructions;
use super::state::State;
use crate::action::Performed;
use crate::card::{AccessHint, Card};
use crate::event::{Driver, Event, Input, Need, Outcome, Reply, Status, Step, Submission};
use crate::ids::Timestamp;
use crate::model::{Turn, Utterance};
use crate::route::{Mode, Reason, Route, route_in};
use crate::text;
use crate::text::{Fault, Wording};
use crate::tools::{Found, Next, Report, View};
use crate::web::Visit;

/// What follows from an input, or `None` if it is late, repeated or no answer to what was asked.
pub fn decide(state: &State, at: Timestamp, input: Input) -> Option<Step> {
    if !state.expects(&input) {
        return None;
    }
    let need = state.need().map(|(_, need)| need.clone());
    let mut decider = Decider { state: state.clone(), at, events: Vec::new() };
    decider.emit(Event::Received(input.clone()));
    decider.receive(input, need);
    Some(Step { at, events: decider.events })
}

impl Decider {
    /// `need` is what the task was waiting for.
    fn receive(&mut self, input: Input, need: Option<Need>) {
        match (input, need) {
            (Input::Submitted(submission), _) => self.start(&submission),
            (Input::Resumed { .. }, need) => self.resume(need.as_ref()),
            // The executor stops at the next key and says how far it got.
            (Input::Stop(_), Some(Need::Perform)) => {}
            (Input::Stop(cause), _) => self.stop(cause),
            (Input::Replied(_, reply), Some(need)) => self.replied(need, reply),
            (Input::Steered(_), Some(need)) => self.steered(&need),
            (Input::Paused(false), Some(need)) => self.unpaused(&need),
            (Input::RulesChanged(_) | Input::Replied(..) | Input::Steered(_) | Input::Paused(_), _) => {}
        }
    }

    fn start(&mut self, submission: &Submission) {
        let Submission { request, named_apps, scope, .. } = submission;
        let routed = || route_in(request, named_apps, self.state.last_mode, scope);
        let chosen = |mode| Route {
            and_files: mode != Mode::Code && !scope.attached.is_empty(),
            ..Route::chosen(mode)
        };
        self.emit(Event::TaskStarted(submission.mode.map_or_else(routed, chosen)));
        self.get_ready();
    }

    fn resume(&mut self, need: Option<&Need>) {
        if matches!(need, Some(Need::Answer(_))) {
            self.emit(Event::CardWithdrawn(self.state.task.ticket));
        }
        if self.state.task.progress.started.as_ref().is_some_and(|action| action.has_effect()) {
            let why = text!(
                "Ploy was interrupted, so this may or may not have happened.",
                "O Ploy foi interrompido, por isso isto pode ter acontecido ou não."
            );
            self.finish(Report::new(Outcome::Unknown, why).advising("Do not repeat it: look first."));
        }
        self.get_ready();
    }

    fn get_ready(&mut self) {
        self.emit(Event::Instructed(Wording(instructions::write(&self.state))));
        // An agent may only want the web, and learns of a missing desktop from its call.
        let is_agent = matches!(self.state.driver(), Some(Driver::Agent { .. }));
        self.wait_for(if self.state.families().uses_apps() && !is_agent {
            Need::Desktop
        } else {
            Need::Model
        });
    }

    pub(super) fn replied(&mut self, need: Need, reply: Reply) {
        let (screen, page) = (self.state.desktop.latest.clone(), self.state.web.latest.clone());
        match (need, reply) {
            (Need::Answer(card), reply) => self.card_closed(&card, reply),
            (Need::Desktop | Need::Model | Need::ModelReply, Reply::Failed(Fault(why))) => self.fail(why),
            (_, Reply::DesktopReady) => self.wait_for(Need::Model),
            (_, Reply::ModelReady(_)) => self.go_on(),
            (_, Reply::Said(utterance)) => self.said(utterance),
            (_, Reply::NoAccess) => self.wait_for(Need::Answer(Card::Permission(None))),
            (_, Reply::NoConsent) => {
                self.wait_for(Need::Answer(Card::Permission(Some(AccessHint::RemoteControl))))
            }
            // The actor itself broke, at an unknown point.
            (Need::Perform, Reply::Failed(fault)) => {
                self.pass_on(Found::Performed(&Performed::Unknown(fault)))
            }
            (Need::Perform, Reply::Visited(visit)) => self.pass_on(Found::Visited(&visit)),
            (_, Reply::Performed(Performed::Deferred)) => match self.state.task.stopping {
                Some(cause) => self.stop(cause),
                None if !self.state.task.unheard.is_empty() => self.steered(&Need::Perform),
                None => self.prepare_call(),
            },
            (_, Reply::Performed(performed)) => self.pass_on(Found::Performed(&performed)),
            (Need::App(name), Reply::AppFound(resolution)) => self.pass_on(Found::App(&name, &resolution)),
            (_, Reply::Saw(_) | Reply::SawSame) => self.pass_on(Found::Screen(&screen.unwrap_or_default())),
            (_, Reply::Document(answer)) => self.pass_on(Found::Document(&answer)),
            (_, Reply::Read(excerpt)) => self.pass_on(Found::Text(&excerpt)),
            (_, Reply::Files(answer)) => self.pass_on(Found::Files(&answer)),
            (_, Reply::Changed(changed)) => self.pass_on(Found::Changed(&changed)),
            (_, Reply::Cells(cells)) => self.pass_on(Found::Cells(&cells)),
            (_, Reply::Visited(Visit::Shown(_) | Visit::Same)) => {
                self.pass_on(Found::Page(&page.unwrap_or_default()))
            }
            (_, Reply::Failed(fault) | Reply::Visited(Visit::Failed(fault) | Visit::Unknown(fault))) => {
                self.pass_on(Found::Failed(&fault.0))
            }
            (_, Reply::Visited(_)) => self.pass_on(Found::Failed(&text!(
                "The page is no longer there. Open it again.",
                "A página já não está lá. Volta a abri-la."
            ))),
            _ => {}
        }
    }

    /// Goes on from the look that follows an interruption.
    pub(super) fn refreshed(&mut self, found: Found) {
        let now = match found {
            Found::Screen(screen) => {
                format!(
                    ". This is the window now.\n{}",
                    self.show(View::list(screen, self.state.desktop.pinned))
                )
            }
            Found::Page(page) => format!(", and read the page again.\n{}", self.show(View::page(page))),
            Found::Failed(why) => format!(", and can't look again: {}", why.en),
            _ => ".".to_owned(),
        };
        self.emit(Event::Refreshed(Wording(format!("Ploy was interrupted{now}"))));
        self.go_on();
    }

    /// What the model was working on, which may have changed while the task was interrupted.
    fn look_again(&self) -> Option<Next> {
        let last = self.state.turns.iter().rev().find_map(|turn| match &**turn {
            Turn::Call(exchange) => Some(exchange),
            _ => None,
        });
        let context = self.state.context();
        match last?.call.as_ref() {
            Some(call) => call.family().look_again(&context),
            None => context.look_again().map(Next::Look),
        }
    }

    fn said(&mut self, utterance: Utterance) {
        let held = self.state.families();
        let wanted = utterance.needs.map_or(held, |mode| held | mode.families());
        if wanted != held && self.state.may_gain_tools() {
            // No mode has both the commands and an app or the web.
            let mode = if utterance.needs == Some(Mode::Code) { Mode::Code } else { Mode::of(wanted) };
            self.emit(Event::ModeChanged(Route { mode, reason: Reason::ModelNeeds, and_files: false }));
            self.emit(Event::Instructed(Wording(instructions::write(&self.state))));
        }
        if !utterance.steps.is_empty() {
            self.emit(Event::PlanUpdated(utterance.steps));
        }
        if !utterance.calls.is_empty() {
            self.go_on();
        } else if utterance.text.trim().is_empty()
            && matches!(self.state.driver(), Some(Driver::Model { .. }))
        {
            self.fail(text!(
                "The model gave an empty reply. Try again, or use another model.",
                "O modelo deu uma resposta vazia. Tenta outra vez, ou usa outro modelo."
            ));
        } else {
            let status = match self.state.families() {
                held if held.is_empty() => Status::Answered,
                _ if self.state.files.is_verified() && self.state.task.attempts.stays_on_the_disk() => {
                    Status::Verified
                }
                _ => Status::Unverified,
            };
            let answer = utterance.text.trim().to_owned();
            match self.state.is_undoing() {
                true => self.end_with(status, answer, None, utterance.notes),
                false => self.end(status, answer, None),
            }
        }
    }

    /// Takes the task on from wherever it stands, until it waits or ends.
    pub(super) fn go_on(&mut self) {
        if self.state.task.current.is_some() {
            self.prepare_call();
        } else if let Some(limit) = self.limit_reached() {
            self.fail(limit);
        } else if !self.state.task.unheard.is_empty() {
            self.heed();
            self.go_on();
        } else if !self.state.task.queue.is_empty() {
            self.take_call();
        } else if let Some(next) = self.state.task.stale.then(|| self.look_again()).flatten() {
            self.follow(next);
        } else {
            self.wait_for(Need::ModelReply);
        }
    }
}
