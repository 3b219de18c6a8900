//! A task's write-ahead log: its summary as sled has it, then a frame for each step since.

use std::fs::{self, File};
use std::io::{self, Read};
use std::os::unix::fs::FileExt;
use std::path::Path;

use crate::codec::{self, StoredStep};
use crate::disk;
use crate::flaw::Flaw;
use crate::frame::{self, Body};
use crate::task::{RunState, Summary};

/// What a write-ahead log holds. Its steps stay encoded, which takes a third of the memory.
pub(crate) struct Wal {
    /// The task before these steps.
    pub base: Summary,
    /// The task after them.
    pub summary: Summary,
    /// Damage after the steps. A last write that was torn is not damage: it was never confirmed.
    pub flaw: Option<Flaw>,
    /// Its writer is alive, and holds the file's lock.
    pub running: bool,
    /// The file, up to the end of its last whole frame.
    bytes: Vec<u8>,
}

impl Wal {
    /// A file that was torn before its first step holds no task, and gives `Flaw::CutOff`.
    pub fn read(path: &Path) -> io::Result<Result<Self, Flaw>> {
        let mut file = File::open(path)?;
        let running = file.try_lock_shared().is_err();
        // Closing alone would leave the lock with a child that is between fork and exec.
        file.unlock()?;
        let mut bytes = Vec::new();
        file.read_to_end(&mut bytes)?;
        Ok(Self::parse(bytes, running))
    }

    pub fn parse(mut bytes: Vec<u8>, running: bool) -> Result<Self, Flaw> {
        // After a power cut a file may end in zeros where data had yet to arrive.
        let torn = |flaw, rest: &[u8]| flaw == Flaw::CutOff || rest.iter().all(|&byte| byte == 0);
        let mut rest = bytes.as_slice();
        let base: Summary = codec::from_next_frame(&mut rest)
            .map_err(|flaw| if torn(flaw, rest) { Flaw::CutOff } else { flaw })?;
        let mut summary = base.clone();
        let flaw = loop {
            match codec::from_next_frame::<StoredStep>(&mut rest) {
                Ok(step) => summary.count(&step.into_parts().0),
                Err(flaw) => break Some(flaw).filter(|&flaw| !torn(flaw, rest)),
            }
        };
        if summary.steps == 0 && flaw.is_none() {
            return Err(Flaw::CutOff);
        }
        if running && summary.state == RunState::Interrupted {
            summary.state = RunState::Running;
        }
        bytes.truncate(bytes.len() - rest.len());
        Ok(Self { base, summary, flaw, running, bytes })
    }

    /// Each step, encoded.
    pub fn records(&self) -> impl Iterator<Item = Body<'_>> {
        let mut rest = self.bytes.as_slice();
        std::iter::from_fn(move || frame::unwrap_next(&mut rest).ok()).skip(1)
    }
}

/// The writing end of a write-ahead log.
pub(crate) struct WalWriter {
    file: File,
    length: u64,
}

impl WalWriter {
    /// Starts the file anew, with a first frame.
    pub fn create(path: &Path, first: &[u8]) -> io::Result<Self> {
        let folder = path.parent().unwrap_or(path);
        disk::make_folder(folder)?;
        let mut writer = Self::at(path, 0)?;
        let written = writer.write(first, false).and_then(|()| disk::sync(folder));
        if written.is_err() {
            fs::remove_file(path)?;
        }
        written.map(|()| writer)
    }

    /// Goes on after the last whole frame.
    pub fn reopen(path: &Path, wal: &Wal) -> io::Result<Self> {
        Self::at(path, wal.bytes.len() as u64)
    }

    fn at(path: &Path, length: u64) -> io::Result<Self> {
        let file = disk::open(path)?;
        file.try_lock()?;
        file.set_len(length)?;
        Ok(Self { file, length })
    }

    /// Stores the frame whole, or leaves the file as it was.
    pub fn write(&mut self, frame: &[u8], sync: bool) -> io::Result<()> {
        let written = self.file.write_all_at(frame, self.length);
        // On macOS `sync_data` is F_FULLFSYNC, which also empties the drive's cache.
        if let Err(error) = written.and_then(|()| if sync { self.file.sync_data() } else { Ok(()) }) {
            self.file.set_len(self.length)?;
            return Err(error);
        }
        self.length += frame.len() as u64;
        Ok(())
    }
}

impl Drop for WalWriter {
    fn drop(&mut self) {
        // Closing releases the lock too, but only once no forked child shares the descriptor.
        self.file.unlock().ok();
    }
}
