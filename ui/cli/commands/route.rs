//! `ploy route`.

use std::process::ExitCode;

use ploy_runtime::route::route;
use ploy_runtime::text;
use ploy_runtime::text::Fault;
use ploy_runtime::words::fold;
use serde_json::json;

use crate::context::{Context, help};
use crate::output;

#[derive(clap::Args)]
pub struct Args {
    #[arg(help = help(text!("What you would ask Ploy", "O que pedirias ao Ploy")))]
    request: String,
    #[arg(long, help = help(text!("Print JSON", "Escreve JSON")))]
    json: bool,
}

pub fn run(args: Args, context: &Context) -> Result<ExitCode, Fault> {
    if fold(&args.request).is_empty() {
        return Ok(context.misuse(&text!(
            "The request is empty. Write it in quotes: ploy route \"open the calculator\"",
            "O pedido está vazio. Escreve-o entre aspas: ploy route \"abre a calculadora\""
        )));
    }
    let named_apps = context.catalogue().named_in(&args.request, context.lang);
    let route = route(&args.request, &named_apps, None, false);
    if args.json {
        output::print_json(
            &json!({ "mode": route.mode.name(), "reason": route.describe().get(context.lang) }),
        );
    } else {
        context.say(&route.describe());
    }
    Ok(ExitCode::SUCCESS)
}
