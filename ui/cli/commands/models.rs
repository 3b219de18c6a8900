//! `ploy models`.

use std::process::ExitCode;

use ploy_candle::{Embedded, Entry, models};
use ploy_ports::{LanguageModel, Stop};
use ploy_runtime::text;
use ploy_runtime::text::Fault;
use serde_json::{Value, json};

use crate::context::{Context, help};
use crate::output;
use crate::progress::Meter;
use crate::session::embedded;

#[derive(clap::Args)]
pub struct Args {
    #[command(subcommand)]
    action: Option<Action>,
    #[arg(long, global = true, help = help(text!("Print JSON", "Escreve JSON")))]
    json: bool,
}

#[derive(clap::Subcommand)]
enum Action {
    #[command(about = help(text!(
        "Download and prepare a model, or mend a damaged one",
        "Transfere e prepara um modelo, ou repara um danificado"
    )))]
    Pull {
        #[arg(help = help(text!("A model's name, hub id, folder or GGUF file", "O nome, o id no hub, a pasta ou o ficheiro GGUF de um modelo")))]
        name: String,
    },
}

pub fn run(args: Args, context: &Context) -> Result<ExitCode, Fault> {
    if let Some(Action::Pull { name }) = args.action {
        return pull(&name, args.json, context);
    }
    let (entries, automatic) = (models(&context.desktop().machine()), embedded("auto")?);
    if args.json {
        output::print_json(&entries.iter().map(|entry| entry_json(entry, &automatic)).collect());
    } else {
        entries.iter().for_each(|entry| describe(entry, context));
        automatic.reason().inspect(|reason| context.say(reason));
    }
    Ok(ExitCode::SUCCESS)
}

fn pull(name: &str, json: bool, context: &Context) -> Result<ExitCode, Fault> {
    let model = match embedded(name) {
        Ok(model) => model,
        Err(fault) => return Ok(context.misuse(&fault.0)),
    };
    let meter = Meter::new(context.lang);
    // Ctrl-C may simply end the process: a download resumes, and prepared files appear only whole.
    let pulled = crate::session::pull(model, &|progress| meter.show(&progress), &Stop::new());
    meter.clear();
    let name = pulled?;
    if json {
        output::print_json(&json!({ "name": name, "status": "ready" }));
    } else {
        context.say(&text!("{name} is ready.", "O {name} está pronto."));
    }
    Ok(ExitCode::SUCCESS)
}

fn is_ready(entry: &Entry) -> bool {
    embedded(entry.name).is_ok_and(|model| model.is_ready())
}

fn entry_json(entry: &Entry, automatic: &Embedded) -> Value {
    json!({
        "name": entry.name,
        "status": if is_ready(entry) { "ready" } else { "absent" },
        "automatic": automatic.name() == entry.name,
        "repository": entry.repository,
        "vision": entry.vision,
        "context_tokens": entry.context_tokens,
        "memory_bytes": entry.memory_bytes,
        "download_bytes": entry.download_bytes,
    })
}

fn describe(entry: &Entry, context: &Context) {
    let Entry { name, repository, .. } = entry;
    let [memory, size] = [entry.memory_bytes, entry.download_bytes].map(|bytes| bytes as f64 / 1e9);
    let status = match is_ready(entry) {
        true => text!("ready, needs {memory} GB of memory", "pronto, precisa de {memory} GB de memória"),
        false => text!(
            "`ploy models pull {name}` gets it ({size:.1} GB), needs {memory} GB of memory",
            "`ploy models pull {name}` obtém-no ({size:.1} GB), precisa de {memory} GB de memória"
        ),
    };
    output::print(&format!("{name:8} {repository:36} {}", status.get(context.lang)));
}
