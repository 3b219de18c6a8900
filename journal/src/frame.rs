//! The bytes of a record. This is the only module that knows bincode.
//!
//! A frame is a version byte, the body's length, the body's CRC-32, the CRC-32 of those nine bytes, and
//! the body. The header has its own checksum so that a damaged length is not taken for a torn write.

use std::io;

use bincode::config::{Configuration, Limit, LittleEndian, Varint};
use ploy_runtime::stored::{self, VERSION};
use serde::Serialize;
use serde::de::DeserializeOwned;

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

/// What a frame holds, and the version that wrote it.
#[derive(Clone, Copy)]
pub(crate) struct Body<'a> {
    pub version: u8,
    pub bytes: &'a [u8],
}

impl<'a> Body<'a> {
    pub fn current(bytes: &'a [u8]) -> Self {
        Self { version: VERSION, bytes }
    }

    /// Decodes the value at its start, and moves past it.
    pub fn decode_next<T: DeserializeOwned>(&mut self) -> Result<T, Flaw> {
        let decoded = stored::reading(self.version, || bincode::serde::decode_from_slice(self.bytes, CONFIG));
        let (value, used) = decoded.map_err(|_| Flaw::Malformed)?;
        self.bytes = &self.bytes[used..];
        Ok(value)
    }

    pub fn decode<T: DeserializeOwned>(mut self) -> Result<T, Flaw> {
        let value = self.decode_next()?;
        if self.bytes.is_empty() { Ok(value) } else { Err(Flaw::Malformed) }
    }

    pub fn wrap(self) -> Vec<u8> {
        let mut frame = Vec::with_capacity(HEADER_BYTES + self.bytes.len());
        frame.push(self.version);
        frame.extend((self.bytes.len() as u32).to_le_bytes());
        frame.extend(crc32fast::hash(self.bytes).to_le_bytes());
        frame.extend(crc32fast::hash(&frame).to_le_bytes());
        frame.extend_from_slice(self.bytes);
        frame
    }
}

/// Checks the frame at the start of `bytes`, moves past it and gives its body.
pub(crate) fn unwrap_next<'a>(bytes: &mut &'a [u8]) -> Result<Body<'a>, Flaw> {
    let (header, rest) = bytes.split_first_chunk::<HEADER_BYTES>().ok_or(Flaw::CutOff)?;
    let number = |at: usize| u32::from_le_bytes([header[at], header[at + 1], header[at + 2], header[at + 3]]);
    if crc32fast::hash(&header[..9]) != number(9) {
        return Err(Flaw::Checksum);
    }
    let (body, rest) = rest.split_at_checked(number(1) as usize).ok_or(Flaw::CutOff)?;
    if crc32fast::hash(body) != number(5) {
        return Err(Flaw::Checksum);
    }
    if header[0] > VERSION {
        return Err(Flaw::Newer(header[0].into()));
    }
    *bytes = rest;
    Ok(Body { version: header[0], bytes: body })
}

/// One value as one frame.
pub(crate) fn seal(value: &impl Serialize) -> Result<Vec<u8>, Flaw> {
    Ok(Body::current(&encode(value)?).wrap())
}

pub(crate) fn unseal_next<T: DeserializeOwned>(bytes: &mut &[u8]) -> Result<T, Flaw> {
    let mut rest = *bytes;
    let value = unwrap_next(&mut rest)?.decode()?;
    *bytes = rest;
    Ok(value)
}

/// A quick test of whether five bytes could start a frame of under 64 KiB.
pub(crate) fn may_start_small(bytes: &[u8]) -> bool {
    matches!(bytes, [1..=u8::MAX, _, _, 0, 0])
}
