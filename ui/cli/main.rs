//! The `ploy` command.

mod app;
mod commands;
mod context;
mod mcp;
mod notification;
mod output;
mod progress;
mod servers;
mod session;
mod terminal;

use std::process::ExitCode;

use clap::Parser;
use ploy_runtime::text;
use tracing_subscriber::filter::Targets;
use tracing_subscriber::prelude::*;

use crate::commands::Command;
use crate::context::{Context, help};

#[derive(Parser)]
#[command(name = "ploy", version, about = help(text!(
    "A local assistant that operates your apps and researches the web",
    "Um assistente local que usa as tuas aplicações e pesquisa na web"
)))]
#[command(args_conflicts_with_subcommands = true)]
struct Arguments {
    #[arg(long, help = help(text!(
        "Open the app on a new request, about the app in front",
        "Abre a aplicação num novo pedido, sobre a aplicação que está à frente"
    )))]
    ask: bool,
    #[command(subcommand)]
    command: Option<Command>,
}

fn main() -> ExitCode {
    #[cfg(target_os = "macos")]
    ploy_macos::enter_bundle();
    start_logging();
    let arguments = Arguments::parse();
    // With no screen AppKit can't start, and whatever needs one says so.
    #[cfg(target_os = "macos")]
    if let Some(presence) = presence(arguments.command.as_ref()).filter(|_| ploy_macos::has_screen_session())
    {
        return ploy_webkit::with_event_loop(presence, || run(arguments));
    }
    run(arguments)
}

/// How a command shows on a Mac, if it needs the main thread for windows, web views or the keyboard.
#[cfg(target_os = "macos")]
fn presence(command: Option<&Command>) -> Option<ploy_webkit::Presence> {
    use Command::{Doctor, Mcp, Rerun, Resume, Run, Undo};
    match command {
        None => Some(ploy_webkit::Presence::App),
        Some(Run(_) | Resume(_) | Rerun(_) | Undo(_) | Mcp(_) | Doctor(_)) => {
            Some(ploy_webkit::Presence::Command)
        }
        Some(_) => None,
    }
}

fn run(Arguments { ask, command }: Arguments) -> ExitCode {
    let context = Context::new();
    command.map_or_else(|| app::open(ask), |command| command.run(&context)).unwrap_or_else(|fault| {
        context.warn(&fault.0);
        ExitCode::FAILURE
    })
}

/// Logs go to standard error when `PLOY_LOG` holds a filter such as `debug` or `ploy_atspi=trace`.
fn start_logging() {
    let filter: Targets = std::env::var("PLOY_LOG").ok().and_then(|it| it.parse().ok()).unwrap_or_default();
    let lines = tracing_subscriber::fmt::layer().with_writer(std::io::stderr);
    tracing_subscriber::registry().with(lines).with(filter).init();
}
