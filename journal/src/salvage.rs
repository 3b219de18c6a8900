//! Reading the store's files without sled.
//!
//! To sled one bad byte costs a whole page of many tasks, or the whole tree. But each value is a frame
//! that names itself, and lies in a file in one piece, often in several copies. So they can be found by
//! their checksums, and a bad byte costs at most the chunk that it is in. This writes nothing, so it
//! works on a full disk.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::{File, OpenOptions};
use std::io;
use std::os::unix::fs::FileExt;
use std::path::Path;

use ploy_runtime::ids::TaskId;

use crate::database::{self, Entry, StoredTasks};
use crate::frame::{self, MAX_SMALL_BYTES};
use crate::task::Summary;
use crate::{codec, disk};

/// How much of a file is searched at a time.
const WINDOW_BYTES: usize = 1 << 20;

/// Where a frame is.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Location {
    /// An index into [`Salvaged::files`].
    pub file: usize,
    pub offset: u64,
    pub length: usize,
}

/// The latest whole copy of every entry.
#[derive(Default)]
pub(crate) struct Salvaged {
    pub files: Vec<File>,
    /// By the task's number.
    summaries: BTreeMap<u64, (Summary, Location)>,
    numbers: BTreeMap<TaskId, u64>,
    /// Each conversation's id, with the number of each of its tasks.
    members: BTreeSet<(TaskId, u64)>,
    chunks: BTreeMap<(TaskId, u32), Location>,
}

impl Salvaged {
    /// Finds every task, but for those of the `forgotten` conversations.
    pub fn scan(store: &Path, forgotten: &BTreeSet<TaskId>) -> io::Result<Self> {
        database::await_close(store)?;
        let mut paths = [disk::entries(&store.join("blobs"))?, disk::entries(store)?].concat();
        // Of equal copies the first counts, which this makes the one that a compaction has already moved.
        paths.sort_by(|one, other| other.cmp(one));
        let (mut found, mut ages) = (Self::default(), BTreeMap::new());
        for (_, path) in paths.iter().filter(|(_, path)| path.is_file()) {
            let file = OpenOptions::new().read(true).write(true).open(path)?;
            each_entry(&file, found.files.len(), |entry, version, location| match entry {
                Entry::Summary(summary) if forgotten.contains(&summary.conversation) => {}
                Entry::Summary(summary) => {
                    let known = found.summaries.get(&summary.number);
                    if known.is_none_or(|(known, _)| known.steps < summary.steps) {
                        found.summaries.insert(summary.number, (summary, location));
                    }
                }
                // A write that a crash cut short leaves chunks which the next one replaces, perhaps after an update.
                Entry::Chunk { task, index, steps } => {
                    let age = ages.entry((task, index)).or_default();
                    if *age < (steps, version) {
                        *age = (steps, version);
                        found.chunks.insert((task, index), location);
                    }
                }
            })?;
            found.files.push(file);
        }
        for (&number, (summary, _)) in &found.summaries {
            found.numbers.insert(summary.id, number);
            found.members.insert((summary.conversation, number));
        }
        Ok(found)
    }

    /// The frames that make up the tasks.
    pub fn locations(&self) -> impl Iterator<Item = Location> {
        self.summaries.values().flat_map(|(summary, location)| self.chunks_of(summary).chain([*location]))
    }

    pub fn read(&self, location: Location) -> io::Result<Vec<u8>> {
        let mut frame = vec![0; location.length];
        self.files[location.file].read_exact_at(&mut frame, location.offset).map(|()| frame)
    }

    fn chunks_of(&self, summary: &Summary) -> impl Iterator<Item = Location> {
        (0..summary.chunks).map_while(|index| self.chunks.get(&(summary.id, index)).copied())
    }
}

impl StoredTasks for Salvaged {
    fn summaries(&self) -> Box<dyn DoubleEndedIterator<Item = io::Result<Summary>> + '_> {
        Box::new(self.summaries.values().map(|(summary, _)| Ok(summary.clone())))
    }

    fn find(&self, task: TaskId) -> io::Result<Option<Summary>> {
        Ok(self.numbers.get(&task).map(|number| self.summaries[number].0.clone()))
    }

    fn ids_from(&self, first: TaskId, count: usize) -> io::Result<Vec<TaskId>> {
        Ok(self.numbers.range(first..).map(|(&task, _)| task).take(count).collect())
    }

    fn members(&self, conversation: TaskId) -> io::Result<Vec<Summary>> {
        let members = self.members.range((conversation, 0)..=(conversation, u64::MAX));
        Ok(members.map(|(_, number)| self.summaries[number].0.clone()).collect())
    }

    fn chunks(&self, summary: &Summary) -> io::Result<Vec<Vec<u8>>> {
        self.chunks_of(summary).map(|location| database::chunk(&self.read(location)?)).collect()
    }
}

/// Visits each whole entry, with its format and its place.
fn each_entry(file: &File, index: usize, mut visit: impl FnMut(Entry, u8, Location)) -> io::Result<()> {
    let (size, mut start, mut window) = (file.metadata()?.len(), 0, Vec::new());
    while start < size {
        // A frame that starts in the window is read whole.
        window.resize((size - start).min((WINDOW_BYTES + MAX_SMALL_BYTES) as u64) as usize, 0);
        file.read_exact_at(&mut window, start)?;
        let mut at = 0;
        while let Some(skipped) = window[at..].windows(5).position(frame::may_start_small)
            && at + skipped < WINDOW_BYTES
        {
            at += skipped;
            let mut rest = &window[at..];
            let entry = frame::unwrap_next(&mut rest)
                .and_then(|mut body| Ok((codec::decode_next(&mut body)?, body.version)));
            let length = window.len() - at - rest.len();
            match entry {
                Ok((entry, version)) => {
                    visit(entry, version, Location { file: index, offset: start + at as u64, length })
                }
                // Going on without it would destroy what a newer Ploy can read.
                Err(flaw) if flaw.needs_newer_ploy() => return Err(flaw.into()),
                Err(_) => {}
            }
            at += length.max(1);
        }
        start += at.max(WINDOW_BYTES) as u64;
    }
    Ok(())
}
