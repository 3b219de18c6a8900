//! `ploy settings`.

use std::process::ExitCode;

use ploy_actors::home::Home;
use ploy_actors::settings::{Change, Entry, SettingsFile};
use ploy_runtime::text;
use ploy_runtime::text::Fault;
use serde_json::{Value, json};

use crate::context::{Context, help};
use crate::output;

/// A longer value pushes its explanation along, and leaves the other lines as they are.
const MAX_COLUMN_CHARS: usize = 36;

#[derive(clap::Args)]
pub struct Args {
    #[command(subcommand)]
    action: Option<Action>,
    #[arg(long, global = true, help = help(text!("Print JSON", "Escreve JSON")))]
    json: bool,
}

#[derive(clap::Subcommand)]
enum Action {
    #[command(about = help(text!("Print one setting", "Mostra uma definição")))]
    Get { key: String },
    #[command(about = help(text!(
        "Change one setting. An empty value brings back the default",
        "Altera uma definição. Um valor vazio repõe o predefinido"
    )))]
    Set {
        key: String,
        #[arg(allow_negative_numbers = true)]
        value: String,
    },
}

pub fn run(args: Args, context: &Context) -> Result<ExitCode, Fault> {
    let home = Home::locate()?;
    let read = || {
        let file = SettingsFile::read(home.path())?;
        file.unknown.iter().for_each(|unknown| context.warn(&unknown.notice()));
        Ok::<_, Fault>(file)
    };
    let print = |entry: &Entry, line: &str| match args.json {
        true => output::print_json(&json!({ "key": entry.key, "value": entry.value })),
        false => output::print(line),
    };
    match &args.action {
        None if args.json => {
            output::print_json(
                &read()?.entries().into_iter().map(|entry| (entry.key, entry.value)).collect(),
            );
        }
        None => {
            let entries = read()?.entries();
            output::print(&format!("# {}", SettingsFile::path(home.path()).display()));
            list(&entries, context);
        }
        Some(Action::Get { key }) => match read()?.get(key) {
            Ok(entry) => print(&entry, &as_typed(&entry.value)),
            Err(fault) => return Ok(context.misuse(&fault.0)),
        },
        Some(Action::Set { key, value }) => match Change::new(key, value) {
            Ok(change) => {
                let entry = SettingsFile::apply(home.path(), &change)?;
                print(&entry, &assignment(&entry));
            }
            Err(fault) => return Ok(context.misuse(&fault.0)),
        },
    }
    Ok(ExitCode::SUCCESS)
}

fn list(entries: &[Entry], context: &Context) {
    let widths = entries.iter().map(|entry| assignment(entry).chars().count());
    let width = widths.filter(|&width| width <= MAX_COLUMN_CHARS).max().unwrap_or(0);
    for entry in entries {
        output::print(&format!("{:width$}  # {}", assignment(entry), entry.about.get(context.lang)));
    }
}

fn assignment(entry: &Entry) -> String {
    format!("{} = {}", entry.key, entry.value)
}

/// The value as `set` takes it.
fn as_typed(value: &Value) -> String {
    match value {
        Value::String(text) => text.clone(),
        Value::Array(items) => items.iter().map(as_typed).collect::<Vec<_>>().join(","),
        other => other.to_string(),
    }
}
