//! One module for each command.

mod apps;
mod completions;
mod doctor;
mod journal;
mod mcp;
mod models;
mod parse;
mod replay;
mod rerun;
mod resume;
mod route;
mod run;
mod settings;
mod stop;
mod undo;

use std::process::ExitCode;

use clap::Subcommand;
use ploy_runtime::text;
use ploy_runtime::text::Fault;

use crate::context::{Context, help};

#[derive(Subcommand)]
pub enum Command {
    #[command(about = help(text!("Run one task", "Executa uma tarefa")))]
    Run(run::Args),
    #[command(about = help(text!("Go on with an interrupted task", "Retoma uma tarefa interrompida")))]
    Resume(resume::Args),
    #[command(about = help(text!("Do a finished task again, with no model", "Repete uma tarefa concluída, sem modelo")))]
    Rerun(rerun::Args),
    #[command(about = help(text!("Reverse what a task changed", "Reverte o que uma tarefa alterou")))]
    Undo(undo::Args),
    #[command(about = help(text!("List the installed apps, or show what a name would open", "Lista as aplicações instaladas, ou mostra o que um nome abriria")))]
    Apps(apps::Args),
    #[command(about = help(text!("List, show, search, check, share or forget past tasks", "Lista, mostra, procura, verifica, partilha ou esquece tarefas passadas")))]
    Journal(journal::Args),
    #[command(about = help(text!("Recompute a task offline, and inspect any step", "Recalcula uma tarefa sem a executar, e inspeciona qualquer passo")))]
    Replay(replay::Args),
    #[command(about = help(text!("Stop every task, queued ones too", "Para todas as tarefas, incluindo as que estão em fila")))]
    Stop(stop::Args),
    #[command(about = help(text!("List the models, or download one", "Lista os modelos, ou transfere um")))]
    Models(models::Args),
    #[command(about = help(text!("Show the mode that a request would get, and why", "Mostra o modo que um pedido teria, e porquê")))]
    Route(route::Args),
    #[command(about = help(text!("Show or change settings and standing grants", "Mostra ou altera definições e autorizações permanentes")))]
    Settings(settings::Args),
    #[command(about = help(text!("Serve the tools to another agent, over MCP", "Disponibiliza as ferramentas a outro agente, por MCP")))]
    Mcp(mcp::Args),
    #[command(about = help(text!("Check the set-up, and say how to fix each fault", "Verifica a instalação, e diz como corrigir cada falha")))]
    Doctor(doctor::Args),
    #[command(name = ploy_actors::parsing::PARSE_COMMAND, hide = true)]
    Parse { name: String },
    #[command(about = help(text!("Print the script that completes these commands in a shell", "Mostra o script que completa estes comandos numa shell")))]
    Completions(completions::Args),
}

impl Command {
    pub fn run(self, context: &Context) -> Result<ExitCode, Fault> {
        match self {
            Self::Run(args) => run::run(args, context),
            Self::Resume(args) => resume::run(args, context),
            Self::Rerun(args) => rerun::run(args, context),
            Self::Undo(args) => undo::run(args, context),
            Self::Apps(args) => apps::run(args, context),
            Self::Journal(args) => journal::run(args, context),
            Self::Replay(args) => replay::run(args, context),
            Self::Stop(args) => stop::run(args, context),
            Self::Models(args) => models::run(args, context),
            Self::Route(args) => route::run(args, context),
            Self::Settings(args) => settings::run(args, context),
            Self::Mcp(args) => mcp::run(args, context),
            Self::Doctor(args) => doctor::run(args, context),
            Self::Parse { name } => Ok(parse::run(&name)),
            Self::Completions(args) => Ok(completions::run(args)),
        }
    }
}
