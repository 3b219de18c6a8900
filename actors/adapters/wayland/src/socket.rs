//! Telling whether this is a Wayland session, and finding its sockets.

use std::os::unix::net::UnixStream;
use std::path::{Path, PathBuf};

use rustix::net::sockopt::socket_peercred;

/// The compositor's socket, in a Wayland session. `xwayland` gives the compositor's process if the X display is
/// Xwayland, which tells where the variables have been left out.
pub fn session_socket(xwayland: impl FnOnce() -> Option<u32>) -> Option<PathBuf> {
    let variable = |name| std::env::var_os(name).filter(|value| !value.is_empty());
    let folder = variable("XDG_RUNTIME_DIR")
        .map_or_else(|| format!("/run/user/{}", rustix::process::getuid().as_raw()).into(), PathBuf::from);
    let is_x11 = variable("XDG_SESSION_TYPE").is_some_and(|it| it == "x11") && variable("DISPLAY").is_some();
    if let Some(name) = variable("WAYLAND_DISPLAY").filter(|_| !is_x11) {
        return Some(folder.join(name));
    }
    let compositor = xwayland()?;
    let is_its = |socket: &PathBuf| UnixStream::connect(socket).is_ok_and(|it| peer(&it) == Some(compositor));
    // Keys sent to Xwayland would be dropped or go astray, so it is never used in the compositor's place.
    Some(
        named(&folder, |name| name.starts_with("wayland-"))
            .find(is_its)
            .unwrap_or_else(|| folder.join("wayland-0")),
    )
}

/// The process that listens at the other end.
pub(crate) fn peer(stream: &UnixStream) -> Option<u32> {
    socket_peercred(stream).ok().map(|peer| peer.pid.as_raw_pid().cast_unsigned())
}

pub(crate) fn named(folder: &Path, fits: impl Fn(&str) -> bool) -> impl Iterator<Item = PathBuf> {
    let entries = std::fs::read_dir(folder).into_iter().flatten().flatten();
    entries.filter(move |entry| entry.file_name().to_str().is_some_and(&fits)).map(|entry| entry.path())
}
