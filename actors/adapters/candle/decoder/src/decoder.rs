//! The forward pass.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::Path;

use candle_core::Device;

use crate::attention::{self, Head};
use crate::cache::Cache;
use crate::gpu::{self, Chunk, Gpu};
use crate::matrix::{Inputs, multiply};
use crate::prepared::Span;
use crate::shape::{Family, Shape};
use crate::simd::Isa;
use crate::vision::PictureEmbedding;
use crate::weights::Weights;
use crate::{Error, Stopped, Token, check, math};

/// Stands in a prompt for each token of the picture that was last shown.
pub const PICTURE: Token = Token::MAX;

/// Tokens that go through the layers together. It bounds the working memory.
const CHUNK: usize = 96;
/// How far a GPU's logits may be from the processor's, for their size. Rounding stays well within it.
const GPU_TOLERANCE: f32 = 0.2;

pub struct Decoder {
    weights: Weights,
    cache: Cache,
    sight: Option<PictureEmbedding>,
    /// While there is one, the keys and values are there, and the cache has only their tokens.
    gpu: Option<Gpu>,
    /// Whether it guesses tokens ahead when it writes. That changes only how long it takes.
    pub drafts: bool,
}

impl Decoder {
    pub(crate) fn new(weights: Weights, context: usize) -> Self {
        // Once glibc has freed a block this large, it keeps smaller ones, and stops handing each layer's
        // buffers back to the system.
        drop(std::hint::black_box(Vec::<u8>::with_capacity(24 << 20)));
        let shape = &weights.layout.shape;
        Self {
            cache: Cache::new(shape, context.min(shape.positions)),
            weights,
            sight: None,
            gpu: None,
            drafts: true,
        }
    }

    /// Moves the layers to the GPU, provided that there is one and that it computes what the processor
    /// does. Returns whether it did.
    pub fn use_gpu(&mut self, stopped: Stopped) -> Result<bool, Error> {
        self.use_device(gpu::device, stopped)
    }

    pub(crate) fn use_device(
        &mut self,
        device: fn() -> Option<Device>,
        stopped: Stopped,
    ) -> Result<bool, Error> {
        // candle panics on some systems that have no device for it.
        let load = AssertUnwindSafe(|| gpu::pooled(|| Gpu::load(&self.weights, device()?, stopped).ok()));
        let Ok(Some(gpu)) = catch_unwind(load) else { return check(stopped).map(|()| false) };
        let tokens: Vec<Token> = (32..64).collect();
        let mut trial = |gpu| {
            self.gpu = gpu;
            self.cache.tokens.clear();
            Ok::<_, Error>([self.logits(&tokens[..31], stopped)?, self.logits(&tokens, stopped)?].concat())
        };
        let (expected, found) = (trial(None)?, trial(Some(gpu))?);
        self.cache.tokens.clear();
        self.gpu = self.gpu.take().filter(|_| math::distance(&found, &expected) < GPU_TOLERANCE);
        Ok(self.gpu.is_some())
    }

    pub(crate) fn family(&self) -> Family {
        self.weights.layout.shape.family
    }

    /// Whether the layers are on a GPU now.
    pub fn is_on_gpu(&self) -> bool {
        self.gpu.is_some()
    }

    /// How many weights the language model has.
    pub fn parameters(&self) -> usize {
        self.weights.layout.shape.parameters()
    }

    /// The most tokens that it can hold.
    pub fn context(&self) -> usize {
        self.cache.capacity
    }

    /// Sets what [`PICTURE`] stands for. A prompt may then have one run of [`PictureEmbedding::tokens`] of them.
    pub fn show(&mut self, sight: PictureEmbedding) -> Result<(), Error> {
        if sight.vectors.len() != sight.tokens() * self.weights.layout.shape.width {
            return Err(Error::Unsupported("mmproj ≠ model".into()));
        }
        let before = self.cache.tokens.iter().take_while(|&&token| token != PICTURE).count();
        self.cache.tokens.truncate(before);
        self.sight = Some(sight);
        Ok(())
    }

    /// The logits of the token after `tokens`. Only what differs from the last call is computed.
    pub fn logits(&mut self, tokens: &[Token], stopped: Stopped) -> Result<Vec<f32>, Error> {
        self.last_logits(tokens, 1, stopped)
    }

    /// The logits after each of the last `count` tokens, which are far fewer than a chunk.
    pub(crate) fn last_logits(
        &mut self,
        tokens: &[Token],
        count: usize,
        stopped: Stopped,
    ) -> Result<Vec<f32>, Error> {
        assert!(count <= tokens.len(), "a prompt has at least one token");
        // On a pool thread the many small parallel loops start without a hand-over each.
        rayon::scope(|_| self.read(tokens, count, stopped))
    }

    /// Makes the cache start with `prefix`: as it is, or from `file`. Whatever the file lacks of the prefix is
    /// read, and saved there. The file is only a shortcut, so one that can't be read or written is passed over.
    pub fn recall(&mut self, prefix: &[Token], file: &Path, stopped: Stopped) -> Result<(), Error> {
        let checksum = self.weights.checksum();
        if prefix.len() > self.context() {
            return Err(Error::TooLong);
        }
        if self.gpu.is_some() || self.cache.tokens.starts_with(prefix) {
            return Ok(());
        }
        if self.cache.load(file, checksum, stopped).is_err() || self.cache.tokens != prefix {
            rayon::scope(|_| self.read(prefix, 0, stopped))?;
            let lock = std::fs::File::create(file.with_extension("lock"));
            if lock.as_ref().is_ok_and(|lock| lock.try_lock().is_ok()) {
                let _ = self.cache.save(file, checksum);
            }
        }
        Ok(())
    }

    /// Leaves exactly `tokens` in the cache, and returns the logits after the last `wanted`.
    fn read(&mut self, tokens: &[Token], wanted: usize, stopped: Stopped) -> Result<Vec<f32>, Error> {
        if tokens.len() > self.context() {
            return Err(Error::TooLong);
        }
        let shared =
            self.cache.tokens.iter().zip(tokens).take_while(|(cached, token)| cached == token).count();
        let kept = shared.min(tokens.len() - wanted);
        self.cache.tokens.truncate(kept);
        let mut logits = Vec::new();
        // The short chunk comes first, so that the last one has all that are wanted.
        for new in tokens[kept..].rchunks(CHUNK).rev() {
            let end = self.cache.tokens.len() + new.len();
            let (chunk, count) = (self.embed(&tokens[..end]), if end == tokens.len() { wanted } else { 0 });
            check(stopped)?;
            logits =
                match self.gpu.as_mut().map(|gpu| catch_unwind(AssertUnwindSafe(|| gpu.read(&chunk, count))))
                {
                    None => self.read_chunk(chunk, count, stopped)?,
                    Some(Ok(Ok(logits))) => logits,
                    // It failed, as when it runs out of memory, so the processor starts over.
                    Some(_) => {
                        self.gpu = None;
                        self.cache.tokens.clear();
                        return self.read(tokens, wanted, stopped);
                    }
                };
            self.cache.tokens.extend(new);
        }
        Ok(logits)
    }

    /// Those of `tokens` that are not in the cache.
    fn embed(&self, tokens: &[Token]) -> Chunk {
        let (layout, start) = (&self.weights.layout, self.cache.tokens.len());
        let (width, embedding) = (layout.shape.width, self.weights.matrix(&layout.embedding));
        let picture = self.sight.as_ref().zip(tokens.iter().position(|&token| token == PICTURE));
        let mut chunk = Chunk { start, vectors: Vec::new(), turns: Vec::new(), deepstack: Vec::new() };
        for (index, &token) in tokens.iter().enumerate().skip(start) {
            if let (PICTURE, Some((sight, first))) = (token, picture) {
                let own = (index - first) * width..(index - first + 1) * width;
                chunk.deepstack.resize(sight.deepstack.len(), vec![0.0; (tokens.len() - start) * width]);
                for (features, all) in chunk.deepstack.iter_mut().zip(&sight.deepstack) {
                    features[chunk.vectors.len()..][..width].copy_from_slice(&all[own.clone()]);
                }
                chunk.vectors.extend(&sight.vectors[own]);
            } else {
                chunk.vectors.extend(embedding.row(token as usize));
            }
            chunk.turns.push(turns(&layout.shape, position(index, picture)));
        }
        chunk
    }

    /// Stores the chunk's keys and values, and returns the logits after its last `wanted` tokens.
    fn read_chunk(&mut self, mut chunk: Chunk, wanted: usize, stopped: Stopped) -> Result<Vec<f32>, Error> {
        let (weights, layout) = (&self.weights, &self.weights.layout);
        for (index, heads) in self.cache.layers.iter_mut().enumerate() {
            let carried = if index + 1 == layout.layers.len() { wanted } else { chunk.turns.len() };
            run_layer(weights, index, heads, &mut chunk, carried, stopped)?;
            if let Some(features) = chunk.deepstack.get(index) {
                let dropped = features.len() - chunk.vectors.len();
                math::add(&mut chunk.vectors, &features[dropped..]);
            }
        }
        if wanted == 0 {
            return Ok(Vec::new());
        }
        weights.matrix(&layout.head).times(&normalised(weights, &chunk.vectors, &layout.final_norm), stopped)
    }
}

/// A token's place in time, row and column. Text has the three alike; a picture, given with the index
/// of its first token, takes up only as many places as its longer side.
fn position(index: usize, picture: Option<(&PictureEmbedding, usize)>) -> [usize; 3] {
    match picture {
        Some((sight, first)) if index >= first + sight.tokens() => {
            [index - sight.tokens() + sight.rows.max(sight.columns); 3]
        }
        Some((sight, first)) if index >= first => {
            [first, first + (index - first) / sight.columns, first + (index - first) % sight.columns]
        }
        _ => [index; 3],
    }
}

/// The rotary pairs follow time, row and column in turn, and the slowest ones time alone.
fn turns(shape: &Shape, position: [usize; 3]) -> Vec<f32> {
    let pairs = shape.head_width / 2;
    math::turns((0..pairs).map(|pair| {
        let axis = match pair % 3 {
            axis @ 1.. if pair / 3 < shape.picture_pairs[axis - 1] => axis,
            _ => 0,
        };
        position[axis] as f32 / shape.rope_theta.powf(pair as f32 / pairs as f32)
    }))
}

/// Stores every token's key and value, and carries only the last `wanted` tokens further.
fn run_layer(
    weights: &Weights,
    index: usize,
    heads: &mut [Head],
    chunk: &mut Chunk,
    wanted: usize,
    stopped: Stopped,
) -> Result<(), Error> {
    let (shape, layer, isa) = (&weights.layout.shape, &weights.layout.layers[index], Isa::best());
    let inputs = normalised(weights, &chunk.vectors, &layer.attention_norm);
    let matrices = [&layer.query, &layer.key, &layer.value].map(|slot| weights.matrix(slot));
    let [mut queries, mut keys, values] = multiply(isa, matrices, &inputs, stopped)?;
    if let Some([query_norm, key_norm]) = &layer.head_norms {
        queries = math::normalise(queries, &weights.floats(query_norm), shape.norm_epsilon);
        keys = math::normalise(keys, &weights.floats(key_norm), shape.norm_epsilon);
    }
    if shape.has_rope(index) {
        math::rotate(&mut queries, &chunk.turns);
        math::rotate(&mut keys, &chunk.turns);
    }
    attention::store(heads, chunk.start, &keys, &values);

    let (dropped, query_width) = (chunk.turns.len() - wanted, shape.heads * shape.head_width);
    chunk.vectors.drain(..dropped * shape.width);
    if wanted == 0 {
        return Ok(());
    }
    let found = &mut queries[dropped * query_width..];
    attention::attend(isa, heads, found, wanted, |token| chunk.start + dropped + token + 1, stopped)?;
    let found = Inputs::new(found, query_width);
    math::add(&mut chunk.vectors, &weights.matrix(&layer.output).times(&found, stopped)?);

    let inputs = normalised(weights, &chunk.vectors, &layer.feed_norm);
    let matrices = [&layer.gate, &layer.up].map(|slot| weights.matrix(slot));
    let [mut gates, ups] = multiply(isa, matrices, &inputs, stopped)?;
    math::gate(&mut gates, &ups);
    let gated = Inputs::new(&gates, shape.inner_width);
    math::add(&mut chunk.vectors, &weights.matrix(&layer.down).times(&gated, stopped)?);
    Ok(())
}

fn normalised(weights: &Weights, vectors: &[f32], gains: &Span) -> Inputs {
    let shape = &weights.layout.shape;
    Inputs::new(&math::normalise(vectors.to_vec(), &weights.floats(gains), shape.norm_epsilon), shape.width)
}
