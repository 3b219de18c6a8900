//! The sled database: every task's packed steps, and the index.

use std::collections::BTreeSet;
use std::fs::{self, Permissions};
use std::io;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use ploy_runtime::ids::TaskId;
use serde::{Deserialize, Serialize};

use crate::codec::{self, Root, Stored};
use crate::flaw::Flaw;
use crate::task::Summary;
use crate::{disk, frame, tail};

/// A leaf holds up to 17 values. At this size it stays under 128 KiB, past which sled would move it to
/// a file that it never syncs.
const CHUNK_BYTES: usize = 4_096;
const CACHE_BYTES: u64 = 4 << 20;
/// Sled grows by segments of 512 KiB, and writes a value about four times as its leaves split.
const SPARE_BYTES: u64 = 2 << 20;
const WRITE_AMPLIFICATION: u64 = 5;

/// The first byte of a key says what follows.
mod key {
    /// A conversation's id and a task's id, with no value.
    pub const MEMBER: u8 = b'c';
    /// A task's id, to its summary.
    pub const ID: u8 = b'i';
    /// A task's number and a count from 0, to a chunk of its packs.
    pub const CHUNK: u8 = b'r';
    /// A task's number, to its summary again. Keys that only grow make for leaves that are quick to list.
    pub const LISTED: u8 = b's';
    /// Alone, to the number of commits.
    pub const COMMITS: u8 = b'v';

    pub fn of(kind: u8, first: &[u8], second: &[u8]) -> Vec<u8> {
        [&[kind], first, second].concat()
    }
}

/// What starts each value. It says what the value is, so that it can be salvaged without its key.
#[derive(Serialize, Deserialize)]
pub(crate) enum Entry {
    Summary(Summary),
    /// Followed by its bytes. `steps` is the task's length when this was written.
    Chunk {
        task: TaskId,
        index: u32,
        steps: u32,
    },
}

impl Stored for Entry {
    const FORMAT_1: Root = Root::Entry;
}

impl Entry {
    fn to_frame(&self, bytes: &[u8]) -> io::Result<Vec<u8>> {
        Ok(frame::Body::current(&[&codec::encode(self)?, bytes].concat()).wrap())
    }
}

/// What can be asked of the store.
pub(crate) trait StoredTasks {
    /// Every summary, oldest first.
    fn summaries(&self) -> Box<dyn DoubleEndedIterator<Item = io::Result<Summary>> + '_>;
    fn find(&self, task: TaskId) -> io::Result<Option<Summary>>;
    /// Up to `count` ids from this one on, in order.
    fn ids_from(&self, first: TaskId, count: usize) -> io::Result<Vec<TaskId>>;
    fn members(&self, conversation: TaskId) -> io::Result<Vec<Summary>>;
    /// The pieces of a task's packs, up to the first that is missing.
    fn chunks(&self, summary: &Summary) -> io::Result<Vec<Vec<u8>>>;
}

pub(crate) struct Database {
    db: sled::Db,
    folder: PathBuf,
}

impl Database {
    pub fn open(folder: &Path) -> io::Result<Self> {
        disk::make_folder(folder)?;
        for (name, path) in disk::entries(folder)? {
            // Sled would take a snapshot that a crash left half written for a damaged whole one.
            if name.ends_with(".generating") {
                fs::remove_file(path)?;
            }
        }
        // Made here, so that only its owner can ever read it.
        disk::open(&folder.join("db"))?;
        await_close(folder)?;
        tail::check(folder)?;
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
    pub fn commit(self) -> io::Result<()> {
        tail::unseal(&self.folder)?;
        let commits = self.commits()? + 1;
        self.db.insert([key::COMMITS], &commits.to_be_bytes()).map_err(to_io)?;
        self.db.flush().map_err(to_io)?;
        let Self { db, folder } = self;
        drop(db);
        for (_, blob) in disk::entries(&folder.join("blobs"))? {
            disk::if_present(disk::sync(&blob))?;
        }
        disk::sync(&folder.join("db"))?;
        // Behind a damaged segment header, sled takes writes and then doesn't find them.
        if Self::open(&folder)?.commits()? != commits {
            return Err(io::Error::new(io::ErrorKind::InvalidData, "sled lost a write"));
        }
        tail::seal(&folder)?;
        disk::sync(&folder.join("conf"))?;
        disk::sync(&folder)
    }

    fn commits(&self) -> io::Result<u64> {
        let value = self.db.get([key::COMMITS]).map_err(to_io)?;
        Ok(value.and_then(|value| value.first_chunk().copied()).map_or(0, u64::from_be_bytes))
    }

    /// Sled doesn't recover well from a failed write, so none is started that may not fit.
    pub fn need_room(beside: &Path, bytes: usize) -> io::Result<()> {
        disk::need_room(beside, SPARE_BYTES + WRITE_AMPLIFICATION * bytes as u64)
    }

    /// Stores more of a task's packs, and then the summary that makes them count.
    pub fn put(&self, summary: Summary, packs: &[u8]) -> io::Result<()> {
        self.put_chunks(summary, &Vec::from_iter(packs.chunks(CHUNK_BYTES)))
    }

    /// Stores every task but those of the `forgotten` conversations. Each keeps its chunks as they are cut,
    /// because its write-ahead log counts on their number.
    pub fn copy(&self, from: &dyn StoredTasks, forgotten: &BTreeSet<TaskId>) -> io::Result<()> {
        from.summaries().try_for_each(|summary| match summary? {
            summary if forgotten.contains(&summary.conversation) => Ok(()),
            summary => self.put_chunks(Summary { chunks: 0, ..summary.clone() }, &from.chunks(&summary)?),
        })
    }

    fn put_chunks(&self, mut summary: Summary, chunks: &[impl AsRef<[u8]>]) -> io::Result<()> {
        Self::need_room(&self.folder, chunks.iter().map(|chunk| chunk.as_ref().len()).sum())?;
        tail::unseal(&self.folder)?;
        let (task, number) = (summary.id, summary.number.to_be_bytes());
        let insert = |key: Vec<u8>, value: &[u8]| self.db.insert(key, value).map(drop).map_err(to_io);
        for chunk in chunks {
            let index = summary.chunks;
            let entry = Entry::Chunk { task, index, steps: summary.steps };
            insert(key::of(key::CHUNK, &number, &index.to_be_bytes()), &entry.to_frame(chunk.as_ref())?)?;
            summary.chunks += 1;
        }
        let mut index = sled::Batch::default();
        index.insert(key::of(key::MEMBER, &summary.conversation.0, &task.0), &[]);
        let entry = Entry::Summary(summary).to_frame(&[])?;
        index.insert(key::of(key::ID, &task.0, &[]), entry.as_slice());
        index.insert(key::of(key::LISTED, &number, &[]), entry);
        self.db.apply_batch(index).map_err(to_io)
    }
}

impl StoredTasks for Database {
    fn summaries(&self) -> Box<dyn DoubleEndedIterator<Item = io::Result<Summary>> + '_> {
        Box::new(self.db.scan_prefix([key::LISTED]).values().map(|value| summary(&value.map_err(to_io)?)))
    }

    fn find(&self, task: TaskId) -> io::Result<Option<Summary>> {
        let value = self.db.get(key::of(key::ID, &task.0, &[])).map_err(to_io)?;
        value.map(|value| summary(&value)).transpose()
    }

    fn ids_from(&self, first: TaskId, count: usize) -> io::Result<Vec<TaskId>> {
        self.db
            .range(key::of(key::ID, &first.0, &[])..vec![key::ID + 1])
            .keys()
            .take(count)
            .map(id_at_end)
            .collect()
    }

    fn members(&self, conversation: TaskId) -> io::Result<Vec<Summary>> {
        let keys = self.db.scan_prefix(key::of(key::MEMBER, &conversation.0, &[])).keys();
        keys.filter_map(|key| id_at_end(key).and_then(|task| self.find(task)).transpose()).collect()
    }

    fn chunks(&self, summary: &Summary) -> io::Result<Vec<Vec<u8>>> {
        let key = |index: u32| key::of(key::CHUNK, &summary.number.to_be_bytes(), &index.to_be_bytes());
        let values = (0..summary.chunks).map_while(|index| self.db.get(key(index)).transpose());
        values.map(|value| chunk(&value.map_err(to_io)?)).collect()
    }
}

/// Sled's threads keep its file, and that file's lock, for a moment after the database is dropped.
pub(crate) fn await_close(folder: &Path) -> io::Result<()> {
    let path = folder.join("db");
    if path.exists() { disk::lock(&path)?.unlock() } else { Ok(()) }
}

/// The bytes that follow the entry in a chunk's value.
pub(crate) fn chunk(mut value: &[u8]) -> io::Result<Vec<u8>> {
    let mut body = frame::unwrap_next(&mut value)?;
    codec::decode_next::<Entry>(&mut body)?;
    Ok(body.bytes.to_vec())
}

fn id_at_end(key: sled::Result<sled::IVec>) -> io::Result<TaskId> {
    Ok(TaskId(*key.map_err(to_io)?.last_chunk().ok_or(Flaw::Malformed)?))
}

fn summary(mut value: &[u8]) -> io::Result<Summary> {
    match codec::from_next_frame(&mut value)? {
        Entry::Summary(summary) => Ok(summary),
        Entry::Chunk { .. } => Err(Flaw::Malformed.into()),
    }
}

fn to_io(error: sled::Error) -> io::Error {
    match error {
        sled::Error::Io(error) if error.kind() != io::ErrorKind::UnexpectedEof => error,
        other => io::Error::new(io::ErrorKind::InvalidData, other.to_string()),
    }
}
