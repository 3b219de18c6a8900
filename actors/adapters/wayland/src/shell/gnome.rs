//! GNOME Shell, once the person has added Ploy's extension to it.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::Arc;

use ploy_runtime::fault;
use ploy_runtime::text::Fault;
use serde_json::json;
use zbus::OwnedVariant;

use super::scripted::{INTERFACE, Script};
use crate::bus::{Bus, failed};
use crate::switching::setting;

const SHELL: &str = "org.gnome.Shell";
const UUID: &str = "windows@ploy.app";
const SCHEMA: &str = "org.gnome.shell";
const ENABLED: &str = "enabled-extensions";
const FIRST_WITH_MODULES: u32 = 45;

pub struct Extension(Arc<Bus>);

impl Extension {
    pub fn find(bus: &Arc<Bus>) -> Option<Self> {
        bus.has(SHELL).then(|| Self(bus.clone())).filter(Script::works)
    }
}

impl Script for Extension {
    fn ask(&self, verb: &'static str, id: String) -> Result<String, Fault> {
        self.0.call([SHELL, "/app/ploy/Windows", INTERFACE], "Ask", (verb, id))
    }
}

/// Writes the extension for the Shell that is running, turns it on, and gives its folder. It works from the next login.
pub fn add_gnome_extension(data_folder: &Path) -> Result<PathBuf, Fault> {
    let bus = Bus::connect()?;
    if !bus.has(SHELL) {
        return Err(fault!(
            "GNOME Shell is not running, and no other desktop needs an extension.",
            "O GNOME Shell não está a correr, e nenhum outro ambiente de trabalho precisa de uma extensão."
        ));
    }
    let properties = [SHELL, "/org/gnome/Shell", "org.freedesktop.DBus.Properties"];
    let version = String::try_from(bus.call::<OwnedVariant>(properties, "Get", (SHELL, "ShellVersion"))?)
        .map_err(failed)?;
    let major: u32 = version.split('.').next().unwrap_or_default().parse().map_err(failed)?;
    let entry = match major < FIRST_WITH_MODULES {
        true => include_str!("../scripts/gnome-43.js"),
        false => include_str!("../scripts/gnome-45.js"),
    };
    let description = "Tells Ploy where windows are, and brings them forward for it.";
    let metadata = json!({ "uuid": UUID, "name": "Ploy", "description": description, "shell-version": [major.to_string()] });
    let files = [
        ("metadata.json", &*metadata.to_string()),
        ("extension.js", entry),
        ("gnome.js", include_str!("../scripts/gnome.js")),
    ];
    let folder = data_folder.join("gnome-shell/extensions").join(UUID);
    let write = || files.iter().try_for_each(|(name, text)| std::fs::write(folder.join(name), text));
    std::fs::create_dir_all(&folder).and_then(|()| write()).map_err(|error| {
        let folder = folder.display();
        fault!(
            "Ploy can't write in {folder}: {error}. Correct its permissions.",
            "O Ploy não consegue escrever em {folder}: {error}. Corrige as permissões."
        )
    })?;
    enable().map(|()| folder).ok_or_else(|| {
        fault!(
            "The extension is there, but not turned on. Log out and in again, and run `gnome-extensions enable {UUID}`.",
            "A extensão está lá, mas não ficou ligada. Termina a sessão, volta a entrar e corre `gnome-extensions enable {UUID}`."
        )
    })
}

/// The Shell's own call turns on only those that it found at login.
fn enable() -> Option<()> {
    let list = with_own(&setting(SCHEMA, ENABLED)?)?;
    let status =
        Command::new("gsettings").args(["set", SCHEMA, ENABLED, &list]).stdin(Stdio::null()).status();
    status.ok()?.success().then_some(())
}

/// A list as `gsettings` prints it, with Ploy's extension.
fn with_own(list: &str) -> Option<String> {
    let others = list.split_once('[')?.1.rsplit_once(']')?.0.split(", ");
    let own = format!("'{UUID}'");
    Some(format!(
        "[{}]",
        others.filter(|it| !it.is_empty() && *it != own).chain([&*own]).collect::<Vec<_>>().join(", ")
    ))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_other_extensions_stay_on() {
        let both = format!("['dock@a', '{UUID}']");
        assert_eq!(with_own("@as []\n"), Some(format!("['{UUID}']")));
        assert_eq!([with_own("['dock@a']\n"), with_own(&both)], [Some(both.clone()), Some(both)]);
        assert_eq!(with_own(""), None);
    }
}
