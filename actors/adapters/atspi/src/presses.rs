//! Pressing in GTK 3 without freezing the app.
//!
//! It runs a handler inside the call. If that opens a modal dialog, the call's connection is blocked until the dialog
//! closes, and should it close meanwhile, the app's next key freezes the app for good.

use std::io;
use std::os::fd::OwnedFd;
use std::os::unix::net::UnixStream;
use std::os::unix::process::CommandExt;
use std::process::{Command, Stdio};

/// Keeps a connection open for as long as its app runs, whatever becomes of Ploy. Nothing else may read from it again.
pub fn keep_open(socket: UnixStream) -> io::Result<()> {
    socket.set_nonblocking(false)?;
    let mut holder = Command::new("cat");
    holder.stdin(OwnedFd::from(socket)).stdout(Stdio::null()).stderr(Stdio::null());
    let mut holder = holder.current_dir("/").process_group(0).spawn()?;
    std::thread::Builder::new().name("press".into()).spawn(move || holder.wait()).map(drop)
}
