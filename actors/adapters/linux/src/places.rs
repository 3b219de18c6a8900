//! The folders that the XDG specifications name.

use std::env::split_paths;
use std::ffi::OsString;
use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

/// What the environment says about where things are.
pub(super) struct Places {
    pub home: Option<PathBuf>,
    /// The folders of entries, from the one that wins.
    pub applications: Vec<PathBuf>,
    pub config: Vec<PathBuf>,
    /// The names of the running desktop, such as `GNOME`.
    pub desktops: Vec<String>,
    pub personal: Option<PathBuf>,
    programs: Vec<PathBuf>,
}

impl Places {
    pub fn from_variables(variable: impl Fn(&str) -> Option<OsString>) -> Self {
        let home = variable("HOME").map(PathBuf::from).filter(|home| home.is_absolute());
        let own = |name, usual| {
            let given = variable(name).map(PathBuf::from).filter(|path| path.is_absolute());
            given.or_else(|| Some(home.as_ref()?.join(usual)))
        };
        let shared = |name, usual: &str| -> Vec<PathBuf> {
            let list = variable(name).filter(|list| !list.is_empty()).unwrap_or_else(|| usual.into());
            split_paths(&list).filter(|path| path.is_absolute()).collect()
        };
        let personal = own("XDG_DATA_HOME", ".local/share");
        let data = personal.clone().into_iter().chain(shared("XDG_DATA_DIRS", "/usr/local/share:/usr/share"));
        let config =
            own("XDG_CONFIG_HOME", ".config").into_iter().chain(shared("XDG_CONFIG_DIRS", "/etc/xdg"));
        let desktops = variable("XDG_CURRENT_DESKTOP").unwrap_or_default();
        Self {
            applications: data.map(|folder| folder.join("applications")).collect(),
            config: config.collect(),
            desktops: desktops.to_string_lossy().split_terminator(':').map(Into::into).collect(),
            programs: shared("PATH", "/usr/local/bin:/usr/bin:/bin"),
            personal,
            home,
        }
    }

    /// Where a program is, if it is there and may be run.
    pub fn find_program(&self, program: &str) -> Option<PathBuf> {
        let runs = |path: &PathBuf| {
            fs::metadata(path).is_ok_and(|file| file.is_file() && file.permissions().mode() & 0o111 != 0)
        };
        if program.contains('/') {
            return Some(PathBuf::from(program)).filter(runs);
        }
        self.programs.iter().map(|folder| folder.join(program)).find(runs)
    }

    pub fn is_system(&self, entry: &Path) -> bool {
        let added = ["/var/lib", "/opt", "/usr/local"].map(Path::new).into_iter();
        !added.chain(self.personal.as_deref()).any(|folder| entry.starts_with(folder))
    }
}
