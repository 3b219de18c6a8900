//! `ploy resume`.

use std::process::ExitCode;

use ploy_actors::home::Home;
use ploy_actors::rerun::Rerun;
use ploy_actors::task::{Start, TaskSpec, check_resumable};
use ploy_actors::undo::Undo;
use ploy_journal::{Journal, LockedJournal};
use ploy_ports::Model;
use ploy_runtime::event::Driver;
use ploy_runtime::ids::TaskId;
use ploy_runtime::machine::State;
use ploy_runtime::text::Fault;
use ploy_runtime::{fault, text};

use super::run::ModelOptions;
use crate::context::{Context, help};
use crate::{session, terminal};

#[derive(clap::Args)]
pub struct Args {
    #[arg(help = help(text!("An id, a prefix of one, or last. Default: the latest interrupted task", "Um id, o início de um, ou last. Por omissão: a última tarefa interrompida")))]
    task: Option<String>,
    #[command(flatten)]
    model: ModelOptions,
    #[arg(long, help = help(text!("Print events as JSON lines, and read answers likewise", "Escreve os eventos em linhas JSON, e lê assim as respostas")))]
    json: bool,
}

pub fn run(args: Args, context: &Context) -> Result<ExitCode, Fault> {
    let home = Home::locate()?;
    let locked = Journal::new(home.path()).lock()?;
    let task = args.task.map_or_else(|| latest_interrupted(&locked), |name| locked.resolve(&name))?;
    let conversation = locked.whole_conversation(task)?;
    drop(locked);
    check_resumable(task, &conversation)?;
    let state = State::fold(conversation.iter().flat_map(|record| &record.steps));
    let context = &context.following(state.submission().map_or("", |it| &it.request));
    let (driver, model): (_, Box<dyn Model>) = match state.driver() {
        Some(Driver::Model { choice, served_name, vision }) => {
            let (choice, served_name, vision) = args.model.or(choice, served_name.clone(), *vision);
            let model = match session::model(&choice, served_name.clone(), vision) {
                Err(fault) if session::is_server(&choice) => return Ok(context.misuse(&fault.0)),
                model => model?,
            };
            (Driver::Model { choice, served_name, vision }, model)
        }
        Some(&Driver::Rerun(original)) => {
            (Driver::Rerun(original), Box::new(Rerun::load(home.path(), original.task)?))
        }
        Some(&Driver::Undo(task)) => (Driver::Undo(task), Box::new(Undo::load(home.path(), task)?)),
        _ => {
            return Err(fault!(
                "Task {task} was an agent's, so no model can go on with it. Connect the agent again, or use `ploy run --continue {task} REQUEST`.",
                "A tarefa {task} era de um agente, por isso nenhum modelo a pode retomar. Volta a ligar o agente, ou usa `ploy run --continue {task} PEDIDO`."
            ));
        }
    };
    terminal::run(
        context,
        TaskSpec { start: Start::Resume(task), driver, approvals: None, lang: context.lang },
        model,
        args.json,
    )
}

fn latest_interrupted(locked: &LockedJournal) -> Result<TaskId, Fault> {
    locked.latest_interrupted()?.ok_or_else(|| {
        fault!(
            "No task is waiting to be resumed. `ploy journal list` shows them all.",
            "Nenhuma tarefa está à espera de ser retomada. `ploy journal list` mostra-as todas."
        )
    })
}
