//! `ploy doctor --self-test`: the ports' contracts, tried on this computer.

use std::io::{BufRead, Read};

use ploy_ports::contract::{self, Apps, Clause, Outcome};
use ploy_ports::{Desktop, PanelWords, Stop};
use ploy_runtime::ids::Platform;
use ploy_runtime::text;
use ploy_runtime::text::{Fault, Text};
use ploy_runtime::words::{fold, quote};

use super::{Check, Finding};
use crate::context::Context;

const PLATFORM: Platform = if cfg!(target_os = "macos") { Platform::MacOs } else { Platform::Linux };
const MAX_ANSWER_BYTES: u64 = 100;

/// The apps to drive, if the person agrees. No answer is a no.
pub fn ask(desktop: &dyn Desktop, context: &Context) -> Option<Apps> {
    let apps = Apps::choose(&desktop.catalogue(), PLATFORM, context.lang);
    let names =
        [&apps.editor, &apps.calculator].into_iter().flatten().map(|app| Text::verbatim(quote(&app.name)));
    context.warn(&text!(
        "The self-test takes the keyboard and the pointer for about a minute. It types in a new document, which it \
         discards, and does a sum. Ploy's browser loads test pages from this computer, and commands run in a \
         scratch folder. Esc stops it.\n\
         Apps that it opens, and leaves open: {names}\nRun it? [y/N]",
        "O autoteste usa o teclado e o ponteiro durante cerca de um minuto. Escreve num documento novo, que depois \
         descarta, e faz uma soma. O navegador do Ploy carrega páginas de teste deste computador, e correm \
         comandos numa pasta temporária. O Esc interrompe-o.\n\
         Aplicações que abre, e deixa abertas: {names}\nCorrê-lo? [s/N]",
        names = Text::join(names, ", ")
    ));
    let mut answer = String::new();
    std::io::stdin().lock().take(MAX_ANSWER_BYTES).read_line(&mut answer).ok()?;
    ["y", "yes", "s", "sim"].contains(&fold(&answer).as_str()).then_some(apps)
}

/// Reports each clause as it ends. Whether it ran to the end.
pub fn run(
    apps: &Apps,
    desktop: &dyn Desktop,
    context: &Context,
    mut report: impl FnMut(&str, Check),
) -> bool {
    let (stop, lang) = (Stop::new(), context.lang);
    let stopper = || {
        let stop = stop.clone();
        Box::new(move || stop.cancel())
    };
    let words = PanelWords {
        heading: text!("Ploy is testing itself", "O Ploy está a testar-se").get(lang).to_owned(),
        stop: text!("Stop", "Parar").get(lang).to_owned(),
        pause: None,
    };
    let on_stop = stopper();
    let panel = desktop.panel(words, Box::new(move |_| on_stop()));
    // If Esc can't be heard, the contract says so.
    desktop.watch_escape(stopper(), stop.clone()).ok();
    let mut hear = |Clause { name, promise, outcome, took }| {
        panel.iter().for_each(|panel| panel.show(promise.get(lang)));
        let and = |more: Text| Text::join([promise.clone(), more], ". ");
        let millis = took.as_millis();
        let check = match outcome {
            Outcome::Kept => Ok(Finding::Fine(promise.then(Text::verbatim(format!("({millis} ms)"))))),
            Outcome::Untried(why) => {
                Ok(Finding::Warning(and(text!("Not tried: {why}", "Não tentado: {why}", why = why))))
            }
            Outcome::Broken(Fault(why)) => {
                Err(Fault(and(text!("Failed: {why}", "Falhou: {why}", why = why))))
            }
        };
        report(name, check);
    };
    contract::desktop(desktop, apps, PLATFORM, &stop, &mut hear);
    contract::browser(context.browser(), ploy_actors::browser::run_once, &stop, &mut hear);
    if let Ok(scratch) = tempfile::tempdir() {
        contract::workspace(&context.workspace(), scratch.path(), &stop, &mut hear);
    }
    let is_whole = !stop.is_cancelled();
    stop.cancel();
    is_whole
}
