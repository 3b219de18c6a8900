//! The envelope of a record, which is the same in every format.
//!
//! A frame is a version byte, the body's length, the body's CRC-32, the CRC-32 of those nine bytes, and
//! the body. The header has its own checksum so that a damaged length is not taken for a torn write.

use crate::flaw::Flaw;

/// The format of the records and exports that this Ploy writes.
pub(crate) const VERSION: u8 = 2;
const HEADER_BYTES: usize = 13;
/// The longest frame that [`may_start_small`] finds.
pub(crate) const MAX_SMALL_BYTES: usize = HEADER_BYTES + u16::MAX as usize;

/// What a frame holds, and the format that it has.
#[derive(Clone, Copy)]
pub(crate) struct Body<'a> {
    pub version: u8,
    pub bytes: &'a [u8],
}

impl<'a> Body<'a> {
    pub fn current(bytes: &'a [u8]) -> Self {
        Self { version: VERSION, bytes }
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

/// A quick test of whether five bytes could start a frame of under 64 KiB.
pub(crate) fn may_start_small(bytes: &[u8]) -> bool {
    matches!(bytes, [1..=u8::MAX, _, _, 0, 0])
}
