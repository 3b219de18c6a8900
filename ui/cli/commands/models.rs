//! `ploy models`.

use std::process::ExitCode;

use ploy_actors::home::Home;
use ploy_actors::settings::Settings;
use ploy_candle::{Embedded, Entry, models};
use ploy_ports::{Grade, LanguageModel, Progress, Stop};
use ploy_runtime::text;
use ploy_runtime::text::Fault;
use serde_json::{Value, json};

use crate::context::{Context, help};
use crate::output;
use crate::progress::Meter;
use crate::session::{self, embedded};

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
    #[command(about = help(text!(
        "Examine a model in a dozen situations, and time it",
        "Examina um modelo numa dúzia de situações, e mede-lhe o tempo"
    )))]
    Check {
        #[arg(help = help(text!(
            "Anything that --model takes, a server's address too. By default, the model in the settings",
            "Tudo o que --model aceita, incluindo o endereço de um servidor. Por omissão, o modelo das definições"
        )))]
        name: Option<String>,
        #[arg(long, value_name = "NAME", help = help(text!("Which of a server's models", "Qual dos modelos de um servidor")))]
        model_name: Option<String>,
    },
    #[command(about = help(text!(
        "Delete what Ploy downloaded and prepared for a model",
        "Apaga o que o Ploy transferiu e preparou para um modelo"
    )))]
    Remove {
        #[arg(help = help(text!("A model's name, hub id, folder or GGUF file", "O nome, o id no hub, a pasta ou o ficheiro GGUF de um modelo")))]
        name: String,
    },
}

pub fn run(args: Args, context: &Context) -> Result<ExitCode, Fault> {
    match args.action {
        Some(Action::Pull { name }) => return pull(&name, args.json, context),
        Some(Action::Check { name, model_name }) => return check(name, model_name, args.json, context),
        Some(Action::Remove { name }) => return remove(&name, args.json, context),
        None => {}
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
    let pulled = session::pull(model, &|progress| meter.show(&progress), &Stop::new());
    meter.clear();
    let name = pulled?;
    if json {
        output::print_json(&json!({ "name": name, "status": "ready" }));
    } else {
        context.say(&text!("{name} is ready.", "O {name} está pronto."));
    }
    Ok(ExitCode::SUCCESS)
}

fn check(
    name: Option<String>,
    served_name: Option<String>,
    json: bool,
    context: &Context,
) -> Result<ExitCode, Fault> {
    let (choice, served_name) = match name {
        Some(name) => (name, served_name),
        None => {
            let settings = Settings::load(Home::locate()?.path())?;
            (settings.model, served_name.or(settings.model_name))
        }
    };
    let (meter, stop) = (Meter::new(context.lang), Stop::new());
    let progress = |progress: Progress| meter.show(&progress);
    let examined = match session::is_server(&choice) {
        true => examine_server(&choice, served_name, &progress, &stop),
        false => match embedded(&choice) {
            Ok(model) => model.examine(&progress, &stop).map(|grade| (model.name(), grade)),
            Err(fault) => return Ok(context.misuse(&fault.0)),
        },
    };
    meter.clear();
    let (name, grade) = examined?;
    if json {
        let mut report = grade.to_json();
        report["name"] = name.into();
        output::print_json(&report);
    } else {
        context.say(&grade.describe(&name));
    }
    Ok(if grade.passes() { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

fn examine_server(
    address: &str,
    served_name: Option<String>,
    progress: &(dyn Fn(Progress) + Sync),
    stop: &Stop,
) -> Result<(String, Grade), Fault> {
    let mut model = session::model(address, served_name, false)?;
    let name = model.prepare(progress, stop)?.name;
    Ok((name, ploy_agent::examine_served(&mut *model, progress, stop)?))
}

fn remove(name: &str, json: bool, context: &Context) -> Result<ExitCode, Fault> {
    let model = match embedded(name) {
        Ok(model) if model.reason().is_none() => model,
        Ok(_) => {
            return Ok(context.misuse(&text!(
                "Name the model to remove. `ploy models` lists them.",
                "Indica o modelo a remover. `ploy models` mostra-os."
            )));
        }
        Err(fault) => return Ok(context.misuse(&fault.0)),
    };
    let meter = Meter::new(context.lang);
    let freed = model.remove(&|progress| meter.show(&progress), &Stop::new());
    meter.clear();
    let (name, freed) = (model.name(), freed?);
    let gigabytes = freed as f64 / 1e9;
    if json {
        output::print_json(&json!({ "name": name, "status": "absent", "freed_bytes": freed }));
    } else if freed == 0 {
        context.say(&text!(
            "Ploy had nothing of {name} to remove.",
            "O Ploy não tinha nada do {name} para remover."
        ));
    } else {
        context.say(&text!(
            "{name} was removed, which freed {gigabytes:.1} GB.",
            "O {name} foi removido, o que libertou {gigabytes:.1} GB."
        ));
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
