//! How a task ends: its limits, a stop, and the notes that code adds to the model's answer.

use std::time::Duration;

use super::decider::Decider;
use crate::action::Performed;
use crate::card::Card;
use crate::event::{Driver, Event, Need, Outcome, Status, StopCause};
use crate::notes::{Note, typing_notes};
use crate::route::asks_for_a_change;
use crate::text;
use crate::text::{Text, Wording};
use crate::tools::Report;
use crate::web::check_answer;

pub const MAX_ACTIONS: u32 = 120;
/// Waiting for the person, or for a model to download, is not work.
pub const MAX_WORK: Duration = Duration::from_secs(60 * 60);
/// How long a card stays open.
pub const CARD_PATIENCE: Duration = Duration::from_secs(15 * 60);
/// A model is warned at its first repeat, and its task ends at this many in a row.
const MAX_REPEATS: u32 = 3;

impl Decider {
    pub(super) fn limit_reached(&self) -> Option<Text> {
        let task = &self.state.task;
        let go_on =
            text!("A follow-up can go on from here.", "Um novo pedido nesta conversa pode continuar daqui.");
        if task.actions >= MAX_ACTIONS {
            Some(
                text!(
                    "The task reached its limit of {MAX_ACTIONS} actions.",
                    "A tarefa chegou ao limite de {MAX_ACTIONS} ações."
                )
                .then(go_on),
            )
        } else if task.worked >= MAX_WORK {
            Some(
                text!(
                    "The task reached its limit of one hour of work.",
                    "A tarefa chegou ao limite de uma hora de trabalho."
                )
                .then(go_on),
            )
        } else if task.repeats >= MAX_REPEATS && matches!(task.driver, Some(Driver::Model { .. })) {
            Some(text!(
                "The model kept repeating the same actions with no effect. Put the request another way, or use another model.",
                "O modelo continuou a repetir as mesmas ações sem efeito. Faz o pedido de outra forma, ou usa outro modelo."
            ))
        } else {
            None
        }
    }

    pub(super) fn stop(&mut self, cause: StopCause) {
        let progress = &self.state.task.progress;
        let stopped = |summary| Report::new(Outcome::Stopped, summary);
        let report = match (&progress.performed, &self.state.task.need) {
            (Some(performed), _) => Report::unobserved(performed),
            (None, Some(Need::Answer(Card::Question { .. }))) => {
                stopped(text!("Left unanswered", "Ficou sem resposta"))
            }
            _ if progress.started.is_none() => {
                stopped(text!("Stopped before it began", "Parado antes de começar"))
            }
            _ => Report::unobserved(&Performed::Stopped { typed: 0 }),
        };
        self.stop_after(cause, report);
    }

    /// Stops the task, with this report for the call in hand.
    pub(super) fn stop_after(&mut self, cause: StopCause, report: Report) {
        let mut why = match cause {
            StopCause::Signal | StopCause::Command => text!("The task was stopped.", "A tarefa foi parada."),
            StopCause::EscapeTwice => {
                text!("The task was stopped with Esc twice.", "A tarefa foi parada com Esc duas vezes.")
            }
        };
        if let Some(Need::Answer(card)) = &self.state.task.need {
            if card.awaits_access() && !card.awaits_consent() {
                why = why.then(text!(
                    "The accessibility permission was never granted.",
                    "A permissão de acessibilidade nunca foi concedida."
                ));
            }
            if self.state.task.stopping.is_some() {
                self.emit(Event::CardWithdrawn(self.state.task.ticket));
            }
        }
        self.finish(report);
        self.end(Status::Stopped, String::new(), Some(why));
    }

    pub(super) fn fail(&mut self, why: Text) {
        let has_started = self.state.task.progress.started.is_some();
        self.finish(Report::new(if has_started { Outcome::Failed } else { Outcome::Refused }, why.clone()));
        self.end(Status::Failed, String::new(), Some(why));
    }

    pub(super) fn end(&mut self, status: Status, answer: String, why: Option<Text>) {
        let findings = self.findings(status, &answer);
        self.end_with(status, answer, why, findings);
    }

    pub(super) fn end_with(
        &mut self,
        status: Status,
        answer: String,
        why: Option<Text>,
        findings: Vec<Note>,
    ) {
        let (notes, findings) = (Wording(Vec::from_iter(why)), Wording(findings));
        self.emit(Event::TaskEnded { status, answer: Wording(answer), notes, findings });
    }

    fn findings(&self, status: Status, answer: &str) -> Vec<Note> {
        let (task, web, families) = (&self.state.task, &self.state.web, self.state.families());
        let mut notes = Vec::from_iter((task.cut_off && !answer.is_empty()).then_some(Note::AnswerCutOff));
        notes.extend(task.attempts.setbacks());
        if status == Status::Unverified {
            let request = task.submission.as_ref().map_or("", |it| &it.request);
            notes.extend(task.attempts.lack_of_change(!families.uses_apps() && !asks_for_a_change(request)));
            notes.extend(families.uses_apps().then_some(Note::CheckTheScreen));
        }
        notes.extend(self.state.files.notes());
        notes.extend(typing_notes(&task.read_backs));
        if families.uses_web() && (status == Status::Unverified || web.look_ups > 0) {
            notes.push(Note::LookUps(web.look_ups));
            notes.extend(web.was_narrower().then_some(Note::NarrowerSearch));
            notes.extend(check_answer(answer, &web.sources));
        }
        notes
    }
}
