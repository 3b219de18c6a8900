//! A finished task's record in the place of a model. Its calls meet the gate as any model's do.

mod script;
#[cfg(test)]
mod tests;

use std::path::Path;

use ploy_journal::{Journal, RunState, TaskRecord};
use ploy_ports::{Folder, Model, Progress, Stop, Surroundings};
use ploy_runtime::apps::Catalogue;
use ploy_runtime::event::{Driver, Original, Outcome, Status};
use ploy_runtime::fault;
use ploy_runtime::gate::Approvals;
use ploy_runtime::ids::TaskId;
use ploy_runtime::machine::State;
use ploy_runtime::model::{ModelInfo, Prompt, Turn, Utterance};
use ploy_runtime::route::Mode;
use ploy_runtime::text;
use ploy_runtime::text::{Fault, Lang, Text};
use ploy_runtime::tools::{Families, Present, RawCall, Recorded};

use self::script::Move;
use crate::task::{Start, TaskSpec};

pub struct Rerun {
    original: Original,
    request: String,
    mode: Mode,
    folder: Folder,
    moves: Vec<Move>,
}

impl Rerun {
    /// Of a task that finished in this home's journal.
    pub fn load(home: &Path, task: TaskId) -> Result<Self, Fault> {
        let conversation = Journal::new(home).conversation(task)?;
        let earlier = conversation.iter().take_while(|record| record.id != task);
        let mut state = State::fold(earlier.flat_map(|record| &record.steps));
        let record = conversation.iter().find(|record| record.id == task);
        let steps = finished(task, record)?.steps.as_slice();
        if record.and_then(TaskRecord::submission).is_some_and(|it| matches!(it.driver, Driver::Undo(_))) {
            return Err(fault!(
                "Task {task} is an undo, which is not run again. Use `ploy undo {task}` for what is left of it.",
                "A tarefa {task} é uma anulação, que não se repete. Usa `ploy undo {task}` para o que dela falta."
            ));
        }
        let (first, rest) = steps.split_at(steps.len().min(1));
        first.iter().for_each(|step| state.apply(step));
        let original = Original { task, third_party: state.has_read_third_party() };
        // The gate takes a request for the person's words, which an agent's is not.
        let request = match state.submission() {
            Some(submission) if !matches!(submission.driver, Driver::Agent { .. }) => {
                submission.request.clone()
            }
            _ => "MCP".to_owned(),
        };
        let folder = crate::task::folder_of(state.scope());
        let (mut families, moves) = (state.families(), script::moves(state, rest));
        // The task may have gained tools as it went.
        moves.iter().for_each(|it| families |= it.call.family().id());
        // An agent gets every tool, and may have had no desktop.
        if (families.uses_web() || families.uses_files())
            && !moves.iter().any(|it| it.call.family().id().uses_apps())
        {
            families -= Families::APPS;
        }
        Ok(Self { original, request, mode: Mode::of(families), folder, moves })
    }

    pub fn request(&self) -> &str {
        &self.request
    }

    /// It starts a conversation of its own, so that no grant or shown link of the first run holds.
    pub fn spec(&self, approvals: Option<Approvals>, lang: Lang) -> TaskSpec {
        let start = Start::New {
            request: self.request.clone(),
            mode: Some(self.mode),
            after: None,
            folder: self.folder.clone(),
            attachments: Vec::new(),
        };
        TaskSpec { start, driver: Driver::Rerun(self.original), approvals, lang }
    }

    /// The next call, or `None` once every move is made. It follows from the prompt alone.
    fn next_call(&self, prompt: &Prompt, catalogue: &Catalogue) -> Result<Option<RawCall>, Fault> {
        let (mut made, mut looks) = (0, 0);
        for turn in &prompt.turns {
            let (Turn::Call(exchange), Some(next)) = (&**turn, self.moves.get(made)) else { continue };
            // A look that was added for a move is never by that move's own tool.
            let is_the_move = exchange.raw.name == next.call.name();
            if exchange.outcome != Outcome::Done && !(is_the_move && exchange.outcome == next.outcome) {
                return Err(self.stopped_at(made, not_done(exchange.outcome)));
            }
            (made, looks) = if is_the_move { (made + 1, 0) } else { (made, looks + 1) };
        }
        let Some(next) = self.moves.get(made) else { return Ok(None) };
        if next.was_cut_short {
            let why = text!(
                "The first time, its typing was cut short. Ask for the task anew.",
                "Da primeira vez, a escrita ficou a meio. Pede a tarefa de novo."
            );
            return Err(self.stopped_at(made, why));
        }
        let then = Recorded { action: &next.action, screen: &next.screen, page: &next.page };
        let now = Present {
            screen: prompt.screen.as_deref(),
            page: prompt.page.as_deref(),
            catalogue,
            lang: prompt.lang,
        };
        next.call.refit(&then, &now).map(Some).or_else(|misfit| {
            misfit.remedies.into_iter().nth(looks).map(Some).ok_or_else(|| self.stopped_at(made, misfit.why))
        })
    }

    fn stopped_at(&self, made: usize, why: Text) -> Fault {
        let (number, count) = (made + 1, self.moves.len());
        fault!(
            "The rerun stopped at action {number} of {count} ({what}). {why}",
            "A repetição parou na ação {number} de {count} ({what}). {why}",
            what = self.moves[made].title,
            why = why
        )
    }
}

impl Model for Rerun {
    fn prepare(&mut self, _: &(dyn Fn(Progress) + Sync), _: &Stop) -> Result<ModelInfo, Fault> {
        // A point means something only on a picture.
        let vision = self.moves.iter().any(|it| it.call.about().needs_vision);
        Ok(ModelInfo { vision, ..ModelInfo::default() })
    }

    fn reply(&mut self, prompt: &Prompt, around: &Surroundings) -> Result<Utterance, Fault> {
        let ending = match self.moves.is_empty() {
            true => text!(
                "That task made no action to do again.",
                "Essa tarefa não fez nenhuma ação para repetir."
            ),
            false => text!("Every action was done again.", "Todas as ações foram repetidas."),
        };
        Ok(match self.next_call(prompt, around.catalogue)? {
            Some(call) => Utterance { calls: vec![call], ..Utterance::default() },
            None => Utterance { text: ending.get(prompt.lang).to_owned(), ..Utterance::default() },
        })
    }
}

fn not_done(outcome: Outcome) -> Text {
    match outcome {
        Outcome::Refused => text!("It was refused.", "Foi recusada."),
        Outcome::Unknown => text!(
            "It may or may not have happened, so check the screen.",
            "Pode ter acontecido ou não, por isso confirma no ecrã."
        ),
        _ => text!(
            "It failed this time, so the screen no longer fits the record.",
            "Desta vez falhou, por isso o ecrã já não corresponde ao registo."
        ),
    }
}

fn finished(task: TaskId, record: Option<&TaskRecord>) -> Result<&TaskRecord, Fault> {
    match record.map(|record| (record, record.state)) {
        Some((record, _)) if record.imported => Err(fault!(
            "Task {task} was imported. It can be read and replayed, but never acts on this computer.",
            "A tarefa {task} foi importada. Pode ser lida e reproduzida, mas nunca atua neste computador."
        )),
        Some((record, RunState::Ended(Status::Unverified | Status::Answered | Status::Verified))) => {
            Ok(record)
        }
        Some((_, RunState::Ended(_))) => Err(fault!(
            "Task {task} failed or was stopped, and only a finished task can be run again. To go on from it, use `ploy run --continue {task} REQUEST`.",
            "A tarefa {task} falhou ou foi parada, e só uma tarefa concluída pode ser repetida. Para continuar a partir dela, usa `ploy run --continue {task} PEDIDO`."
        )),
        _ => Err(fault!(
            "Task {task} has not finished, so it can't be run again. If it was interrupted, use `ploy resume {task}`.",
            "A tarefa {task} não terminou, por isso não pode ser repetida. Se foi interrompida, usa `ploy resume {task}`."
        )),
    }
}
