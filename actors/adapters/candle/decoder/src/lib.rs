//! A quantized decoder for the Llama family, with a cache that is reused from prompt to prompt.
//!
//! [`prepare`] turns a checkpoint into one file, which [`open`] maps into memory. The crate knows
//! nothing of Ploy, and holds every hot loop, so it alone is optimised in development builds.

mod attention;
mod cache;
mod decoder;
mod generate;
mod math;
mod matrix;
mod sealed;
mod shape;
#[cfg(test)]
mod tests;
mod vocabulary;
mod weights;

use std::io;
use std::path::Path;

pub use decoder::Decoder;
pub use generate::{Choice, Writing};
pub use vocabulary::Vocabulary;
pub use weights::prepare;

pub type Token = u32;

/// Asked at least once a layer. When it says yes, the work ends with [`Error::Stopped`].
pub type Stopped<'a> = &'a (dyn Fn() -> bool + Sync);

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

/// Maps and verifies a file that [`prepare`] wrote, with room for `context` tokens.
pub fn open(path: &Path, context: usize, stopped: Stopped) -> Result<(Decoder, Vocabulary), Error> {
    let weights = weights::Weights::open(path, stopped)?;
    let vocabulary = Vocabulary::parse(weights.tokenizer(), weights.shape.vocabulary)?;
    Ok((Decoder::new(weights, context), vocabulary))
}
