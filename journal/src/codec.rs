//! Values as bytes, and back. Only this module knows how the formats differ.
//!
//! A body is a row of bincode byte strings. Each holds one value as MessagePack, with the names of its
//! fields and variants, so that a type can grow and be reordered.

use std::borrow::Cow;
use std::collections::BTreeMap;

use bincode::config::standard;
use ploy_runtime::event::{Event, Step};
use ploy_runtime::ids::Timestamp;
use serde::de::{DeserializeOwned, IgnoredAny};
use serde::{Deserialize, Serialize};

use crate::flaw::Flaw;
use crate::format1;
pub(crate) use crate::format1::Root;
use crate::frame::{self, Body};

/// The largest encoded step. An observation with every element at its longest is under half of this.
const MAX_VALUE_BYTES: usize = 8 << 20;
const MAX_DEPTH: usize = 64;
/// Leaves room for a full pack and one more step, also one that grew when it was read from format 1.
const MAX_PACK_BYTES: u64 = 128 << 20;

/// A type that a body can hold.
pub(crate) trait Stored: DeserializeOwned {
    /// What it was in format 1.
    const FORMAT_1: Root;
}

/// A step, as the journal and exports hold it.
#[derive(Serialize, Deserialize)]
pub(crate) struct StoredStep<'a> {
    /// The version of the rules that decided it.
    #[serde(default = "rules_of_format_1")]
    rules: u32,
    at: Timestamp,
    events: Cow<'a, [Event]>,
}

fn rules_of_format_1() -> u32 {
    1
}

impl Stored for StoredStep<'_> {
    const FORMAT_1: Root = Root::Step;
}

impl<'a> StoredStep<'a> {
    pub fn new(Step { at, events }: &'a Step, rules: u32) -> Self {
        Self { rules, at: *at, events: events.into() }
    }

    /// The step, and the version of its rules.
    pub fn into_parts(self) -> (Step, u32) {
        (Step { at: self.at, events: self.events.into_owned() }, self.rules)
    }
}

/// One value, as a body of today's format.
pub(crate) fn encode(value: &impl Serialize) -> Result<Vec<u8>, Flaw> {
    let value = rmp_serde::to_vec_named(value).map_err(|_| Flaw::Malformed)?;
    if value.len() > MAX_VALUE_BYTES { Err(Flaw::TooLarge) } else { delimit(&value) }
}

/// The body's one value in today's format, whichever it had.
pub(crate) fn upgrade<T: Stored>(mut body: Body) -> Result<Vec<u8>, Flaw> {
    delimit(&split_next::<T>(&mut body)?)
}

fn delimit(value: &[u8]) -> Result<Vec<u8>, Flaw> {
    bincode::encode_to_vec(value, standard()).map_err(|_| Flaw::Malformed)
}

/// Moves past the value at the body's start, and gives it ready to be [parsed](parse).
pub(crate) fn split_next<'a, T: Stored>(body: &mut Body<'a>) -> Result<Cow<'a, [u8]>, Flaw> {
    if body.version == 1 {
        return format1::transcode(T::FORMAT_1, &mut body.bytes).map(Cow::Owned).ok_or(Flaw::Malformed);
    }
    let (value, used) =
        bincode::borrow_decode_from_slice(body.bytes, standard()).map_err(|_| Flaw::Malformed)?;
    body.bytes = &body.bytes[used..];
    Ok(Cow::Borrowed(value))
}

pub(crate) fn parse<T: Stored>(value: &[u8]) -> Result<T, Flaw> {
    fn read<T: DeserializeOwned>(value: &[u8]) -> Option<T> {
        let mut deserializer = rmp_serde::Deserializer::from_read_ref(value);
        deserializer.set_max_depth(MAX_DEPTH);
        T::deserialize(&mut deserializer).ok()
    }
    read(value)
        .ok_or_else(|| read::<BTreeMap<String, IgnoredAny>>(value).map_or(Flaw::Malformed, |_| Flaw::Unknown))
}

/// Decodes the value at the body's start, and moves past it.
pub(crate) fn decode_next<T: Stored>(body: &mut Body) -> Result<T, Flaw> {
    parse(&split_next::<T>(body)?)
}

pub(crate) fn decode<T: Stored>(mut body: Body) -> Result<T, Flaw> {
    let value = decode_next(&mut body)?;
    if body.bytes.is_empty() { Ok(value) } else { Err(Flaw::Malformed) }
}

/// One value as one frame.
pub(crate) fn to_frame(value: &impl Serialize) -> Result<Vec<u8>, Flaw> {
    Ok(Body::current(&encode(value)?).wrap())
}

/// Decodes the frame at the start of `bytes`, and moves past it if it is whole.
pub(crate) fn from_next_frame<T: Stored>(bytes: &mut &[u8]) -> Result<T, Flaw> {
    let mut rest = *bytes;
    let value = decode(frame::unwrap_next(&mut rest)?)?;
    *bytes = rest;
    Ok(value)
}

/// A body of many values, as a frame.
pub(crate) fn compress(plain: &[u8]) -> Result<Vec<u8>, Flaw> {
    let bytes = zstd::bulk::compress(plain, zstd::DEFAULT_COMPRESSION_LEVEL).map_err(|_| Flaw::TooLarge)?;
    Ok(Body::current(&bytes).wrap())
}

pub(crate) fn decompress(pack: Body) -> Result<Vec<u8>, Flaw> {
    if pack.version == 1 {
        return format1::decompress(pack.bytes).ok_or(Flaw::Malformed);
    }
    let size = zstd::zstd_safe::get_frame_content_size(pack.bytes).ok().flatten();
    let size = size.filter(|&size| size <= MAX_PACK_BYTES).ok_or(Flaw::Malformed)?;
    zstd::bulk::decompress(pack.bytes, size as usize).map_err(|_| Flaw::Malformed)
}
