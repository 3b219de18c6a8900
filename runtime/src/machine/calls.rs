//! The life of one call: taken up, judged, started and finished.

use super::Decider;
use super::describe::{approval, same_target};
use crate::act::Deed;
use crate::card::Card;
use crate::event::{Event, Finish, Need, Outcome};
use crate::gate::transfer::Findings;
use crate::gate::{Concern, Ground, Permission, Verdict, verdict};
use crate::ids::CallId;
use crate::screen::diff::Change;
use crate::screen::readback::ReadBack;
use crate::text::{Fault, Text, Wording};
use crate::tools::{Call, parse};
use crate::words::clip;
use crate::{fault, marking, text};

const REPEATED: &str = "You have already made this call, and nothing was different. Try another way, \
    or say what is wrong. If you go on repeating, the task ends.";

/// How a call ended, before it is put into words for the model.
pub(super) struct Report {
    pub outcome: Outcome,
    /// The person's progress line, which is also the first thing that the model is told.
    pub summary: Text,
    /// What the model is told in place of a summary that says "you", which it would take for itself.
    pub retold: Option<String>,
    /// More for the model alone.
    pub advice: Vec<String>,
    pub changes: Vec<Change>,
    pub read_back: Option<ReadBack>,
    /// Outside text for the model, already marked.
    pub quoted: Option<String>,
    pub view: String,
}

impl Report {
    pub fn new(outcome: Outcome, summary: Text) -> Self {
        Self {
            outcome,
            summary,
            retold: None,
            advice: Vec::new(),
            changes: Vec::new(),
            read_back: None,
            quoted: None,
            view: String::new(),
        }
    }

    pub fn retold_as(self, words: String) -> Self {
        Self { retold: Some(words), ..self }
    }

    pub fn advising(mut self, advice: impl Into<String>) -> Self {
        self.advice.push(advice.into());
        self
    }

    pub fn quoting(self, marked: String) -> Self {
        Self { quoted: Some(marked), ..self }
    }

    pub fn showing(self, view: String) -> Self {
        Self { view, ..self }
    }

    fn told(&self) -> String {
        let changes: Vec<_> = self.changes.iter().map(Change::describe).collect();
        // The main change is already among the marked ones.
        let lead = Some(&self.summary).filter(|summary| changes.first() != Some(summary));
        let lead = self.retold.as_ref().or(lead.map(|summary| &summary.en));
        let mut lines = vec![marking::defuse(lead.map_or("Done.", String::as_str))];
        lines.extend(self.advice.iter().map(|advice| marking::defuse(advice)));
        if !changes.is_empty() {
            let changes: Vec<_> = changes.iter().map(|change| format!("- {}", change.en)).collect();
            lines.extend(["What changed:".to_owned(), marking::wrap(&changes.join("\n"))]);
        }
        lines.extend(self.quoted.clone());
        lines.join("\n")
    }
}

impl Decider {
    pub(super) fn call(&self) -> Option<Call> {
        self.state.task.current.as_ref()?.call.clone()
    }

    pub(super) fn take_call(&mut self) {
        match self.take_next() {
            Ok(()) => self.prepare_call(),
            Err(Fault(why)) => self.conclude(Report::new(Outcome::Failed, why)),
        }
    }

    fn take_next(&mut self) -> Result<(), Fault> {
        let task = &self.state.task;
        let parsed = match task.queue.front() {
            Some(raw) if !(task.cut_off && task.queue.len() == 1) => {
                parse(raw, task.mode, self.state.platform())
            }
            _ => Err(fault!(
                "The call was cut off at the model's limit, so it was not run. Make it shorter.",
                "A chamada foi cortada no limite do modelo, por isso não foi executada."
            )),
        };
        self.emit(Event::CallTaken {
            id: CallId(self.state.calls.saturating_add(1)),
            call: parsed.clone().ok(),
        });
        parsed.map(drop)
    }

    /// Gathers what the gate needs to judge the call in hand. After a card or a resume it starts over.
    pub(super) fn prepare_call(&mut self) {
        match self.call() {
            Some(Call::AskPerson { question, options }) => self.ask_person(question, options),
            Some(call) if call.is_web() => self.prepare_web_call(call),
            Some(call) => self.prepare_desktop_call(call),
            None => self.fail(text!("The call was malformed.", "A chamada estava mal formada.")),
        }
    }

    pub(super) fn verdict(&self, permission: Permission, concern: Option<Concern>) -> Verdict {
        verdict(permission, concern, &self.state.task.rules, &self.state.task.grants)
    }

    pub(super) fn refuse_as_denied(&mut self) {
        let why = text!("The settings deny this permission.", "As definições negam esta permissão.");
        self.conclude(
            Report::new(Outcome::Refused, why).advising("Do not try another way: tell the person."),
        );
    }

    /// Puts a deed through the gate: it starts, or asks, or is refused.
    pub(super) fn judge(&mut self, permission: Permission, deed: Deed, concern: Option<Concern>) {
        let (Some(call), Some(current)) = (self.call(), &self.state.task.current) else { return };
        let screen = self.state.latest.as_deref();
        let case = self.state.case();
        let approved = self.state.task.just_approved.as_deref();
        let confirms =
            approved.is_some_and(|it| it.is_confirmed_by(&deed, &case, self.state.web.latest.as_deref()));
        let Findings { concerns, transfers } = case.judge(&deed);
        let concern = Concern::of_all(concern.filter(|_| !confirms).into_iter().chain(concerns));
        // The person has said yes to this on another card.
        let is_settled = concern.is_none() && (confirms || current.chosen_app.is_some());
        let card = approval(call, permission, &deed, concern.clone(), screen);
        let has_moved = current.asked.as_ref().is_some_and(|(asked, asked_deed, asked_on)| {
            **asked != card
                || !same_target((asked_deed, asked_on.as_deref()), (&deed, screen), concern.is_some())
        });
        if has_moved && self.verdict(permission, None) != Verdict::Deny {
            let why = text!(
                "The target changed while the card was open, so nothing was done.",
                "O alvo mudou enquanto o cartão estava aberto, por isso nada foi feito."
            );
            return match permission {
                Permission::Apps => self.decline(Outcome::Failed, why),
                Permission::Web => self.decline_on_page(why),
            };
        }
        let verdict = match self.verdict(permission, concern) {
            Verdict::Ask(_) if current.approved || is_settled => Verdict::Allow(Ground::Approved),
            verdict => verdict,
        };
        self.emit(Event::Judged { deed: deed.clone(), verdict: verdict.clone() });
        match verdict {
            Verdict::Allow(_) => {
                transfers.into_iter().for_each(|transfer| self.emit(Event::TransferAllowed(transfer)));
                self.start_deed(deed);
            }
            Verdict::Ask(_) => self.wait_for(Need::Answer(Card::Approval(Box::new(card)))),
            Verdict::Deny => self.refuse_as_denied(),
        }
    }

    pub(super) fn announce(&mut self, deed: Deed) {
        let (Some(call), Some(current)) = (self.call(), &self.state.task.current) else { return };
        // A deed with no effect starts over after a resume, and is announced only once.
        if current.started.is_none() {
            self.emit(Event::ActionStarted { id: current.id, call, deed });
        } else if deed.has_effect() {
            self.emit(Event::ActionContinued(deed));
        }
    }

    fn start_deed(&mut self, deed: Deed) {
        self.announce(deed.clone());
        let need = match deed {
            Deed::Look(look) => Need::Look(look),
            Deed::Read { target, from } => Need::Text { element: target.handle, from },
            Deed::Wait { .. } => Need::Settle(self.look_at_task(true)),
            Deed::Desktop(_) | Deed::Web(_) | Deed::Ask => Need::Perform,
            Deed::Recall => return self.recall(),
        };
        self.wait_for(need);
    }

    /// Ends the call in hand and goes on.
    pub(super) fn conclude(&mut self, report: Report) {
        self.finish(report);
        self.go_on();
    }

    /// Ends the call in hand. The reply's later calls counted on it, so they run only if it was done.
    pub(super) fn finish(&mut self, mut report: Report) {
        if self.state.mark().is_some_and(|mark| self.state.task.trail.contains(&mark)) {
            report.advice.push(REPEATED.to_owned());
        }
        let outcome = report.outcome;
        self.file(report);
        if outcome != Outcome::Done {
            self.drop_queue(if outcome == Outcome::Stopped { outcome } else { Outcome::Refused });
        }
    }

    pub(super) fn drop_queue(&mut self, outcome: Outcome) {
        while !self.state.task.queue.is_empty() {
            self.take_next().ok();
            let why = text!(
                "Not run, because of what came before it.",
                "Não executada, por causa do que veio antes."
            );
            self.file(Report::new(outcome, why));
        }
    }

    fn file(&mut self, report: Report) {
        let Some(current) = &self.state.task.current else { return };
        let tool =
            current.call.as_ref().map_or_else(|| clip(&current.raw.name, 100), |call| call.name().to_owned());
        let told = Wording(report.told());
        let Report { outcome, summary, changes, read_back, view, .. } = report;
        let (summary, view) = (Wording(summary), Wording(view));
        let finish = Finish { call: current.id, tool, outcome, changes, read_back, summary, told, view };
        self.emit(Event::ActionFinished(Box::new(finish)));
    }
}
