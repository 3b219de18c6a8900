//! A checksum of the newest segment of sled's log, to be checked before sled sees it.
//!
//! Sled takes a bad byte in that segment for a torn write. On opening it zeroes everything after the
//! byte, and only then reports damage, when there is nothing left to salvage.

use std::fs::{self, File};
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::Path;

use crate::codec::{self, Root, Stored};
use crate::disk;

/// Sled's file is made of segments, which no value crosses.
pub(crate) const SEGMENT_BYTES: u64 = 512 << 10;
const SEAL: &str = "tail";

/// An offset, a length and a checksum.
type Tail = (u64, u64, u32);

impl Stored for Tail {
    const FORMAT_1: Root = Root::Tail;
}

/// Records the offset, length and checksum of what the newest segment holds.
pub(crate) fn seal(store: &Path) -> io::Result<()> {
    let log = File::open(store.join("db"))?;
    let mut newest = (None, 0);
    for offset in (0..log.metadata()?.len()).step_by(SEGMENT_BYTES as usize) {
        newest = newest.max((position_in_log(&read(&log, offset, 20)?), offset));
    }
    let segment = read(&log, newest.1, SEGMENT_BYTES)?;
    let length = segment.iter().rposition(|&byte| byte != 0).map_or(0, |last| last + 1);
    let partial = store.join("tail.generating");
    let mut file = disk::open(&partial)?;
    file.write_all(&codec::to_frame(&(newest.1, length as u64, crc32fast::hash(&segment[..length])))?)?;
    file.sync_all()?;
    fs::rename(partial, store.join(SEAL))
}

/// Call before writing, which may free that segment for other data.
pub(crate) fn unseal(store: &Path) -> io::Result<()> {
    disk::if_present(fs::remove_file(store.join(SEAL))).map(drop)
}

pub(crate) fn check(store: &Path) -> io::Result<()> {
    let Some(seal) = disk::if_present(fs::read(store.join(SEAL)))? else { return Ok(()) };
    let (offset, length, checksum): Tail = codec::from_next_frame(&mut seal.as_slice())?;
    if crc32fast::hash(&read(&File::open(store.join("db"))?, offset, length)?) == checksum {
        return Ok(());
    }
    let place = format!("bytes {offset} to {} of db have changed", offset + length);
    Err(io::Error::new(io::ErrorKind::InvalidData, place))
}

/// A segment's header is an inverted CRC-32 of the next 16 bytes, which start with its position, inverted too.
fn position_in_log(header: &[u8]) -> Option<u64> {
    let (checksum, rest) = header.split_first_chunk()?;
    let position = u64::from_le_bytes(*rest.first_chunk()?) ^ (u64::MAX >> 1);
    (!u32::from_le_bytes(*checksum) == crc32fast::hash(rest)).then_some(position)
}

fn read(mut log: &File, offset: u64, length: u64) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::with_capacity(length.min(SEGMENT_BYTES) as usize);
    log.seek(SeekFrom::Start(offset))?;
    log.take(length).read_to_end(&mut bytes)?;
    Ok(bytes)
}
