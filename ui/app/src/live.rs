//! A task that is queued or running, in this process or another.

use std::time::Instant;

use ploy_actors::relay::{QueuedTask, Report, TaskConnection};
use ploy_runtime::card::Card;
use ploy_runtime::event::{Driver, Input, Need, Status, Step};
use ploy_runtime::ids::{TaskId, Ticket};
use ploy_runtime::machine::State;
use ploy_runtime::text::Lang;
use serde_json::Value;

use crate::conversations::Conversations;
use crate::meter::Meter;
use crate::{markdown, turn};

/// A running command shows this much of what it printed last.
const OUTPUT_LINES: usize = 10;
const MAX_OUTPUT_BYTES: usize = 4_000;

pub struct LiveTask {
    pub connection: TaskConnection,
    /// Its conversation's id, or a stand-in while a new conversation's first task is queued.
    pub key: String,
    pub steps: Vec<Step>,
    /// The fold of those steps, without the conversation's earlier tasks.
    pub folded: State,
    queued: QueuedTask,
    has_begun: bool,
    /// The reply that the model is writing.
    words: String,
    /// The end of what the running command has printed.
    output: String,
    working: Option<Meter>,
}

impl LiveTask {
    pub fn new(connection: TaskConnection, queued: QueuedTask, conversations: &Conversations) -> Self {
        let conversation = queued.after.and_then(|task| conversations.conversation_of(task));
        let key = conversation.map(|id| id.to_string()).or_else(|| queued.tag.clone());
        let key = key.unwrap_or_else(|| format!("queued-{}", connection.number));
        let resumed = queued.after.filter(|_| queued.resumes);
        let steps = resumed.map(|task| conversations.steps(task)).unwrap_or_default();
        Self {
            connection,
            key,
            folded: State::fold(&steps),
            steps,
            queued,
            has_begun: false,
            words: String::new(),
            output: String::new(),
            working: None,
        }
    }

    pub fn take(&mut self, report: Report, conversations: &Conversations) {
        match report {
            Report::Step(step) => {
                if !self.has_begun
                    && let Some(task) = self.task()
                {
                    // The journal may have run ahead of the reports.
                    self.steps = conversations
                        .steps(task)
                        .into_iter()
                        .take_while(|earlier| *earlier != step)
                        .collect();
                    self.folded = State::fold(&self.steps);
                }
                // The reply or the command in hand goes on through a message of the person's, and into a pause.
                if !matches!(step.input(), Some(Input::Steered(_) | Input::Paused(true))) {
                    (self.words, self.output, self.working) = Default::default();
                }
                self.folded.apply(&step);
                self.steps.push(step);
                self.has_begun = true;
                if let Some(submission) = self.folded.submission() {
                    self.key = submission.conversation.to_string();
                }
            }
            Report::Words(words) => {
                self.words.push_str(&words);
                self.working = None;
            }
            Report::Output(more) => {
                self.output.push_str(&more);
                self.output.drain(
                    ..self.output.floor_char_boundary(self.output.len().saturating_sub(MAX_OUTPUT_BYTES)),
                );
            }
            Report::Working { what, done, total, bytes } => {
                self.working.get_or_insert_default().note(what, done, total, bytes, Instant::now());
            }
            Report::Arrived(_)
            | Report::Shot(..)
            | Report::Warning(_)
            | Report::ShowYourself
            | Report::TakeRequest => {}
        }
    }

    pub fn task(&self) -> Option<TaskId> {
        self.folded.submission().map(|submission| submission.task)
    }

    /// The app's name for it, if the app started it.
    pub fn tag(&self) -> Option<&str> {
        self.queued.tag.as_deref()
    }

    pub fn status(&self) -> Option<Status> {
        self.folded.end()
    }

    /// What the page calls it.
    pub fn id(&self) -> String {
        self.task().map_or_else(|| format!("queued-{}", self.connection.number), |task| task.to_string())
    }

    pub fn request(&self) -> &str {
        self.folded.submission().map_or(&self.queued.request, |submission| &submission.request)
    }

    pub fn card(&self) -> Option<(Ticket, &Card)> {
        match self.folded.need() {
            Some((ticket, Need::Answer(card))) if self.has_begun => Some((ticket, card)),
            _ => None,
        }
    }

    pub fn takes_steering(&self) -> bool {
        self.has_begun && self.folded.takes_steering()
    }

    /// A terminal shows its own task's cards too.
    pub fn asks_only_here(&self) -> bool {
        self.queued.tag.is_some()
            || self.folded.submission().is_some_and(|it| matches!(it.driver, Driver::Agent { .. }))
    }

    pub fn state(&self) -> &'static str {
        match self.card() {
            _ if !self.has_begun => "queued",
            Some(_) => "waiting",
            None if self.folded.is_paused() => "waiting",
            None => "running",
        }
    }

    pub fn turn(&self, lang: Lang) -> Value {
        let mut turn = turn::view(&self.steps, self.state(), lang);
        turn["id"] = self.id().into();
        turn["request"] = self.request().into();
        turn["live"] = true.into();
        turn["paused"] = self.folded.is_paused().into();
        turn["steerable"] = self.takes_steering().into();
        turn["card"] =
            self.card().map(|(ticket, card)| ploy_runtime::view::card_json(ticket, card, lang)).into();
        turn["working"] = self.working.as_ref().map(|meter| meter.view(lang)).into();
        let lines: Vec<_> = self.output.lines().collect();
        turn["output"] = lines[lines.len().saturating_sub(OUTPUT_LINES)..].join("\n").into();
        if !self.words.trim().is_empty() {
            turn["answer"] = markdown::pieces(&self.words);
        }
        turn
    }
}
