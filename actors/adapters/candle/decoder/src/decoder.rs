//! The forward pass.

use std::path::Path;

use crate::attention::{Rotation, attend};
use crate::cache::Cache;
use crate::matrix::Inputs;
use crate::weights::{Slot, Weights};
use crate::{Error, Stopped, Token, math};

/// Tokens that go through the layers together. It bounds the working memory and the wait for a stop.
const CHUNK: usize = 60;

pub struct Decoder {
    weights: Weights,
    cache: Cache,
}

impl Decoder {
    pub(crate) fn new(weights: Weights, context: usize) -> Self {
        Self { cache: Cache::new(&weights.shape, context.min(weights.shape.positions)), weights }
    }

    /// The most tokens that it can hold.
    pub fn context(&self) -> usize {
        self.cache.capacity
    }

    /// The logits of the token after `tokens`. Only what differs from the last call is computed.
    pub fn logits(&mut self, tokens: &[Token], stopped: Stopped) -> Result<Vec<f32>, Error> {
        // On a pool thread the many small parallel loops start without a hand-over each.
        rayon::scope(|_| {
            let last = self.read(tokens, stopped)?;
            let layout = &self.weights.layout;
            Ok(self.weights.matrix(&layout.head).times(&normalised(&self.weights, &last, &layout.final_norm)))
        })
    }

    /// Makes the cache start with `prefix`: as it is, or from `file`, or else by reading the prefix and
    /// saving it there. The file is only a shortcut, so one that can't be read or written is passed over.
    pub fn recall(&mut self, prefix: &[Token], file: &Path, stopped: Stopped) -> Result<(), Error> {
        let checksum = self.weights.checksum();
        if prefix.len() > self.context() {
            return Err(Error::TooLong);
        }
        if !self.cache.tokens.starts_with(prefix) && self.cache.load(file, checksum, prefix, stopped).is_err()
        {
            rayon::scope(|_| self.read(prefix, stopped))?;
            let lock = std::fs::File::create(file.with_extension("lock"));
            if lock.as_ref().is_ok_and(|lock| lock.try_lock().is_ok()) {
                let _ = self.cache.save(file, checksum);
            }
        }
        Ok(())
    }

    /// Leaves exactly `tokens` in the cache, and returns the last one's final vector.
    fn read(&mut self, tokens: &[Token], stopped: Stopped) -> Result<Vec<f32>, Error> {
        assert!(!tokens.is_empty(), "a prompt has at least one token");
        if tokens.len() > self.context() {
            return Err(Error::TooLong);
        }
        let shared =
            self.cache.tokens.iter().zip(tokens).take_while(|(cached, token)| cached == token).count();
        let kept = shared.min(tokens.len() - 1);
        self.cache.tokens.truncate(kept);
        let mut vectors = Vec::new();
        for chunk in tokens[kept..].chunks(CHUNK) {
            vectors = self.read_chunk(chunk, stopped)?;
            self.cache.tokens.extend(chunk);
        }
        Ok(vectors.split_off(vectors.len() - self.weights.shape.width))
    }

    fn read_chunk(&mut self, tokens: &[Token], stopped: Stopped) -> Result<Vec<f32>, Error> {
        let weights = &self.weights;
        let (shape, embedding) = (&weights.shape, weights.matrix(&weights.layout.embedding));
        let rotation = Rotation::new(shape, self.cache.tokens.len(), tokens.len());
        let mut vectors: Vec<f32> = tokens.iter().flat_map(|&token| embedding.row(token as usize)).collect();
        for (layer, cache) in weights.layout.layers.iter().zip(&mut self.cache.layers) {
            if stopped() {
                return Err(Error::Stopped);
            }
            let inputs = normalised(weights, &vectors, &layer.attention_norm);
            let projected =
                [&layer.query, &layer.key, &layer.value].map(|slot| weights.matrix(slot).times(&inputs));
            let found = Inputs::new(&attend(shape, cache, &rotation, projected), shape.width);
            math::add(&mut vectors, &weights.matrix(&layer.output).times(&found));

            let inputs = normalised(weights, &vectors, &layer.feed_norm);
            let [mut gates, ups] = [&layer.gate, &layer.up].map(|slot| weights.matrix(slot).times(&inputs));
            math::gate(&mut gates, &ups);
            math::add(
                &mut vectors,
                &weights.matrix(&layer.down).times(&Inputs::new(&gates, shape.inner_width)),
            );
        }
        Ok(vectors)
    }
}

fn normalised(weights: &Weights, vectors: &[f32], norm: &Slot) -> Inputs {
    Inputs::new(
        &math::normalise(vectors, &weights.gains(norm), weights.shape.norm_epsilon),
        weights.shape.width,
    )
}
