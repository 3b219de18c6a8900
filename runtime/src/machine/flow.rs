//! From each input to the next need.

use super::calls::Report;
use super::{Decider, instructions};
use crate::card::Card;
use crate::event::{Driver, Event, Input, Need, Outcome, Reply, Status, Submission};
use crate::model::Utterance;
use crate::route::{Mode, Route, route};
use crate::text;
use crate::text::{Fault, Wording};

impl Decider {
    /// `need` is what the task was waiting for.
    pub(super) fn receive(&mut self, input: Input, need: Option<Need>) {
        match (input, need) {
            (Input::Submitted(submission), _) => self.start(&submission),
            (Input::Resumed { .. }, need) => self.resume(need.as_ref()),
            // The executor stops at the next key and says how far it got.
            (Input::Stop(_), Some(Need::Perform)) => {}
            (Input::Stop(cause), _) => self.stop(cause),
            (Input::Replied(_, reply), Some(need)) => self.replied(need, reply),
            (Input::RulesChanged(_) | Input::Replied(..), _) => {}
        }
    }

    fn start(&mut self, submission: &Submission) {
        let routed = || route(&submission.request, &submission.named_apps, self.state.last_mode);
        self.emit(Event::TaskStarted(submission.mode.map_or_else(routed, Route::chosen)));
        self.get_ready();
    }

    fn resume(&mut self, need: Option<&Need>) {
        if matches!(need, Some(Need::Answer(_))) {
            self.emit(Event::CardWithdrawn(self.state.task.ticket));
        }
        let started = self.state.task.current.as_ref().and_then(|current| current.started.as_ref());
        if started.is_some_and(|deed| deed.has_effect()) {
            let why = text!(
                "Ploy was interrupted, so this may or may not have happened.",
                "O Ploy foi interrompido, por isso isto pode ter acontecido ou não."
            );
            self.finish(Report::new(Outcome::Unknown, why).advising("Do not repeat it: check the screen."));
        }
        self.get_ready();
    }

    fn get_ready(&mut self) {
        self.emit(Event::Instructed(Wording(instructions::write(&self.state))));
        // An agent may only want the web, and learns of a missing desktop from its call.
        let is_agent = matches!(self.state.driver(), Some(Driver::Agent { .. }));
        self.wait_for(if self.state.mode().uses_apps() && !is_agent { Need::Desktop } else { Need::Model });
    }

    fn replied(&mut self, need: Need, reply: Reply) {
        match (need, reply) {
            (Need::Answer(card), reply) => self.card_closed(&card, reply),
            (Need::Perform, reply) => self.performed(reply),
            (Need::Page { .. }, reply) => self.saw_page(reply),
            (need, Reply::Failed(fault)) => self.failed(&need, fault),
            (_, Reply::DesktopReady) => self.wait_for(Need::Model),
            (_, Reply::ModelReady(_)) => self.go_on(),
            (_, Reply::Said(utterance)) => self.said(utterance),
            (_, Reply::NoAccess) => self.wait_for(Need::Answer(Card::Permission(None))),
            (Need::App(name), Reply::AppFound(resolution)) => self.app_found(name, resolution),
            (_, Reply::Saw(_) | Reply::SawSame) => self.saw(),
            (_, Reply::Read(excerpt)) => self.read(&excerpt),
            _ => {}
        }
    }

    pub(super) fn failed(&mut self, need: &Need, Fault(why): Fault) {
        match need {
            Need::Desktop | Need::Model | Need::Thought => self.fail(why),
            _ if self.state.task.current.is_none() => {
                self.emit(Event::Refreshed(Wording(format!(
                    "Ploy was interrupted, and can't look again: {}",
                    why.en
                ))));
                self.go_on();
            }
            _ => self.could_not_look(why),
        }
    }

    fn said(&mut self, utterance: Utterance) {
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
            let status = if self.state.mode() == Mode::Chat { Status::Answered } else { Status::Unverified };
            self.end(status, utterance.text.trim().to_owned(), None);
        }
    }

    /// Takes the task on from wherever it stands, until it waits or ends.
    pub(super) fn go_on(&mut self) {
        if self.state.task.current.is_some() {
            self.prepare_call();
        } else if let Some(limit) = self.limit_reached() {
            self.fail(limit);
        } else if !self.state.task.queue.is_empty() {
            self.take_call();
        } else if let Some(page) = self.state.task.stale.then(|| self.page_to_refresh()).flatten() {
            self.look_at_page(&page.url);
        } else if self.state.task.stale && self.may_look_unasked() {
            self.wait_for(Need::Look(self.look_at_task(true)));
        } else {
            self.wait_for(Need::Thought);
        }
    }
}
