//! `ploy apps`.

use std::process::ExitCode;

use ploy_actors::home::Home;
use ploy_actors::settings::Settings;
use ploy_runtime::apps::{Alternative, App, Resolution};
use ploy_runtime::text;
use ploy_runtime::text::Fault;
use ploy_runtime::words::{clip, quote};
use serde_json::{Value, json};

use crate::context::{Context, help};
use crate::output;

const MAX_SHOWN_NAME_CHARS: usize = 80;

#[derive(clap::Args)]
pub struct Args {
    #[arg(help = help(text!(
        "An app's name, in any language. Nothing is opened",
        "O nome de uma aplicação, em qualquer língua. Nada é aberto"
    )))]
    name: Vec<String>,
    #[arg(long, help = help(text!("Print JSON", "Escreve JSON")))]
    json: bool,
}

pub fn run(args: Args, context: &Context) -> Result<ExitCode, Fault> {
    if args.name.is_empty() {
        list(&context.catalogue().list(context.lang), args.json, context);
        return Ok(ExitCode::SUCCESS);
    }
    let name = args.name.join(" ");
    if name.trim().is_empty() {
        return Ok(context.misuse(&text!(
            "The name is empty. Give an app's name, or none to list them all.",
            "O nome está vazio. Indica o nome de uma aplicação, ou nenhum para as listar todas."
        )));
    }
    let settings = Settings::load(Home::locate()?.path())?;
    let resolution = context.catalogue().resolve(&name, context.lang, settings.remembered(&name));
    if args.json {
        output::print_json(&resolution_json(&resolution, context));
    } else {
        explain(&name, &resolution, context);
    }
    Ok(ExitCode::SUCCESS)
}

fn app_json(app: &App) -> Value {
    json!({ "id": app.id, "name": app.name })
}

fn resolution_json(resolution: &Resolution, context: &Context) -> Value {
    let offer = |Alternative { app, reason }: &Alternative| json!({ "id": app.id, "name": app.name, "reason": reason.get(context.lang) });
    match resolution {
        Resolution::Found(app) => json!({ "match": app_json(app), "alternatives": [] }),
        Resolution::Several(offers) | Resolution::Missing(offers) => {
            json!({ "match": null, "alternatives": offers.iter().map(offer).collect::<Value>() })
        }
    }
}

fn list(apps: &[App], json: bool, context: &Context) {
    if json {
        return output::print_json(&apps.iter().map(app_json).collect());
    }
    if apps.is_empty() {
        return context.say(&text!("No app is installed.", "Não há nenhuma aplicação instalada."));
    }
    let width = apps.iter().map(|app| app.name.chars().count()).max().unwrap_or(0).min(MAX_SHOWN_NAME_CHARS);
    for app in apps {
        output::print(&format!("{:width$}  {}", app.name, app.id));
    }
}

fn explain(name: &str, resolution: &Resolution, context: &Context) {
    let name = quote(&clip(name.trim(), MAX_SHOWN_NAME_CHARS));
    let (heading, offers) = match resolution {
        Resolution::Found(App { id, name: app, .. }) => {
            (text!("{name} would open {app} ({id}).", "{name} abriria {app} ({id})."), &[][..])
        }
        Resolution::Missing(offers) if offers.is_empty() => (
            text!(
                "{name} is not installed, and nothing like it is. `ploy apps` lists what is.",
                "A aplicação {name} não está instalada, nem nenhuma parecida. `ploy apps` lista as que estão."
            ),
            &[][..],
        ),
        Resolution::Missing(offers) => (
            text!(
                "{name} is not installed. Ploy would ask whether to use:",
                "A aplicação {name} não está instalada. O Ploy perguntaria se queres usar:"
            ),
            &offers[..],
        ),
        Resolution::Several(offers) => (
            text!(
                "Several apps go by {name}. Ploy would ask you to choose:",
                "Há várias aplicações com o nome {name}. O Ploy pediria que escolhesses:"
            ),
            &offers[..],
        ),
    };
    context.say(&heading);
    for Alternative { app, reason } in offers {
        output::print(&format!("  {} ({}): {}", app.name, app.id, reason.get(context.lang)));
    }
}
