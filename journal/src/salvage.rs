//! Reading a database that sled can't.
//!
//! To sled one bad byte costs a whole page of many tasks, or the whole tree. But each value is a frame
//! that names itself, and lies in the file in one piece, often in several copies. So they can be found by
//! their checksums, and a bad byte costs at most the chunk that it is in.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, Read};
use std::os::unix::fs::FileExt;
use std::path::Path;

use ploy_runtime::ids::TaskId;

use crate::codec;
use crate::flaw::Flaw;
use crate::frame;
use crate::store::{Entry, Store};
use crate::tail::SEGMENT_BYTES;
use crate::task::Summary;

/// Where a chunk's bytes are in the file.
#[derive(Clone, Copy, Default)]
struct Found {
    steps: u32,
    offset: u64,
    length: usize,
}

/// Copies every task that can be found in the damaged database to a new one.
pub(crate) fn salvage(damaged: &Path, new: &Store) -> io::Result<()> {
    let file = File::open(damaged.join("db"))?;
    let mut summaries: BTreeMap<u64, Summary> = BTreeMap::new();
    let mut chunks: BTreeMap<(TaskId, u32), Found> = BTreeMap::new();
    each_entry(&file, |entry, offset, length| match entry {
        Entry::Summary(summary) => {
            if summaries.get(&summary.number).is_none_or(|known| known.steps < summary.steps) {
                summaries.insert(summary.number, summary);
            }
        }
        // A write that a crash cut short leaves chunks which the next one replaces.
        Entry::Chunk { task, index, steps } => {
            let known = chunks.entry((task, index)).or_default();
            if known.steps < steps {
                *known = Found { steps, offset, length };
            }
        }
    })?;
    for summary in summaries.into_values() {
        let mut packs = Vec::new();
        for found in (0..summary.chunks).map_while(|index| chunks.get(&(summary.id, index))) {
            let start = packs.len();
            packs.resize(start + found.length, 0);
            file.read_exact_at(&mut packs[start..], found.offset)?;
        }
        new.put(Summary { chunks: 0, ..summary }, &packs)?;
    }
    Ok(())
}

/// Visits each whole entry, with the offset and length of the bytes that follow it.
fn each_entry(file: &File, mut visit: impl FnMut(Entry, u64, usize)) -> io::Result<()> {
    let mut segment = Vec::new();
    let mut end = 0;
    while file.take(SEGMENT_BYTES).read_to_end(&mut segment)? > 0 {
        end += segment.len() as u64;
        let mut rest = segment.as_slice();
        while let Some(start) = rest.windows(5).position(frame::may_start_small) {
            rest = &rest[start..];
            match frame::unwrap_next(&mut rest) {
                Ok(mut body) => match codec::decode_next(&mut body) {
                    Ok(entry) => visit(entry, end - (rest.len() + body.bytes.len()) as u64, body.bytes.len()),
                    Err(Flaw::Unknown) => return Err(Flaw::Unknown.into()),
                    Err(_) => {}
                },
                // Rebuilding without it would destroy what a newer Ploy can read.
                Err(newer @ Flaw::Newer(_)) => return Err(newer.into()),
                Err(_) => rest = &rest[1..],
            }
        }
        segment.clear();
    }
    Ok(())
}
