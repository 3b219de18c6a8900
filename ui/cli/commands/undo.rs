//! `ploy undo`.

use std::process::ExitCode;

use ploy_actors::home::Home;
use ploy_actors::undo::Undo;
use ploy_journal::Journal;
use ploy_runtime::text;
use ploy_runtime::text::Fault;

use super::run::ApprovalsOption;
use crate::context::{Context, help};
use crate::terminal;

#[derive(clap::Args)]
pub struct Args {
    #[arg(default_value = "last", hide_default_value = true, help = help(text!("An id, a prefix of one, or last. Default: the latest task", "Um id, o início de um, ou last. Por omissão: a última tarefa")))]
    task: String,
    #[command(flatten)]
    approvals: ApprovalsOption,
    #[arg(long, help = help(text!("Print events as JSON lines, and read answers likewise", "Escreve os eventos em linhas JSON, e lê assim as respostas")))]
    json: bool,
}

pub fn run(args: Args, context: &Context) -> Result<ExitCode, Fault> {
    let home = Home::locate()?;
    let undo = Undo::load(home.path(), Journal::new(home.path()).resolve(&args.task)?)?;
    let context = &context.following(undo.request());
    terminal::run(context, undo.spec(args.approvals.get(), context.lang), Box::new(undo), args.json)
}
