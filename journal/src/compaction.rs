//! Erasing tasks from the store when the disk has no room for a second copy of it.
//!
//! The frames to keep are moved to a new file, from the old files' ends backwards. Once a batch is safely
//! there, the old file is cut back to the last frame that is still to be moved, which makes room for the next
//! batch. Nothing is overwritten, and every frame is always whole in one file or another. So
//! [salvage](crate::salvage) reads the store at any point, and starting again finishes the work.

use std::fs::{self, File};
use std::io;
use std::os::unix::fs::FileExt;
use std::path::{Path, PathBuf};

use crate::disk;
use crate::salvage::{Location, Salvaged};

/// With a number, the name of a file of frames that is not sled's.
const PREFIX: &str = "frames.";
const BATCH_BYTES: u64 = if cfg!(test) { 32 << 10 } else { 4 << 20 };
/// Room to move a frame or two.
const MIN_RESERVE_BYTES: u64 = 16 << 10;

/// Whether the store has ceased to be a database.
pub(crate) fn has_begun(store: &Path) -> io::Result<bool> {
    Ok(last_number(store)?.is_some())
}

fn last_number(store: &Path) -> io::Result<Option<u64>> {
    Ok(disk::entries(store)?.iter().filter_map(|(name, _)| name.strip_prefix(PREFIX)?.parse().ok()).max())
}

pub(crate) struct Compaction {
    store: PathBuf,
    source: Salvaged,
    /// The frames that are still to be moved, in the order of their files and offsets.
    waiting: Vec<Location>,
    path: PathBuf,
    file: File,
    length: u64,
}

impl Compaction {
    /// Will keep what `source` holds, and nothing else.
    pub fn start(store: &Path, source: Salvaged) -> io::Result<Self> {
        let last = last_number(store)?.unwrap_or(0);
        let [renamed, path] = [1, 2].map(|later| store.join(format!("{PREFIX}{:08}", last + later)));
        disk::if_present(fs::rename(store.join("db"), renamed))?;
        let file = disk::open(&path)?;
        disk::sync(store)?;
        // An interrupted run may have left the only copy that counts unsynced.
        source.files.iter().try_for_each(File::sync_all)?;
        let mut waiting: Vec<_> = source.locations().collect();
        waiting.sort();
        let compaction = Self { store: store.to_owned(), source, waiting, path, file, length: 0 };
        compaction.cut_back().map(|()| compaction)
    }

    /// Moves a batch, or as much of one as fits. Gives false if nothing was left to move.
    pub fn move_more(&mut self) -> io::Result<bool> {
        let start = self.length;
        while let Some(&location) = self.waiting.last()
            && self.length - start < BATCH_BYTES
        {
            if let Err(error) = self.file.write_all_at(&self.source.read(location)?, self.length) {
                self.file.set_len(self.length)?;
                if disk::is_full(&error) && self.length > start {
                    break;
                }
                return Err(error);
            }
            self.length += location.length as u64;
            self.waiting.pop();
        }
        self.file.sync_all()?;
        self.cut_back().map(|()| self.length > start)
    }

    /// Ends each old file with its last frame that is still to be moved.
    fn cut_back(&self) -> io::Result<()> {
        for (index, file) in self.source.files.iter().enumerate() {
            let waiting = &self.waiting[..self.waiting.partition_point(|it| it.file <= index)];
            let end =
                waiting.last().filter(|it| it.file == index).map_or(0, |it| it.offset + it.length as u64);
            if end < file.metadata()?.len() {
                file.set_len(end)?;
                // Some file systems lend the blocks again only after this.
                file.sync_all()?;
            }
        }
        Ok(())
    }

    /// Call once nothing is left to move.
    pub fn finish(self) -> io::Result<()> {
        for (_, path) in disk::entries(&self.store)?.into_iter().filter(|(_, path)| *path != self.path) {
            if path.is_dir() { fs::remove_dir_all(path)? } else { fs::remove_file(path)? }
        }
        // The first compaction starts with the room that sled's small files took. This is left for the next.
        let reserve = (self.length / 64).clamp(MIN_RESERVE_BYTES, BATCH_BYTES);
        self.file.write_all_at(&vec![0; reserve as usize], self.length).ok();
        disk::sync(&self.store)
    }
}
