//! A quantized decoder for the Llama, SmolLM3, Qwen3 and Qwen3-VL families, with a cache that is reused
//! from prompt to prompt.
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
mod sampling;
mod sealed;
mod shape;
mod simd;
#[cfg(test)]
mod tests;
mod types;
mod vision;
mod vocabulary;
mod weights;

use std::path::Path;

pub use decoder::{Decoder, PICTURE};
pub use generate::{Writing, Written};
pub use gpu::has_gpu;
pub use grammar::CallGrammar;
pub use shape::Family;
use types::check;
pub use types::{Error, Progress, Stopped, Token};
pub use vision::{Picture, PictureEmbedding, Tower, prepare_tower};
pub use vocabulary::{ChatTemplate, Vocabulary};
pub use weights::prepare;

/// Whether a checkpoint can be run. A folder needs no weights for this, and a GGUF file only its start.
pub fn inspect(path: &Path) -> Result<(Family, Vocabulary), Error> {
    let checkpoint = checkpoint::Checkpoint::open(path)?;
    let shape = checkpoint.shape()?;
    Ok((
        shape.family,
        Vocabulary::parse(&checkpoint.tokenizer()?, shape.vocabulary, checkpoint.chat_template()?)?,
    ))
}

/// Maps and verifies a file that [`prepare`] wrote, with room for `context` tokens.
pub fn open(path: &Path, context: usize, stopped: Stopped) -> Result<(Decoder, Vocabulary), Error> {
    let weights = weights::Weights::open(path, stopped)?;
    let layout = &weights.layout;
    let vocabulary = Vocabulary::parse(
        weights.bytes(&layout.tokenizer),
        layout.shape.vocabulary,
        layout.chat_template.clone(),
    )?;
    Ok((Decoder::new(weights, context), vocabulary))
}
