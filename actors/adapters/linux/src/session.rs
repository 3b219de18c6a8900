//! Finds the person's graphical session for a Ploy that was started without its variables, as MCP clients do.

use std::collections::BTreeMap;
use std::ffi::{OsStr, OsString};
use std::fs;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::MetadataExt;
use std::path::Path;

type Variables = BTreeMap<String, OsString>;

const DISPLAYS: [&str; 2] = ["DISPLAY", "WAYLAND_DISPLAY"];
/// The starts of the names that describe a session. Any other variable may be a secret that was withheld.
const OF_A_SESSION: &str = "DISPLAY WAYLAND_DISPLAY XAUTHORITY XMODIFIERS AT_SPI_BUS_ADDRESS DESKTOP_SESSION DBUS_ \
    XDG_CACHE_ XDG_CONFIG_ XDG_CURRENT_ XDG_DATA_ XDG_RUNTIME_ XDG_SESSION_ XDG_STATE_ LC_ GDK_ GSK_ GTK_ QT_ \
    GSETTINGS_ GIO_USE_";
const MAX_ANCESTORS: usize = 64;

/// The session's variables that this process lacks. There are none if it has a display's, even an empty one.
pub fn missing_session_variables() -> Variables {
    let is_set = |name: &str| std::env::var_os(name).is_some();
    let home = std::env::var_os("HOME").filter(|_| !DISPLAYS.into_iter().any(is_set));
    let found = home.and_then(|home| find(Path::new("/proc"), std::process::id(), &home));
    found.into_iter().flatten().filter(|(name, _)| !is_set(name)).collect()
}

/// The session of the nearest ancestor that has one. An Electron app writes over its environment, so failing that,
/// it is the one that most of this person's programs are in.
fn find(proc: &Path, pid: u32, home: &OsStr) -> Option<Variables> {
    let folder = |pid: u32| proc.join(pid.to_string());
    let parent = |pid: &u32| {
        let status = fs::read(folder(*pid).join("stat")).ok()?;
        String::from_utf8_lossy(&status).rsplit_once(')')?.1.split_whitespace().nth(1)?.parse().ok()
    };
    let mut ancestors = std::iter::successors(parent(&pid), parent).take(MAX_ANCESTORS);
    ancestors.find_map(|pid| session_of(&folder(pid), home)).or_else(|| {
        let all: Vec<_> =
            fs::read_dir(proc).ok()?.flatten().filter_map(|it| session_of(&it.path(), home)).collect();
        let is_usual = |one: &&Variables| {
            2 * all.iter().filter(|other| other.get("DISPLAY") == one.get("DISPLAY")).count() > all.len()
        };
        // A sandbox gives its app paths that mean nothing outside, so the commonest whole set is taken.
        all.iter().filter(is_usual).max_by_key(|one| all.iter().filter(|other| other == one).count()).cloned()
    })
}

/// Only a process of the same user, with the same home, is this person's.
fn session_of(process: &Path, home: &OsStr) -> Option<Variables> {
    fs::metadata(process).ok().filter(|it| it.uid() == rustix::process::geteuid().as_raw())?;
    let bytes = fs::read(process.join("environ")).ok()?;
    let pairs = bytes.split(|&byte| byte == 0).filter_map(|pair| {
        let (name, value) = pair.split_at(pair.iter().position(|&byte| byte == b'=')?);
        Some((str::from_utf8(name).ok()?, OsStr::from_bytes(&value[1..])))
    });
    pairs.clone().find(|pair| *pair == ("HOME", home))?;
    pairs.clone().find(|(name, value)| DISPLAYS.contains(name) && !value.is_empty())?;
    let is_wanted = |name: &str| {
        matches!(name, "LANG" | "LANGUAGE")
            || OF_A_SESSION.split_whitespace().any(|start| name.starts_with(start))
    };
    Some(pairs.filter(|(name, _)| is_wanted(name)).map(|(name, value)| (name.into(), value.into())).collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The session found for process 1. Each of the first three is the child of the next.
    fn found(environments: &[&str]) -> String {
        let proc = tempfile::tempdir().unwrap();
        for (pid, variables) in (1..).zip(environments) {
            let folder = proc.path().join(pid.to_string());
            fs::create_dir(&folder).unwrap();
            let parent = if pid < 3 { pid + 1 } else { 0 };
            fs::write(folder.join("stat"), format!("{pid} (a) b) S {parent} 7")).unwrap();
            fs::write(folder.join("environ"), variables.replace(' ', "\0")).unwrap();
        }
        let variables = find(proc.path(), 1, "/h".as_ref()).unwrap_or_default();
        variables.iter().map(|(name, value)| format!("{name}={} ", value.display())).collect()
    }

    #[test]
    fn the_clients_session_is_taken_or_else_the_usual_one_and_never_a_secret() {
        let [own, one, two] = ["HOME=/h", "HOME=/h DISPLAY=:1", "HOME=/h DISPLAY=:2"];
        let client = "HOME=/h API_KEY=k LANGSMITH_KEY=k DISPLAY=:0 XAUTHORITY=/x";
        assert_eq!(found(&[own, "overwritten", client, one, one]), "DISPLAY=:0 XAUTHORITY=/x ");
        assert_eq!(found(&[own, "overwritten", own, one, two, one]), "DISPLAY=:1 ");
        assert_eq!(found(&[own, own, own, one, two]), "");
        assert_eq!(found(&[own, "HOME=/other DISPLAY=:0", "HOME=/h DISPLAY="]), "");
    }
}
