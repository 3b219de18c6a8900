//! The folder of numbered sockets that makes the queue.

use std::fs::{self, DirBuilder, File, Permissions};
use std::io;
use std::os::unix::fs::{DirBuilderExt, PermissionsExt, symlink};
use std::os::unix::net::{UnixListener, UnixStream};
use std::path::{Path, PathBuf};

/// A socket's path must fit in 104 bytes on macOS, with its number.
const MAX_FOLDER_BYTES: usize = 80;
const APP: &str = "app";

/// The folder of sockets, locked against other processes joining the queue.
pub struct Sockets {
    folder: PathBuf,
    /// The folder by a path short enough for a socket.
    short: PathBuf,
    _shortcut: Option<tempfile::TempDir>,
    lock: File,
}

impl Sockets {
    pub fn open(home: &Path) -> io::Result<Self> {
        let folder = std::path::absolute(home.join("control"))?;
        DirBuilder::new().mode(0o700).recursive(true).create(&folder)?;
        let lock = File::open(&folder)?;
        lock.lock()?;
        if folder.as_os_str().len() <= MAX_FOLDER_BYTES {
            return Ok(Self { short: folder.clone(), folder, _shortcut: None, lock });
        }
        // Not the person's own temporary folder, whose path may be just as long.
        let shortcut =
            tempfile::Builder::new().permissions(Permissions::from_mode(0o700)).tempdir_in("/tmp")?;
        let short = shortcut.path().join("control");
        symlink(&folder, &short)?;
        Ok(Self { folder, short, _shortcut: Some(shortcut), lock })
    }

    /// Takes the last place. Gives its socket, that socket's path, and a connection to everyone ahead.
    pub fn join(self) -> io::Result<(UnixListener, PathBuf, Vec<UnixStream>)> {
        let numbers = self.numbers()?;
        let ahead = self.connect(&numbers)?;
        let name = numbers.last().map_or(1, |last| last + 1).to_string();
        let (listener, path) = self.listen(&name)?;
        Ok((listener, path, ahead))
    }

    /// A connection to everyone in the queue, from first to last.
    pub fn everyone(self) -> io::Result<Vec<UnixStream>> {
        self.connect(&self.numbers()?)
    }

    /// A connection to the desktop app. With none open it costs one look at the folder.
    pub fn connect_to_app(home: &Path) -> io::Result<UnixStream> {
        fs::symlink_metadata(home.join("control").join(APP))?;
        Self::open(home)?.app()
    }

    pub fn app(&self) -> io::Result<UnixStream> {
        UnixStream::connect(self.short.join(APP)).inspect_err(|error| {
            // The app was killed.
            if error.kind() == io::ErrorKind::ConnectionRefused {
                fs::remove_file(self.folder.join(APP)).ok();
            }
        })
    }

    /// Gives the app's socket and its path.
    pub fn listen_as_app(self) -> io::Result<(UnixListener, PathBuf)> {
        self.listen(APP)
    }

    fn listen(&self, name: &str) -> io::Result<(UnixListener, PathBuf)> {
        let listener = UnixListener::bind(self.short.join(name))?;
        let path = self.folder.join(name);
        fs::set_permissions(&path, Permissions::from_mode(0o600))?;
        Ok((listener, path))
    }

    fn numbers(&self) -> io::Result<Vec<u64>> {
        let mut numbers = Vec::new();
        for entry in fs::read_dir(&self.folder)? {
            numbers.extend(entry?.file_name().to_str().and_then(|name| name.parse::<u64>().ok()));
        }
        numbers.sort_unstable();
        Ok(numbers)
    }

    fn connect(&self, numbers: &[u64]) -> io::Result<Vec<UnixStream>> {
        let mut streams = Vec::new();
        for number in numbers {
            let path = self.short.join(number.to_string());
            match UnixStream::connect(&path) {
                Ok(stream) => streams.push(stream),
                Err(error) if error.kind() == io::ErrorKind::NotFound => {}
                // Its process was killed, or is leaving just now.
                Err(error) if error.kind() == io::ErrorKind::ConnectionRefused => drop(fs::remove_file(path)),
                Err(error) => return Err(error),
            }
        }
        Ok(streams)
    }
}

impl Drop for Sockets {
    fn drop(&mut self) {
        // Closing releases the lock too, but only once no forked child shares the descriptor.
        self.lock.unlock().ok();
    }
}
