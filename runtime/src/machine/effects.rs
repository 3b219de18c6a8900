//! Reports what a desktop deed did, from the look that follows it.

use std::sync::Arc;

use super::Decider;
use super::calls::Report;
use super::typing_notes::typing_notes;
use crate::act::{Act, Deed, Gesture, Performed};
use crate::event::{Event, Need, Outcome, Reply};
use crate::notes::Note;
use crate::screen::diff::{Change, diff, effects};
use crate::screen::list::{Selection, hindrance};
use crate::screen::readback::{Fate, ReadBack, Typing, read_back};
use crate::screen::settle::shows;
use crate::screen::{Excerpt, Look, Observation, READING_CHARS, Sight, Subject, WhichWindow};
use crate::text::{Fault, Text, Wording};
use crate::tools::Call;
use crate::view::word_note;
use crate::words::{clip, quote};
use crate::{marking, text};

const DO_NOT_REPEAT: &str = "Do not repeat it.";

impl Decider {
    pub(super) fn performed(&mut self, reply: Reply) {
        if let Some(Deed::Web(errand)) = self.started() {
            return self.visited(&errand.act, reply);
        }
        let performed = match reply {
            Reply::Performed(performed) => performed,
            // The executor itself broke, at an unknown point.
            Reply::Failed(fault) => Performed::Unknown(fault),
            _ => return,
        };
        if let Some(cause) = self.state.task.stopping {
            return self.stop_after(cause, unobserved(&performed));
        }
        let mut look = Look { window: WhichWindow::Topmost, ..self.look_at_task(true) };
        match (self.started(), &performed) {
            (Some(Deed::Desktop(Act::Open(app))), Performed::Sent) => look.subject = Subject::Opened(app),
            (
                Some(Deed::Desktop(Act::Send(place, _))),
                Performed::Sent | Performed::Unknown(_) | Performed::FrontChanged { .. },
            ) => {
                look.subject = Subject::Running(place.app);
            }
            _ => return self.conclude(unobserved(&performed)),
        }
        self.wait_for(Need::Settle(look));
    }

    fn started(&self) -> Option<Deed> {
        self.state.task.current.as_ref()?.started.clone()
    }

    pub(super) fn could_not_look(&mut self, why: Text) {
        let report = match self.started() {
            Some(Deed::Ask) => self.report_answer(),
            Some(Deed::Desktop(Act::Send(..)) | Deed::Web(_)) => {
                let sent = text!(
                    "It was sent, but Ploy can't see its effect.",
                    "Foi enviado, mas o Ploy não consegue ver o efeito."
                );
                Report::new(Outcome::Unknown, sent.then(why)).advising(DO_NOT_REPEAT)
            }
            _ => Report::new(Outcome::Failed, why),
        };
        self.conclude(report);
    }

    pub(super) fn saw(&mut self) {
        let Some(now) = self.state.latest.clone() else { return };
        let Some(call) = self.call() else {
            let list = self.show(self.state.pinned, Selection::default());
            self.emit(Event::Refreshed(Wording(format!(
                "Ploy was interrupted. This is the window now.\n{list}"
            ))));
            return self.go_on();
        };
        let report = match (self.started(), &call) {
            (Some(Deed::Look(look)), Call::Observe { from, find, .. }) => {
                self.observed(&look, &now, Selection { from: *from, find: find.as_deref() })
            }
            (Some(Deed::Wait { for_text, .. }), _) => self.waited(for_text.as_deref(), &now),
            (Some(Deed::Ask), _) => self.report_answer().showing(self.show(false, Selection::default())),
            (Some(Deed::Desktop(Act::Open(app))), _) => self.opened(&app.name, &now),
            (Some(Deed::Desktop(Act::Send(_, gesture))), _) => self.acted(&gesture, &now),
            _ => return self.aim(call, &now),
        };
        self.conclude(report);
    }

    fn observed(&mut self, look: &Look, now: &Observation, selection: Selection) -> Report {
        if let (Subject::Named { name, .. }, Sight::NotRunning) = (&look.subject, now.sight) {
            let name = quote(&clip(name, 100));
            let why = text!("The app {name} is not running.", "A aplicação {name} não está aberta.");
            return Report::new(Outcome::Failed, why).advising("Use open_app to start it.");
        }
        let count = now.elements.len();
        let summary = hindrance(now.sight).unwrap_or_else(|| text!("{count} elements", "{count} elementos"));
        Report::new(Outcome::Done, summary).showing(self.show(look.window != WhichWindow::Topmost, selection))
    }

    fn waited(&mut self, words: Option<&str>, now: &Observation) -> Report {
        let changes = self.state.shown.as_ref().map(|before| diff(before, now)).unwrap_or_default();
        let report = match words.filter(|words| !shows(now, words)).map(quote) {
            Some(words) => Report::new(
                Outcome::Failed,
                text!("The text {words} did not appear.", "O texto {words} não apareceu."),
            ),
            None => Report::new(Outcome::Done, main_change(&changes)),
        };
        Report { changes, ..report }.showing(self.show(self.state.pinned, Selection::default()))
    }

    fn opened(&mut self, name: &str, now: &Observation) -> Report {
        let name = quote(name);
        let report = match (now.sight, &now.in_front) {
            (Sight::NotRunning, _) => {
                let why = text!(
                    "{name} did not start, or showed no window.",
                    "{name} não arrancou, ou não mostrou nenhuma janela."
                );
                return Report::new(Outcome::Failed, why);
            }
            (Sight::NoWindow | Sight::OutOfReach | Sight::NotResponding, _) | (_, Some(_)) => Report::new(
                Outcome::Done,
                text!("{name} is running, but is not in front", "{name} está aberta, mas não está à frente"),
            ),
            _ => Report::new(
                Outcome::Done,
                text!("{name} is open and in front", "{name} está aberta e à frente"),
            ),
        };
        report.showing(self.show(false, Selection::default()))
    }

    fn acted(&mut self, gesture: &Gesture, now: &Observation) -> Report {
        let current = self.state.task.current.clone().unwrap_or_default();
        let before = current.before.unwrap_or_default();
        let changes = effects(gesture, &before, now);
        let read = match gesture {
            Gesture::Type { text, target, replace } => {
                Some(read_back(&Typing { text, target: target.as_ref(), replace: *replace }, &before, now))
            }
            _ => None,
        };
        let mut report = match &current.performed {
            Some(Performed::Sent) if changes.is_empty() && now.sight != Sight::Described => Report::new(
                Outcome::Done,
                text!(
                    "Ploy can't see what changed in this app",
                    "O Ploy não consegue ver o que mudou nesta aplicação"
                ),
            ),
            Some(Performed::Sent) if changes.is_empty() && current.concern.is_none() => {
                Report::new(Outcome::Done, main_change(&changes))
                    .advising("The action may have failed: look, and try another way.")
            }
            Some(Performed::Sent) => Report::new(Outcome::Done, main_change(&changes)),
            // What a field holds can be read, so there is no doubt about how much arrived.
            Some(Performed::Unknown(Fault(why))) if read.as_ref().is_some_and(|it| !it.is_whole()) => {
                Report::new(Outcome::Failed, why.clone())
            }
            Some(performed) => unobserved(performed),
            None => {
                unobserved(&Performed::Unknown(Fault(text!("The executor broke.", "O executor falhou."))))
            }
        };
        if report.outcome == Outcome::Done
            && (current.concern.is_some() || changes.iter().any(Change::is_final))
        {
            report = report.advising(DO_NOT_REPEAT);
        }
        if let Some(read) = read {
            report = typed(report, read);
        }
        Report { changes, ..report }.showing(self.show(false, Selection::default()))
    }

    pub(super) fn read(&mut self, excerpt: &Excerpt) {
        let Some(Deed::Read { target, .. }) = self.started() else { return };

        let (role, start, total) = (target.role.name(), excerpt.start, excerpt.total);
        // Its own length says nothing, as invisible marks and secrets have been taken out.
        let end = start.saturating_add(READING_CHARS).min(total);
        let summary =
            text!("Characters {start} to {end} of {total}", "Caracteres {start} a {end} de {total}");
        let mut view = marking::wrap(&format!("{role}: {}", quote(&excerpt.text)));
        if end < total {
            view += &format!("\nThere is more: call read_text with from={end}.");
        }
        // The numbers of the last list still hold, so the text goes beside it and doesn't replace it.
        self.conclude(Report::new(Outcome::Done, summary).quoting(view));
    }
}

fn main_change(changes: &[Change]) -> Text {
    changes.first().map_or_else(|| text!("No visible changes", "Sem alterações visíveis"), Change::describe)
}

/// A report from the executor's word alone.
pub(super) fn unobserved(performed: &Performed) -> Report {
    match performed {
        Performed::Sent => Report::new(
            Outcome::Stopped,
            text!(
                "Sent, and stopped before its effect was seen",
                "Enviado, e parado antes de se ver o efeito"
            ),
        ),
        Performed::NotSent(Fault(why)) => Report::new(Outcome::Failed, why.clone()),
        Performed::Unknown(Fault(why)) => {
            let doubt = text!("It may or may not have happened.", "Pode ter acontecido ou não.");
            Report::new(Outcome::Unknown, why.clone().then(doubt))
                .advising("Do not repeat it: check the screen.")
        }
        Performed::FrontChanged { typed } => Report::new(
            Outcome::Failed,
            text!(
                "Typing ended after {typed} characters, because another window came to the front.",
                "A escrita parou ao fim de {typed} caracteres, porque outra janela passou para a frente."
            ),
        ),
        Performed::Stopped { typed: 0 } => {
            Report::new(Outcome::Stopped, text!("Stopped midway", "Parado a meio"))
        }
        Performed::Stopped { typed } => Report::new(
            Outcome::Stopped,
            text!("Stopped midway, after {typed} characters", "Parado a meio, ao fim de {typed} caracteres"),
        ),
    }
}

/// Adds to a typing's report what was read back.
fn typed(mut report: Report, read: ReadBack) -> Report {
    let was_done = report.outcome == Outcome::Done;
    match &read {
        _ if !read.is_whole() => {
            let notes = typing_notes(&[Arc::new(read.clone())]);
            let faults = notes.iter().filter(|note| matches!(note, Note::Missing(_) | Note::Changed(_)));
            let why = Text::join(faults.map(word_note), ". ");
            report = match was_done {
                true => Report::new(Outcome::Failed, why),
                false => Report { summary: report.summary.then(why), ..report },
            };
            report = report.advising("Look at what arrived before you type any of it again.");
        }
        ReadBack::Sent if was_done => {
            report = Report::new(
                Outcome::Done,
                text!(
                    "The box emptied, so the message was sent",
                    "A caixa ficou vazia, por isso a mensagem foi enviada"
                ),
            )
            .advising(DO_NOT_REPEAT);
        }
        ReadBack::Read(lines) if read.arrived().next().is_some() => {
            report.advice.retain(|advice| advice == DO_NOT_REPEAT);
            let remarks = lines.iter().filter_map(|(line, fate)| match fate {
                Fate::Adjusted(shown) => Some(format!(
                    "The app corrected or formatted {} as {}.",
                    quote(&clip(line, 120)),
                    quote(&clip(shown, 120))
                )),
                Fate::OutOfView => {
                    Some(format!("{} is out of view, and was not read back.", quote(&clip(line, 120))))
                }
                Fate::Exact | Fate::Missing | Fate::Changed(_) => None,
            });
            let remarks: Vec<_> = remarks.take(12).collect();
            let lead = if remarks.is_empty() { "." } else { ", but for this:" };
            report.advice.push(format!("The text was read back from the app{lead}"));
            report.advice.extend(remarks);
        }
        ReadBack::Unseen => report = report.advising("The text could not be read back."),
        _ => {}
    }
    Report { read_back: Some(read), ..report }
}
