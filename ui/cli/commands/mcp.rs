//! `ploy mcp`.

use std::process::ExitCode;

use ploy_actors::home::Home;
use ploy_actors::settings::Settings;
use ploy_runtime::text;
use ploy_runtime::text::Fault;
use ploy_runtime::web::address::host_in;
use ploy_runtime::words::{clip, quote};

use super::run::{ApprovalsOption, FolderOption};
use crate::context::{Context, help};
use crate::mcp::{self, Options};

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    approvals: ApprovalsOption,
    #[command(flatten)]
    folder: FolderOption,
    #[arg(long = "site", value_name = "HOST", help = help(text!(
        "A site whose pages the agent may open as if you had named it. It may be repeated",
        "Um site cujas páginas o agente pode abrir como se o tivesses indicado. Pode repetir-se"
    )))]
    sites: Vec<String>,
}

pub fn run(args: Args, context: &Context) -> Result<ExitCode, Fault> {
    if let Some(site) = args.sites.iter().find(|site| host_in(site).is_none()) {
        let site = quote(&clip(site, 100));
        return Ok(context.misuse(&text!(
            "{site} is not a site. Write its host, as in --site example.com.",
            "{site} não é um site. Escreve o anfitrião, como em --site example.com."
        )));
    }
    // A bad file is better reported now, to whoever sets the client up, than at the first call.
    let home = Home::locate()?;
    Settings::load(home.path())?;
    let folder = match args.folder.checked(&[], &home, context) {
        Ok(folder) => folder,
        Err(code) => return Ok(code),
    };
    mcp::serve(context, Options { approvals: args.approvals.get(), sites: args.sites, folder })?;
    Ok(ExitCode::SUCCESS)
}
