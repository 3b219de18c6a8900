//! What every part of the decoder passes around.

use std::io;

pub type Token = u32;

/// Asked many times in each layer. When it says yes, the work ends with [`Error::Stopped`].
pub type Stopped<'a> = &'a (dyn Fn() -> bool + Sync);

/// Gets the layers done, and how many there are.
pub type Progress<'a> = &'a dyn Fn(u64, u64);

#[derive(Debug)]
pub enum Error {
    Stopped,
    /// A file is cut off or corrupt.
    Damaged,
    /// The checkpoint needs something that this decoder lacks, named as its configuration names it.
    Unsupported(String),
    /// The tokens don't fit in the context.
    TooLong,
    Io(io::Error),
}

impl From<io::Error> for Error {
    fn from(error: io::Error) -> Self {
        Self::Io(error)
    }
}

pub fn check(stopped: Stopped) -> Result<(), Error> {
    if stopped() { Err(Error::Stopped) } else { Ok(()) }
}
