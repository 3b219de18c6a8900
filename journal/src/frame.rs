//! The bytes of a record. This is the only module that knows bincode.
//!
//! A frame is a version byte, the body's length, the body's CRC-32, the CRC-32 of those nine bytes, and
//! the body. The header has its own checksum so that a damaged length is not taken for a torn write.

use std::io;

use bincode::config::{Configuration, Limit, LittleEndian, Varint};
use serde::Serialize;
use serde::de::DeserializeOwned;

const VERSION: u8 = 1;
const HEADER_BYTES: usize = 13;
/// The largest encoded step. An observation with every element at its longest is a third of this.
pub(crate) const MAX_RECORD_BYTES: usize = 8 << 20;

/// Bincode counts a number by its size in memory, which is up to eight times its size on disk.
const CONFIG: Configuration<LittleEndian, Varint, Limit<{ 8 * MAX_RECORD_BYTES }>> =
    bincode::config::standard().with_limit();

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Flaw {
    CutOff,
    Checksum,
    Missing,
    Malformed,
    TooLarge,
    Newer(u32),
}

impl From<Flaw> for io::Error {
    fn from(flaw: Flaw) -> Self {
        match flaw {
            Flaw::Newer(version) => Self::new(io::ErrorKind::Unsupported, format!("format {version}")),
            _ => Self::new(io::ErrorKind::InvalidData, crate::faults::flaw(flaw).en),
        }
    }
}

pub(crate) fn encode(value: &impl Serialize) -> Result<Vec<u8>, Flaw> {
    let bytes = bincode::serde::encode_to_vec(value, CONFIG).map_err(|_| Flaw::Malformed)?;
    if bytes.len() > MAX_RECORD_BYTES { Err(Flaw::TooLarge) } else { Ok(bytes) }
}

/// Decodes the value at the start of `bytes`, and moves past it.
pub(crate) fn decode_next<T: DeserializeOwned>(bytes: &mut &[u8]) -> Result<T, Flaw> {
    let (value, used) = bincode::serde::decode_from_slice(bytes, CONFIG).map_err(|_| Flaw::Malformed)?;
    *bytes = &bytes[used..];
    Ok(value)
}

pub(crate) fn decode<T: DeserializeOwned>(mut bytes: &[u8]) -> Result<T, Flaw> {
    let value = decode_next(&mut bytes)?;
    if bytes.is_empty() { Ok(value) } else { Err(Flaw::Malformed) }
}

pub(crate) fn wrap(body: &[u8]) -> Vec<u8> {
    let mut frame = Vec::with_capacity(HEADER_BYTES + body.len());
    frame.push(VERSION);
    frame.extend((body.len() as u32).to_le_bytes());
    frame.extend(crc32fast::hash(body).to_le_bytes());
    frame.extend(crc32fast::hash(&frame).to_le_bytes());
    frame.extend_from_slice(body);
    frame
}

/// Checks the frame at the start of `bytes`, moves past it and gives its body.
pub(crate) fn unwrap_next<'a>(bytes: &mut &'a [u8]) -> Result<&'a [u8], Flaw> {
    let (header, rest) = bytes.split_first_chunk::<HEADER_BYTES>().ok_or(Flaw::CutOff)?;
    let number = |at: usize| u32::from_le_bytes([header[at], header[at + 1], header[at + 2], header[at + 3]]);
    if crc32fast::hash(&header[..9]) != number(9) {
        return Err(Flaw::Checksum);
    }
    let (body, rest) = rest.split_at_checked(number(1) as usize).ok_or(Flaw::CutOff)?;
    if crc32fast::hash(body) != number(5) {
        return Err(Flaw::Checksum);
    }
    if header[0] != VERSION {
        return Err(Flaw::Newer(header[0].into()));
    }
    *bytes = rest;
    Ok(body)
}

/// One value as one frame.
pub(crate) fn seal(value: &impl Serialize) -> Result<Vec<u8>, Flaw> {
    Ok(wrap(&encode(value)?))
}

pub(crate) fn unseal_next<T: DeserializeOwned>(bytes: &mut &[u8]) -> Result<T, Flaw> {
    let mut rest = *bytes;
    let value = decode(unwrap_next(&mut rest)?)?;
    *bytes = rest;
    Ok(value)
}

/// A quick test of whether five bytes could start a frame of under 64 KiB.
pub(crate) fn may_start_small(bytes: &[u8]) -> bool {
    matches!(bytes, [1..=u8::MAX, _, _, 0, 0])
}
