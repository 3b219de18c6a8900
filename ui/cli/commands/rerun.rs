//! `ploy rerun`.

use std::process::ExitCode;

use ploy_actors::home::Home;
use ploy_actors::rerun::Rerun;
use ploy_journal::Journal;
use ploy_runtime::text;
use ploy_runtime::text::Fault;

use super::journal::task_help;
use super::run::ApprovalsOption;
use crate::context::{Context, help};
use crate::terminal;

#[derive(clap::Args)]
pub struct Args {
    #[arg(help = task_help())]
    task: String,
    #[command(flatten)]
    approvals: ApprovalsOption,
    #[arg(long, help = help(text!("Print events as JSON lines, and read answers likewise", "Escreve os eventos em linhas JSON, e lê assim as respostas")))]
    json: bool,
}

pub fn run(args: Args, context: &Context) -> Result<ExitCode, Fault> {
    let home = Home::locate()?;
    let rerun = Rerun::load(home.path(), Journal::new(home.path()).resolve(&args.task)?)?;
    let context = &context.following(rerun.request());
    terminal::run(context, rerun.spec(args.approvals.get(), context.lang), Box::new(rerun), args.json)
}
