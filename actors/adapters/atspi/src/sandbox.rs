//! Which processes are behind a connection to the bus. An app in a sandbox, such as a Flatpak, reaches it through a
//! proxy, and the bus knows only that.

use std::fs;
use std::os::unix::fs::MetadataExt;

/// Where Flatpak puts the proxy's socket, for an app that has written over its environment.
const FLATPAK_SOCKET: &str = "/run/flatpak/at-spi-bus";
/// Parts of the names of the libraries that put an app on the bus.
const BRIDGES: [&str; 3] = ["libatspi", "libgtk-4", "Gui.so"];

/// The process itself, or if it is a proxy those that use its socket, the oldest first.
pub fn processes_behind(pid: u32) -> Vec<u32> {
    if !read(pid, "comm").starts_with("xdg-dbus-proxy") {
        return vec![pid];
    }
    let sockets = listening_sockets(pid);
    let uses_it = |&app: &u32| {
        let variables = read(app, "environ");
        let address = variables.split('\0').find_map(|it| it.strip_prefix("AT_SPI_BUS_ADDRESS="));
        let socket = identity(app, address.and_then(socket_path).unwrap_or(FLATPAK_SOCKET));
        socket.is_some_and(|it| sockets.contains(&it)) && {
            let libraries = read(app, "maps");
            BRIDGES.iter().any(|bridge| libraries.contains(bridge))
        }
    };
    let all = fs::read_dir("/proc").into_iter().flatten().flatten();
    let mut found: Vec<u32> =
        all.filter_map(|it| it.file_name().to_str()?.parse().ok()).filter(uses_it).collect();
    found.sort_unstable();
    if found.is_empty() { vec![pid] } else { found }
}

/// The file that a D-Bus address names.
pub fn socket_path(address: &str) -> Option<&str> {
    address.strip_prefix("unix:path=")?.split(',').next()
}

/// A process's path as Ploy can reach it, through whatever its sandbox has mounted.
pub fn seen_from_outside(pid: u32, path: &str) -> String {
    format!("/proc/{pid}/root/{}", path.trim_start_matches('/'))
}

fn read(pid: u32, file: &str) -> String {
    String::from_utf8_lossy(&fs::read(format!("/proc/{pid}/{file}")).unwrap_or_default()).into_owned()
}

/// A file's device and number, which are the same wherever it is mounted.
fn identity(pid: u32, path: &str) -> Option<(u64, u64)> {
    fs::metadata(seen_from_outside(pid, path)).ok().map(|file| (file.dev(), file.ino()))
}

fn listening_sockets(pid: u32) -> Vec<(u64, u64)> {
    let descriptors = fs::read_dir(format!("/proc/{pid}/fd")).into_iter().flatten().flatten();
    let open: Vec<_> = descriptors.filter_map(|it| fs::read_link(it.path()).ok()).collect();
    let named = |line: &str| {
        let mut fields = line.split_whitespace().skip(6);
        let number = fields.next()?;
        open.contains(&format!("socket:[{number}]").into()).then(|| identity(pid, fields.next()?))?
    };
    read(pid, "net/unix").lines().filter_map(named).collect()
}
