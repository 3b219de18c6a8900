//! A task's steps, compressed together, because each observation repeats most of the last.

use std::panic::resume_unwind;
use std::thread;

use ploy_runtime::event::Step;

use crate::codec::{self, StoredStep};
use crate::flaw::Flaw;
use crate::frame::{self, Body};

/// A pack is closed once it holds this much.
const FULL_PACK_BYTES: usize = 12 << 20;
/// Less than this is not worth a thread.
const BYTES_PER_THREAD: usize = 256 << 10;

/// Takes encoded steps of any format, and gives frames of today's.
#[derive(Default)]
pub(crate) struct Packer {
    packs: Vec<u8>,
    plain: Vec<u8>,
}

impl Packer {
    pub fn add(&mut self, step: Body) -> Result<(), Flaw> {
        self.plain.extend(codec::upgrade::<StoredStep>(step)?);
        if self.plain.len() >= FULL_PACK_BYTES { self.close() } else { Ok(()) }
    }

    pub fn finish(mut self) -> Result<Vec<u8>, Flaw> {
        self.close().map(|()| self.packs)
    }

    fn close(&mut self) -> Result<(), Flaw> {
        if !self.plain.is_empty() {
            self.packs.extend(codec::compress(&self.plain)?);
            self.plain.clear();
        }
        Ok(())
    }
}

/// Adds the steps of every pack to `steps`, each with the version of its rules, up to the first flaw.
pub(crate) fn unpack(mut packs: &[u8], steps: &mut Vec<(Step, u32)>) -> Result<(), Flaw> {
    while !packs.is_empty() {
        let pack = frame::unwrap_next(&mut packs)?;
        let plain = codec::decompress(pack)?;
        let (mut rest, mut values) = (Body { bytes: &plain, ..pack }, Vec::new());
        while !rest.bytes.is_empty() {
            values.push(codec::split_next::<StoredStep>(&mut rest)?);
        }
        let parsed = map_in_parallel(&values, plain.len() / BYTES_PER_THREAD, |value| codec::parse(value));
        parsed.into_iter().try_for_each(|step| step.map(|step: StoredStep| steps.push(step.into_parts())))?;
    }
    Ok(())
}

/// Decoding is most of the time that a long task takes to load.
fn map_in_parallel<T: Sync, U: Send>(
    items: &[T],
    max_threads: usize,
    map: impl Fn(&T) -> U + Sync,
) -> Vec<U> {
    let map_all = |items: &[T]| items.iter().map(&map).collect::<Vec<_>>();
    if max_threads < 2 {
        return map_all(items);
    }
    let threads = thread::available_parallelism().map_or(1, usize::from).min(max_threads);
    thread::scope(|scope| {
        let runs = items.chunks(items.len().div_ceil(threads).max(1));
        let runs: Vec<_> = runs.map(|run| scope.spawn(move || map_all(run))).collect();
        runs.into_iter().flat_map(|run| run.join().unwrap_or_else(|panic| resume_unwind(panic))).collect()
    })
}
