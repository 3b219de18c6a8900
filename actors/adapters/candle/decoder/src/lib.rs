//! A quantized decoder for the Llama, Qwen3 and Qwen3-VL families, with a cache that is reused from
//! prompt to prompt.
//!
//! [`prepare`] turns a checkpoint into one file, which [`open`] maps into memory. The crate knows
//! nothing of Ploy, and holds every hot loop, so it alone is optimised in development builds.

mod attention;
mod cache;
mod checkpoint;
mod decoder;
mod generate;
mod gpu;
mod grammar;
mod math;
mod matrix;
mod prepared;
mod sealed;
mod shape;
mod simd;
#[cfg(test)]
mod tests;
mod vision;
mod vocabulary;
mod weights;

use std::io;
use std::path::Path;

pub use decoder::{Decoder, PICTURE};
pub use generate::{Choice, Writing, Written};
pub use grammar::CallGrammar;
pub use shape::Family;
pub use vision::{Picture, PictureEmbedding, Tower, prepare_tower};
pub use vocabulary::Vocabulary;
pub use weights::prepare;

pub type Token = u32;

/// Asked many times in each layer. When it says yes, the work ends with [`Error::Stopped`].
pub type Stopped<'a> = &'a (dyn Fn() -> bool + Sync);

/// Gets the layers done, and how many there are.
pub type Progress<'a> = &'a dyn Fn(u64, u64);

#[derive(Debug)]
pub enum Error {
    Stopped,
    /// A file is cut off or corrupt.
    Damaged,
    /// The checkpoint needs something that this decoder lacks, named as its configuration names it.
    Unsupported(String),
    /// The tokens don't fit in the context.
    TooLong,
    Io(io::Error),
}

impl From<io::Error> for Error {
    fn from(error: io::Error) -> Self {
        Self::Io(error)
    }
}

fn check(stopped: Stopped) -> Result<(), Error> {
    if stopped() { Err(Error::Stopped) } else { Ok(()) }
}

/// Whether a checkpoint can be run. A folder needs no weights for this, and a GGUF file only its start.
pub fn inspect(path: &Path) -> Result<(Family, Vocabulary), Error> {
    let checkpoint = checkpoint::Checkpoint::open(path)?;
    let shape = checkpoint.shape()?;
    Ok((shape.family, Vocabulary::parse(&checkpoint.tokenizer()?, shape.vocabulary)?))
}

/// Maps and verifies a file that [`prepare`] wrote, with room for `context` tokens.
pub fn open(path: &Path, context: usize, stopped: Stopped) -> Result<(Decoder, Vocabulary), Error> {
    let weights = weights::Weights::open(path, stopped)?;
    let vocabulary =
        Vocabulary::parse(weights.bytes(&weights.layout.tokenizer), weights.layout.shape.vocabulary)?;
    Ok((Decoder::new(weights, context), vocabulary))
}
