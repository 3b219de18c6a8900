//! Reads format 1, which held values by position, in bincode. Frozen: it knows none of today's types.
//!
//! `layout.txt` lists the types of that day. By it, a value is rewritten as format 2 would have written it.

mod layout;
#[cfg(test)]
mod tests;

use std::sync::LazyLock;

use bincode::BorrowDecode;
use miniz_oxide::inflate::decompress_to_vec_with_limit;
use rmp::encode;

use self::layout::Shape;

const MAX_PACK_BYTES: usize = 12 << 20;

/// The types that a frame could start with.
#[derive(Clone, Copy)]
pub(crate) enum Root {
    Step,
    Entry,
    Summary,
    Tail,
}

impl Root {
    fn shape(self) -> &'static Shape {
        static SHAPES: LazyLock<[Shape; 4]> =
            LazyLock::new(|| layout::shapes(["Step", "Entry", "Summary", "(u64, u64, u32)"]));
        &SHAPES[self as usize]
    }
}

/// Moves past the value at the start of `bytes`, and gives it as MessagePack.
pub(crate) fn transcode(root: Root, bytes: &mut &[u8]) -> Option<Vec<u8>> {
    let mut output = Vec::new();
    copy(root.shape(), bytes, &mut output).map(|()| output)
}

fn copy(shape: &Shape, input: &mut &[u8], output: &mut Vec<u8>) -> Option<()> {
    match shape {
        Shape::Bool => encode::write_bool(output, read(input)?).ok(),
        Shape::Byte => encode::write_uint(output, read::<u8>(input)?.into()).ok().map(drop),
        Shape::Unsigned => encode::write_uint(output, read(input)?).ok().map(drop),
        Shape::Signed => encode::write_sint(output, read(input)?).ok().map(drop),
        Shape::Char => encode::write_str(output, read::<char>(input)?.encode_utf8(&mut [0; 4])).ok(),
        Shape::String => encode::write_str(output, read(input)?).ok(),
        Shape::Option(some) => match read(input)? {
            true => copy(some, input, output),
            false => encode::write_nil(output).ok(),
        },
        // Every item takes a byte at least, so a length that lies ends with the input.
        Shape::List(item) => {
            let length = read(input)?;
            encode::write_array_len(output, length).ok()?;
            (0..length).try_for_each(|_| copy(item, input, output))
        }
        Shape::Tuple(parts) => {
            encode::write_array_len(output, parts.len() as u32).ok()?;
            parts.iter().try_for_each(|part| copy(part, input, output))
        }
        Shape::Struct(fields) => {
            encode::write_map_len(output, fields.len() as u32).ok()?;
            fields.iter().try_for_each(|(name, field)| {
                encode::write_str(output, name).ok()?;
                copy(field, input, output)
            })
        }
        Shape::Enum(variants) => match variants.get(read::<u32>(input)? as usize)? {
            (name, None) => encode::write_str(output, name).ok(),
            (name, Some(content)) => {
                encode::write_map_len(output, 1).ok()?;
                encode::write_str(output, name).ok()?;
                copy(content, input, output)
            }
        },
    }
}

fn read<'a, T: BorrowDecode<'a, ()>>(input: &mut &'a [u8]) -> Option<T> {
    let (value, used) = bincode::borrow_decode_from_slice(input, bincode::config::standard()).ok()?;
    *input = &input[used..];
    Some(value)
}

/// A pack was raw deflate, of runs. A run is three 32-bit numbers, (new, distance, repeated): append the
/// `new` bytes that follow, and then copy `repeated` bytes from `distance` back.
pub(crate) fn decompress(pack: &[u8]) -> Option<Vec<u8>> {
    let runs = decompress_to_vec_with_limit(pack, 2 * MAX_PACK_BYTES).ok()?;
    let (mut runs, mut plain) = (runs.as_slice(), Vec::new());
    while !runs.is_empty() {
        let mut number = || Some(u32::from_le_bytes(runs.split_off(..4)?.try_into().ok()?) as usize);
        let (new, distance, repeated) = (number()?, number()?, number()?);
        let end = plain.len() + new + repeated;
        if end > MAX_PACK_BYTES || (distance == 0 && repeated > 0) {
            return None;
        }
        plain.extend_from_slice(runs.split_off(..new)?);
        let from = plain.len().checked_sub(distance)?;
        // A repeat may overlap itself, and then doubles each time round.
        while plain.len() < end {
            plain.extend_from_within(from..plain.len().min(from + end - plain.len()));
        }
    }
    Some(plain)
}
