//! `ploy doctor`.

mod computer;
mod self_test;

use std::path::Path;
use std::process::ExitCode;

use ploy_actors::browser::try_search;
use ploy_actors::home::Home;
use ploy_actors::settings::{Settings, SettingsFile};
use ploy_journal::{Journal, RunState};
use ploy_ports::{LanguageModel, Stop};
use ploy_runtime::text::{Fault, Text};
use ploy_runtime::{fault, text};
use serde_json::json;

use crate::context::{Context, help};
use crate::{output, session};

/// Less than this may not last a long task with screenshots.
const LITTLE_SPACE: u64 = 200_000_000;

#[derive(clap::Args)]
pub struct Args {
    #[arg(long, help = help(text!(
        "Also run one real search, which leaves this computer",
        "Faz também uma pesquisa a sério, que sai deste computador"
    )))]
    web: bool,
    #[arg(long, help = help(text!(
        "Also try Ploy on a text editor, a calculator and test pages, after asking, for a bug report",
        "Experimenta também o Ploy num editor de texto, numa calculadora e em páginas de teste, depois de perguntar, para um relatório de erro"
    )))]
    self_test: bool,
    #[cfg(target_os = "linux")]
    #[arg(long, exclusive = true, help = help(text!(
        "Only add Ploy's extension to GNOME, which lets it aim the pointer and take pictures under Wayland",
        "Só acrescenta ao GNOME a extensão do Ploy, que o deixa apontar e capturar imagens no Wayland"
    )))]
    gnome_extension: bool,
    #[arg(long, help = help(text!("Print JSON", "Escreve JSON")))]
    json: bool,
}

/// What a check found, short of a fault.
enum Finding {
    Fine(Text),
    /// Ploy works, but there is something to see to.
    Warning(Text),
}

type Check = Result<Finding, Fault>;

pub fn run(args: Args, context: &Context) -> Result<ExitCode, Fault> {
    #[cfg(target_os = "linux")]
    if args.gnome_extension {
        context.say(&computer::add_gnome_extension()?);
        return Ok(ExitCode::SUCCESS);
    }
    let desktop = context.desktop();
    let consent = args.self_test.then(|| self_test::ask(&*desktop, context));
    if matches!(consent, Some(None)) {
        return Err(fault!("The self-test was not run.", "O autoteste não foi corrido."));
    }
    // A report is for pasting in public, and the home folder names its owner.
    let private = std::env::home_dir().filter(|home| args.self_test && home.parent().is_some());
    let private = private.map(|home| home.display().to_string());
    let mut checks = Vec::new();
    let mut report = |part: &str, title: Text, check: Check| {
        let (status, mark, message) = match check {
            Ok(Finding::Fine(message)) => ("ok", '✓', message),
            Ok(Finding::Warning(message)) => ("warning", '!', message),
            Err(Fault(message)) => ("fault", '✗', message),
        };
        let (title, message) = (title.get(context.lang), message.get(context.lang));
        let message = private.as_ref().map_or(message.to_owned(), |home| message.replace(home, "~"));
        if !args.json {
            output::print(&format!("{mark} {title:19}{message}"));
        }
        checks.push(json!({ "part": part, "status": status, "message": message }));
    };

    report("system", text!("System", "Sistema"), Ok(computer::system()));
    report("machine", text!("Computer", "Computador"), Ok(computer::machine(desktop.machine())));
    let home = Home::locate();
    report("folder", text!("Folder", "Pasta"), home.clone().and_then(|home| folder(home.path())));
    let mut settings = Settings::default();
    if let Ok(home) = &home {
        let file = SettingsFile::read(home.path());
        settings = file.as_ref().map_or(settings, SettingsFile::settings);
        report(
            "settings",
            text!("Settings", "Definições"),
            file.map(|file| settings_file(&file, home.path())),
        );
        report("journal", text!("Journal", "Diário"), journal(home.path()));
    }
    let access = desktop.has_access();
    let accessibility = access.clone().map(|has_access| computer::accessibility(&*desktop, has_access));
    report("desktop", text!("Desktop", "Área de trabalho"), accessibility);
    if access.is_ok() {
        report("screenshots", text!("Screenshots", "Capturas de ecrã"), Ok(computer::pictures(&*desktop)));
    }
    if access == Ok(true) {
        report("escape", text!("Esc twice", "Esc duas vezes"), Ok(computer::escape(&*desktop)));
    }
    report("apps", text!("Apps", "Aplicações"), Ok(apps(context)));
    report("sandbox", text!("Sandbox", "Isolamento"), Ok(sandbox(context)));
    report("model", text!("Model", "Modelo"), model(&settings));
    let found = context.browser_engine();
    let has_browser = found.is_ok();
    let browser = found.map(|engine| Finding::Fine(Text::verbatim(engine)));
    report("browser", text!("Browser", "Navegador"), browser);
    if args.web && has_browser {
        let results = try_search(context.browser(), &settings.rules());
        report("search", text!("Search", "Pesquisa"), results.map(search));
    }
    let is_whole = consent.flatten().is_none_or(|apps| {
        self_test::run(&apps, &*desktop, context, |name, check| report(name, Text::verbatim(name), check))
    });

    let is_sound = is_whole && checks.iter().all(|check| check["status"] != "fault");
    if args.json {
        output::print_json(&json!({ "ok": is_sound, "checks": checks }));
    } else if args.self_test {
        context.warn(&text!(
            "To report a fault, paste the lines above. Read them first: a failure may name one of your windows.",
            "Para comunicar um erro, cola as linhas acima. Lê-as primeiro: uma falha pode nomear uma das tuas janelas."
        ));
    }
    Ok(if is_sound { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

fn folder(home: &Path) -> Check {
    let shown = home.display();
    let unusable = |error| {
        fault!(
            "Ploy can't write in {shown}: {error}. Correct its permissions, or set PLOY_HOME to another folder.",
            "O Ploy não consegue escrever em {shown}: {error}. Corrige as permissões, ou aponta PLOY_HOME para outra pasta."
        )
    };
    rustix::fs::access(home, rustix::fs::Access::WRITE_OK).map_err(unusable)?;
    let disk = rustix::fs::statvfs(home).map_err(unusable)?;
    let free = disk.f_bavail.saturating_mul(disk.f_frsize);
    let (megabytes, gigabytes) = (free / 1_000_000, free as f64 / 1e9);
    Ok(if free < LITTLE_SPACE {
        Finding::Warning(text!(
            "{shown} has only {megabytes} MB free. Free some space: a task stops when it can't be recorded.",
            "{shown} só tem {megabytes} MB livres. Liberta espaço: uma tarefa para quando não pode ser registada."
        ))
    } else {
        Finding::Fine(text!("{shown}, {gigabytes:.0} GB free", "{shown}, {gigabytes:.0} GB livres"))
    })
}

fn settings_file(file: &SettingsFile, home: &Path) -> Finding {
    let path = SettingsFile::path(home);
    if !file.unknown.is_empty() {
        Finding::Warning(Text::join(file.unknown.iter().map(|key| key.notice()), " "))
    } else if path.exists() {
        Finding::Fine(Text::verbatim(path.display().to_string()))
    } else {
        Finding::Fine(text!("The defaults", "As predefinidas"))
    }
}

fn journal(home: &Path) -> Check {
    let locked = Journal::new(home).lock()?;
    let verification = locked.verify()?;
    if let Some((_, Fault(first))) = verification.damage.into_iter().next() {
        let rest = text!(
            "`ploy journal verify` lists all the damage.",
            "`ploy journal verify` mostra todos os danos."
        );
        return Err(Fault(first.then(rest)));
    }
    let tasks = verification.tasks;
    let interrupted =
        locked.list()?.iter().filter(|task| task.state == RunState::Interrupted && !task.imported).count();
    Ok(Finding::Fine(text!(
        "No damage. Tasks: {tasks}, of which interrupted: {interrupted}",
        "Sem danos. Tarefas: {tasks}, das quais interrompidas: {interrupted}"
    )))
}

fn apps(context: &Context) -> Finding {
    match context.catalogue().list(context.lang).len() {
        0 => Finding::Warning(text!(
            "None was found, so Ploy can open none. On Linux, check XDG_DATA_DIRS.",
            "Não foi encontrada nenhuma, por isso o Ploy não as pode abrir. Em Linux, verifica XDG_DATA_DIRS."
        )),
        count => Finding::Fine(text!("Installed: {count}", "Instaladas: {count}")),
    }
}

fn sandbox(context: &Context) -> Finding {
    match context.workspace().unconfined() {
        Some(why) => Finding::Warning(
            text!("There is none, so every command asks.", "Não há, por isso cada comando pergunta.")
                .then(why),
        ),
        None => Finding::Fine(text!("Commands run in one", "Os comandos correm isolados")),
    }
}

/// Loads the model or asks its server, as a task would, but downloads nothing.
fn model(settings: &Settings) -> Check {
    let embedded = session::embedded(&settings.model).ok();
    if let Some(new) = embedded.as_ref().filter(|model| model.is_ready() && model.awaits_examination()) {
        let name = new.name();
        return Ok(Finding::Warning(text!(
            "{name} has not been examined on this computer. The first task does that, or run `ploy models check`.",
            "O {name} ainda não foi examinado neste computador. A primeira tarefa trata disso, ou corre `ploy models check`."
        )));
    }
    if let Some(absent) = embedded.filter(|model| !model.is_ready()) {
        let (name, choice) = (absent.name(), &settings.model);
        return Ok(Finding::Warning(text!(
            "{name} is not on this computer yet. The first task gets it, or run `ploy models pull {choice}`.",
            "O {name} ainda não está neste computador. A primeira tarefa obtém-no, ou corre `ploy models pull {choice}`."
        )));
    }
    let info = session::model(&settings.model, settings.model_name.clone(), false)?
        .prepare(&|_| {}, &Stop::new())?;
    let name = info.name;
    let ready = text!("{name} is ready.", "O {name} está pronto.");
    Ok(Finding::Fine(Text::join([ready].into_iter().chain(info.notice), " ")))
}

fn search(results: usize) -> Finding {
    match results {
        0 => Finding::Warning(text!(
            "A search for a common phrase found nothing. Check the search_url setting.",
            "Uma pesquisa por uma frase comum não encontrou nada. Verifica a definição search_url."
        )),
        _ => Finding::Fine(text!("Results: {results}", "Resultados: {results}")),
    }
}
