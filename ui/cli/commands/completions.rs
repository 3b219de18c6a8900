//! `ploy completions`.

use std::process::ExitCode;

use clap::CommandFactory;
use clap_complete::Shell;
use ploy_runtime::text;

use crate::context::help;
use crate::{Arguments, output};

#[derive(clap::Args)]
pub struct Args {
    #[arg(help = help(text!("The shell that will read the script", "A shell que vai ler o script")))]
    shell: Shell,
}

pub fn run(args: Args) -> ExitCode {
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut Arguments::command(), "ploy", &mut script);
    output::print(String::from_utf8_lossy(&script).trim_end());
    ExitCode::SUCCESS
}
