//! The checks of the system, and of what it lets Ploy do.

use ploy_ports::{Desktop, Machine, Stop};
use ploy_runtime::text;
use ploy_runtime::text::{Fault, Text};

use super::Finding;

pub fn system() -> Finding {
    let (version, architecture) = (env!("CARGO_PKG_VERSION"), std::env::consts::ARCH);
    let system = system_name().unwrap_or_else(|| std::env::consts::OS.to_owned());
    Finding::Fine(Text::verbatim(format!("Ploy {version}, {system}, {architecture}")))
}

fn system_name() -> Option<String> {
    if cfg!(target_os = "macos") {
        let printed = std::process::Command::new("/usr/bin/sw_vers").arg("-productVersion").output().ok()?;
        return Some(format!("macOS {}", String::from_utf8_lossy(&printed.stdout).trim()));
    }
    let release = std::fs::read_to_string("/etc/os-release").ok()?;
    let name =
        release.lines().find_map(|line| line.strip_prefix("PRETTY_NAME="))?.trim_matches('"').to_owned();
    let session =
        ["XDG_CURRENT_DESKTOP", "XDG_SESSION_TYPE"].into_iter().filter_map(|name| std::env::var(name).ok());
    Some([name].into_iter().chain(session.filter(|part| !part.is_empty())).collect::<Vec<_>>().join(", "))
}

/// Whatever makes Automatic step down to a lighter model is no fault.
pub fn machine(Machine { memory_bytes, power_saving, hot, memory_pressure }: Machine) -> Finding {
    let gigabytes = memory_bytes as f64 / f64::from(1 << 30);
    let states = [
        (true, text!("{gigabytes:.0} GB of memory", "{gigabytes:.0} GB de memória")),
        (power_saving, text!("saving power", "a poupar energia")),
        (hot, text!("hot", "quente")),
        (memory_pressure, text!("short of memory", "com falta de memória")),
    ];
    Finding::Fine(Text::join(states.into_iter().filter_map(|(holds, state)| holds.then_some(state)), ", "))
}

pub fn accessibility(desktop: &dyn Desktop, has_access: bool) -> Finding {
    if has_access {
        return Finding::Fine(text!("Accessibility is on", "A acessibilidade está ligada"));
    }
    let fix = if cfg!(target_os = "macos") {
        in_privacy_settings(text!("Accessibility", "Acessibilidade"))
    } else {
        text!(
            "Switch it on in the system's settings, or from the card of the first task that needs it.",
            "Liga-a nas definições do sistema, ou no cartão da primeira tarefa que precise dela."
        )
    };
    let other_copy = desktop.signed_access().and_then(|signed| signed.other_copy()).map(|path| {
        text!(
            "If it is on there, it belongs to the differently signed copy at {path}.",
            "Se lá estiver ligada, pertence à cópia com outra assinatura em {path}."
        )
    });
    let off = text!("Accessibility is off.", "A acessibilidade está desligada.");
    Finding::Warning(Text::join([off, fix].into_iter().chain(other_copy), " "))
}

pub fn pictures(desktop: &dyn Desktop) -> Finding {
    if cfg!(all(target_os = "macos", not(feature = "mac-screenshots"))) {
        Finding::Warning(text!(
            "This Ploy was built without screenshots. Install Xcode, and build it again.",
            "Este Ploy foi compilado sem capturas de ecrã. Instala o Xcode, e compila-o de novo."
        ))
    } else if desktop.can_capture() {
        Finding::Fine(text!("Allowed", "Permitidas"))
    } else if cfg!(target_os = "linux") && desktop.can_point() {
        Finding::Warning(text!(
            "This desktop has no Screenshot portal. Install xdg-desktop-portal-gnome or xdg-desktop-portal-kde.",
            "Este ambiente de trabalho não tem o portal Screenshot. Instala o xdg-desktop-portal-gnome ou o xdg-desktop-portal-kde."
        ))
    } else if cfg!(target_os = "linux") {
        Finding::Warning(ploy_ports::faults::places_unknown().0)
    } else {
        Finding::Warning(text!(
            "Screen Recording is off, so a model gets only the list of elements. {fix} Then reopen it.",
            "A gravação do ecrã está desligada, por isso o modelo só recebe a lista de elementos. {fix} Depois reabre-o.",
            fix = in_privacy_settings(text!("Screen Recording", "Gravação do ecrã"))
        ))
    }
}

#[cfg(target_os = "linux")]
pub fn add_gnome_extension() -> Result<Text, Fault> {
    let data = std::env::var_os("XDG_DATA_HOME").map(std::path::PathBuf::from).filter(|it| it.is_absolute());
    let data = data.unwrap_or_else(|| std::env::home_dir().unwrap_or_default().join(".local/share"));
    let folder = ploy_wayland::add_gnome_extension(&data)?.display().to_string();
    Ok(text!(
        "The extension is in {folder}. Log out and in again to start it. Delete that folder to remove it.",
        "A extensão está em {folder}. Termina a sessão e volta a entrar para a iniciar. Apaga essa pasta para a remover."
    ))
}

pub fn escape(desktop: &dyn Desktop) -> Finding {
    let listening = Stop::new();
    let watch = desktop.watch_escape(Box::new(|| {}), listening.clone());
    listening.cancel();
    match watch {
        Ok(()) => Finding::Fine(text!("Ploy can listen for it", "O Ploy consegue escutá-lo")),
        Err(Fault(why)) => Finding::Warning(why.then(text!(
            "Stop tasks from the panel, or with `ploy stop`.",
            "Para as tarefas no painel, ou com `ploy stop`."
        ))),
    }
}

fn in_privacy_settings(page: Text) -> Text {
    text!(
        "In System Settings › Privacy & Security › {page}, switch on the terminal that runs this command, or Ploy for \
         the app.",
        "Em Definições do Sistema › Privacidade e segurança › {page}, ativa o terminal que corre este comando, ou o Ploy \
         para a aplicação.",
        page = page
    )
}
