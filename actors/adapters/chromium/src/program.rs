//! Finding a Chromium-family program, and knowing whether it is confined.

use std::io::Read;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::{env, fs};

use ploy_runtime::fault;
use ploy_runtime::text::Fault;

/// Commands, and then the ids of Flatpaks.
const NAMES: [&str; 12] = [
    "chromium",
    "chromium-browser",
    "google-chrome-stable",
    "google-chrome",
    "brave-browser",
    "microsoft-edge",
    "brave",
    "org.chromium.Chromium",
    "io.github.ungoogled_software.ungoogled_chromium",
    "com.google.Chrome",
    "com.brave.Browser",
    "com.microsoft.Edge",
];
const SNAPS: &str = "snap/bin";
const FLATPAKS: &str = "flatpak/exports/bin";
const MAX_SCRIPT_BYTES: u64 = 16 << 10;

#[derive(Debug, PartialEq, Eq)]
pub struct Program {
    pub path: PathBuf,
    /// A snap or a Flatpak has a `/tmp` of its own. This is a folder that both it and Ploy can reach.
    pub shared_folder: Option<PathBuf>,
}

impl Program {
    fn at(path: PathBuf, home: &Path) -> Option<Self> {
        let mut path = Some(path).filter(|path| is_program(path))?;
        if let Some(snap) = snap_behind(&path) {
            path = Some(snap).filter(|snap| is_program(snap))?;
        }
        let link = fs::read_link(&path).unwrap_or_default();
        let shared_folder = [&path, &link].into_iter().find_map(|path| {
            let (folder, name) = (path.parent()?, path.file_name()?);
            let of_snap = folder.ends_with(SNAPS).then(|| home.join("snap").join(name).join("common"));
            of_snap.or(folder.ends_with(FLATPAKS).then(|| home.join(".var/app").join(name).join("cache")))
        });
        Some(Self { path, shared_folder })
    }
}

fn is_program(path: &Path) -> bool {
    fs::metadata(path).is_ok_and(|file| file.is_file() && file.permissions().mode() & 0o111 != 0)
}

/// Ubuntu's `chromium-browser` is a script that starts the snap, which may not be installed.
fn snap_behind(program: &Path) -> Option<PathBuf> {
    let mut script = String::new();
    fs::File::open(program).ok()?.take(MAX_SCRIPT_BYTES).read_to_string(&mut script).ok()?;
    let started = script.lines().filter_map(|line| line.strip_prefix("exec ")?.split_whitespace().next());
    started.map(PathBuf::from).find(|path| path.parent().is_some_and(|folder| folder.ends_with(SNAPS)))
}

/// The first that is not confined, or else the first.
fn best(folders: &[PathBuf], home: &Path) -> Option<Program> {
    let paths = NAMES.iter().flat_map(|name| folders.iter().map(move |folder| folder.join(name)));
    paths.filter_map(|path| Program::at(path, home)).min_by_key(|program| program.shared_folder.is_some())
}

/// The program that the person chose, or else the best one that is installed.
pub fn find(chosen: Option<&Path>) -> Result<Program, Fault> {
    let home = env::home_dir().unwrap_or_default();
    let mut folders: Vec<_> = env::split_paths(&env::var_os("PATH").unwrap_or_default()).collect();
    folders.extend([
        Path::new("/").join(SNAPS),
        home.join(".local/share").join(FLATPAKS),
        Path::new("/var/lib").join(FLATPAKS),
    ]);
    let Some(path) = chosen else {
        return best(&folders, &home).ok_or_else(|| {
            fault!(
                "No browser was found. Install Chromium. PLOY_BROWSER can name another of its family.",
                "Não foi encontrado nenhum navegador. Instala o Chromium. PLOY_BROWSER pode indicar outro da mesma família."
            )
        });
    };
    let found = match path.components().count() {
        0 | 1 => folders.iter().find_map(|folder| Program::at(folder.join(path), &home)),
        _ => Program::at(path.into(), &home),
    };
    let path = path.display();
    found.ok_or_else(|| {
        fault!(
            "The browser {path} was not found. Set PLOY_BROWSER to Chromium's program, or unset it.",
            "O navegador {path} não foi encontrado. Define PLOY_BROWSER com o programa do Chromium, ou remove a variável."
        )
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_confined_browser_is_the_last_resort_and_a_script_for_a_missing_snap_is_none() {
        let root = tempfile::tempdir().unwrap();
        let folders = ["bin", FLATPAKS].map(|folder| root.path().join(folder));
        let install = |name: &str, script: &str| {
            let path = root.path().join(name);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(&path, format!("#!/bin/sh\n{script}\n")).unwrap();
            fs::set_permissions(&path, fs::Permissions::from_mode(0o755)).unwrap();
            path
        };
        install("bin/chromium-browser", &format!("exec {}/snap/bin/chromium \"$@\"", root.path().display()));
        assert_eq!(best(&folders, "/h".as_ref()), None);
        for (name, shared_folder) in [
            ("flatpak/exports/bin/com.google.Chrome", Some("/h/.var/app/com.google.Chrome/cache")),
            ("snap/bin/chromium", Some("/h/snap/chromium/common")),
            ("bin/microsoft-edge", None),
        ] {
            let expected = Program { path: install(name, ""), shared_folder: shared_folder.map(Into::into) };
            assert_eq!(best(&folders, "/h".as_ref()), Some(expected));
        }
    }
}
