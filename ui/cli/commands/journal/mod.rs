//! `ploy journal`.

mod list;
mod page;
mod show;
mod transfer;

use std::path::PathBuf;
use std::process::ExitCode;

use ploy_actors::history;
use ploy_actors::home::Home;
use ploy_journal::{Journal, Picture};
use ploy_replay::Replay;
use ploy_runtime::ids::TaskId;
use ploy_runtime::text::{Fault, Text};
use ploy_runtime::words::fold;
use ploy_runtime::{fault, text};
use serde_json::json;

use crate::context::{Context, help};
use crate::output;

#[derive(clap::Args)]
pub struct Args {
    #[command(subcommand)]
    action: Option<Action>,
    #[arg(long, global = true, help = help(text!("Print JSON", "Escreve JSON")))]
    json: bool,
}

#[derive(clap::Subcommand)]
enum Action {
    #[command(about = help(text!("List every task, the latest last", "Lista todas as tarefas, a mais recente no fim")))]
    List,
    #[command(about = help(text!("Show what a task did", "Mostra o que uma tarefa fez")))]
    Show {
        #[arg(help = task_help())]
        task: String,
        #[arg(long, conflicts_with = "json", help = help(text!(
            "Print one self-contained page, with timings and any kept screenshots",
            "Escreve uma página completa, com os tempos e as capturas de ecrã guardadas"
        )))]
        html: bool,
    },
    #[command(about = help(text!(
        "List the tasks in which some words were asked, typed, seen or answered",
        "Lista as tarefas em que certas palavras foram pedidas, escritas, vistas ou respondidas"
    )))]
    Search {
        #[arg(required = true, help = help(text!("The words, in any case and accents", "As palavras, sem distinguir maiúsculas nem acentos")))]
        text: Vec<String>,
    },
    #[command(about = help(text!("Check every record for damage", "Procura danos em todos os registos")))]
    Verify,
    #[command(about = help(text!("Print a task's whole conversation, to be imported", "Escreve toda a conversa de uma tarefa, para ser importada")))]
    Export {
        #[arg(help = task_help())]
        task: String,
    },
    #[command(about = help(text!("Add an export, to be read and replayed", "Acrescenta uma exportação, para ser lida e reproduzida")))]
    Import {
        #[arg(help = help(text!("The file, or - for standard input", "O ficheiro, ou - para a entrada padrão")))]
        file: PathBuf,
    },
    #[command(about = help(text!("Remove a task's whole conversation from the disk", "Remove do disco toda a conversa de uma tarefa")))]
    Forget {
        #[arg(help = task_help())]
        task: String,
    },
}

pub fn task_help() -> String {
    help(text!(
        "A task's id, the start of one, or last",
        "O identificador de uma tarefa, o início dele, ou last"
    ))
}

pub fn run(args: Args, context: &Context) -> Result<ExitCode, Fault> {
    let (journal, json) = (open(context)?, args.json);
    let report = |tasks: Vec<TaskId>, key: &str, heading: Text| {
        let tasks: Vec<_> = tasks.iter().map(TaskId::to_string).collect();
        match json {
            true => tasks.iter().for_each(|task| output::print_json(&json!({ "task": task, key: true }))),
            false if tasks.is_empty() => context
                .say(&text!("The journal already has that conversation.", "O diário já tem essa conversa.")),
            false => context.say(&heading.then(Text::verbatim(tasks.join(", ")))),
        }
    };
    match args.action.unwrap_or(Action::List) {
        Action::List => list::list(&journal, json, context)?,
        Action::Search { text } => match fold(&text.join(" ")) {
            words if words.is_empty() => {
                return Ok(context.misuse(&text!(
                    "There is nothing to search for. Give some words: ploy journal search shopping",
                    "Não há nada para procurar. Indica algumas palavras: ploy journal search compras"
                )));
            }
            words => list::search(&journal, &words, json, context)?,
        },
        Action::Show { task, html } => {
            let (replay, pictures) = load(&journal, &task)?;
            match (html, json) {
                (true, _) => output::write(&page::write(&replay, &pictures, context.lang)).map_err(|error| {
                    fault!(
                        "The page was not written whole: {error}. Send it to a file on a disk with room.",
                        "A página não foi escrita por inteiro: {error}. Envia-a para um ficheiro num disco com espaço."
                    )
                })?,
                (_, true) => show::events(&replay.record, context),
                _ => show::story(&replay, context),
            }
            replay.record.damage.map_or(Ok(()), Err)?;
        }
        Action::Verify => return verify(&journal, json, context),
        Action::Export { task } => transfer::export(&journal, &task)?,
        Action::Import { file } => {
            report(transfer::import(&journal, &file)?, "imported", text!("Imported:", "Importado:"));
        }
        Action::Forget { task } => {
            let locked = journal.lock()?;
            let task = locked.resolve(&task)?;
            report(locked.forget(task)?, "forgotten", text!("Forgotten:", "Esquecido:"));
        }
    }
    Ok(ExitCode::SUCCESS)
}

/// The journal, without what has expired.
pub fn open(context: &Context) -> Result<Journal, Fault> {
    let home = Home::locate()?;
    // Bad settings or a full disk are no reason to keep the person from their journal.
    if let Err(Fault(why)) = history::expire(home.path()) {
        context.warn(&text!(
            "Old tasks were not expired. {why}",
            "As tarefas antigas não expiraram. {why}",
            why = why
        ));
    }
    Ok(Journal::new(home.path()))
}

/// A task, as far as it can be read, and its screenshots.
pub fn load(journal: &Journal, name: &str) -> Result<(Replay, Vec<Picture>), Fault> {
    let locked = journal.lock()?;
    let task = locked.resolve(name)?;
    let replay = Replay::new(locked.conversation(task)?, task).ok_or_else(|| {
        fault!(
            "Task {task} is missing from its conversation. Run `ploy journal verify`.",
            "A tarefa {task} falta na sua conversa. Corre `ploy journal verify`."
        )
    })?;
    Ok((replay, locked.pictures(task)?))
}

fn verify(journal: &Journal, json: bool, context: &Context) -> Result<ExitCode, Fault> {
    let found = journal.lock()?.verify()?;
    let (tasks, records, faults) = (found.tasks, found.records, found.damage.len());
    if json {
        let describe = |(task, Fault(why)): &(Option<TaskId>, Fault)| json!({ "task": task.map(|task| task.to_string()), "message": why.get(context.lang) });
        let damage: Vec<_> = found.damage.iter().map(describe).collect();
        output::print_json(
            &json!({ "ok": faults == 0, "tasks": tasks, "records": records, "damage": damage }),
        );
    } else {
        found.damage.iter().for_each(|(_, fault)| context.say(&fault.0));
        context.say(&text!(
            "Tasks: {tasks}. Whole records: {records}. Faults: {faults}.",
            "Tarefas: {tasks}. Registos inteiros: {records}. Falhas: {faults}."
        ));
    }
    Ok(if faults == 0 { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}
