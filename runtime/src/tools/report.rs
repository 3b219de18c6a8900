//! How a call ended, and what the model is told of it.

use crate::action::{Outcome, Performed};
use crate::screen::Observation;
use crate::screen::diff::Change;
use crate::screen::list::{self, Selection};
use crate::screen::menu::no_option;
use crate::screen::readback::ReadBack;
use crate::text::{Fault, Text};
use crate::web::Page;
use crate::web::reading::{self, Part};
use crate::{marking, text};

pub const DO_NOT_REPEAT: &str = "Do not repeat it.";

/// What the model's numbers refer to from now on, and its text.
pub enum View {
    /// The latest observation. A window that was asked for by title stays `pinned`.
    List { text: String, pinned: bool },
    /// The latest page, or the one with a `recalled` address, which Ploy already holds.
    Page { text: String, back: bool, recalled: Option<String> },
}

impl View {
    pub fn list(screen: &Observation, pinned: bool) -> Self {
        Self::List { text: list::render(screen, Selection::default()), pinned }
    }

    pub fn page(page: &Page) -> Self {
        Self::Page { text: reading::render(page, &Part::default()), back: false, recalled: None }
    }
}

pub struct Report {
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
    pub view: Option<View>,
    /// What changed in files, for the person.
    pub diff: String,
}

impl Report {
    pub fn new(outcome: Outcome, summary: Text) -> Self {
        let (retold, advice, changes, read_back, quoted, view, diff) = Default::default();
        Self { outcome, summary, retold, advice, changes, read_back, quoted, view, diff }
    }

    pub fn done(summary: Text) -> Self {
        Self::new(Outcome::Done, summary)
    }

    pub fn failed(why: Text) -> Self {
        Self::new(Outcome::Failed, why)
    }

    /// A report from the executor's word alone.
    pub fn unobserved(performed: &Performed) -> Self {
        let stopped = |summary| Self::new(Outcome::Stopped, summary);
        match performed {
            Performed::Sent => stopped(text!(
                "Sent, and stopped before its effect was seen",
                "Enviado, e parado antes de se ver o efeito"
            )),
            Performed::NotSent(Fault(why)) => Self::failed(why.clone()),
            Performed::NoOption { wanted, options } => Self::failed(no_option(wanted, options)),
            Performed::Unknown(Fault(why)) => {
                let doubt = text!("It may or may not have happened.", "Pode ter acontecido ou não.");
                Self::new(Outcome::Unknown, why.clone().then(doubt))
                    .advising("Do not repeat it: check the screen.")
            }
            Performed::FrontChanged { typed } => Self::failed(text!(
                "Typing ended after {typed} characters, because another window came to the front or the person took over.",
                "A escrita parou ao fim de {typed} caracteres, porque outra janela passou para a frente ou assumiste o controlo."
            )),
            Performed::Deferred => stopped(text!("Stopped before it began", "Parado antes de começar")),
            Performed::Stopped { typed: 0 } => stopped(text!("Stopped midway", "Parado a meio")),
            Performed::Stopped { typed } => stopped(text!(
                "Stopped midway, after {typed} characters",
                "Parado a meio, ao fim de {typed} caracteres"
            )),
        }
    }

    /// The executor gave no answer that fits, so nobody knows how far it got.
    pub fn broken() -> Self {
        Self::unobserved(&Performed::Unknown(Fault(text!(
            "A part of Ploy broke.",
            "Uma parte do Ploy falhou."
        ))))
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

    pub fn showing(self, view: impl Into<Option<View>>) -> Self {
        Self { view: view.into(), ..self }
    }

    pub fn told(&self) -> String {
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
