//! The sled database: every task's packed steps, and the index.

use std::fs::{self, Permissions};
use std::io;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use ploy_runtime::event::Step;
use ploy_runtime::ids::TaskId;

use crate::disk;
use crate::frame::{self, Flaw};
use crate::task::Summary;

/// A leaf holds up to 17 values. At this size it stays under 128 KiB, past which sled would move it to
/// a file that it never syncs.
const CHUNK_BYTES: usize = 4_096;
const CACHE_BYTES: u64 = 4 << 20;
/// Sled grows by segments of 512 KiB, and writes a value about four times as its leaves split.
const SPARE_BYTES: u64 = 2 << 20;
const WRITE_AMPLIFICATION: u64 = 5;

/// The first byte of a key says what follows.
mod key {
    /// A conversation's id and a task's number, with no value.
    pub const MEMBER: u8 = b'c';
    /// A task's id, to its number.
    pub const ID: u8 = b'i';
    /// A task's number and a count from 0, to a piece of its packs.
    pub const CHUNK: u8 = b'r';
    /// A task's number, to its summary.
    pub const SUMMARY: u8 = b's';

    pub fn of(kind: u8, first: &[u8], second: &[u8]) -> Vec<u8> {
        [&[kind], first, second].concat()
    }
}

pub(crate) struct Store {
    db: sled::Db,
    folder: PathBuf,
}

impl Store {
    pub fn open(folder: &Path) -> io::Result<Self> {
        disk::make_folder(folder)?;
        for (name, path) in disk::entries(folder)? {
            // Sled would take a snapshot that a crash left half written for a damaged whole one.
            if name.ends_with(".generating") {
                fs::remove_file(path)?;
            }
        }
        // Sled's threads keep its lock for a moment after the database is dropped.
        disk::lock(&folder.join("db"))?.unlock()?;
        let config = sled::Config::new().path(folder).cache_capacity(CACHE_BYTES).flush_every_ms(None);
        let db = config.open().map_err(to_io)?;
        for (_, path) in disk::entries(folder)? {
            fs::set_permissions(&path, Permissions::from_mode(if path.is_dir() { 0o700 } else { 0o600 }))?;
        }
        Ok(Self { db, folder: folder.to_owned() })
    }

    /// Puts all that was written safely on disk.
    ///
    /// Sled's own flush doesn't survive a power cut. And it only takes a snapshot when it opens: until
    /// then one bad byte would silently drop all later writes, and a full disk would keep it from opening.
    pub fn commit(self) -> io::Result<Self> {
        self.db.flush().map_err(to_io)?;
        let Self { db, folder } = self;
        drop(db);
        for (_, blob) in disk::entries(&folder.join("blobs"))? {
            disk::if_present(disk::sync(&blob))?;
        }
        disk::sync(&folder.join("db"))?;
        let store = Self::open(&folder)?;
        disk::sync(&folder.join("conf"))?;
        disk::sync(&folder)?;
        Ok(store)
    }

    /// Sled doesn't recover well from a failed write, so none is started that may not fit.
    pub fn need_room(beside: &Path, bytes: usize) -> io::Result<()> {
        disk::need_room(beside, SPARE_BYTES + WRITE_AMPLIFICATION * bytes as u64)
    }

    /// Stores more of a task's packs, and then the summary that makes them count.
    pub fn put(&self, mut summary: Summary, packs: &[u8]) -> io::Result<()> {
        Self::need_room(&self.folder, packs.len())?;
        let number = summary.number.to_be_bytes();
        let insert = |key: Vec<u8>, value: &[u8]| self.db.insert(key, value).map(drop).map_err(to_io);
        for chunk in packs.chunks(CHUNK_BYTES) {
            insert(key::of(key::CHUNK, &number, &summary.chunks.to_be_bytes()), chunk)?;
            summary.chunks += 1;
        }
        let entry = frame::seal(&summary).map_err(|_| io::ErrorKind::InvalidInput)?;
        insert(key::of(key::ID, &summary.id.0, &[]), &number)?;
        insert(key::of(key::MEMBER, &summary.conversation.0, &number), &[])?;
        insert(key::of(key::SUMMARY, &number, &[]), &entry)
    }

    /// A task's packs, up to the first piece that can't be read.
    pub fn packs(&self, summary: &Summary) -> Vec<u8> {
        let number = summary.number.to_be_bytes();
        let chunk =
            |index: u32| self.db.get(key::of(key::CHUNK, &number, &index.to_be_bytes())).ok().flatten();
        (0..summary.chunks).map_while(chunk).collect::<Vec<_>>().concat()
    }

    /// A task's steps, and the flaw that hides any later ones.
    pub fn steps(&self, summary: &Summary) -> (Vec<Step>, Option<Flaw>) {
        let mut steps = Vec::new();
        let flaw = frame::unpack(&self.packs(summary), &mut steps).err();
        let missing = steps.len() < summary.steps as usize;
        (steps, flaw.filter(|&flaw| flaw != Flaw::CutOff).or(missing.then_some(Flaw::Checksum)))
    }

    /// Every summary, oldest first.
    pub fn summaries(&self) -> impl DoubleEndedIterator<Item = io::Result<Summary>> {
        self.db.scan_prefix([key::SUMMARY]).values().map(|value| parse_summary(&value.map_err(to_io)?))
    }

    pub fn find(&self, task: TaskId) -> io::Result<Option<Summary>> {
        let number = self.db.get(key::of(key::ID, &task.0, &[])).map_err(to_io)?;
        let found = number.map_or(Ok(None), |number| self.numbered(&number))?;
        Ok(found.filter(|summary| summary.id == task))
    }

    /// The first few ids from this one on.
    pub fn ids_from(&self, first: TaskId, count: usize) -> io::Result<Vec<TaskId>> {
        let keys = self.db.range(key::of(key::ID, &first.0, &[])..vec![key::ID + 1]).keys().take(count);
        keys.map(|key| {
            Ok(TaskId(key.map_err(to_io)?[1..].try_into().map_err(|_| io::ErrorKind::InvalidData)?))
        })
        .collect()
    }

    pub fn members(&self, conversation: TaskId) -> io::Result<Vec<Summary>> {
        let prefix = key::of(key::MEMBER, &conversation.0, &[]);
        let mut members = Vec::new();
        for key in self.db.scan_prefix(&prefix).keys() {
            let found = self.numbered(&key.map_err(to_io)?[prefix.len()..])?;
            members.extend(found.filter(|summary| summary.conversation == conversation));
        }
        Ok(members)
    }

    fn numbered(&self, number: &[u8]) -> io::Result<Option<Summary>> {
        let entry = self.db.get(key::of(key::SUMMARY, number, &[])).map_err(to_io)?;
        entry.map(|entry| parse_summary(&entry)).transpose()
    }
}

fn parse_summary(mut entry: &[u8]) -> io::Result<Summary> {
    frame::unseal_next(&mut entry)
        .map_err(|flaw| io::Error::new(io::ErrorKind::InvalidData, crate::faults::flaw(flaw).en))
}

fn to_io(error: sled::Error) -> io::Error {
    match error {
        sled::Error::Io(error) => error,
        other => io::Error::new(io::ErrorKind::InvalidData, other.to_string()),
    }
}
