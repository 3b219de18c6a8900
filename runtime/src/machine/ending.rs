//! How a task ends: its limits, a stop, and the notes that code adds to the model's answer.

use std::time::Duration;

use super::Decider;
use super::calls::Report;
use super::effects::unobserved;
use crate::act::Performed;
use crate::event::{Driver, Event, Need, Outcome, Status, StopCause};
use crate::screen::readback::{Fate, ReadBack};
use crate::text;
use crate::text::{Text, Wording};
use crate::words::{clip, quote};

pub const MAX_ACTIONS: u32 = 120;
/// Waiting for the person, or for a model to download, is not work.
pub const MAX_WORK: Duration = Duration::from_secs(60 * 60);
/// How long a card stays open.
pub const CARD_PATIENCE: Duration = Duration::from_secs(15 * 60);
/// A model is warned at its first repeat, and its task ends at this many in a row.
const MAX_REPEATS: u32 = 3;
const MAX_LINES_NAMED: usize = 8;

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
        let performed = self.state.task.current.as_ref().and_then(|current| current.performed.as_ref());
        self.stop_after(cause, unobserved(performed.unwrap_or(&Performed::Stopped { typed: 0 })));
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
            if card.awaits_access() {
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
        let has_started = self.state.task.current.as_ref().is_some_and(|current| current.started.is_some());
        self.finish(Report::new(if has_started { Outcome::Failed } else { Outcome::Refused }, why.clone()));
        self.end(Status::Failed, String::new(), Some(why));
    }

    pub(super) fn end(&mut self, status: Status, answer: String, why: Option<Text>) {
        let mut notes = Vec::from_iter(why);
        if status == Status::Unverified && self.state.mode().uses_apps() {
            notes.push(text!(
                "Ploy can't be sure that the whole request was met. Check the screen.",
                "O Ploy não pode garantir que todo o pedido foi cumprido. Confirma no ecrã."
            ));
        }
        notes.extend(typing_notes(&self.state.task.read_backs));
        if self.state.mode().uses_web() && (status == Status::Unverified || self.state.task.look_ups > 0) {
            notes.extend(self.web_notes(&answer));
        }
        self.emit(Event::TaskEnded { status, answer: Wording(answer), notes: Wording(notes) });
    }
}

/// What Ploy's own code saw of the text that was typed, whatever the model says.
fn typing_notes(read_backs: &[std::sync::Arc<ReadBack>]) -> Vec<Text> {
    let (mut arrived, mut missing, mut unseen) = (Vec::new(), Vec::new(), false);
    for read_back in read_backs {
        missing.retain(|line| read_back.arrived().all(|retyped| retyped != *line));
        missing.extend(read_back.missing());
        arrived.extend(read_back.arrived());
        unseen |= **read_back == ReadBack::Unseen
            || read_back.with_fate(|fate| *fate == Fate::OutOfView).next().is_some();
    }
    let incomplete = text!(
        "The text is incomplete. Missing: {it}",
        "O texto está incompleto. Falta: {it}",
        it = name_lines(&missing)
    );
    let confirmed =
        text!("Read back from the app: {it}", "Lido de volta na aplicação: {it}", it = name_lines(&arrived));
    let blind = text!(
        "Some typed text could not be read back.",
        "Parte do texto escrito não pôde ser lida de volta."
    );
    let notes = [(!missing.is_empty(), incomplete), (!arrived.is_empty(), confirmed), (unseen, blind)];
    notes.into_iter().filter_map(|(holds, note)| holds.then_some(note)).collect()
}

pub(super) fn name_lines(lines: &[&String]) -> Text {
    let named: Vec<_> = lines.iter().take(MAX_LINES_NAMED).map(|line| quote(&clip(line, 120))).collect();
    Text::some_of(&named, lines.len())
}
