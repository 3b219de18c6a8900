//! `ploy route`.

use std::process::ExitCode;

use ploy_runtime::route::route;
use ploy_runtime::text;
use ploy_runtime::text::Fault;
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
    if args.request.trim().is_empty() {
        return Ok(context.misuse(&text!("The request is empty.", "O pedido está vazio.")));
    }
    let route = route(&args.request, &[], None);
    if args.json {
        output::print_json(
            &json!({ "mode": route.mode.name(), "reason": route.describe().get(context.lang) }),
        );
    } else {
        context.say(&text!(
            "{mode}: {why}",
            "{mode}: {why}",
            mode = route.mode.label(),
            why = route.describe()
        ));
    }
    Ok(ExitCode::SUCCESS)
}
