//! The system's permissions, which it gives to one signed app, or to the terminal that a program runs in.

use std::path::Path;
use std::time::Duration;

use ploy_runtime::fault;
use ploy_runtime::text::Fault;

use crate::system::{AxError, Identity, System, Workspace};

/// The first with `SCScreenshotManager` and cooperative activation.
const OLDEST_MACOS: u32 = 14;
const PRIVACY_PAGES: &str = "x-apple.systempreferences:com.apple.preference.security?Privacy_";
const TOOL_LIMIT: Duration = Duration::from_secs(5);
/// Each copy's signature takes a run of `codesign` to read.
const MAX_COPIES: usize = 8;
/// Waits in the background, a minute at most, for process $1 to end, and then opens bundle $2.
const REOPEN: &str =
    r#"(for _ in $(seq 300); do kill -0 "$1" || exec /usr/bin/open "$2"; sleep 0.2; done) >/dev/null 2>&1 &"#;

pub fn check_version(system: &impl Workspace) -> Result<(), Fault> {
    let (major, minor) = system.version();
    if major >= OLDEST_MACOS {
        return Ok(());
    }
    Err(fault!(
        "Ploy needs macOS {OLDEST_MACOS} or later to use apps, and this is macOS {major}.{minor}. Update it in System \
         Settings › General › Software Update.",
        "O Ploy precisa do macOS {OLDEST_MACOS} ou posterior para usar aplicações, e este é o macOS {major}.{minor}. \
         Atualiza-o em Definições do Sistema › Geral › Atualização de software."
    ))
}

/// What the system says can be stale, so a real read of the Dock, which always runs, has the last word.
pub fn has_access(system: &impl System) -> bool {
    let dock =
        system.processes().into_iter().find(|process| process.bundle_id.as_deref() == Some("com.apple.dock"));
    match dock.map(|dock| system.count(&system.application(dock.pid)?, "AXChildren")) {
        Some(Ok(_)) => true,
        Some(Err(AxError::API_DISABLED)) => false,
        _ => system.is_trusted(),
    }
}

pub fn request_access(system: &impl System) -> Result<(), Fault> {
    system.ask_for_trust();
    open_page(system, "Accessibility")
}

pub fn request_capture(system: &impl System) -> Result<(), Fault> {
    system.ask_to_capture();
    open_page(system, "ScreenCapture")
}

fn open_page(system: &impl Workspace, page: &str) -> Result<(), Fault> {
    system.open_url(&format!("{PRIVACY_PAGES}{page}")).then_some(()).ok_or_else(|| {
        fault!(
            "System Settings didn't open. Open it from the Apple menu, and go to Privacy & Security.",
            "As Definições do Sistema não abriram. Abre-as no menu Apple, e vai a Privacidade e segurança."
        )
    })
}

/// Ploy's bundle and its id, if the permissions are Ploy's own and not those of an app that started it.
pub fn own_bundle(ploy: &Identity) -> Option<(&Path, &str)> {
    let id = ploy.bundle_id.as_deref().filter(|id| !id.trim().is_empty())?;
    let is_hosted = ploy.launched_in.as_deref().is_some_and(|host| host != id);
    ploy.bundle.as_deref().filter(|_| !is_hosted).map(|bundle| (bundle, id))
}

/// A copy with the same id that the system would not take for this one.
pub fn other_copy(system: &impl Workspace) -> Option<String> {
    let ploy = system.identity();
    let (bundle, id) = own_bundle(&ploy)?;
    let own = requirement(system, bundle);
    let mut others = system.copies_of(id).into_iter().filter(|copy| copy != bundle).take(MAX_COPIES);
    others.find(|copy| requirement(system, copy) != own).map(|copy| copy.display().to_string())
}

/// What a grant is tied to: a certificate, or for an ad-hoc signature a hash of the very build.
fn requirement(system: &impl Workspace, bundle: &Path) -> Option<String> {
    let printed =
        system.run("/usr/bin/codesign", &["--display", "-r-", bundle.to_str()?], TOOL_LIMIT).ok()?;
    // One that follows from the signature, without being written in it, is printed as a comment.
    printed
        .lines()
        .find_map(|line| line.trim_start_matches("# ").strip_prefix("designated => "))
        .map(str::to_owned)
}

pub fn reset(system: &impl Workspace) -> Result<(), Fault> {
    let ploy = system.identity();
    // With no id, tccutil would clear the permission of every app.
    let (_, id) = own_bundle(&ploy).ok_or_else(not_an_app)?;
    system.run("/usr/bin/tccutil", &["reset", "Accessibility", id], TOOL_LIMIT).map(drop).map_err(|why| {
        fault!(
            "The permission wasn't reset ({why}). In System Settings › Privacy & Security › Accessibility, select \
             Ploy, remove it with −, and add this copy with +.",
            "A autorização não foi reposta ({why}). Em Definições do Sistema › Privacidade e segurança › \
             Acessibilidade, seleciona o Ploy, remove-o com −, e adiciona esta cópia com +."
        )
    })
}

pub fn reopen(system: &impl Workspace) -> Result<(), Fault> {
    let ploy = system.identity();
    let bundle = own_bundle(&ploy).and_then(|(bundle, _)| bundle.to_str()).ok_or_else(not_an_app)?;
    system.run("/bin/sh", &["-c", REOPEN, "sh", &ploy.pid.to_string(), bundle], TOOL_LIMIT).map(drop).map_err(
        |why| {
            fault!(
                "Ploy can't reopen itself ({why}). Quit it, and open it again.",
                "O Ploy não consegue reabrir-se ({why}). Sai dele, e abre-o de novo."
            )
        },
    )
}

fn not_an_app() -> Fault {
    fault!(
        "Ploy was started from another app, such as a terminal, and has that app's permissions. Change those, and \
         reopen that app.",
        "O Ploy foi iniciado a partir de outra aplicação, como um terminal, e tem as permissões dela. Altera essas, e \
         reabre essa aplicação."
    )
}
