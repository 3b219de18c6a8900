//! One module for each command.

mod apps;
mod models;
mod resume;
mod route;
mod run;
mod settings;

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
    #[command(about = help(text!("List the installed apps, or show what a name would open", "Lista as aplicações instaladas, ou mostra o que um nome abriria")))]
    Apps(apps::Args),
    #[command(about = help(text!("List the models, or download one", "Lista os modelos, ou transfere um")))]
    Models(models::Args),
    #[command(about = help(text!("Show the mode that a request would get, and why", "Mostra o modo que um pedido teria, e porquê")))]
    Route(route::Args),
    #[command(about = help(text!("Show or change settings and standing grants", "Mostra ou altera definições e autorizações permanentes")))]
    Settings(settings::Args),
}

impl Command {
    pub fn run(self, context: &Context) -> Result<ExitCode, Fault> {
        match self {
            Self::Run(args) => run::run(args, context),
            Self::Resume(args) => resume::run(args, context),
            Self::Apps(args) => apps::run(args, context),
            Self::Models(args) => models::run(args, context),
            Self::Route(args) => route::run(args, context),
            Self::Settings(args) => settings::run(args, context),
        }
    }
}
