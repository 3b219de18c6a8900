//! Compressing a task's steps together, where each observation repeats most of the last.
//!
//! Deflate looks back only 32 KiB, less than one large observation. So long repeats are first replaced
//! by references to their earlier copy, however far back, and deflate takes what is left.

use miniz_oxide::deflate::compress_to_vec;
use miniz_oxide::inflate::decompress_to_vec_with_limit;
use ploy_runtime::event::Step;

use crate::frame::{self, Body, Flaw, MAX_RECORD_BYTES};

/// A pack is closed once it holds this much, so none is larger than this and one more record.
const FULL_PACK_BYTES: usize = 4 << 20;
const MAX_PACK_BYTES: usize = FULL_PACK_BYTES + MAX_RECORD_BYTES;
/// The shortest repeat that is looked for. Deflate does better on shorter ones.
const BLOCK: usize = 32;
const TABLE_BITS: u32 = 16;

/// Takes encoded steps and gives frames.
#[derive(Default)]
pub(crate) struct Packer {
    packs: Vec<u8>,
    plain: Vec<u8>,
    /// A pack has the version of its records, so that an update between two of them starts a new one.
    version: u8,
}

impl Packer {
    pub fn add(&mut self, record: Body) {
        if record.version != self.version {
            self.close();
            self.version = record.version;
        }
        self.plain.extend_from_slice(record.bytes);
        if self.plain.len() >= FULL_PACK_BYTES {
            self.close();
        }
    }

    pub fn finish(mut self) -> Vec<u8> {
        self.close();
        self.packs
    }

    fn close(&mut self) {
        if !self.plain.is_empty() {
            let bytes = &compress_to_vec(&shorten(&self.plain), 6);
            self.packs.extend(Body { version: self.version, bytes }.wrap());
            self.plain.clear();
        }
    }
}

/// Adds the steps of every pack to `steps`, up to the first flaw.
pub(crate) fn unpack(mut packs: &[u8], steps: &mut Vec<Step>) -> Result<(), Flaw> {
    while !packs.is_empty() {
        let pack = frame::unwrap_next(&mut packs)?;
        let short = decompress_to_vec_with_limit(pack.bytes, 2 * MAX_PACK_BYTES);
        let plain = restore(&short.map_err(|_| Flaw::Malformed)?).ok_or(Flaw::Malformed)?;
        let mut rest = Body { bytes: &plain, ..pack };
        while !rest.bytes.is_empty() {
            steps.push(rest.decode_next()?);
        }
    }
    Ok(())
}

/// Writes runs of three 32-bit numbers, (new, distance, repeated), each followed by its new bytes.
pub(crate) fn shorten(plain: &[u8]) -> Vec<u8> {
    let mut short = Vec::new();
    let mut run = |new: &[u8], distance: usize, repeated: usize| {
        short
            .extend([new.len(), distance, repeated].iter().flat_map(|&number| (number as u32).to_le_bytes()));
        short.extend_from_slice(new);
    };
    let slot = |at: usize| (crc32fast::hash(&plain[at..at + BLOCK]) >> (32 - TABLE_BITS)) as usize;
    let mut latest = vec![0_u32; 1 << TABLE_BITS];
    let (mut at, mut written, mut indexed, mut distance) = (0, 0, 0, 0);
    while at + BLOCK <= plain.len() {
        while indexed + BLOCK <= at {
            latest[slot(indexed)] = indexed as u32;
            indexed += BLOCK;
        }
        let repeats =
            |distance: usize| distance > 0 && plain[at - distance..][..BLOCK] == plain[at..][..BLOCK];
        // After a small change, the text most likely goes on as it did before.
        if !repeats(distance) {
            let other = at - latest[slot(at)] as usize;
            if !repeats(other) {
                at += 1;
                continue;
            }
            distance = other;
        }
        let mut start = at;
        while start > written.max(distance) && plain[start - 1] == plain[start - 1 - distance] {
            start -= 1;
        }
        at += common_start(&plain[at - distance..], &plain[at..]);
        run(&plain[written..start], distance, at - start);
        written = at;
    }
    run(&plain[written..], 0, 0);
    short
}

fn common_start(one: &[u8], other: &[u8]) -> usize {
    let blocks = one.chunks_exact(BLOCK).zip(other.chunks_exact(BLOCK)).take_while(|(a, b)| a == b).count();
    let same = blocks * BLOCK;
    same + one[same..].iter().zip(&other[same..]).take_while(|(a, b)| a == b).count()
}

pub(crate) fn restore(mut short: &[u8]) -> Option<Vec<u8>> {
    let mut plain = Vec::new();
    while !short.is_empty() {
        let mut number = || Some(u32::from_le_bytes(short.split_off(..4)?.try_into().ok()?) as usize);
        let (new, distance, repeated) = (number()?, number()?, number()?);
        let end = plain.len() + new + repeated;
        if end > MAX_PACK_BYTES || (distance == 0 && repeated > 0) {
            return None;
        }
        plain.extend_from_slice(short.split_off(..new)?);
        let from = plain.len().checked_sub(distance)?;
        // A repeat may overlap itself, and then doubles each time round.
        while plain.len() < end {
            plain.extend_from_within(from..plain.len().min(from + end - plain.len()));
        }
    }
    Some(plain)
}
