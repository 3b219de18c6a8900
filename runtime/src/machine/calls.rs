//! The life of one call, the same for every tool: taken up, resolved, judged, started, checked and finished.

use super::decider::Decider;
use crate::action::Action;
use crate::card::{Approval, Card};
use crate::event::{Event, Finish, Need, Outcome, StopCause};
use crate::gate::transfer::Findings;
use crate::gate::{Concern, Ground, Risk, Verdict};
use crate::ids::CallId;
use crate::text::{Fault, Text, Wording};
use crate::tools::{Call, Details, Found, Next, Report, View, family_of, parse};
use crate::words::clip;
use crate::{fault, text};

const REPEATED: &str = "You have already made this call, and nothing was different. Try another way, \
    or say what is wrong. If you go on repeating, the task ends.";

impl Decider {
    fn call(&self) -> Option<Call> {
        self.state.task.current.as_ref()?.call.clone()
    }

    pub(super) fn take_call(&mut self) {
        match self.take_next() {
            Ok(()) => self.prepare_call(),
            Err(Fault(why)) => self.conclude(Report::failed(why)),
        }
    }

    fn take_next(&mut self) -> Result<(), Fault> {
        let task = &self.state.task;
        let parsed = match task.queue.front() {
            Some(raw) if !(task.cut_off && task.queue.len() == 1) => {
                parse(raw, task.families, self.state.platform())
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

    /// Starts on the call in hand. After a card, a resume or a wait for the person it starts over.
    pub(super) fn prepare_call(&mut self) {
        let Some(family) = self.call().map(|call| call.family()) else {
            return self.fail(text!("The call was malformed.", "A chamada estava mal formada."));
        };
        let context = self.state.context();
        match family.permission().filter(|&it| context.denies(it)).and_then(|_| family.first_look(&context)) {
            Some(look) => self.judge(look, None),
            None => self.pass_on(Found::Nothing),
        }
    }

    /// Gives the call in hand what it asked for.
    pub(super) fn pass_on(&mut self, found: Found) {
        let Some(call) = self.call() else { return self.refreshed(found) };
        let context = self.state.context();
        let next = match (self.state.running(), found) {
            (Some(action), _) => call.check(&context, action, found),
            (None, Found::Failed(why)) => Report::failed(why.clone()).into(),
            (None, _) => {
                call.resolve(&context, found).unwrap_or_else(|Fault(why)| Report::failed(why).into())
            }
        };
        self.follow(next);
    }

    pub(super) fn follow(&mut self, next: Next) {
        let need = match (next, self.state.task.stopping) {
            (Next::End(report), None) => return self.conclude(*report),
            (Next::End(report), Some(cause)) => return self.stop_after(cause, *report),
            (_, Some(cause)) => return self.stop(cause),
            (Next::Stop, _) => return self.stop(StopCause::Command),
            (Next::Do(action, concern), _) => return self.judge(*action, concern),
            (Next::FindApp(name), _) => Need::App(name),
            (Next::Look(look), _) => Need::Look(look),
            (Next::Settle(look), _) => Need::Settle(look),
            (Next::Read(element, from), _) => Need::Text { element, from },
            (Next::Document(element, query), _) => Need::Document { element, query },
            (Next::Cells(query), _) => Need::Cells(query),
            (Next::Files(query), _) => Need::Files(query),
            (Next::LookAtPage(url, clearance), _) => Need::Page { url, clearance },
            (Next::Ask(question, options), _) => Need::Answer(Card::Question { question, options }),
            (Next::ChooseApp { name, missing, alternatives }, _) => {
                Need::Answer(Card::Choice { name, missing, alternatives })
            }
        };
        self.wait_for(need);
    }

    /// Puts an action through the gate: it starts, or asks, or is refused.
    fn judge(&mut self, action: Action, concern: Option<Concern>) {
        let family = family_of(&action);
        let Some(permission) = family.permission() else { return self.start_action(action) };
        let (Some(call), Some(current)) = (self.call(), &self.state.task.current) else { return };
        let context = self.state.context();
        let (screen, progress) = (context.gate.screen, context.progress);
        let approved = self.state.task.just_approved.as_deref();
        let confirms = approved
            .is_some_and(|it| it.is_confirmed_by(&action, &context.gate, self.state.web.latest.as_deref()));
        let Findings { concerns, transfers } = context.gate.judge(&action);
        let concerns = concern.filter(|_| !confirms).into_iter().chain(concerns);
        // What an undo removes is what Ploy wrote.
        let concern = Concern::of_all(concerns.filter(|it| !(context.is_undoing && it.risk == Risk::Loss)));
        // The person has said yes to this on another card.
        let is_settled = concern.is_none()
            && (confirms || progress.chosen_app.is_some() || family.is_consented(&context, &action));
        let Details { target, app, text, recipients } =
            family.details(&action, screen.filter(|_| concern.is_some()));
        let card = Approval {
            call,
            permission,
            concern: concern.clone(),
            app,
            action: Wording(family.describe(&action)),
            target: Wording(target),
            text,
            recipients,
        };
        let has_moved = current.asked.as_ref().is_some_and(|(asked, asked_action, asked_on)| {
            **asked != card
                || !family.same_target(
                    (asked_action, asked_on.as_deref()),
                    (&action, screen),
                    concern.is_some() || context.is_undoing,
                )
        });
        if has_moved && !context.denies(permission) {
            let why = text!(
                "The target changed while the card was open, so nothing was done.",
                "O alvo mudou enquanto o cartão estava aberto, por isso nada foi feito."
            );
            return self.conclude(family.decline(&context, why));
        }
        let verdict = match context.verdict(permission, concern) {
            Verdict::Ask(_) if progress.approved || is_settled => Verdict::Allow(Ground::Approved),
            verdict => verdict,
        };
        self.emit(Event::Judged { action: action.clone(), verdict: verdict.clone() });
        match verdict {
            Verdict::Allow(_) => {
                transfers.into_iter().for_each(|transfer| self.emit(Event::TransferAllowed(transfer)));
                self.start_action(action);
            }
            Verdict::Ask(_) => self.wait_for(Need::Answer(Card::Approval(Box::new(card)))),
            Verdict::Deny => {
                let why = text!("The settings deny this permission.", "As definições negam esta permissão.");
                self.conclude(
                    Report::new(Outcome::Refused, why).advising("Do not try another way: tell the person."),
                );
            }
        }
    }

    fn start_action(&mut self, action: Action) {
        let (Some(call), Some(current)) = (self.call(), &self.state.task.current) else { return };
        // An action with no effect starts over after a resume, as a deferred one does. It is announced only once.
        if self.state.task.progress.started.is_none() && !current.was_deferred {
            self.emit(Event::ActionStarted { id: current.id, call: call.clone(), action: action.clone() });
        } else if action.has_effect() {
            self.emit(Event::ActionContinued(action.clone()));
        }
        match action.has_effect() {
            true => self.wait_for(Need::Perform),
            false => self.follow(call.check(&self.state.context(), &action, Found::Nothing)),
        }
    }

    /// Makes a view the one that the model's numbers refer to, and gives its text.
    pub(super) fn show(&mut self, view: View) -> String {
        let (event, text) = match view {
            View::List { text, pinned } => (Event::Shown { pinned }, text),
            View::Page { text, back, recalled } => {
                recalled.into_iter().for_each(|url| self.emit(Event::Recalled(url)));
                (Event::PageShown { back }, text)
            }
        };
        self.emit(event);
        text
    }

    /// Ends the call in hand and goes on.
    pub(super) fn conclude(&mut self, report: Report) {
        self.finish(report);
        self.go_on();
    }

    /// Ends the call in hand. The reply's later calls counted on it, so they run only if it was done.
    pub(super) fn finish(&mut self, mut report: Report) {
        let view = report.view.take().map(|view| self.show(view)).unwrap_or_default();
        if self.state.mark().is_some_and(|mark| self.state.task.trail.contains(&mark)) {
            report.advice.push(REPEATED.to_owned());
        }
        let outcome = report.outcome;
        self.file(report, view);
        if outcome != Outcome::Done {
            let why = text!(
                "Not run, because of what came before it.",
                "Não executada, por causa do que veio antes."
            );
            self.drop_queue(if outcome == Outcome::Stopped { outcome } else { Outcome::Refused }, &why);
        }
    }

    pub(super) fn drop_queue(&mut self, outcome: Outcome, why: &Text) {
        while !self.state.task.queue.is_empty() {
            self.take_next().ok();
            self.file(Report::new(outcome, why.clone()), String::new());
        }
    }

    fn file(&mut self, report: Report, view: String) {
        let Some(current) = &self.state.task.current else { return };
        let tool =
            current.call.as_ref().map_or_else(|| clip(&current.raw.name, 100), |call| call.name().to_owned());
        let told = Wording(report.told());
        let Report { outcome, summary, changes, read_back, diff, .. } = report;
        let (summary, view, diff) = (Wording(summary), Wording(view), Wording(diff));
        let finish =
            Finish { call: current.id, tool, outcome, changes, read_back, summary, told, view, diff };
        self.emit(Event::ActionFinished(Box::new(finish)));
    }
}
