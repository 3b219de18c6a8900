//! Notices that the display has ended. Chromium can hang on its way out then, with its GPU process spinning.

use std::net::Shutdown;
use std::os::fd::AsFd;
use std::os::unix::net::UnixStream;
use std::path::Path;
use std::{env, io, thread};

/// A connection that asks the display for nothing.
pub struct DisplayWatch(UnixStream);

impl DisplayWatch {
    /// Calls `on_end` when the display ends or this is dropped. It gives nothing if there is no display.
    pub fn start(on_end: impl FnOnce() + Send + 'static) -> Option<Self> {
        let mut connection = wayland().or_else(x11)?;
        let watch = Self(connection.try_clone().ok()?);
        thread::spawn(move || {
            // An error is as much an end as the end of the stream.
            let _ = io::copy(&mut connection, &mut io::sink());
            on_end();
        });
        Some(watch)
    }
}

impl Drop for DisplayWatch {
    fn drop(&mut self) {
        let _ = self.0.shutdown(Shutdown::Both);
    }
}

fn wayland() -> Option<UnixStream> {
    UnixStream::connect(Path::new(&env::var_os("XDG_RUNTIME_DIR")?).join(env::var_os("WAYLAND_DISPLAY")?))
        .ok()
}

/// An X server drops a client that doesn't introduce itself. Reading and shutting down are the same over TCP.
fn x11() -> Option<UnixStream> {
    let (connection, _) = x11rb::connect(None).ok()?;
    let socket = UnixStream::from(connection.stream().as_fd().try_clone_to_owned().ok()?);
    socket.set_nonblocking(false).ok().map(|()| socket)
}
