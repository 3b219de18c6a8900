//! `ploy stop`.

use std::process::ExitCode;

use ploy_actors::control::{Stopped, stop_all};
use ploy_actors::home::Home;
use ploy_runtime::text::Fault;
use ploy_runtime::{fault, text};
use serde_json::json;

use crate::context::{Context, help};
use crate::output;

#[derive(clap::Args)]
pub struct Args {
    #[arg(long, help = help(text!("Print JSON", "Escreve JSON")))]
    json: bool,
}

pub fn run(args: Args, context: &Context) -> Result<ExitCode, Fault> {
    let Stopped { confirmed, silent } = stop_all(Home::locate()?.path())?;
    if args.json {
        output::print_json(&json!({ "stopped": confirmed, "unanswered": silent }));
    } else if confirmed > 0 || silent == 0 {
        context.say(&match confirmed {
            0 => text!("No task is running.", "Não há nenhuma tarefa em curso."),
            1 => text!("Stopped 1 task.", "1 tarefa parada."),
            _ => text!("Stopped {confirmed} tasks.", "{confirmed} tarefas paradas."),
        });
    }
    if silent > 0 {
        return Err(fault!(
            "Ploy processes that didn't answer: {silent}. A suspended one stops its task once it is brought back.",
            "Processos do Ploy que não responderam: {silent}. Um processo suspenso para a sua tarefa assim que for retomado."
        ));
    }
    Ok(ExitCode::SUCCESS)
}
